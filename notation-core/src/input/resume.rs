//! Reading a plain file from the middle, where an index ends.

use std::fs::File;
use std::io;

use super::file::{Progress, SharedFile, read_start};
use super::format::{Format, MAGIC_LEN};
use super::reader::Reader;
use super::source::{ByteSource, parts_of};
use crate::encoding::Encoding;
use crate::options::ReadOptions;
use crate::split::Place;

impl Reader<File> {
    /// Whether the bytes of the file are split as they are, with nothing to unpack or transcode first.
    pub(crate) fn reads_in_place(file: &File, options: &ReadOptions) -> io::Result<bool> {
        let start = read_start(&mut SharedFile::new(file.try_clone()?).range(0..u64::MAX), MAGIC_LEN)?;
        Ok(Format::of_named(options.name.as_deref().unwrap_or_default(), &start) == Format::Plain
            && Encoding::detect_utf16(&start).is_none()
            && options.encoding.is_none_or(Encoding::splits_as_ascii))
    }

    /// Reads such a file from a split point up to `len`.
    pub(crate) fn resume(file: File, place: Place, len: u64, options: ReadOptions) -> Reader<File> {
        let progress = Progress::new(Some(len.saturating_sub(place.offset)));
        let parts = parts_of(&SharedFile::new(file), place.offset..len, Format::Plain, &progress);
        let mut reader = Reader::with_source(ByteSource::from_parts(parts), progress, options);
        reader.buffer.splitter.resume_at(place);
        reader.opened = true;
        reader
    }
}
