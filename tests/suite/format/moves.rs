//! A struct for each move.

use notation_core::Line;
use notation_serde::{Clock, Code, Color, Game, Nag, Position, Reader, Role, San, Square, Uci, from_str, to_string};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{field, read};
use crate::support::{cases, random};

const GAME: &str = "[White \"Ash\"] [WhiteElo \"2310\"] [TimeControl \"180+2\"]
    1. e4 {[%clk 0:02:59] [%eval 0.3]} d5?! {[%clk 0:02:50.5] [%eval 1.1] bold}
    (1... c5 {[%eval 0.4]} 2. g1f3 (2. c3)) (1... e5) 2. exd5 *";

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Ply {
    san: San,
    clock: Option<Clock>,
    eval_cp: Option<i32>,
    eval_mate: Option<i32>,
    nags: Vec<Nag>,
    variations: Vec<Vec<Ply>>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Tree<M> {
    fen: Option<String>,
    variant: Option<String>,
    moves: Vec<M>,
}

/// The movetext that these moves are written as.
fn written<M: Serialize>(moves: Vec<M>) -> Result<String, String> {
    let pgn = to_string(&Tree { fen: None, variant: None, moves }).map_err(|error| error.message().to_owned())?;
    Ok(read::<Game>(&pgn).movetext().to_string())
}

#[test]
fn each_field_reads_as_its_own_type() {
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Typed {
        side: Color,
        mover: Option<String>,
        mover_elo: Option<u16>,
        uci: Uci,
        to_square: Square,
        captured: Option<Role>,
        capture: bool,
        time_spent: Option<f32>,
        cp_loss: Option<u16>,
        fen_after: Position,
        key_before: u64,
        squares_before: Vec<u8>,
        nags: Vec<u8>,
        #[serde(default)]
        comment: String,
    }
    let moves = field!(moves: Vec<Typed>, GAME).unwrap();
    let [first, second, third] = &moves[..] else { panic!("{moves:?}") };
    assert_eq!((first.side, first.mover.as_deref(), first.mover_elo), (Color::White, Some("Ash"), Some(2310)));
    assert_eq!((first.key_before, &first.squares_before[..5]), (0x463b_9618_1691_fc9c, &[4, 2, 3, 5, 6][..]));
    assert_eq!((second.mover_elo, second.time_spent, second.cp_loss), (None, Some(11.5), Some(80)));
    assert!(second.nags == [6] && second.comment.ends_with("] bold") && third.comment.is_empty());
    assert_eq!((third.uci.to_string(), third.to_square.to_string()), ("e4d5".into(), "d5".into()));
    assert_eq!((third.capture, third.captured), (true, Some(Role::Pawn)));
    assert_eq!(Ok(&third.fen_after), field!(final_fen: Position, GAME).as_ref());
}

#[test]
fn a_variation_goes_on_from_the_position_before_its_move() {
    #[derive(Serialize, Deserialize)]
    struct Branch {
        ply: u32,
        san: String,
        cp_loss: Option<u16>,
        variations: Vec<Vec<Branch>>,
    }
    let branch =
        |ply, san, loss: Option<u16>, lines| json!({"ply": ply, "san": san, "cp_loss": loss, "variations": lines});
    let sicilian =
        [branch(2, "c5", Some(10), json!([])), branch(3, "Nf3", None, json!([[branch(3, "c3", None, json!([]))]]))];
    let expected = branch(2, "d5", Some(80), json!([sicilian, [branch(2, "e5", None, json!([]))]]));
    assert_eq!(json!(field!(moves: Vec<Branch>, GAME).unwrap()[1]), expected);

    #[derive(Deserialize)]
    struct Shallow {
        variations: Vec<String>,
    }
    assert_eq!(field!(moves: Vec<Shallow>, GAME).unwrap()[1].variations, ["c5 Nf3", "e5"]);
}

#[test]
fn a_position_has_the_rules_of_its_game() {
    #[derive(Deserialize)]
    struct Board {
        fen_before: Position,
        fen_after: Position,
    }
    let moves = field!(moves: Vec<Board>, "[Variant \"Atomic\"] 1. e4 *").unwrap();
    assert_eq!([moves[0].fen_before.variant(), moves[0].fen_after.variant()], [notation_core::Variant::Atomic; 2]);
}

#[test]
fn a_field_that_no_move_has_is_an_error_both_ways() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Misnamed {
        san: San,
        eval: Option<String>,
    }
    let read_error = field!(moves: Vec<Misnamed>, GAME).unwrap_err();
    let write_error = written(vec![Misnamed { san: "e4".parse().unwrap(), eval: None }]).unwrap_err();
    for error in [read_error, write_error] {
        assert!(error.contains("a move has no field `eval`") && error.contains("`eval_cp`"), "{error}");
    }
}

