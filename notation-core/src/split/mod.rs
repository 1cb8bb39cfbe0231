//! Cuts bytes into games without tokenizing their moves. It does no I/O.

mod between;
mod comments;
mod first_game;
mod game;
mod long_comments;
mod marks;
mod movetext;
mod positions;
mod tag_lines;
mod tag_pair;
mod tag_section;
mod window;

use std::ops::Range;

use crate::simd::InstructionSet;
pub use first_game::first_game_len;
use game::{Extent, NextGame};
pub(crate) use positions::LineKind;
pub(crate) use tag_pair::{Form, LOOK_AHEAD, TagSpan, is_binary, is_name_byte};
pub(crate) use window::{BOM, NeedMoreInput, Scanned, Window};
use window::{count_line_breaks, trim_end};

/// A place in the input. All four count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[doc(hidden)]
pub struct Place {
    /// The games that began before it.
    pub games: u64,
    pub line: u64,
    pub column: u64,
    pub offset: u64,
}

impl Place {
    /// Moves past `bytes`, which do not begin in the middle of a CRLF.
    pub fn advance(&mut self, bytes: &[u8]) {
        let line_start = memchr::memrchr2(b'\n', b'\r', bytes).map_or(0, |line_break| line_break + 1);
        if line_start > 0 {
            (self.line, self.column) = (self.line + count_line_breaks(bytes, 0..line_start), 0);
        }
        let last_line = &bytes[line_start..];
        let last_line = last_line.strip_prefix(BOM).unwrap_or(last_line);
        let continuations =
            if last_line.is_ascii() { 0 } else { last_line.iter().filter(|&&byte| byte & 0xc0 == 0x80).count() };
        self.column += (last_line.len() - continuations) as u64;
        self.offset += bytes.len() as u64;
    }

    /// This place, if what it was counted from lies at `base`, the start of a line.
    pub fn after(self, base: Place) -> Place {
        Place { games: base.games + self.games, line: base.line + self.line, offset: base.offset + self.offset, ..self }
    }
}

/// One piece of the input: a game, part of one that is too large, or text between games.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Segment {
    pub kind: SegmentKind,
    pub bytes: Range<usize>,
    pub tags: Range<usize>,
    pub place: Place,
}

