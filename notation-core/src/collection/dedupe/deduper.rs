//! Removes copies from a collection of any size.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::finder::{Candidate, DuplicateFinder, Duplicates};
use super::fingerprint::Fingerprint;
use super::identity::Difference;
use super::master::{Extent, prefer_master};
use super::note_store::NoteStore;
use crate::collection::sorter::Sorter;
use crate::collection::spool::{BUFFER_BYTES, read_bytes, temp_file, write_bytes};

const SORTER_BYTES: usize = 16 << 20;

/// Finds the games that are copies of others. The games wait in temporary files, and only a few
/// bytes for each are in memory.
///
/// Two games are one if the moves of one begin with all the moves of the other, the players' names
/// fit, no tag tells them apart (see [`Difference`]), and enough tags agree:
/// the shorter the game, the more it takes. The copy with the most moves is kept; then the one with
/// the most from an annotator, the most notes, a result, the most in its tags; then the first.
/// Lines of FEN or EPD are one if they have the same position, move counters and operations.
///
/// ```
/// use notation_core::Reader;
/// use notation_core::collection::{Deduper, Fingerprint};
///
/// let pgn = r#"[White "Ash,M"] [Black "Birch,T"] [Date "2024.03.05"]
///              1. f3 e5 2. g4 Qh4# 0-1
///              [White "Ash, Mira"] [Black "Birch, Tom"] [Date "2024.03.05"]
///              1. f3 e5 2. g4 {Oh no.} Qh4# 0-1"#;
/// let (mut reader, mut deduper) = (Reader::new(pgn.as_bytes()), Deduper::new());
/// while let Some(record) = reader.next_record() {
///     let record = record?;
///     deduper.push(&Fingerprint::from_record(&record)?, record.bytes())?;
/// }
/// let mut games = deduper.finish()?;
/// assert_eq!(games.next_game().unwrap()?.copy_of(), Some(1));
/// assert_eq!(games.next_game().unwrap()?.copy_of(), None);
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Debug)]
pub struct Deduper {
    sorter: Sorter,
    temp_dir: Option<PathBuf>,
    spool: Option<BufWriter<File>>,
    notes: NoteStore,
    extents: Vec<Extent>,
    entry: Vec<u8>,
}

/// The games of a [`Deduper`], in the order in which they were added.
#[derive(Debug)]
pub struct Deduped {
    spool: Option<BufReader<File>>,
    duplicates: Duplicates,
    notes: NoteStore,
    extents: Vec<Extent>,
    unread: Range<usize>,
    game: Vec<u8>,
}

/// One game of [`Deduped`], and whether it is a copy.
#[derive(Clone, Copy, Debug)]
pub struct DedupedGame<'a> {
    bytes: &'a [u8],
    index: usize,
    copy_of: Option<usize>,
    has_own_notes: bool,
    near_miss_of: Option<(usize, Difference)>,
}

impl Deduper {
    /// A deduper with no games.
    pub fn new() -> Deduper {
        Deduper {
            sorter: Sorter::new().memory(SORTER_BYTES),
            temp_dir: None,
            spool: None,
            notes: NoteStore::default(),
            extents: Vec::new(),
            entry: Vec::new(),
        }
    }

    /// Where to put the temporary files, instead of the system's folder for them.
    #[must_use]
    pub fn temp_dir(self, folder: impl AsRef<Path>) -> Deduper {
        Deduper { sorter: self.sorter.temp_dir(&folder), temp_dir: Some(folder.as_ref().to_owned()), ..self }
    }

    /// Adds a game. Its bytes are not looked at, only handed back.
    pub fn push(&mut self, fingerprint: &Fingerprint, game: &[u8]) -> io::Result<()> {
        self.index(fingerprint)?;
        self.store(Some(game), &fingerprint.notes, Extent::of(fingerprint, false))
    }

    /// Adds a game that is kept elsewhere, in a master file. It takes an [index](DedupedGame::index), but is not
    /// handed back. Another copy of it is removed, unless that has moves, a result or notes that this one lacks.
    pub fn push_master(&mut self, fingerprint: &Fingerprint) -> io::Result<()> {
        self.index(fingerprint)?;
        self.store(None, &fingerprint.notes, Extent::of(fingerprint, true))
    }

