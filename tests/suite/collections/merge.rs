use std::collections::BTreeSet;

use fastrand::Rng;
use notation_core::collection::{Merger, unmerge};
use notation_core::{Code, Comment, Game, Line, Position};

use crate::support::{cases, pick, random};

/// Every path of moves, every NAG with the path to it, and every comment.
fn contents<'a>(games: impl IntoIterator<Item = &'a Game>) -> BTreeSet<String> {
    fn collect(line: &Line, mut path: String, found: &mut BTreeSet<String>) {
        let text = |comment: &Comment| format!("{{{comment}}}").replace("[%merged_", "[%");
        found.extend(line.comments().iter().chain(line.comments_after()).map(text));
        for node in line.nodes() {
            node.variations().iter().for_each(|variation| collect(variation, path.clone(), found));
            path += &format!(" {}", node.san());
            found.insert(path.clone());
            found.extend(node.nags().iter().map(|nag| format!("{path} {nag}")));
            found.extend(node.comments_before().iter().chain(node.comments()).map(text));
        }
    }
    let mut found = BTreeSet::new();
    for game in games {
        let start = game.start_position().unwrap();
        collect(game.movetext().line(), format!("{:?} {}", start.key(), start.is_chess960()), &mut found);
    }
    found
}

fn merge(games: &[Game]) -> Vec<Game> {
    let mut merger = Merger::new().chapters(false);
    games.iter().for_each(|game| merger.add(game).unwrap());
    merger.finish(drop).unwrap()
}

#[test]
fn merging_loses_and_invents_nothing() {
    for mut rng in cases(40) {
        let games: Vec<Game> = (0..rng.usize(1..8)).map(|_| random(&mut rng)).collect();
        let written: Vec<Game> = merge(&games).iter().map(|tree| tree.to_string().parse().unwrap()).collect();
        assert_eq!(contents(&written), contents(&games));
    }
}

#[test]
fn merging_a_game_again_adds_nothing() {
    for mut rng in cases(60) {
        let game: Game = random(&mut rng);
        assert_eq!(merge(&[game.clone(), game.clone()]), merge(&[game]));
    }
}

#[test]
fn the_lines_of_a_tree_hold_all_of_it() {
    for mut rng in cases(60) {
        let tree: Game = random(&mut rng);
        let lines: Vec<Game> = unmerge(&tree).map(|line| line.to_string().parse().unwrap()).collect();
        assert!(lines.iter().all(|line| line.walk().unwrap().all(|step| step.depth() == 0)));
        assert_eq!(contents(&lines), contents([&tree]));
    }
}

fn merge_chapters<'a>(mut merger: Merger, games: impl IntoIterator<Item = &'a Game>) -> Vec<Game> {
    games.into_iter().for_each(|game| merger.add(game).unwrap());
    merger.finish(drop).unwrap().iter().map(|tree| tree.to_string().parse().unwrap()).collect()
}

fn parse<const N: usize>(games: [&str; N]) -> [Game; N] {
    games.map(|game| game.parse().unwrap())
}

fn movetexts(games: &[Game]) -> Vec<String> {
    games.iter().map(|game| game.movetext().to_string()).collect()
}

fn lines(trees: &[Game]) -> Vec<Game> {
    trees.iter().flat_map(unmerge).collect()
}

fn from(moves: &str, rest: &str) -> String {
    format!("[FEN \"{}\"] {rest}", moves.parse::<Game>().unwrap().final_position().unwrap())
}

