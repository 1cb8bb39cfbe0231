//! Holes: the text that is lost with a damaged pzstd frame.
//!
//! A read that meets a hole fails once, and the next read gives the text after it. Whoever reads on must not
//! join the two sides.

use std::io::{self, Read};

use super::format::{code_of, refusal};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::options::ReadOptions;

pub(super) fn is_hole(error: &io::Error) -> bool {
    code_of(error) == Some(Code::DamagedFrame)
}

/// The error for a hole that ends the input.
pub(super) fn fatal(hole: &Diagnostic) -> io::Error {
    refusal(Code::DamagedArchive, hole.message())
}

/// The last item of an input that had `holes`, and perhaps a `failure` at its end. It is fatal, so a program that only
/// asks whether it has read everything learns of the holes too.
pub(super) fn closing_error(holes: u64, failure: Option<Diagnostic>, options: &ReadOptions) -> Option<Diagnostic> {
    let frames = match holes {
        0 => return failure,
        1 => "1 frame".to_owned(),
        _ => format!("{holes} frames"),
    };
    let rest = failure.map_or("the others were read".to_owned(), |failure| format!("later, {}", failure.message()));
    let error = Diagnostic::new(Code::DamagedArchive, format!("the zstd data is damaged in {frames}; {rest}"));
    Some(error.in_file(&options.name))
}

/// Fails for good at the first hole, for readers that cannot find their place again.
pub(super) struct StopAtHole<R> {
    inner: R,
    hole: Option<Diagnostic>,
}

impl<R> StopAtHole<R> {
    pub fn new(inner: R) -> StopAtHole<R> {
        StopAtHole { inner, hole: None }
    }
}

impl<R: Read> Read for StopAtHole<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(hole) = &self.hole {
            return Err(fatal(hole));
        }
        let read = self.inner.read(buffer);
        read.map_err(|error| if is_hole(&error) { fatal(self.hole.insert(error.into())) } else { error })
    }
}

/// Reads across holes, for bytes that are only counted or looked at.
pub(super) struct IgnoreHoles<R>(pub R);

impl<R: Read> Read for IgnoreHoles<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(error) if is_hole(&error) => {}
                read => return read,
            }
        }
    }
}
