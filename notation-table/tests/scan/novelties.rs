use std::fs;

use notation_core::ReadOptions;
use notation_core::search::Search;
use notation_table::{Format, Query, Reference};

use crate::support::{game, scan, written};

const NIMZO: &str = "1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 4. e3 O-O";

/// The novelty of a game of 5 May 2024, which must be the same whether or not the reference has an index.
fn novelty(known: &[String], moves: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("known.pgn");
    fs::write(&path, known.concat()).unwrap();
    let ask = || {
        let columns = ["novelty_ply", "novelty_move", "reference_game", "reference_white"];
        let query = Query::builder().reference(Reference::from_path(&path).unwrap()).columns(columns);
        let csv = written(scan(query, &game(&["Date 2024.05.05"], moves)), Format::Csv);
        String::from_utf8(csv).unwrap().lines().nth(1).unwrap().to_owned()
    };
    let without = ask();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    notation_index::build(&path, &ReadOptions::new(), 1, |_| Ok(())).unwrap();
    assert_eq!(ask(), without);
    without
}

#[test]
fn a_novelty_is_the_first_move_that_does_not_transpose_back() {
    let known = [("Ash", "2400", "5. Bd3"), ("Birch", "2600", "5. a3"), ("Cedar", "2500", "5. Nf3")].map(
        |(name, elo, last)| game(&[&format!("White {name}"), &format!("WhiteElo {elo}")], &format!("{NIMZO} {last}")),
    );
    assert_eq!(novelty(&known, "1. c4 e6 2. Nc3 Nf6 3. d4 Bb4 4. e3 O-O 5. Ne2 d5"), "9,Ne2,2,Birch");
    assert_eq!(novelty(&known, &format!("{NIMZO} 5. Nf3 d5")), "10,d5,3,Cedar");
    assert_eq!(novelty(&known, NIMZO), ",,,");
    // It comes back after the eight plies that follow its first move, and then one ply later.
    assert_eq!(novelty(&known, "1. Nf3 Nh6 2. Nh4 Nf5 3. Nf3 Nh6 4. d4 Ng8 5. Ng1 a6"), "10,a6,2,Birch");
    assert_eq!(novelty(&known, "1. Nf3 Nh6 2. Nh4 Ng4 3. Nf3 Ne5 4. d4 Ng4 5. Ng1 Nf6"), "1,Nf3,2,Birch");
}

#[test]
fn only_earlier_games_are_known() {
    let with_date = |date: &str| novelty(&[game(&[&format!("Date {date}")], "1. e4"), game(&[], "1. d4")], "1. e4 e5");
    assert_eq!(["2024.05.04", "2023.??.??", "????.??.??"].map(with_date), ["2,e5,1,"; 3]);
    assert_eq!(["2024.05.05", "2024.??.??", "2030.01.01"].map(with_date), ["1,e4,2,"; 3]);
}

#[test]
fn a_broken_game_is_known_up_to_its_error() {
    assert_eq!(
        novelty(&[game(&["Round 1"], "1. e4 e5 2. Ke3"), game(&["Round 2"], "1. d4")], "1. e4 e5 2. f4"),
        "3,f4,1,"
    );
}

#[test]
fn a_search_says_after_which_ply_it_matched() {
    let search = Search::new().pattern("*/*/*/*/*/?????N??/*/*".parse().unwrap()).variations(true);
    let games = ["1. e4 e5 2. Nf3 d6", "1. e4 (1. Nf3)", "1. d4"].map(|moves| game(&[], moves)).concat();
    let csv = written(scan(Query::builder().search(search).columns(["game", "match_ply"]), &games), Format::Csv);
    assert_eq!(csv, b"game,match_ply\n1,3\n2,\n");
}
