//! `$name`: a value that is derived from the game.

use notation_core::__private::fields::GameField;
use notation_serde::{Code, Color, Game, Position, Reader, San, Speed, from_str, to_string};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{field, read};
use crate::support::{cases, pick, random};

const GAME: &str = "[UTCDate \"2014.07.01\"] [WhiteElo \"1500\"] [BlackElo \"1620\"] [TimeControl \"180+2\"]
    1. f3 {[%clk 0:03:00]} e7e5 2. g4 Qh4# 0-1";

/// Reads one field under another name: `derived!("$year": u16, pgn)`.
macro_rules! derived {
    ($name:literal: $kind:ty, $pgn:expr) => {{
        #[derive(Deserialize)]
        struct One {
            #[serde(rename = $name)]
            value: $kind,
        }
        from_str::<One>($pgn).map(|one| one.value).map_err(|error| format!("{error:?}"))
    }};
}

#[test]
fn each_value_reads_as_its_own_type() {
    assert_eq!(derived!("$speed": Speed, GAME), Ok(Speed::Blitz));
    assert_eq!(derived!("$year": u16, GAME), Ok(2014));
    assert_eq!(derived!("$elo_diff": Option<i16>, GAME), Ok(Some(-120)));
    assert_eq!(derived!("$base_seconds": u32, GAME), Ok(180));
    assert_eq!(derived!("$winner": Color, GAME), Ok(Color::Black));
    assert_eq!(derived!("$has_clocks": bool, GAME), Ok(true));
    assert_eq!(derived!("$ending": String, GAME), Ok("checkmate".into()));
    assert_eq!(derived!("$moves": String, GAME), Ok("f3 e5 g4 Qh4#".into()));
    assert_eq!(derived!("$draw_claim": Option<String>, GAME), Ok(None));
    let atomic = "[Variant \"Atomic\"] 1. e4 *";
    assert_eq!(derived!("$final_fen": Position, atomic).unwrap().variant(), notation_core::Variant::Atomic);
}

#[test]
fn a_value_of_tags_leaves_the_moves_unread() {
    let broken = "[WhiteElo \"1500\"] [BlackElo \"1400\"] 1. e5 ) *";
    assert_eq!((derived!("$min_elo": u16, broken), derived!("$has_evals": bool, broken)), (Ok(1400), Ok(false)));
    assert!(derived!("$ending": Option<String>, "1. e5 *").unwrap_err().contains("illegal"));
}

#[test]
fn a_null_is_none_or_a_default_or_an_error() {
    #[derive(Deserialize)]
    struct Rated {
        #[serde(rename = "$min_elo", default)]
        lower: u16,
    }
    let mut games = Reader::new(&b"[WhiteElo \"high\"] [BlackElo \"1400\"] *"[..]).deserialize::<Rated>();
    assert_eq!(games.next().unwrap().unwrap().lower, 0);
    let warnings = games.warnings();
    let warning = warnings.iter().find(|warning| warning.code() == Code::BadValue).unwrap();
    assert!(warning.message().starts_with("WhiteElo counts as null") && warning.column() == Some(12), "{warning}");
    assert!(derived!("$speed": Speed, "1. e4 *").unwrap_err().contains("`$speed` has no value in this game"));
}

#[test]
fn an_unknown_name_is_an_error_that_says_what_to_write() {
    assert!(derived!("$elo": Option<u16>, GAME).unwrap_err().contains("`$min_elo`"));
    assert!(derived!("$white_elo": Option<u16>, GAME).unwrap_err().contains("call the field `white_elo`"));
    assert!(derived!("$cp_loss": Option<u16>, GAME).unwrap_err().contains("a struct in `moves`"));
    assert!(derived!("$book_eco": Option<String>, GAME).unwrap_err().contains("OpeningBook"));
    assert_eq!(to_string(&json!({"$elo": 5})).unwrap_err().code(), Code::UnsupportedType);
}

