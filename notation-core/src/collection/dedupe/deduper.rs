//! Removes copies from a collection of any size.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;
use std::{io, mem};

use super::conflict::{Conflict, decode_conflicts};
use super::finder::{Candidate, DuplicateFinder, Duplicates};
use super::fingerprint::{Contents, Fingerprint, Grouping};
use super::groups::Groups;
use super::identity::Difference;
use super::store::{GameStore, Origin, StoreReader};
use crate::collection::sorter::{Sorted, Sorter};
use crate::options::ReadOptions;

const SORTER_BYTES: usize = 16 << 20;

/// Finds the games that are copies of others. The games wait in temporary files, and only a few
/// bytes for each are in memory.
///
/// Two games are one if the moves of one begin with all the moves of the other, the players' names
/// fit, no tag tells them apart (see [`Difference`]), and enough tags agree:
/// the shorter the game, the more it takes. From 60 plies on, one person's name may be spelled another way.
///
/// The copy with the most moves is kept; then the one with the most from an annotator, the most notes, a result,
/// the most in its tags; then the first. It gains each tag and note that only another copy has.
///
/// Lines of FEN or EPD are one if they have the same position, move counters and operations.
///
/// ```
/// use notation_core::Reader;
/// use notation_core::collection::{Deduper, Fingerprint};
///
/// let pgn = r#"[White "Ash,M"] [Black "Birch,T"] [Date "2024.03.05"]
///              1. f3? e5 2. g4 Qh4# 0-1
///              [White "Ash, Mira"] [Black "Birch, Tom"] [Date "2024.03.05"]
///              1. f3 e5 2. g4 {Oh no.} Qh4# 0-1"#;
/// let (mut reader, mut deduper) = (Reader::new(pgn.as_bytes()), Deduper::new());
/// while let Some(record) = reader.next_record() {
///     let record = record?;
///     deduper.push(&Fingerprint::from_record(&record)?, record.bytes())?;
/// }
/// let mut games = deduper.finish()?;
/// assert_eq!(games.next_game().unwrap()?.copy_of, Some(1));
/// assert!(games.next_game().unwrap()?.bytes().ends_with(b"1. f3 $2 e5 2. g4 {Oh no.} 2... Qh4# 0-1"));
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Debug)]
pub struct Deduper {
    store: GameStore,
    candidates: Sorter,
    entry: Vec<u8>,
    /// Each of a long game's keys for finding lookalikes, with its index.
    lookalike_keys: Vec<(u32, u32)>,
}

/// The games of a [`Deduper`], in the order in which they were added.
#[derive(Debug)]
pub struct Deduped {
    store: StoreReader,
    duplicates: Duplicates,
    unread: Range<usize>,
    game: Vec<u8>,
    changes: Sorted,
    /// The index of the next game that has a change, and that change.
    next_change: Option<(usize, Vec<u8>)>,
    change: Vec<u8>,
    conflicts: Vec<Conflict>,
}

/// One game of [`Deduped`], and whether it is a copy.
#[derive(Clone, Copy, Debug)]
pub struct DedupedGame<'a> {
    original: &'a [u8],
    enriched: Option<&'a [u8]>,
    /// Whether text in an older encoding had to become UTF-8, since the copies were not all in one encoding.
    pub is_recoded: bool,
    /// How many games were added before this one.
    pub index: usize,
    /// Whether it was added with a fingerprint.
    pub is_compared: bool,
    /// If this game is a copy, the [`index`](Self::index) of the one that is kept for it.
    pub copy_of: Option<usize>,
    /// If this game is a copy, its values that the kept game does not take.
    pub conflicts: &'a [Conflict],
    /// If this game is kept although another kept game has its moves and family names, the
    /// [`index`](Self::index) of that game and what keeps them apart. Of two such games, one names the other.
    pub near_miss_of: Option<(usize, Difference)>,
}

impl Deduper {
    /// A deduper with no games.
    pub fn new() -> Deduper {
        let store = GameStore::default();
        Deduper { candidates: new_sorter(&store), store, entry: Vec::new(), lookalike_keys: Vec::new() }
    }

    /// Where to put the temporary files, instead of the system's folder for them.
    #[must_use]
    pub fn temp_dir(mut self, folder: impl Into<Option<PathBuf>>) -> Deduper {
        self.store.temp_dir = folder.into();
        Deduper { candidates: new_sorter(&self.store), ..self }
    }

    /// The options with which the games are read, if not the usual ones. Copies that differ are read again.
    #[must_use]
    pub fn read_options(mut self, options: ReadOptions) -> Deduper {
        self.store.options = options;
        self
    }

    /// Adds a game, as [`Record::bytes`](crate::Record::bytes) gives it. With no bytes, games are only compared.
    pub fn push(&mut self, fingerprint: &Fingerprint, game: &[u8]) -> io::Result<()> {
        self.add(Origin::Input, fingerprint, game)
    }

    /// Adds a game that is kept elsewhere, in a master file, and was read with the usual options. It takes an
    /// [index](DedupedGame::index), but is not handed back. Its copies are removed, unless one has moves, a result or
    /// notes that the master lacks.
    pub fn push_master(&mut self, fingerprint: &Fingerprint, game: &[u8]) -> io::Result<()> {
        self.add(Origin::Master, fingerprint, game)
    }