#[test]
fn errors_name_the_ply_and_the_field() {
    #[derive(Debug, Deserialize)]
    #[expect(dead_code)]
    struct Timed {
        clock: u32,
    }
    let error = |pgn| field!(moves: Vec<Timed>, pgn).unwrap_err();
    assert!(error(GAME).contains("field `moves`: ply 2: field `clock`: expected u32"), "{}", error(GAME));
    assert!(error("1. e4 *").contains("ply 1: `clock` has no value; make the field an Option"));

    #[derive(Serialize)]
    struct Bare {
        uci: Option<&'static str>,
    }
    let moves = |second| written(vec![Bare { uci: Some("e2e4") }, Bare { uci: second }]);
    assert_eq!(moves(Some("g8f6")).unwrap(), "1. e4 Nf6 *");
    assert_eq!(moves(None).unwrap_err(), "field `moves`: ply 2: a move needs a field `san` or `uci`");
    assert!(moves(Some("e7e4")).unwrap_err().contains("illegal"));
}

#[test]
fn a_game_reads_the_same_whatever_games_came_before() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Counted {
        round: Option<u8>,
        #[serde(default, deserialize_with = "notation_serde::or_none")]
        moves: Option<Vec<Ply>>,
        plies: u32,
    }
    let games =
        [GAME, "1. e5 *", "[Round \"x\"] 1. e5 *", "1. e4 (1. e5) *", "[FEN \"none\"] *", "[Round \"x\"] 1. e4 ) *"];
    fn last<T: serde::de::DeserializeOwned>(pgn: &str) -> Result<T, Code> {
        Reader::new(pgn.as_bytes()).deserialize().last().unwrap().map_err(|error| error.code())
    }
    for (before, game) in games.into_iter().flat_map(|before| games.map(|game| (before, game))) {
        let (alone, both) = (
            format!("[Event \"B\"]\n{game}"),
            format!("[Event \"A\"]\n{before}\n\n[Event \"B\"]\n[Site \"?\"]\n{game}"),
        );
        assert_eq!(last::<Counted>(&both), last(&alone), "{both}");
        assert_eq!(last::<Tree<Ply>>(&both), last(&alone), "{both}");
    }
    assert_eq!(last::<Tree<Ply>>("1. e4 (1. e5) *"), Err(Code::IllegalMove));
}

#[test]
fn a_broken_variation_costs_nothing_unless_variations_are_wanted() {
    #[derive(Deserialize)]
    struct Plain {
        san: String,
    }
    assert_eq!(field!(moves: Vec<Plain>, "1. g1f3 (1. e5) *").unwrap()[0].san, "Nf3");
}

#[test]
fn the_deepest_variations_fit_on_a_small_stack_and_deeper_ones_are_refused() {
    let nested = |depth| format!("1. e4 {}{} *", "(1. d4 ".repeat(depth), ")".repeat(depth));
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(move || {
        assert_eq!(read::<Game>(&to_string(&read::<Tree<Ply>>(&nested(100))).unwrap()), read(&nested(100)));
        assert_eq!(from_str::<Tree<Ply>>(&nested(101)).unwrap_err().code(), Code::TooDeep);
    });
    thread.unwrap().join().unwrap();
}

#[test]
fn a_public_deserializer_reads_them_too() {
    let mut deserializer = notation_serde::Deserializer::from_str(GAME);
    assert_eq!(Tree::<Ply>::deserialize(&mut deserializer).unwrap(), read(GAME));
}

