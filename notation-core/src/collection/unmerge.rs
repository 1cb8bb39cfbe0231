use crate::game::{Game, Line, Movetext, Node};
use crate::values::Outcome;

/// One game for each line of a tree, the main line first.
///
/// Each has the tree's tags, and the comments and NAGs along its moves. Only the main line has a result,
/// and the `%` lines.
///
/// ```
/// let tree = "1. e4 e5 (1... c5 {sharp}) 2. Nf3 1-0".parse()?;
/// let lines: Vec<_> = notation_core::collection::unmerge(&tree).map(|game| game.movetext().to_string()).collect();
/// assert_eq!(lines, ["1. e4 e5 2. Nf3 1-0", "1. e4 c5 {sharp} *"]);
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
pub fn unmerge(tree: &Game) -> Unmerge<'_> {
    Unmerge { tree, pending: vec![(0, tree.movetext().line())], path: Vec::new() }
}

/// The lines of a tree; see [`unmerge`].
#[derive(Clone, Debug)]
pub struct Unmerge<'a> {
    tree: &'a Game,
    /// The lines to come, each with the number of moves of `path` that lead to it. The latest
    /// branch is on top, so those moves are still there when a line's turn comes.
    pending: Vec<(usize, &'a Line)>,
    path: Vec<Node>,
}

impl Iterator for Unmerge<'_> {
    type Item = Game;

    fn next(&mut self) -> Option<Game> {
        let (shared, line) = self.pending.pop()?;
        let main_line = self.tree.movetext().line();
        let is_main = std::ptr::eq(line, main_line);
        self.path.truncate(shared);
        let mut lead = if is_main { &[] } else { line.comments() };
        for node in line.nodes() {
            self.pending.extend(node.variations().iter().rev().map(|variation| (self.path.len(), variation)));
            let mut bare = Node::new(node.san());
            for comment in std::mem::take(&mut lead).iter().chain(node.comments_before()) {
                bare.add_comment_before(comment.clone());
            }
            node.nags().iter().for_each(|&nag| bare.add_nag(nag));
            for comment in node.comments().iter().chain(node.variations().iter().flat_map(Line::comments_after)) {
                bare.add_comment(comment.clone());
            }
            self.path.push(bare);
        }

        let mut moves: Line = self.path.iter().cloned().collect();
        moves.comments_mut().extend_from_slice(main_line.comments());
        let (mut tags, mut outcome) = (self.tree.tags().clone(), self.tree.outcome());
        if is_main {
            moves.comments_after_mut().extend_from_slice(main_line.comments_after());
        } else {
            tags.retain(|name, _| !matches!(name, "Result" | "PlyCount" | "Termination"));
            outcome = Outcome::Unknown;
        }
        let mut game = Game::assemble(tags, Movetext::from_line(moves, outcome), self.tree.start_position().cloned());
        if is_main {
            game.escape_lines.clone_from(&self.tree.escape_lines);
        }
        Some(game)
    }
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
        assert_eq!(unmerge(&tree).inspect(|line| merger.add(line)).count(), 6);
        assert_eq!(merger.finish().next().unwrap().unwrap(), tree);
    }
}
