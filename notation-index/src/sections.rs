//! The layout of a segment's file: arrays of numbers, one after another, and at the end a table of them.
//!
//! Each array stores its numbers less the smallest, in as few bytes as the largest then needs. Reading never fails:
//! what lies outside an array reads as 0 or as empty, so a damaged file cannot cause a panic.

use std::io::{self, Write};
use std::ops::Range;

/// An array's entry in the table is four numbers of 8 bytes.
const ENTRY_BYTES: usize = 32;

/// Equal numbers take no room, so the file's size does not limit how many there are.
const MOST_EQUAL_NUMBERS: usize = 1 << 24;

/// Where an array is in its file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Section {
    start: usize,
    len: usize,
    width: usize,
    base: u64,
}

/// Where a list of byte strings is.
#[derive(Clone, Copy, Debug, Default)]
pub struct ListSection {
    ends: Section,
    bytes: Section,
}

/// A list of byte strings that is being made.
#[derive(Clone, Debug, Default)]
pub struct ListBuilder {
    ends: Vec<u64>,
    /// Append an item here, and then call [`ListBuilder::end_item`].
    pub bytes: Vec<u8>,
}

impl ListBuilder {
    #[inline]
    pub fn end_item(&mut self) {
        self.ends.push(self.bytes.len() as u64);
    }

    #[inline]
    pub fn push(&mut self, item: &[u8]) {
        self.bytes.extend_from_slice(item);
        self.end_item();
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        &self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before]) as usize..self.ends[index] as usize]
    }
}

/// Writes the arrays of a file in turn.
pub struct SectionWriter<W> {
    out: W,
    written: usize,
    table: Vec<Section>,
}

impl<W: Write> SectionWriter<W> {
    pub fn new(out: W) -> SectionWriter<W> {
        SectionWriter { out, written: 0, table: Vec::new() }
    }

    pub fn numbers<T: Into<u64>>(&mut self, numbers: impl Iterator<Item = T> + Clone) -> io::Result<()> {
        let numbers = numbers.map(Into::into);
        let (len, base, most) = (numbers.clone())
            .fold((0, u64::MAX, 0), |(len, least, most), number| (len + 1, number.min(least), number.max(most)));
        let width = (u64::BITS - most.saturating_sub(base).leading_zeros()).div_ceil(8) as usize;
        let mut bytes = vec![0; len * width + 8];
        for (index, number) in numbers.enumerate() {
            bytes[index * width..][..8].copy_from_slice(&(number - base).to_le_bytes());
        }
        self.add(Section { start: 0, len, width, base }, &bytes[..len * width])
    }

    pub fn list(&mut self, list: &ListBuilder) -> io::Result<()> {
        self.numbers(list.ends.iter().copied())?;
        self.add(Section { start: 0, len: list.bytes.len(), width: 1, base: 0 }, &list.bytes)
    }

    fn add(&mut self, section: Section, bytes: &[u8]) -> io::Result<()> {
        self.table.push(Section { start: self.written, ..section });
        self.written += bytes.len();
        self.out.write_all(bytes)
    }

    pub fn finish(mut self) -> io::Result<W> {
        let entries = self.table.iter().flat_map(|at| [at.start as u64, at.len as u64, at.width as u64, at.base]);
        let table: Vec<u8> = entries.chain([self.table.len() as u64]).flat_map(u64::to_le_bytes).collect();
        self.out.write_all(&table).map(|()| self.out)
    }
}

/// Gives the sections of a file in the order in which they were written; `None` if one does not fit the file.
pub struct SectionReader<'a> {
    table: &'a [u8],
    data_len: usize,
}

impl<'a> SectionReader<'a> {
    pub fn new(file: &'a [u8]) -> Option<SectionReader<'a>> {
        let (rest, count) = file.split_last_chunk()?;
        let table_len = usize::try_from(u64::from_le_bytes(*count)).ok()?.checked_mul(ENTRY_BYTES)?;
        let data_len = rest.len().checked_sub(table_len)?;
        Some(SectionReader { table: &rest[data_len..], data_len })
    }

    pub fn numbers(&mut self) -> Option<Section> {
        let mut next = || {
            let number;
            (number, self.table) = self.table.split_first_chunk()?;
            Some(u64::from_le_bytes(*number))
        };
        let [start, len, width] = [next()?, next()?, next()?].map(|number| usize::try_from(number).ok());
        let section = Section { start: start?, len: len?, width: width?, base: next()? };
        let end = section.len.checked_mul(section.width)?.checked_add(section.start)?;
        let is_bounded = (1..=8).contains(&section.width) || section.width == 0 && section.len <= MOST_EQUAL_NUMBERS;
        (is_bounded && end <= self.data_len).then_some(section)
    }

    pub fn list(&mut self) -> Option<ListSection> {
        Some(ListSection { ends: self.numbers()?, bytes: self.numbers().filter(|bytes| bytes.width == 1)? })
    }
}

/// An array of numbers in a file.
#[derive(Clone, Copy)]
pub struct Numbers<'a> {
    /// It runs on to the end of the file, so that any number can be loaded as 8 bytes.
    bytes: &'a [u8],
    len: usize,
    width: usize,
    mask: u64,
    base: u64,
}