#[test]
fn notes_are_written_once_and_what_follows_from_them_not_at_all() {
    #[derive(Serialize)]
    struct Noted {
        san: &'static str,
        comment: &'static str,
        clock: f64,
        time_spent: Option<u8>,
        eval_cp: i32,
        eval_depth: Option<u8>,
        fen_after: &'static str,
    }
    let noted = |san, comment, time_spent, eval_depth| Noted {
        san,
        comment,
        clock: 59.5,
        time_spent,
        eval_cp: -35,
        eval_depth,
        fen_after: "?",
    };
    let moves = vec![noted("e4", "[%clk 0:00:10] fast", Some(2), Some(9)), noted("e5", "+0.35/15 0.48s", None, None)];
    let expected =
        "1. e4 {[%eval -0.35,9] [%clk 0:00:59.5] [%emt 0:00:02]} {fast} 1... e5 {[%clk 0:00:59.5]} {+0.35/15 0.48s} *";
    assert_eq!(written(moves).unwrap().replace('\n', " "), expected);
}

fn plies_of(line: &Line) -> Vec<Ply> {
    let plies = line.nodes().iter().map(|node| Ply {
        san: node.san(),
        clock: node.clock(),
        eval_cp: node.eval().and_then(|eval| eval.centipawns()),
        eval_mate: node.eval().and_then(|eval| eval.mate()),
        nags: node.nags().to_vec(),
        variations: node.variations().iter().map(plies_of).collect(),
    });
    plies.collect()
}

#[test]
fn the_structs_of_a_game_read_back_as_they_were_written() {
    for mut rng in cases(150) {
        let game: Game = random(&mut rng);
        let tag = |name| game.tag(name).map(Into::into);
        let tree = Tree { fen: tag("FEN"), variant: tag("Variant"), moves: plies_of(game.movetext().line()) };
        let pgn = to_string(&tree).unwrap();
        assert_eq!(read::<Tree<Ply>>(&pgn), tree, "{pgn}");
    }
}

macro_rules! every_field {
    ($($name:ident)+) => {
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        struct Everything {
            $($name: Option<Value>,)+
            variations: Vec<Vec<Everything>>,
        }

        /// The name and the values of each field, read with no other.
        fn each_alone(pgn: &str) -> Vec<(&'static str, Vec<Value>)> {
            vec![$({
                #[derive(Deserialize)]
                struct Alone {
                    $name: Option<Value>,
                }
                (stringify!($name), read::<Tree<Alone>>(pgn).moves.into_iter().map(|alone| json!(alone.$name)).collect())
            }),+]
        }
    };
}

every_field! {
    ply move_number side mover mover_elo opponent_elo san uci piece from_square to_square promotion capture captured check
    fen_before fen_after epd_before key_before squares_before material material_balance piece_count
    white_isolated_pawns black_isolated_pawns white_passed_pawns black_passed_pawns white_doubled_pawns
    black_doubled_pawns open_files opposite_bishops game_phase repetitions
    clock clock_before time_spent eval_cp eval_mate eval_depth eval_cp_before eval_mate_before win_percent cp_loss win_loss
    judgment move_accuracy nags comment move_bucket policy_index
}

#[test]
fn a_field_of_a_move_reads_the_same_beside_all_others() {
    assert!(
        each_alone(GAME)
            .iter()
            .map(|(name, _)| *name)
            .eq(notation_core::__private::fields::MoveField::ALL.iter().map(|field| field.name()))
    );
    for pgn in cases(25).map(|mut rng| random::<Game>(&mut rng).to_string()).chain([GAME.into()]) {
        let all = json!(read::<Tree<Everything>>(&pgn).moves);
        for (name, alone) in each_alone(&pgn) {
            assert!(all.as_array().unwrap().iter().map(|row| &row[name]).eq(&alone), "{name} of {pgn}");
        }
    }
}

#[test]
fn writing_all_fields_again_changes_nothing() {
    for mut rng in cases(60) {
        let once = to_string(&read::<Tree<Everything>>(&random::<Game>(&mut rng).to_string())).unwrap();
        let tree: Tree<Everything> = read(&once);
        assert_eq!(read::<Tree<Everything>>(&to_string(&tree).unwrap()), tree, "{once}");
    }
}
