use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::feed::{End, Feed};
use super::hole::{closing_error, fatal};
use super::source::{Source, unshardable};
use super::{Encoding, Progress, ReadOptions, sniff};
use crate::record::Desk;
use crate::split::{Cut, Kind, Splitter, Starved, TagSpan};
use crate::{Diagnostic, Entry, Passage, Record, Severity};

/// Reads games one at a time, in memory that depends only on the largest game.
///
/// It decompresses zstd, gzip, bzip2 and zip, and decodes UTF-16 and legacy text. It goes on past a
/// broken game or a damaged pzstd frame, and ends after an I/O error. [`ReadOptions`] builds one with other settings.
///
/// ```
/// let mut reader = notation_core::Reader::new("[White \"Ash\"]\n\n1. e4 e5 1-0\n".as_bytes());
/// while let Some(record) = reader.next_record() {
///     assert_eq!(record?.tag("White"), Some("Ash"));
/// }
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
pub struct Reader<R> {
    pub(super) source: Source<R>,
    pub(super) feed: Feed,
    pub(super) desk: Desk,
    /// What ends the input, or is a hole in it, once the games before it are out.
    pub(super) failure: Option<Diagnostic>,
    progress: Progress,
    opened: bool,
    tags: Vec<TagSpan>,
    /// The game that was given out last.
    current: Option<Cut>,
    free_text: Vec<Diagnostic>,
}

impl Reader<File> {
    /// Opens a file with the default options.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Reader<File>, Diagnostic> {
        ReadOptions::new().from_path(path)
    }
}

impl<R: Read> Reader<R> {
    /// Reads with the default options from any source of bytes, which needs no buffering of its own.
    pub fn new(reader: R) -> Reader<R> {
        ReadOptions::new().from_reader(reader)
    }

    pub(super) fn with_source(source: Source<R>, progress: Progress, options: ReadOptions) -> Reader<R> {
        let feed = Feed::new(Splitter::new(options.max_game_bytes));
        let (tags, free_text) = (Vec::new(), Vec::new());
        Reader {
            source,
            feed,
            desk: Desk::new(options),
            failure: None,
            progress,
            opened: false,
            tags,
            current: None,
            free_text,
        }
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
        self.current = self.feed.next_game(&mut self.tags);
        if !matches!(self.current, Some(Cut { kind: Kind::Game { .. }, .. }))
            && let Err(error) = self.seek_game()?
        {
            return Some(Err(error));
        }
        Some(self.desk.open(self.feed.window().bytes, self.current.as_ref()?, &self.tags))
    }

    /// Makes the next game the current one.
    #[inline(never)]
    fn seek_game(&mut self) -> Option<Result<(), Diagnostic>> {
        loop {
            let Some(cut) = self.current.take().or_else(|| self.next_cut()) else {
                return self.take_failure().map(Err);
            };
            if let Kind::Game { .. } = cut.kind {
                self.current = Some(cut);
                return Some(Ok(()));
            }
            match self.desk.complaint(self.feed.window().bytes, &cut) {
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
        let Some(cut) = self.next_cut() else {
            let failure = self.take_failure()?;
            return Some(if failure.is_fatal() { Err(failure) } else { Ok(Entry::Text(Passage::lost(failure))) });
        };
        Some(Ok(self.desk.entry(self.feed.window().bytes, self.current.insert(cut), &self.tags)))
    }

    /// The warnings met in the last call of [`next_record`](Reader::next_record), and in the work
    /// done on its game since.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let game = self.current.as_ref().map(|cut| self.desk.warnings(self.feed.window().bytes, cut, &self.tags));
        self.free_text.iter().cloned().chain(game.into_iter().flatten()).collect()
    }

    #[inline]
    fn next_cut(&mut self) -> Option<Cut> {
        self.current = None;
        self.tags.clear();
        self.open();
        loop {
            match self.feed.next(&mut self.tags) {
                Ok(cut) => return cut,
                Err(Starved) => self.refill(),
            }
        }
    }

    /// Why no game comes next. After a hole, reading goes on.
    #[cold]
    fn take_failure(&mut self) -> Option<Diagnostic> {
        if self.feed.end == End::Hole {
            self.feed.pass_hole();
            return self.failure.take();
        }
        let error = closing_error(std::mem::take(&mut self.feed.holes), self.failure.take())?;
        Some(error.in_file(&self.desk.options.name))
    }

    #[inline(never)]
    fn refill(&mut self) {
        if let Err(error) = self.feed.read_from(&mut self.source) {
            self.failure = Some(Diagnostic::from(error).in_file(&self.desk.options.name));
        }
    }

    /// Settles the encoding, and whether this is PGN at all.
    #[inline]
    pub(super) fn open(&mut self) {
        if !std::mem::replace(&mut self.opened, true)
            && let Err(refusal) = self.examine_start()
        {
            self.feed.take_bytes();
            self.feed.end = End::Cut;
            self.failure = Some(refusal.in_file(&self.desk.options.name));
        }
    }

    #[cold]
    fn examine_start(&mut self) -> Result<(), Diagnostic> {
        if self.desk.options.shard.is_some() && self.progress.total_bytes().is_none() {
            return Err(unshardable().into());
        }
        while self.feed.window().at(3).is_err() {
            self.refill();
        }
        let chosen = self.desk.options.encoding.filter(|encoding| !encoding.splits_as_ascii());
        if let Some(encoding) = chosen.or(Encoding::detect_utf16(self.feed.window().bytes)) {
            if let Some(failure) = self.failure.take() {
                return Err(if failure.is_fatal() { failure } else { fatal(&failure).into() });
            }
            self.source.transcode(self.feed.take_bytes(), encoding);
            (self.desk.options.encoding, self.desk.options.transcoded) = (Some(Encoding::UTF_8), Some(encoding));
        }
        loop {
            match sniff::sniff(self.feed.window(), self.desk.options.name.as_deref()) {
                // Damage says nothing about the frames after it.
                Ok(_) if self.feed.end == End::Hole => return Ok(()),
                Ok(verdict) => return verdict.map_err(|refusal| self.failure.take().unwrap_or(refusal)),
                Err(Starved) => {
                    // A long wait must not rescan its bytes after every read.
                    let seen = self.feed.window().bytes.len();
                    self.refill();
                    while seen > 1024 && self.feed.window().at(2 * seen).is_err() {
                        self.refill();
                    }
                }
            }
        }
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("options", &self.desk.options).finish_non_exhaustive()
    }
}
