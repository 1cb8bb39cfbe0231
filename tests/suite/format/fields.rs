use std::borrow::Cow;
use std::collections::BTreeMap;

use insta::assert_snapshot;
use notation_serde::{Clock, Date, Outcome, Reader, Round, TimeControl, from_slice, from_str};
use serde::Deserialize;

use super::{field, read, refusal};

fn tagged(name: &str, value: &str) -> String {
    format!("[Event \"x\"]\n[{name} \"{value}\"]\n\n1. e4 *\n")
}

#[test]
fn a_field_matches_exactly_else_without_case_and_underscores() {
    assert_eq!(field!(white_elo: u16, &tagged("WhiteElo", "2400")), Ok(2400));
    assert_eq!(field!(utc_date: String, &tagged("UTCDate", "x")), Ok("x".into()));
    assert_eq!(field!(my_tag: u8, "[my_tag \"1\"]\n[MyTag \"2\"]\n\n*"), Ok(1));
    assert_eq!(field!(a_name_longer_than_sixteen_bytes: u8, &tagged("ANameLongerThanSixteenBytes", "3")), Ok(3));
}

#[test]
fn the_type_decides_how_a_value_is_read() {
    assert_eq!(field!(x: String, &tagged("X", "1e4")), Ok("1e4".into()));
    assert_eq!(field!(x: f64, &tagged("X", "1e4")), Ok(10_000.0));
    assert_eq!(field!(x: i16, &tagged("X", "+5")), Ok(5));
    assert_eq!(field!(x: u16, &tagged("X", " 0950 ")), Ok(950));
    assert_eq!(field!(x: bool, &tagged("X", "1")), Ok(true));
    assert_eq!(field!(x: bool, &tagged("X", "False")), Ok(false));
    assert_eq!(field!(x: char, &tagged("X", "é")), Ok('é'));
    assert_eq!(field!(x: Clock, &tagged("X", "1:30:00")), Ok(Clock::from_millis(5_400_000)));
    assert_eq!(field!(x: serde_json::Value, &tagged("X", "12")), Ok("12".into()));
    assert!(field!(x: f64, &tagged("X", "NaN")).is_err());
}

#[test]
fn unknowns_are_none_in_an_option_and_kept_without_one() {
    for unknown in ["", "?", "-", "????.??.??", " ? "] {
        let pgn = tagged("X", unknown);
        assert_eq!(field!(x: Option<u16>, &pgn), Ok(None));
        assert_eq!(field!(x: Option<String>, &pgn), Ok(None));
        assert_eq!(field!(x: Option<Date>, &pgn), Ok(None));
        assert_eq!(field!(x: String, &pgn), Ok(unknown.into()));
    }
    assert_eq!(field!(x: Option<u16>, "1. e4 *"), Ok(None));
    assert_eq!(field!(x: Round, &tagged("X", "-")).unwrap().to_string(), "-");
    assert_eq!(field!(x: TimeControl, &tagged("X", "?")).unwrap().to_string(), "?");
}

