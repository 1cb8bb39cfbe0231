//! Finds copies by sorting games on their players and moves.
//!
//! In that order, games with the same moves are neighbours, and a game comes straight before the
//! games that continue it. So one pass, with a stack of the lines that lead to the current one,
//! meets every pair that could be one game.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek};
use std::path::{Path, PathBuf};

use super::evidence::Evidence;
use super::spool::{BUFFER_BYTES, read_bytes, temp_file, write_bytes};
use super::{Fingerprint, Sorter};

const SORTER_BYTES: usize = 16 << 20;

/// How many different games with the same players and moves are remembered. Without a bound, a long
/// engine match would take quadratic time. Exact copies are neighbours, and are always found.
const REMEMBERED: usize = 256;

/// Finds the games that are copies of others, in 8 bytes of memory a game and two temporary files.
///
/// Two games are one if the moves of one begin with all the moves of the other, the players' names
/// fit, no tag tells them apart (date, round, starting time, URL or result), and enough tags agree:
/// the shorter the game, the more it takes. The copy with the most moves is kept; then the one with
/// the most notes, a result, the most in its tags; then the first.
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
///     deduper.push(&Fingerprint::of(&record)?, record.bytes())?;
/// }
/// let mut games = deduper.finish()?;
/// assert!(matches!(games.next_game()?, Some((_, Some(1)))), "the first is a copy of the second");
/// assert!(matches!(games.next_game()?, Some((_, None))));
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
    /// By game, the game that is kept for it, which may be itself.
    originals: Vec<usize>,
    next: usize,
    game: Vec<u8>,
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
        for (players, evidence) in &fingerprint.readings {
            let entry = &mut self.entry;
            entry.clear();
            entry.extend(players.to_be_bytes());
            entry.extend_from_slice(&fingerprint.moves);
            entry.extend([0, 0]);
            entry.extend([!fingerprint.fullness, fingerprint.wording].map(u64::to_be_bytes).as_flattened());
            let key_len = entry.len();
            entry.extend([self.games, fingerprint.plies].map(usize::to_ne_bytes).as_flattened());
            entry.extend(evidence.to_bytes());
            self.sorter.push(&entry[..key_len], &entry[key_len..])?;
        }
        self.keep(game)
    }

    /// Adds a game that is never taken for a copy, such as a broken one.
    pub fn keep(&mut self, game: &[u8]) -> io::Result<()> {
        let spool = match &mut self.spool {
            Some(spool) => spool,
            None => self.spool.insert(temp_file(self.temp_dir.as_deref())?),
        };
        self.games += 1;
        write_bytes(spool, game)
    }

    /// Ends the input and compares the games.
    pub fn finish(self) -> io::Result<Deduped> {
        let mut sweep = Sweep { originals: (0..self.games).collect(), line: Vec::new(), stack: Vec::new() };
        let mut sorted = self.sorter.finish()?;
        while let Some((key, payload)) = sorted.next_item()? {
            let (line, game) = Candidate::read(key, payload).ok_or(io::ErrorKind::InvalidData)?;
            sweep.visit(line, game);
        }
        let rewind = |spool: BufWriter<File>| {
            let mut file = spool.into_inner().map_err(io::IntoInnerError::into_error)?;
            file.rewind().map(|()| BufReader::with_capacity(BUFFER_BYTES, file))
        };
        Ok(Deduped {
            spool: self.spool.map(rewind).transpose()?,
            originals: sweep.originals,
            next: 0,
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
    /// The next game's bytes and, if it is a copy, the index from 0 of the game that is kept for it.
    pub fn next_game(&mut self) -> io::Result<Option<(&[u8], Option<usize>)>> {
        let (Some(spool), Some(&(mut original))) = (&mut self.spool, self.originals.get(self.next)) else {
            return Ok(None);
        };
        if !read_bytes(spool, &mut self.game)? {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        // The game that was kept may have given way to a fuller one since.
        while self.originals[original] != original {
            original = self.originals[original];
        }
        self.next += 1;
        Ok(Some((&self.game, (original != self.next - 1).then_some(original))))
    }
}

/// A game that is kept so far.
struct Candidate {
    index: usize,
    plies: usize,
    /// Its fullness, inverted so that the fullest copy is met first.
    rank: [u8; 8],
    wording: [u8; 8],
    evidence: Evidence,
}

impl Candidate {
    /// Undoes [`Deduper::push`], and also gives the players and moves.
    fn read<'a>(key: &'a [u8], payload: &[u8]) -> Option<(&'a [u8], Candidate)> {
        let (key, &wording) = key.split_last_chunk()?;
        let (key, &rank) = key.split_last_chunk()?;
        let (&index, payload) = payload.split_first_chunk()?;
        let (&plies, evidence) = payload.split_first_chunk()?;
        let [index, plies] = [index, plies].map(usize::from_ne_bytes);
        let evidence = Evidence::from_bytes(evidence.try_into().ok()?);
        Some((key.strip_suffix(&[0, 0])?, Candidate { index, plies, rank, wording, evidence }))
    }
}

struct Sweep {
    originals: Vec<usize>,
    /// The players and moves of the last game.
    line: Vec<u8>,
    /// The lengths of the beginnings of `line` at which games have ended, with those games.
    stack: Vec<(usize, VecDeque<Candidate>)>,
}

impl Sweep {
    fn visit(&mut self, line: &[u8], mut game: Candidate) {
        // Under another reading of its names, a game may have been found to be a copy already.
        if self.originals[game.index] != game.index {
            return;
        }
        while self.stack.pop_if(|(len, _)| !line.starts_with(&self.line[..*len])).is_some() {}
        line.clone_into(&mut self.line);
        let mut equals = self.stack.pop_if(|(len, _)| *len == line.len()).map(|(_, games)| games).unwrap_or_default();

        let is_same = |kept: &&mut Candidate| {
            kept.wording == game.wording || kept.evidence.confirms(&game.evidence, game.plies, false)
        };
        if let Some(kept) = equals.iter_mut().rev().find(is_same) {
            kept.evidence.absorb(&game.evidence);
            if kept.rank == game.rank && game.index < kept.index {
                std::mem::swap(&mut kept.index, &mut game.index);
            }
            self.originals[game.index] = kept.index;
        } else {
            self.claim_cut_copies(&mut game);
            if equals.len() == REMEMBERED {
                equals.pop_front();
            }
            equals.push_back(game);
        }
        self.stack.push((line.len(), equals));
    }

    fn claim_cut_copies(&mut self, game: &mut Candidate) {
        for (_, shorter) in self.stack.iter_mut().rev() {
            shorter.retain(|cut| {
                let is_copy = game.evidence.confirms(&cut.evidence, cut.plies, true);
                if is_copy {
                    game.evidence.absorb(&cut.evidence);
                    self.originals[cut.index] = game.index;
                }
                !is_copy
            });
        }
    }
}

#[cfg(test)]
#[path = "dedupe_tests.rs"]
mod tests;
