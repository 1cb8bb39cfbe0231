//! An external merge sort over byte keys.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::{mem, vec};

use super::spool::{read_bytes, temp_file, write_bytes};
use crate::input::file::{FileRange, SharedFile};

const USUAL_MEMORY: usize = 128 << 20;

/// Sorts any amount of data in a fixed amount of memory. Items with equal keys keep their order.
///
/// What does not fit goes to one temporary file, which is gone when the process ends. Keys are
/// compared as bytes, so numbers go in big-endian.
///
/// ```
/// use notation_core::{Reader, collection::Sorter};
///
/// let pgn = "[WhiteElo \"2100\"]\n1. e4 *\n\n[WhiteElo \"950\"]\n1. d4 *";
/// let (mut reader, mut sorter) = (Reader::new(pgn.as_bytes()), Sorter::new());
/// while let Some(record) = reader.next_record() {
///     let record = record?;
///     let rating: u16 = record.tag("WhiteElo").and_then(|tag| tag.parse().ok()).unwrap_or(u16::MAX);
///     sorter.push(&rating.to_be_bytes(), record.bytes())?;
/// }
/// let mut sorted = sorter.finish()?;
/// let (_, weakest) = sorted.next_item().unwrap()?;
/// assert!(weakest.ends_with(b"1. d4 *"));
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
pub struct Sorter {
    memory: usize,
    temp_dir: Option<PathBuf>,
    bytes: Vec<u8>,
    items: Vec<Item>,
    spill: Option<BufWriter<File>>,
    /// Where each sorted run lies in the spill file.
    runs: Vec<Range<u64>>,
}

/// Where a key and the payload after it lie in memory.
struct Item {
    /// The first bytes of the key, which settle most comparisons without a look into memory.
    prefix: u64,
    start: usize,
    key_end: usize,
    end: usize,
}

/// The items of a [`Sorter`], in order.
pub struct Sorted(RunReader);

enum RunReader {
    Memory { bytes: Vec<u8>, items: vec::IntoIter<Item> },
    Disk(Merge),
}

struct Merge {
    runs: Vec<BufReader<FileRange>>,
    /// The next key of each run. Of equal keys the earlier run's comes first, which keeps the order.
    heads: BinaryHeap<Reverse<(Vec<u8>, usize)>>,
    key: Vec<u8>,
    payload: Vec<u8>,
}

impl Sorter {
    /// A sorter that holds up to 128 MiB in memory.
    pub fn new() -> Sorter {
        Sorter {
            memory: USUAL_MEMORY,
            temp_dir: None,
            bytes: Vec::new(),
            items: Vec::new(),
            spill: None,
            runs: Vec::new(),
        }
    }

    /// How many bytes to hold before spilling to disk; 64 KiB at the least.
    #[must_use]
    pub fn memory(mut self, bytes: impl Into<Option<usize>>) -> Sorter {
        self.memory = bytes.into().unwrap_or(USUAL_MEMORY).max(64 << 10);
        self
    }

    /// Where to put the temporary file, instead of the system's folder for them.
    #[must_use]
    pub fn temp_dir(mut self, folder: impl Into<Option<PathBuf>>) -> Sorter {
        self.temp_dir = folder.into();
        self
    }

    /// Adds an item.
    pub fn push(&mut self, key: &[u8], payload: &[u8]) -> io::Result<()> {
        let size = key.len() + payload.len();
        // The index counts double, because a vector may hold as much again in reserve.
        if self.bytes.len() + size + 2 * size_of_val(&*self.items) > self.memory && !self.items.is_empty() {
            self.spill_run()?;
        }
        let start = self.bytes.len();
        if start + size > self.bytes.capacity() {
            self.bytes.reserve_exact(start.min(self.memory.saturating_sub(start)).max(size));
        }
        self.bytes.extend_from_slice(key);
        self.bytes.extend_from_slice(payload);
        let prefix = u64::from_be_bytes(std::array::from_fn(|index| key.get(index).copied().unwrap_or(0)));
        self.items.push(Item { prefix, start, key_end: start + key.len(), end: start + size });
        Ok(())
    }

    /// Ends the input.
    pub fn finish(mut self) -> io::Result<Sorted> {
        if self.spill.is_some() && !self.items.is_empty() {
            self.spill_run()?;
        }
        let Some(spill) = self.spill.take() else {
            self.sort();
            return Ok(Sorted(RunReader::Memory { bytes: self.bytes, items: self.items.into_iter() }));
        };
        drop((self.bytes, self.items));
        let file = SharedFile::new(spill.into_inner().map_err(io::IntoInnerError::into_error)?);
        let buffer = (self.memory / self.runs.len()).clamp(4 << 10, 256 << 10);
        let mut merge = Merge { runs: Vec::new(), heads: BinaryHeap::new(), key: Vec::new(), payload: Vec::new() };
        for (index, unread) in self.runs.into_iter().enumerate() {
            let mut run = BufReader::with_capacity(buffer, file.range(unread));
            let mut key = Vec::new();
            read_bytes(&mut run, &mut key)?;
            merge.heads.push(Reverse((key, index)));
            merge.runs.push(run);
        }
        Ok(Sorted(RunReader::Disk(merge)))
    }

    fn sort(&mut self) {
        let key = |item: &Item| (&self.bytes[item.start..item.key_end], item.start, item.end);
        self.items.sort_unstable_by(|a, b| a.prefix.cmp(&b.prefix).then_with(|| key(a).cmp(&key(b))));
    }

    fn spill_run(&mut self) -> io::Result<()> {
        self.sort();
        let spill = match &mut self.spill {
            Some(spill) => spill,
            None => self.spill.insert(temp_file(self.temp_dir.as_deref())?),
        };
        for item in self.items.drain(..) {
            write_bytes(spill, &self.bytes[item.start..item.key_end])?;
            write_bytes(spill, &self.bytes[item.key_end..item.end])?;
        }
        spill.flush()?;
        self.runs.push(self.runs.last().map_or(0, |run| run.end)..spill.stream_position()?);
        self.bytes.clear();
        Ok(())
    }
}

impl Default for Sorter {
    fn default() -> Sorter {
        Sorter::new()
    }
}

impl Sorted {
    /// The next key and its payload, or `None` after the last. An error comes from the temporary
    /// file, and is the end.
    pub fn next_item(&mut self) -> Option<io::Result<(&[u8], &[u8])>> {
        match &mut self.0 {
            RunReader::Memory { bytes, items } => {
                items.next().map(|item| Ok(bytes[item.start..item.end].split_at(item.key_end - item.start)))
            }
            RunReader::Disk(merge) => match merge.advance() {
                Ok(has_item) => has_item.then_some(Ok((&merge.key, &merge.payload))),
                Err(error) => {
                    merge.heads.clear();
                    Some(Err(error))
                }
            },
        }
    }
}

impl Merge {
    /// Moves the least item into `key` and `payload`, if one is left.
    fn advance(&mut self) -> io::Result<bool> {
        let Some(mut head) = self.heads.peek_mut() else { return Ok(false) };
        let Reverse((next_key, run)) = &mut *head;
        let run = &mut self.runs[*run];
        mem::swap(&mut self.key, next_key);
        read_bytes(run, &mut self.payload)?;
        if run.fill_buf()?.is_empty() {
            PeekMut::pop(head);
        } else {
            read_bytes(run, next_key)?;
        }
        Ok(true)
    }
}

crate::text::debug_fields!(Sorter { memory });

crate::text::debug_fields!(Sorted {});
