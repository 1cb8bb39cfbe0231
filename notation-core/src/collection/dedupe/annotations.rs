//! Lists a game's notes (comments, commands, NAGs, variations and `%` lines), each with its place.

use crate::chess::San;
use crate::collection::hash::hash;
use crate::diagnostic::Diagnostic;
use crate::record::Record;
use crate::record::gaps::feed_gaps;
use crate::record::parse::feed;
use crate::syntax::{Parsed, Sink};
use crate::text::Span;
use crate::values::{Nag, find_commands};

/// A game's notes, whatever their layout.
#[derive(Default)]
pub(super) struct Annotations {
    /// A hash of each note and its place. A comment's words are one note, and each command is another.
    pub notes: Vec<u64>,
    /// About the bytes of what a person wrote, which leaves out clocks, evaluations and the like.
    pub annotator_bytes: usize,
}

/// Keeps apart notes of different kinds that have the same text or number.
#[derive(Clone, Copy)]
enum NoteKind {
    Words,
    Command,
    Nag,
    VariationMove,
    EscapeLine,
}

impl Annotations {
    /// The place of a note on the main line is its ply; in a variation, a hash of the moves that lead there.
    #[inline]
    fn add(&mut self, place: u64, kind: NoteKind, content: u64) {
        self.notes.push(hash((place, kind as u8, content)));
    }

    /// Adds the words of these pieces of text as one note, if there are any.
    fn add_words<'a>(&mut self, place: u64, kind: NoteKind, pieces: impl IntoIterator<Item = &'a [u8]>) {
        let mut content = 0;
        for word in pieces.into_iter().flat_map(words) {
            content = hash((content, word));
            self.annotator_bytes += word.len();
        }
        if content != 0 {
            self.add(place, kind, content);
        }
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte <= b' ').filter(|word| !word.is_empty())
}

/// Reads a game's main line as it is written, and its notes.
pub(super) fn read_annotated(record: &Record<'_>) -> Result<(Vec<San>, Annotations), Diagnostic> {
    let (text, movetext) = (record.text().as_bytes(), record.movetext().as_bytes());
    let mut line =
        MainLineSink { text, sans: Vec::with_capacity(160), has_other_notes: false, may_have_variations: false };
    feed(record, &mut line)?;
    // A copy with an illegal variation must not take the place of a sound one.
    if line.may_have_variations && memchr::memchr(b'(', movetext).is_some() {
        let game = record.to_game()?;
        if game.start_position().is_none() && record.variant().is_some() {
            game.main_line().map_err(|error| record.error(error.code(), error.message()))?;
        }
    }
    // Most games have no comments or only clocks, and need no second, slower pass.
    let clocks = if line.has_other_notes { None } else { clocks_only(movetext, line.sans.len()) };
    let is_complete = clocks.is_some();
    let mut sink = NoteSink { text, found: clocks.unwrap_or_default(), line: Line::default(), outer: Vec::new() };
    feed_gaps(record, &mut sink);
    if !is_complete {
        feed(record, &mut sink)?;
    }
    Ok((line.sans, sink.found))
}

/// The notes of a game that has no `{}` comment, or a clock after every move and no other.
fn clocks_only(movetext: &[u8], plies: usize) -> Option<Annotations> {
    let mut found = Annotations::default();
    for (ply, open) in (1..).zip(memchr::memchr_iter(b'{', movetext)) {
        let (before, comment) = movetext.split_at(open);
        let clock = lone_clock(comment).filter(|_| ends_with_move(before))?;
        if ply == 1 {
            found.notes.reserve(plies);
        }
        found.add(ply, NoteKind::Command, hash_command(b"clk", [clock]));
    }
    (found.notes.is_empty() || found.notes.len() == plies).then_some(found)
}

/// The time in a comment such as `{ [%clk 0:03:00] }` at the start of the text.
#[inline]
fn lone_clock(text: &[u8]) -> Option<&[u8]> {
    let between = |open: &[u8], close: &[u8]| {
        let (time, rest) = text.strip_prefix(open)?.split_first_chunk::<7>()?;
        (matches!(time, [b'0'..=b'9', b':', _, _, b':', _, b'0'..=b'9']) && rest.starts_with(close))
            .then_some(&time[..])
    };
    between(b"{ [%clk ", b"] }").or_else(|| between(b"{[%clk ", b"]}"))
}

#[inline]
fn ends_with_move(text: &[u8]) -> bool {
    matches!(
        text.trim_ascii_end(),
        [.., b'a'..=b'h', b'1'..=b'8'] | [.., b'!'..=b'z', b'+' | b'#' | b'O' | b'Q' | b'R' | b'B' | b'N']
    )
}