impl Segment {
    /// Corrects the last piece before a split point, which was split as if the input ended there.
    pub fn precede_split_point(&mut self) {
        if let SegmentKind::Game { ending, .. } = &mut self.kind {
            *ending = ending.before_more_input();
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SegmentKind {
    /// A game, with the start of its movetext.
    Game { movetext: usize, ending: Ending, layout: TagLayout },
    /// A piece of a game that is past the size limit.
    Oversized { first: bool, separator: &'static str },
    /// Free text, a `%` line, or a blank line after either. A gap between games has one warning.
    Text { warn: bool, separator: &'static str },
    /// A line of a file of positions that opens with a board. It counts as a game.
    Position {
        /// Whether it is known to hold the six fields of a FEN and nothing else, and so no operation.
        is_bare: bool,
    },
    /// A line of such a file that is neither that nor a comment.
    NoPosition { separator: &'static str },
}

/// How a movetext ends. Only a standard result counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    NoResult,
    /// With no result, where the input ends.
    EndOfInput,
    Result,
    CommentsAfterResult,
}

impl Ending {
    /// The ending of a game that was split as the last, and is not.
    pub fn before_more_input(self) -> Ending {
        if self == Ending::EndOfInput { Ending::NoResult } else { self }
    }

    #[inline(always)]
    pub fn has_result(self) -> bool {
        matches!(self, Ending::Result | Ending::CommentsAfterResult)
    }
}

/// How much work a game's tags need before they can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TagLayout {
    /// Every value stands as it is, with only white space between the tags.
    Plain,
    /// Only white space stands between the tags, but some values have backslashes.
    Escaped,
    /// A tag may be badly written, or text may stand between two.
    Irregular,
}

impl SegmentKind {
    /// Whether it is decoded into a record.
    pub fn is_record(self) -> bool {
        matches!(self, SegmentKind::Game { .. } | SegmentKind::Position { .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    /// A game is known to come next.
    AtGame,
    Between(Gap),
    Oversized {
        after_bracket: bool,
    },
    /// At or before the start of a line in a file of positions.
    Positions,
    OversizedLine,
}

/// What has been seen since the last game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Gap {
    has_text: bool,
    has_prose: bool,
    /// The last piece stopped inside a very long line, which is an escape line or not.
    open_line: Option<bool>,
}

#[derive(Clone, Debug)]
pub(crate) struct Splitter {
    pub place: Place,
    mode: Mode,
    /// The count of games at the start of the input.
    games_before: u64,
    max_game_bytes: usize,
    instructions: InstructionSet,
}

impl Splitter {
    pub fn new(max_game_bytes: usize) -> Splitter {
        Splitter {
            place: Place::default(),
            mode: Mode::Between(Gap::default()),
            games_before: 0,
            max_game_bytes,
            instructions: InstructionSet::best(),
        }
    }

    /// Numbers the games on from those of an earlier member of an archive.
    pub fn count_from(&mut self, games: u64) {
        (self.place.games, self.games_before) = (games, games);
    }

    /// The most bytes that `next` needs to see at once.
    pub fn max_window(&self) -> usize {
        self.max_game_bytes + 4 * LOOK_AHEAD
    }

    /// Goes on from a split point.
    pub fn resume_at(&mut self, place: Place) {
        (self.place, self.mode) = (place, Mode::AtGame);
    }

    #[inline]
    pub fn is_at_game(&self) -> bool {
        self.mode == Mode::AtGame
    }

    pub fn has_seen_prose(&self) -> bool {
        matches!(self.mode, Mode::Between(gap) if gap.has_prose)
    }

    /// The piece at `*position`, which then moves past it; `None` at the end of the input.
    #[inline]
    pub fn next(
        &mut self,
        input: Window<'_>,
        position: &mut usize,
        tags: &mut Vec<TagSpan>,
    ) -> Scanned<Option<Segment>> {
        loop {
            let rest = Window { bytes: &input.bytes[*position..], ..input };
            if rest.at(0)?.is_none() {
                return Ok(None);
            }
            let (start, first_tag, place) = (*position, tags.len(), self.place);
            let found = match self.mode {
                Mode::AtGame => Some(self.game(rest, tags)?),
                Mode::Between(gap) => self.between(rest, gap)?,
                Mode::Oversized { after_bracket } => Some(self.skip_oversized(rest, after_bracket, false)?),
                Mode::Positions => self.position_line(rest)?,
                Mode::OversizedLine => Some(self.oversized_line(rest, false)?),
            };
            *position += (self.place.offset - place.offset) as usize;
            if let Some((kind, len)) = found {
                return Ok(Some(Segment { kind, bytes: start..start + len, tags: first_tag..tags.len(), place }));
            }
        }
    }

    /// As `next`, if a game is known to come next. This is kept small, for the caller's hottest loop.
    #[inline(always)]
    pub fn next_game(&mut self, input: Window<'_>, position: &mut usize, tags: &mut Vec<TagSpan>) -> Scanned<Segment> {
        let (start, first_tag, place) = (*position, tags.len(), self.place);
        let (kind, len) = self.game(Window { bytes: &input.bytes[start..], ..input }, tags)?;
        *position += (self.place.offset - place.offset) as usize;
        Ok(Segment { kind, bytes: start..start + len, tags: first_tag..tags.len(), place })
    }

    #[inline(always)]
    fn game(&mut self, rest: Window<'_>, tags: &mut Vec<TagSpan>) -> Scanned<(SegmentKind, usize)> {
        let (first_tag, room) = (tags.len(), self.max_game_bytes + 2 * LOOK_AHEAD);
        let window = rest.bytes.get(..room).map_or(rest, |bytes| Window { bytes, complete: false });
        let Ok(Extent { movetext, end, ending, layout, next }) = self.instructions.run(NextGame { window, tags })
        else {
            tags.truncate(first_tag);
            let piece =
                if rest.bytes.len() < room { Err(NeedMoreInput) } else { self.skip_oversized(rest, true, true) }?;
            self.place.games += 1;
            return Ok(piece);
        };
        if let Some((start, lines)) = next {
            let Place { games, line, offset, .. } = self.place;
            self.place = Place { games, line: line + lines, column: 0, offset: offset + start as u64 };
        } else {
            self.place.advance(&rest.bytes[..end]);
            self.mode = Mode::Between(Gap::default());
        }
        self.place.games += 1;
        let game = SegmentKind::Game { movetext, ending, layout };
        Ok((
            if end <= self.max_game_bytes { game } else { SegmentKind::Oversized { first: true, separator: "\n\n" } },
            end,
        ))
    }

    fn skip_oversized(&mut self, rest: Window<'_>, after_bracket: bool, first: bool) -> Scanned<(SegmentKind, usize)> {
        let run = rest.next_run(after_bracket)?;
        let len = run.map_or_else(|| piece_end(rest), Ok)?;
        self.place.advance(&rest.bytes[..len]);
        let after_bracket = trim_end(&rest.bytes[..len]).last().map_or(after_bracket, |&last| last == b']');
        self.mode = if run.is_some() { Mode::AtGame } else { Mode::Oversized { after_bracket } };
        let separator = if run.is_some() && self.place.column > 0 { "\n" } else { "" };
        Ok((SegmentKind::Oversized { first, separator }, len))
    }

    /// Takes one line, or what precedes a game on it.
    fn between(&mut self, rest: Window<'_>, mut gap: Gap) -> Scanned<Option<(SegmentKind, usize)>> {
        let ahead = rest.ending_at(2 * LOOK_AHEAD);
        let near = rest.ending_at(LOOK_AHEAD);
        let content = near.skip_blanks(0)?;
        let is_first = self.place.games == self.games_before && !gap.has_prose;
        // A look ahead from each of many blank lines would take quadratic time.
        if gap.open_line.is_none()
            && !near.ends_line(content)?
            && (ahead.opens_tag(content)? && ahead.tag_pair(content)?.is_some()
                || ahead.opens_moves(content, is_first)?)
        {
            self.place.advance(&rest.bytes[..content]);
            self.mode = Mode::AtGame;
            return Ok(None);
        }
        let is_escape = gap.open_line.unwrap_or_else(|| match near.bytes.get(content) {
            Some(b'%') => self.place.column == 0 && (content == 0 || &near.bytes[..content] == BOM),
            byte => byte == Some(&b';'),
        });
        let line_end = near.line_end(content)?;
        let game = if is_escape { None } else { ahead.next_game_in_text(content, line_end)? };
        let stays_open = game.is_none() && line_end == LOOK_AHEAD;
        let len = match game {
            Some(start) => start,
            None if stays_open => piece_end(rest)?,
            None => rest.past_line_break(line_end)?,
        };
        let is_blank = content >= line_end.min(len);
        let is_forum_tag = near.past_forum_tag(content)?.is_some_and(|end| trim_end(&rest.bytes[..len]).len() <= end);
        let warn = !is_blank && !is_escape && !is_forum_tag && !gap.has_prose;
        gap.has_text |= !is_blank;
        gap.has_prose |= warn;
        gap.open_line = (stays_open && gap.has_text).then_some(is_escape);
        self.place.advance(&rest.bytes[..len]);
        self.mode = if game.is_some() { Mode::AtGame } else { Mode::Between(gap) };
        let separator = if stays_open || self.place.column == 0 { "" } else { "\n" };
        Ok(gap.has_text.then_some((SegmentKind::Text { warn, separator }, len)))
    }
}

/// The length of a piece of text that has no end in sight. It tears no character and no CRLF.
fn piece_end(rest: Window<'_>) -> Scanned<usize> {
    let mut end = LOOK_AHEAD;
    if rest.at(end)?.is_none() {
        return Ok(rest.bytes.len());
    }
    while end < LOOK_AHEAD + 3 && rest.at(end)?.is_some_and(|byte| byte & 0xc0 == 0x80) {
        end += 1;
    }
    Ok(end + usize::from(rest.has(end - 1, b"\r\n")?))
}
