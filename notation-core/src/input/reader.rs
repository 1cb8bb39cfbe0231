//! Reads games one at a time.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::archive::Member;
use super::buffer::{End, SplitBuffer, USUAL_READ};
use super::file::Progress;
use super::format::Format;
use super::hole::{closing_error, fatal};
use super::members::OpenArchive;
use super::sniff::{self, Content};
use super::source::{ByteSource, Part, unshardable};
use crate::diagnostic::{Diagnostic, Severity};
use crate::encoding::Encoding;
use crate::options::ReadOptions;
use crate::record::{Entry, Passage, Record, RecordDecoder};
use crate::split::{NeedMoreInput, Segment, SegmentKind, Splitter, TagSpan};

/// Reads games one at a time, in memory that depends only on the largest game.
///
/// A file that opens with a line of FEN or EPD gives each such line as a game with no moves.
///
/// It decompresses zstd, gzip, bzip2 and xz, reads the members of zip and 7z archives, and decodes UTF-16 and legacy
/// text. It goes on past a broken game, a damaged member or a damaged pzstd frame, and ends after an I/O error.
/// [`ReadOptions`] builds one with other settings.
///
/// ```
/// let mut reader = notation_core::Reader::new("[White \"Ash\"]\n\n1. e4 e5 1-0\n".as_bytes());
/// while let Some(record) = reader.next_record() {
///     assert_eq!(record?.tag("White"), Some("Ash"));
/// }
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
pub struct Reader<R> {
    /// If the input is an archive, the other fields are those of its current member.
    pub(super) archive: Option<Box<OpenArchive>>,
    pub(super) source: ByteSource<R>,
    pub(super) buffer: SplitBuffer,
    pub(super) decoder: RecordDecoder,
    /// The error that ends the input or marks a hole in it. It is given after the games before it.
    pub(super) failure: Option<Diagnostic>,
    progress: Progress,
    pub(super) opened: bool,
    tags: Vec<TagSpan>,
    /// The game that was given out last.
    current: Option<Segment>,
    free_text: Vec<Diagnostic>,
}

impl ReadOptions {
    /// Reads from any source of bytes, which needs no buffering of its own.
    pub fn from_reader<R: Read>(&self, reader: R) -> Reader<R> {
        let progress = Progress::new(None);
        Reader::with_source(ByteSource::from_reader(reader, &progress), progress, self.clone())
    }

    /// A short text is taken whole, which spares it the reads and the look for compression.
    #[inline]
    pub(super) fn into_reader(self, bytes: &[u8]) -> Reader<&[u8]> {
        if bytes.len() > USUAL_READ || Format::of(bytes) != Format::Plain {
            return self.from_reader(bytes);
        }
        let mut reader = Reader::with_source(ByteSource::empty(), Progress::of_whole(bytes.len()), self);
        reader.buffer.hold_whole(bytes);
        reader
    }

    /// Opens a file.
    pub fn from_path(&self, path: impl AsRef<Path>) -> Result<Reader<File>, Diagnostic> {
        let path = path.as_ref();
        let options = if self.name.is_some() { self.clone() } else { self.clone().name(path.display().to_string()) };
        match ByteSource::from_path(path, &options) {
            Ok((source, progress)) => Ok(Reader::with_source(source, progress, options)),
            Err(error) => Err(Diagnostic::from(error).in_file(&options.name)),
        }
    }
}

impl Reader<File> {
    /// Opens a file with the default options.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Reader<File>, Diagnostic> {
        ReadOptions::new().from_path(path)
    }
}

impl<'a> Reader<&'a [u8]> {
    /// As [`Reader::new`], and quicker for a few games.
    ///
    /// ```
    /// assert!(notation_core::Reader::from_slice(b"1. e4 *").next_record().is_some());
    /// ```
    #[inline]
    pub fn from_slice(bytes: &'a [u8]) -> Reader<&'a [u8]> {
        ReadOptions::new().into_reader(bytes)
    }
}

impl<R: Read> Reader<R> {
    /// Reads with the default options from any source of bytes, which needs no buffering of its own.
    pub fn new(reader: R) -> Reader<R> {
        ReadOptions::new().from_reader(reader)
    }

    #[inline]
    pub(super) fn with_source(source: ByteSource<R>, progress: Progress, options: ReadOptions) -> Reader<R> {
        let buffer = SplitBuffer::new(Splitter::new(options.max_game_bytes));
        let (tags, free_text) = (Vec::with_capacity(24), Vec::new());
        Reader {
            archive: None,
            source,
            buffer,
            decoder: RecordDecoder::new(options),
            failure: None,
            progress,
            opened: false,
            tags,
            current: None,
            free_text,
        }
    }

    /// Reads a member of an archive, whose games are numbered on from those before it.
    pub(super) fn of_member(member: Member, options: ReadOptions, games_before: u64) -> Reader<R> {
        let source = ByteSource::from_parts(Box::new(std::iter::once(Ok(Box::new(member) as Part))));
        let mut reader = Reader::with_source(source, Progress::new(None), options);
        reader.buffer.splitter.count_from(games_before);
        reader
    }

    /// A handle that tells how far reading has come.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// The next game, or the reason why it cannot be read. Free text is passed over with a warning.
    #[inline(always)]
    pub fn next_record(&mut self) -> Option<Result<Record<'_>, Diagnostic>> {
        self.free_text.clear();
        self.tags.clear();
        self.current = self.buffer.next_game(&mut self.tags);
        if !matches!(self.current, Some(Segment { kind: SegmentKind::Game { .. }, .. }))
            && let Err(error) = self.seek_game()?
        {
            return Some(Err(error));
        }
        Some(self.decoder.open(self.buffer.window().bytes, self.current.as_ref()?, &self.tags))
    }

