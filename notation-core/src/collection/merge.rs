use std::collections::{HashMap, HashSet};

use crate::chess::{PositionKey, San};
use crate::diagnostic::Diagnostic;
use crate::game::{Comment, Game, Line, Movetext, Node, Tags, too_deep};
use crate::syntax::DEPTH_CEILING;
use crate::values::{Nag, Outcome};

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
    trees: Vec<Tree>,
    starts: HashMap<Start, usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Start {
    Played { position: PositionKey, is_chess960: bool },
    Unplayed { variant: Option<String>, fen: Option<String> },
}

#[derive(Clone, Debug)]
struct Tree {
    tags: Tags,
    outcome: Outcome,
    /// Branch 0 is the root, which has no move, so 0 also stands for "none".
    branches: Vec<Branch>,
    notes: HashMap<usize, Vec<Note>>,
    /// The same notes again, since the first moves of a dump gather thousands of clock times.
    noted: HashSet<(usize, Note)>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Branch {
    san: Option<San>,
    first_reply: usize,
    next_alternative: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Note {
    Before(Comment),
    Nag(Nag),
    After(Comment),
    EscapeLine(String),
}

impl Merger {
    /// A merger with no games.
    pub fn new() -> Merger {
        Merger::default()
    }

    /// Ends each line after so many plies. The notes on later moves go with them.
    #[must_use]
    pub fn max_plies(self, plies: usize) -> Merger {
        Merger { max_plies: Some(plies), ..self }
    }

    /// Adds a game with all of its variations.
    pub fn add(&mut self, game: &Game) {
        let start = match game.start_position() {
            Some(start) => Start::Played { position: start.key(), is_chess960: start.is_chess960() },
            None => {
                let [variant, fen] = ["Variant", "FEN"].map(|name| game.tag(name).map(str::to_owned));
                Start::Unplayed { variant, fen }
            }
        };
        let index = *self.starts.entry(start).or_insert(self.trees.len());
        if index == self.trees.len() {
            let (tags, outcome, branches) = (game.tags().clone(), game.outcome(), vec![Branch::default()]);
            self.trees.push(Tree { tags, outcome, branches, notes: HashMap::new(), noted: HashSet::new() });
        }
        self.trees[index].add(game, self.max_plies.unwrap_or(usize::MAX));
    }

    /// The trees, in the order in which their starting positions were met.
    ///
    /// A tree is an error if its variations would be nested deeper than a [`Game`] allows.
    pub fn finish(self) -> impl ExactSizeIterator<Item = Result<Game, Diagnostic>> {
        self.trees.into_iter().map(Tree::into_game)
    }
}

impl Tree {
    fn add(&mut self, game: &Game, plies: usize) {
        self.tags.retain(|name, value| match name {
            "FEN" | "SetUp" | "Variant" => true,
            "PlyCount" | "Result" => false,
            _ => game.tag(name) == Some(value),
        });
        let line = game.movetext().line();
        if game.outcome() != self.outcome || line.nodes().len() > plies {
            self.outcome = Outcome::Unknown;
        }
        self.note(0, line.comments().iter().cloned().map(Note::After));
        self.note(0, game.escape_lines.iter().cloned().map(Note::EscapeLine));
        let end = self.graft(0, line, &[], plies);
        self.note(end, line.comments_after().iter().cloned().map(Note::After));
    }

    /// Hangs a line from a branch, with `lead` before its first move, and gives its last branch.
    fn graft(&mut self, mut parent: usize, line: &Line, mut lead: &[Comment], plies: usize) -> usize {
        for (node, plies_left) in line.nodes().iter().zip((1..=plies).rev()) {
            let branch = self.reply(parent, node.san());
            self.note(
                branch,
                std::mem::take(&mut lead).iter().chain(node.comments_before()).cloned().map(Note::Before),
            );
            self.note(branch, node.nags().iter().copied().map(Note::Nag));
            self.note(branch, node.comments().iter().cloned().map(Note::After));
            for variation in node.variations() {
                self.graft(parent, variation, variation.comments(), plies_left);
                self.note(branch, variation.comments_after().iter().cloned().map(Note::After));
            }
            parent = branch;
        }
        parent
    }

    fn reply(&mut self, parent: usize, san: San) -> usize {
        let (mut last, new) = (0, self.branches.len());
        for reply in self.replies(parent) {
            if self.branches[reply].san == Some(san) {
                return reply;
            }
            last = reply;
        }
        match last {
            0 => self.branches[parent].first_reply = new,
            _ => self.branches[last].next_alternative = new,
        }
        self.branches.push(Branch { san: Some(san), ..Branch::default() });
        new
    }

    fn replies(&self, parent: usize) -> impl Iterator<Item = usize> {
        let first = self.branches[parent].first_reply;
        std::iter::successors(Some(first), |&reply| Some(self.branches[reply].next_alternative))
            .take_while(|&reply| reply != 0)
    }

    fn note(&mut self, branch: usize, notes: impl Iterator<Item = Note>) {
        for note in notes {
            if self.noted.insert((branch, note.clone())) {
                self.notes.entry(branch).or_default().push(note);
            }
        }
    }

    fn into_game(mut self) -> Result<Game, Diagnostic> {
        self.noted = HashSet::new();
        let (mut line, mut escape_lines) = (Line::new(), Vec::new());
        for note in self.notes.remove(&0).unwrap_or_default() {
            match note {
                Note::Before(comment) | Note::After(comment) => line.comments_mut().push(comment),
                Note::EscapeLine(text) => escape_lines.push(text),
                Note::Nag(_) => {}
            }
        }
        self.continue_line(&mut line, 0, 0)?;
        let mut game = Game::from_parts(self.tags, Movetext::from_line(line, self.outcome))?;
        game.escape_lines = escape_lines;
        Ok(game)
    }

    /// Adds the first replies from `parent` on, each with the others as its variations.
    fn continue_line(&self, line: &mut Line, mut parent: usize, depth: usize) -> Result<(), Diagnostic> {
        if depth > DEPTH_CEILING {
            return Err(too_deep());
        }
        while let Some(mut node) = self.node(self.branches[parent].first_reply, None) {
            for alternative in self.replies(parent).skip(1) {
                let mut variation = Line::new();
                let first = self.node(alternative, Some(variation.comments_mut()));
                variation.nodes_mut().extend(first);
                self.continue_line(&mut variation, alternative, depth + 1)?;
                node.attach_variation(variation);
            }
            line.nodes_mut().push(node);
            parent = self.branches[parent].first_reply;
        }
        Ok(())
    }

    /// A branch's move with its notes. The comments before it go to `lead`, if it opens a variation.
    fn node(&self, branch: usize, mut lead: Option<&mut Vec<Comment>>) -> Option<Node> {
        let mut node = Node::new(self.branches[branch].san?);
        for note in self.notes.get(&branch).into_iter().flatten().cloned() {
            match (note, &mut lead) {
                (Note::Before(comment), Some(lead)) => lead.push(comment),
                (Note::Before(comment), None) => node.add_comment_before(comment),
                (Note::Nag(nag), _) => node.add_nag(nag),
                (Note::After(comment), _) => node.add_comment(comment),
                (Note::EscapeLine(_), _) => {}
            }
        }
        Some(node)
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