#[test]
fn a_misfit_names_the_tag_the_value_the_game_and_the_line() {
    let errors = [
        field!(white_elo: Option<u16>, &tagged("WhiteElo", "70000")).unwrap_err(),
        field!(white_elo: u16, &tagged("WhiteElo", "?")).unwrap_err(),
        field!(date: Date, &tagged("Date", "2023.02.30")).unwrap_err(),
        field!(x: f32, &tagged("X", "a\x1b[2J")).unwrap_err(),
        field!(x: Vec<String>, &tagged("X", "a b")).unwrap_err(),
        field!(black_elo: u16, &tagged("White", "Ash")).unwrap_err(),
    ];
    assert_snapshot!(errors.join("\n"), @r"
    error[bad-value]: line 2, column 12: tag WhiteElo is `70000`: expected a whole number from 0 to 65535 (game 1)
    error[bad-value]: line 2, column 12: tag WhiteElo is `?`: expected a whole number from 0 to 65535 (game 1); an Option reads it as None
    error[bad-value]: line 2, column 8: tag Date: `2023.02.30` is not a date: the days of that month run from 1 to 28 (game 1)
    error[bad-value]: line 2, column 5: tag X is `a␛[2J`: expected f32 (game 1)
    error[unsupported-type]: line 2, column 5: tag X is `a b`: one piece of text cannot fill a sequence (game 1)
    error[missing-tag]: line 1, column 1: the game has no tag BlackElo (game 1, Ash - ?); if it may be missing, make the field `black_elo` an Option
    ");
}

#[test]
fn a_missing_result_tag_falls_back_on_the_terminator() {
    assert_eq!(field!(result: Outcome, "1. e4 0-1"), Ok(Outcome::BlackWins));
    assert_eq!(field!(result: Option<String>, "1. e4 1/2-1/2"), Ok(Some("1/2-1/2".into())));
    assert_eq!(field!(result: Option<String>, "1. e4"), Ok(None));
    assert_eq!(field!(result: String, "1. e4"), Ok("*".into()));
}

#[test]
fn a_map_gets_the_real_tags_alone() {
    let map: BTreeMap<String, Option<String>> = read("[White \"a \\\"b\\\"\"]\n[Round \"?\"]\n\n1. e4 1-0");
    assert_eq!(map, [("Round".into(), None), ("White".into(), Some("a \"b\"".into()))].into());
}

#[test]
fn a_struct_demands_one_game_and_a_sequence_takes_any_number() {
    type Tags = BTreeMap<String, String>;
    let two = tagged("X", "1") + &tagged("X", "2");
    assert_eq!(read::<Vec<Tags>>(&two).len(), 2);
    assert_eq!(read::<(Tags, Tags)>(&two).1["X"], "2");
    assert_eq!(read::<Vec<Tags>>(" \n"), []);
    assert_eq!(read::<Option<Tags>>(""), None);
    let errors =
        [refusal::<Tags>(""), refusal::<Tags>(&two), refusal::<[Tags; 1]>(&two), refusal::<Vec<Vec<u8>>>(&two)];
    assert_snapshot!(errors.join("\n"), @r"
    error[game-count]: the input holds no game
    error[game-count]: line 5, column 1: the input holds more games than the type does (game 2); read a Vec, or use a Reader
    error[game-count]: line 5, column 1: the input holds more games than the type does (game 2); read a Vec, or use a Reader
    error[unsupported-type]: line 1, column 1: a game is a struct or a map, not a sequence (game 1)
    ");
}

#[derive(Debug, Deserialize)]
struct Names<'a> {
    white: &'a str,
    #[serde(borrow)]
    black: Cow<'a, str>,
}

#[test]
fn text_is_borrowed_from_the_input_unless_it_has_an_escape() {
    let pgn = "\u{feff}[White \"Åsa\"]\n[Black \"B\"]\n\n*\n\n".repeat(3000) + "[White \"\"]\n[Black \"\\\\\"]\n\n*";
    let games: Vec<Names<'_>> = from_str(&pgn).unwrap();
    assert!(games[..3000].iter().all(|game| game.white == "Åsa" && matches!(game.black, Cow::Borrowed("B"))));
    assert_eq!((games[3000].white, &*games[3000].black), ("", "\\"));
    let error = from_slice::<Names<'_>>(b"[White \"Ren\xe9\"]\n[Black \"B\"]\n\n*").unwrap_err();
    assert_snapshot!(error, @r"line 1, column 9: tag White is `René`: a `&str` cannot borrow text that is escaped, decoded or computed; use `Cow<str>` or `String` (game 1, René - B)");
}

#[test]
fn a_record_lends_even_escaped_and_decoded_text() {
    let mut reader = Reader::new(&b"[White \"Ren\xe9 \\\"R\\\"\"]\n[Black \"B\"]\n\n*"[..]);
    let names: Names<'_> = reader.next_record().unwrap().unwrap().deserialize().unwrap();
    assert_eq!(names.white, "René \"R\"");
    assert!(matches!(names.black, Cow::Borrowed("B")));
}

#[test]
fn a_provisional_rating_is_its_number() {
    assert_eq!(field!(white_elo: Option<u16>, &tagged("WhiteElo", "1873?")).unwrap(), Some(1873));
    assert_eq!(field!(white_elo: String, &tagged("WhiteElo", "1873?")).unwrap(), "1873?");
    assert!(field!(board: u16, &tagged("Board", "3?")).is_err());
}
