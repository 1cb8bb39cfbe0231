//! Counts games, and then links the positions that the root leads to.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::{io, mem};

use foldhash::fast::FixedState;

use super::counts::{Counter, MoveKey};
use super::options::TreeOptions;
use super::reader::{TreeGame, TreeReader};
use super::tally::Tally;
use super::tree::{Branch, OpeningTree, TreeNode};
use crate::chess::{Move, Position};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::search::OpeningBook;
use crate::search::position_id::PositionId;

/// The tree is walked by recursion, and as PGN it must not be nested deeper than a reader allows.
const MAX_PLIES: usize = 256;

/// About what a move takes besides its tally, with the position that it leads to.
const BRANCH_BYTES: usize = 80;

const LEAST_MOVE_BYTES: usize = BRANCH_BYTES + Tally::LEAST_PACKED_BYTES;

const POSITIONS_BETWEEN_PROGRESS: usize = 4096;

/// Makes an [`OpeningTree`] of games. Their order does not matter.
///
/// ```
/// use notation_core::Reader;
/// use notation_core::collection::{TreeBuilder, TreeOptions};
///
/// let mut builder = TreeBuilder::new(&TreeOptions::new().line("1. Nf3 d5 2. d4")?)?;
/// let mut games = builder.reader();
/// let mut reader = Reader::new("1. d4 d5 2. Nf3 Nf6 1-0\n1. Nf3 d5 2. d4 Nf6 0-1".as_bytes());
/// while let Some(record) = reader.next_record() {
///     builder.add(&games.read(&record?, None)?)?;
/// }
/// let tree = builder.finish(|| Ok(()))?;
/// let commonest = tree.moves().next().unwrap();
/// assert_eq!((commonest.san().to_string(), commonest.tally().games()), ("Nf6".into(), 2));
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
pub struct TreeBuilder {
    options: TreeOptions,
    counter: Counter,
    book: Option<Arc<OpeningBook>>,
    /// The games that have the root.
    total: Tally,
    /// The moves that are sure to be in the tree, so that one which is too large is refused before all games are read.
    sure_moves: DifferentMoves,
}

impl TreeBuilder {
    /// A builder with no games. It is an error if the plies are not from 1 to 256.
    pub fn new(options: &TreeOptions) -> Result<TreeBuilder, Diagnostic> {
        if !(1..=MAX_PLIES).contains(&options.plies) {
            let error = Diagnostic::new(Code::BadValue, format!("a tree cannot go {} plies deep", options.plies));
            return Err(error.with_option_hint(format!("[[plies]] goes from 1 to {MAX_PLIES}")));
        }
        Ok(TreeBuilder {
            options: options.clone(),
            counter: Counter::new(options),
            book: None,
            total: Tally::default(),
            sure_moves: DifferentMoves::new(options.memory / LEAST_MOVE_BYTES),
        })
    }

    /// Names the tree's positions by this book.
    #[must_use]
    pub fn openings(self, book: impl Into<Arc<OpeningBook>>) -> TreeBuilder {
        TreeBuilder { book: Some(book.into()), ..self }
    }

    /// The reader of the games to add.
    pub fn reader(&self) -> TreeReader {
        TreeReader::new(&self.options)
    }

    /// Counts a game from this builder's reader.
    ///
    /// It is an error if the temporary file fails, or if it is already clear that the tree will not fit in memory.
    pub fn add(&mut self, game: &TreeGame) -> Result<(), Diagnostic> {
        if game.has_root {
            self.total.add_game(game.facts);
        }
        if self.options.min_games <= 1 {
            game.moves[game.from_root.clone()].iter().for_each(|&key| self.sure_moves.insert(key));
            if self.sure_moves.count > self.options.memory / LEAST_MOVE_BYTES {
                return Err(too_large(self.sure_moves.count));
            }
        }
        Ok(self.counter.add(&game.moves, game.facts)?)
    }

    /// The tree. It is an error if it does not fit in the memory that was allowed.
    ///
    /// A large tree takes seconds, so `progress` is called often. An error from it stops the work.
    pub fn finish(self, mut progress: impl FnMut() -> io::Result<()>) -> Result<OpeningTree, Diagnostic> {
        self.finish_with(None, &mut progress)
    }

    /// The same with further games, which `known` looks up for each position that the tree comes to.
    #[doc(hidden)]
    pub fn finish_with(
        self,
        mut known: Option<KnownGames<'_>>,
        progress: &mut dyn FnMut() -> io::Result<()>,
    ) -> Result<OpeningTree, Diagnostic> {
        let TreeBuilder { options, counter, book, total, .. } = self;
        let mut counts = counter.finish(if known.is_some() { 1 } else { options.min_games }, progress)?;
        let (nodes, branches, tallies) = (vec![TreeNode::default()], Vec::new(), Vec::new());
        let (min_games, mut at_root) = (options.min_games, None);
        let mut tree = OpeningTree { options, book, total, nodes, branches, tallies, top_games: None };
        let mut moves_of = |position: &Position, id| {
            let mut moves = counts.moves_of(id)?;
            let more = known.as_mut().map_or(Vec::new(), |known| known(position));
            for &(code, tally) in &more {
                match code.map(|code| (code, moves.binary_search_by_key(&code, |&(code, _)| code))) {
                    Some((_, Ok(index))) => moves[index].1.add(&tally),
                    Some((code, Err(index))) => moves.insert(index, (code, tally)),
                    None => {}
                }
            }
            at_root.get_or_insert(more);
            moves.retain(|(_, tally)| tally.games() >= min_games);
            Ok(moves)
        };
        tree.grow(&mut moves_of, progress)?;
        at_root.iter().flatten().for_each(|(_, tally)| tree.total.add(tally));
        Ok(tree)
    }
}