#[inline(always)]
fn hash_command<'a>(name: &[u8], value: impl IntoIterator<Item = &'a [u8]>) -> u64 {
    value.into_iter().fold(hash_word(0, name), hash_word)
}

/// Most words of commands fit a number, which is much quicker to hash than a slice.
#[inline(always)]
fn hash_word(before: u64, word: &[u8]) -> u64 {
    if word.len() > 8 {
        return hash((before, word));
    }
    hash((before, word.iter().rev().fold(0, |packed, &byte| packed << 8 | u64::from(byte))))
}

/// Takes the main line in bulk, which skips `{}` comments, and notices every other kind of note.
struct MainLineSink<'a> {
    text: &'a [u8],
    sans: Vec<San>,
    has_other_notes: bool,
    may_have_variations: bool,
}

impl Sink for MainLineSink<'_> {
    #[inline(always)]
    fn bare_moves(&mut self) -> Option<&mut Vec<San>> {
        Some(&mut self.sans)
    }

    #[inline]
    fn san(&mut self, san: San, span: Span, depth: usize) -> Parsed {
        self.sans.san(san, span, depth)
    }

    fn skipped_annotations(&mut self) {
        (self.has_other_notes, self.may_have_variations) = (true, true);
    }

    fn nag(&mut self, _: Nag, _: usize) {
        self.has_other_notes = true;
    }

    fn comment(&mut self, span: Span, _: usize) {
        self.has_other_notes |= !self.text[..span.start].ends_with(b"{");
    }

    fn escape_line(&mut self, _: Span) {
        self.has_other_notes = true;
    }

    fn enter_variation(&mut self) {
        (self.has_other_notes, self.may_have_variations) = (true, true);
    }
}

/// How far a line has been read.
#[derive(Clone, Copy, Default)]
struct Line {
    /// The place after its last move.
    place: u64,
    /// The place before that move, where a variation starts.
    previous: u64,
    /// In a variation with no move yet, the index of its first note.
    leading_notes: Option<usize>,
}

/// Collects every note of the movetext.
struct NoteSink<'a> {
    text: &'a [u8],
    found: Annotations,
    line: Line,
    /// The lines around the current variation.
    outer: Vec<Line>,
}

impl Sink for NoteSink<'_> {
    fn san(&mut self, san: San, _: Span, depth: usize) -> Parsed {
        let previous = self.line.place;
        let place = if depth == 0 { previous + 1 } else { hash((previous, san.bits())) };
        if let Some(first) = self.line.leading_notes {
            // A comment that opens a variation belongs to that variation, not to the position before it.
            self.found.notes[first..].iter_mut().for_each(|note| *note = hash((*note, place)));
        }
        if depth > 0 {
            self.found.add(place, NoteKind::VariationMove, 0);
            self.found.annotator_bytes += "Nf3".len();
        }
        self.line = Line { place, previous, leading_notes: None };
        Ok(())
    }

    fn nag(&mut self, nag: Nag, _: usize) {
        self.found.add(self.line.place, NoteKind::Nag, nag.number().into());
        self.found.annotator_bytes += "$1".len();
    }

    fn comment(&mut self, span: Span, _: usize) {
        let (text, place, mut start) = (self.text, self.line.place, span.start);
        let mut prose = smallvec::SmallVec::<[&[u8]; 4]>::new();
        for command in find_commands(text, span.clone()) {
            let name = &text[command.name];
            self.found.add(place, NoteKind::Command, hash_command(name, words(&text[command.value])));
            // Arrows and marked squares are drawn by hand.
            if matches!(name, b"cal" | b"csl") {
                self.found.annotator_bytes += command.whole.len();
            }
            prose.push(&text[start..command.whole.start]);
            start = command.whole.end;
        }
        prose.push(&text[start..span.end]);
        self.found.add_words(place, NoteKind::Words, prose);
    }

    fn escape_line(&mut self, span: Span) {
        let line = &self.text[span];
        self.found.add_words(self.line.place, NoteKind::EscapeLine, [line.strip_prefix(b"%").unwrap_or(line)]);
    }

    fn enter_variation(&mut self) {
        self.outer.push(self.line);
        self.line = Line { place: self.line.previous, leading_notes: Some(self.found.notes.len()), ..self.line };
    }

    fn leave_variation(&mut self) {
        self.line = self.outer.pop().unwrap_or_default();
    }
}
