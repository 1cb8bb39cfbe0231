//! Tells whether a game that cannot be read has another language's piece letters.

use super::Record;
use super::movetext::{input, reparse};
use super::setup::setup;
use crate::chess::spelling::strip_move;
use crate::chess::{PieceLetters, San};
use crate::code::Code;
use crate::syntax::{self, Fault, ParseOptions, Parsed, Replay, Sink, Stop, Warnings};
use crate::text::Span;

/// If the game reads in other languages' piece letters, says so.
#[cold]
pub(super) fn with_language_hint(record: &Record<'_>, fault: Fault) -> Fault {
    if !matches!(fault.code, Code::UnexpectedText | Code::IllegalMove | Code::AmbiguousMove) {
        return fault;
    }
    let candidates = candidates(record, fault.span.start);
    if candidates.is_empty() {
        return fault;
    }
    let start = setup(record).ok().flatten();
    // How far each language gets: to the end, or at least well past this fault.
    let reach = |pieces| {
        let (parse_options, warnings) = (ParseOptions { pieces, ..record.options.parse_options }, Warnings::default());
        let parsed = match start.clone() {
            Some(start) => syntax::parse(
                input(record),
                parse_options,
                &warnings,
                &mut Replay::new(record.decoded().text, &warnings, start, true, &mut ()),
            ),
            None => syntax::parse(input(record), parse_options, &warnings, &mut ()),
        };
        if let Err(Stop::Fault(fault)) = parsed { fault.span.start } else { usize::MAX }
    };
    let reaches: Vec<_> = candidates.into_iter().map(|pieces| (pieces, reach(pieces))).collect();
    let best = reaches.iter().map(|&(_, reach)| reach).max().unwrap_or(0);
    let own = reach(record.options.parse_options.pieces).max(fault.span.end);
    let fitting: Vec<_> =
        reaches.iter().filter(|&&(_, reach)| reach == best && best > own).map(|&(pieces, _)| pieces).collect();
    if fitting.is_empty() {
        return fault;
    }
    let names: Vec<_> = fitting.iter().map(|pieces| pieces.name()).collect();
    let flags: Vec<_> = fitting.iter().map(|pieces| format!("[[pieces={pieces}]]")).collect();
    fault.hint(format!("the piece letters look {}: pass {}", names.join(" or "), flags.join(" or ")))
}

/// The other languages in which each move before the fault is a move too. A few moves usually rule out all.
fn candidates(record: &Record<'_>, fault: usize) -> Vec<PieceLetters> {
    struct Candidates<'a> {
        text: &'a str,
        fault: usize,
        languages: Vec<PieceLetters>,
    }

    impl Sink for Candidates<'_> {
        fn san(&mut self, _: San, span: Span, _: usize) -> Parsed {
            let text = &self.text[span.start..];
            if span.start < self.fault && !text.starts_with(|c: char| c.is_ascii_lowercase()) {
                self.languages.retain(|&pieces| strip_move(text, pieces).is_some());
            }
            if span.start >= self.fault || self.languages.is_empty() { Err(Stop::Done) } else { Ok(()) }
        }
    }

    let own = record.options.parse_options.pieces;
    let languages = PieceLetters::ALL.into_iter().filter(|&pieces| pieces != own).collect();
    let mut candidates = Candidates { text: record.decoded().text, fault, languages };
    reparse(record, &mut candidates);
    candidates.languages
}