/// Gives the tally of each move of a position by the move's code, with `None` for the games that ended there.
type KnownGames<'a> = &'a mut dyn FnMut(&Position) -> Vec<(Option<u16>, Tally)>;

/// Gives the tallies of a position's moves, in the order of their codes.
type MoveCounts<'a> = &'a mut dyn FnMut(&Position, PositionId) -> io::Result<Vec<(u16, Tally)>>;

/// Counts different moves with one bit for each. Two moves may share a bit, so the count is never too high.
struct DifferentMoves {
    /// Empty until there are enough moves to be worth the room.
    bits: Vec<u64>,
    words: usize,
    unchecked: usize,
    count: usize,
}

impl DifferentMoves {
    /// With 16 bits or more for each of `most` moves, the count is at most 4% too low.
    fn new(most: usize) -> DifferentMoves {
        let words = (most / 4).min(1 << 24).next_power_of_two();
        DifferentMoves { bits: Vec::new(), words, unchecked: most / 128, count: 0 }
    }

    #[inline]
    fn insert(&mut self, key: MoveKey) {
        if self.bits.is_empty() {
            match self.unchecked.checked_sub(1) {
                Some(left) => return self.unchecked = left,
                None => self.bits = vec![0; self.words],
            }
        }
        let (index, bit) = ((key.mixed() >> 6) as usize & (self.bits.len() - 1), 1 << (key.mixed() % 64));
        self.count += usize::from(self.bits[index] & bit == 0);
        self.bits[index] |= bit;
    }
}

fn too_large(moves: usize) -> Diagnostic {
    Diagnostic::new(Code::BadValue, format!("the tree does not fit in memory: it has {moves} moves or more"))
        .with_option_hint("leave out rare moves with [[min_games]], lower [[plies]], or raise [[memory]]")
}

impl OpeningTree {
    /// Goes one ply at a time, so that each position is met first by its shortest line.
    fn grow(&mut self, counts: MoveCounts<'_>, progress: &mut dyn FnMut() -> io::Result<()>) -> Result<(), Diagnostic> {
        let mut known = HashMap::<PositionId, u32, FixedState>::default();
        let mut next = vec![(self.options.root.clone(), PositionId::of(&self.options.root))];
        known.insert(next[0].1, 0);
        for ply in 1..=self.options.plies {
            let (level, first_new) = (mem::take(&mut next), self.nodes.len());
            for (from, (position, id)) in (first_new - level.len()..).zip(&level) {
                if from.is_multiple_of(POSITIONS_BETWEEN_PROGRESS) {
                    progress()?;
                }
                let first_branch = self.branches.len() as u32;
                for (played, tally) in ranked_moves(position, counts(position, *id)?) {
                    let reached_by = Some(self.branches.len() as u32);
                    let to = (ply < self.options.plies).then(|| {
                        let mut after = position.clone();
                        after.apply(played);
                        match known.entry(PositionId::of(&after)) {
                            Entry::Vacant(entry) => {
                                next.push((after, *entry.key()));
                                self.nodes.push(TreeNode { reached_by, ..TreeNode::default() });
                                *entry.insert(self.nodes.len() as u32 - 1)
                            }
                            Entry::Occupied(entry) => {
                                let to = *entry.get() as usize;
                                if to >= first_new && tally.games() > self.games_into(to) {
                                    self.nodes[to].reached_by = reached_by;
                                }
                                to as u32
                            }
                        }
                    });
                    self.branches.push(Branch { played, from: from as u32, to, tally: self.tallies.len() });
                    tally.pack(&mut self.tallies);
                }
                self.nodes[from].branches = first_branch..self.branches.len() as u32;
                self.check_size(level.len() + next.len())?;
            }
        }
        Ok(())
    }

    fn games_into(&self, node: usize) -> u64 {
        self.nodes[node].reached_by.map_or(0, |branch| self.tally_of(&self.branches[branch as usize]).games())
    }

    fn check_size(&self, open_positions: usize) -> Result<(), Diagnostic> {
        let bytes = self.branches.len() * BRANCH_BYTES + self.tallies.len() + open_positions * size_of::<Position>();
        let fits = bytes <= self.options.memory && self.branches.len() <= i32::MAX as usize;
        if fits { Ok(()) } else { Err(too_large(self.branches.len())) }
    }
}

/// The moves with the most games first, and then by the alphabet.
fn ranked_moves(position: &Position, counted: Vec<(u16, Tally)>) -> Vec<(Move, Tally)> {
    let mut moves = Vec::with_capacity(counted.len());
    let mut look_up = |played: Move| {
        if let Ok(index) = counted.binary_search_by_key(&played.short_code(), |&(code, _)| code) {
            moves.push((played, counted[index].1));
        }
    };
    if !counted.is_empty() {
        look_up(Move::NULL);
        position.for_each_legal_move(look_up);
    }
    moves.sort_by_cached_key(|(played, tally)| (Reverse(tally.games()), position.san(*played).ok()));
    moves
}

crate::text::debug_fields!(TreeBuilder { options });