/// A few short lines among few moves, so that chapters overlap. Every note is unlike any other.
fn chapter(rng: &mut Rng, start: &Position) -> Game {
    const NAMES: [&str; 6] = ["Open", "Main line", "a]b}c{", "50% \"off\" \\", " two  spaces\tand\u{a0}more ", "Ход"];
    let mut game = Game::from_position(start);
    game.set_tag("Event", pick::<&str>(rng, &NAMES)).unwrap();
    game.set_tag(pick::<&str>(rng, &["ChapterName", "White", "Site"]), &pick(rng, &NAMES).repeat(rng.usize(1..9)))
        .unwrap();
    game.set_tag("Black", &rng.u32(..).to_string()).unwrap();
    let mut editor = game.edit().unwrap();
    for _ in 0..rng.usize(1..4) {
        editor.rewind();
        for _ in 0..rng.usize(1..5) {
            if rng.usize(..4) == 0 {
                editor.comment(format!("{}{}", rng.u64(..), " long".repeat(*pick(rng, &[0, 200]))));
            }
            let Some(&played) = editor.position().legal_moves().iter().take(rng.usize(1..3)).next_back() else { break };
            editor.play(&editor.position().uci(played).to_string()).unwrap();
            if rng.usize(..4) == 0 {
                editor.nag(notation_core::Nag::new(rng.u8(1..200)));
            }
        }
    }
    game
}

/// Each line with its name.
fn named_lines(games: &[Game]) -> BTreeSet<String> {
    let describe = |line: &Game| {
        let name = ["ChapterName", "Event", "White", "Black"].map(|tag| line.tag(tag).filter(|&value| value != "?"));
        format!("{name:?} {:?}", Vec::from_iter(line.main_line().unwrap().map(|step| step.node().san())))
    };
    lines(games).iter().map(describe).collect()
}

#[test]
fn chapters_give_back_their_lines_names_and_notes_however_often_they_are_merged() {
    for mut rng in cases(150) {
        let games: Vec<_> = (0..rng.usize(1..6)).map(|_| chapter(&mut rng, &Position::new())).collect();
        let (earlier, later) = games.split_at(rng.usize(..games.len()));
        let at_once = merge_chapters(Merger::new(), &games);
        let in_steps = merge_chapters(Merger::new(), merge_chapters(Merger::new(), earlier).iter().chain(later));
        let again = merge_chapters(Merger::new(), &lines(&at_once));
        for trees in [at_once, in_steps, again] {
            assert_eq!(named_lines(&trees), named_lines(&games));
            assert_eq!(contents(&lines(&trees)), contents(&games));
        }
    }
}

/// Every move, NAG and comment with the position that it belongs to, wherever a line starts.
fn by_position(games: &[Game]) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for game in games {
        let start = game.start_position().unwrap().key();
        found.extend(game.movetext().line().comments().iter().map(|comment| format!("{start:?} {comment}")));
        for step in game.walk().unwrap() {
            let (played, after) = (format!("{:?} {}", step.before().key(), step.node().san()), step.after().key());
            found.extend(step.node().nags().iter().map(|nag| format!("{played} {nag}")));
            found.extend(step.node().comments().iter().map(|comment| format!("{after:?} {comment}")));
            found.insert(played);
        }
    }
    found
}

#[test]
fn grafting_in_any_order_gives_one_tree_and_keeps_every_note_in_its_position() {
    for mut rng in cases(150) {
        let mut games = vec![chapter(&mut rng, &Position::new())];
        for _ in 0..rng.usize(1..6) {
            let reached: Vec<_> =
                games.iter().flat_map(|game| game.walk().unwrap()).map(|step| step.after().clone()).collect();
            let start = pick(&mut rng, &reached);
            games.push(chapter(&mut rng, start));
        }
        rng.shuffle(&mut games);
        let trees = merge_chapters(Merger::new(), &games);
        assert_eq!(
            trees.iter().filter(|tree| tree.walk().unwrap().next().is_some()).count(),
            1,
            "{:#?}",
            movetexts(&trees)
        );
        assert_eq!(by_position(&lines(&trees)), by_position(&games));
    }
}

