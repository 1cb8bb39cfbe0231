//! Writes games one after another so that they read back as the same games.

use std::io::{self, Write};
use std::ops::Range;

use crate::epd::scan::{opens_with_board, to_pgn};
use crate::split::{LineKind, SegmentKind, Splitter, Window};
use crate::syntax::closing_result;

/// Tags that say nothing. Two of them start a game whatever came before.
const PLACEHOLDERS: [&str; 7] = ["Event", "Site", "Round", "White", "Black", "Annotator", "Source"];

/// Stands in for the last game when text has been written after it.
const ANY_WHOLE_GAME: &[u8] = b"1. e4 *";

/// Stands for the end of a game that is too large to hold: it may be inside a comment.
const UNKNOWN_ENDING: &[u8] = b"1. e4 {";

/// Writes games byte for byte, each followed by a blank line, so that reading them gives the same games.
///
/// Where two would run together, as after a game with no result or an open comment, the second gets the
/// tags `[Event "?"]` and `[Site "?"]`. Where that is not enough, as after tags with no movetext, the first gets a `*`.
///
/// Lines of FEN or EPD are written one below the other, as long as no game has been. After one, where they would be
/// free text, each is written as a game with its position and operations as tags.
///
/// ```
/// let (mut copier, mut out) = (notation_core::Copier::new(), Vec::new());
/// copier.write(b"1. e4 e5", &mut out)?;
/// copier.write(b"1. d4 1-0", &mut out)?;
/// assert_eq!(out, b"1. e4 e5\n\n[Event \"?\"]\n[Site \"?\"]\n\n1. d4 1-0\n\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Copier {
    /// The last game, unless text has been written since.
    last: Vec<u8>,
    has_written: bool,
    content: Content,
}

/// What a reader of the output would take it for so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Content {
    /// It has comments at most.
    #[default]
    Unknown,
    Positions,
    /// Positions, the last of which is too long to read and comes in parts.
    OversizedLine,
    Games,
}

impl Copier {
    /// A copier that has written nothing yet.
    pub fn new() -> Copier {
        Copier::default()
    }

    /// Writes one game, as [`Record::bytes`](crate::Record::bytes) gives it.
    pub fn write(&mut self, game: &[u8], out: &mut impl Write) -> io::Result<()> {
        if opens_with_board(game) {
            if self.content == Content::Games {
                return self.write(&to_pgn(game), out);
            }
            self.content = Content::Positions;
            return out.write_all(game).and_then(|()| out.write_all(b"\n"));
        }
        let opening = self.start_game(game, out)?;
        self.last.clear();
        self.last.extend_from_slice(&opening);
        self.last.extend_from_slice(game);
        // Text that resembles tags would start a new game if it ended its line, so a `*` goes after it.
        if closing_result(game).is_none() && first_game_end(&[&self.last, b"\n\n*"]) < self.last.len() {
            self.last.extend_from_slice(b" *");
        }
        out.write_all(&self.last[opening.len()..])?;
        out.write_all(blank_line(game))
    }

    /// Writes one [`Passage`](crate::Passage) of a game that is too large to read, with its separator.
    pub fn write_part(&mut self, part: &[u8], is_first: bool, out: &mut impl Write) -> io::Result<()> {
        if is_first && self.content != Content::Games && opens_with_board(part) {
            self.content = Content::OversizedLine;
        } else if is_first {
            self.start_game(part, out)?;
        }
        if self.content == Content::OversizedLine {
            return out.write_all(part);
        }
        let end = part.trim_ascii_end();
        if !end.is_empty() {
            self.last = if end.ends_with(b"]") { b"[_ \"\"]".into() } else { UNKNOWN_ENDING.into() };
        }
        out.write_all(part)
    }

    /// Writes a [`Passage`](crate::Passage) of text between games, with its separator.
    pub fn write_text(&mut self, text: &[u8], out: &mut impl Write) -> io::Result<()> {
        match (self.content, LineKind::of_lines(text).next()) {
            (Content::Games, _) | (_, None) => {}
            // Free text that looks like a position must not become one.
            (_, Some(LineKind::Position)) => out.write_all(b"% ")?,
            (Content::Unknown, _) => self.content = Content::Games,
            _ => {}
        }
        if text.trim_ascii().is_empty() && self.last.starts_with(UNKNOWN_ENDING) {
            return Ok(());
        }
        if !self.last.is_empty() {
            // A `%` line keeps a comment from joining the game before it.
            let keeps_apart = |ending: &&str| {
                let end = first_game_end(&[&self.last, b"\n\n", ending.as_bytes(), text]);
                (self.last.len()..=self.last.len() + 2 + ending.len()).contains(&end)
            };
            let ending = ["", "%\n", "*\n\n", "*\n\n%\n"].into_iter().find(keeps_apart);
            let Some(ending) = ending else { return self.extend_open_comment(text.trim_ascii_end(), out) };
            out.write_all(ending.as_bytes())?;
        }
        self.last.clear();
        self.has_written = true;
        out.write_all(text)
    }

