//! The finished tree, and the way through it.

use std::ops::Range;
use std::sync::Arc;

use super::options::TreeOptions;
use super::tally::Tally;
use super::top_game::{TopGame, TopGames};
use crate::chess::{Move, Position, San, Uci};
use crate::collection::numbered::numbered_moves;
use crate::search::{Opening, OpeningBook};
use crate::text::printable;

/// The moves that were played from a position, and from the positions after them. Make it with a
/// [`TreeBuilder`](super::TreeBuilder).
///
/// A position counts every game that had it, by any move order and at any point. Each counts once, with the move that
/// it played there first. So the moves after a move can have more games than that move has. A repertoire,
/// which is a game with no result and no players, counts once for each move of all its variations.
///
/// With serde it is `{"games": 2, ..., "moves": [{"san": "e4", ...,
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
    pub(super) top_games: Option<TopGames>,
}

#[derive(Clone, Default)]
pub(super) struct TreeNode {
    pub branches: Range<u32>,
    /// The branch under which its replies are listed: of those that end a shortest line to it, the one with most games.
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

    /// The position before the [lead](OpeningTree::lead).
    pub fn start(&self) -> &Position {
        &self.options.start
    }

    /// The [moves](TreeOptions::line) that lead to the tree's position, with their numbers. It may be empty.
    pub fn lead(&self) -> String {
        line_text(&self.options.start, &self.options.lead)
    }

    /// The code and name of its [opening](OpeningTree::opening), as a report shows them.
    pub fn note(&self) -> Option<String> {
        self.opening().map(full_name)
    }

    /// The games that had the tree's position, with those that ended there or played a move that is left out.
    pub fn tally(&self) -> Tally {
        self.total
    }

    /// The book's name for the tree's position, or else for the last one on the line to it that has a name.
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

    /// Each move once, followed by its replies. The replies to a move that [transposes](TreeMove::transposes) come
    /// after the move that it transposes to.
    pub fn walk(&self) -> impl Iterator<Item = TreeMove<'_>> {
        let mut pending: Vec<_> = self.moves().collect();
        pending.reverse();
        std::iter::from_fn(move || {
            let (next, first_reply) = (pending.pop()?, pending.len());
            if !next.transposes() {
                pending.extend(next.moves());
                pending[first_reply..].reverse();
            }
            Some(next)
        })
    }

    /// The [top games](super::TreeOptions::top_games), by the sum of their ratings and then in the order of the input.
    /// `None` if none were asked for.
    pub fn top_games(&self) -> Option<&[TopGame]> {
        self.top_games.as_ref().map(|games| &*games.best)
    }

    /// `of_moves` has a game for each move that was played in the tree's position.
    #[doc(hidden)]
    pub fn set_top_games(&mut self, best: Vec<TopGame>, of_moves: Vec<TopGame>) {
        self.top_games = Some(TopGames { best, of_moves });
    }

    /// The game that played one of the tree's first moves, if only one did and top games were asked for.
    pub fn only_game(&self, played: &TreeMove<'_>) -> Option<&TopGame> {
        let games = self.top_games.as_ref().filter(|_| played.ply() == 1 && played.tally().games() == 1)?;
        games.of_moves.iter().find(|game| game.uci == Some(played.uci()))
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

    /// Whether its replies are listed under another move, which reaches the same position sooner or in more games.
    ///
    /// A walk that skips the replies to such moves meets each move of the tree once.
    pub fn transposes(&self) -> bool {
        let is_other = |node: u32| self.tree.nodes[node as usize].reached_by != Some(self.branch);
        !self.tree.branches_after(self.branch, self.ply).is_empty() && self.branch().to.is_some_and(is_other)
    }

    /// What a report says after its figures: the name of its opening, and the line that it transposes to.
    pub fn note(&self) -> Option<String> {
        let parts: Vec<_> = self.opening().map(full_name).into_iter().chain(self.transposition_note()).collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    fn transposition_note(&self) -> Option<String> {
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
}

/// `B20 Sicilian Defense`.
fn full_name(opening: &Opening) -> String {
    let (eco, name) = (opening.eco(), printable(opening.name()));
    if name == eco.as_str() { name } else { format!("{eco} {name}") }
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

fn line_text(start: &Position, moves: &[Move]) -> String {
    numbered_moves(start, 0, sans_of(start, moves))
}

crate::text::debug_fields!(OpeningTree { options, total });

crate::text::debug_fields!(TreeMove<'a> { ply, san });
