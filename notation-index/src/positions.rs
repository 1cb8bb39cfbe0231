//! Finds the games that had a position, or some material.
//!
//! A list of games for every position would be larger than all the rest. So there are three cases:
//!
//! - A *common position*, which many games had, has a list of games for each move that was played there.
//! - A position of a rare [`Structure`] is found by playing through the few games that had the structure.
//! - A rare position of a common structure is found by playing through the games that had its hash.
//!
//! The last two share one hash table, whose entries are a game and a few more bits of the hash.

use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;
use notation_core::__private::index::{PieceCounts, play_code};
use notation_core::{Color, Position};

use crate::keys::{GAME_BITS, Structure, counts_of, packed, position_hash};
use crate::moves::Codes;
use crate::sections::{ListSection, Section, SectionReader, rising};
use crate::segment::Segment;

/// A structure or a position is common if more games than this had it.
pub const MOST_REPLAYED: usize = 64;

/// Stands for the next move in a game that ended.
pub const NO_MOVE: u16 = u16::MAX;

/// With a game's place, these bits of a hash fill three bytes.
const CHECK_BITS: u32 = 24 - GAME_BITS;

/// The bucket of a hash, in a table of `1 << bits`, and the entry for a game.
#[inline]
pub fn bucket_and_entry(hash: u64, bits: u32, game: u32) -> (usize, u32) {
    let top = hash >> (u64::BITS - bits - CHECK_BITS);
    ((top >> CHECK_BITS) as usize, (top as u32 % (1 << CHECK_BITS)) << GAME_BITS | game)
}

/// The fields are in the order of the file, in which `PositionBuilder::write` puts them.
#[derive(Debug)]
pub struct PositionSections {
    materials: Section,
    games_by_material: ListSection,
    common_structures: Section,
    /// The two parts of each common position's hash, sorted, and where its moves end.
    common_hashes: [Section; 2],
    common_ends: Section,
    common_moves: Section,
    games_by_move: ListSection,
    bucket_ends: Section,
    entries: Section,
}

impl PositionSections {
    pub fn read(sections: &mut SectionReader<'_>) -> Option<PositionSections> {
        Some(PositionSections {
            materials: sections.numbers()?,
            games_by_material: sections.list()?,
            common_structures: sections.numbers()?,
            common_hashes: [sections.numbers()?, sections.numbers()?],
            common_ends: sections.numbers()?,
            common_moves: sections.numbers()?,
            games_by_move: sections.list()?,
            bucket_ends: sections.numbers().filter(|ends| ends.len().is_power_of_two() && ends.len() < 1 << 30)?,
            entries: sections.numbers()?,
        })
    }
}

impl Segment {
    /// Visits each game that is held and had this position, with the move that it played there first.
    ///
    /// A common position's games come move by move. Games that are not `wanted` are passed over, and not played through.
    #[inline]
    pub fn games_at<B>(
        &self,
        position: &Position,
        wanted: impl Fn(usize) -> bool,
        mut visit: impl FnMut(usize, Option<u16>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (at, structure) = (&self.positions, Structure::of(position).hash());
        let is_wanted = |&game: &usize| game < self.games() && wanted(game);
        let structures = self.numbers(at.common_structures);
        let mut hash = structure;
        if structures.get(structures.lower_bound(structure)) == structure {
            let ((high, low), [highs, lows]) =
                (position_hash(position), at.common_hashes.map(|part| self.numbers(part)));
            let mut same_high = (highs.lower_bound(high)..highs.len()).take_while(|&index| highs.get(index) == high);
            if let Some(index) = same_high.find(|&index| lows.get(index) == low) {
                let (moves, lists) = (self.numbers(at.common_moves), self.list(at.games_by_move));
                for branch in self.numbers(at.common_ends).span(index).take_while(|&branch| branch < moves.len()) {
                    let played = Some(moves.get(branch) as u16).filter(|&code| code != NO_MOVE);
                    rising(lists.get(branch)).filter(is_wanted).try_for_each(|game| visit(game, played))?;
                }
                return ControlFlow::Continue(());
            }
            hash = high;
        }
        let moves = self.list(self.moves);
        for game in self.candidates(hash).into_iter().filter(is_wanted) {
            if let Some(played) = move_at(position, moves.get(game)) {
                visit(game, played)?;
            }
        }
        ControlFlow::Continue(())
    }

    fn candidates(&self, hash: u64) -> Vec<usize> {
        let (ends, entries) = (self.numbers(self.positions.bucket_ends), self.numbers(self.positions.entries));
        let (bucket, check) = bucket_and_entry(hash, ends.len().ilog2(), 0);
        let entries = ends.span(bucket).take_while(|&index| index < entries.len()).map(|index| entries.get(index));
        let games = entries.map(|entry| (entry ^ u64::from(check)) as usize);
        let mut games: Vec<_> = games.filter(|game| game >> GAME_BITS == 0).collect();
        games.sort_unstable();
        games.dedup();
        games
    }

    /// Adds the games that are held and had from `least` to `most` of each kind of man.
    pub(crate) fn add_by_material(&self, [least, most]: [PieceCounts; 2], games: &mut FixedBitSet) {
        let (lists, wanted) = (self.list(self.positions.games_by_material), packed(least));
        let is_fixed = |color: usize, role: usize| least[color][role] == most[color][role];
        let fixed = packed([0, 1].map(|color| std::array::from_fn(|role| 15 * u32::from(is_fixed(color, role)))));
        let is_within = |counts: PieceCounts| {
            let limits = least.as_flattened().iter().zip(most.as_flattened());
            limits.zip(counts.as_flattened()).all(|((least, most), count)| (least..=most).contains(&count))
        };
        for (index, material) in self.numbers(self.positions.materials).iter().enumerate() {
            if (material ^ wanted) & fixed == 0 && is_within(counts_of(material)) {
                self.add_to(games, rising(lists.get(index)));
            }
        }
    }
}

/// If the game had the position, the move that it played there first.
fn move_at(wanted: &Position, moves: &[u8]) -> Option<Option<u16>> {
    let (white, key) = (wanted.board().by_color(Color::White), wanted.key());
    let (mut position, mut codes) = (Position::new(), Codes::new(moves));
    let mut captures_left = 32_usize.checked_sub(wanted.board().occupied().len())?;
    loop {
        let next = codes.next();
        if position.board().by_color(Color::White) == white && position.key() == key {
            return Some(next);
        }
        let played = play_code(&mut position, next?)?;
        captures_left = captures_left.checked_sub(played.captured().is_some().into())?;
    }
}
