//! Suggests how to mend a move that cannot be played.

mod line;
mod search;
mod spelling;

use self::line::BrokenLine;
use self::search::{Candidate, Change, search};
use crate::chess::{Color, Position};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Mend, Severity};
use crate::record::Record;
use crate::record::locate::locate;
use crate::syntax::Problem;
use crate::text::printable;

/// Gives an error about a move the board before it, its likely mends, and a hint that names them.
#[cold]
pub(super) fn explain(record: &Record<'_>, start: &Position, fault: &Problem, mut error: Diagnostic) -> Diagnostic {
    let Some(line) = BrokenLine::read(record, start, fault) else { return error };
    // Piece letters in another language are mended by an option, for the whole file.
    let names_option = fault.hint.as_deref().is_some_and(|hint| hint.contains("[["));
    let candidates = if names_option { Vec::new() } else { search(&line) };
    // A board would mislead beside text that resembles no move.
    if fault.code != Code::UnexpectedText || !candidates.is_empty() {
        error.0.fen = Some(line.positions[line.fault].to_string());
    }
    error.0.mends = candidates.iter().map(|candidate| describe(record, &line, candidate)).collect();
    let words = |(mend, candidate): (&Mend, &Candidate)| match candidate.change {
        Change::Replace(san) if candidate.index == line.fault => format!("{} {san}", mend.number()),
        _ => mend.to_string(),
    };
    let choices: Vec<_> = error.0.mends.iter().zip(&candidates).map(words).collect();
    // A hint that names the cause, such as a small piece letter, says more than a list of moves does.
    let names_cause = fault.hint.as_deref().is_some_and(|hint| !hint.contains("{comment}"));
    if choices.is_empty() || names_cause {
        error
    } else {
        error.with_hint(format_args!("try {}", choices.join(", or ")))
    }
}

fn describe(record: &Record<'_>, line: &BrokenLine, candidate: &Candidate) -> Mend {
    let (span, position) = (line.moves[candidate.index].span.clone(), &line.positions[candidate.index]);
    let place = locate(record, &Problem::new(Code::IllegalMove, span.clone(), ""), Severity::Error);
    let written = printable(&record.decoded().text[span]);
    let (written, replacement) = match candidate.change {
        Change::Replace(san) => (Some(written), Some(san.to_string())),
        Change::Insert(san) => (None, Some(san.to_string())),
        Change::Remove => (Some(written), None),
    };
    Mend {
        line: place.line().unwrap_or_default(),
        column: place.column().unwrap_or_default(),
        move_number: position.fullmove_number(),
        side: if position.turn() == Color::White { "white" } else { "black" },
        written,
        replacement,
        legal_plies: candidate.reach - line.fault - 1,
        complete: line.is_whole && candidate.reach == line.moves.len(),
    }
}
