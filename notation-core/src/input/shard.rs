//! One share of a file.
//!
//! The file is divided by size, at frames if it is compressed. Each share then runs from the first
//! split point after its start to the first split point after its end. Neighbours find the same split point, since each
//! looks only at the bytes after their common boundary.

use std::fs::File;
use std::io::{self, Read};

use super::file::{Progress, SharedFile, fill, read_start};
use super::format::{Format, MAGIC_LEN};
use super::hole::{IgnoreHoles, is_hole};
use super::reader::Reader;
use super::source::{ByteSource, Part, parts_of, unshardable};
use crate::encoding::Encoding;
use crate::options::ReadOptions;
use crate::shard::Shard;
use crate::split::{LOOK_AHEAD, Window};

impl Shard {
    pub(super) fn open(
        self,
        file: &SharedFile,
        len: u64,
        encoding: Option<Encoding>,
    ) -> io::Result<(ByteSource<File>, Progress)> {
        let format = Format::of(&read_start(&mut file.range(0..len), MAGIC_LEN)?);
        let text_from =
            |start| ByteSource::<File>::from_parts(parts_of(file, start..len, format, &Progress::new(None)));
        let boundary = |number: u32| {
            let even = (u128::from(len) * u128::from(number) / u128::from(self.count())) as u64;
            if format == Format::Plain { Ok(even) } else { frame_after(file, even, len) }
        };
        let (start, end) = (boundary(self.number() - 1)?, boundary(self.number())?);
        let is_wide = Encoding::detect_utf16(&read_start(&mut IgnoreHoles(text_from(0)), MAGIC_LEN)?).is_some();
        if is_wide || encoding.is_some_and(|encoding| !encoding.splits_as_ascii()) {
            return Err(unshardable());
        }

        let progress = Progress::new(Some(end - start));
        let mut whole = Reader::with_source(text_from(0), Progress::new(None), ReadOptions::new());
        whole.open();
        let has_positions = whole.buffer.splitter.is_in_positions();
        let lead = |start| if start == 0 { 0 } else { distance_to_split_point(text_from(start), has_positions) };
        let overhang: Part = Box::new(text_from(end).take(lead(end)));
        let mut source =
            ByteSource::from_parts(Box::new(parts_of(file, start..end, format, &progress).chain([Ok(overhang)])));
        // A hole before the first split point is reported by the share before.
        io::copy(&mut IgnoreHoles(&mut source).take(lead(start)), &mut io::sink())?;
        Ok((source, progress))
    }
}

/// How many bytes precede the first split point; `u64::MAX` if the text ends, or fails for good, before one.
fn distance_to_split_point(mut text: impl Read, has_positions: bool) -> u64 {
    let (mut buffer, mut passed) = (vec![0; 4 * LOOK_AHEAD], 0);
    let (mut filled, mut read) = fill(&mut text, &mut buffer);
    loop {
        let complete = filled < buffer.len() && read.is_ok();
        let window = Window { bytes: &buffer[..filled], complete };
        let found = if has_positions { window.first_split_point_among_positions() } else { window.first_split_point() };
        if let Ok(Some(split_point)) = found {
            return passed + split_point as u64;
        }
        if read.as_ref().is_err_and(is_hole) {
            passed += filled as u64;
            (filled, read) = fill(&mut text, &mut buffer);
            continue;
        }
        if filled < buffer.len() {
            return u64::MAX;
        }
        // A split point near the end may need more bytes to be sure of, so the second half is searched again.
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
