use std::collections::BTreeMap;

use insta::assert_snapshot;
use notation_core::MoveStyle;
use notation_serde::{Clock, Game, WriteOptions, Writer, to_string};
use serde::Serialize;
use serde_json::{Value, json};

use crate::support::{cases, pick, random};

fn movetext(game: Value) -> String {
    to_string(&game).unwrap().split("\n\n").nth(1).unwrap().to_owned()
}

#[test]
fn bare_moves_are_written_as_their_tree_is() {
    for mut rng in cases(150) {
        let game: Game = random(&mut rng);
        let Ok(steps) = game.main_line() else { continue };
        let uci: Vec<_> = steps.map(|step| step.before().uci(step.played()).to_string()).collect();
        let options = WriteOptions::new().compact(rng.bool()).width(Some(rng.usize(10..90)));
        let options = options.move_style(*pick(&mut rng, &[MoveStyle::San, MoveStyle::San, MoveStyle::Long]));
        let write = |field: &str, moves: Value| {
            let (tags, mut writer) =
                (game.tags().iter().collect::<Vec<_>>(), Writer::with_options(Vec::new(), options.clone()));
            writer.serialize(&json!({"other_tags": tags, field: moves})).unwrap();
            String::from_utf8(writer.into_inner()).unwrap()
        };
        let of_tree = write("movetext", json!(uci.join(" ")));
        assert_eq!([&write("moves", json!(uci)), &write("uci_moves", json!(uci.join(" ")))], [&of_tree; 2]);
    }
}

#[test]
fn a_list_of_words_keeps_the_moves_in_its_comments_as_they_are() {
    let words = ["e4", "{not", "0-0", "de", "e7e8q", "Nf3", "yet}", "e7e5"];
    assert_eq!(movetext(json!({"moves": words})), "1. e4 {not 0-0 de e7e8q Nf3 yet} 1... e5 *");
}

