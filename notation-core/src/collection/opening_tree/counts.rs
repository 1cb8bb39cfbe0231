//! Adds up the games for each move of each position, in memory while they fit and then on disk.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use foldhash::fast;

use super::options::TreeOptions;
use super::tally::{GameFacts, Tally};
use crate::chess::Move;
use crate::collection::sorter::{Sorted, Sorter};
use crate::collection::spool::temp_file;
use crate::search::position_id::PositionId;

/// What an entry takes at the worst moment, when the table has just grown.
const ENTRY_BYTES: usize = 64;

/// About how many counts in memory are looked at to find one position. A binary search would miss the cache at most steps.
const BUCKET_ENTRIES: usize = 4;

/// About how much of the file is read to find one position.
const BLOCK_BYTES: usize = 4 << 10;

/// The caller hears of progress after so many counts have been written to the file.
const COUNTS_BETWEEN_PROGRESS: usize = 1 << 16;

/// A [`PositionId`] with a move in its last 16 bits, so that the moves of a position sort side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct MoveKey(u64, u64);

impl MoveKey {
    #[inline]
    pub fn new(position: PositionId, played: Move) -> MoveKey {
        MoveKey(position.0, position.1 | u64::from(played.short_code()))
    }

    /// 64 bits that depend on both the position and the move.
    #[inline]
    pub fn mixed(self) -> u64 {
        self.0 ^ self.1
    }

    fn position(self) -> PositionId {
        PositionId(self.0, self.1 & !0xffff)
    }

    pub fn move_code(self) -> u16 {
        self.1 as u16
    }

    fn to_bytes(self) -> [u8; 16] {
        (u128::from(self.0) << 64 | u128::from(self.1)).to_be_bytes()
    }

    fn take_from(bytes: &mut &[u8]) -> Option<MoveKey> {
        let key;
        (key, *bytes) = bytes.split_first_chunk()?;
        let key = u128::from_be_bytes(*key);
        Some(MoveKey((key >> 64) as u64, key as u64))
    }
}

/// The games of one move. Past the first plies most moves have one, which needs no tally.
#[derive(Clone, Copy)]
pub(super) enum Games {
    One(GameFacts),
    /// An index into the tallies.
    Many(u32),
}

impl Games {
    fn tally(self, tallies: &[Tally]) -> Tally {
        match self {
            Games::One(game) => Tally::of(game),
            Games::Many(index) => tallies[index as usize],
        }
    }
}

pub(super) struct Counter {
    table: HashMap<MoveKey, Games, fast::FixedState>,
    tallies: Vec<Tally>,
    memory: usize,
    /// Takes the table whenever it is full.
    sorter: Sorter,
    has_spilled: bool,
    temp_dir: Option<PathBuf>,
}

/// The finished counts, in order of their keys.
pub(super) enum Counts {
    Memory {
        entries: Vec<(MoveKey, Games)>,
        tallies: Vec<Tally>,
        /// Where each [bucket](bucket_of) starts among the entries, and then their end.
        buckets: Vec<usize>,
    },
    /// Keys with their packed tallies, in blocks that hold whole positions. `blocks` has each one's last position and
    /// its end.
    Disk { file: File, blocks: Vec<(PositionId, u64)> },
}

impl Counter {
    pub fn new(options: &TreeOptions) -> Counter {
        Counter {
            table: HashMap::default(),
            tallies: Vec::new(),
            memory: options.memory / 4 * 3,
            sorter: Sorter::new().memory(options.memory / 4).temp_dir(options.temp_dir.clone()),
            has_spilled: false,
            temp_dir: options.temp_dir.clone(),
        }
    }

    pub fn add(&mut self, moves: &[MoveKey], game: GameFacts) -> io::Result<()> {
        for &key in moves {
            match self.table.entry(key) {
                Entry::Vacant(entry) => _ = entry.insert(Games::One(game)),
                Entry::Occupied(mut entry) => match *entry.get() {
                    Games::Many(index) => self.tallies[index as usize].add_game(game),
                    Games::One(first) => {
                        entry.insert(Games::Many(self.tallies.len() as u32));
                        let mut tally = Tally::of(first);
                        tally.add_game(game);
                        self.tallies.push(tally);
                    }
                },
            }
        }
        let bytes = self.table.len() * ENTRY_BYTES + 2 * size_of_val(&*self.tallies);
        if bytes > self.memory || self.tallies.len() > i32::MAX as usize { self.spill() } else { Ok(()) }
    }

