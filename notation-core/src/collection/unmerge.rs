//! Takes a tree apart into its lines.

use std::collections::{HashSet, VecDeque};

use crate::game::{Comment, Game, Line, Movetext, Node};
use crate::search::chapter::{Chapter, ENDING_TAGS, Extent, take_markers};
use crate::values::Outcome;

/// Longer comments on one move are written once, and not in every line through that move.
const REPEATED_BYTES: usize = 500;

/// One game for each line of a tree, the main line first.
///
/// Each has the tree's tags, and the comments and NAGs along its moves. The tree's result and `%` lines go to the
/// main line. Where the comments before the first move, or on any one move, come to over 500 bytes, only the
/// first game that passes there has them.
///
/// A [merged](super::Merger) tree gives each line once for each chapter or game that had it, with the tags that it had.
///
/// ```
/// let tree = "1. e4 e5 (1... c5 {sharp}) 2. Nf3 1-0".parse()?;
/// let lines: Vec<_> = notation_core::collection::unmerge(&tree).map(|game| game.movetext().to_string()).collect();
/// assert_eq!(lines, ["1. e4 e5 2. Nf3 1-0", "1. e4 c5 {sharp} *"]);
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
pub fn unmerge(tree: &Game) -> Unmerge<'_> {
    let line = tree.movetext().line();
    let mut lines = Unmerge {
        tree,
        pending: vec![(0, line)],
        opening: Vec::new(),
        path: Vec::new(),
        chapters: Vec::new(),
        ready: VecDeque::new(),
        games: Vec::new(),
        is_first: true,
    };
    lines.opening = lines.without_markers(line.comments());
    lines
}

/// The lines of a tree; see [`unmerge`].
#[derive(Clone, Debug)]
pub struct Unmerge<'a> {
    tree: &'a Game,
    /// The lines to come, each with the number of moves of `path` that lead to it. The latest
    /// branch is on top, so those moves are still there when a line's turn comes.
    pending: Vec<(usize, &'a Line)>,
    /// The comments before the first move.
    opening: Vec<Comment>,
    path: Vec<Node>,
    /// The chapters that are marked along `path`, each with the number of moves up to its marker.
    chapters: Vec<(usize, Chapter)>,
    /// The games that `path` has still to give: how many of its moves, and the tags that each adds to the tree's.
    ready: VecDeque<(usize, Chapter)>,
    /// The finished games that are marked on the latest line, in the same form.
    games: Vec<(usize, Chapter)>,
    is_first: bool,
}

impl Iterator for Unmerge<'_> {
    type Item = Game;

    fn next(&mut self) -> Option<Game> {
        if self.is_first || self.ready.is_empty() {
            let (shared, line) = self.pending.pop()?;
            self.follow(shared, line);
        }
        let (plies, chapter) = self.ready.pop_front()?;
        let game = self.game(plies, &chapter);
        self.is_first = false;
        self.drop_long_comments(plies);
        Some(game)
    }
}

impl<'a> Unmerge<'a> {
    /// Puts a line in `path` after so many of its moves, and lists the games that it gives.
    fn follow(&mut self, shared: usize, line: &'a Line) {
        self.path.truncate(shared);
        self.chapters.retain(|&(plies, _)| plies <= shared);
        let mut lead = if self.is_first { &[] } else { line.comments() };
        for node in line.nodes() {
            self.pending.extend(node.variations().iter().rev().map(|variation| (self.path.len(), variation)));
            let index = self.path.len();
            self.path.push(Node::new(node.san()));
            let comments = without_rival_times(self.without_markers(node.comments()));
            let bare = &mut self.path[index];
            for comment in std::mem::take(&mut lead).iter().chain(node.comments_before()) {
                bare.add_comment_before(comment.clone());
            }
            node.nags().iter().for_each(|&nag| bare.add_nag(nag));
            for comment in comments.into_iter().chain(node.variations().iter().flat_map(Line::comments_after).cloned())
            {
                bare.add_comment(comment);
            }
        }
        self.list_games();
    }

