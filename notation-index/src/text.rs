//! Fetches the text of single games: from the file if it is plain, else from the index's own copy.

use std::cell::{Cell, OnceCell};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use notation_core::__private::index::GameOpener;
use notation_core::{ReadOptions, Record};

use crate::segment::{IndexedGame, Segment};

/// If games are asked for that lie this close, the file is read ahead by [`READ_AHEAD`].
const NEAR: u64 = 8 << 10;
const READ_AHEAD: u64 = 128 << 10;

/// A block of the copy is closed once it has this much text.
pub const BLOCK_BYTES: usize = 64 << 10;

/// No game is longer, and so no block is.
const LONGEST_TEXT: u64 = (1 << 30) + 2 * BLOCK_BYTES as u64;

#[cfg(feature = "zstd")]
pub fn pack(text: &[u8]) -> Vec<u8> {
    // With no room to compress, an empty block makes the index fail when it is read.
    zstd::bulk::compress(text, 1).unwrap_or_default()
}

#[cfg(not(feature = "zstd"))]
pub fn pack(text: &[u8]) -> Vec<u8> {
    text.into()
}

fn unpack(block: &[u8], text: &mut Vec<u8>) -> io::Result<usize> {
    #[cfg(feature = "zstd")]
    let block = zstd::Decoder::with_buffer(block)?;
    block.take(LONGEST_TEXT).read_to_end(text)
}

/// Reads the games of one segment, best in their order.
#[derive(Debug)]
pub struct TextReader {
    /// `None` if the segment has a copy.
    file: Option<Arc<Mutex<File>>>,
    options: ReadOptions,
    opener: Option<GameOpener>,
    buffer: Vec<u8>,
    /// The offset of the buffer's first byte.
    start: u64,
    has_failed: bool,
}

impl TextReader {
    pub fn new(file: Option<Arc<Mutex<File>>>, options: ReadOptions) -> TextReader {
        TextReader { file, options, opener: None, buffer: Vec::new(), start: 0, has_failed: false }
    }

    /// Whether a game could not be read, so that an empty one stood in for it. What came of that must be dropped.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    pub fn record(&mut self, segment: &Segment, game: usize) -> Record<'_> {
        let (place, origin) = segment.place(game);
        let offset =
            if self.file.is_some() { place.start.offset } else { segment.numbers(segment.copy_offsets).get(game) };
        let len = place.len.min(LONGEST_TEXT);
        let range = |start: u64| {
            let first = usize::try_from(offset.checked_sub(start)?).ok()?;
            Some(first..first.checked_add(len as usize)?)
        };
        if range(self.start).is_none_or(|range| range.end > self.buffer.len())
            && self.fill(segment, offset, len).is_err()
        {
            self.buffer.clear();
        }
        let bytes = range(self.start).and_then(|range| self.buffer.get(range)).unwrap_or_default();
        self.opener.get_or_insert_with(|| GameOpener::new(&self.options)).open(bytes, place, origin).unwrap_or_else(
            |empty| {
                self.has_failed = true;
                empty
            },
        )
    }

    fn fill(&mut self, segment: &Segment, offset: u64, len: u64) -> io::Result<usize> {
        let is_near = offset.abs_diff(self.start.saturating_add(self.buffer.len() as u64)) <= NEAR;
        self.buffer.clear();
        let Some(file) = &self.file else {
            let ends = segment.numbers(segment.block_ends);
            let block = ends.lower_bound(offset.saturating_add(1));
            self.start = ends.span(block).start as u64;
            return unpack(segment.list(segment.blocks).get(block), &mut self.buffer);
        };
        let (mut file, len) =
            (file.lock().unwrap_or_else(PoisonError::into_inner), len + READ_AHEAD * u64::from(is_near));
        self.start = file.seek(SeekFrom::Start(offset))?;
        self.buffer.reserve(len.min(2 * READ_AHEAD) as usize);
        (&*file).take(len).read_to_end(&mut self.buffer)
    }
}

/// A game that an index holds, whose text is read only if it is asked for.
#[allow(missing_debug_implementations)] // It would have to read the game.
pub struct LazyRecord<'a> {
    pub game: IndexedGame<'a>,
    reader: Cell<Option<&'a mut TextReader>>,
    record: OnceCell<Record<'a>>,
}

impl<'a> LazyRecord<'a> {
    #[inline]
    pub fn new(game: IndexedGame<'a>, reader: &'a mut TextReader) -> LazyRecord<'a> {
        LazyRecord { game, reader: Cell::new(Some(reader)), record: OnceCell::new() }
    }

    #[inline(never)]
    pub fn get(&self) -> &Record<'a> {
        self.record
            .get_or_init(|| self.reader.take().expect("it is read once").record(self.game.segment, self.game.game))
    }

    #[inline]
    pub fn if_read(&self) -> Option<&Record<'a>> {
        self.record.get()
    }
}
