//! The public serializer and deserializers, under the crates that wrap a format.

use notation_serde::{Code, Deserializer, Game, Position, Reader, San, Serializer};
use serde::{Deserialize, Serialize};

const PGN: &str = "[White \"Ash\"]\n[Board \"1\"]\n[WhiteElo \"2310\"]\n[Mode \"OTB\"]\n\n1. e4 e5 *\n\n\
    [White \"Elm\"]\n[WhiteElo \"high\"]\n[Board \"2\"]\n\n1. d4 *\n";

#[derive(Debug, PartialEq, Deserialize)]
struct Rated<'a> {
    white: &'a str,
    white_elo: u16,
    moves: Vec<San>,
    final_fen: Position,
}

fn first_game() -> &'static str {
    PGN.split_inclusive('*').next().unwrap()
}

#[test]
fn a_wrapped_deserializer_reads_what_from_str_reads() {
    fn check<'a, T: Deserialize<'a> + PartialEq + std::fmt::Debug>(pgn: &'a str) {
        let wrapped: T = serde_path_to_error::deserialize(&mut Deserializer::from_str(pgn)).unwrap();
        assert_eq!(wrapped, notation_serde::from_str(pgn).unwrap());
    }
    check::<Rated>(first_game());
    check::<Option<Rated>>("");
    check::<Vec<Game>>(PGN);
}

#[test]
fn an_error_has_the_path_of_its_field_and_its_place_in_the_text() {
    let error = serde_path_to_error::deserialize::<_, Vec<Rated>>(&mut Deserializer::from_str(PGN)).unwrap_err();
    assert_eq!(error.path().to_string(), "[1].white_elo");
    assert_eq!((error.inner().code(), error.inner().game(), error.inner().line()), (Code::BadValue, Some(2), Some(9)));
}

#[test]
fn every_ignored_tag_of_every_record_is_seen() {
    #[derive(Deserialize)]
    struct Name {
        white: String,
    }
    let (mut reader, mut seen) = (Reader::new(PGN.as_bytes()), Vec::new());
    while let Some(record) = reader.next_record() {
        let record = record.unwrap();
        let name: Name = serde_ignored::deserialize(record, |path| seen.push(path.to_string())).unwrap();
        assert_eq!(name.white, record.deserialize::<Name>().unwrap().white);
    }
    assert_eq!(seen, ["Board", "WhiteElo", "Mode", "WhiteElo", "Board"]);
}

#[test]
fn a_field_beside_its_alias_is_an_error_whatever_was_read_before() {
    #[derive(Debug, Deserialize)]
    struct Dated {
        #[serde(alias = "UTCDate")]
        date: String,
    }
    let pgn = "[Date \"d\"]\n[UTCDate \"u\"]\n\n*\n\n".repeat(2);
    let mut reader = Reader::new(pgn.as_bytes());
    while let Some(record) = reader.next_record() {
        let record = record.unwrap();
        assert_eq!(record.deserialize::<Dated>().unwrap().date, "d");
        assert_eq!(Dated::deserialize(record).unwrap_err().code(), Code::RepeatedTag);
    }
}

#[test]
fn an_enum_that_hides_its_fields_is_refused_under_a_wrapper_too() {
    #[derive(Debug, Deserialize)]
    #[serde(tag = "White", expecting = "a game")]
    enum ByName {
        Ash {},
    }
    let error = serde_path_to_error::deserialize::<_, ByName>(&mut Deserializer::from_str(first_game())).unwrap_err();
    assert_eq!(error.inner().code(), Code::UnsupportedType);
}

#[test]
fn json_is_transcoded_to_pgn_and_tags_to_json() {
    let json = r#"[{"white": "Ash", "white_elo": 2310, "moves": ["e4", "e5"]}, {"uci_moves": "g1f3"}]"#;
    let mut serializer = Serializer::new(Vec::new());
    serde_transcode::transcode(&mut serde_json::Deserializer::from_str(json), &mut serializer).unwrap();
    let value: serde_json::Value = serde_json::from_str(json).unwrap();
    assert_eq!(serializer.into_inner(), notation_serde::to_vec(&value).unwrap());

    let mut json = serde_json::Serializer::new(Vec::new());
    serde_transcode::transcode(&mut Deserializer::from_str(first_game()), &mut json).unwrap();
    assert_eq!(json.into_inner(), br#"{"White":"Ash","Board":"1","WhiteElo":"2310","Mode":"OTB"}"#);
}

#[test]
fn an_error_of_writing_has_its_path_and_its_game() {
    #[derive(Serialize)]
    struct Moves {
        moves: &'static str,
    }
    let games = [Moves { moves: "e4" }, Moves { moves: "e9" }];
    let error = serde_path_to_error::serialize(&games, &mut Serializer::new(Vec::new())).unwrap_err();
    assert!(error.path().to_string().starts_with("[1]"), "{}", error.path());
    assert_eq!(error.inner().game(), Some(2));
}
