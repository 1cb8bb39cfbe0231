use std::fs;

use notation_core::Strip;
use notation_core::collection::{Deduper, Sorter};
use notation_table::{DedupeOutputs, Edits, Query, Rewrite, Scan, SortKey, SplitBy, Value, Verdict};

use crate::support::{GAMES, ignore, scan};

fn whites(pgn: &[u8]) -> Vec<&str> {
    str::from_utf8(pgn)
        .unwrap()
        .lines()
        .filter_map(|line| line.strip_prefix("[White \"")?.strip_suffix("\"]"))
        .collect()
}

fn verdict(scan: &Scan, pgn: impl AsRef<[u8]>) -> Verdict {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, pgn).unwrap();
    scan.verify(&file).unwrap()
}

#[test]
fn a_sorted_copy_is_verified_against_what_was_read() {
    let (mut scan, mut sorted) = (scan(Query::builder(), GAMES), Vec::new());
    scan.expect_copy();
    scan.sort(&[SortKey::ascending("uci_moves")], Sorter::new(), &mut sorted, ignore).unwrap();
    assert_eq!(whites(&sorted), ["Cedar", "Ash", "Birch"]);
    assert_eq!(verdict(&scan, &sorted), Verdict::Same);
    assert_eq!(verdict(&scan, GAMES.replace(" $1", "")), Verdict::TextDiffers);
    assert_eq!(verdict(&scan, "1. e4 *"), Verdict::GameCount { expected: 3, found: 1 });
}

#[test]
fn parts_hold_each_selected_game_once() {
    let by = SplitBy::Column("final_fen".into());
    let mut parts = scan(Query::builder().condition("game > 1"), GAMES).split(&by, Sorter::new(), ignore).unwrap();
    assert_eq!((parts.file_names.len(), parts.broken, parts.games, parts.not_selected), (2, Some(0), 1, 1));
    for expected in [&["Birch"][..], &["Cedar"], &[]] {
        let mut part = Vec::new();
        parts.write_next(&mut part).unwrap();
        assert_eq!(whites(&part), expected);
    }
}

#[test]
fn a_removed_copy_is_saved_and_not_expected() {
    let game = "[White \"Ash\"]\n[Black \"Elm\"]\n[Site \"https://lichess.org/abcdefgh\"]\n\n1. e4 e5 1-0\n\n";
    let (mut scan, mut unique, mut copies) = (scan(Query::builder(), &game.repeat(2)), Vec::new(), Vec::new());
    scan.expect_copy();
    let summary = scan
        .dedupe(
            [],
            Deduper::new(),
            DedupeOutputs { duplicates: Some(&mut copies), ..DedupeOutputs::new(&mut unique) },
            ignore,
        )
        .unwrap();
    assert_eq!((summary.compared, summary.removed), (2, 1));
    assert_eq!([&unique[..], &copies], [game.as_bytes(); 2]);
    assert_eq!(verdict(&scan, &unique), Verdict::Same);
}

#[test]
fn a_game_that_gains_a_note_is_expected_with_it() {
    let game = |moves| format!("[White \"Ash\"]\n[Black \"Elm\"]\n[Date \"2024.03.05\"]\n\n{moves} 1-0\n\n");
    let [first, second] = ["1. e4 {bold play} e5", "1. e4 e5 {timid}"].map(game);
    let (mut scan, mut unique) = (scan(Query::builder(), &format!("{first}{second}")), Vec::new());
    scan.expect_copy();
    assert_eq!(scan.dedupe([], Deduper::new(), DedupeOutputs::new(&mut unique), ignore).unwrap().enriched, 1);
    assert_eq!([&unique, first.as_bytes()].map(|file| verdict(&scan, file)), [Verdict::Same, Verdict::TextDiffers]);
}

#[test]
fn a_rewrite_edits_the_games_and_copies_the_broken_one() {
    let rewrite =
        Rewrite { edits: Edits::new().strip(Strip::Clocks).set_tag("White", "Fir").unwrap(), ..Rewrite::default() };
    let (mut first, mut pgn) = (scan(Query::builder(), GAMES), Vec::new());
    first.expect_rewrite(&rewrite);
    first.rewrite(&rewrite, &mut pgn, ignore).unwrap();
    assert_eq!((whites(&pgn), verdict(&first, &pgn)), (vec!["Fir", "Birch", "Fir"], Verdict::Same));

    let changes = |pgn| scan(Query::builder(), pgn).rewrite_changes_source(0, &rewrite, ignore).unwrap();
    assert!(changes(GAMES) && !changes(str::from_utf8(&pgn).unwrap()));
}

#[test]
fn the_top_groups_keep_their_column_s_order() {
    let pgn = "1. e4 e5 2. d4 1-0\n1. e4 e5 2. c4 0-1\n1. e4 e5 *\n1. d4 1-0\n1. c4 1-0\n";
    let table = scan(Query::builder(), pgn).scores_by(["plies"], ignore).unwrap().top(2);
    let rows: Vec<_> = table.rows().map(|(plies, score)| (plies.clone(), score.wins)).collect();
    assert_eq!(rows, [(Value::Integer(1), 2), (Value::Integer(3), 1)]);
}
