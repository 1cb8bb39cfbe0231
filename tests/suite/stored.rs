//! Games in other serde formats. Users keep these files, so version 1 must open for ever.

use notation_core::{Code, Game, Movetext};
use serde_json::Value;

use crate::support::{cases, random};

const VERSION_1: &str = include_str!("fixtures/version-1.json");

pub fn survives_storing(game: &Game) {
    let json = serde_json::to_string(game).unwrap();
    assert!(serde_json::from_str::<Game>(&json).unwrap().to_string() == game.to_string(), "{json}");
    assert!(postcard::from_bytes::<Game>(&postcard::to_stdvec(game).unwrap()).unwrap() == *game, "{json}");
}

#[test]
fn any_game_survives_json_and_postcard() {
    for game in cases(150).map(|mut rng| random::<Game>(&mut rng)) {
        survives_storing(&game);
        let movetext = game.movetext();
        assert_eq!(&serde_json::from_value::<Movetext>(serde_json::to_value(movetext).unwrap()).unwrap(), movetext);
        assert_eq!(&postcard::from_bytes::<Movetext>(&postcard::to_stdvec(movetext).unwrap()).unwrap(), movetext);
    }
}

#[test]
fn version_1_json_is_read_and_written_as_it_always_was() {
    let pgn = r#"[White "Ash, \"Mo\""] [Black "Ольхова"] [Result "1-0"]
        {At the start.} 1. e4! {[%clk 0:05:00]} {Two.

        Paragraphs.} e5 ({Or:} c5 2. Nf3 (2. c3)) (--) {After the variation.} 2. {Before.} Nf3 1-0 {After the result.}"#;
    let game: Game = pgn.parse().unwrap();
    assert_eq!(serde_json::from_str::<Game>(VERSION_1).unwrap(), game);
    assert_eq!(serde_json::to_value(&game).unwrap(), serde_json::from_str::<Value>(VERSION_1).unwrap());
}

#[test]
fn version_2_holds_overruled_values_and_escape_lines() {
    let (json, pgn) = (
        include_str!("fixtures/version-2.json"),
        "[Annotator \"Ash\"]\n[Annotator \"Elm\"]\n[Result \"1-0\"]\n\n% from the scoresheet\n1. e4 0-1",
    );
    let game: Game = pgn.parse().unwrap();
    assert_eq!(serde_json::from_str::<Game>(json).unwrap().to_string(), game.to_string());
    assert_eq!(serde_json::to_value(&game).unwrap(), serde_json::from_str::<Value>(json).unwrap());
    assert_eq!(notation_serde::to_string(&game).unwrap(), game.to_string());

    let stored = b"\x02\x02\x09Annotator\x03Elm\x06Result\x031-0\0\x01\0\x02e4\0\0\0\x030-1\0\0\0\
                   \x01\x09Annotator\x03Ash\x01\x15% from the scoresheet";
    assert_eq!(postcard::to_stdvec(&game).unwrap(), stored);
    assert_eq!(postcard::from_bytes::<Game>(stored).unwrap().to_string(), game.to_string());
}

/// Release 0.1.0 wrote these trees without playing them. The last three break their variant's rules.
#[test]
fn stored_games_of_variants_open_whole_even_if_they_are_illegal() {
    let mut played = Vec::new();
    for json in include_str!("fixtures/version-1-variants.jsonl").lines() {
        let (game, stored) =
            (serde_json::from_str::<Game>(json).unwrap(), serde_json::from_str::<Value>(json).unwrap());
        assert_eq!(serde_json::to_value(&game).unwrap(), stored);
        assert_eq!(game.to_string().parse::<Game>().ok().as_ref(), game.main_line().ok().map(|_| &game));
        played.push(game.main_line().map(Iterator::count).map_err(|error| error.code()));
    }
    assert_eq!(played, [Ok(6), Ok(5), Err(Code::IllegalMove), Err(Code::IllegalMove), Err(Code::BadFen)]);
}

#[test]
fn version_1_keeps_its_order_of_fields_for_binary_formats() {
    let stored = b"\x01\x01\x01A\x01b\x01\x01s\x01\x01\x01p\x02e4\x01\x07\x01\x01c\x01\0\x01*\x01\x01z\
                   \x01\x01\x01v\x01\0\x02d4\0\0\0\x01\x01w\0";
    let game: Game = "[A \"b\"] {s} 1. {p} e4 $7 {c} ({v} d4) {w} * {z}".parse().unwrap();
    assert_eq!(postcard::from_bytes::<Game>(stored).unwrap(), game);
}

#[test]
fn a_wrong_tree_is_refused() {
    for (right, wrong, reason) in [
        ("\"version\": 1", "\"version\": 3", "of version 3"),
        ("\"c3\"", "\"c6\"", "`c6` is illegal"),
        ("\"nags\"", "\"glyphs\"", "unknown field `glyphs`"),
        ("\"White\"", "\"Two words\"", "cannot be the name of a tag"),
        ("[0, 1]", "[0]", "no move refers to variation 1"),
        ("[0, 1]", "[0, 1, 1]", "is used twice"),
        ("[2]", "[0]", "comes before the line that uses it"),
    ] {
        let error = serde_json::from_str::<Game>(&VERSION_1.replace(right, wrong)).unwrap_err();
        assert!(error.to_string().contains(reason), "{error}");
    }
}

#[test]
fn a_movetext_keeps_its_numbers() {
    let movetext: Movetext = "23... Nf6 24. e5 *".parse().unwrap();
    let through_json: Movetext = serde_json::from_value(serde_json::to_value(&movetext).unwrap()).unwrap();
    let through_postcard: Movetext = postcard::from_bytes(&postcard::to_stdvec(&movetext).unwrap()).unwrap();
    assert_eq!([through_json.to_string(), through_postcard.to_string()], ["23... Nf6 24. e5 *"; 2]);
}
