use std::collections::BTreeMap;

use insta::assert_snapshot;
use notation_serde::{Reader, calendar_date, from_reader, to_string};
use serde::{Deserialize, Serialize};

use super::{field, read, refusal};

#[test]
fn rename_default_enums_and_newtypes_work_as_in_other_formats() {
    #[derive(Debug, PartialEq, Deserialize)]
    enum Termination {
        Normal,
        #[serde(rename = "Time forfeit")]
        Flag,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Elo(Option<u16>);
    #[derive(Debug, PartialEq, Deserialize)]
    struct Game {
        #[serde(rename = "Termination")]
        end: Termination,
        #[serde(default)]
        board: u8,
        white_elo: Elo,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Wrapped(Game);

    let game = Game { end: Termination::Flag, board: 0, white_elo: Elo(None) };
    assert_eq!(read::<Wrapped>("[Termination \"Time forfeit\"]\n[WhiteElo \"?\"]\n\n*"), Wrapped(game));
    assert_snapshot!(field!(termination: Termination, "[Termination \"Rain\"] *").unwrap_err(), @r"error[bad-value]: line 1, column 15: tag Termination is `Rain`: expected one of `Normal`, `Time forfeit` (game 1)");
}

#[derive(Debug, PartialEq, Deserialize)]
struct Dated {
    #[serde(alias = "UTCDate", alias = "EventDate")]
    date: Option<String>,
    other_tags: BTreeMap<String, String>,
}

#[test]
fn a_field_may_meet_its_aliases_in_one_game() {
    let cases = [
        ("[UTCDate \"u\"] [EventDate \"e\"]", "e", "UTCDate"),
        ("[UTCDate \"u\"] [Date \"d\"]", "d", "UTCDate"),
        ("[UTCDate \"u\"] [Date \"????.??.??\"]", "u", "Date"),
        ("[Date \"d\"] [EventDate \"e\"] [UTCDate \"u\"]", "d", "EventDate UTCDate"),
        ("[UTCDate \"u\"]", "u", ""),
    ];
    let check = |game: &Dated, (_, date, others): (&str, &str, &str)| {
        assert_eq!(game.date.as_deref(), Some(date));
        assert!(game.other_tags.keys().eq(others.split_whitespace()), "{game:?}");
    };
    // What was learned from earlier games must not change the answer.
    for first in 0..cases.len() {
        let order: Vec<_> = cases.into_iter().cycle().skip(first).take(cases.len()).collect();
        let pgn: String = order.iter().map(|(tags, ..)| format!("{tags}\n\n*\n\n")).collect();
        let streamed: Vec<Dated> = Reader::new(pgn.as_bytes()).deserialize().map(Result::unwrap).collect();
        streamed.iter().zip(order).for_each(|(game, case)| check(game, case));
        assert_eq!(read::<Vec<Dated>>(&pgn), streamed);
        assert_eq!(from_reader::<_, Vec<Dated>>(pgn.as_bytes()).unwrap(), streamed);
    }
}

#[test]
fn deny_unknown_fields_fires_in_any_game() {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Strict {
        white: String,
    }
    #[derive(Deserialize)]
    struct Lenient {
        white: String,
    }
    let mut reader = Reader::new("[White \"a\"] *\n[White \"b\"]\n[Black \"c\"]\n\n*".as_bytes());
    assert_eq!(reader.next_record().unwrap().unwrap().deserialize::<Strict>().unwrap().white, "a");
    let second = reader.next_record().unwrap().unwrap();
    assert_eq!(second.deserialize::<Lenient>().unwrap().white, "b");
    assert_snapshot!(format!("{:?}", second.deserialize::<Strict>().err().unwrap()), @r"error[unknown-tag]: line 3, column 9: tag Black is `c`: the struct has no field for it, and denies unknown fields (game 2, b - c)");
}

#[derive(Serialize, Deserialize)]
struct Ratings {
    white_elo: Option<u16>,
}

#[test]
fn types_that_hide_their_fields_are_refused_with_advice() {
    #[derive(Serialize, Deserialize)]
    struct Flat {
        #[serde(flatten)]
        ratings: Ratings,
    }
    #[derive(Serialize, Deserialize)]
    #[serde(expecting = "a game")]
    struct Disguised {
        #[serde(flatten)]
        ratings: Ratings,
    }
    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Rated(Ratings),
    }
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "Event")]
    enum Tagged {
        Rated(Ratings),
    }
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "Event", expecting = "a game")]
    enum Described {
        Rated(Ratings),
    }
    let pgn = "[Event \"Rated\"]\n[WhiteElo \"2400\"]\n\n*";
    assert_eq!(refusal::<Disguised>(pgn), refusal::<Flat>(pgn));
    assert_eq!(refusal::<Flat>("1. e4 *"), refusal::<Flat>(pgn));
    assert_eq!(refusal::<Described>(pgn), refusal::<Untagged>(pgn));
    assert_eq!(refusal::<Tagged>(pgn), refusal::<Untagged>(pgn));
    assert_snapshot!([refusal::<Flat>(pgn), refusal::<Untagged>(pgn)].join("\n"), @r"
    error[unsupported-type]: line 1, column 1: `#[serde(flatten)]` hides field names from PGN: list the fields in one struct, and name a map `other_tags` to collect the remaining tags (game 1)
    error[unsupported-type]: line 1, column 1: a game cannot be read as an untagged or internally tagged enum: read a struct, and convert it (game 1)
    ");
    assert!(to_string(&Flat { ratings: Ratings { white_elo: Some(9) } }).unwrap().contains("[WhiteElo \"9\"]"));
}

