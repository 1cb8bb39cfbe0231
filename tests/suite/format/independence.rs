//! A value does not depend on the other fields of its struct, or on what the thread did before.

use std::panic::catch_unwind;

use notation_core::{Clock, Game, Position, San, Uci};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{field, read};
use crate::support::{cases, pick};

/// Has castling rights only in Chess960.
const SHUFFLED: &str = "rk5r/8/8/8/8/8/8/RK5R w KQkq - 0 1";

/// Runs another deserializer, as a user's type may.
#[derive(Debug, PartialEq)]
struct Nested(Position);

impl<'de> Deserialize<'de> for Nested {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Nested, D::Error> {
        serde::de::IgnoredAny::deserialize(deserializer)?;
        Ok(Nested(serde_json::from_value(SHUFFLED.into()).unwrap()))
    }
}

/// Checks that each field reads the same alone as it does beside all the others.
macro_rules! assert_independent {
    ($pgn:expr, $($name:ident: $kind:ty),+) => {{
        #[derive(Deserialize)]
        struct All {
            $($name: $kind),+
        }
        let all: All = read($pgn);
        $(assert_eq!(field!($name: $kind, $pgn), Ok(all.$name), "{}", $pgn);)+
    }};
}

#[test]
fn a_field_reads_the_same_beside_any_others() {
    let starts = [SHUFFLED, "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1", "1r4kr/8/8/8/8/8/8/1R4KR w HBhb - 0 1"];
    for mut rng in cases(100) {
        let variant = *pick(&mut rng, &["", "[Variant \"Chess960\"]"]);
        let (start, other) = (*pick(&mut rng, &starts), *pick(&mut rng, &starts));
        let moves = *pick(&mut rng, &["", "1. Rh2 {[%clk 0:01:00]}", "1. Rh3 Rh6", "1. Rxh8+"]);
        let pgn = &format!("{variant}[FEN \"{start}\"][Puzzle \"{other}\"][White \"Ash\"] {moves} *");
        assert_independent!(pgn, puzzle: Position, final_fen: Position);
        assert_independent!(pgn, puzzle: Position, fen: Position, white: Nested);
        assert_independent!(
            pgn, white: Nested, fen: Position, puzzle: Position, moves: Vec<San>, uci_moves: Vec<Uci>, plies: u32,
            clocks: Vec<Option<Clock>>, fens: Vec<Position>, final_fen: Position
        );
    }
}

/// A thread keeps what `from_str` has learnt of a struct.
#[test]
fn a_call_reads_the_same_after_any_others() {
    #[derive(Debug, Deserialize)]
    #[expect(dead_code)]
    struct Side {
        name: String,
        elo: Option<u16>,
    }
    #[derive(Debug, Deserialize)]
    #[expect(dead_code)]
    struct Ply {
        uci: Uci,
        clock: Option<Clock>,
    }
    #[derive(Debug, Deserialize)]
    #[expect(dead_code)]
    struct Mixed {
        white: Option<Side>,
        #[serde(alias = "venue")]
        site: Option<String>,
        moves: Vec<Ply>,
        #[serde(rename = "$min_elo")]
        min_elo: Option<u16>,
    }
    let tags = [
        "[White \"Ash\"]",
        "[WhiteElo \"2310\"]",
        "[BlackElo \"x\"]",
        "[Site \"Riga\"]",
        "[Venue \"Oslo\"]",
        "[A \"\"]",
    ];
    let read = |pgn: &str| format!("{:?}", notation_serde::from_str::<Mixed>(pgn));
    for mut rng in cases(200) {
        let tags: String = tags.into_iter().filter(|_| rng.bool()).collect();
        let pgn = format!("[Event \"?\"]{tags} {} *", pick(&mut rng, &["", "1. e4 {[%clk 0:01:00]} e5", "1. e5"]));
        assert_eq!(read(&pgn), std::thread::scope(|scope| scope.spawn(|| read(&pgn)).join().unwrap()), "{pgn}");
    }
}

#[test]
fn a_nested_deserializer_does_not_get_the_games_variant() {
    let alone = Nested::deserialize(serde_json::Value::Null).unwrap();
    assert!(alone.0.is_chess960());
    assert_eq!(field!(final_fen: Nested, "1. e4 *"), Ok(alone));
}

#[test]
fn moves_are_human_readable() {
    struct IsReadable(bool);
    impl<'de> Deserialize<'de> for IsReadable {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<IsReadable, D::Error> {
            Ok(IsReadable(deserializer.is_human_readable()))
        }
    }
    assert!(field!(moves: [IsReadable; 1], "1. e4 *").unwrap()[0].0);
}

#[test]
fn a_caught_panic_leaves_nothing_behind() {
    struct Panics;
    impl Serialize for Panics {
        fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            panic!("in a user's type")
        }
    }
    #[derive(Serialize)]
    #[serde(rename = "__NotationGame")]
    struct PanickingGame(Panics);
    assert!(catch_unwind(|| notation_serde::to_string(&PanickingGame(Panics)).is_ok()).is_err());
    assert!(serde_json::to_value(read::<Game>("1. e4 *")).unwrap().is_object());

    struct PanickingVisitor;
    impl serde::de::Visitor<'_> for PanickingVisitor {
        type Value = Panics;
        fn expecting(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            panic!("in a user's visitor")
        }
    }
    impl<'de> Deserialize<'de> for Panics {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Panics, D::Error> {
            deserializer.deserialize_newtype_struct("__NotationGame", PanickingVisitor)
        }
    }
    assert!(catch_unwind(|| notation_serde::from_str::<Panics>("1. e4 *").is_ok()).is_err());
    let unit = serde::de::value::UnitDeserializer::<serde::de::value::Error>::new();
    assert!(Game::deserialize(unit).is_err());
}