    /// Adds bytes that are never taken for a copy, such as a broken game.
    pub fn push_unique(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.store.push(Origin::Uncompared, Contents::default(), bytes)
    }

    fn add(&mut self, origin: Origin, fingerprint: &Fingerprint, game: &[u8]) -> io::Result<()> {
        let index = self.store.origins.len();
        Candidate::encode(index, fingerprint, &mut self.entry, &mut self.candidates)?;
        if let Ok(index) = u32::try_from(index) {
            self.lookalike_keys.extend(fingerprint.lookalike_keys.iter().map(|&key| (key, index)));
        }
        self.store.push(origin, fingerprint.contents, game)
    }

    /// Ends the input and compares the games.
    pub fn finish(mut self) -> io::Result<Deduped> {
        let games = self.store.origins.len();
        let mut finder = DuplicateFinder::new(games);
        finder.compare(mem::take(&mut self.candidates))?;
        let respelled = self.long_lookalikes(&finder)?;
        finder.compare(respelled)?;

        let (mut duplicates, mut changes) = (finder.finish(), new_sorter(&self.store));
        Groups { store: &mut self.store, duplicates: &mut duplicates, changes: &mut changes }.settle_all()?;
        let mut changes = changes.finish()?;
        Ok(Deduped {
            store: self.store.into_reader()?,
            duplicates,
            unread: 0..games,
            game: Vec::new(),
            next_change: next_change(&mut changes)?,
            changes,
            change: Vec::new(),
            conflicts: Vec::new(),
        })
    }

    /// The long games that begin alike, share a player and are still apart, as candidates that need share no more.
    /// They are few, so reading them again is cheaper than sorting every game three times.
    fn long_lookalikes(&mut self, finder: &DuplicateFinder) -> io::Result<Sorter> {
        let (mut keys, mut candidates) = (mem::take(&mut self.lookalike_keys), new_sorter(&self.store));
        keys.retain(|&(_, index)| !finder.is_copy(index as usize));
        keys.sort_unstable();
        let alike = keys.chunk_by(|one, other| one.0 == other.0).filter(|alike| alike.len() > 1);
        for index in alike.flatten().map(|&(_, index)| index).collect::<BTreeSet<_>>() {
            let game = self.store.fetch(index as usize)?;
            if let Some(fingerprint) = game.read(|record| Fingerprint::new(record, Grouping::EitherPlayer).ok()) {
                Candidate::encode(index as usize, &fingerprint, &mut self.entry, &mut candidates)?;
            }
        }
        Ok(candidates)
    }
}

impl Default for Deduper {
    fn default() -> Deduper {
        Deduper::new()
    }
}

fn new_sorter(store: &GameStore) -> Sorter {
    Sorter::new().memory(SORTER_BYTES).temp_dir(store.temp_dir.clone())
}

fn next_change(changes: &mut Sorted) -> io::Result<Option<(usize, Vec<u8>)>> {
    let Some((index, change)) = changes.next_item().transpose()? else { return Ok(None) };
    Ok(Some((usize::from_be_bytes(index.try_into().map_err(io::Error::other)?), change.into())))
}

impl Deduped {
    /// The next game, or `None` after the last. An error comes from the temporary file, and is the end.
    pub fn next_game(&mut self) -> Option<io::Result<DedupedGame<'_>>> {
        let index = self.unread.find(|&index| self.store.origins[index] != Origin::Master)?;
        if let Err(error) = self.load(index) {
            self.unread = 0..0;
            return Some(Err(error));
        }
        let (is_recoded, enriched) = self.change.split_last().unzip();
        Some(Ok(DedupedGame {
            original: &self.game,
            enriched,
            is_recoded: is_recoded == Some(&1),
            index,
            is_compared: self.store.origins[index] == Origin::Input,
            copy_of: self.duplicates.copy_of(index),
            conflicts: &self.conflicts,
            near_miss_of: self.duplicates.near_miss_of(index),
        }))
    }

    fn load(&mut self, index: usize) -> io::Result<()> {
        self.change.clear();
        self.conflicts.clear();
        if let Some((_, change)) = self.next_change.take_if(|(changed, _)| *changed == index) {
            match self.duplicates.copy_of(index) {
                Some(_) => self.conflicts = decode_conflicts(&change)?,
                None => self.change = change,
            }
            self.next_change = next_change(&mut self.changes)?;
        }
        self.store.read(index, &mut self.game)
    }
}

impl<'a> DedupedGame<'a> {
    /// The game to write: the bytes that were added, with any tags and notes that it gains from its copies.
    ///
    /// A game that gains something has been read back, and found to hold what it and its copies did.
    pub fn bytes(&self) -> &'a [u8] {
        self.enriched.unwrap_or(self.original)
    }

    /// If the game has gained something, the bytes that were added.
    pub fn before_gains(&self) -> Option<&'a [u8]> {
        self.enriched.map(|_| self.original)
    }
}
