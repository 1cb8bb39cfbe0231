use std::collections::BTreeMap;
use std::fmt::Debug;

use arbitrary::{Arbitrary, Unstructured};
use notation_serde::{Clock, Date, Eco, Eval, Game, Movetext, Outcome, Player, Round, San, Site, TimeControl};
use notation_serde::{from_str, notation_core::is_unknown, to_string};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const HOSTILE: [&str; 14] = ["\"", "\\", "]", "[Event \"", "{", "}", ";", "%", "1-0", " ", "é", "棋", "\u{1b}", "\t"];

fn hostile_text(random: &mut fastrand::Rng) -> String {
    (0..random.usize(..8)).map(|_| HOSTILE[random.usize(..HOSTILE.len())]).collect()
}

/// Runs a property on three hundred seeded values.
fn for_each_seed(property: impl Fn(&mut fastrand::Rng, &mut Unstructured<'_>)) {
    for seed in 0..300 {
        let (mut random, mut bytes) = (fastrand::Rng::with_seed(seed), [0; 1500]);
        random.fill(&mut bytes);
        property(&mut random, &mut Unstructured::new(&bytes));
    }
}

fn survives_every_format<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    let pgn = to_string(value).unwrap();
    let read: T = from_str(&pgn).unwrap_or_else(|error| panic!("{error}\n{pgn}"));
    assert_eq!(&read, value, "{pgn}");
    assert_eq!(to_string(&read).unwrap(), pgn);
    assert_eq!(&serde_json::from_str::<T>(&serde_json::to_string(value).unwrap()).unwrap(), value);
    assert_eq!(&postcard::from_bytes::<T>(&postcard::to_stdvec(value).unwrap()).unwrap(), value);
}

fn any<'a, T: Arbitrary<'a>>(bytes: &mut Unstructured<'a>) -> T {
    bytes.arbitrary().unwrap()
}

#[test]
fn a_flat_struct_reads_back_as_it_was_written() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Flat {
        event: String,
        site: Site,
        date: Date,
        round: Round,
        white: Player,
        black: Option<String>,
        result: Outcome,
        eco: Eco,
        time_control: TimeControl,
        white_rating_diff: Option<i16>,
        fen: Option<String>,
        set_up: Option<bool>,
        variant: Option<String>,
        other_tags: BTreeMap<String, String>,
        moves: Vec<San>,
        clocks: Vec<Option<Clock>>,
        evals: Vec<Option<Eval>>,
    }
    for_each_seed(|random, bytes| {
        let (site, date, round, white, result) = (any(bytes), any(bytes), any(bytes), any(bytes), any(bytes));
        let (eco, time_control, white_rating_diff, clock, eval) =
            (any(bytes), any(bytes), any(bytes), any(bytes), any(bytes));
        let game: Game = any(bytes);
        let moves: Vec<San> = game.movetext().line().nodes().iter().map(|node| node.san()).collect();
        survives_every_format(&Flat {
            event: hostile_text(random),
            black: Some(hostile_text(random)).filter(|text| !is_unknown(text)),
            fen: game.tag("FEN").map(Into::into),
            set_up: game.tag("FEN").map(|_| true),
            variant: game.tag("Variant").map(Into::into),
            other_tags: [("x_1".into(), hostile_text(random))].into(),
            clocks: moves.iter().map(|_| random.bool().then_some(clock)).collect(),
            evals: moves.iter().map(|_| random.bool().then_some(eval)).collect(),
            site,
            date,
            round,
            white,
            result,
            eco,
            time_control,
            white_rating_diff,
            moves,
        });
    });
}

#[test]
fn trees_read_back_as_they_were_written() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Annotated {
        fen: Option<String>,
        variant: Option<String>,
        movetext: Movetext,
    }
    for_each_seed(|random, bytes| {
        let mut game: Game = any(bytes);
        game.set_tag("Annotator", &hostile_text(random)).unwrap();
        game.edit().unwrap().comment(hostile_text(random));
        survives_every_format(&vec![game.clone(), game.clone()]);
        let tag = |name| game.tag(name).map(Into::into);
        survives_every_format(&Annotated {
            fen: tag("FEN"),
            variant: tag("Variant"),
            movetext: game.movetext().clone(),
        });
    });
}
