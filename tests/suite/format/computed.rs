use insta::assert_snapshot;
use notation_serde::{Clock, Eval, Movetext, Position, ReaderBuilder, San, Tags, Uci};
use serde::Deserialize;

use super::{field, read};

const GAME: &str = "[White \"Ash\"]\n[Moves \"a tag\"]\n\n\
    1. e4 {[%clk 0:09:59.8] [%eval 0.3]} (1. d4) 1... c5 {[%eval #-4]} 2. g1f3 {[%clk 0:09:00]} 1-0";

fn texts<T: ToString>(items: Vec<T>) -> Vec<String> {
    items.iter().map(T::to_string).collect()
}

#[test]
fn moves_read_into_a_list_or_a_string() {
    assert_eq!(texts(field!(moves: Vec<San>, GAME).unwrap()), ["e4", "c5", "g1f3"]);
    assert_eq!(field!(moves: Vec<String>, GAME).unwrap(), ["e4", "c5", "g1f3"]);
    assert_eq!(field!(moves: Option<String>, GAME).unwrap().unwrap(), "e4 c5 g1f3");
    assert_eq!(field!(plies: u16, GAME), Ok(3));
    assert_eq!(texts(field!(uci_moves: Vec<Uci>, GAME).unwrap()), ["e2e4", "c7c5", "g1f3"]);
    assert_eq!(field!(uci_moves: String, "1. e4 -- *").unwrap(), "e2e4 0000");
    let chess960 = "[FEN \"1r2k3/8/8/8/8/8/8/1R2K3 w Bb - 0 1\"]\n\n1. O-O-O *";
    assert_eq!(field!(uci_moves: String, chess960).unwrap(), "e1b1");
}

