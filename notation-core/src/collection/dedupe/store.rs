//! Holds the games in a temporary file until all have been compared.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use super::fingerprint::Contents;
use crate::collection::spool::{BUFFER_BYTES, temp_file};
use crate::options::ReadOptions;
use crate::record::Record;

/// How an item was added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Input,
    Master,
    /// It has no fingerprint, and may be any bytes.
    Uncompared,
}

#[derive(Debug, Default)]
pub(super) struct GameStore {
    pub temp_dir: Option<PathBuf>,
    /// How the games of the input were read.
    pub options: ReadOptions,
    pub origins: Vec<Origin>,
    file: Option<BufWriter<File>>,
    /// By game, where it ends in the file. Each is its [`Contents`] and then its bytes.
    ends: Vec<u64>,
}

/// A game that was fetched from the store.
pub(super) struct StoredGame {
    pub contents: Contents,
    pub bytes: Vec<u8>,
    options: ReadOptions,
}

/// Reads a store from its first game to its last.
#[derive(Debug)]
pub(super) struct StoreReader {
    pub origins: Vec<Origin>,
    file: Option<BufReader<File>>,
    ends: Vec<u64>,
    position: u64,
}

impl GameStore {
    pub fn push(&mut self, origin: Origin, contents: Contents, game: &[u8]) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(temp_file(self.temp_dir.as_deref())?),
        };
        file.write_all(contents.to_words().map(u64::to_ne_bytes).as_flattened())?;
        file.write_all(game)?;
        self.origins.push(origin);
        self.ends.push(self.ends.last().unwrap_or(&0) + (Contents::BYTES + game.len()) as u64);
        Ok(())
    }

    /// No game may be added after this call, which moves the file's cursor.
    pub fn fetch(&mut self, index: usize) -> io::Result<StoredGame> {
        let (file, start) = (self.file.as_mut().ok_or(io::ErrorKind::NotFound)?, start_of(index, &self.ends));
        let mut bytes = vec![0; (self.ends[index] - start) as usize];
        // Seeking a `BufWriter` flushes it.
        file.seek(SeekFrom::Start(start))?;
        file.get_mut().read_exact(&mut bytes)?;
        let words = bytes.as_chunks().0;
        let contents = Contents::from_words(std::array::from_fn(|word| u64::from_ne_bytes(words[word])));
        bytes.drain(..Contents::BYTES);
        let options = match self.origins[index] {
            Origin::Master => ReadOptions::new().max_depth(usize::MAX).max_game_bytes(self.options.max_game_bytes),
            _ => self.options.clone(),
        };
        Ok(StoredGame { contents, bytes, options })
    }

    pub fn into_reader(self) -> io::Result<StoreReader> {
        let rewind = |file: BufWriter<File>| {
            let mut file = file.into_inner().map_err(io::IntoInnerError::into_error)?;
            file.rewind().map(|()| BufReader::with_capacity(BUFFER_BYTES, file))
        };
        Ok(StoreReader {
            file: self.file.map(rewind).transpose()?,
            origins: self.origins,
            ends: self.ends,
            position: 0,
        })
    }
}

impl StoredGame {
    /// Parses the game again, and hands it to `work`.
    pub fn read<T>(&self, work: impl FnOnce(&Record<'_>) -> Option<T>) -> Option<T> {
        read_game(&self.bytes, &self.options, work)
    }
}

impl StoreReader {
    /// Each call must be for a later game.
    pub fn read(&mut self, index: usize, game: &mut Vec<u8>) -> io::Result<()> {
        let file = self.file.as_mut().ok_or(io::ErrorKind::NotFound)?;
        let start = start_of(index, &self.ends) + Contents::BYTES as u64;
        file.seek_relative((start - self.position) as i64)?;
        self.position = self.ends[index];
        game.resize((self.position - start) as usize, 0);
        file.read_exact(game)
    }
}

fn start_of(index: usize, ends: &[u64]) -> u64 {
    index.checked_sub(1).map_or(0, |previous| ends[previous])
}

/// Hands `work` the game in `bytes`; `None` unless they are exactly one game.
pub(crate) fn read_game<T>(
    bytes: &[u8],
    options: &ReadOptions,
    work: impl FnOnce(&Record<'_>) -> Option<T>,
) -> Option<T> {
    // The games of an input in UTF-16 or Shift JIS were turned into UTF-8 before they were stored.
    let encoding = options.encoding.filter(|_| str::from_utf8(bytes).is_err());
    let mut reader = ReadOptions { encoding, transcoded: None, shard: None, ..options.clone() }.from_reader(bytes);
    let record = reader.next_record()?.ok().filter(|record| record.bytes().trim_ascii() == bytes.trim_ascii())?;
    // The end of these bytes is not the end of the file that they came from, so the game is not cut off.
    work(&Record { ending: record.ending.before_more_input(), ..record })
}
