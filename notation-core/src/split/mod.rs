//! Cuts bytes into games without tokenizing their moves. It does no I/O.

mod between;
mod game;
mod plain;
mod tag_pair;
mod tag_section;
mod window;

use std::ops::Range;

use crate::vector::Path;
pub(crate) use game::Extent;
use plain::{Head, NextGame};
pub(crate) use tag_pair::{Form, LOOK_AHEAD, TagSpan, is_binary, is_name_byte};
use window::trim_end;
pub(crate) use window::{BOM, Scan, Starved, Window};

/// A place in the input. All four count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    /// The games that began before it.
    pub games: u64,
    pub line: u64,
    pub column: u64,
    pub offset: u64,
}

impl Place {
    /// Moves past `bytes`, which do not begin in the middle of a CRLF.
    pub fn advance(&mut self, bytes: &[u8]) {
        let mut line_start = 0;
        for index in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            self.line += u64::from(!bytes[index..].starts_with(b"\r\n"));
            (line_start, self.column) = (index + 1, 0);
        }
        let last_line = &bytes[line_start..];
        let last_line = last_line.strip_prefix(BOM).unwrap_or(last_line);
        self.column += last_line.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u64;
        self.offset += bytes.len() as u64;
    }

    /// This place, if what it was counted from lies at `base`, the start of a line.
    pub fn after(self, base: Place) -> Place {
        Place { games: base.games + self.games, line: base.line + self.line, offset: base.offset + self.offset, ..self }
    }
}

