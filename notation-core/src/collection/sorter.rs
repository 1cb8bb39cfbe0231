//! An external merge sort over byte keys.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, mem, vec};

use super::spool::{read_bytes, temp_file, write_bytes};

/// Sorts any amount of data in a fixed amount of memory. Items with equal keys keep their order.
///
/// What does not fit goes to one temporary file, which is gone when the process ends. Keys are
/// compared as bytes, so numbers go in big-endian.
///
/// ```
/// let mut sorter = notation_core::collection::Sorter::new();
/// sorter.push(b"b", b"second")?;
/// sorter.push(b"a", b"first")?;
/// assert_eq!(sorter.finish()?.next_item()?, Some((&b"a"[..], &b"first"[..])));
/// # Ok::<(), std::io::Error>(())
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
    start: usize,
    key_end: usize,
    end: usize,
}

/// The items of a [`Sorter`], in order.
pub struct Sorted(Source);

enum Source {
    Memory { bytes: Vec<u8>, items: vec::IntoIter<Item> },
    Disk(Merge),
}

struct Merge {
    runs: Vec<BufReader<Section>>,
    /// The next key of each run. Of equal keys the earlier run's comes first, which keeps the order.
    heads: BinaryHeap<Reverse<(Vec<u8>, usize)>>,
    key: Vec<u8>,
    payload: Vec<u8>,
}

/// A part of a file that other readers share, so that any number of runs needs one descriptor.
struct Section {
    file: Arc<File>,
    unread: Range<u64>,
}

impl Sorter {
    /// A sorter that holds up to 128 MiB in memory.
    pub fn new() -> Sorter {
        Sorter {
            memory: 128 << 20,
            temp_dir: None,
            bytes: Vec::new(),
            items: Vec::new(),
            spill: None,
            runs: Vec::new(),
        }
    }

    /// How many bytes to hold before spilling to disk; 64 KiB at the least.
    #[must_use]
    pub fn memory(mut self, bytes: usize) -> Sorter {
        self.memory = bytes.max(64 << 10);
        self
    }

    /// Where to put the temporary file, instead of the system's folder for them.
    #[must_use]
    pub fn temp_dir(mut self, folder: impl AsRef<Path>) -> Sorter {
        self.temp_dir = Some(folder.as_ref().to_owned());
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
        self.items.push(Item { start, key_end: start + key.len(), end: start + size });
        Ok(())
    }

    /// Ends the input.
    pub fn finish(mut self) -> io::Result<Sorted> {
        if self.spill.is_some() {
            self.spill_run()?;
        }
        let Some(spill) = self.spill.take() else {
            self.sort();
            return Ok(Sorted(Source::Memory { bytes: self.bytes, items: self.items.into_iter() }));
        };
        drop((self.bytes, self.items));
        let file = Arc::new(spill.into_inner().map_err(io::IntoInnerError::into_error)?);
        let buffer = (self.memory / self.runs.len()).clamp(4 << 10, 256 << 10);
        let mut merge = Merge { runs: Vec::new(), heads: BinaryHeap::new(), key: Vec::new(), payload: Vec::new() };
        for (index, unread) in self.runs.into_iter().enumerate() {
            let mut run = BufReader::with_capacity(buffer, Section { file: Arc::clone(&file), unread });
            let mut key = Vec::new();
            if read_bytes(&mut run, &mut key)? {
                merge.heads.push(Reverse((key, index)));
            }
            merge.runs.push(run);
        }
        Ok(Sorted(Source::Disk(merge)))
    }

    fn sort(&mut self) {
        let key = |item: &Item| (&self.bytes[item.start..item.key_end], item.start, item.end);
        self.items.sort_unstable_by(|a, b| key(a).cmp(&key(b)));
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
    /// The next key and its payload.
    pub fn next_item(&mut self) -> io::Result<Option<(&[u8], &[u8])>> {
        match &mut self.0 {
            Source::Memory { bytes, items } => {
                Ok(items.next().map(|item| bytes[item.start..item.end].split_at(item.key_end - item.start)))
            }
            Source::Disk(Merge { runs, heads, key, payload }) => {
                let Some(mut head) = heads.peek_mut() else { return Ok(None) };
                let Reverse((next_key, run)) = &mut *head;
                mem::swap(key, next_key);
                read_bytes(&mut runs[*run], payload)?;
                if !read_bytes(&mut runs[*run], next_key)? {
                    PeekMut::pop(head);
                }
                Ok(Some((key, payload)))
            }
        }
    }
}

impl Read for Section {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = &*self.file;
        file.seek(SeekFrom::Start(self.unread.start))?;
        let read = file.take(self.unread.end - self.unread.start).read(buffer)?;
        self.unread.start += read as u64;
        Ok(read)
    }
}

impl fmt::Debug for Sorter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sorter").field("memory", &self.memory).field("runs", &self.runs.len()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Sorted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sorted").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_is_stable_in_memory_and_on_disk() {
        let items: Vec<_> = (0..30_000u32).map(|n| (vec![(n * 7 % 5) as u8; n as usize % 3], n.to_string())).collect();
        let mut expected = items.clone();
        expected.sort_by(|a, b| a.0.cmp(&b.0));
        for (memory, spills) in [(0, true), (usize::MAX, false)] {
            let mut sorter = Sorter::new().memory(memory);
            items.iter().for_each(|(key, payload)| sorter.push(key, payload.as_bytes()).unwrap());
            assert_eq!(sorter.runs.len() > 1, spills);
            let mut sorted = sorter.finish().unwrap();
            for (key, payload) in &expected {
                assert_eq!(sorted.next_item().unwrap(), Some((&key[..], payload.as_bytes())));
            }
            assert_eq!(sorted.next_item().unwrap(), None);
        }
    }
}
