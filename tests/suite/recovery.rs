//! What is broken is named, and costs one game.

use notation_core::{ReadOptions, Reader};

use crate::support::{check, roster};

#[track_caller]
fn check_between_good_games(options: &ReadOptions, table: &[(&[u8], &str)]) {
    let good = |name| roster(name, "*") + "1. e4 *\n\n";
    let (first, last) = (good("A") + "[Event \"?\"]\n[Site \"?\"]\n", good("Z"));
    let rows = table.iter().map(|&(broken, expected)| {
        ([first.as_bytes(), broken, last.as_bytes()].concat(), format!("A: 1. e4 * | {expected} | Z: 1. e4 *"))
    });
    check(options, rows);
}

#[test]
fn a_broken_movetext_costs_one_game() {
    let table: &[(&[u8], &str)] = &[
        (b"\n1. e5 *\n\n", "<illegal-move>"),
        (b"\n1. e4 (1. e5) *\n\n", "<illegal-move>"),
        (b"\n1. e4 f5 2. Qh5+ -- *\n\n", "<illegal-move>"),
        (b"\n1. d4 d5 2. Nf3 Nf6 3. Nd2 *\n\n", "<ambiguous-move>"),
        (b"\n1. Sf3 *\n\n", "<unexpected-text>"),
        (b"\n1. Pf3 *\n\n", "<unexpected-text>"),
        (b"\n1. 4244 4745 2. 3234 *\n\n", "<unexpected-text>"),
        (b"\n4244 4745 *\n\n", "<unexpected-text>"),
        (b"\n1. e4 2500 e5 *\n\n", "<unexpected-text>"),
        (b"\n1. e4 0.35 e5 *\n\n", "<unexpected-text>"),
        (b"\n1. e4 e5 2 2. Nf3 *\n\n", "<unexpected-text>"),
        (b"\n1. e4 e5 1999. Nf3 *\n\n", "<unexpected-text>"),
        (b"\n1. e4 (1. d4 17 d5) *\n\n", "<unexpected-text>"),
        (b"\n1. e4 e5 1-0 2. Nf3 Nc6 1-0\n\n", "<unexpected-text>"),
        (b"\n1. e4 * {draw?}\ne5 2. Nf3 *\n\n", "<unexpected-text>"),
        (b"\n1. e4 e5\n\n1. d4 d5 0-1\n\n", "<unexpected-text>"),
        (b"\n1. e4 {open e5 1-0\n\n1. d4 {x} *\n\n", "1. e4 {open e5 1-0\n\n1. d4 {x} * <unclosed-comment>"),
        (b"\n1. e44 *\n\n", "<unexpected-text>"),
        (b"\n1. e4 resigns *\n\n", "<unexpected-text>"),
        (b"\n1. e4 $256 *\n\n", "<unexpected-text>"),
        (b"\n1. e4 {a {b} c} *\n\n", "<unexpected-text>"),
        (b"\n1. e4 \"e5 *\n\n", "<unexpected-text>"),
        (b"\n1. e4 \0\x01\x02\x7f{(\"\0\0\n", "<unexpected-text>"),
        (b"\n1. e4 {open *\n\n", "<unclosed-comment>"),
        (b"\n1. e4 * {open\n\n", "<unclosed-comment>"),
        (b"\n1. e4 (1. d4 *\n\n", "<unclosed-variation>"),
        (b"\n1. e4 ) e5 *\n\n", "<misplaced-variation>"),
        (b"\n(1. d4) 1. e4 *\n\n", "<misplaced-variation>"),
    ];
    check_between_good_games(&ReadOptions::new(), table);
}

#[test]
fn a_broken_tag_costs_one_game() {
    let table: &[(&[u8], &str)] = &[
        (b"[White \"open\n[Black \"?\"]\n\n1. e4 *\n\n", "<bad-tag>"),
        (b"[White Ash]\n[Black \"?\"]\n\n1. e4 *\n\n", "<bad-tag>"),
        (b"[White \"Ash\"\n\n1. e4 *\n\n", "<bad-tag>"),
        (b"[White \"wrapped\nby mail\"]\n[Black \"?\"]\n[Round \"?\"]\n\n1. e4 *\n\n", "<bad-tag>"),
        (b"\n* [Note \"open\n\n", "* | <bad-tag>"),
        (b"[Whi\n", "<bad-tag>"),
        (b"[FEN \"8/8 w - - 0 1\"]\n\n*\n\n", "<bad-fen>"),
    ];
    check_between_good_games(&ReadOptions::new(), table);
}

#[test]
fn a_game_that_was_cut_off_never_passes_as_whole_or_harms_the_next() {
    let cut = roster("cut", "1-0") + "1. e4 {a \"b\"} e5 (1... c5)\n2. Nf3 1-0";
    let next = roster("next", "*") + "1. d4 *";
    // Nothing but a blank line tells whole tags from those of the next game.
    for len in (cut.find("[Site").unwrap() + 1..cut.len()).filter(|&len| !cut[..len].trim_end().ends_with("\"]")) {
        for gap in ["", "\n", "\n\n"] {
            let input = format!("{}{gap}{next}", &cut[..len]);
            let mut reader = Reader::new(input.as_bytes());
            assert!(reader.next_record().unwrap().map_or(true, |record| record.has_warnings()), "{input}");
            assert_eq!(reader.next_record().map(|record| record.unwrap().text()), Some(next.as_str()), "{input}");
        }
    }
}

