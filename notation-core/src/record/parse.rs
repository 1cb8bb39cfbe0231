//! Runs the parser over a record.

use std::ops::ControlFlow;

use super::Record;
use super::decode::GameText;
use super::language::with_language_hint;
use super::locate::locate;
use super::movetext::{input, nonstandard_result, reparse};
use super::size::{MEASURED_FROM, check_tree_size};
use crate::chess::{Move, Position, San};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Severity};
use crate::split::Ending;
use crate::syntax::{self, Fault, Parsed, Problem, Replay, Sink, Stop};
use crate::text::Span;
use crate::values::Outcome;

/// The terminator, if the Result tag is not a standard one and so may be what ends the movetext.
pub(crate) fn terminator_of_its_own(record: &Record<'_>) -> Option<Outcome> {
    nonstandard_result(record).and_then(|_| record.terminator())
}

/// Gives the terminator, unless there is none or the sink stopped early.
#[inline]
pub(crate) fn parse(record: &Record<'_>, sink: &mut impl Sink) -> Result<Option<Outcome>, Fault> {
    let GameText { text, movetext, .. } = record.decoded();
    if text.len() >= MEASURED_FROM {
        check_tree_size(record)?;
    }
    let parsed = match movetext == text.len() {
        true => Ok(None),
        false => syntax::parse(input(record), record.options.parse_options, record.warnings, sink),
    };
    match parsed {
        Ok(Some(outcome)) => Ok(Some(outcome)),
        Ok(None) => {
            match cut_off(record) {
                Some(Cut::OnNumber(fault)) => return Err(fault),
                Some(Cut::ShortOfPlyCount(fault)) => record.warnings.push(*fault),
                None => {}
            }
            warn_of_missing_result(record);
            Ok(None)
        }
        Err(Stop::Done) => Ok(None),
        Err(Stop::Fault(fault)) => Err(with_language_hint(record, fault)),
    }
}

/// The sign that the input ends in the middle of a game.
pub(super) enum Cut {
    OnNumber(Fault),
    /// People also shorten games by hand, so the moves may be read. The game is not written as if it were whole.
    ShortOfPlyCount(Fault),
}

/// Whether a game that has no result is cut off, which only the input's last can be.
pub(super) fn cut_off(record: &Record<'_>) -> Option<Cut> {
    #[derive(Default)]
    struct End {
        plies: usize,
        open_number: Option<Span>,
    }

    impl Sink for End {
        fn san(&mut self, _: San, _: Span, depth: usize) -> Parsed {
            (self.plies, self.open_number) = (self.plies + usize::from(depth == 0), None);
            Ok(())
        }

        fn move_number(&mut self, span: Span) {
            self.open_number = Some(span);
        }

        fn leave_variation(&mut self) {
            self.open_number = None;
        }
    }

    let mut end = (record.ending == Ending::EndOfInput).then(End::default)?;
    reparse(record, &mut end);
    let ply_count = record.tag("PlyCount").and_then(|count| count.trim().parse::<usize>().ok());
    let cut = if end.open_number.is_some() { Cut::OnNumber } else { Cut::ShortOfPlyCount };
    let (span, place) = match (end.open_number, ply_count) {
        (Some(number), _) => (number, "on a move number".into()),
        (None, Some(count)) if end.plies < count => (
            record.decoded().text.len()..record.decoded().text.len(),
            format!("after ply {}, and PlyCount is {count}", end.plies),
        ),
        _ => return None,
    };
    let problem = Problem::new(Code::CutGame, span, format!("the game is cut off: the input ends {place}"));
    Some(cut(problem.hint("get the rest of the file, or end the game with a result")))
}

/// Parses and plays. Also gives the last position of the main line.
#[inline]
pub(crate) fn replay(
    record: &Record<'_>,
    start: Position,
    variations: bool,
    sink: &mut impl Sink,
) -> Result<(Option<Outcome>, Position), Fault> {
    let mut replay = Replay::new(record.decoded().text, record.warnings, start, variations, sink);
    let terminator = parse(record, &mut replay)?;
    Ok((terminator, replay.into_position()))
}

/// Parses into a sink, with no board.
#[inline]
pub(crate) fn feed(record: &Record<'_>, sink: &mut impl Sink) -> Result<(), Diagnostic> {
    parse(record, sink).map(drop).map_err(|fault| locate(record, &fault, Severity::Error))
}

/// Visits the start, then the position after each move with its variation's depth, until told to stop.
pub(crate) fn visit_positions(
    record: &Record<'_>,
    variations: bool,
    mut visit: impl FnMut(&Position, Option<Move>, usize) -> ControlFlow<()>,
) -> Result<(), Diagnostic> {
    struct Visitor<F>(F);

    impl<F: FnMut(&Position, Option<Move>, usize) -> ControlFlow<()>> Sink for Visitor<F> {
        #[inline]
        fn played(&mut self, played: Move, position: &Position, depth: usize) -> Parsed {
            if (self.0)(position, Some(played), depth).is_break() { Err(Stop::Done) } else { Ok(()) }
        }
    }

    let start = record.start_position()?;
    if visit(&start, None, 0).is_continue() {
        replay(record, start, variations, &mut Visitor(visit))
            .map_err(|fault| locate(record, &fault, Severity::Error))?;
    }
    Ok(())
}

/// Where each move of the main line is written, as far as the movetext parses.
pub(crate) fn move_spans(record: &Record<'_>) -> Vec<Span> {
    struct Spans(Vec<Span>);

    impl Sink for Spans {
        #[inline(always)]
        fn san(&mut self, _: San, span: Span, depth: usize) -> Parsed {
            if depth == 0 {
                self.0.push(span);
            }
            Ok(())
        }
    }

    let mut spans = Spans(Vec::with_capacity(128));
    reparse(record, &mut spans);
    spans.0
}

pub(crate) fn warn_of_missing_result(record: &Record<'_>) {
    let (end, message) = (record.decoded().text.len(), "the game has no result at its end, so it may be cut short");
    record.warnings.fixed(Code::MissingResult, end..end, message, "", None);
}
