//! The standard's export format, and the ways to depart from it.

use std::fmt;

use super::line_wrapper::LineWrapper;
use super::tags::export_order;
use super::{Game, Line, Movetext, Node, ROSTER, Tags, Walk, words};
use crate::chess::{Move, MoveStyle, PieceLetters, Position, San};
use crate::simd::as_text;
use crate::stack::descend;
use crate::text::append_number;
use crate::values::Outcome;

/// The longest line of export format, in characters.
pub(crate) const EXPORT_WIDTH: usize = 79;

/// Room for most games, so that their text is not moved as it grows.
const USUAL_GAME_BYTES: usize = 2048;

/// How games are written. The default is the standard's export format.
#[derive(Clone, Debug)]
#[must_use]
pub struct WriteOptions {
    pub(super) width: Option<usize>,
    pub(super) compact: bool,
    pub(crate) keep_tag_order: bool,
    move_style: MoveStyle,
    piece_style: PieceLetters,
}

impl WriteOptions {
    /// Export format.
    pub const fn new() -> WriteOptions {
        WriteOptions {
            width: Some(EXPORT_WIDTH),
            compact: false,
            keep_tag_order: false,
            move_style: MoveStyle::San,
            piece_style: PieceLetters::English,
        }
    }

    /// The longest line of movetext, in characters; `None` does not wrap.
    ///
    /// A tag, a word or a command such as `[%clk 0:05:00]` is never split, even if it is longer.
    pub const fn width(self, width: Option<usize>) -> WriteOptions {
        WriteOptions { width, ..self }
    }

    /// Writes `1.e4`, and leaves out Black's move number after a comment or a variation.
    pub const fn compact(self, compact: bool) -> WriteOptions {
        WriteOptions { compact, ..self }
    }

    /// Writes the tags in the order that the game has them, then any that the roster lacks.
    /// Otherwise the Seven Tag Roster comes first and the rest follow in ASCII order.
    pub const fn keep_tag_order(self, keep_tag_order: bool) -> WriteOptions {
        WriteOptions { keep_tag_order, ..self }
    }

    /// Writes moves in long algebraic notation or UCI. A game that is not played has no board, and stays in SAN.
    ///
    /// ```
    /// use notation_core::{Game, MoveStyle, PieceLetters, WriteOptions};
    ///
    /// let (game, mut text): (Game, _) = ("1. Nf3 d5 *".parse()?, Vec::new());
    /// game.append_to(&WriteOptions::new().move_style(MoveStyle::Long).piece_style(PieceLetters::German), &mut text);
    /// assert!(text.ends_with(b"1. Sg1-f3 d7-d5 *\n\n"));
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub const fn move_style(self, move_style: MoveStyle) -> WriteOptions {
        WriteOptions { move_style, ..self }
    }

    /// Writes figurines or another language's letters. Moves in comments stay as they are, and a drop such as `N@f3`
    /// keeps its English letter.
    ///
    /// To read a language's letters back, name it in [`ReadOptions::pieces`](crate::ReadOptions::pieces).
    pub const fn piece_style(self, piece_style: PieceLetters) -> WriteOptions {
        WriteOptions { piece_style, ..self }
    }

    /// Whether moves are written as a `San` prints, which needs no board.
    pub(super) fn is_english_san(&self) -> bool {
        self.move_style == MoveStyle::San && self.piece_style == PieceLetters::English
    }
}

impl Default for WriteOptions {
    fn default() -> WriteOptions {
        WriteOptions::new()
    }
}

impl Game {
    /// Appends the game to a buffer as UTF-8, with the blank line that follows a game.
    pub fn append_to(&self, options: &WriteOptions, out: &mut Vec<u8>) {
        self.append_tag_section(options, out);
        match options.is_english_san() {
            true => self.movetext.write(self.closing_result(), options, &mut EnglishSan, out),
            false => {
                let mut moves = Styled { speller: MoveSpeller::new(options), steps: self.walk().ok() };
                self.movetext.write(self.closing_result(), options, &mut moves, out)
            }
        }
        out.extend_from_slice(b"\n\n");
    }

    /// The tags and the `%` lines, with the blank line that follows them.
    pub(crate) fn append_tag_section(&self, options: &WriteOptions, out: &mut Vec<u8>) {
        write_tags(&self.tags, options, out);
        for line in &self.escape_lines {
            out.extend_from_slice(line.as_bytes());
            out.push(b'\n');
        }
        out.push(b'\n');
    }
}

pub(crate) fn write_tags(tags: &Tags, options: &WriteOptions, out: &mut Vec<u8>) {
    // Readers take the last of a repeated tag's values.
    let write = |tag: (&str, &str)| {
        tags.overruled_values(tag.0).for_each(|overruled| write_tag(overruled, out));
        write_tag(tag, out);
    };
    if options.keep_tag_order {
        tags.iter().chain(ROSTER.into_iter().filter(|(name, _)| tags.get(name).is_none())).for_each(write);
    } else {
        export_order(tags.iter()).into_iter().for_each(write);
    }
}