    fn spill(&mut self) -> io::Result<()> {
        let mut packed = Vec::new();
        for (key, games) in self.table.drain() {
            packed.clear();
            games.tally(&self.tallies).pack(&mut packed);
            self.sorter.push(&key.to_bytes(), &packed)?;
        }
        self.tallies.clear();
        self.has_spilled = true;
        Ok(())
    }

    /// Ends the counting, and leaves out the moves with fewer than `min_games`.
    pub fn finish(mut self, min_games: u64, progress: &mut dyn FnMut() -> io::Result<()>) -> io::Result<Counts> {
        if self.has_spilled {
            self.spill()?;
            drop((self.table, self.tallies));
            progress()?;
            return write_sums(self.sorter.finish()?, min_games, self.temp_dir, progress);
        }
        let tallies = self.tallies;
        let mut entries = Vec::from_iter(self.table);
        entries.retain(|(_, games)| games.tally(&tallies).games() >= min_games);
        entries.sort_unstable_by_key(|&(key, _)| key);
        let (count, mut buckets) = (entries.len() / BUCKET_ENTRIES + 1, Vec::new());
        for (index, (key, _)) in entries.iter().enumerate() {
            buckets.resize(bucket_of(key.position(), count) + 1, index);
        }
        buckets.resize(count + 1, entries.len());
        Ok(Counts::Memory { entries, tallies, buckets })
    }
}

/// Which of so many equal ranges of ids a position is in. Ids are hashes, so each range has about as many.
fn bucket_of(position: PositionId, buckets: usize) -> usize {
    ((u128::from(position.0) * buckets as u128) >> 64) as usize
}

/// Adds up the tallies that a move got each time the table was spilled, and writes the sums to a file.
fn write_sums(
    mut sorted: Sorted,
    min_games: u64,
    temp_dir: Option<PathBuf>,
    progress: &mut dyn FnMut() -> io::Result<()>,
) -> io::Result<Counts> {
    let mut read = 0_usize;
    let mut next = || {
        read += 1;
        if read.is_multiple_of(COUNTS_BETWEEN_PROGRESS) {
            progress()?;
        }
        let item = sorted.next_item().transpose()?;
        io::Result::Ok(
            item.and_then(|(mut key, mut tally)| Some((MoveKey::take_from(&mut key)?, Tally::unpack(&mut tally)))),
        )
    };
    let (mut file, mut block, mut blocks, mut end) = (temp_file(temp_dir.as_deref())?, Vec::new(), Vec::new(), 0);
    let mut ahead = next()?;
    while let Some((key, mut sum)) = ahead {
        ahead = next()?;
        while let Some((_, more)) = ahead.filter(|&(other, _)| other == key) {
            sum.add(&more);
            ahead = next()?;
        }
        if sum.games() >= min_games {
            block.extend(key.to_bytes());
            sum.pack(&mut block);
        }
        if ahead.is_none_or(|(other, _)| block.len() >= BLOCK_BYTES && other.position() != key.position()) {
            file.write_all(&block)?;
            end += block.len() as u64;
            blocks.push((key.position(), end));
            block.clear();
        }
    }
    Ok(Counts::Disk { file: file.into_inner().map_err(io::IntoInnerError::into_error)?, blocks })
}

impl Counts {
    /// The [short code](Move::short_code) of each move of a position, with its tally.
    pub fn moves_of(&mut self, position: PositionId) -> io::Result<Vec<(u16, Tally)>> {
        let mut moves = Vec::new();
        match self {
            Counts::Memory { entries, tallies, buckets } => {
                let bucket = bucket_of(position, buckets.len() - 1);
                let own =
                    entries[buckets[bucket]..buckets[bucket + 1]].iter().filter(|(key, _)| key.position() == position);
                moves.extend(own.map(|(key, games)| (key.move_code(), games.tally(tallies))));
            }
            Counts::Disk { file, blocks } => {
                let index = blocks.partition_point(|&(last, _)| last < position);
                let start = index.checked_sub(1).map_or(0, |before| blocks[before].1);
                let mut block = vec![0; blocks.get(index).map_or(0, |&(_, end)| end - start) as usize];
                file.seek(SeekFrom::Start(start))?;
                file.read_exact(&mut block)?;
                let mut rest = &block[..];
                while let Some(key) = MoveKey::take_from(&mut rest).filter(|key| key.position() <= position) {
                    let tally = Tally::unpack(&mut rest);
                    moves.extend((key.position() == position).then_some((key.move_code(), tally)));
                }
            }
        }
        Ok(moves)
    }
}
