//! The decompressed input as a sequence of parts, which threads can read side by side.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Chain, Cursor, Read};
use std::ops::Range;
use std::path::Path;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::archive::Members;
use super::decompress::Decoder;
use super::file::{BLOCK, Counted, FileRange, Progress, SharedFile, read_start};
use super::format::{Format, MAGIC_LEN, refusal};
use super::hole::StopAtHole;
use crate::code::Code;
use crate::encoding::Encoding;
use crate::options::ReadOptions;

/// A longer pzstd frame is streamed, not held in memory.
#[cfg(feature = "zstd")]
const LONGEST_HELD_FRAME: u64 = 16 << 20;

pub(super) type Part = Box<dyn Read + Send>;
pub(super) type Parts = Box<dyn Iterator<Item = io::Result<Part>> + Send>;

/// A reader with some bytes put back.
type WithPrefix<R> = Chain<Cursor<Vec<u8>>, R>;

pub(super) struct ByteSource<R> {
    ready: VecDeque<Part>,
    rest: Rest<R>,
}

enum Rest<R> {
    Unopened(Counted<R>),
    Stream(Decoder<WithPrefix<Counted<R>>>),
    /// A pzstd stream, and the bytes of its next header that have been read.
    #[cfg(feature = "zstd")]
    Frames(Counted<R>, Vec<u8>, super::zstd::Contexts),
    Transcoded(Box<DecodeReaderBytes<StopAtHole<ByteSource<R>>, Vec<u8>>>),
    Archive(Members),
    Parts(Parts),
    Done,
}

impl ByteSource<File> {
    pub fn from_path(path: &Path, options: &ReadOptions) -> io::Result<(ByteSource<File>, Progress)> {
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        // Pipes and the files of /proc have no length.
        if !metadata.is_file() || metadata.len() == 0 && options.shard.is_none() {
            let progress = Progress::new(None);
            let source = ByteSource::from_reader(file, &progress);
            return if options.shard.is_some() { Err(unshardable()) } else { Ok((source, progress)) };
        }
        let len = metadata.len();
        if let Some(shard) = options.shard {
            return shard.open(&SharedFile::new(file), len, options.encoding);
        }
        let progress = Progress::new(Some(len));
        let rest = match Format::of_named(&path.to_string_lossy(), &read_start(&mut file, MAGIC_LEN)?) {
            format if format.is_archive() => Rest::Archive(Members::of_file(format, progress.count(file))?),
            format => Rest::Parts(parts_of(&SharedFile::new(file), 0..len, format, &progress)),
        };
        Ok((ByteSource { ready: VecDeque::new(), rest }, progress))
    }
}

pub(super) fn unshardable() -> io::Error {
    refusal(Code::Io, "only a plain or pzstd file in UTF-8 or a one-byte encoding can be read in shards")
}

/// The text in a range of a file. If the file is compressed, the range must start at a frame.
pub(super) fn parts_of(file: &SharedFile, range: Range<u64>, format: Format, progress: &Progress) -> Parts {
    let (file, progress) = (file.clone(), progress.clone());
    match format {
        Format::Plain => {}
        #[cfg(feature = "zstd")]
        Format::Zstd => return frames_of(file, range, progress),
        _ => return into_parts(ByteSource::from_reader(file.range(range), &progress)),
    }
    let starts = range.clone().step_by(BLOCK);
    Box::new(
        starts.map(move |start| {
            Ok(Box::new(progress.count(file.range(start..range.end.min(start + BLOCK as u64)))) as Part)
        }),
    )
}

fn into_parts(mut source: ByteSource<FileRange>) -> Parts {
    Box::new(std::iter::from_fn(move || source.next_part().transpose()))
}

/// Only the headers of pzstd frames are read in turn: the thread that decodes a frame also reads it.
#[cfg(feature = "zstd")]
fn frames_of(file: SharedFile, mut range: Range<u64>, progress: Progress) -> Parts {
    use super::zstd::{Contexts, HEADER_LEN, Stream, announced_len};
    let (contexts, mut rest) = (Contexts::default(), None::<Parts>);
    Box::new(std::iter::from_fn(move || {
        if rest.is_none() {
            let header = read_start(&mut file.range(range.clone()), HEADER_LEN).unwrap_or_default();
            let end = announced_len(&header).map(|len| range.start + HEADER_LEN as u64 + len);
            if let Some(end) = end.filter(|&end| end <= range.end) {
                let frame = progress.count(file.range(std::mem::replace(&mut range.start, end)..end));
                return Some(Ok(Box::new(Stream::unread_frame(frame, &contexts)) as Part));
            }
        }
        // Whatever is not a whole announced frame is read, and judged, as a pipe's bytes would be.
        let stream = || Rest::Frames(progress.count(file.range(range.clone())), Vec::new(), contexts.clone());
        rest.get_or_insert_with(|| into_parts(ByteSource { ready: VecDeque::new(), rest: stream() })).next()
    }))
}