pub(crate) fn write_tag((name, value): (&str, &str), out: &mut Vec<u8>) {
    out.push(b'[');
    out.extend_from_slice(name.as_bytes());
    out.extend_from_slice(b" \"");
    if words::any(value.as_bytes(), |word| word.equal(b'"') | word.equal(b'\\')) {
        out.extend_from_slice(value.replace('\\', "\\\\").replace('"', "\\\"").as_bytes());
    } else {
        out.extend_from_slice(value.as_bytes());
    }
    out.extend_from_slice(b"\"]\n");
}

/// Spells each move of a game, in the order in which they are written.
trait MoveWriter {
    /// `number` is joined to the move, with whether it is Black's.
    fn write(&mut self, number: Option<(u64, bool)>, san: San, page: &mut LineWrapper<'_>);
}

/// Export format, which needs no board.
struct EnglishSan;

impl MoveWriter for EnglishSan {
    #[inline(always)]
    fn write(&mut self, number: Option<(u64, bool)>, san: San, page: &mut LineWrapper<'_>) {
        match number {
            Some((number, is_black)) => page.move_number(number, is_black, Some(san)),
            None => page.san(san),
        }
    }
}

struct Styled<'a> {
    speller: MoveSpeller,
    steps: Option<Walk<'a>>,
}

impl MoveWriter for Styled<'_> {
    #[inline(never)]
    fn write(&mut self, number: Option<(u64, bool)>, san: San, page: &mut LineWrapper<'_>) {
        let step = self.steps.as_mut().and_then(Walk::next);
        self.speller.write(number, san, step.as_ref().map(|step| (step.before(), step.played())), page);
    }
}

/// Writes moves in any style, and with any letters for the pieces.
pub(super) struct MoveSpeller {
    style: MoveStyle,
    letters: PieceLetters,
    word: Vec<u8>,
}

impl MoveSpeller {
    pub fn new(options: &WriteOptions) -> MoveSpeller {
        MoveSpeller { style: options.move_style, letters: options.piece_style, word: Vec::new() }
    }

    /// `number` is joined to the move, with whether it is Black's.
    pub fn write(
        &mut self,
        number: Option<(u64, bool)>,
        san: San,
        played: Option<(&Position, Move)>,
        page: &mut LineWrapper<'_>,
    ) {
        self.word.clear();
        if let Some((number, is_black)) = number {
            append_number(&mut self.word, number);
            self.word.extend_from_slice(if is_black { b"..." } else { b"." });
        }
        self.style.append_to(san, played, self.letters, &mut self.word);
        page.text(&self.word);
    }
}

impl Movetext {
    /// The plies before the first move, by which moves are numbered.
    pub(crate) fn first_ply(&self) -> u64 {
        self.first_ply
    }

    fn write(&self, result: Outcome, options: &WriteOptions, moves: &mut impl MoveWriter, out: &mut Vec<u8>) {
        let mut page = LineWrapper::new(out, options.width);
        write_line(&self.line, self.first_ply, options.compact, moves, &mut page);
        page.word(result.as_str().as_bytes());
        page.comments(&self.line.comments_after);
    }
}

fn write_line(line: &Line, first_ply: u64, compact: bool, moves: &mut impl MoveWriter, page: &mut LineWrapper<'_>) {
    page.comments(&line.comments);
    let mut needs_number = true;
    for (node, ply) in line.nodes.iter().zip(first_ply..) {
        write_move(node, ply, needs_number, compact, moves, page);
        for variation in node.variations() {
            page.open_variation();
            descend(|| write_line(variation, ply, compact, moves, page));
            page.close_variation();
            page.comments(&variation.comments_after);
        }
        let is_interrupted = !node.comments().is_empty() || !node.variations().is_empty();
        needs_number = is_interrupted && !compact;
    }
}

/// A move with its number, NAGs and comments.
// A debug build would give all of this a place in every frame of the recursion.
#[cfg_attr(not(debug_assertions), inline(always))]
fn write_move(
    node: &Node,
    ply: u64,
    needs_number: bool,
    compact: bool,
    moves: &mut impl MoveWriter,
    page: &mut LineWrapper<'_>,
) {
    let (is_black, before) = (ply % 2 == 1, node.comments_before());
    let is_numbered = needs_number || !is_black || !before.is_empty();
    let is_joined = is_numbered && compact && before.is_empty();
    if is_numbered && !is_joined {
        page.move_number(ply / 2 + 1, is_black, None);
        page.comments(before);
    }
    moves.write(is_joined.then_some((ply / 2 + 1, is_black)), node.san, page);
    node.nags().iter().for_each(|&nag| page.nag(nag));
    page.comments(node.comments());
}

fn write_utf8(f: &mut fmt::Formatter<'_>, write: impl FnOnce(&mut Vec<u8>)) -> fmt::Result {
    let mut text = Vec::with_capacity(USUAL_GAME_BYTES);
    write(&mut text);
    f.write_str(as_text(&text).ok_or(fmt::Error)?)
}

impl fmt::Display for Game {
    /// Export format, with the blank line that follows a game.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_utf8(f, |out| self.append_to(&WriteOptions::new(), out))
    }
}

impl fmt::Display for Movetext {
    /// Export format, without wrapping.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_utf8(f, |out| self.write(self.outcome, &WriteOptions::new().width(None), &mut EnglishSan, out))
    }
}
