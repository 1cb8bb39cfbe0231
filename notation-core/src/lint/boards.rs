//! Gives each warning about a move the board before that move.

use crate::chess::{Move, Position, San};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::record::Record;
use crate::record::parse::replay;
use crate::syntax::{Parsed, Problem, Sink, Stop, Warnings};
use crate::text::Span;

/// Whether [`add_fens`] has anything to do for this warning.
pub(super) fn is_about_move(warning: &Problem) -> bool {
    matches!(warning.code, Code::NonstandardMove | Code::WrongMark)
}

/// Plays the game again. `findings` are the `warnings` with their places, in the order of the text.
pub(super) fn add_fens(record: &Record<'_>, start: &Position, warnings: &[Problem], findings: &mut [Diagnostic]) {
    let wanted = warnings.iter().zip(findings).filter(|(warning, _)| is_about_move(warning));
    let wanted = wanted.map(|(warning, finding)| (warning.span.start, finding)).rev().collect();
    let mut sink = BoardSink { wanted, positions: [start.clone(), start.clone()], outer: Vec::new() };
    // Any warning or error has been found already.
    _ = replay(&Record { warnings: &Warnings::default(), ..*record }, start.clone(), true, &mut sink);
}

struct BoardSink<'a> {
    /// Where each finding starts, the last first.
    wanted: Vec<(usize, &'a mut Diagnostic)>,
    /// Before and after the last move.
    positions: [Position; 2],
    outer: Vec<[Position; 2]>,
}

impl Sink for BoardSink<'_> {
    fn san(&mut self, _: San, span: Span, _: usize) -> Parsed {
        while let Some((start, finding)) = self.wanted.pop_if(|(start, _)| *start < span.end) {
            finding.0.fen = (start >= span.start).then(|| self.positions[1].to_string());
        }
        if self.wanted.is_empty() { Err(Stop::Done) } else { Ok(()) }
    }

    fn played(&mut self, _: Move, position: &Position, _: usize) -> Parsed {
        self.positions.swap(0, 1);
        self.positions[1].clone_from(position);
        Ok(())
    }

    fn enter_variation(&mut self) {
        self.outer.push(self.positions.clone());
        self.positions[1] = self.positions[0].clone();
    }

    fn leave_variation(&mut self) {
        if let Some(outer) = self.outer.pop() {
            self.positions = outer;
        }
    }
}
