//! The line of moves that holds an error, as it is written, from a little before the error to its end.

use super::spelling::Spelling;
use crate::chess::{Position, San};
use crate::code::Code;
use crate::record::Record;
use crate::record::movetext::input;
use crate::syntax::{self, Input, Parsed, Problem, Sink, Stop, Warnings};
use crate::text::Span;

/// The wrong one of two rooks may go unnoticed for a long time.
const PLIES_BEFORE: usize = 60;
const PLIES_AFTER: usize = 400;

/// A longer word is no slip of the pen for a move.
const LONGEST_WORD: usize = 8;

/// Stands in for a word that the parser stops at. It is a move in every language.
const PLACEHOLDER: &str = "a1 ";

pub(super) struct Written {
    /// `None` for a word that is no move.
    pub san: Option<San>,
    /// Right only up to the fault, since a placeholder shifts what follows.
    pub span: Span,
}

pub(super) struct BrokenLine {
    pub moves: Vec<Written>,
    /// The index of the move that cannot be played.
    pub fault: usize,
    /// Before each move up to that one.
    pub positions: Vec<Position>,
    /// The spelling of the word at `fault`, if that word is no move at all.
    pub word: Option<Spelling>,
    /// Whether `moves` reach the end of the line.
    pub is_whole: bool,
}

impl BrokenLine {
    /// `None` if the fault is not at a move.
    pub fn read(record: &Record<'_>, start: &Position, fault: &Problem) -> Option<BrokenLine> {
        let word = record.decoded().text.get(fault.span.clone())?.trim_end_matches(['!', '?']);
        let span = fault.span.start..fault.span.start + word.len();
        let patched = match fault.code {
            Code::IllegalMove | Code::AmbiguousMove => String::new(),
            Code::UnexpectedText if (1..=LONGEST_WORD).contains(&word.len()) => {
                [&record.decoded().text[..span.start], PLACEHOLDER, &record.decoded().text[span.end..]].concat()
            }
            _ => return None,
        };
        let text = if patched.is_empty() { record.decoded().text } else { &patched };
        let mut sink = LineSink { at: span.start, ..LineSink::default() };
        let parsed = syntax::parse(
            Input { text, ..input(record) },
            record.options.parse_options,
            &Warnings::default(),
            &mut sink,
        );
        let (index, _) = sink.fault?;
        let word = (!patched.is_empty()).then(|| Spelling::new(word.as_bytes()));
        if word.is_some() {
            sink.moves[index] = Written { san: None, span };
        }

        // The moves before a variation are borne out by the line that it leaves, so they are not in doubt.
        let first = index.saturating_sub(PLIES_BEFORE).max(sink.variation_start);
        let (mut position, mut positions) = (start.clone(), Vec::new());
        for (ply, written) in sink.moves[..index].iter().enumerate() {
            positions.extend((ply >= first).then(|| position.clone()));
            position.play_san(written.san?).ok()?;
        }
        positions.push(position);
        let is_whole = !sink.is_cut && (parsed.is_ok() || sink.has_ended);
        Some(BrokenLine { moves: sink.moves.split_off(first), fault: index - first, positions, word, is_whole })
    }
}

/// Keeps the moves that lead to the one at a place in the text, and those that follow it in its line.
#[derive(Default)]
struct LineSink {
    at: usize,
    moves: Vec<Written>,
    /// For each open variation, the index of its first move and the move that it replaces.
    outer: Vec<(usize, Written)>,
    depth: usize,
    /// The index and depth of the move, once it is met.
    fault: Option<(usize, usize)>,
    variation_start: usize,
    has_ended: bool,
    is_cut: bool,
}

impl Sink for LineSink {
    fn san(&mut self, san: San, span: Span, depth: usize) -> Parsed {
        match self.fault {
            Some(_) if self.has_ended => return Err(Stop::Done),
            Some((_, own_depth)) if depth > own_depth => return Ok(()),
            Some((index, _)) if self.moves.len() > index + PLIES_AFTER => {
                self.is_cut = true;
                return Err(Stop::Done);
            }
            None if span.start == self.at => {
                self.fault = Some((self.moves.len(), depth));
                self.variation_start = self.outer.last().map_or(0, |&(start, _)| start);
            }
            _ => {}
        }
        self.moves.push(Written { san: Some(san), span });
        Ok(())
    }

    fn enter_variation(&mut self) {
        self.depth += 1;
        if let Some(replaced) = self.moves.pop_if(|_| self.fault.is_none()) {
            self.outer.push((self.moves.len(), replaced));
        }
    }

    fn leave_variation(&mut self) {
        self.has_ended |= self.fault.is_some_and(|(_, own_depth)| self.depth == own_depth);
        self.depth -= 1;
        if let Some((start, replaced)) = self.outer.pop_if(|_| self.fault.is_none()) {
            self.moves.truncate(start);
            self.moves.push(replaced);
        }
    }
}
