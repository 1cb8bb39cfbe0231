//! Walks a 7z archive.

use std::fs::File;
use std::io::{self, BufReader, Read};

use sevenz_rust2::{ArchiveReader, Error, Password};

use super::Walk;
use crate::code::Code;
use crate::input::file::Counted;
use crate::input::format::refusal;

pub(super) fn walk(file: Counted<File>, walk: &Walk<'_>) -> io::Result<()> {
    let mut archive = ArchiveReader::new(BufReader::new(file), Password::empty()).map_err(describe)?;
    // More threads would each hold a whole block of the archive, which may be gigabytes.
    archive.set_thread_count(1);
    let walked = archive.for_each_entries(|entry, bytes| {
        if entry.has_stream() {
            let mut bytes = StopAtError { bytes, failure: None };
            walk.visit(entry.name(), &mut bytes)?;
            // Members are compressed as one stream, so the next starts only where this one ends.
            io::copy(&mut bytes, &mut io::sink())?;
        }
        Ok(true)
    });
    walked.map_err(describe)
}

/// Repeats the first error. The LZMA2 decoder can loop for ever if it is read after one.
struct StopAtError<'a> {
    bytes: &'a mut dyn Read,
    failure: Option<(io::ErrorKind, String)>,
}

impl Read for StopAtError<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some((kind, message)) = &self.failure {
            return Err(io::Error::new(*kind, message.as_str()));
        }
        self.bytes.read(buffer).inspect_err(|error| self.failure = Some((error.kind(), error.to_string())))
    }
}

fn describe(error: Error) -> io::Error {
    match error {
        Error::Io(error, _) if error.kind() == io::ErrorKind::UnexpectedEof => {
            refusal(Code::CutArchive, "the 7z data is cut short, as in a partial download, and cannot be read")
        }
        Error::Io(error, _) => error,
        Error::PasswordRequired | Error::UnsupportedCompressionMethod(_) | Error::Unsupported(_) => {
            refusal(Code::UnreadMember, "this 7z archive is encrypted, or packed by an unusual method; unpack it first")
        }
        other => io::Error::other(other),
    }
}