    /// Nothing but a game ends a comment that was left open, so the text becomes part of the broken game.
    fn extend_open_comment(&mut self, text: &[u8], out: &mut impl Write) -> io::Result<()> {
        let blank_line = blank_line(&self.last);
        self.last = [UNKNOWN_ENDING, &blank_line[..blank_line.len() / 2], text].concat();
        out.write_all(&[text, blank_line].concat())
    }

    /// Writes what must come between the last game and this one. Gives the part of it that belongs to this one.
    fn start_game(&mut self, game: &[u8], out: &mut impl Write) -> io::Result<Vec<u8>> {
        if matches!(std::mem::replace(&mut self.content, Content::Games), Content::Positions | Content::OversizedLine) {
            // Only a line that opens with a whole tag pair ends the positions.
            let opening = if opens_roster(game) { Vec::new() } else { placeholder_tags(game) };
            self.has_written = true;
            return out.write_all(&[b"\n", &opening[..]].concat()).map(|()| opening);
        }
        let is_first = !std::mem::replace(&mut self.has_written, true);
        let has_ended = self.last.is_empty() || ends_with_result(&self.last);
        if has_ended && opens_roster(game) {
            return Ok(Vec::new());
        }
        let last = if self.last.is_empty() && !is_first { ANY_WHOLE_GAME } else { &self.last[..] };
        let tags = placeholder_tags(game);
        let mut choices = [("", &[][..]), ("", &tags), ("*\n\n", &[]), ("*\n\n", &tags)].into_iter();
        let keeps_apart = |&(ending, opening): &(&str, &[u8])| {
            let text = [last, b"\n\n", ending.as_bytes(), opening, game].concat();
            let (start, mut games) = (text.len() - game.len(), games(&text, is_first));
            (is_first || games.next().is_some_and(|first| first.end >= last.len()))
                && games.next().is_some_and(|next| next.start == start - opening.len() && next.end > start)
        };
        let (ending, opening) = choices.find(keeps_apart).unwrap_or(("", &[]));
        out.write_all(ending.as_bytes())?;
        out.write_all(opening)?;
        Ok(opening.to_vec())
    }
}

fn blank_line(game: &[u8]) -> &'static [u8] {
    if is_crlf(game) { b"\r\n\r\n" } else { b"\n\n" }
}

fn is_crlf(game: &[u8]) -> bool {
    memchr::memchr(b'\n', game).is_some_and(|index| game[..index].ends_with(b"\r"))
}

/// Whether a result ends the game, and not a `;` comment, a `%` line or a torn tag that has one's text.
fn ends_with_result(game: &[u8]) -> bool {
    let last_line = memchr::memrchr3(b';', b'\n', b'\r', game).map(|index| &game[index..]);
    closing_result(game).is_some() && !matches!(last_line, None | Some([b';', ..] | [_, b'%' | b'[', ..]))
}

fn opens_roster(game: &[u8]) -> bool {
    game.starts_with(b"[Event \"") && Window::whole(game).run(0).is_ok_and(|run| run.is_ok())
}

/// Two tags that the game lacks, with a blank line if it has none of its own.
fn placeholder_tags(game: &[u8]) -> Vec<u8> {
    let (lower_case, line_break) = (game.to_ascii_lowercase(), if is_crlf(game) { "\r\n" } else { "\n" });
    let is_missing = |name: &&str| memchr::memmem::find(&lower_case, name.to_ascii_lowercase().as_bytes()).is_none();
    let has_tags = game.starts_with(b"[");
    let names = PLACEHOLDERS.into_iter().filter(|name| !has_tags || is_missing(name)).chain(["_1", "_2"]).take(2);
    let tags: String = names.map(|name| format!("[{name} \"?\"]{line_break}")).collect();
    (tags + if has_tags { "" } else { line_break }).into_bytes()
}

/// The games of `text`, which opens with one unless it is the start of the output.
fn games(text: &[u8], starts_output: bool) -> impl Iterator<Item = Range<usize>> {
    let (mut splitter, mut position, mut tags) = (Splitter::new(text.len()), 0, Vec::new());
    if !starts_output {
        splitter.resume_at(Default::default());
    }
    std::iter::from_fn(move || splitter.next(Window::whole(text), &mut position, &mut tags).ok().flatten())
        .filter(|segment| matches!(segment.kind, SegmentKind::Game { .. }))
        .map(|segment| segment.bytes)
}

/// Where the game ends that these pieces open.
fn first_game_end(pieces: &[&[u8]]) -> usize {
    games(&pieces.concat(), false).next().map_or(0, |game| game.end)
}