#[test]
fn a_field_named_like_a_derived_value_is_still_a_tag_and_leads_to_it() {
    assert_eq!(field!(speed: String, "[Speed \"fast\"] *"), Ok("fast".into()));
    assert!(field!(min_elo: u16, GAME).unwrap_err().ends_with("#[serde(rename = \"$min_elo\")]"));

    #[derive(Deserialize)]
    struct Paced {
        speed: Option<Speed>,
    }
    let mut games =
        Reader::new(&b"[TimeControl \"60\"]\n\n*\n\n[TimeControl \"60\"]\n\n*\n"[..]).deserialize::<Paced>();
    assert_eq!(games.next().unwrap().unwrap().speed, None);
    assert!(games.warnings()[0].hint().unwrap().contains("\"$speed\""));
    assert!(games.next().unwrap().is_ok() && games.warnings().is_empty());
}

#[test]
fn a_derived_value_is_written_only_where_nothing_else_tells_its_tag() {
    let tags = |fields: Value| {
        let game: Game = read(&to_string(&fields).unwrap());
        format!("{} {} {}", game.tag("Date").unwrap(), game.outcome(), game.tags().len())
    };
    assert_eq!(tags(json!({"$year": 1993, "$winner": "black", "$speed": "blitz", "$min_elo": 5})), "1993.??.?? 0-1 7");
    assert_eq!(tags(json!({"$year": 1993, "$date": "1993.04.05", "$winner": null})), "1993.04.05 * 7");
    assert_eq!(
        tags(json!({"$date": "1993.04.05", "date": "2001.??.??", "$winner": "black", "result": "1-0"})),
        "2001.??.?? 1-0 7"
    );
}

macro_rules! every_value {
    ($($name:ident $renamed:literal)+) => {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        struct Everything {
            $(#[serde(rename = $renamed)] $name: Option<Value>,)+
            #[serde(rename = "moves")]
            as_written: Vec<San>,
            other_tags: notation_serde::Tags,
        }

        /// The name and the value of each field, read with no other.
        fn each_alone(pgn: &str) -> Vec<(&'static str, Value)> {
            vec![$(($renamed, json!(derived!($renamed: Option<Value>, pgn).unwrap()))),+]
        }
    };
}

every_value! {
    game "$game" file "$file" line "$line" date "$date" result "$result" year "$year" month "$month" speed "$speed"
    base_seconds "$base_seconds" increment_seconds "$increment_seconds" winner "$winner" min_elo "$min_elo"
    max_elo "$max_elo" elo_diff "$elo_diff" best_moves "$best_moves" avoid_moves "$avoid_moves" plies "$plies"
    has_clocks "$has_clocks" has_evals "$has_evals" clocks "$clocks" evals "$evals" moves "$moves" uci_moves "$uci_moves"
    fens "$fens" final_fen "$final_fen" ending "$ending" draw_claim "$draw_claim" game_bucket "$game_bucket"
}

#[test]
fn a_value_reads_the_same_beside_all_others_and_after_being_written() {
    assert!(each_alone(GAME).iter().map(|(name, _)| &name[1..]).eq(GameField::ALL.iter().map(|field| field.name())));
    assert_eq!(read::<Everything>(GAME).as_written, field!(moves: Vec<San>, GAME).unwrap());
    for mut rng in cases(30) {
        let mut game: Game = random(&mut rng);
        for tag in ["WhiteElo", "BlackElo", "TimeControl"] {
            game.set_tag(tag, pick::<&str>(&mut rng, &["?", "0", "1500", "900", "60+1"])).unwrap();
        }
        let (pgn, all) = (game.to_string(), read::<Everything>(&game.to_string()));
        let values = json!(all);
        for (name, alone) in each_alone(&pgn) {
            assert_eq!(values[name], alone, "{name} of {pgn}");
        }
        assert_eq!(read::<Everything>(&to_string(&all).unwrap()), all, "{pgn}");
    }
}
