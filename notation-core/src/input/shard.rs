//! One share of a file.
//!
//! The file is divided by size, at frames if it is compressed. Each share then runs from the first
//! seam after its start to the first seam after its end. Neighbours find the same seam, since each
//! looks only at the bytes after their common boundary.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::str::FromStr;

use super::Encoding;
use super::file::{Progress, SharedFile, fill, read_start};
use super::format::{Format, MAGIC_LEN};
use super::hole::{IgnoreHoles, is_hole};
use super::source::{Part, Source, parts_of, unshardable};
use crate::ParseError;
use crate::split::{LOOK_AHEAD, Window};
use crate::text::whole_number;

/// Share K of N of a file, written `K/N` with K from 1. The N shares are exactly the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    /// Share `number` of `count`; `None` unless `1 <= number <= count`.
    pub fn new(number: u32, count: u32) -> Option<Shard> {
        (1..=count).contains(&number).then_some(Shard { number, count })
    }

    /// Which share this is, from 1.
    pub fn number(self) -> u32 {
        self.number
    }

    /// How many shares there are.
    pub fn count(self) -> u32 {
        self.count
    }

    pub(super) fn open(
        self,
        file: &SharedFile,
        len: u64,
        encoding: Option<Encoding>,
    ) -> io::Result<(Source<File>, Progress)> {
        let format = Format::of(&read_start(&mut file.range(0..len), MAGIC_LEN)?);
        let text_from = |start| Source::<File>::from_parts(parts_of(file, start..len, format, &Progress::new(None)));
        let boundary = |number: u32| {
            let even = (u128::from(len) * u128::from(number) / u128::from(self.count)) as u64;
            if format == Format::Plain { Ok(even) } else { frame_after(file, even, len) }
        };
        let (start, end) = (boundary(self.number - 1)?, boundary(self.number)?);
        let is_wide = Encoding::detect_utf16(&read_start(&mut IgnoreHoles(text_from(0)), MAGIC_LEN)?).is_some();
        if is_wide || encoding.is_some_and(|encoding| !encoding.splits_as_ascii()) {
            return Err(unshardable());
        }

        let progress = Progress::new(Some(end - start));
        let lead = |start| if start == 0 { 0 } else { distance_to_seam(text_from(start)) };
        let overhang: Part = Box::new(text_from(end).take(lead(end)));
        let mut source =
            Source::from_parts(Box::new(parts_of(file, start..end, format, &progress).chain([Ok(overhang)])));
        // A hole before the first seam is reported by the share before.
        io::copy(&mut IgnoreHoles(&mut source).take(lead(start)), &mut io::sink())?;
        Ok((source, progress))
    }
}

/// How many bytes precede the first seam. With none, or with an error other than a hole first, it is all of them.
fn distance_to_seam(mut text: impl Read) -> u64 {
    let (mut buffer, mut passed) = (vec![0; 4 * LOOK_AHEAD], 0);
    let (mut filled, mut read) = fill(&mut text, &mut buffer);
    loop {
        let complete = filled < buffer.len() && read.is_ok();
        if let Ok(Some(seam)) = (Window { bytes: &buffer[..filled], complete }).first_seam() {
            return passed + seam as u64;
        }
        if read.as_ref().is_err_and(is_hole) {
            passed += filled as u64;
            (filled, read) = fill(&mut text, &mut buffer);
            continue;
        }
        if filled < buffer.len() {
            return u64::MAX;
        }
        // The half that is kept is judged again, with more after it.
        let half = filled / 2;
        buffer.copy_within(half.., 0);
        passed += half as u64;
        (filled, read) = fill(&mut text, &mut buffer[half..]);
        filled += half;
    }
}

/// The first pzstd frame at or after `offset`, found by hopping from header to header.
#[cfg(feature = "zstd")]
fn frame_after(file: &SharedFile, offset: u64, len: u64) -> io::Result<u64> {
    use super::zstd::{HEADER_LEN, announced_len};
    let mut frame = 0;
    loop {
        match announced_len(&read_start(&mut file.range(frame..len), HEADER_LEN)?) {
            Some(_) if frame >= offset => return Ok(frame),
            Some(frame_len) => frame += HEADER_LEN as u64 + frame_len,
            None if frame == 0 => return Err(unshardable()),
            None => return Ok(len),
        }
    }
}

#[cfg(not(feature = "zstd"))]
fn frame_after(_: &SharedFile, _: u64, _: u64) -> io::Result<u64> {
    Err(unshardable())
}

impl FromStr for Shard {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Shard, ParseError> {
        let shard =
            text.split_once('/').and_then(|(number, count)| Shard::new(whole_number(number)?, whole_number(count)?));
        shard.ok_or_else(|| ParseError::new(text, "a shard", "write K/N with K from 1 to N, like 2/8"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
