//! Runs the parser over a record.

use std::ops::ControlFlow;

use super::Record;
use crate::syntax::{self, Dialect, Fault, Halt, Notes, Parsed, Replay, Sink, closing_result};
use crate::{Code, Diagnostic, Move, Outcome, PieceLetters, Position, Severity};

impl Record<'_> {
    /// The result that ends the movetext, if there is one.
    pub fn terminator(&self) -> Option<Outcome> {
        let parsed = || syntax::parse(self.text, self.movetext, self.options.dialect, &Notes::default(), &mut ());
        let movetext = &self.text.as_bytes()[self.movetext..];
        // A result may also end a `;` comment, where it does not count.
        let plain = closing_result(movetext);
        plain.filter(|_| memchr::memchr2(b';', b'%', movetext).is_none()).or_else(|| parsed().unwrap_or(plain))
    }

    /// Gives the terminator, unless there is none or the sink stopped early.
    #[inline]
    pub(super) fn parse(&self, sink: &mut impl Sink) -> Result<Option<Outcome>, Fault> {
        match syntax::parse(self.text, self.movetext, self.options.dialect, self.notes, sink) {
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

    #[cold]
    pub(super) fn note_missing_result(&self) {
        let end = self.text.len();
        self.notes
            .warn(Code::MissingResult, end..end, || "the game has no result at its end, so it may be cut short".into());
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
                    self.text,
                    self.movetext,
                    dialect,
                    &notes,
                    &mut Replay::new(self.text, &notes, start, false, &mut ()),
                ),
                None => syntax::parse(self.text, self.movetext, dialect, &notes, &mut ()),
            };
            if let Err(Halt::Fault(fault)) = parsed { fault.span.start } else { usize::MAX }
        };
        let reaches = PieceLetters::ALL.map(|pieces| (pieces, reach(pieces)));
        let best = reaches.iter().map(|&(_, reach)| reach).max().unwrap_or(0);
        let fitting: Vec<_> = reaches
            .iter()
            .filter(|&&(_, reach)| reach == best && best > fault.span.end)
            .map(|&(pieces, _)| pieces)
            .collect();
        if fitting.is_empty() {
            return fault;
        }
        let names: Vec<_> = fitting.iter().map(|pieces| pieces.name()).collect();
        let flags: Vec<_> = fitting.iter().map(|pieces| format!("--pieces {pieces}")).collect();
        fault.hint(format!("the piece letters look {}: pass {}", names.join(" or "), flags.join(" or ")))
    }
}