#[test]
fn a_game_past_a_limit_costs_one_game() {
    let options = ReadOptions::new().max_game_bytes(200).max_depth(2);
    let long = |len| format!("\n1. e4 {{{}}} *\n\n", "word ".repeat(len));
    let (long, huge) = (long(50), long(60_000));
    let table: &[(&[u8], &str)] = &[
        (long.as_bytes(), "<game-too-large>"),
        (huge.as_bytes(), "<game-too-large>"),
        (b"\n1. e4 (1. d4 (1. c4)) *\n\n", "1. e4 (1. d4 (1. c4)) *"),
        (b"\n1. e4 (1. d4 (1. c4 (1. f4))) *\n\n", "<too-deep>"),
    ];
    check_between_good_games(&options, table);
}

#[test]
fn what_is_not_pgn_is_refused_for_what_it_is() {
    let table: [(&[u8], &str); 7] = [
        (b"\n<!DOCTYPE html><p>[Event \"x\"] 1. e4 *", "an HTML page"),
        (b"\0\0\x2c\0\x2e\x01\0\0\0\x07", "a ChessBase database"),
        (b"%PDF-1.7\n", "a PDF document"),
        (b"Rar!\x1a\x07\0", "a RAR archive"),
        (b"\x01\x02\x03\x04\x05", "binary data"),
        (b"{\"white\": \"Ash\"}\n", "JSON"),
        (b"Minutes of the club\n1. Apologies\n2. Accounts\n", "text with no game in it"),
    ];
    for (input, what) in table {
        let mut reader = Reader::new(input);
        let error = reader.next_record().unwrap().unwrap_err();
        assert_eq!(error.message(), format!("this is not PGN: it looks like {what}"));
        assert!(reader.next_record().is_none());
    }
    let late = "words, and more words of a long preface\n".repeat(27_000) + "1. e4 *";
    check(&ReadOptions::new(), [(late, "<not-pgn>")]);
}

#[test]
fn a_character_that_ends_as_a_legacy_half_does_is_no_draw() {
    let broken = [
        "1. e4 e5\u{fffd} 2. Nf3 1-0\n\n",
        "1. e4 план\n2. Nf3 1-0\n\n",
        "1. e4 ⠽ 2. Nf3 1-0\n\n",
        "1. e4½ 2. Nf3 1-0\n\n",
    ];
    check_between_good_games(&ReadOptions::new(), &broken.map(|text| (text.as_bytes(), "<unexpected-text>")));
}

#[test]
fn a_null_move_has_no_check_mark() {
    assert_eq!("0000++".parse::<notation_core::San>().unwrap().to_string(), "--");
    crate::properties::reads_soundly(b"[Variant \"Atomic\"]\n\n1. @@@@+ *", &ReadOptions::new(), 7);
}

#[test]
fn a_copied_game_with_an_open_comment_does_not_swallow_the_next() {
    let (mut copier, mut copy) = (notation_core::Copier::new(), Vec::new());
    for game in ["1. e4 {never closed *", "1. d4 *"] {
        copier.write(game.as_bytes(), &mut copy).unwrap();
    }
    check(&ReadOptions::new(), [(copy, "<layout> <unclosed-comment> | 1. d4 *")]);
}

#[test]
fn a_pawns_figurine_adds_nothing_to_a_whole_origin() {
    assert_eq!("♙b2b1n".parse::<notation_core::San>(), "b2b1=N".parse());
}

#[test]
fn an_unclosed_variation_spares_the_next_game_even_without_tags() {
    check(&ReadOptions::new(), [("1. e4 (1. d4 1-0\n1. c4 *", "<layout> <unclosed-variation> | 1. c4 * <layout>")]);
}

#[test]
fn moves_from_the_middle_of_a_game_are_no_game_of_their_own() {
    check(&ReadOptions::new(), [("1. e4 e5 1-0\n\n2. Nf3 Nc6 1-0", "1. e4 e5 1-0 <layout> | <free-text>")]);
}

#[test]
fn an_illegal_move_in_a_variation_does_not_suggest_another_language() {
    let error = "1. e4 e5 2. Nf3 Nc6 3. Bb5 (3. Bb6 Nf6) a6 *".parse::<notation_core::Game>().unwrap_err();
    assert_eq!((error.code(), error.hint()), (notation_core::Code::IllegalMove, None));
}

#[test]
fn a_variant_whose_sides_do_not_take_turns_is_not_numbered_anew() {
    let rewrite = |moves: &str| {
        let pgn = format!("[Variant \"Progressive\"]\n\n{moves}");
        let mut reader = Reader::new(pgn.as_bytes());
        let rewritten = reader.next_record().unwrap().unwrap().rewrite(&Default::default(), |_| (), &mut Vec::new());
        rewritten.map_err(|error| (error.code(), error.severity()))
    };
    let copied = Err((notation_core::Code::UnsupportedVariant, notation_core::Severity::Warning));
    assert_eq!(rewrite("1. e4 2. e5 Nc6 3. Bc4 Qh5 Qxf7# 1-0"), copied);
    assert_eq!(rewrite("1. e4,e6 d5,d4 *"), copied);
    assert_eq!(rewrite("1. e4 e5 (1... c5 2. d4) 2. d4 {a} 2... d5 *"), Ok(()));
}

#[test]
fn a_quote_left_open_in_a_comment_does_not_reach_into_the_next_games_tags() {
    let pgn = "[Event \"?\"]\n\n1. e4 {[Site \"x} * [White \"A \\\"B\\\"\"]\n[Black \"?\"]\n\n1. d4 *";
    check(&ReadOptions::new(), [(pgn, "1. e4 {[Site \"x} * | A \"B\": 1. d4 * <layout>")]);
}
