//! Zstandard streams, and the independent frames of a pzstd file.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::{Arc, Mutex};

use zstd::zstd_safe::{DCtx, DParameter, InBuffer, OutBuffer, ResetDirective, get_error_name};

use super::format::{Format, code_of};
use crate::code::Code;
use crate::diagnostic::Diagnostic;

/// The skippable frame with which pzstd announces the length of the next one.
pub(super) const HEADER_LEN: usize = 12;

/// The window of `zstd --long=31`, or the largest that a 32-bit machine can address.
const LONGEST_WINDOW_LOG: u32 = if usize::BITS > 32 { 31 } else { 30 };

pub(super) fn announced_len(header: &[u8]) -> Option<u64> {
    let len = header.strip_prefix(b"\x50\x2a\x4d\x18\x04\0\0\0")?.first_chunk()?;
    Some(u32::from_le_bytes(*len).into())
}

/// Idle decoders. A new one for each frame would pay for fresh pages each time.
#[derive(Clone, Default)]
pub(super) struct Contexts(Arc<Mutex<Vec<DCtx<'static>>>>);

/// Decodes any number of frames.
pub(super) struct Stream<R> {
    input: R,
    context: Option<DCtx<'static>>,
    contexts: Contexts,
    in_frame: bool,
    extent: Extent,
}

/// What is known of a stream's input.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    Unknown,
    /// A pzstd frame that is shorter than its header says.
    Short,
    /// One pzstd frame, so that damage costs nothing after it.
    Frame,
    /// Such a frame, once its damage has been reported.
    Abandoned,
}

impl<R: Read> Stream<BufReader<R>> {
    pub fn buffering(input: R) -> Self {
        Stream::new(BufReader::with_capacity(DCtx::in_size(), input), &Contexts::default(), Extent::Unknown)
    }

    /// One whole pzstd frame, which is read as it is decoded.
    pub fn unread_frame(input: R, contexts: &Contexts) -> Self {
        Stream::new(BufReader::with_capacity(DCtx::in_size(), input), contexts, Extent::Frame)
    }
}

impl Stream<Cursor<Vec<u8>>> {
    /// Reads one pzstd frame into memory, to be decoded by any thread.
    pub fn frame(input: &mut impl Read, len: u64, contexts: &Contexts) -> io::Result<Self> {
        let mut frame = Vec::with_capacity(len as usize);
        let short = (input.take(len).read_to_end(&mut frame)? as u64) < len;
        Ok(Stream::new(Cursor::new(frame), contexts, if short { Extent::Short } else { Extent::Frame }))
    }
}

impl<R: BufRead> Stream<R> {
    fn new(input: R, contexts: &Contexts, extent: Extent) -> Self {
        Stream { input, context: None, contexts: contexts.clone(), in_frame: false, extent }
    }

    fn decode(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damage = |code| io::Error::new(io::ErrorKind::InvalidData, get_error_name(code));
        let context = match &mut self.context {
            Some(context) => context,
            none => {
                let idle = self.contexts.0.lock().ok().and_then(|mut idle| idle.pop());
                let context = none.insert(idle.or_else(DCtx::try_create).ok_or(io::ErrorKind::OutOfMemory)?);
                context.reset(ResetDirective::SessionOnly).map_err(damage)?;
                context.set_parameter(DParameter::WindowLogMax(LONGEST_WINDOW_LOG)).map_err(damage)?;
                context
            }
        };
        // Input is decoded in one call and handed out in another. A call that did both and then met damage would lose
        // what it had written, and how much would depend on the caller's buffer.
        while !buffer.is_empty() {
            if self.in_frame {
                let mut output = OutBuffer::around(&mut *buffer);
                self.in_frame =
                    context.decompress_stream(&mut output, &mut InBuffer::around(&[])).map_err(damage)? != 0;
                if output.pos() > 0 {
                    return Ok(output.pos());
                }
            }
            let mut input = InBuffer::around(self.input.fill_buf()?);
            if input.src.is_empty() {
                let is_cut = self.in_frame || self.extent == Extent::Short;
                return if is_cut { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(0) };
            }
            self.in_frame =
                context.decompress_stream(&mut OutBuffer::around(&mut [0; 0][..]), &mut input).map_err(damage)? != 0;
            let consumed = input.pos();
            self.input.consume(consumed);
        }
        Ok(0)
    }
}

impl<R: BufRead> Read for Stream<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.extent == Extent::Abandoned {
            return Ok(0);
        }
        self.decode(buffer).map_err(|error| {
            let cause = error.to_string();
            let error = Format::Zstd.describe_error(error);
            if self.extent != Extent::Frame || code_of(&error).is_none() {
                return error;
            }
            self.extent = Extent::Abandoned;
            let hole = Diagnostic::new(Code::DamagedFrame, format!("a frame of the zstd data is damaged: {cause}"));
            io::Error::new(
                io::ErrorKind::InvalidData,
                hole.with_hint("games are lost here, and those just before may be wrong"),
            )
        })
    }
}

impl<R> Drop for Stream<R> {
    fn drop(&mut self) {
        if let Ok(mut idle) = self.contexts.0.lock() {
            idle.extend(self.context.take());
        }
    }
}
