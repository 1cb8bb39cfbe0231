//! The standard's export format.

use std::fmt;

use super::line_wrapper::LineWrapper;
use super::{Game, Line, Movetext, Node, words};

/// The longest line of export format, in characters.
pub(crate) const EXPORT_WIDTH: usize = 79;

/// How games are written. The default is the standard's export format.
#[derive(Clone, Debug)]
#[must_use]
pub struct WriteOptions {
    width: Option<usize>,
    compact: bool,
    keep_tag_order: bool,
}

impl WriteOptions {
    /// Export format.
    pub const fn new() -> WriteOptions {
        WriteOptions { width: Some(EXPORT_WIDTH), compact: false, keep_tag_order: false }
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
}

impl Default for WriteOptions {
    fn default() -> WriteOptions {
        WriteOptions::new()
    }
}

impl Game {
    /// Appends the game to a buffer as UTF-8, with the blank line that follows a game.
    pub fn append_to(&self, options: &WriteOptions, out: &mut Vec<u8>) {
        if options.keep_tag_order {
            let missing = super::ROSTER.into_iter().filter(|(name, _)| self.tag(name).is_none());
            self.tags.iter().chain(missing).for_each(|tag| write_tag(tag, out));
        } else {
            self.tags.in_export_order().into_iter().for_each(|tag| write_tag(tag, out));
        }
        for line in &self.escape_lines {
            out.extend_from_slice(line.as_bytes());
            out.push(b'\n');
        }
        out.push(b'\n');
        self.movetext.write(options, out);
        out.extend_from_slice(b"\n\n");
    }
}

fn write_tag((name, value): (&str, &str), out: &mut Vec<u8>) {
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

impl Movetext {
    fn write(&self, options: &WriteOptions, out: &mut Vec<u8>) {
        let mut page = LineWrapper::new(out, options.width);
        write_line(&self.line, self.first_ply, options.compact, &mut page);
        page.word(self.outcome.as_str().as_bytes());
        page.comments(&self.line.comments_after);
    }
}

fn write_line(line: &Line, first_ply: u64, compact: bool, page: &mut LineWrapper<'_>) {
    page.comments(&line.comments);
    let mut needs_number = true;
    for (node, ply) in line.nodes.iter().zip(first_ply..) {
        write_move(node, ply, needs_number, compact, page);
        for variation in node.variations() {
            page.open_variation();
            write_line(variation, ply, compact, page);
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
fn write_move(node: &Node, ply: u64, needs_number: bool, compact: bool, page: &mut LineWrapper<'_>) {
    let (is_black, before) = (ply % 2 == 1, node.comments_before());
    let is_numbered = needs_number || !is_black || !before.is_empty();
    let joined = (is_numbered && compact && before.is_empty()).then_some(node.san);
    if is_numbered {
        page.move_number(ply / 2 + 1, is_black, joined);
        page.comments(before);
    }
    if joined.is_none() {
        page.san(node.san);
    }
    node.nags().iter().for_each(|&nag| page.nag(nag));
    page.comments(node.comments());
}

fn write_utf8(f: &mut fmt::Formatter<'_>, write: impl FnOnce(&mut Vec<u8>)) -> fmt::Result {
    let mut text = Vec::new();
    write(&mut text);
    f.write_str(str::from_utf8(&text).map_err(|_| fmt::Error)?)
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
        write_utf8(f, |out| self.write(&WriteOptions::new().width(None), out))
    }
}
