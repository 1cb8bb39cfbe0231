use std::collections::BTreeSet;

use notation_core::collection::{Merger, unmerge};
use notation_core::{Comment, Game, Line};

use crate::support::{cases, random};

/// Every path of moves, every NAG with the path to it, and every comment.
fn contents<'a>(games: impl IntoIterator<Item = &'a Game>) -> BTreeSet<String> {
    fn collect(line: &Line, mut path: String, found: &mut BTreeSet<String>) {
        let text = |comment: &Comment| format!("{{{comment}}}");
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
    let mut merger = Merger::new();
    games.iter().for_each(|game| merger.add(game));
    merger.finish().map(Result::unwrap).collect()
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
        assert!(lines.iter().all(|line| line.walk().all(|step| step.depth() == 0)));
        assert_eq!(contents(&lines), contents([&tree]));
    }
}
