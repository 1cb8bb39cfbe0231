//! Walking and editing a game tree.

use notation_core::{Arrow, Code, Comment, Editor, Game, Line, MarkColor, Nag, Outcome, Position, Strip};

use crate::support::{cases, pick, random};

const BRANCHING: &str = "1. e4 e5 (1... c5 2. Nf3 (2. c3)) (1... e6) 2. d4 *";

fn game(pgn: &str) -> Game {
    pgn.parse().unwrap()
}

#[test]
fn a_walk_follows_the_written_order() {
    let game = game(BRANCHING);
    let steps: Vec<_> =
        game.walk().unwrap().map(|step| format!("{}/{}/{}", step.node().san(), step.ply(), step.depth())).collect();
    assert_eq!(steps, ["e4/1/0", "e5/2/0", "c5/2/1", "Nf3/3/1", "c3/3/2", "e6/2/1", "d4/3/0"]);
    assert_eq!(game.main_line().unwrap().count(), 3);
}

#[test]
fn each_step_leads_from_its_position_to_the_next() {
    for game in cases(60).map(|mut rng| random::<Game>(&mut rng)) {
        for step in game.walk().unwrap() {
            let mut position = step.before().clone();
            assert_eq!(position.san(step.played()), Ok(step.node().san()));
            position.play_move(step.played()).unwrap();
            assert_eq!(&position, step.after());
        }
        let last = game.main_line().unwrap().last().map(|step| step.after().clone());
        assert_eq!(last.or(game.start_position().cloned()), game.final_position());
    }
}

#[test]
fn the_editor_follows_known_moves_and_branches_at_new_ones() {
    let mut game = game(BRANCHING);
    let mut editor = game.edit().unwrap();
    editor.rewind().comment("start").play("e2e4").unwrap().play("c5").unwrap().play("c3").unwrap().nag(Nag::GOOD);
    editor.play("d5").unwrap().add_variation(["Nf6", "e5"]).unwrap();
    assert!(editor.back() && editor.back() && editor.forward() && !editor.forward());
    assert!(editor.back() && editor.back());
    editor.play("d5").unwrap().clock("0:01:00".parse().unwrap());
    let expected =
        "{start} 1. e4 e5 (1... c5 2. Nf3 (2. c3 $1 d5 (2... Nf6 3. e5))) (1... e6) (1... d5 {[%clk 0:01:00]})";
    assert_eq!(game.movetext().to_string(), format!("{expected} 2. d4 *"));
    game.edit().unwrap().rewind().play("e4").unwrap().truncate();
    game.play("e6").unwrap();
    assert_eq!(game.movetext().to_string(), "{start} 1. e4 e6 *");
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut game = game(BRANCHING);
    let before = game.clone();
    let refusals = [
        (game.play("Ke6").err(), Code::IllegalMove),
        (game.play("pass").err(), Code::UnexpectedText),
        (game.edit().unwrap().play("e4").err(), Code::IllegalMove),
        (game.edit().unwrap().add_variation(["Nf3", "Nf3"]).err(), Code::IllegalMove),
        (game.edit().unwrap().rewind().add_variation(["d4"]).err(), Code::MisplacedVariation),
        (game.set_tag("FEN", "4k3/8/8/8/8/8/8/4K3 w - - 0 1").err(), Code::IllegalMove),
        (Game::from_parts(Default::default(), "e4 (e5)".parse().unwrap()).err(), Code::IllegalMove),
    ];
    refusals.into_iter().for_each(|(error, code)| assert_eq!(error.unwrap().code(), code));
    assert_eq!(game, before);
}

#[test]
fn any_edits_leave_a_game_that_survives_writing() {
    for mut rng in cases(60) {
        let mut game: Game = random(&mut rng);
        let mut editor = game.edit().unwrap();
        for _ in 0..60 {
            match rng.u8(..20) {
                0 => _ = editor.rewind(),
                1 => _ = editor.truncate(),
                2 => _ = editor.comment("note").eval(random(&mut rng)),
                3..9 => _ = editor.back(),
                9..12 => _ = editor.forward(),
                _ => {
                    let Some(legal) = rng.choice(editor.position().legal_moves()) else { continue };
                    editor.play(&editor.position().uci(legal).to_string()).unwrap();
                }
            }
        }
        game.strip(*pick(&mut rng, &[Strip::Variations, Strip::Nags, Strip::Clocks, Strip::Evals]));
        crate::properties::survives_writing(&game, &Default::default());
    }
}