    fn index(&mut self, fingerprint: &Fingerprint) -> io::Result<()> {
        for identity in &fingerprint.identities {
            self.entry.clear();
            let key_len = Candidate::encode(self.extents.len(), fingerprint, identity, &mut self.entry);
            self.sorter.push(&self.entry[..key_len], &self.entry[key_len..])?;
        }
        Ok(())
    }

    /// Adds a game that is never taken for a copy, such as a broken one.
    pub fn push_unique(&mut self, game: &[u8]) -> io::Result<()> {
        self.store(Some(game), &[], Extent::default())
    }

    fn store(&mut self, game: Option<&[u8]>, notes: &[[u8; 8]], extent: Extent) -> io::Result<()> {
        let spool = match &mut self.spool {
            Some(spool) => spool,
            None => self.spool.insert(temp_file(self.temp_dir.as_deref())?),
        };
        self.notes.push(notes, self.temp_dir.as_deref())?;
        self.extents.push(extent);
        game.map_or(Ok(()), |game| write_bytes(spool, game))
    }

    /// Ends the input and compares the games.
    pub fn finish(mut self) -> io::Result<Deduped> {
        let (mut finder, mut sorted) = (DuplicateFinder::new(self.extents.len()), self.sorter.finish()?);
        while let Some(item) = sorted.next_item() {
            let (key, payload) = item?;
            let (line, game) = Candidate::decode(key, payload).ok_or(io::ErrorKind::InvalidData)?;
            finder.push(line, game);
        }
        let mut duplicates = finder.finish();
        prefer_master(&mut duplicates, &self.extents, &mut self.notes)?;
        let rewind = |spool: BufWriter<File>| {
            let mut file = spool.into_inner().map_err(io::IntoInnerError::into_error)?;
            file.rewind().map(|()| BufReader::with_capacity(BUFFER_BYTES, file))
        };
        Ok(Deduped {
            spool: self.spool.map(rewind).transpose()?,
            duplicates,
            notes: self.notes,
            unread: 0..self.extents.len(),
            extents: self.extents,
            game: Vec::new(),
        })
    }
}

impl Default for Deduper {
    fn default() -> Deduper {
        Deduper::new()
    }
}

impl Deduped {
    /// The next game, or `None` after the last. An error comes from the temporary file, and is the end.
    pub fn next_game(&mut self) -> Option<io::Result<DedupedGame<'_>>> {
        let index = self.unread.find(|&index| !self.extents[index].is_master())?;
        let (copy_of, near_miss_of) = (self.duplicates.copy_of(index), self.duplicates.near_miss_of(index));
        let has_own_notes = read_bytes(self.spool.as_mut()?, &mut self.game)
            .and_then(|()| copy_of.map_or(Ok(false), |kept| self.notes.has_own_notes(index, kept)))
            .inspect_err(|_| self.spool = None);
        let bytes = &self.game;
        Some(has_own_notes.map(|has_own_notes| DedupedGame { bytes, index, copy_of, has_own_notes, near_miss_of }))
    }
}

impl<'a> DedupedGame<'a> {
    /// The bytes that were added.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// How many games were added before this one.
    pub fn index(&self) -> usize {
        self.index
    }

    /// If this game is a copy, the [`index`](Self::index) of the one that is kept for it.
    pub fn copy_of(&self) -> Option<usize> {
        self.copy_of
    }

    /// Whether this is a copy with a note that the kept game lacks at the same place: a comment,
    /// a command such as a clock, a NAG, a variation or a `%` line.
    pub fn has_own_notes(&self) -> bool {
        self.has_own_notes
    }

    /// If this game is kept although another kept game has its moves and family names, the
    /// [`index`](Self::index) of that game and what keeps them apart. Of two such games, one names the other.
    pub fn near_miss_of(&self) -> Option<(usize, Difference)> {
        self.near_miss_of
    }
}
