//! A nested struct takes the tags that begin with its field's name.

use std::collections::BTreeMap;
use std::fmt::Debug;

use notation_serde::{Code, Date, Reader, Tags, from_str, to_string};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{field, read, refusal};
use crate::support::{cases, pick};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Side {
    name: Option<String>,
    elo: Option<u16>,
    #[serde(alias = "rank")]
    title: Option<String>,
}

fn side(name: Option<&str>, elo: Option<u16>) -> Side {
    Side { name: name.map(Into::into), elo, title: None }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Moment {
    date: Option<Date>,
    time: Option<String>,
}

#[test]
fn a_struct_takes_its_own_tag_and_those_that_begin_with_it() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Game {
        other_tags: BTreeMap<String, String>,
        white: Side,
        black: Side,
        utc: Moment,
    }
    let pgn = r#"[White "Ash"] [WhiteElo "2310"] [WhiteTeam "Oaks"] [black_elo "1500"] [UTCTime "10:00:00"] *"#;
    let game: Game = read(pgn);
    assert_eq!((&game.white, &game.black), (&side(Some("Ash"), Some(2310)), &side(None, Some(1500))));
    assert_eq!(game.utc, Moment { date: None, time: Some("10:00:00".into()) });
    assert_eq!(game.other_tags, [("WhiteTeam".into(), "Oaks".into())].into());

    let written = to_string(&game).unwrap();
    let tags = "[BlackElo \"1500\"]\n[UTCTime \"10:00:00\"]\n[WhiteElo \"2310\"]\n[WhiteTeam \"Oaks\"]\n\n*";
    assert!(written.contains("[White \"Ash\"]\n[Black \"?\"]") && written.contains(tags), "{written}");
}

