//! Streams games into users' types.

use std::cell::RefCell;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::marker::PhantomData;
use std::ops::Deref;
use std::path::Path;

use notation_core::{Diagnostic, Encoding, PieceLetters, Progress, ReadOptions, Shard};
use serde::de::{Deserialize, DeserializeOwned};

use crate::Result;
use crate::de::{FromRecord, GameDecoder, GameDeserializer, forward_to_run};
use crate::error::SerdeResult;

/// The options of a [`Reader`].
///
/// ```
/// use notation_serde::{PieceLetters, ReaderBuilder};
///
/// #[derive(serde::Deserialize)]
/// struct Game {
///     moves: String,
/// }
///
/// let reader = ReaderBuilder::new().pieces(PieceLetters::German).replay(true).from_reader("1. Sg1f3 *".as_bytes());
/// assert_eq!(reader.deserialize::<Game>().next().unwrap()?.moves, "Nf3");
/// # Ok::<(), notation_serde::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ReaderBuilder {
    options: ReadOptions,
    replay: bool,
}

impl ReaderBuilder {
    /// The defaults: detect the encoding, English piece letters, 64 MiB a game, 256 nested variations.
    pub fn new() -> ReaderBuilder {
        ReaderBuilder::default()
    }

    /// Plays every game's main line whatever the fields, so that an illegal move is always an error
    /// and `moves` is canonical SAN.
    pub fn replay(self, replay: bool) -> ReaderBuilder {
        ReaderBuilder { replay, ..self }
    }

    /// Reads all text in this encoding, with no guessing.
    pub fn encoding(self, encoding: Encoding) -> ReaderBuilder {
        ReaderBuilder { options: self.options.encoding(encoding), ..self }
    }

    /// Reads the piece letters of another language.
    pub fn pieces(self, pieces: PieceLetters) -> ReaderBuilder {
        ReaderBuilder { options: self.options.pieces(pieces), ..self }
    }

    /// Reads `[%eval]` as being from the side of the player who moved, as some programs write it.
    pub fn mover_evals(self, mover_evals: bool) -> ReaderBuilder {
        ReaderBuilder { options: self.options.mover_evals(mover_evals), ..self }
    }

    /// Refuses a game that is longer than this. The limit cannot exceed 1 GiB.
    pub fn max_game_bytes(self, bytes: usize) -> ReaderBuilder {
        ReaderBuilder { options: self.options.max_game_bytes(bytes), ..self }
    }

    /// Refuses a game whose variations are nested deeper than this. The limit cannot exceed 1,000.
    pub fn max_depth(self, depth: usize) -> ReaderBuilder {
        ReaderBuilder { options: self.options.max_depth(depth), ..self }
    }

    /// Reads only one share of a plain or pzstd file, which must be opened by its path.
    ///
    /// Game numbers, lines and offsets then count from the start of the share.
    pub fn shard(self, shard: Shard) -> ReaderBuilder {
        ReaderBuilder { options: self.options.shard(shard), ..self }
    }

    /// Names the input in errors. A file's name is its path unless this is set.
    pub fn name(self, name: impl Into<String>) -> ReaderBuilder {
        ReaderBuilder { options: self.options.name(name), ..self }
    }

    /// Reads from any source of bytes, which needs no buffering of its own.
    pub fn from_reader<R: Read>(&self, reader: R) -> Reader<R> {
        self.wrap(self.options.from_reader(reader))
    }

    /// Opens a file.
    pub fn from_path(&self, path: impl AsRef<Path>) -> Result<Reader<File>> {
        self.options.from_path(path).map(|records| self.wrap(records))
    }

    fn wrap<R>(&self, records: notation_core::Reader<R>) -> Reader<R> {
        Reader { records, decoder: RefCell::new(GameDecoder::new(self.replay)) }
    }
}

