//! Formats that hold whole games or positions keep all that their input says.

use notation_table::{Format, Query};

use crate::support::{cells, scan, written};

fn convert(input: &str, format: Format) -> String {
    String::from_utf8(written(scan(Query::builder(), input), format)).unwrap()
}

const NOTED: &str =
    "% above\n\n[White \"Ash\"]\n\n% inside\n1. e4 *\n\nRound two\n\n[White \"Elm\"]\n\n1. d4 *\n\n% below\n";

#[test]
fn pgn_and_json_keep_the_lines_around_games() {
    for format in [Format::Pgn, Format::Jsonl, Format::Json] {
        let text = convert(NOTED, format);
        let places = ["above", "Round two", "below"].map(|note| text.find(note));
        assert!(places[0].is_some() && places.is_sorted() && text.contains("inside"), "{text}");
    }
    assert_eq!(serde_json::from_str::<Vec<notation_core::Game>>(&convert(NOTED, Format::Json)).unwrap().len(), 2);
}

#[test]
fn a_selection_has_only_its_games() {
    let text = String::from_utf8(written(scan(Query::builder().limit(1), NOTED), Format::Pgn)).unwrap();
    assert!(text.contains("inside") && !text.contains("above") && !text.contains("Elm"), "{text}");
}

#[test]
fn a_game_of_a_variant_that_cannot_be_rewritten_is_copied() {
    for (variant, moves) in [
        ("Bughouse", "1A. e4 1a. e5 1B. d4 *"),
        ("Marseillais", "1. e4 e5, d5 2. Nf3, Nc3 *"),
        ("Antichess", "1. e4 d5 2. e5 *"),
    ] {
        let game = format!("[Variant \"{variant}\"]\n\n{moves}\n\n");
        assert_eq!(convert(&game, Format::Pgn), game);
    }
}

#[test]
fn epd_keeps_its_comment_lines() {
    let epd = "# first\n4k3/8/8/8/8/8/4P3/4K3 w - - id \"a\";\n// second\n4k3/8/8/8/8/8/3P4/4K3 w - - D1 5;\n";
    assert_eq!(convert(epd, Format::Epd), epd);
}

#[test]
fn the_movetext_column_has_the_notes_between_tags() {
    assert_eq!(cells("[White \"Ash\"]\n; a note\n%b\n[Black \"Elm\"]\n\n1. e4 *", "movetext"), "{a note}\n%b\n1. e4 *");
}