impl<R: Read> ByteSource<R> {
    pub fn from_reader(reader: R, progress: &Progress) -> ByteSource<R> {
        ByteSource { ready: VecDeque::new(), rest: Rest::Unopened(progress.count(reader)) }
    }

    pub fn empty() -> ByteSource<R> {
        ByteSource { ready: VecDeque::new(), rest: Rest::Done }
    }

    pub fn from_parts(parts: Parts) -> ByteSource<R> {
        ByteSource { ready: VecDeque::new(), rest: Rest::Parts(parts) }
    }

    /// Takes the members, if the input turns out to be an archive. No bytes are then left.
    pub fn take_members(&mut self) -> io::Result<Option<Members>> {
        self.advance()?;
        match std::mem::replace(&mut self.rest, Rest::Done) {
            Rest::Archive(members) => return Ok(Some(members)),
            other => self.rest = other,
        }
        Ok(None)
    }

    /// Puts back the bytes that have been read, and turns everything into UTF-8.
    pub fn transcode(&mut self, read: Vec<u8>, encoding: Encoding) {
        self.ready.push_front(Box::new(Cursor::new(read)));
        let raw = std::mem::replace(self, ByteSource::empty());
        let decoder = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding.0))
            .bom_override(true)
            .strip_bom(true)
            .build(StopAtHole::new(raw));
        self.rest = Rest::Transcoded(Box::new(decoder));
    }

    /// Opens the input until a part is ready, or until the rest cannot be cut into parts.
    fn advance(&mut self) -> io::Result<()> {
        while self.ready.is_empty() {
            self.rest = match std::mem::replace(&mut self.rest, Rest::Done) {
                Rest::Unopened(mut reader) => match read_start(&mut reader, MAGIC_LEN)? {
                    #[cfg(feature = "zstd")]
                    start if Format::of(&start) == Format::Zstd => Rest::Frames(reader, start, Default::default()),
                    start if Format::of(&start).is_archive() => {
                        Rest::Archive(Members::of_stream(Format::of(&start), start.as_slice().chain(reader))?)
                    }
                    start => Rest::Stream(Decoder::new(Format::of(&start), Cursor::new(start).chain(reader))?),
                },
                #[cfg(feature = "zstd")]
                Rest::Frames(mut reader, mut header, contexts) => {
                    header.extend(read_start(&mut reader, super::zstd::HEADER_LEN - header.len())?);
                    match super::zstd::announced_len(&header) {
                        Some(len @ ..=LONGEST_HELD_FRAME) => {
                            self.ready.push_back(Box::new(super::zstd::Stream::frame(&mut reader, len, &contexts)?));
                            Rest::Frames(reader, Vec::new(), contexts)
                        }
                        _ => Rest::Stream(Decoder::new(Format::Zstd, Cursor::new(header).chain(reader))?),
                    }
                }
                Rest::Parts(mut parts) => match parts.next() {
                    Some(part) => {
                        self.ready.push_back(part?);
                        Rest::Parts(parts)
                    }
                    None => Rest::Done,
                },
                last => {
                    self.rest = last;
                    break;
                }
            };
        }
        Ok(())
    }
}

impl<R: Read + Send + 'static> ByteSource<R> {
    pub fn next_part(&mut self) -> io::Result<Option<Part>> {
        self.advance()?;
        Ok(self.ready.pop_front().or_else(|| match std::mem::replace(&mut self.rest, Rest::Done) {
            Rest::Stream(stream) => Some(Box::new(stream) as Part),
            Rest::Transcoded(stream) => Some(stream as Part),
            _ => None,
        }))
    }
}

impl<R: Read> Read for ByteSource<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            self.advance()?;
            let Some(part) = self.ready.front_mut() else { break };
            match part.read(buffer)? {
                0 if !buffer.is_empty() => self.ready.pop_front(),
                len => return Ok(len),
            };
        }
        match &mut self.rest {
            Rest::Stream(stream) => stream.read(buffer),
            Rest::Transcoded(stream) => stream.read(buffer),
            Rest::Archive(_) => {
                let members = self.take_members()?.into_iter().flatten();
                let gaps = std::iter::once(&b""[..]).chain(std::iter::repeat(&b"\n\n"[..]));
                let parts = members.zip(gaps).map(|(member, gap)| Ok(Box::new(gap.chain(member?)) as Part));
                self.rest = Rest::Parts(Box::new(parts));
                self.read(buffer)
            }
            _ => Ok(0),
        }
    }
}

/// The decompression of a [`Reader`](crate::Reader) alone, for input that is not PGN.
///
/// It tells each format by its first bytes, and passes anything else through. Of an archive it gives the members that
/// hold games, with a blank line between them.
pub struct Decompressor<R>(StopAtHole<ByteSource<R>>);

impl<R: Read> Decompressor<R> {
    /// Wraps a source of bytes.
    pub fn new(reader: R) -> Decompressor<R> {
        Decompressor(StopAtHole::new(ByteSource::from_reader(reader, &Progress::new(None))))
    }
}

impl<R: Read> Read for Decompressor<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

crate::text::debug_fields!(Decompressor<R> {});