#[test]
fn a_struct_is_written_in_export_format_whatever_its_field_order() {
    #[derive(Serialize)]
    struct Unordered {
        moves: [&'static str; 2],
        utc_date: &'static str,
        board_colour: char,
        #[serde(rename = "myTag")]
        mine: bool,
        black: Option<String>,
        black_elo: Option<u16>,
        white: &'static str,
        result: &'static str,
        plies: u8,
        other_tags: [(&'static str, &'static str); 2],
    }
    let game = Unordered {
        moves: ["e2e4", "Ng8f6+"],
        utc_date: "2024.01.02",
        board_colour: 'b',
        mine: true,
        black: None,
        black_elo: None,
        white: "A \"B\"\nC\\",
        result: "1/2",
        plies: 99,
        other_tags: [("White", "loses to the field"), ("lower_case", "kept")],
    };
    assert_snapshot!(to_string(&game).unwrap(), @r#"
    [Event "?"]
    [Site "?"]
    [Date "????.??.??"]
    [Round "?"]
    [White "A \"B\" C\\"]
    [Black "?"]
    [Result "1/2-1/2"]
    [BoardColour "b"]
    [UTCDate "2024.01.02"]
    [lower_case "kept"]
    [myTag "1"]

    1. e4 Nf6 1/2-1/2
    "#);
}

#[test]
fn movetext_comes_from_movetext_else_moves_else_uci_moves() {
    assert_eq!(movetext(json!({"movetext": "1.d4 {a} 0-1", "moves": ["e4"]})), "1. d4 {a} 0-1");
    assert_eq!(movetext(json!({"movetext": null, "moves": "e4", "uci_moves": "c2c4"})), "1. e4 *");
    assert_eq!(movetext(json!({"moves": [], "uci_moves": ["c2c4"], "final_fen": {}})), "1. c4 *");
    assert_eq!(movetext(json!({"movetext": "1. d4 0-1", "result": "1-0"})), "1. d4 1-0");
    assert_eq!(
        movetext(json!({"fen": "4k3/8/8/8/8/8/8/R3K3 b Q - 0 9", "uci_moves": "e8e7 e1c1"})),
        "9... Ke7 10. O-O-O *"
    );
}

#[test]
fn clocks_and_evals_become_comments_once() {
    let game = json!({"moves": "e4 e5", "clocks": [59.5, null], "evals": "- #-3"});
    assert_eq!(movetext(game), "1. e4 {[%clk 0:00:59.5]} 1... e5 {[%eval #-3]} *");
    let both = json!({"movetext": "e4 {a [%clk 0:01:00]}", "clocks": [60]});
    assert_eq!(movetext(both), "1. e4 {a [%clk 0:01:00]} *");
}

#[test]
fn lists_are_read_as_a_table_spells_them_too() {
    let expected = "1. e4 {[%clk 0:00:59.5]} 1... e5 {[%eval #-3]} *";
    assert_eq!(movetext(json!({"moves": "1. e4 e5", "clocks": "59.5 ?", "evals": ["?", "#-3"]})), expected);
    assert_eq!(movetext(json!({"moves": ["1.", "e4", "e5"], "clocks": "0:00:59.5 -", "evals": "? #-3"})), expected);
    for gap in [json!(["e4", null, "e5"]), json!(["e4", "?", "e5"]), json!("e4 - e5")] {
        assert!(to_string(&json!({"moves": gap})).unwrap_err().message().contains("ply 2 has no move"), "{gap}");
    }
}

#[test]
fn a_clock_in_a_tag_is_hours_minutes_and_seconds() {
    #[derive(Serialize)]
    struct Clocks {
        white_clock: Clock,
        black_clock: Option<Box<Clock>>,
        delay: f64,
        other_tags: BTreeMap<String, Clock>,
    }
    let (long, short) = (Clock::from_millis(4_020_000), Clock::from_millis(59_500));
    let other_tags = BTreeMap::from([("Bonus".into(), short)]);
    let clocks = Clocks { white_clock: long, black_clock: Some(short.into()), delay: 59.5, other_tags };
    assert_eq!(json!(clocks)["white_clock"], 4020.0);

    let pgn = to_string(&clocks).unwrap();
    let tags = "[BlackClock \"0:00:59.5\"]\n[Bonus \"0:00:59.5\"]\n[Delay \"59.5\"]\n[WhiteClock \"1:07:00\"]\n";
    assert!(pgn.contains(tags), "{pgn}");
    assert_eq!(super::field!(black_clock: Clock, &pgn), Ok(short));
}

#[test]
fn a_map_keeps_a_real_tag_that_is_named_like_a_computed_field() {
    assert!(to_string(&BTreeMap::from([("Moves", "forty")])).unwrap().contains("[Moves \"forty\"]"));
}

#[test]
fn what_cannot_be_written_is_an_error_that_names_the_field() {
    let errors = [
        json!({"white": ["a", "b"]}),
        json!({"bad name": "a"}),
        json!({"white": "a", "White": "b"}),
        json!({"moves": "e4 e9"}),
        json!({"moves": "e4 e4"}),
        json!({"movetext": "1. e4 {open"}),
        json!({"movetext": "1. e4 *\n\n[Event \"another\"]\n[Site \"game\"]\n\n1. d4 *"}),
        json!({"moves": "e4", "clocks": [1, 2]}),
        json!({"other_tags": "a"}),
        json!({"fen": "8/8 w"}),
        json!([{}, "text"]),
    ];
    assert_snapshot!(errors.map(|game| format!("{:?}", to_string(&game).unwrap_err())).join("\n"), @r"
    error[unsupported-type]: field `white`: a list or a map cannot be written as one value (game 1)
    error[bad-tag]: field `bad name`: `Bad name` cannot be the name of a tag; use ASCII letters, digits and underscores (game 1)
    error[repeated-tag]: field `white`: another field has written tag White (game 1)
    error[bad-value]: field `moves`: ply 2: `e9` is not a move in SAN: write it like e4, Nbd2, exd8=Q+ or O-O (game 1)
    error[illegal-move]: move 1... `e4` is illegal: no black pawn can go to e4 (game 1)
    error[unclosed-comment]: field `movetext`: line 1, column 7: the comment that opens at `{` is never closed; add the `}` (game 1)
    error[unexpected-text]: field `movetext`: line 3, column 1: only comments may follow the result (game 1)
    error[bad-value]: field `clocks`: each ply needs one value: found 2, expected 1 (game 1)
    error[unsupported-type]: field `other_tags`: it must be a map, or a list of names and values (game 1)
    error[bad-fen]: the FEN's piece placement field is wrong: `8/8` needs 8 ranks, and has 2 (game 1)
    error[unsupported-type]: a game is a struct or a map, not text (game 2)
    ");
}

#[test]
fn a_failed_game_writes_nothing_and_the_writer_goes_on() {
    let mut writer = Writer::with_options(Vec::new(), WriteOptions::new().compact(true));
    writer.serialize(&json!({"moves": "e4"})).unwrap();
    assert_eq!(writer.serialize(&json!({"white": "Lost", "moves": "e5"})).unwrap_err().game(), Some(2));
    writer.serialize(&["1. d4 *".parse::<Game>().unwrap()]).unwrap();
    let pgn = String::from_utf8(writer.into_inner()).unwrap();
    assert!(pgn.contains("1.e4 *") && pgn.contains("1.d4 *") && !pgn.contains("Lost"), "{pgn}");
}

#[test]
fn a_full_disk_is_an_io_error() {
    let error = notation_serde::to_writer(&mut [0; 20][..], &Game::new()).unwrap_err();
    assert_eq!(error.io_error().unwrap().kind(), std::io::ErrorKind::WriteZero);
}

#[test]
fn a_writer_refuses_a_name_that_promises_compression() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pgn.zst");
    assert!(notation_serde::Writer::from_path(&path).unwrap_err().is_fatal());
    assert!(!path.exists());
}
