//! The merged moves and notes of the games that start from one position.

use super::chapters::Chapters;
use super::notes::Notes;
use super::size;
use crate::chess::{Playout, Position, PositionKey, San};
use crate::game::{Game, Tags};
use crate::search::chapter::SETUP_TAGS;
use crate::values::Outcome;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Start {
    Played { position: PositionKey, is_chess960: bool },
    Unplayed { variant: Option<String>, fen: Option<String> },
}

#[derive(Clone, Debug)]
pub(super) struct Tree {
    pub tags: Tags,
    pub outcome: Outcome,
    pub start: Option<Position>,
    /// Branch 0 is the root, which has no move, so 0 also stands for "none". A reply comes after its parent.
    pub branches: Vec<Branch>,
    pub notes: Notes,
    /// Whether any of its games is a chapter, and not only the record of a game.
    pub has_analysis: bool,
    pub chapters: Chapters,
    /// The [`size`] of all but the notes and chapters.
    bytes: usize,
}

/// The limit on memory keeps the indexes far below 2^32.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Branch {
    pub san: Option<San>,
    first_reply: u32,
    next_alternative: u32,
}

impl Start {
    pub fn of(position: &Position) -> Start {
        Start::Played { position: position.key(), is_chess960: position.is_chess960() }
    }

    pub fn of_game(game: &Game) -> Start {
        game.start_position().map(Start::of).unwrap_or_else(|| {
            let [variant, fen] = ["Variant", "FEN"].map(|name| game.tag(name).map(str::to_owned));
            Start::Unplayed { variant, fen }
        })
    }
}

impl Tree {
    /// A tree with a game's tags and start, and none of its moves yet.
    pub fn new(game: &Game) -> Tree {
        // A clone would also have the overruled values, which belong to this game alone.
        let mut tags = Tags::new();
        game.tags().iter().for_each(|(name, value)| _ = tags.insert(name, value));
        Tree {
            tags,
            outcome: game.outcome(),
            start: game.start_position().cloned(),
            branches: vec![Branch::default()],
            notes: Notes::default(),
            has_analysis: false,
            chapters: Chapters::default(),
            bytes: size::TREE + size::of_tags(game.tags().iter()),
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes + self.notes.bytes + self.chapters.bytes
    }

    /// Drops the tags and the result that another game does not have too. A game that is cut short has no result.
    pub fn keep_shared(&mut self, tags: &Tags, outcome: Outcome, is_cut: bool) {
        if is_cut || outcome != self.outcome {
            self.outcome = Outcome::Unknown;
        }
        self.tags.retain(|name, value| match name {
            "PlyCount" => false,
            "Result" if is_cut => false,
            _ => SETUP_TAGS.contains(&name) || tags.get(name) == Some(value),
        });
    }

    /// The branch of this move after `parent`, which is made if it is new.
    pub fn reply(&mut self, parent: usize, san: San) -> usize {
        let (mut last, new) = (0, self.branches.len());
        for reply in self.replies(parent) {
            if self.branches[reply].san == Some(san) {
                return reply;
            }
            last = reply;
        }
        match last {
            0 => self.branches[parent].first_reply = new as u32,
            _ => self.branches[last].next_alternative = new as u32,
        }
        self.bytes += size::MOVE + if last == 0 { 0 } else { size::VARIATION };
        self.branches.push(Branch { san: Some(san), ..Branch::default() });
        new
    }

    pub fn replies(&self, parent: usize) -> impl Iterator<Item = usize> {
        let first = self.branches[parent].first_reply as usize;
        std::iter::successors(Some(first), |&reply| Some(self.branches[reply].next_alternative as usize))
            .take_while(|&reply| reply != 0)
    }

    /// By branch, the one that it replies to.
    pub fn parents(&self) -> Vec<usize> {
        let mut parents = vec![0; self.branches.len()];
        (0..parents.len()).for_each(|parent| self.replies(parent).for_each(|reply| parents[reply] = parent));
        parents
    }

    /// By branch, the plies from the start.
    pub fn plies(&self) -> Vec<usize> {
        let mut plies = vec![0; self.branches.len()];
        (0..plies.len()).for_each(|parent| self.replies(parent).for_each(|reply| plies[reply] = plies[parent] + 1));
        plies
    }

    /// Each branch before its replies, with its ply.
    pub fn walk(&self) -> impl Iterator<Item = (usize, usize)> {
        let mut alternatives = Vec::new();
        std::iter::successors(Some((0, 0)), move |&(branch, ply)| {
            let Branch { first_reply, next_alternative, .. } = self.branches[branch];
            if next_alternative != 0 {
                alternatives.push((next_alternative as usize, ply));
            }
            if first_reply != 0 { Some((first_reply as usize, ply + 1)) } else { alternatives.pop() }
        })
    }

    /// Visits the branches in the order of [`Tree::walk`], each with the position after it. Nothing, if the moves are not played.
    pub fn visit_positions(&self, mut visit: impl FnMut(usize, &Position)) {
        let Some(mut playout) = self.start.clone().map(Playout::new) else { return };
        let mut before_alternatives = Vec::new();
        for (index, _) in self.walk() {
            let branch = self.branches[index];
            if branch.next_alternative != 0 {
                before_alternatives.push(playout.clone());
            }
            // Every move was legal in its own game.
            _ = branch.san.map(|san| playout.play(san));
            visit(index, playout.position());
            if branch.first_reply == 0
                && let Some(before) = before_alternatives.pop()
            {
                playout = before;
            }
        }
    }
}
