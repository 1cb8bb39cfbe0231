//! The finished tree, and the way through it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::options::TreeOptions;
use super::tally::Tally;
use crate::chess::{Move, Position, San, Uci};
use crate::collection::numbered::numbered_moves;
use crate::search::{Opening, OpeningBook};

/// The moves that were played from a position, and from the positions after them. Make it with a
/// [`TreeBuilder`](super::TreeBuilder).
///
/// A position counts every game that had it, by any move order and at any point. Each counts once, with the move that
/// it played there first. So the moves after a move can have more games than that move has.
///
/// It prints as a table with a bar for each score. With serde it is `{"games": 2, ..., "moves": [{"san": "e4", ...,
/// "moves": [...]}]}`, in which a position stands again for each line that leads to it; more than ten million such
/// moves are an error.
#[derive(Clone)]
pub struct OpeningTree {
    pub(super) options: TreeOptions,
    pub(super) book: Option<Arc<OpeningBook>>,
    pub(super) total: Tally,
    /// Each position once, the root first.
    pub(super) nodes: Vec<TreeNode>,
    pub(super) branches: Vec<Branch>,
    /// The packed tallies of the branches.
    pub(super) tallies: Vec<u8>,
}

#[derive(Clone, Default)]
pub(super) struct TreeNode {
    pub branches: Range<u32>,
    /// Of the branches that end its shortest lines, the one with the most games.
    pub reached_by: Option<u32>,
}

#[derive(Clone)]
pub(super) struct Branch {
    pub played: Move,
    pub from: u32,
    /// `None` for a move that is only ever the last of a line.
    pub to: Option<u32>,
    pub tally: usize,
}

/// A move of an [`OpeningTree`].
#[derive(Clone)]
pub struct TreeMove<'a> {
    tree: &'a OpeningTree,
    branch: u32,
    ply: usize,
    san: San,
    after: Position,
}

impl OpeningTree {
    /// The position where it starts.
    pub fn position(&self) -> &Position {
        &self.options.root
    }

    /// The games that had that position, with those that ended there or played a move that is left out.
    pub fn tally(&self) -> Tally {
        self.total
    }

    /// The book's name for that position, or else for the last one on the line to it that has a name.
    pub fn opening(&self) -> Option<&Opening> {
        let (book, mut position) = (self.book.as_ref()?, self.options.start.clone());
        self.options.lead.iter().fold(book.get(&position), |opening, &played| {
            position.apply(played);
            book.get(&position).or(opening)
        })
    }

    /// The moves from that position: the one with the most games first, and equal ones by the alphabet.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = TreeMove<'_>> {
        self.moves_at(self.nodes[0].branches.clone(), self.position().clone(), 1)
    }

    fn moves_at(
        &self,
        branches: Range<u32>,
        before: Position,
        ply: usize,
    ) -> impl ExactSizeIterator<Item = TreeMove<'_>> {
        branches.map(move |branch| {
            let (played, mut after) = (self.branches[branch as usize].played, before.clone());
            after.apply(played);
            TreeMove { tree: self, branch, ply, san: san_of(&before, played), after }
        })
    }

    /// The branches after a branch that stands at this ply of a line.
    pub(super) fn branches_after(&self, branch: u32, ply: usize) -> Range<u32> {
        let to = self.branches[branch as usize].to.filter(|_| ply < self.options.plies);
        to.map_or(0..0, |node| self.nodes[node as usize].branches.clone())
    }

    pub(super) fn tally_of(&self, branch: &Branch) -> Tally {
        Tally::unpack(&mut &self.tallies[branch.tally..])
    }

    /// Visits each move once, in the order of the printed tree.
    pub(super) fn visit<E>(&self, visit: &mut impl FnMut(&TreeMove<'_>) -> Result<(), E>) -> Result<(), E> {
        self.moves().try_for_each(|first| first.visit(visit))
    }
}

impl<'a> TreeMove<'a> {
    /// The move in SAN.
    pub fn san(&self) -> San {
        self.san
    }

    /// The move in UCI.
    pub fn uci(&self) -> Uci {
        self.after.uci(self.played())
    }

    /// The move as played.
    pub fn played(&self) -> Move {
        self.branch().played
    }

    /// The position after it.
    pub fn position(&self) -> &Position {
        &self.after
    }

    /// The plies from the tree's position to here; 1 for a first move.
    pub fn ply(&self) -> usize {
        self.ply
    }

    /// The games that played it.
    pub fn tally(&self) -> Tally {
        self.tree.tally_of(self.branch())
    }

    /// The book's name for exactly the position after it.
    pub fn opening(&self) -> Option<&'a Opening> {
        self.tree.book.as_ref()?.get(&self.after)
    }

    /// The replies, in the order of [`OpeningTree::moves`].
    pub fn moves(&self) -> impl ExactSizeIterator<Item = TreeMove<'a>> + use<'a> {
        self.tree.moves_at(self.tree.branches_after(self.branch, self.ply), self.after.clone(), self.ply + 1)
    }

    /// Whether it has replies that another move has too, which ends a shorter line or has more games.
    ///
    /// A walk that skips the replies to such moves meets each move of the tree once.
    pub fn transposes(&self) -> bool {
        let is_other = |node: u32| self.tree.nodes[node as usize].reached_by != Some(self.branch);
        !self.tree.branches_after(self.branch, self.ply).is_empty() && self.branch().to.is_some_and(is_other)
    }

    /// Where the replies are listed, if it transposes.
    pub(super) fn transposition_note(&self) -> Option<String> {
        let tree = self.tree;
        let way_in = |node: u32| tree.nodes[node as usize].reached_by.map(|branch| &tree.branches[branch as usize]);
        let to = self.branch().to.filter(|_| self.transposes())?;
        let mut line: Vec<_> =
            std::iter::successors(way_in(to), |branch| way_in(branch.from)).map(|branch| branch.played).collect();
        line.reverse();
        Some(match &line[..] {
            [] => "returns to the first position".into(),
            line => format!("transposes to {}", line_text(tree.position(), line)),
        })
    }

    fn branch(&self) -> &'a Branch {
        &self.tree.branches[self.branch as usize]
    }

    fn visit<E>(&self, visit: &mut impl FnMut(&TreeMove<'_>) -> Result<(), E>) -> Result<(), E> {
        visit(self)?;
        if self.transposes() { Ok(()) } else { self.moves().try_for_each(|reply| reply.visit(visit)) }
    }
}

/// The SAN of a move that was played in this position.
fn san_of(position: &Position, played: Move) -> San {
    position.san(played).unwrap_or_else(|_| position.uci(played).to_long_san())
}

pub(super) fn sans_of(start: &Position, moves: &[Move]) -> impl Iterator<Item = San> {
    let mut position = start.clone();
    moves.iter().map(move |&played| {
        let san = san_of(&position, played);
        position.apply(played);
        san
    })
}

pub(super) fn line_text(start: &Position, moves: &[Move]) -> String {
    numbered_moves(start, 0, sans_of(start, moves))
}

impl fmt::Debug for OpeningTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpeningTree")
            .field("options", &self.options)
            .field("tally", &self.total)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for TreeMove<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TreeMove").field("san", &self.san).field("tally", &self.tally()).finish_non_exhaustive()
    }
}
