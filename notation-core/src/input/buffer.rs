//! A buffer that bytes go into and whole games come out of.

use std::io::{self, Read};

use super::hole::is_hole;
use crate::split::{LOOK_AHEAD, NeedMoreInput, Place, Scanned, Segment, SegmentKind, Splitter, TagSpan, Window};

// The lengths of reads are powers of two, so that none is cut short at the end of a part of a file.
const FIRST_READ: usize = 4 << 10;
/// Small enough that the bytes are still in the processor's cache when they are split.
pub(super) const USUAL_READ: usize = 128 << 10;
const LONGEST_READ: usize = 256 << 10;

/// Reads go to an address that is a multiple of this. A large vector starts 16 bytes into a page, and some AMD
/// processors copy a file's pages to such a place at a quarter of their speed.
pub(super) const ALIGNMENT: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    /// More bytes may come.
    Open,
    /// The input ended where it should.
    Whole,
    /// Reading failed, so the last game may be incomplete.
    Cut,
    /// A frame is lost, so the last game may be incomplete. More bytes may come after [`SplitBuffer::pass_hole`].
    Hole,
}

impl End {
    /// How the text ends if the next read gives this error.
    pub fn at(error: &io::Error) -> End {
        if is_hole(error) { End::Hole } else { End::Cut }
    }

    pub fn is_final(self) -> bool {
        matches!(self, End::Whole | End::Cut)
    }
}

#[derive(Debug)]
pub(super) struct SplitBuffer {
    pub splitter: Splitter,
    pub end: End,
    /// How many holes have been passed.
    pub holes: u64,
    /// After a hole, bytes are dropped up to the first split point: they may be the end of any game.
    seeks_split_point: bool,
    bytes: Vec<u8>,
    position: usize,
    filled: usize,
    /// How many unsplit bytes there must be before the splitter is run again.
    wanted: usize,
    read_len: usize,
    /// Whether the last read gave all that it was asked for.
    was_full: bool,
}

impl SplitBuffer {
    pub fn new(splitter: Splitter) -> SplitBuffer {
        SplitBuffer {
            splitter,
            end: End::Open,
            holes: 0,
            seeks_split_point: false,
            bytes: Vec::new(),
            position: 0,
            filled: 0,
            wanted: 0,
            read_len: FIRST_READ,
            was_full: false,
        }
    }