#[test]
fn tags_result_and_start_stay_in_step() {
    let start: Position = "4k3/8/8/8/8/8/8/4K3 b - - 0 40".parse().unwrap();
    let mut game = Game::from_position(&start);
    game.play("Kd8").unwrap();
    game.set_tag("result", "1/2").unwrap();
    assert_eq!((game.tag("SetUp"), game.tag("Result"), game.outcome()), (Some("1"), Some("1/2-1/2"), Outcome::Draw));
    assert_eq!(game.movetext().to_string(), "40... Kd8 1/2-1/2");
    game.remove_tag("Result").unwrap();
    assert_eq!(game.outcome(), Outcome::Unknown);
    assert!(game.remove_tag("FEN").is_err());
}

#[test]
fn commands_in_comments_are_typed_and_unknown_ones_kept() {
    let game = game("1. e4 {[%clk\n0:09:59.8][%emt 0:00:03] [%mine 7]} {[%eval #-4] [%cal Ge2e4,Rd7d5] [%csl Yd5]} *");
    let node = &game.movetext().line().nodes()[0];
    assert_eq!([node.clock(), node.elapsed()].map(|clock| clock.unwrap().millis()), [599_800, 3000]);
    assert_eq!(node.eval().unwrap().mate(), Some(-4));
    let arrows: Vec<_> =
        node.arrows().iter().map(|arrow| format!("{:?} {}{}", arrow.color(), arrow.from(), arrow.to())).collect();
    assert_eq!(arrows, ["Green e2e4", "Red d7d5"]);
    assert_eq!(node.highlights()[0].color(), MarkColor::Yellow);
    assert_eq!(
        node.comments()[0].commands().last().map(|command| (command.name(), command.value())),
        Some(("mine", "7"))
    );
}

#[test]
fn stripping_removes_one_kind_of_annotation() {
    for (kind, expected) in [
        (Strip::Comments, "1. e4 $1 (1. d4) *"),
        (Strip::Variations, "1. e4 $1 {[%clk 0:01:00] a} {b} *"),
        (Strip::Nags, "1. e4 {[%clk 0:01:00] a} (1. d4 {[%eval 0.20]}) {b} *"),
        (Strip::Clocks, "1. e4 $1 {a} (1. d4 {[%eval 0.20]}) {b} *"),
        (Strip::Evals, "1. e4 $1 {[%clk 0:01:00] a} (1. d4) {b} *"),
    ] {
        let mut game = game("1. e4! {[%clk 0:01:00] a} (1. d4 {[%eval 0.20]}) {b} *");
        game.strip(kind);
        assert_eq!(game.movetext().to_string(), expected);
    }
}

#[test]
fn stripping_takes_the_commands_of_every_program() {
    let stripped = |kind| {
        let mut game = game("{[%evp 0,2,9,9,9]} 1. e4 {[%clkc 9] [%wdl 1,2,3]} e5 {0:04:57} {+0.35/15 0.48s} *");
        game.strip(kind);
        game.movetext().to_string()
    };
    assert_eq!(stripped(Strip::Evals), "1. e4 {[%clkc 9]} 1... e5 {0:04:57} {+0.35/15 0.48s} *");
    assert_eq!(stripped(Strip::Clocks), "{[%evp 0,2,9,9,9]} 1. e4 {[%wdl 1,2,3]} 1... e5 {+0.35/15 0.48s} *");
}

#[test]
fn stripping_keeps_the_words_after_a_command_that_is_not_closed() {
    let text = "1. e4 {[%clk 0:04:00 I saw it [%cal Ge2e4]} 1... e5 {[%eval 0.3 is kind]} *";
    let mut game = game(text);
    [Strip::Clocks, Strip::Evals].into_iter().for_each(|kind| game.strip(kind));
    assert_eq!(game.movetext().to_string(), text);
}

#[test]
fn cutting_a_game_cuts_its_list_of_evaluations() {
    let mut game = game("{[%evp 0,4,18,30,26,33,20]} 1. e4 e5 2. Nf3 Nc6 *");
    game.keep_plies(2);
    assert_eq!(game.movetext().to_string(), "{[%evp 0,2,18,30,26]} 1. e4 e5 *");
}

#[test]
fn removing_the_fen_removes_setup() {
    let mut game = Game::from_position(&"4k3/8/8/8/8/8/8/4K3 w - - 0 1".parse().unwrap());
    game.remove_tag("FEN").unwrap();
    assert!(game.tags().is_empty());
}

