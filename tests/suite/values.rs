//! Typed values of tags and commands.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use arbitrary::Arbitrary;
use notation_core::{Clock, Date, Eco, Eval, Outcome, Player, Position, Round, San, Site, Speed, TimeControl, Uci};
use notation_core::{is_anonymous, parse_rating, player_name};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::support::{cases, random};

fn parse<T: FromStr<Err: Debug>>(text: &str) -> T {
    text.parse().unwrap()
}

#[track_caller]
fn check<T: FromStr<Err: Debug> + Display>(unchanged: &[&str], respelled: &[(&str, &str)], refused: &[&str]) {
    for (text, printed) in unchanged.iter().map(|&text| (text, text)).chain(respelled.iter().copied()) {
        assert_eq!(parse::<T>(text).to_string(), printed);
    }
    refused.iter().for_each(|text| assert!(text.parse::<T>().is_err(), "{text} is accepted"));
}

#[track_caller]
fn check_order<T: FromStr<Err: Debug> + Ord>(ascending: &[&str]) {
    ascending.windows(2).for_each(|pair| assert!(parse::<T>(pair[0]) < parse(pair[1]), "{pair:?}"));
}

#[test]
fn dates_may_be_partial_but_not_impossible_or_ambiguous() {
    let respelled = [
        ("2024-03-05", "2024.03.05"),
        ("2024/3/5", "2024.03.05"),
        (" 2024.3.5 ", "2024.03.05"),
        ("2024", "2024.??.??"),
        ("25.12.2024", "2024.12.25"),
        ("25/12/2024", "2024.12.25"),
        ("12/25/2024", "2024.12.25"),
        ("1902.", "1902.??.??"),
        ("2024.03.05 14:30:00", "2024.03.05"),
        ("2024-03-05T14:30:00Z", "2024.03.05"),
        ("?", "????.??.??"),
    ];
    let refused = ["2023.02.30", "1900.02.29", "2024.13.01", "2024.04.31", "03/04/2024", "24.03.05", "May"];
    check::<Date>(&["1992.08.31", "1993.??.??", "????.??.??", "2000.02.29", "????.02.29"], &respelled, &refused);
    check_order::<Date>(&["????.??.??", "1992.08.31", "1993.??.??", "1993.01.??", "1993.01.01"]);
    let date: Date = parse("1992.08.??");
    assert_eq!((date.year(), date.month(), date.day(), date.is_complete()), (Some(1992), Some(8), None, false));
    assert!("03/04/2024".parse::<Date>().unwrap_err().to_string().contains("ambiguous"));
}

#[test]
fn rounds_are_ordered_by_their_numbers() {
    check::<Round>(&["1", "3.1", "4.1.2", "?", "-", "Final", "01"], &[], &[]);
    check_order::<Round>(&["?", "1", "3", "3.2", "3.10", "10"]);
    assert_eq!(parse::<Round>("4.1.2").parts(), [4, 1, 2]);
}

#[test]
fn sites_have_a_city_a_region_and_a_country() {
    for (text, parts) in [
        ("New York City, NY USA", [Some("New York City"), Some("NY"), Some("USA")]),
        ("St. Petersburg RUS", [Some("St. Petersburg"), None, Some("RUS")]),
        ("Riga LAT", [Some("Riga"), None, Some("LAT")]),
        ("Club XYZ", [Some("Club XYZ"), None, None]),
        ("https://lichess.org/abcdefgh", [None; 3]),
        ("?", [None; 3]),
    ] {
        let site: Site = parse(text);
        assert_eq!(([site.city(), site.region(), site.country()], site.to_string().as_str()), (parts, text));
    }
}

#[test]
fn players_have_family_and_given_names() {
    let table = [
        ("Tal, Mikhail N.", &[("Tal", Some("Mikhail N."))][..]),
        ("van der Wiel, Johan", &[("van der Wiel", Some("Johan"))]),
        ("Fine, R.", &[("Fine", Some("R."))]),
        ("Rapport,R", &[("Rapport", Some("R"))]),
        ("Morphy", &[("Morphy", None)]),
        ("Acme Pawngrabber v.3.2", &[("Acme Pawngrabber v.3.2", None)]),
        ("Smith, John Q.:Woodpusher 2000", &[("Smith", Some("John Q.")), ("Woodpusher 2000", None)]),
        ("?", &[]),
    ];
    for (text, names) in table {
        let player: Player = parse(text);
        assert_eq!(player.names().map(|name| (name.family(), name.given())).collect::<Vec<_>>(), names);
        assert_eq!(player.to_string(), text);
    }
}