/// Reads games one at a time, in memory that depends only on the largest game.
///
/// It decompresses zstd, gzip, bzip2 and zip, and decodes UTF-16 and legacy text. It goes on past a
/// broken game and ends after an I/O error. A [`ReaderBuilder`] makes one with other options.
///
/// ```
/// #[derive(serde::Deserialize)]
/// struct Game {
///     final_fen: String,
/// }
///
/// let reader = notation_serde::Reader::new("1. e5 *\n\n1. e4 *".as_bytes());
/// let games: Vec<_> = reader.deserialize::<Game>().collect();
/// assert!(games[0].is_err() && games[1].is_ok());
/// ```
pub struct Reader<R> {
    pub(crate) records: notation_core::Reader<R>,
    pub(crate) decoder: RefCell<GameDecoder>,
}

impl Reader<File> {
    /// Opens a file with the default options.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Reader<File>> {
        ReaderBuilder::new().from_path(path)
    }
}

impl<R: Read> Reader<R> {
    /// Reads with the default options from any source of bytes, which needs no buffering of its own.
    pub fn new(reader: R) -> Reader<R> {
        ReaderBuilder::new().from_reader(reader)
    }

    /// An iterator over the games, in which an error costs one game.
    pub fn deserialize<T: DeserializeOwned>(self) -> Games<R, T> {
        Games { reader: self, item: PhantomData }
    }

    /// The next game, still unread, for a struct that borrows or a program that picks its games.
    ///
    /// ```
    /// #[derive(serde::Deserialize)]
    /// struct Players<'a> {
    ///     white: &'a str,
    /// }
    ///
    /// let mut reader = notation_serde::Reader::new("[White \"Ash\"] *".as_bytes());
    /// while let Some(record) = reader.next_record() {
    ///     let players: Players = record?.deserialize()?;
    ///     assert_eq!(players.white, "Ash");
    /// }
    /// # Ok::<(), notation_serde::Error>(())
    /// ```
    #[inline]
    pub fn next_record(&mut self) -> Option<Result<Record<'_>>> {
        Some(self.records.next_record()?.map(|record| Record { record, decoder: &self.decoder }))
    }

    /// The warnings about the last game, and about any free text before it.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.records.warnings()
    }

    /// A handle that tells how far reading has come.
    pub fn progress(&self) -> Progress {
        self.records.progress()
    }
}

/// One game, split from its input but not yet read. It derefs to the core's record, which has its
/// number, line, text and tags.
///
/// It is also a serde deserializer of its one game, with the rules of [`Deserializer`](crate::Deserializer).
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub(crate) record: notation_core::Record<'a>,
    pub(crate) decoder: &'a RefCell<GameDecoder>,
}

impl<'a> Record<'a> {
    /// Reads the game, as often and into as many types as wanted. Any tag can be borrowed.
    #[inline]
    pub fn deserialize<T: Deserialize<'a>>(&self) -> Result<T> {
        self.decoder.borrow_mut().deserialize(&self.record)
    }

    fn run<T>(self, read: impl FnOnce(GameDeserializer<'_, 'a, FromRecord>) -> SerdeResult<T>) -> Result<T> {
        let mut decoder = self.decoder.borrow_mut();
        let game = GameDeserializer { record: &self.record, borrow_from: FromRecord, decoder: decoder.external() };
        read(game).map_err(|error| error.at_game(&self.record))
    }
}

impl<'de> serde::Deserializer<'de> for Record<'de> {
    type Error = Diagnostic;

    forward_to_run!();
}

impl<'a> Deref for Record<'a> {
    type Target = notation_core::Record<'a>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.record
    }
}

/// The iterator of [`Reader::deserialize`].
#[must_use]
pub struct Games<R, T> {
    reader: Reader<R>,
    item: PhantomData<fn() -> T>,
}

impl<R: Read, T> Games<R, T> {
    /// The warnings about the last game, and about any free text before it.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.reader.warnings()
    }
}

impl<R: Read, T: DeserializeOwned> Iterator for Games<R, T> {
    type Item = Result<T>;

    #[inline]
    fn next(&mut self) -> Option<Result<T>> {
        let Reader { records, decoder } = &mut self.reader;
        Some(records.next_record()?.and_then(|record| decoder.get_mut().deserialize(&record)))
    }
}

notation_core::debug_fields!(Reader<R> { records });

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.record.fmt(f)
    }
}

notation_core::debug_fields!(Games < R, T > { reader });
