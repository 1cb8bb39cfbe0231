//! Runs the parser over a record.

use std::ops::ControlFlow;

use super::Record;
use super::size::MEASURED_FROM;
use crate::syntax::{self, Dialect, Fault, Halt, Input, Notes, Parsed, Replay, Sink, closing_result};
use crate::{Code, Diagnostic, Move, Outcome, PieceLetters, Position, Severity};

impl Record<'_> {
    /// The result that ends the movetext, if there is one.
    pub fn terminator(&self) -> Option<Outcome> {
        let parsed = || syntax::parse(self.input(), self.options.dialect, &Notes::default(), &mut ());
        let movetext = &self.text.as_bytes()[self.movetext..];
        // A result may also end a `;` comment, where it does not count.
        let plain = closing_result(movetext);
        plain.filter(|_| memchr::memchr2(b';', b'%', movetext).is_none()).or_else(|| parsed().unwrap_or(plain))
    }

    #[inline]
    pub(super) fn input(&self) -> Input<'_> {
        let other_result = if self.terminated { None } else { self.nonstandard_result() };
        Input { text: self.text, start: self.movetext, other_result }
    }

    /// A Result tag such as `0-0` or `+/-`, which no `Outcome` can hold.
    fn nonstandard_result(&self) -> Option<&str> {
        self.tag("Result").map(str::trim).filter(|result| result.parse::<Outcome>().is_err())
    }

    /// The terminator, if the Result tag is not a standard one and so may be what ends the movetext.
    pub(super) fn terminator_of_its_own(&self) -> Option<Outcome> {
        self.nonstandard_result().and_then(|_| self.terminator())
    }

    /// Gives the terminator, unless there is none or the sink stopped early.
    #[inline]
    pub(super) fn parse(&self, sink: &mut impl Sink) -> Result<Option<Outcome>, Fault> {
        if self.text.len() >= MEASURED_FROM {
            self.check_tree_size()?;
        }
        match syntax::parse(self.input(), self.options.dialect, self.notes, sink) {
            Ok(Some(outcome)) => Ok(Some(outcome)),
            Ok(None) => {
                self.note_missing_result();
                Ok(None)
            }
            Err(Halt::Satisfied) => Ok(None),
            Err(Halt::Fault(fault)) => Err(self.with_language_hint(fault)),
        }
    }

    /// Parses and plays. Also gives the last position of the main line.
    #[inline]
    pub(super) fn replay(
        &self,
        start: Position,
        variations: bool,
        sink: &mut impl Sink,
    ) -> Result<(Option<Outcome>, Position), Fault> {
        let mut replay = Replay::new(self.text, self.notes, start, variations, sink);
        let terminator = self.parse(&mut replay)?;
        Ok((terminator, replay.into_position()))
    }

    /// Parses into a sink, with no board.
    #[inline]
    pub(crate) fn feed(&self, sink: &mut impl Sink) -> Result<(), Diagnostic> {
        self.parse(sink).map(drop).map_err(|fault| self.locate(&fault, Severity::Error))
    }

    /// Visits the start, then the position after each move with its variation's depth, until told to stop.
    pub(crate) fn visit_positions(
        &self,
        variations: bool,
        mut visit: impl FnMut(&Position, Option<Move>, usize) -> ControlFlow<()>,
    ) -> Result<(), Diagnostic> {
        struct Visitor<F>(F);

        impl<F: FnMut(&Position, Option<Move>, usize) -> ControlFlow<()>> Sink for Visitor<F> {
            #[inline]
            fn played(&mut self, played: Move, position: &Position, depth: usize) -> Parsed {
                if (self.0)(position, Some(played), depth).is_break() { Err(Halt::Satisfied) } else { Ok(()) }
            }
        }

        let start = self.start_position()?;
        if visit(&start, None, 0).is_continue() {
            self.replay(start, variations, &mut Visitor(visit))
                .map_err(|fault| self.locate(&fault, Severity::Error))?;
        }
        Ok(())
    }

    pub(super) fn note_missing_result(&self) {
        let (end, message) = (self.text.len(), "the game has no result at its end, so it may be cut short");
        self.notes.fixed(Code::MissingResult, end..end, message, "", None);
    }

    /// If the game reads in other languages' piece letters, says so.
    #[cold]
    fn with_language_hint(&self, fault: Fault) -> Fault {
        if !matches!(fault.code, Code::UnexpectedText | Code::IllegalMove | Code::AmbiguousMove) {
            return fault;
        }
        let start = self.setup().ok().flatten();
        // How far each language gets: to the end, or at least well past this fault.
        let reach = |pieces| {
            let (dialect, notes) = (Dialect { pieces, ..self.options.dialect }, Notes::default());
            let parsed = match start.clone() {
                Some(start) => syntax::parse(
                    self.input(),
                    dialect,
                    &notes,
                    &mut Replay::new(self.text, &notes, start, true, &mut ()),
                ),
                None => syntax::parse(self.input(), dialect, &notes, &mut ()),
            };
            if let Err(Halt::Fault(fault)) = parsed { fault.span.start } else { usize::MAX }
        };
        let reaches = PieceLetters::ALL.map(|pieces| (pieces, reach(pieces)));
        let best = reaches.iter().map(|&(_, reach)| reach).max().unwrap_or(0);
        let own = reach(self.options.dialect.pieces).max(fault.span.end);
        let fitting: Vec<_> =
            reaches.iter().filter(|&&(_, reach)| reach == best && best > own).map(|&(pieces, _)| pieces).collect();
        if fitting.is_empty() {
            return fault;
        }
        let names: Vec<_> = fitting.iter().map(|pieces| pieces.name()).collect();
        let flags: Vec<_> = fitting.iter().map(|pieces| format!("[[pieces={pieces}]]")).collect();
        fault.hint(format!("the piece letters look {}: pass {}", names.join(" or "), flags.join(" or ")))
    }
}