impl Section {
    #[inline]
    pub fn of(self, file: &[u8]) -> Numbers<'_> {
        let Section { start, len, width, base } = self;
        let mask = u64::MAX.checked_shr(64 - 8 * width as u32).unwrap_or(0);
        Numbers { bytes: &file[start..], len, width, mask, base }
    }

    pub fn len(self) -> usize {
        self.len
    }
}

impl<'a> Numbers<'a> {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn get(&self, index: usize) -> u64 {
        let bytes = (index < self.len).then(|| self.bytes[index * self.width..].first_chunk()).flatten();
        bytes.map_or(0, |&bytes| (u64::from_le_bytes(bytes) & self.mask).wrapping_add(self.base))
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = u64> + 'a {
        (0..self.len).map(move |index| self.get(index))
    }

    /// The place of the first number that is at least `wanted`, if the array is sorted.
    pub fn lower_bound(&self, wanted: u64) -> usize {
        partition_point(0..self.len, |index| self.get(index) < wanted)
    }

    /// The range that item `index` has, if these are the ends of items that follow each other.
    #[inline]
    pub fn span(&self, index: usize) -> Range<usize> {
        self.get(index.wrapping_sub(1)) as usize..self.get(index) as usize
    }

    /// For each 64 numbers, a word with the lowest bit of each one's mark, and a word with the next bit.
    pub fn marked(&self, marks: &[u8]) -> [Vec<u64>; 2] {
        let mut marks = marks.get(self.base as usize..).unwrap_or_default().to_vec();
        // With a mark for every number that the width allows, looking one up needs no test.
        marks.resize(marks.len().max(1 << 16), 0);
        let mark = |number: usize| marks.get(number).copied().unwrap_or(0);
        let (bytes, short) = (&self.bytes[..self.len * self.width], &marks[..1 << 16]);
        match self.width {
            1 => words(bytes.as_chunks().0, |[low]: [u8; 1]| short[usize::from(low)]),
            2 => words(bytes.as_chunks().0, |pair: [u8; 2]| short[usize::from(u16::from_le_bytes(pair))]),
            _ => {
                let numbers: Vec<_> = self.iter().map(|number| number.wrapping_sub(self.base) as usize).collect();
                words(&numbers, mark)
            }
        }
    }
}

#[inline(always)]
fn words<T: Copy>(numbers: &[T], mark: impl Fn(T) -> u8) -> [Vec<u64>; 2] {
    /// A product with this gathers the lowest bit of each byte in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut words = [(); 2].map(|()| Vec::with_capacity(numbers.len().div_ceil(64)));
    for chunk in numbers.chunks(64) {
        let mut marks = [0; 64];
        marks.iter_mut().zip(chunk).for_each(|(slot, &number)| *slot = mark(number));
        for (bit, words) in words.iter_mut().enumerate() {
            let byte =
                |&eight| ((u64::from_le_bytes(eight) >> bit & (u64::MAX / 255)).wrapping_mul(GATHER) >> 56) as u8;
            words.push(u64::from_le_bytes(std::array::from_fn(|index| byte(&marks.as_chunks().0[index]))));
        }
    }
    words
}

/// The first index for which `is_before` is false, if it is true for all before and none after.
pub fn partition_point(Range { mut start, mut end }: Range<usize>, is_before: impl Fn(usize) -> bool) -> usize {
    while start < end {
        let middle = start + (end - start) / 2;
        (start, end) = if is_before(middle) { (middle + 1, end) } else { (start, middle) };
    }
    start
}

/// A list of byte strings in a file.
#[derive(Clone, Copy)]
pub struct List<'a> {
    ends: Numbers<'a>,
    bytes: &'a [u8],
}

impl ListSection {
    #[inline]
    pub fn of(self, file: &[u8]) -> List<'_> {
        List { ends: self.ends.of(file), bytes: &file[self.bytes.start..][..self.bytes.len] }
    }
}

impl<'a> List<'a> {
    pub fn len(&self) -> usize {
        self.ends.len
    }

    #[inline]
    pub fn get(&self, index: usize) -> &'a [u8] {
        self.bytes.get(self.ends.span(index)).unwrap_or_default()
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = &'a [u8]> {
        (0..self.len()).map(move |index| self.get(index))
    }
}

/// Appends rising numbers as their differences, at seven bits a byte.
pub fn append_rising(numbers: impl Iterator<Item = u32>, out: &mut Vec<u8>) {
    let mut last = 0;
    for number in numbers {
        let mut step = number - std::mem::replace(&mut last, number);
        while step >= 0x80 {
            out.push(step as u8 | 0x80);
            step >>= 7;
        }
        out.push(step as u8);
    }
}

/// Undoes [`append_rising`].
#[inline]
pub fn rising(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let (mut bytes, mut number) = (bytes.iter(), 0_u32);
    std::iter::from_fn(move || {
        let mut shift = 0;
        loop {
            let byte = *bytes.next()?;
            number = number.wrapping_add(u32::from(byte & 0x7f).wrapping_shl(shift));
            if byte < 0x80 {
                return Some(number as usize);
            }
            shift = shift.wrapping_add(7);
        }
    })
}
