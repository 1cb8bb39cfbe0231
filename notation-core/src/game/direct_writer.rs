//! The sink that writes movetext as it is parsed, with no tree.
//!
//! It follows a game whose parts come in the order of export format, and gives up on any other.

use super::line::first_ply_of;
use super::line_wrapper::LineWrapper;
use super::write::{MoveSpeller, WriteOptions, write_tags};
use super::{Comment, Game, Movetext, Tags};
use crate::chess::{Move, Playout, Position, San};
use crate::syntax::{Parsed, Sink, Stop, Warnings};
use crate::text::Span;
use crate::values::{Nag, Outcome};

/// What came last in the current line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    /// No move yet.
    Start,
    /// A move or its NAG.
    Move,
    /// A comment or a variation after a move.
    Note,
}

pub(crate) struct DirectWriter<'a> {
    text: &'a str,
    warnings: &'a Warnings,
    page: LineWrapper<'a>,
    compact: bool,
    /// `None` for English SAN, which needs no board.
    speller: Option<MoveSpeller>,
    /// The move that the speller is to write, once it has been played.
    unspelled: Option<San>,
    /// Whether moves that are in SAN already can be copied.
    copies_moves: bool,
    outcome: Outcome,
    /// The plies before the next move, in this line and in those around it.
    ply: u64,
    outer_plies: Vec<u64>,
    last: Last,
    /// Whether a move number has come and its move has not.
    is_numbered: bool,
    has_result: bool,
    has_given_up: bool,
}

impl<'a> DirectWriter<'a> {
    /// `outcome` is written in place of the movetext's own result.
    pub fn new(
        text: &'a str,
        warnings: &'a Warnings,
        start: &Position,
        outcome: Outcome,
        options: &WriteOptions,
        out: &'a mut Vec<u8>,
    ) -> DirectWriter<'a> {
        DirectWriter {
            text,
            warnings,
            page: LineWrapper::new(out, options.width),
            compact: options.compact,
            speller: (!options.is_english_san()).then(|| MoveSpeller::new(options)),
            unspelled: None,
            copies_moves: options.is_english_san() && !options.compact,
            outcome,
            ply: first_ply_of(start),
            outer_plies: Vec::new(),
            last: Last::Start,
            is_numbered: false,
            has_result: false,
            has_given_up: false,
        }
    }

    #[inline(always)]
    fn needs_number(&self) -> bool {
        self.ply.is_multiple_of(2) || self.last == Last::Start || self.last == Last::Note && !self.compact
    }

    #[inline(always)]
    fn moved(&mut self) -> Parsed {
        (self.ply, self.last, self.is_numbered) = (self.ply + 1, Last::Move, false);
        if self.has_given_up { Err(Stop::Done) } else { Ok(()) }
    }

    #[inline(never)]
    fn spell(&mut self, played: Move, position: &Position) -> Parsed {
        let mut number = self.needs_number().then_some((self.ply / 2 + 1, self.ply % 2 == 1));
        if let Some((number, is_black)) = number.take_if(|_| !self.compact) {
            self.page.move_number(number, is_black, None);
        }
        if let (Some(speller), Some(san)) = (&mut self.speller, self.unspelled.take()) {
            speller.write(number, san, Some((position, played)), &mut self.page);
        }
        self.moved()
    }

    /// As `san`, out of the way of the loop that copies moves.
    #[inline(never)]
    fn respelled_san(&mut self, san: San, span: Span, depth: usize) -> Parsed {
        self.san(san, span, depth)
    }

    #[inline(never)]
    fn any_comment(&mut self, span: Span) {
        self.warnings.inspect_comment(self.text, span.clone());
        self.page.comments(&[Comment::new(&self.text[span])]);
    }

    /// Says whether the whole movetext was written.
    pub fn finish(mut self) -> bool {
        if !self.has_result {
            self.result();
        }
        !self.has_given_up
    }
}

/// Appends a game that has tags and moves alone. Gives `None`, perhaps after writing a part, if it cannot be played.
pub(crate) fn append_bare_game(tags: &Tags, sans: &[San], options: &WriteOptions, out: &mut Vec<u8>) -> Option<()> {
    let (head, warnings) = (Game::from_legal_parts(tags.clone(), Movetext::default()).ok()?, Warnings::default());
    let start = head.start_position()?;
    write_tags(head.tags(), options, out);
    out.push(b'\n');
    let mut writer = DirectWriter::new("", &warnings, start, head.closing_result(), options, out);
    let mut playout = Playout::new(start.clone());
    for &written in sans {
        let (played, san) = playout.play_canonical(written).ok()?;
        writer.san(san, 0..0, 0).ok()?;
        writer.played(played, playout.position(), 0).ok()?;
    }
    writer.finish().then(|| out.extend_from_slice(b"\n\n"))
}

impl Sink for DirectWriter<'_> {
    #[inline(always)]
    fn san(&mut self, san: San, _: Span, _: usize) -> Parsed {
        if self.speller.is_some() {
            self.unspelled = Some(san);
            return Ok(());
        }
        let (number, is_black) = (self.ply / 2 + 1, self.ply % 2 == 1);
        match (self.needs_number(), self.compact) {
            (true, true) => self.page.move_number(number, is_black, Some(san)),
            (true, false) => {
                self.page.move_number(number, is_black, None);
                self.page.san(san);
            }
            (false, _) => self.page.san(san),
        }
        self.moved()
    }

    #[inline(always)]
    fn san_as_printed(&mut self, san: San, span: Span, depth: usize) -> Parsed {
        let Some(&word) = self.text.as_bytes()[span.start..].first_chunk().filter(|_| self.copies_moves) else {
            return self.respelled_san(san, span, depth);
        };
        if self.needs_number() {
            self.page.move_number(self.ply / 2 + 1, self.ply % 2 == 1, None);
        }
        self.page.short_word(u64::from_le_bytes(word), span.end - span.start);
        self.moved()
    }

    #[inline(always)]
    fn played(&mut self, played: Move, position: &Position, _: usize) -> Parsed {
        if self.unspelled.is_some() { self.spell(played, position) } else { Ok(()) }
    }

    #[inline(always)]
    fn move_number(&mut self, _: Span) {
        self.is_numbered = true;
    }

    fn nag(&mut self, nag: Nag, _: usize) {
        self.has_given_up |= self.last != Last::Move;
        self.page.nag(nag);
    }

    #[inline(always)]
    fn comment(&mut self, span: Span, _: usize) {
        // A comment after a move number belongs to the next move only if one follows, which is not known yet.
        self.has_given_up |= self.is_numbered;
        if self.last == Last::Move {
            self.last = Last::Note;
        }
        let is_written = match self.text.as_bytes().get(span.start..span.end + 1) {
            Some([b' ', text @ .., b' ', b'}'] | [text @ .., b'}']) => self.page.comment_if_tidy(text),
            _ => false,
        };
        if !is_written {
            self.any_comment(span);
        }
    }

    fn escape_line(&mut self, _: Span) {
        self.has_given_up = true;
    }

    fn enter_variation(&mut self) {
        self.page.open_variation();
        self.outer_plies.push(self.ply);
        (self.ply, self.last, self.is_numbered) = (self.ply.saturating_sub(1), Last::Start, false);
    }

    fn leave_variation(&mut self) {
        self.has_given_up |= self.last == Last::Start;
        self.page.close_variation();
        (self.ply, self.last, self.is_numbered) = (self.outer_plies.pop().unwrap_or(0), Last::Note, false);
    }

    fn result(&mut self) {
        self.page.word(self.outcome.as_str().as_bytes());
        (self.is_numbered, self.has_result) = (false, true);
    }
}