#[test]
fn calendar_dates_of_three_crates_go_both_ways() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Dates {
        #[serde(with = "calendar_date")]
        date: chrono::NaiveDate,
        #[serde(with = "calendar_date")]
        utc_date: jiff::civil::Date,
        #[serde(with = "calendar_date")]
        end_date: time::Date,
        #[serde(default, with = "calendar_date::option")]
        event_date: Option<time::Date>,
    }
    let pgn =
        "[Date \"1992.08.31\"]\n[UTCDate \"2024.02.29\"]\n[EndDate \"2024.03.01\"]\n[EventDate \"2024.??.??\"]\n\n*";
    let dates: Dates = read(pgn);
    let expected = Dates {
        date: chrono::NaiveDate::from_ymd_opt(1992, 8, 31).unwrap(),
        utc_date: jiff::civil::date(2024, 2, 29),
        end_date: time::Date::from_calendar_date(2024, time::Month::March, 1).unwrap(),
        event_date: None,
    };
    assert_eq!(dates, expected);
    assert!(to_string(&dates).unwrap().contains("[EndDate \"2024.03.01\"]\n[UTCDate \"2024.02.29\"]\n\n"));
    assert_eq!(serde_json::from_str::<Dates>(&serde_json::to_string(&dates).unwrap()).unwrap(), expected);
    assert_snapshot!(refusal::<Dates>(&pgn.replace("08.31", "??.??")), @r"error[bad-value]: line 1, column 8: tag Date: `1992.??.??` is not a whole date; use `calendar_date::option` or `Date` (game 1)");
}

#[test]
fn an_alias_counts_whatever_games_came_before() {
    #[derive(Debug, Deserialize)]
    struct Game {
        #[serde(alias = "elo_b", alias = "elo_c")]
        elo_a: u16,
        white: u8,
    }
    let games = ["? ? 3 1", "? 2 3 1", "1 x x 1", "? ? x 1", "x 2 3 1", "1 2 3 x", "? ? 3 x"].map(|values| {
        let tags = ["EloA", "EloB", "EloC", "White"].iter().zip(values.split(' '));
        tags.map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect::<String>() + "\n*\n\n"
    });
    let expected = [Some(3), Some(2), Some(1), None, None, None, None];
    let elo = |game: notation_serde::Result<Game>| game.ok().map(|game| game.elo_a * u16::from(game.white));
    for (first, expected_first) in games.iter().zip(expected) {
        assert_eq!(elo(notation_serde::from_str(first)), expected_first, "{first}");
        let all = first.clone() + &games.concat();
        assert!(Reader::new(all.as_bytes()).deserialize().map(elo).skip(1).eq(expected), "after {first}");
    }
}

#[test]
fn kebab_case_finds_its_tags_and_writes_them() {
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    struct Game {
        white_elo: Option<u16>,
        uci_moves: Option<String>,
    }
    let game: Game = notation_serde::from_str("[WhiteElo \"2310\"] 1. e4 *").unwrap();
    assert!(to_string(&game).unwrap().ends_with("[WhiteElo \"2310\"]\n\n1. e4 *\n\n"));
}
