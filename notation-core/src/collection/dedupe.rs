use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::spool::{BUFFER_BYTES, read_bytes, temp_file, write_bytes};
use super::sweep::{Candidate, Sweep, Verdicts};
use super::{Fingerprint, Sorter};

const SORTER_BYTES: usize = 16 << 20;

/// Finds the games that are copies of others. The games wait in temporary files, and only a few
/// bytes for each are in memory.
///
/// Two games are one if the moves of one begin with all the moves of the other, the players' names
/// fit, no tag tells them apart (date, round, starting time, URL or result), and enough tags agree:
/// the shorter the game, the more it takes. The copy with the most moves is kept; then the one with
/// the most from an annotator, the most comments, a result, the most in its tags; then the first.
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
    games: usize,
    entry: Vec<u8>,
}

/// The games of a [`Deduper`], in the order in which they were added.
#[derive(Debug)]
pub struct Deduped {
    spool: Option<BufReader<File>>,
    verdicts: Verdicts,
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
}

impl Deduper {
    /// A deduper with no games.
    pub fn new() -> Deduper {
        Deduper { sorter: Sorter::new().memory(SORTER_BYTES), temp_dir: None, spool: None, games: 0, entry: Vec::new() }
    }

    /// Where to put the temporary files, instead of the system's folder for them.
    #[must_use]
    pub fn temp_dir(self, folder: impl AsRef<Path>) -> Deduper {
        Deduper { sorter: self.sorter.temp_dir(&folder), temp_dir: Some(folder.as_ref().to_owned()), ..self }
    }

    /// Adds a game. Its bytes are not looked at, only handed back.
    pub fn push(&mut self, fingerprint: &Fingerprint, game: &[u8]) -> io::Result<()> {
        for reading in &fingerprint.readings {
            self.entry.clear();
            let key_len = Candidate::write(self.games, fingerprint, reading, &mut self.entry);
            self.sorter.push(&self.entry[..key_len], &self.entry[key_len..])?;
        }
        self.push_unique(game)
    }

    /// Adds a game that is never taken for a copy, such as a broken one.
    pub fn push_unique(&mut self, game: &[u8]) -> io::Result<()> {
        let spool = match &mut self.spool {
            Some(spool) => spool,
            None => self.spool.insert(temp_file(self.temp_dir.as_deref())?),
        };
        self.games += 1;
        write_bytes(spool, game)
    }

    /// Ends the input and compares the games.
    pub fn finish(self) -> io::Result<Deduped> {
        let (mut sweep, mut sorted) = (Sweep::new(self.games), self.sorter.finish()?);
        while let Some(item) = sorted.next_item() {
            let (key, payload) = item?;
            let (line, game) = Candidate::read(key, payload).ok_or(io::ErrorKind::InvalidData)?;
            sweep.visit(line, game);
        }
        let rewind = |spool: BufWriter<File>| {
            let mut file = spool.into_inner().map_err(io::IntoInnerError::into_error)?;
            file.rewind().map(|()| BufReader::with_capacity(BUFFER_BYTES, file))
        };
        Ok(Deduped {
            spool: self.spool.map(rewind).transpose()?,
            verdicts: sweep.finish(),
            unread: 0..self.games,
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
        let index = self.unread.next()?;
        if let Err(error) = read_bytes(self.spool.as_mut()?, &mut self.game) {
            self.spool = None;
            return Some(Err(error));
        }
        let (copy_of, has_own_notes) = (self.verdicts.original(index), self.verdicts.has_own_remarks(index));
        Some(Ok(DedupedGame { bytes: &self.game, index, copy_of, has_own_notes }))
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

    /// Whether this is a copy with comments, NAGs or variations that differ from the fuller copy's,
    /// or with more clocks and evaluations, so that something may be lost with it.
    pub fn has_own_notes(&self) -> bool {
        self.has_own_notes
    }
}
