use super::*;
use crate::{Game, Position, Reader};

fn finds(search: &Search, pgn: &str) -> bool {
    search.matches(&Reader::new(pgn.as_bytes()).next_record().unwrap().unwrap()).unwrap()
}

fn after(moves: &str) -> Position {
    moves.parse::<Game>().unwrap().final_position().unwrap()
}

#[test]
fn a_position_is_found_by_any_move_order_and_a_line_by_one() {
    let (moves, transposed) = ("1. d4 Nf6 2. c4 *", "1. c4 Nf6 2. d4 e6 *");
    assert!(finds(&Search::new().position(&after(moves)), transposed));
    assert!(!finds(&Search::new().line(moves).unwrap(), transposed));
}

#[test]
fn variations_count_only_when_asked_for() {
    let game = "1. e4 e5 (1... c5 2. a3 (2. Nf3 d6)) 2. Nf3 *";
    for search in [Search::new().position(&after("1. e4 c5 2. Nf3 *")), Search::new().line("e4 c5 Nf3").unwrap()] {
        assert!(!finds(&search, game));
        assert!(finds(&search.variations(true), game));
    }
}

#[test]
fn replay_stops_once_the_target_is_out_of_reach() {
    let search = Search::new().position(&after("1. d4 d5 *"));
    assert!(!finds(&search, "1. e4 e5 2. Ke8 *"));
    assert!(search.matches(&Reader::new(&b"1. d4 Ke1 *"[..]).next_record().unwrap().unwrap()).is_err());
}

#[test]
fn a_pawn_may_still_become_the_missing_piece() {
    let game = "[FEN \"7k/P7/8/8/8/8/8/K7 w - - 0 1\"] 1. Kb1 Kg7 2. a8=N *";
    assert!(finds(&Search::new().material("KN-K".parse().unwrap()), game));
    let for_black = Search::new().material("K-KN".parse().unwrap());
    assert!(!finds(&for_black, game));
    assert!(finds(&for_black.either_color(true), game));
}

#[test]
fn either_color_turns_the_board_over() {
    let game = "1. e3 e5 2. e4 *";
    let search = Search::new().position(&after("1. e4 e5 *"));
    assert!(!finds(&search, game));
    assert!(finds(&search.either_color(true), game));
}

#[test]
fn patterns_have_wildcards() {
    let position = after("1. e4 e5 2. Nf3 *");
    for (pattern, fits) in [
        ("*/*/*/4p3/4P3/*/*/* b", true),
        ("*/*/*/4p3/4P3/*/*/* w", false),
        ("*/*/8/*a*/*A*/*[NB]??/*/*", true),
        ("*/*/*/*/*/*[^N]??/*/*", false),
        ("*/*/*!*/*/*/*/*/*", false),
        ("*/*/*/*/*/*/*P1P*/*K*Q*", false),
    ] {
        assert_eq!(pattern.parse::<Pattern>().unwrap().matches(&position), fits, "{pattern}");
    }
    for bad in ["", "*/*", "9/*/*/*/*/*/*/*", "[N/*/*/*/*/*/*/*", "é/*/*/*/*/*/*/*", "7/*/*/*/*/*/*/*"] {
        assert!(bad.parse::<Pattern>().is_err(), "{bad}");
    }
}

#[test]
fn the_last_book_position_names_a_game() {
    let book = OpeningBook::from_tsv("eco\tname\tpgn\nA10\tEnglish\t1. c4\nA50\tIndian\t1. d4 Nf6 2. c4\n").unwrap();
    for (pgn, name) in [("1. c4 Nf6 2. d4 e6 *", Some("Indian")), ("1. c4 e5 *", Some("English")), ("1. a3 *", None)] {
        let mut reader = Reader::new(pgn.as_bytes());
        assert_eq!(book.classify(&reader.next_record().unwrap().unwrap()).unwrap().map(Opening::name), name);
        assert_eq!(book.classify_game(&pgn.parse().unwrap()).map(Opening::name), name);
    }
}
