//! Makes the lists of games by material, structure and position, as [`crate::positions`] describes them.
//!
//! Each list comes from sorting pairs of a hash and a game. The pairs are dealt into shares by their first bits, so that
//! threads can sort them side by side, and each sort fits a processor's cache.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, Ordering};
use std::thread;

use foldhash::fast::FixedState;
use notation_core::__private::index::play_code;
use notation_core::Position;

use crate::keys::{GAME_BITS, HASH_MASK, Structure, position_hash};
use crate::moves::Codes;
use crate::positions::{MOST_REPLAYED, NO_MOVE, bucket_and_entry};
use crate::sections::{ListBuilder, SectionWriter, append_rising};

const SHARE_BITS: u32 = 8;

/// About how many entries a bucket of the hash table has.
const BUCKET_ENTRIES: usize = 16;

const GAMES_PER_JOB: usize = 2048;

fn share_of(hash: u64) -> usize {
    (hash >> (u64::BITS - SHARE_BITS)) as usize
}

fn game_in(pair: u64) -> u32 {
    (pair & !HASH_MASK) as u32
}

/// A position of a common structure: from the top, its hash, the move that was played there, and the game.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Visit(u128);

impl Visit {
    const MOVE_SHIFT: u32 = GAME_BITS;
    const HASH_SHIFT: u32 = GAME_BITS + 16;

    fn new((high, low): (u64, u64), next: Option<u16>, game: u32) -> Visit {
        let played = u128::from(next.unwrap_or(NO_MOVE)) << Visit::MOVE_SHIFT;
        Visit(u128::from(high) << 64 | u128::from(low) << Visit::HASH_SHIFT | played | u128::from(game))
    }

    fn hash(self) -> (u64, u64) {
        ((self.0 >> 64) as u64 & HASH_MASK, (self.0 >> Visit::HASH_SHIFT) as u64 % (1 << 48))
    }

    fn next(self) -> u16 {
        (self.0 >> Visit::MOVE_SHIFT) as u16
    }

    fn game(self) -> u32 {
        game_in(self.0 as u64)
    }
}

/// All that belongs to the hashes with the same first bits.
#[derive(Default)]
struct Share {
    /// Hashes, each with a game in its last bits: at first of all structures, and at last of all that is rare.
    pairs: Vec<u64>,
    common_structures: Vec<u64>,
    /// At first all, and at last those of common positions.
    visits: Vec<Visit>,
}

impl Share {
    /// Also counts, by game, its common structures.
    fn set_common_structures_apart(&mut self, counts: &[AtomicU8]) {
        self.pairs.sort_unstable();
        let mut rare = Vec::new();
        for same in self.pairs.chunk_by(|one, other| (one ^ other) & HASH_MASK == 0) {
            if same.len() > MOST_REPLAYED {
                self.common_structures.push(same[0] & HASH_MASK);
                same.iter().for_each(|&pair| _ = counts[game_in(pair) as usize].fetch_add(1, Ordering::Relaxed));
            } else {
                rare.extend_from_slice(same);
            }
        }
        self.pairs = rare;
    }

    fn set_rare_positions_apart(&mut self) {
        self.visits.sort_unstable();
        let mut common = Vec::new();
        for same in self.visits.chunk_by(|one, other| one.hash() == other.hash()) {
            if same.len() > MOST_REPLAYED {
                common.extend_from_slice(same);
            } else {
                self.pairs.extend(same.iter().map(|visit| visit.hash().0 | u64::from(visit.game())));
            }
        }
        self.visits = common;
        // These are two sorted runs, which a stable sort only has to merge.
        self.pairs.sort_by_key(|pair| pair & HASH_MASK);
    }
}

pub struct PositionBuilder {
    by_material: HashMap<u64, Vec<u32>, FixedState>,
    shares: Vec<Share>,
}

impl Default for PositionBuilder {
    fn default() -> PositionBuilder {
        let shares = std::iter::repeat_with(Share::default).take(1 << SHARE_BITS).collect();
        PositionBuilder { by_material: HashMap::default(), shares }
    }
}

impl PositionBuilder {
    /// `structures` has the hash and the material of each.
    pub fn add(&mut self, game: u32, structures: &[(u64, u64)]) {
        for &(hash, _) in structures {
            self.shares[share_of(hash)].pairs.push(hash | u64::from(game));
        }
        for same in structures.chunk_by(|one, other| one.1 == other.1) {
            self.by_material.entry(same[0].1).or_default().push(game);
        }
    }

