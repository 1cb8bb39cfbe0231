//! Merges games into trees.

mod chapters;
mod conflicts;
mod graft;
mod tree;

use std::collections::HashMap;

use self::tree::{Start, Tree};
use crate::diagnostic::Diagnostic;
use crate::game::Game;

/// Merges games into one tree for each starting position.
///
/// The move that was met first stays the main line. Every comment and NAG is kept, once for each
/// move that has it, and every `%` line once. A tree has the tags and the result that all of its games share.
///
/// ```
/// let mut merger = notation_core::collection::Merger::new();
/// merger.add(&"1. e4 {best} e5 *".parse()?);
/// merger.add(&"1. e4 c5! *".parse()?);
/// let tree = merger.finish().next().unwrap()?;
/// assert_eq!(tree.movetext().to_string(), "1. e4 {best} 1... e5 (1... c5 $1) *");
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Merger {
    max_plies: Option<usize>,
    keeps_chapters: bool,
    trees: Vec<Tree>,
    starts: HashMap<Start, usize>,
}

impl Merger {
    /// A merger with no games.
    pub fn new() -> Merger {
        Merger::default()
    }

    /// Ends each line after so many plies. The notes on later moves go with them.
    #[must_use]
    pub fn max_plies(self, plies: impl Into<Option<usize>>) -> Merger {
        Merger { max_plies: plies.into(), ..self }
    }

    /// Whether to take the games as chapters of one repertoire. The `merge` command does; by default a merger does not.
    ///
    /// A game that starts from a position of another tree then goes on from there, in that tree. The name of each
    /// chapter is kept in a `[%chapter]` command, from which [`unmerge`](super::unmerge) gives it back. A chapter is a
    /// game with no result, with a ChapterName tag, or with variations and no players. Its name is in the tags
    /// ChapterName, StudyName, Event, White and Black.
    ///
    /// ```
    /// let mut merger = notation_core::collection::Merger::new().chapters(true);
    /// merger.add(&"[Event \"Open\"] 1. e4 e5 *".parse()?);
    /// merger.add(&"[Event \"French\"] 1. e4 e6 *".parse()?);
    /// let tree = merger.finish().next().unwrap()?;
    /// assert!(tree.movetext().to_string().ends_with("(1... e6 {[%chapter Event=\"French\"]}) *"));
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    #[must_use]
    pub fn chapters(self, chapters: bool) -> Merger {
        Merger { keeps_chapters: chapters, ..self }
    }

    /// Adds a game with all of its variations.
    pub fn add(&mut self, game: &Game) {
        let index = *self.starts.entry(Start::of_game(game)).or_insert(self.trees.len());
        if index == self.trees.len() {
            self.trees.push(Tree::new(game));
        }
        self.trees[index].add(game, self.max_plies.unwrap_or(usize::MAX), self.keeps_chapters);
    }

    /// The trees, in the order in which their starting positions were met.
    ///
    /// A tree is an error if its variations would be nested deeper than a [`Game`] allows.
    pub fn finish(self) -> impl ExactSizeIterator<Item = Result<Game, Diagnostic>> {
        self.into_trees().into_iter().map(Tree::into_game)
    }

    /// The same, after it has handed `warn` each conflict in the trees: two lines of [chapters](Merger::chapters) that
    /// reach one position and go on with different moves, or a move with glyphs that contradict each other.
    ///
    /// ```
    /// let mut merger = notation_core::collection::Merger::new();
    /// merger.add(&"1. e4 f5! *".parse()?);
    /// merger.add(&"1. e4 f5? *".parse()?);
    /// let mut warnings = Vec::new();
    /// assert_eq!(merger.finish_with(|warning| warnings.push(warning)).len(), 1);
    /// assert_eq!(warnings[0].message(), "1. e4 f5 has the glyphs $1 and $2, which contradict each other");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn finish_with<F: FnMut(Diagnostic)>(
        self,
        mut warn: F,
    ) -> impl ExactSizeIterator<Item = Result<Game, Diagnostic>> + use<F> {
        let trees = self.into_trees();
        conflicts::find(&trees, &mut warn);
        trees.into_iter().map(Tree::into_game)
    }

    fn into_trees(self) -> Vec<Tree> {
        match self.keeps_chapters {
            true => graft::graft(self.trees, &self.starts, self.max_plies.unwrap_or(usize::MAX)),
            false => self.trees,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merge(mut merger: Merger, games: &[&str]) -> Vec<Game> {
        games.iter().for_each(|game| merger.add(&game.parse().unwrap()));
        merger.finish().map(Result::unwrap).collect()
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
        let trees = merge(Merger::new(), &games);
        assert_eq!(trees, ["[Event \"E\"] 1. e4 (1. d4) *".parse().unwrap(), ending.parse().unwrap()]);
    }
}