    /// The bytes that the ranges of segments point into.
    #[inline]
    pub fn window(&self) -> Window<'_> {
        Window { bytes: &self.bytes[..self.filled], complete: self.end != End::Open }
    }

    /// Whether all that came in has been split, up to the start of a line in a file of positions.
    pub fn awaits_position(&self) -> bool {
        self.splitter.is_in_positions() && self.position == self.filled && !self.seeks_split_point
    }

    /// Empties the buffer, and gives the bytes that have not been split.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        let bytes = self.bytes[self.position..self.filled].to_vec();
        (self.position, self.filled, self.wanted, self.end) = (0, 0, 0, End::Open);
        bytes
    }

    /// As `next`, if a game is known to come next and all of it is here.
    #[inline(always)]
    pub fn next_game(&mut self, tags: &mut Vec<TagSpan>) -> Option<Segment> {
        if self.wanted > 0 || self.end != End::Open || !self.splitter.is_at_game() {
            return None;
        }
        let window = Window { bytes: &self.bytes[..self.filled], complete: false };
        let segment = self.splitter.next_game(window, &mut self.position, tags);
        segment.inspect_err(|_| self.wait_for_more()).ok()
    }

    /// Puts off splitting until more bytes have come. Waiting for twice as many keeps the time for a huge game linear.
    fn wait_for_more(&mut self) {
        let waiting = self.filled - self.position;
        self.wanted = if waiting > FIRST_READ * 4 { self.splitter.max_window().min(2 * waiting) } else { waiting + 1 };
    }

    #[inline]
    pub fn next(&mut self, tags: &mut Vec<TagSpan>) -> Scanned<Option<Segment>> {
        if self.end == End::Open && self.filled - self.position < self.wanted {
            return Err(NeedMoreInput);
        }
        if self.seeks_split_point && !self.skip_to_split_point()? {
            return Ok(None);
        }
        let window = Window { bytes: &self.bytes[..self.filled], complete: self.end != End::Open };
        let segment = self.splitter.next(window, &mut self.position, tags);
        self.wanted = 0;
        if segment.is_err() {
            self.wait_for_more();
        }
        match segment {
            Ok(Some(segment)) if matches!(self.end, End::Cut | End::Hole) && self.may_be_incomplete(&segment) => {
                (self.position, self.splitter.place.games) = (self.filled, segment.place.games);
                Ok(None)
            }
            segment => segment,
        }
    }

    /// Opens the buffer again, once the games before a hole are out.
    pub fn pass_hole(&mut self) {
        // Wanting a byte keeps `next_game` from taking what follows for the start of a game.
        (self.position, self.wanted, self.end) = (self.filled, 1, End::Open);
        (self.holes, self.seeks_split_point) = (self.holes + 1, true);
        let place = &mut self.splitter.place;
        (place.line, place.column) = (place.line + u64::from(place.column > 0), 0);
    }

    /// Goes on from a split point.
    pub fn resume_at(&mut self, place: Place) {
        self.seeks_split_point = false;
        self.splitter.resume_at(place);
    }

    /// Drops the bytes before the first split point, and says whether there is one.
    #[cold]
    fn skip_to_split_point(&mut self) -> Scanned<bool> {
        let rest = Window { bytes: &self.bytes[self.position..self.filled], complete: self.end != End::Open };
        let is_in_positions = self.splitter.is_in_positions();
        let found = if is_in_positions { rest.line_end(0).map(Some) } else { rest.first_split_point() };
        let split_point = found.inspect_err(|_| {
            self.position = self.position.max(self.filled.saturating_sub(2 * LOOK_AHEAD));
        })?;
        self.position = split_point.map_or(self.filled, |split_point| self.position + split_point);
        if split_point.is_some() {
            self.resume_at(self.splitter.place);
        }
        if is_in_positions {
            self.splitter.expect_positions();
        }
        Ok(split_point.is_some())
    }

    /// Whether a piece that reaches a cut or a hole may have gone on past it.
    #[cold]
    fn may_be_incomplete(&self, segment: &Segment) -> bool {
        let after = &self.bytes[segment.bytes.end..self.filled];
        match segment.kind {
            // `1/2` may be the start of `1/2-1/2`.
            SegmentKind::Game { ending, .. } if ending.has_result() => {
                let is_final = |end: &&str| self.bytes[segment.bytes.clone()].ends_with(end.as_bytes());
                after.is_empty() && !["1-0", "0-1", "1/2-1/2", "*", "}"].iter().any(is_final)
            }
            SegmentKind::Game { .. } => after.trim_ascii().is_empty(),
            SegmentKind::Position { .. } => memchr::memchr2(b'\n', b'\r', after).is_none(),
            SegmentKind::Text { separator, .. } | SegmentKind::NoPosition { separator } => {
                !separator.is_empty() && after.is_empty()
            }
            SegmentKind::Oversized { .. } => false,
        }
    }

    /// Drops what has been split, and makes room for at least `more` bytes.
    fn make_room(&mut self, more: usize) {
        let waiting = self.filled - self.position;
        let capacity = (self.wanted.max(waiting + more) + ALIGNMENT).next_multiple_of(FIRST_READ);
        if capacity > self.bytes.len() {
            self.bytes.reserve_exact(capacity - self.bytes.len());
            self.bytes.resize(capacity, 0);
        }
        if self.position >= ALIGNMENT {
            let start = (self.bytes.as_ptr().addr() + waiting).wrapping_neg() % ALIGNMENT;
            self.bytes.copy_within(self.position..self.filled, start);
            (self.position, self.filled) = (start, start + waiting);
        }
    }

    /// Reads once. The input's end, or an error, ends the buffer.
    pub fn read_from(&mut self, source: &mut impl Read) -> io::Result<()> {
        // A short input never pays for a large buffer.
        if std::mem::take(&mut self.was_full) {
            // The game that a read's end cuts is scanned twice, so a read should hold several.
            let several = (self.filled - self.position).min(LONGEST_READ / 8).next_power_of_two() * 8;
            self.read_len = self.read_len.max(several).max(USUAL_READ.min(4 * self.read_len));
        }
        self.make_room(self.read_len);
        match source.read(&mut self.bytes[self.filled..][..self.read_len]) {
            Ok(0) => self.end = End::Whole,
            Ok(len) => (self.filled, self.was_full) = (self.filled + len, len == self.read_len),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => {
                self.end = End::at(&error);
                return Err(error);
            }
        }
        Ok(())
    }

    /// Makes these bytes all of the input.
    pub fn hold_whole(&mut self, bytes: &[u8]) {
        (self.bytes, self.filled, self.end) = (bytes.to_vec(), bytes.len(), End::Whole);
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.make_room(bytes.len());
        self.bytes[self.filled..][..bytes.len()].copy_from_slice(bytes);
        self.filled += bytes.len();
    }
}