/// One piece of the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cut {
    pub kind: Kind,
    pub bytes: Range<usize>,
    pub tags: Range<usize>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A `plain` game has only plain tag pairs and a result.
    Game { movetext: usize, terminated: bool, plain: bool },
    /// A piece of a game that is past the size limit.
    Oversized { first: bool, separator: &'static str },
    /// Free text, a `%` line, or a blank line after either. A gap between games has one warning.
    Text { warn: bool, separator: &'static str },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    /// A game is known to come next.
    AtGame,
    Between(Gap),
    Oversized {
        after_bracket: bool,
    },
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
    max_game_bytes: usize,
    path: Path,
    /// The start of the game at `place`, if the last piece was a tidy game.
    head: Option<Head>,
}

impl Splitter {
    pub fn new(max_game_bytes: usize) -> Splitter {
        Splitter {
            place: Place::default(),
            mode: Mode::Between(Gap::default()),
            max_game_bytes,
            path: Path::best(),
            head: None,
        }
    }

    /// The most bytes that `next` needs to see at once.
    pub fn appetite(&self) -> usize {
        self.max_game_bytes + 4 * LOOK_AHEAD
    }

    /// Goes on from a seam.
    pub fn resume_at(&mut self, place: Place) {
        (self.place, self.mode, self.head) = (place, Mode::AtGame, None);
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
    pub fn next(&mut self, input: Window<'_>, position: &mut usize, tags: &mut Vec<TagSpan>) -> Scan<Option<Cut>> {
        loop {
            let rest = Window { bytes: &input.bytes[*position..], ..input };
            if rest.at(0)?.is_none() {
                return Ok(None);
            }
            let (start, first_tag, place) = (*position, tags.len(), self.place);
            let found = match self.mode {
                Mode::AtGame => self.game(rest, tags).inspect_err(|_| tags.truncate(first_tag))?,
                Mode::Between(gap) => self.between(rest, gap)?,
                Mode::Oversized { after_bracket } => Some(self.skip_oversized(rest, after_bracket, false)?),
            };
            *position += (self.place.offset - place.offset) as usize;
            if let Some((kind, len)) = found {
                return Ok(Some(Cut { kind, bytes: start..start + len, tags: first_tag..tags.len(), place }));
            }
        }
    }

    /// As `next`, if a tidy game comes next. This is kept small, for the caller's hottest loop.
    #[inline(always)]
    pub fn next_plain(&mut self, bytes: &[u8], position: &mut usize, tags: &mut Vec<TagSpan>) -> Option<Cut> {
        let (start, first_tag, place) = (*position, tags.len(), self.place);
        if !self.is_at_game() {
            return None;
        }
        let (kind, len) = self.plain_game(&bytes[start..], tags).ok()??;
        *position += (self.place.offset - place.offset) as usize;
        Some(Cut { kind, bytes: start..start + len, tags: first_tag..tags.len(), place })
    }

    /// How much of the input one game's scan may look at.
    #[inline]
    fn room(&self) -> usize {
        self.max_game_bytes + 2 * LOOK_AHEAD
    }

    #[inline(always)]
    fn plain_game(&mut self, rest: &[u8], tags: &mut Vec<TagSpan>) -> Scan<Option<(Kind, usize)>> {
        let first_tag = tags.len();
        match self.path.run(NextGame { bytes: &rest[..rest.len().min(self.room())], tags, head: &mut self.head }) {
            Ok(Some(game)) if game.extent.end <= self.max_game_bytes => {
                let Place { games, line, offset, .. } = self.place;
                self.place =
                    Place { games: games + 1, line: line + game.lines, column: 0, offset: offset + game.next as u64 };
                let kind = Kind::Game { movetext: game.extent.movetext, terminated: true, plain: true };
                Ok(Some((kind, game.extent.end)))
            }
            other => {
                self.head = None;
                tags.truncate(first_tag);
                other.map(|_| None)
            }
        }
    }

    #[inline]
    fn game(&mut self, rest: Window<'_>, tags: &mut Vec<TagSpan>) -> Scan<Option<(Kind, usize)>> {
        let (first_tag, room) = (tags.len(), self.room());
        match self.plain_game(rest.bytes, tags) {
            Ok(Some(game)) => return Ok(Some(game)),
            Err(Starved) if !rest.complete && rest.bytes.len() < room => return Err(Starved),
            _ => {}
        }
        let bounded = rest.bytes.get(..room).map_or(rest, |bytes| Window { bytes, complete: false });
        let found = match bounded.game(tags) {
            Ok(Extent { movetext, end, terminated }) => {
                self.place.advance(&rest.bytes[..end]);
                self.mode = Mode::Between(Gap::default());
                let game = Kind::Game { movetext, terminated, plain: false };
                (
                    if end <= self.max_game_bytes { game } else { Kind::Oversized { first: true, separator: "\n\n" } },
                    end,
                )
            }
            Err(Starved) if rest.bytes.len() < room => return Err(Starved),
            Err(Starved) => {
                tags.truncate(first_tag);
                self.skip_oversized(rest, true, true)?
            }
        };
        self.place.games += 1;
        Ok(Some(found))
    }

    fn skip_oversized(&mut self, rest: Window<'_>, after_bracket: bool, first: bool) -> Scan<(Kind, usize)> {
        let run = rest.next_run(after_bracket)?;
        let len = run.map_or_else(|| piece_end(rest), Ok)?;
        self.place.advance(&rest.bytes[..len]);
        let after_bracket = trim_end(&rest.bytes[..len]).last().map_or(after_bracket, |&last| last == b']');
        self.mode = if run.is_some() { Mode::AtGame } else { Mode::Oversized { after_bracket } };
        let separator = if run.is_some() && self.place.column > 0 { "\n" } else { "" };
        Ok((Kind::Oversized { first, separator }, len))
    }

    /// Takes one line, or what precedes a game on it.
    fn between(&mut self, rest: Window<'_>, mut gap: Gap) -> Scan<Option<(Kind, usize)>> {
        let ahead = rest.ending_at(2 * LOOK_AHEAD);
        let near = rest.ending_at(LOOK_AHEAD);
        let content = near.skip_blanks(0)?;
        let is_first = self.place.games == 0 && !gap.has_prose;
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
        let game = if is_escape { None } else { ahead.next_tag_pair(content, line_end)? };
        let stays_open = game.is_none() && line_end == LOOK_AHEAD;
        let len = match game {
            Some(start) => start,
            None if stays_open => piece_end(rest)?,
            None => rest.past_line_break(line_end)?,
        };
        let is_blank = content >= line_end.min(len);
        let warn = !is_blank && !is_escape && !gap.has_prose;
        gap.has_text |= !is_blank;
        gap.has_prose |= warn;
        gap.open_line = (stays_open && gap.has_text).then_some(is_escape);
        self.place.advance(&rest.bytes[..len]);
        self.mode = if game.is_some() { Mode::AtGame } else { Mode::Between(gap) };
        let separator = if stays_open || self.place.column == 0 { "" } else { "\n" };
        Ok(gap.has_text.then_some((Kind::Text { warn, separator }, len)))
    }
}

/// The length of a piece of text that has no end in sight. It tears no character and no CRLF.
fn piece_end(rest: Window<'_>) -> Scan<usize> {
    let mut end = LOOK_AHEAD;
    if rest.at(end)?.is_none() {
        return Ok(rest.bytes.len());
    }
    while end < LOOK_AHEAD + 3 && rest.at(end)?.is_some_and(|byte| byte & 0xc0 == 0x80) {
        end += 1;
    }
    Ok(end + usize::from(rest.has(end - 1, b"\r\n")?))
}