#[test]
fn an_optional_struct_is_none_if_no_tag_of_it_is_known() {
    let white = |pgn| field!(white: Option<Side>, pgn).unwrap();
    assert_eq!(white("1. e4 *"), None);
    assert_eq!(white(r#"[White "?"] [WhiteElo "-"] [WhiteTeam "Oaks"] *"#), None);
    assert_eq!(white(r#"[White "?"] [WhiteElo "900"] *"#), Some(side(None, Some(900))));
    assert_eq!(white(r#"[WhiteElo "900"] *"#), Some(side(None, Some(900))));
    assert_eq!(field!(white: Side, "1. e4 *"), Ok(Side::default()));
}

#[test]
fn structs_nest_further_and_may_borrow() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Fide {
        id: u32,
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Entrant<'a> {
        name: &'a str,
        fide: Option<Fide>,
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Game<'a> {
        #[serde(borrow)]
        white: Entrant<'a>,
    }
    let games: Vec<Game> = from_str("[White \"Elm\"] *\n[White \"Ash\"] [WhiteFideId \"7\"] *").unwrap();
    let entrants = [Entrant { name: "Elm", fide: None }, Entrant { name: "Ash", fide: Some(Fide { id: 7 }) }];
    assert_eq!(games, entrants.map(|white| Game { white }));
    assert!(to_string(&games[1]).unwrap().contains("[WhiteFideId \"7\"]"));
}

#[test]
fn errors_name_the_tag_and_the_field() {
    #[derive(Debug, Deserialize)]
    #[expect(dead_code)]
    struct Rated {
        elo: u16,
    }
    #[derive(Debug, Deserialize)]
    #[expect(dead_code)]
    struct Derived {
        #[serde(rename = "$speed")]
        speed: String,
    }
    let missing = field!(white: Rated, "[White \"Ash\"] *").unwrap_err();
    assert!(missing.contains("no tag WhiteElo") && missing.ends_with("field `white.elo` an Option"), "{missing}");
    assert!(field!(white: Rated, "[WhiteElo \"high\"] *").unwrap_err().contains("tag WhiteElo is `high`"));
    assert!(field!(white: Derived, "[White \"Ash\"] *").unwrap_err().contains("belongs in the game's own struct"));
    assert!(field!(time: Option<std::time::Duration>, "[Time \"5\"] *").unwrap_err().contains("cannot fill"));

    #[derive(Serialize)]
    struct Twice {
        white: Side,
        white_elo: u16,
    }
    assert_eq!(to_string(&Twice { white: side(None, Some(1)), white_elo: 2 }).unwrap_err().code(), Code::RepeatedTag);
}

#[test]
fn a_type_that_holds_itself_nests_only_so_deep() {
    #[derive(Debug, Deserialize)]
    struct Chain {
        a: Option<Box<Chain>>,
        b: Option<String>,
    }
    assert!(read::<Chain>("[AAB \"x\"] *").a.unwrap().a.unwrap().b.is_some());
    assert!(refusal::<Chain>(&format!("[{}B \"x\"] *", "A".repeat(200))).contains("nested more than 8 deep"));
}

#[test]
fn the_tags_of_a_nested_struct_are_not_unknown() {
    #[derive(Debug, Deserialize)]
    #[serde(deny_unknown_fields)]
    #[expect(dead_code)]
    struct Game {
        white: Side,
    }
    read::<Game>("[WhiteElo \"5\"] *");
    assert!(refusal::<Game>("[White \"Ash\"] [WhiteTeam \"Oaks\"] *").contains("tag WhiteTeam"));
}

#[test]
fn a_public_deserializer_reads_a_struct_whose_own_tag_is_there() {
    #[derive(Deserialize)]
    struct Game {
        white: Side,
    }
    let read = |pgn| Game::deserialize(&mut notation_serde::Deserializer::from_str(pgn)).map(|game| game.white);
    assert_eq!(read("[White \"?\"] [WhiteElo \"5\"] *").unwrap(), side(None, Some(5)));
    assert_eq!(read("[WhiteElo \"5\"] *").unwrap_err().code(), Code::MissingTag);
}

/// Reads the games in a stream, and checks that each is as it is alone.
fn read_each<T: DeserializeOwned + PartialEq + Debug>(games: &[String]) -> Vec<Result<T, Code>> {
    let pgn = games.join("\n\n");
    let streamed = Reader::new(pgn.as_bytes()).deserialize::<T>().map(|game| game.map_err(|error| error.code()));
    let streamed: Vec<_> = streamed.collect();
    let alone: Vec<_> = games.iter().map(|game| from_str(game).map_err(|error| error.code())).collect();
    assert_eq!(streamed, alone, "{pgn}");
    streamed
}

#[test]
fn nested_fields_read_as_flat_ones_whatever_games_came_before() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Nested {
        other_tags: Tags,
        white: Side,
        black: Option<Side>,
        #[serde(default)]
        event: String,
        #[serde(default, deserialize_with = "notation_serde::or_none")]
        utc: Option<Moment>,
        time: Option<String>,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Flat {
        white: Option<String>,
        white_elo: Option<u16>,
        #[serde(alias = "white_rank")]
        white_title: Option<String>,
        black: Option<String>,
        black_elo: Option<u16>,
        #[serde(alias = "black_rank")]
        black_title: Option<String>,
        #[serde(default)]
        event: String,
        utc_date: Option<Date>,
        utc_time: Option<String>,
        time: Option<String>,
        other_tags: Tags,
    }
    let tags = "White WhiteElo WhiteTitle WhiteRank WhiteTeam Black BlackElo BlackTitle BlackRank Event EventDate UTCTime \
        Time TimeControl";
    for mut rng in cases(120) {
        let mut game = |_| {
            let share = rng.u8(1..10);
            let pairs = tags.split_whitespace().filter_map(|tag| {
                let value = pick(&mut rng, &["?", "?", "", "7", "15", "1500", "2310", "9", "11", "high"]);
                (rng.u8(..10) < share).then(|| format!("[{tag} \"{value}\"]\n"))
            });
            format!("[Round \"1\"]\n{}\n*", pairs.collect::<String>())
        };
        let games: Vec<_> = (0..5).map(&mut game).collect();
        let flat = read_each::<Flat>(&games).into_iter().map(|flat| {
            let Flat { white, white_elo, white_title, black, black_elo, black_title, utc_date, utc_time, .. } =
                flat.as_ref().map_err(|code| *code)?;
            let black = Side { name: black.clone(), elo: *black_elo, title: black_title.clone() };
            let white = Side { name: white.clone(), elo: *white_elo, title: white_title.clone() };
            let utc = utc_time.clone().map(|time| Moment { date: *utc_date, time: Some(time) });
            let (black, Flat { event, time, mut other_tags, .. }) =
                (Some(black).filter(|side| *side != Side::default()), flat?);
            if black.is_none() {
                ["BlackTitle", "BlackRank"].iter().for_each(|unknown| drop(other_tags.remove(unknown)));
            }
            Ok(Nested { other_tags, white, black, event, utc, time })
        });
        assert_eq!(read_each::<Nested>(&games), flat.collect::<Vec<Result<_, Code>>>(), "{games:?}");
    }
}