    /// Writes the sections in the order of the fields of [`PositionSections`](crate::positions::PositionSections).
    pub fn write(
        self,
        held: &[u32],
        moves: &ListBuilder,
        threads: usize,
        tick: &mut dyn FnMut() -> io::Result<()>,
        out: &mut SectionWriter<impl Write>,
    ) -> io::Result<()> {
        let PositionBuilder { by_material, mut shares } = self;
        write_materials(by_material, out)?;
        // A small segment is not worth a thread.
        let threads = threads.min(held.len() / GAMES_PER_JOB);
        // A game has at most 127 structures: 96 moves of pawns, and 30 captures.
        let counts: Vec<_> = std::iter::repeat_with(AtomicU8::default).take(moves.len()).collect();
        share_out(threads, shares.iter_mut(), |share| share.set_common_structures_apart(&counts), tick)?;
        out.numbers(shares.iter().flat_map(|share| &share.common_structures).copied())?;
        let common: HashSet<_, FixedState> =
            shares.iter().flat_map(|share| &share.common_structures).copied().collect();
        let all = Mutex::new(&mut shares);
        let visit = |games: &[u32]| {
            let mut visits = Vec::new();
            for &game in games {
                let count = counts[game as usize].load(Ordering::Relaxed);
                add_visits(game, moves.get(game as usize), (&common, count), &mut visits);
            }
            let mut shares = all.lock().expect("no thread fails while it has the lock");
            visits.into_iter().for_each(|visit| shares[share_of(visit.hash().0)].visits.push(visit));
        };
        share_out(threads, held.chunks(GAMES_PER_JOB), visit, tick)?;
        share_out(threads, shares.iter_mut(), Share::set_rare_positions_apart, tick)?;
        write_common_positions(&shares, out)?;
        write_hash_table(&shares, out)
    }
}

/// Adds the positions that a game had within common structures, each the first time only. It has `left` of those.
fn add_visits(game: u32, moves: &[u8], (common, mut left): (&HashSet<u64, FixedState>, u8), visits: &mut Vec<Visit>) {
    let (mut position, mut codes) = (Position::new(), Codes::new(moves));
    let (mut structure, mut has_changed) = (Structure::of(&position), true);
    // Where the visits to the current structure start, if it is common.
    let mut first = None;
    for ply in 0.. {
        if has_changed {
            if left == 0 {
                return;
            }
            first = common.contains(&structure.hash()).then_some(visits.len());
            left -= u8::from(first.is_some());
        }
        let next = codes.next();
        if let Some(first) = first {
            let hash = position_hash(&position);
            if visits[first..].iter().all(|earlier| earlier.hash() != hash) {
                visits.push(Visit::new(hash, next, game));
            }
        }
        let Some(played) = next.and_then(|code| play_code(&mut position, code)) else { return };
        has_changed = structure.play(played, ply);
    }
}

fn write_materials(
    by_material: HashMap<u64, Vec<u32>, FixedState>,
    out: &mut SectionWriter<impl Write>,
) -> io::Result<()> {
    let (mut materials, mut lists) = (Vec::from_iter(by_material), ListBuilder::default());
    materials.sort_unstable_by_key(|&(material, _)| material);
    for (_, games) in &materials {
        append_rising(games.iter().copied(), &mut lists.bytes);
        lists.end_item();
    }
    out.numbers(materials.iter().map(|&(material, _)| material))?;
    out.list(&lists)
}

fn write_common_positions(shares: &[Share], out: &mut SectionWriter<impl Write>) -> io::Result<()> {
    let (mut hashes, mut ends, mut moves, mut lists) = (Vec::new(), Vec::new(), Vec::new(), ListBuilder::default());
    for position in shares.iter().flat_map(|share| share.visits.chunk_by(|one, other| one.hash() == other.hash())) {
        for branch in position.chunk_by(|one, other| one.next() == other.next()) {
            moves.push(branch[0].next());
            append_rising(branch.iter().map(|visit| visit.game()), &mut lists.bytes);
            lists.end_item();
        }
        hashes.push(position[0].hash());
        ends.push(moves.len() as u64);
    }
    out.numbers(hashes.iter().map(|hash| hash.0))?;
    out.numbers(hashes.iter().map(|hash| hash.1))?;
    out.numbers(ends.into_iter())?;
    out.numbers(moves.into_iter())?;
    out.list(&lists)
}

fn write_hash_table(shares: &[Share], out: &mut SectionWriter<impl Write>) -> io::Result<()> {
    let pairs = shares.iter().flat_map(|share| &share.pairs);
    let buckets = (shares.iter().map(|share| share.pairs.len()).sum::<usize>() / BUCKET_ENTRIES).next_power_of_two();
    let entries = pairs.map(|&pair| bucket_and_entry(pair, buckets.ilog2(), game_in(pair)));
    let mut sizes = vec![0_u32; buckets];
    entries.clone().for_each(|(bucket, _)| sizes[bucket] += 1);
    out.numbers(sizes.iter().scan(0, |end, size| {
        *end += size;
        Some(*end)
    }))?;
    out.numbers(entries.map(|(_, entry)| entry))
}

/// Does each job on one of `threads` threads, of which this is the first. After an error from `tick`, no job is begun.
fn share_out<J: Send>(
    threads: usize,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J) + Sync,
    tick: &mut dyn FnMut() -> io::Result<()>,
) -> io::Result<()> {
    let jobs = Mutex::new(Some(jobs));
    let next = || jobs.lock().ok()?.as_mut()?.next();
    thread::scope(|scope| {
        for _ in 1..threads {
            // Fewer threads give the same result.
            _ = thread::Builder::new().spawn_scoped(scope, || std::iter::from_fn(next).for_each(&work));
        }
        let done = std::iter::from_fn(next).map(&work).try_for_each(|()| tick());
        jobs.lock().map(|mut jobs| jobs.take()).ok();
        done
    })
}