#[test]
fn a_chapter_is_marked_where_it_parts_from_the_others_and_a_played_game_where_it_ends() {
    let games = parse([
        "[Event \"Intro\"] 1. e4 c5 *",
        "[Event \"Open\"] 1. e4 c5 2. Nf3 d6 (2... e6) *",
        "[Event \"Club\"] [White \"Ash\"] [Black \"Elm\"] 1. e4 c5 2. c3 (2. Nf3) 1-0",
    ]);
    let expected = "1. e4 c5 {[%chapter_end Event=\"Intro\"]} 2. Nf3 {[%chapter Event=\"Open\"]} (2. c3 {[%game Event=\"Club\" White=\"Ash\" Black=\"Elm\" Result=\"1-0\"]}) 2... d6 (2... e6) *";
    assert_eq!(movetexts(&merge_chapters(Merger::new(), &games)), [expected]);
}

#[test]
fn a_marker_that_cannot_be_read_stays_a_comment() {
    for marker in
        ["[%chapter 3]", "[%chapter]", "[%chapter FEN=\"8\"]", "[%chapter Event=\"%0A\"]", "[%chapter Event=\"%é\"]"]
    {
        let tree = parse([&format!("1. e4 {{{marker}}} *")]);
        assert_eq!(lines(&merge_chapters(Merger::new(), &tree))[0].movetext(), tree[0].movetext());
    }
}

#[test]
fn trees_that_reach_each_other_are_joined_once() {
    let games = parse([&from("1. e4 e5 *", "2. Nf3 Nf6 *"), &from("1. e4 e5 2. Nf3 Nf6 *", "3. Ng1 Ng8 4. d4 *")]);
    assert_eq!(movetexts(&merge_chapters(Merger::new(), &games)), ["2. Nf3 Nf6 3. Ng1 Ng8 4. d4 *"]);
}

#[test]
fn a_graft_is_cut_by_its_new_depth_and_what_has_no_place_stays_apart() {
    let games = parse([
        "1. e4 e5 *",
        &from("1. e4 e5 *", "2. Nf3 Nc6 3. Bb5 *"),
        &from("1. e4 e5 2. Nf3 Nc6 *", "3. d4 *"),
        &from("1. e4 *", "{a diagram} *"),
    ]);
    let trees = merge_chapters(Merger::new().max_plies(3), &games);
    assert_eq!(movetexts(&trees), ["1. e4 e5 2. Nf3 *", "3. d4 *", "{a diagram} *"]);
}

#[test]
fn long_comments_stand_in_the_first_line_only() {
    let long = "word ".repeat(200);
    let tree = parse([&format!("{{{long}}} 1. e4 $1 {{{long}}} e5 {{short}} 2. Nf3 (2. f4) (2. d4) *")]);
    assert_eq!(movetexts(&lines(&tree))[1..], ["1. e4 $1 e5 {short} 2. f4 *", "1. e4 $1 e5 {short} 2. d4 *"]);
    assert_eq!(contents(&lines(&tree)), contents(&tree));
}

#[test]
fn only_real_disagreements_are_conflicts() {
    let (lines, glyphs) = (Code::ConflictingLines, Code::ConflictingGlyphs);
    let table: [(&[&str], &[Code]); 10] = [
        (&["1. d4 d5 2. Nf3 Nf6 *", "1. Nf3 d5 2. d4 c5 *"], &[lines]),
        (&["1. d4 d5 2. Nf3 Nf6 (2... c5) *", "1. Nf3 d5 2. d4 c5 *"], &[lines]),
        (&["1. d4 d5 2. Nf3 Nf6 (2... c5) *", "1. Nf3 d5 2. d4 c5 (2... Nf6) *"], &[]),
        (&["1. d4 d5 2. Nf3 Nf6 *", "1. Nf3 d5 2. d4 *"], &[]),
        (&["1. d4 d5 2. Nf3 Nf6 1-0", "1. Nf3 d5 2. d4 c5 0-1"], &[]),
        (&["1. Nf3 Nf6 2. Ng1 Ng8 3. e4 *"], &[]),
        (&["1. e4! 1-0", "1. e4?! 0-1"], &[glyphs]),
        (&["1. e4 $14 *", "1. e4 $17 *"], &[glyphs]),
        (&["1. e4! $14 *", "1. e4!? $16 $146 *"], &[]),
        (&["1. d4 d5 2. Nf3 c5! *", "1. Nf3 d5 2. d4 c5? *"], &[glyphs]),
    ];
    for (games, expected) in table {
        let (mut merger, mut codes) = (Merger::new(), Vec::new());
        games.iter().for_each(|game| merger.add(&game.parse().unwrap()).unwrap());
        assert_eq!(merger.finish(|warning| codes.push(warning.code())).unwrap().len(), 1);
        assert_eq!(codes, expected, "{games:?}");
    }
}