    /// Lists a game for each chapter and finished game on `path`, with those that have all of its moves first.
    fn list_games(&mut self) {
        let (end, games) = (self.path.len(), std::mem::take(&mut self.games));
        let is_unmarked = self.chapters.is_empty() && games.iter().all(|&(plies, _)| plies < end);
        let chapters = self.chapters.iter().map(|(_, chapter)| chapter.clone());
        self.ready.extend(chapters.chain(is_unmarked.then(Chapter::default)).map(|chapter| (end, chapter)));
        // A chapter that has a result is also marked as a game, and its main line is given once.
        let finished: HashSet<_> = games.iter().map(|(plies, game)| (*plies, game.without_ending())).collect();
        self.ready.retain(|line| !finished.contains(line));
        self.ready.extend(games);
        self.ready.make_contiguous().sort_by_key(|&(plies, _)| plies < end);
    }

    /// Takes the markers out of the comments at the end of `path`.
    fn without_markers(&mut self, comments: &[Comment]) -> Vec<Comment> {
        let mut markers = Vec::new();
        let rest = comments.iter().filter_map(|comment| take_markers(comment, &mut markers)).collect();
        for marker in markers {
            let line = (self.path.len(), marker.tags);
            match marker.extent {
                Extent::AllLines => self.chapters.push(line),
                Extent::EndsHere => self.ready.push_back(line),
                Extent::Game => self.games.push(line),
            }
        }
        rest
    }

    fn game(&self, plies: usize, chapter: &Chapter) -> Game {
        let mut moves: Line = self.path[..plies].iter().cloned().collect();
        moves.comments_mut().clone_from(&self.opening);
        let (mut tags, mut outcome) = (self.tree.tags().clone(), self.tree.outcome());
        if !self.is_first || chapter.tags().any(|(name, _)| ENDING_TAGS.contains(&name)) {
            tags.retain(|name, _| !ENDING_TAGS.contains(&name));
            outcome = Outcome::Unknown;
        }
        chapter.tags().for_each(|(name, value)| _ = tags.insert(name, value));
        if self.is_first {
            moves.comments_after_mut().extend_from_slice(self.tree.movetext().line().comments_after());
        }
        let mut game = Game::assemble(tags, Movetext::from_line(moves, outcome), self.tree.start_position().cloned());
        if self.is_first {
            game.escape_lines.clone_from(&self.tree.escape_lines);
        }
        game
    }

    /// Removes the long comments from the first `plies` moves, now that one game has had them.
    fn drop_long_comments(&mut self, plies: usize) {
        if are_long(&self.opening) {
            self.opening.clear();
        }
        for node in &mut self.path[..plies] {
            if are_long(node.comments_before().iter().chain(node.comments())) {
                let annotated = std::mem::replace(node, Node::new(node.san()));
                annotated.nags().iter().for_each(|&nag| node.add_nag(nag));
            }
        }
    }
}

/// A move that several games shared has the times of them all, and nothing says whose is which. They are kept under
/// another name, so that no game reads another's as its own.
fn without_rival_times(mut comments: Vec<Comment>) -> Vec<Comment> {
    for (command, renamed) in [("[%clk ", "[%merged_clk "), ("[%emt ", "[%merged_emt ")] {
        if comments.iter().filter(|comment| comment.as_str().contains(command)).count() > 1 {
            comments.iter_mut().for_each(|comment| *comment = comment.as_str().replace(command, renamed).into());
        }
    }
    comments
}

fn are_long<'a>(comments: impl IntoIterator<Item = &'a Comment>) -> bool {
    comments.into_iter().map(|comment| comment.as_str().len() + "{}".len()).sum::<usize>() > REPEATED_BYTES
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collection::Merger;

    #[test]
    fn merging_the_lines_gives_the_tree_back() {
        let pgn = "{a} 1. e4 $1 ({b} 1. d4 d5 (1... Nf6 {c} 2. c4)) (1. c4) 1... e5 2. Nf3 {d} (2. f4) (2. Nc3) *";
        let tree: Game = pgn.parse().unwrap();
        let mut merger = Merger::new();
        assert_eq!(unmerge(&tree).inspect(|line| merger.add(line).unwrap()).count(), 6);
        assert_eq!(merger.finish(drop).unwrap(), [tree]);
    }

    #[test]
    fn no_line_takes_the_clock_of_another() {
        let tree: Game = "1. e4 {[%clk 0:05:00]} {[%clk 0:01:00]} e5 {[%clk 0:04:59]} (1... c5) *".parse().unwrap();
        let line = unmerge(&tree).next().unwrap();
        let has_clock: Vec<_> = line.movetext().line().nodes().iter().map(|node| node.clock().is_some()).collect();
        assert!(has_clock == [false, true] && line.to_string().contains("0:01:00"));
    }
}
