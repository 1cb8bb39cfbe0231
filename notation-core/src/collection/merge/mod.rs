//! Merges games into trees.

mod add;
mod chapters;
mod conflicts;
mod graft;
mod markers;
mod notes;
mod size;
mod tree;
mod write;

use std::collections::HashMap;

use self::tree::{Start, Tree};
use self::write::WrittenTree;
use crate::diagnostic::Diagnostic;
use crate::game::Game;
use crate::options::ReadOptions;
use crate::record::size::memory_limit;

/// Merges games into one tree for each starting position.
///
/// The move that was met first stays the main line. Every comment and NAG is kept, once for each move that has it, and
/// every `%` line once. A tree has the tags and the result that all of its games share. The other tags stand in
/// comments, from which [`unmerge`](super::unmerge) gives them back.
///
/// ```
/// let mut merger = notation_core::collection::Merger::new();
/// merger.add(&"1. e4 {best} e5 *".parse()?)?;
/// merger.add(&"[Event \"French\"] 1. e4 e6! *".parse()?)?;
/// let tree = merger.finish(|conflict| eprintln!("{conflict}"))?.remove(0);
/// assert_eq!(tree.movetext().to_string(), "1. e4 {best} 1... e5 (1... e6 $1 {[%chapter Event=\"French\"]}) *");
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct Merger {
    max_plies: usize,
    keeps_chapters: bool,
    limits: ReadOptions,
    /// The [`size`] of the trees.
    bytes: usize,
    trees: Vec<Tree>,
    starts: HashMap<Start, usize>,
}

impl Merger {
    /// A merger with no games.
    pub fn new() -> Merger {
        let (trees, starts) = Default::default();
        Merger { max_plies: usize::MAX, keeps_chapters: true, limits: ReadOptions::new(), bytes: 0, trees, starts }
    }

    /// Ends each line after so many plies. The notes on later moves go with them, and so do the tags of a played game
    /// that goes on.
    #[must_use]
    pub fn max_plies(self, plies: impl Into<Option<usize>>) -> Merger {
        Merger { max_plies: plies.into().unwrap_or(usize::MAX), ..self }
    }

    /// With `false`, the tags that the games do not share are left out, and a game that starts from a position of
    /// another tree is not joined to it.
    #[must_use]
    pub fn chapters(self, chapters: bool) -> Merger {
        Merger { keeps_chapters: chapters, ..self }
    }

    /// Lets the trees together take as much memory as these options allow one game: by default 640 MiB, which holds
    /// about four million plies.
    #[must_use]
    pub fn limits(self, options: &ReadOptions) -> Merger {
        Merger { limits: options.clone(), ..self }
    }

    fn max_bytes(&self) -> usize {
        memory_limit(&self.limits).try_into().unwrap_or(usize::MAX)
    }

    /// Adds a game with all of its variations. It is an error if the trees outgrow their [limit](Merger::limits).
    pub fn add(&mut self, game: &Game) -> Result<(), Diagnostic> {
        let index = *self.starts.entry(Start::of_game(game)).or_insert(self.trees.len());
        let other_bytes = self.bytes - self.trees.get(index).map_or(0, Tree::bytes);
        if index == self.trees.len() {
            self.trees.push(Tree::new(game));
        }
        let (max_bytes, tree) = (self.max_bytes(), &mut self.trees[index]);
        tree.add(game, self.max_plies, self.keeps_chapters, max_bytes.saturating_sub(other_bytes));
        self.bytes = other_bytes + tree.bytes();
        if self.bytes > max_bytes { Err(size::too_large(max_bytes)) } else { Ok(()) }
    }

    /// The trees, in the order in which their starting positions were met. It is an error if one is too large, or
    /// nested deeper than a [`Game`] allows.
    ///
    /// First `warn` gets each conflict: two lines that reach one position and go on with different moves, in a tree
    /// that has more than played games, or a move with glyphs that contradict each other.
    ///
    /// ```
    /// let mut merger = notation_core::collection::Merger::new();
    /// merger.add(&"1. e4 f5! *".parse()?)?;
    /// merger.add(&"1. e4 f5? *".parse()?)?;
    /// let mut warnings = Vec::new();
    /// assert_eq!(merger.finish(|warning| warnings.push(warning))?.len(), 1);
    /// assert_eq!(warnings[0].message(), "1. e4 f5 has the glyphs $1 and $2, which contradict each other");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn finish(self, warn: impl FnMut(Diagnostic)) -> Result<Vec<Game>, Diagnostic> {
        self.write(warn, WrittenTree::into_game)
    }

    /// As [`finish`](Merger::finish), but each tree is in export format, which takes far less time and memory than a
    /// game. It is also an error if a tree could not be read back within the [limits](Merger::limits).
    pub fn finish_as_pgn(self, warn: impl FnMut(Diagnostic)) -> Result<Vec<Vec<u8>>, Diagnostic> {
        let limits = self.limits.clone();
        self.write(warn, |tree| tree.into_pgn(&limits))
    }

    fn write<T>(
        self,
        mut warn: impl FnMut(Diagnostic),
        convert: impl Fn(WrittenTree) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let max_bytes = self.max_bytes();
        let Merger { max_plies, keeps_chapters, mut bytes, trees, starts, .. } = self;
        let trees = if keeps_chapters { graft::graft(trees, &starts, max_plies) } else { trees };
        conflicts::find(&trees, &mut warn);
        let write = |mut tree: Tree| {
            let other_bytes = bytes.saturating_sub(tree.bytes());
            tree.mark_chapters(max_bytes.saturating_sub(other_bytes));
            bytes = other_bytes + tree.bytes();
            if bytes > max_bytes { Err(size::too_large(max_bytes)) } else { convert(WrittenTree::new(tree)?) }
        };
        trees.into_iter().map(write).collect()
    }
}

impl Default for Merger {
    fn default() -> Merger {
        Merger::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merge(mut merger: Merger, games: &[&str]) -> Vec<Game> {
        games.iter().for_each(|game| merger.add(&game.parse().unwrap()).unwrap());
        merger.finish(drop).unwrap()
    }

    #[test]
    fn notes_are_kept_wherever_they_stand_and_only_once() {
        let game = "{a} 1. {b} e4 $1 {c} ({d} 1. d4 {e}) {f} 1... e5 * {g}";
        let trees = merge(Merger::new(), &[game, game, "{h} 1. d4 $2 d5 *"]);
        let expected = "{a} {h} 1. {b} e4 $1 {c} {f} ({d} 1. d4 $2 {e} 1... d5) 1... e5 {g} *";
        assert_eq!(trees[0].movetext(), &expected.parse().unwrap());
    }

    #[test]
    fn depth_counts_from_the_start_in_variations_too() {
        let trees = merge(Merger::new().max_plies(3), &["1. e4 e5 (1... c5 2. Nf3 d6) 2. f4 d5 (2... exf4) 1-0"]);
        assert_eq!(trees[0].movetext().to_string(), "1. e4 e5 (1... c5 2. Nf3) 2. f4 *");
    }

    #[test]
    fn each_start_has_a_tree_with_the_tags_that_its_games_share() {
        let ending = "[FEN \"4k3/8/8/8/8/8/4P3/4K3 b - - 0 40\"] 40... Kd7 1-0";
        let games = ["[Event \"E\"] [Site \"A\"]\n1. e4 1-0", ending, "[Event \"E\"] [Site \"B\"]\n1. d4 0-1"];
        let trees = merge(Merger::new().chapters(false), &games);
        assert_eq!(trees, ["[Event \"E\"] 1. e4 (1. d4) *".parse().unwrap(), ending.parse().unwrap()]);
    }
}