#[test]
fn a_main_line_has_the_clocks_of_the_tree() {
    let mut line = notation_core::MainLine::new().annotations(true);
    for movetext in [
        "1. e4 1... {C} e5 1-0 {C}",
        "1. e4 {C} 1... {[%clk 0:00:01]} e5 2. {C} *",
        "1. e4 1... {C} (1. d4 {C}) e5",
        "1. e4 (1. d4 1...) {C} e5 2. {C} 2. {C} Nf3 2... {C} *",
    ] {
        let pgn = movetext.replace('C', "[%clk 0:01:00]");
        let mut reader = notation_core::Reader::new(pgn.as_bytes());
        let record = reader.next_record().unwrap().unwrap();
        line.read(&record).unwrap();
        let in_tree: Vec<_> = record.to_movetext().unwrap().line().nodes().iter().map(|node| node.clock()).collect();
        assert_eq!((line.clocks(), line.end()), (&in_tree[..], None), "{movetext}");
    }
}

/// The movetext after an edit at the end of these moves.
fn edited(pgn: &str, moves: &str, edit: impl FnOnce(&mut Editor<'_>)) -> String {
    let mut game = game(pgn);
    let mut editor = game.edit().unwrap();
    editor.rewind();
    moves.split_whitespace().for_each(|text| _ = editor.play(text).unwrap());
    edit(&mut editor);
    game.movetext().to_string()
}

#[test]
fn a_move_of_a_nested_variation_is_followed() {
    let pgn = "1. e4 (1. d4 (1. c4 (1. b3) 1... e5)) (1. f4) *";
    for moves in ["c4 e5", "b3", "f4"] {
        assert_eq!(edited(pgn, moves, |editor| assert_eq!(editor.rewind().next_moves().count(), 5)), pgn);
    }
}

#[test]
fn the_result_follows_the_board_and_nothing_else() {
    let mate = "1. f3 e5 2. g4 Qh4# (2... d5) 0-1";
    assert_eq!(edited(mate, "f3 e5 g4", |editor| _ = editor.truncate()), "1. f3 e5 2. g4 *");
    assert_eq!(edited(mate, "f3 e5 g4 d5", |editor| _ = editor.promote()), "1. f3 e5 2. g4 d5 (2... Qh4#) *");
    assert_eq!(edited(mate, "f3 e5 g4 Qh4", |editor| _ = (editor.demote(), editor.promote())), mate);
    assert_eq!(edited(mate, "f3 e5 g4 d5", |editor| _ = editor.delete_variation()), "1. f3 e5 2. g4 Qh4# 0-1");
    assert_eq!(edited("1. e4 e5 1-0", "e4", |editor| _ = editor.truncate()), "1. e4 1-0");

    let mut game = game(&format!("[PlyCount \"4\"]\n[Result \"0-1\"]\n{mate}"));
    game.edit().unwrap().rewind().truncate();
    assert_eq!((game.tag("PlyCount"), game.tag("Result")), (Some("0"), Some("*")));
}

#[test]
fn notes_stay_with_their_moves_when_lines_change_places() {
    let pgn = "{game} 1. e4 ({why not} 1. d4 {solid}) {[%clk 0:01:00]} 1... e5 * {end}";
    let promoted = "{game} 1. {why not} d4 {solid} (1. e4 {[%clk 0:01:00]} 1... e5) * {end}";
    assert_eq!(edited(pgn, "d4", |editor| _ = editor.promote()), promoted);
    assert_eq!(edited(pgn, "e4", |editor| _ = editor.remove_clock()), pgn.replace(" {[%clk 0:01:00]}", ""));
}

#[test]
fn a_mark_of_an_unknown_colour_is_kept() {
    let arrow = Arrow::new(MarkColor::Green, "e2".parse().unwrap(), "e4".parse().unwrap());
    let pgn = "{see [%cal Oa1a2,Ge2e4] here} 1. e4 *";
    assert_eq!(edited(pgn, "", |editor| _ = editor.arrow(arrow)), pgn);
    assert_eq!(edited(pgn, "", |editor| assert!(editor.remove_arrow(arrow))), "{see [%cal Oa1a2] here} 1. e4 *");
}

#[test]
fn a_line_is_not_promoted_past_the_limit_of_nesting() {
    let mut game = game("1. Nf3 (1. e4) *");
    let mut editor = game.edit().unwrap();
    for text in "Nf6 back Nc6 Nc3 back Ng1 Nb8 Nf3".split(' ').cycle() {
        if text == "back" {
            editor.back();
        } else if editor.play(text).is_err() {
            break;
        }
    }
    let before = editor.game().to_string();
    editor.rewind().play("e4").unwrap();
    assert_eq!(editor.promote().unwrap_err().code(), Code::TooDeep);
    assert_eq!(editor.promote_to_main().unwrap_err().code(), Code::TooDeep);
    assert_eq!((editor.node().unwrap().san().to_string(), editor.game().to_string()), ("e4".into(), before));
}

/// Every move as the moves that lead to it, and every note with the move that it is about; sorted.
fn contents(game: &Game) -> Vec<(String, String)> {
    fn add(line: &Line, mut route: String, all: &mut Vec<(String, String)>) {
        let mut opening = line.comments();
        for node in line.nodes() {
            node.variations().iter().for_each(|variation| add(variation, route.clone(), all));
            route += &format!("{} ", node.san());
            let after = node.variations().iter().flat_map(Line::comments_after);
            let comments = std::mem::take(&mut opening).iter();
            let comments = comments.chain(node.comments_before()).chain(node.comments()).chain(after);
            let notes = comments.map(|comment| format!("{{{comment}}}")).chain(node.nags().iter().map(Nag::to_string));
            all.extend(notes.chain([String::new()]).map(|note| (route.clone(), note)));
        }
    }
    let mut main_line = game.movetext().line().clone();
    let outer = [std::mem::take(main_line.comments_mut()), std::mem::take(main_line.comments_after_mut())].concat();
    let mut all: Vec<_> = outer.iter().map(|comment| (String::new(), format!("{{{comment}}}"))).collect();
    add(&main_line, String::new(), &mut all);
    all.sort();
    all
}

/// What `all` has beyond `part`, which must hold nothing else.
fn beyond(mut all: Vec<(String, String)>, part: &[(String, String)]) -> Vec<(String, String)> {
    for item in part {
        all.remove(all.iter().position(|other| other == item).unwrap_or_else(|| panic!("{item:?} is invented")));
    }
    all
}

#[test]
fn each_edit_changes_what_it_names_and_nothing_else() {
    for mut rng in cases(150) {
        let mut game: Game = random(&mut rng);
        let mut editor = game.edit().unwrap();
        for _ in 0..8 {
            let steps = editor.game().walk().unwrap().count();
            assert!(!editor.go_to_step(steps));
            let Some(index) = rng.choice(0..steps) else { break };
            assert!(editor.go_to_step(index));
            let step = editor.game().walk().unwrap().nth(index).unwrap();
            assert!(std::ptr::eq(step.node(), editor.node().unwrap()) && step.after() == editor.position());
            let (san, ply, position) = (step.node().san(), step.ply(), step.after().clone());
            let (before, action) = (contents(editor.game()), rng.u8(..9));
            let comment: Option<Comment> = rng.choice(editor.comments().cloned().collect::<Vec<_>>());
            let nag = editor.node().unwrap().nags().first().copied().unwrap_or(Nag::GOOD);
            let has_changed = match action {
                0 => editor.promote().unwrap(),
                1 => editor.demote().unwrap(),
                2 => editor.promote_to_main().unwrap(),
                3 => editor.back() && editor.play_san(san).is_err(),
                4 => editor.add_variation([editor.node().unwrap().san().to_string()]).unwrap().back(),
                5 => editor.delete_move(),
                6 => editor.delete_variation(),
                7 => comment.clone().is_some_and(|comment| editor.remove_comment(comment)),
                _ => editor.remove_nag(nag),
            };
            let after = contents(editor.game());
            if action == 4 {
                assert_eq!(beyond(after, &before).len(), 1);
                continue;
            }
            let lost = beyond(before, &after);
            assert_eq!(lost.is_empty(), action < 4 || !has_changed, "edit {action} of {}", editor.game());
            match action {
                0..=4 => assert_eq!((editor.position(), editor.node().unwrap().san()), (&position, san)),
                5 | 6 => assert!(lost.iter().all(|(route, _)| route.starts_with(&lost[0].0))),
                7 => assert!(lost.iter().map(|(_, note)| note.clone()).eq(comment.map(|text| format!("{{{text}}}")))),
                _ => assert!(lost.iter().all(|item| *item == (lost[0].0.clone(), nag.to_string()))),
            }
            if action == 2 {
                assert_eq!(editor.game().main_line().unwrap().nth(ply - 1).unwrap().after(), &position);
            } else if action == 5 {
                assert_eq!(lost[0].0.split_whitespace().count(), ply);
            }
        }
        crate::properties::survives_writing(&game, &Default::default());
    }
}