/// Each game's main line with its tags. The number of plies follows from the moves.
fn main_lines(games: &[Game]) -> BTreeSet<String> {
    let describe = |game: &Game| {
        let tags: BTreeSet<_> = game.tags().with_roster().filter(|&(name, _)| name != "PlyCount").collect();
        format!("{tags:?} {:?}", Vec::from_iter(game.movetext().line().nodes().iter().map(|node| node.san())))
    };
    games.iter().map(describe).collect()
}

#[test]
fn every_tag_and_result_comes_back_with_its_game() {
    for mut rng in cases(200) {
        let mut games: Vec<_> = (0..rng.usize(1..6)).map(|_| chapter(&mut rng, &Position::new())).collect();
        for game in &mut games {
            game.set_tag("Result", pick::<&str>(&mut rng, &["1-0", "1-0", "1/2-1/2", "+/-", "*"])).unwrap();
            let name = *pick(&mut rng, &["WhiteElo", "Termination", "Annotator", "My_tag"]);
            game.set_tag(name, pick::<&str>(&mut rng, &["2100", "", "?", "a=\"b\" }"])).unwrap();
        }
        let (earlier, later) = games.split_at(rng.usize(..games.len()));
        let in_steps = merge_chapters(Merger::new(), merge_chapters(Merger::new(), earlier).iter().chain(later));
        for trees in [merge_chapters(Merger::new(), &games), in_steps] {
            let (given, found) = (main_lines(&games), main_lines(&lines(&trees)));
            assert!(given.is_subset(&found), "{given:#?} {found:#?} {:#?}", movetexts(&trees));
        }
    }
}

#[test]
fn played_games_come_back_once_each_and_a_cut_takes_their_tags() {
    let games = parse(["[Round \"1\"] 1. e4 e5 1-0", "[Round \"2\"] 1. e4 1-0", "[Round \"3\"] 1. d4 d5 1-0"]);
    assert_eq!(lines(&merge_chapters(Merger::new(), &games)), games);
    let cut = merge_chapters(Merger::new().max_plies(1), &games);
    assert_eq!(movetexts(&cut), ["1. e4 {[%game Round=\"2\" Result=\"1-0\"]} (1. d4) *"]);
    assert_eq!(merge_chapters(Merger::new(), &games[..1]), games[..1]);
}

#[test]
fn merging_stops_as_soon_as_the_trees_are_too_large() {
    // Each marked chapter also has the tree's tags, so a short text asks for over a gigabyte.
    let markers: String = (0..6000).map(|number| format!("{{[%chapter Round=\"{number}\"]}}")).collect();
    let long_name = format!("[Event \"{}\"] {markers} 1. e4 *", "x".repeat(100_000));
    let error = Merger::new().add(&long_name.parse().unwrap()).unwrap_err();
    assert_eq!(error.code(), Code::GameTooLarge);
    assert!(error.to_string().contains("640 MiB"), "{error}");
}

#[test]
fn a_second_value_of_a_tag_or_result_stays_with_its_game() {
    let games = parse(["[Annotator \"Ash\"] [Annotator \"Elm\"] [Result \"1-0\"] 1. e4 0-1"]);
    let tree = &merge_chapters(Merger::new(), &games)[0];
    assert_eq!(tree.movetext().to_string(), "1. e4 {[%overruled Annotator=\"Ash\" Result=\"0-1\"]} 1-0");
    assert_eq!(tree.tag("Annotator"), Some("Elm"));
}