#[test]
fn clocks_and_evals_have_one_item_a_ply() {
    let clocks = [Some(Clock::from_millis(599_800)), None, Some(Clock::from_millis(540_000))];
    assert_eq!(field!(clocks: Vec<Option<Clock>>, GAME).unwrap(), clocks);
    assert_eq!(field!(clocks: Vec<Option<f64>>, GAME).unwrap(), [Some(599.8), None, Some(540.0)]);
    assert_eq!(field!(clocks: Vec<u32>, "1. e4 {[%clk 0:01:00]} *").unwrap(), [60]);
    assert_eq!(field!(clocks: String, GAME).unwrap(), "0:09:59.8 ? 0:09:00");
    let evals = [Some(Eval::from_centipawns(30)), Some(Eval::from_mate(-4)), None];
    assert_eq!(field!(evals: Vec<Option<Eval>>, GAME).unwrap(), evals);
    let errors = [
        field!(clocks: Vec<Clock>, GAME).unwrap_err(),
        field!(clocks: Vec<Option<u32>>, GAME).unwrap_err(),
        field!(evals: Vec<Option<f32>>, GAME).unwrap_err(),
        field!(moves: [San; 2], GAME).unwrap_err(),
    ];
    assert_snapshot!(errors.join("\n"), @r"
    error[bad-value]: line 1, column 1: field `clocks`: ply 2: it has no value; make the items `Option`s (game 1, Ash - ?)
    error[bad-value]: line 1, column 1: field `clocks`: ply 1: expected u32, not floating point `599.8` (game 1, Ash - ?)
    error[bad-value]: line 1, column 1: field `evals`: ply 2: `#-4` is not a number (game 1, Ash - ?)
    error[bad-value]: line 1, column 1: field `moves`: the type has no room for 3 plies (game 1, Ash - ?)
    ");
}

#[test]
fn positions_follow_each_ply() {
    let last = "rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2";
    let fens = field!(fens: Vec<String>, GAME).unwrap();
    assert_eq!(fens[0], "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1");
    assert_eq!(fens[2], last);
    assert_eq!(field!(final_fen: Position, GAME).unwrap(), last.parse().unwrap());
    assert_eq!(field!(final_fen: Position, "[White \"a\"] *").unwrap(), Position::new());
}

#[test]
fn movetext_is_the_text_as_written_or_the_tree() {
    assert_eq!(field!(movetext: String, "[White \"a\"]\n\n1.e4  (1.d4) *\n\n").unwrap(), "1.e4  (1.d4) *");
    assert_eq!(field!(movetext: Movetext, "1.e4  (1.d4) *").unwrap().to_string(), "1. e4 (1. d4) *");
}

#[test]
fn other_tags_are_those_that_no_field_took_in_order() {
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Game {
        white: String,
        moves: String,
        other_tags: Vec<(String, String)>,
    }
    let game: Game = read("[Z \"1\"]\n[White \"a\"]\n[Moves \"2\"]\n[White \"b\"]\n\n1. e4 *");
    assert_eq!((game.white.as_str(), game.moves.as_str()), ("b", "e4"));
    assert_eq!(game.other_tags, [("Z".into(), "1".into()), ("Moves".into(), "2".into())]);
    assert_eq!(field!(other_tags: Tags, GAME).unwrap().get("Moves"), Some("a tag"));
}

#[test]
fn a_game_is_an_error_only_if_what_was_asked_of_it_is_broken() {
    let (illegal, unreadable) = ("[White \"a\"]\n\n1. e5 *", "[White \"a\"]\n\n1. e9 *");
    assert!(field!(white: String, unreadable).is_ok());
    assert!(field!(moves: String, illegal).is_ok());
    let errors = [
        field!(moves: String, unreadable).unwrap_err(),
        field!(final_fen: String, illegal).unwrap_err(),
        field!(fens: String, "[Variant \"Bughouse\"]\n\n1. N@f3 *").unwrap_err(),
    ];
    assert_snapshot!(errors.join("\n"), @r"
    error[unexpected-text]: line 3, column 4: `e9` is not a move (game 1, a - ?); mend it, or put it in a {comment}
    error[illegal-move]: line 3, column 4: move 1. `e5` is illegal: no white pawn can go to e5 (game 1, a - ?)
    error[unsupported-variant]: line 1, column 11: the moves of variant `Bughouse` are not played (game 1); only standard chess, Chess960 and Lichess's variants have positions
    ");
}

#[test]
fn the_replay_option_plays_every_game_whatever_the_type() {
    #[derive(Deserialize)]
    struct NoFields {}
    fn verdicts<T: serde::de::DeserializeOwned>() -> Vec<bool> {
        let reader = ReaderBuilder::new().replay(true).from_reader("1. e5 *\n1. e4 *".as_bytes());
        reader.deserialize::<T>().map(|game| game.is_ok()).collect()
    }
    assert_eq!(verdicts::<NoFields>(), [false, true]);
    assert_eq!(verdicts::<Tags>(), [false, true]);
    assert_eq!(verdicts::<Movetext>(), [false, true]);
}

#[test]
fn a_decisive_end_overrules_an_open_result_tag() {
    #[derive(Deserialize)]
    struct Game {
        result: String,
        other_tags: Tags,
    }
    for (tag, end, result, warnings) in [("*", "1-0", "1-0", 1), ("?", "0-1", "0-1", 1), ("?", "*", "?", 0)] {
        let pgn = format!("[Result \"{tag}\"] 1. e4 {end}");
        let mut games = notation_serde::Reader::new(pgn.as_bytes()).deserialize::<Game>();
        let game = games.next().unwrap().unwrap();
        assert_eq!((game.result.as_str(), game.other_tags.len(), games.warnings().len()), (result, 0, warnings));
    }
}

#[test]
fn positions_keep_the_variant_of_their_game() {
    #[derive(serde::Serialize, Deserialize)]
    struct Game {
        fen: Position,
        uci_moves: Vec<Uci>,
        fens: Vec<Position>,
        final_fen: Position,
    }
    let fen = "[FEN \"rk5r/8/8/8/8/8/8/RK5R w KQkq - 0 1\"]";
    let nine_pawns = "[FEN \"4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - - 0 1\"] 1. e4 *";
    for (pgn, chess960) in [
        (format!("[Variant \"Chess960\"] {fen} 1. O-O O-O-O *"), true),
        (format!("{fen} 1. Kb2 *"), false),
        (nine_pawns.into(), false),
    ] {
        let game: Game = notation_serde::from_str(&pgn).unwrap();
        assert_eq!([&game.fen, &game.fens[0], &game.final_fen].map(Position::is_chess960), [chess960; 3]);
        let written = notation_serde::to_string(&game).unwrap();
        assert_eq!(written, pgn.parse::<notation_serde::Game>().unwrap().to_string());
        assert_eq!(serde_json::from_value::<Position>(serde_json::to_value(&game.fen).unwrap()).unwrap(), game.fen);
    }
}

#[test]
fn movetext_that_opens_with_an_escape_line_parses() {
    let movetext = field!(movetext: String, "[White \"Ash\"]\n\n%note\n1. e4 *").unwrap();
    assert_eq!(movetext.parse::<Movetext>().unwrap().to_string(), "1. e4 *");
}

#[test]
fn a_guessed_name_is_told_the_right_one() {
    assert!(field!(sans: Vec<San>, GAME).unwrap_err().ends_with("call the field `moves` in place of `sans`"));
}