    /// Makes the next game the current one.
    #[inline(never)]
    fn seek_game(&mut self) -> Option<Result<(), Diagnostic>> {
        loop {
            let Some(segment) = self.current.take().or_else(|| self.next_segment()) else {
                return self.take_failure().map(Err);
            };
            if segment.kind.is_record() {
                self.current = Some(segment);
                return Some(Ok(()));
            }
            match self.decoder.diagnostic(self.buffer.window().bytes, &segment) {
                Some(error) if error.severity() == Severity::Error => return Some(Err(error)),
                warning => self.free_text.extend(warning),
            }
        }
    }

    /// The next piece of the input, game or not, for programs that must copy all of it.
    ///
    /// An error here is about the input as a whole, and is the last item. A damaged pzstd frame is an
    /// empty [`Entry::Text`] with an error.
    #[inline]
    pub fn next_entry(&mut self) -> Option<Result<Entry<'_>, Diagnostic>> {
        self.free_text.clear();
        let Some(segment) = self.next_segment() else {
            let failure = self.take_failure()?;
            return Some(if failure.is_fatal() { Err(failure) } else { Ok(Entry::Text(Passage::lost(failure))) });
        };
        Some(Ok(self.decoder.entry(self.buffer.window().bytes, self.current.insert(segment), &self.tags)))
    }

    /// The warnings met in the last call of [`next_record`](Reader::next_record), and in the work
    /// done on its game since.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let game =
            self.current.as_ref().map(|segment| self.decoder.warnings(self.buffer.window().bytes, segment, &self.tags));
        self.free_text.iter().cloned().chain(game.into_iter().flatten()).collect()
    }

    #[inline]
    fn next_segment(&mut self) -> Option<Segment> {
        self.current = None;
        self.tags.clear();
        self.open();
        loop {
            match self.buffer.next(&mut self.tags) {
                Ok(None) if self.archive.is_some() => self.next_member(),
                Ok(segment) => return segment,
                Err(NeedMoreInput) => self.refill(),
            }
        }
    }

    /// Moves on to the archive's next member, or to its closing error.
    #[cold]
    fn next_member(&mut self) {
        let Some(mut archive) = self.archive.take() else { return };
        match archive.next_member(self.failure.take()) {
            Some((member, options)) => {
                let next = Reader::of_member(member, options, self.buffer.splitter.place.games);
                let free_text = std::mem::take(&mut self.free_text);
                *self = Reader { archive: Some(archive), progress: self.progress(), free_text, ..next };
                self.open();
            }
            None => self.failure = archive.closing_error(),
        }
    }

    /// Why no game comes next. After a hole, reading goes on.
    #[cold]
    fn take_failure(&mut self) -> Option<Diagnostic> {
        if self.buffer.end == End::Hole {
            self.buffer.pass_hole();
            return self.failure.take();
        }
        closing_error(std::mem::take(&mut self.buffer.holes), self.failure.take(), &self.decoder.options)
    }

    #[inline(never)]
    fn refill(&mut self) {
        if let Err(error) = self.buffer.read_from(&mut self.source) {
            self.failure = Some(Diagnostic::from(error).in_file(&self.decoder.options.name));
        }
    }

    /// Settles the encoding, and whether this is PGN, positions, an archive or none of them.
    #[inline]
    pub(super) fn open(&mut self) {
        if !std::mem::replace(&mut self.opened, true)
            && let Err(refusal) = self.examine_start()
        {
            self.buffer.take_bytes();
            self.buffer.end = End::Cut;
            self.failure = Some(refusal.in_file(&self.decoder.options.name));
        }
    }

    #[cold]
    fn examine_start(&mut self) -> Result<(), Diagnostic> {
        if self.decoder.options.shard.is_some() && self.progress.total_bytes().is_none() {
            return Err(unshardable().into());
        }
        if let Some(members) = self.source.take_members()? {
            self.archive = Some(Box::new(OpenArchive::new(members, self.decoder.options.clone())));
        }
        while self.buffer.window().at(3).is_err() {
            self.refill();
        }
        let chosen = self.decoder.options.encoding.filter(|encoding| !encoding.splits_as_ascii());
        if let Some(encoding) = chosen.or(Encoding::detect_utf16(self.buffer.window().bytes)) {
            if let Some(failure) = self.failure.take() {
                return Err(if failure.is_fatal() { failure } else { fatal(&failure).into() });
            }
            self.source.transcode(self.buffer.take_bytes(), encoding);
            (self.decoder.options.encoding, self.decoder.options.transcoded) = (Some(Encoding::UTF_8), Some(encoding));
        }
        loop {
            match sniff::sniff(self.buffer.window(), self.decoder.options.name.as_deref()) {
                Ok(Ok(Content::Positions)) => {
                    self.buffer.splitter.expect_positions();
                    return Ok(());
                }
                Ok(Ok(Content::FirstGame)) => {
                    self.buffer.resume_at(self.buffer.splitter.place);
                    return Ok(());
                }
                // A damaged first frame is no reason to refuse the frames after it.
                Ok(_) if self.buffer.end == End::Hole => return Ok(()),
                Ok(verdict) => return verdict.map(drop).map_err(|refusal| self.failure.take().unwrap_or(refusal)),
                Err(NeedMoreInput) => {
                    // Waiting for twice the bytes keeps a long preface from being rescanned after every read.
                    let seen = self.buffer.window().bytes.len();
                    self.refill();
                    while seen > 1024 && self.buffer.window().at(2 * seen).is_err() {
                        self.refill();
                    }
                }
            }
        }
    }
}

crate::text::debug_fields!(Reader<R> { decoder.options });