#[test]
fn time_controls_take_every_form_and_have_a_speed() {
    let forms = [
        "?",
        "-",
        "40/9000",
        "300",
        "4500+60",
        "*180",
        "40/7200:20/3600:900+30",
        "1/86400",
        "60+0",
        "10+0.1",
        "2700d5",
    ];
    let in_words = [
        ("5 min", "300"),
        ("15 min. + 10 s. per move", "900+10"),
        ("15 minutes + 10 seconds increment per move, starting from move 1", "900+10"),
        ("90'+30\"", "5400+30"),
        ("1h30m+30s", "5400+30"),
        ("90 minutes for 40 moves, then 30 minutes, with 30 seconds a move from move 1", "40/5400+30:1800+30"),
        ("40 moves in 2 hours, then 30 minutes", "40/7200:1800"),
        ("3 days per move", "1/259200"),
        ("1 in 3 days", "1/259200"),
        ("G/45;d5", "2700d5"),
        ("G/90+30", "5400+30"),
        ("40/120, SD/30;d5", "40/7200d5:1800d5"),
        ("5|2", "300+2"),
        ("0.1/move", "1/0.1"),
        ("hg60", "*60"),
        ("inf", "-"),
        ("10/50d", "10/4320000"),
        ("7d+1d", "604800+86400"),
        ("3d/move", "1/259200"),
        ("G/45 d/5", "2700d5"),
        ("1:00:00+10", "3600+10"),
        ("40/1:30:00+0:00:30", "40/5400+30"),
        ("15:00+10", "900+10"),
    ];
    let refused =
        ["blitz", "0/60", "300+", "60:", "1:30+30", "5 min 3 hours", "90 min + 30 s from move 61", "5 min or less"];
    check::<TimeControl>(&forms, &in_words, &refused);
    let speeds = [("29", "ultrabullet"), ("0+1", "bullet"), ("120+1", "bullet"), ("180", "blitz"), ("300+5", "rapid")];
    for (control, speed) in speeds.into_iter().chain([("40/7200:3600", "classical"), ("1/86400", "correspondence")]) {
        assert_eq!(parse::<TimeControl>(control).speed(), Some(parse::<Speed>(speed)), "{control}");
    }
    let period = parse::<TimeControl>("40/5400+30:1800").periods()[0];
    assert_eq!((period.moves, period.time, period.increment), (Some(40), parse("1:30:00"), Some(parse("30"))));
}

#[test]
fn results_openings_clocks_and_evaluations_read_and_print() {
    check::<Outcome>(&["1-0", "0-1", "1/2-1/2", "*"], &[("1/2", "1/2-1/2"), ("½–½", "1/2-1/2")], &["2-0", "draw"]);
    check::<Eco>(&["A00", "E99", "B33a1", "C42/10"], &[("b90", "B90")], &["F00", "A1", "A000"]);
    check::<Clock>(
        &["0:09:59.8", "1:30:00", "240:00:00"],
        &[("2:05", "0:02:05"), ("7.25", "0:00:07.25")],
        &["-1", "a:b"],
    );
    check::<Eval>(
        &["2.35", "-0.05", "#-4", "#3", "0.17,20"],
        &[("+1.5", "1.50"), ("17,20", "0.17,20"), ("-M1", "#-1"), ("32764,9", "#3,9"), ("-32767,0", "#0,0")],
        &["#", "1e9"],
    );
    check_order::<Eco>(&["A00", "A00a", "A01", "B00"]);
    assert_eq!(parse::<Clock>("0:09:59.8").millis(), 599_800);
    assert_eq!((parse::<Eval>("-0.05").centipawns(), parse::<Eval>("#-4").mate()), (Some(-5), Some(-4)));
}

#[test]
fn moves_keep_what_was_written() {
    let refused = ["", "Sf3", "Pe4", "e9", "nf3", "xe4", "Nf3x", "e4=Q"];
    check::<San>(&["e4", "Nbd2", "Qh4xe1#", "exd8=Q+", "O-O-O", "--", "g1f3", "N@f3"], &[("0-0", "O-O")], &refused);
    check::<Uci>(&["e2e4", "e7e8q", "0000"], &[], &["e2", "e2e9", "e7e8p", "Nf3"]);
}

#[test]
fn values_survive_text_json_and_postcard() {
    fn survives<T>()
    where
        T: for<'a> Arbitrary<'a> + FromStr<Err: Debug> + Display + Debug + PartialEq + Serialize + DeserializeOwned,
    {
        for value in cases(30).map(|mut rng| random::<T>(&mut rng)) {
            assert_eq!(parse::<T>(&value.to_string()), value);
            assert_eq!(serde_json::from_str::<T>(&serde_json::to_string(&value).unwrap()).unwrap(), value);
            assert_eq!(postcard::from_bytes::<T>(&postcard::to_stdvec(&value).unwrap()).unwrap(), value);
        }
    }
    macro_rules! each {
        ($($name:ty),+) => { $(survives::<$name>();)+ };
    }
    each!(Clock, Date, Eco, Eval, Outcome, Player, Position, Round, San, Site, TimeControl, Uci);
}

#[test]
fn a_rating_is_its_number_or_none_or_refused() {
    for text in ["1873", " 01873 ", "1873?", "1873P", "1873.0"] {
        assert_eq!(parse_rating(text), Ok(Some(1873)), "{text}");
    }
    for text in ["", "?", "-", "0", "0?", "-1", "Unrated", "++++"] {
        assert_eq!(parse_rating(text), Ok(None), "{text}");
    }
    for text in ["5200", "18 73", "1873??", "high", "99999999999999999999"] {
        assert!(parse_rating(text).is_err(), "{text}");
    }
}

#[test]
fn a_placeholder_is_shown_as_a_name_but_identifies_nobody() {
    for name in ["-", "NN", "anonymous", "#N/A"] {
        assert_eq!((player_name(name), is_anonymous(name)), (Some(name), true));
    }
    assert_eq!((player_name(" ? "), is_anonymous(" ? ")), (None, true));
    assert_eq!((player_name("Ash "), is_anonymous("Ash ")), (Some("Ash"), false));
}
