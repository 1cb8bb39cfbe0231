//! From a place in a game's text to a file, line, column and excerpt.

use super::Record;
use crate::diagnostic::{Diagnostic, Severity};
use crate::split::Place;
use crate::syntax::Problem;
use crate::text::{Span, clipped, is_unknown, printable};

/// The characters of context on each side of a fault, and the most that are underlined.
const CONTEXT: usize = 40;

#[cold]
pub(crate) fn locate(record: &Record<'_>, problem: &Problem, severity: Severity) -> Diagnostic {
    locate_from(record, &mut (0, *record.place), problem, severity, players(record))
}

/// The notes must be in order, so that the text is walked once.
pub(crate) fn locate_all(record: &Record<'_>, warnings: &[Problem], severity: Severity) -> Vec<Diagnostic> {
    let (mut cursor, players) = ((0, *record.place), if warnings.is_empty() { None } else { players(record) });
    warnings.iter().map(|problem| locate_from(record, &mut cursor, problem, severity, players.clone())).collect()
}

fn locate_from(
    record: &Record<'_>,
    cursor: &mut (usize, Place),
    problem: &Problem,
    severity: Severity,
    players: Option<String>,
) -> Diagnostic {
    let start = boundary(record, problem.span.start).max(cursor.0);
    cursor.1.advance(&record.text.as_bytes()[cursor.0..start]);
    cursor.0 = start;
    let mut diagnostic =
        Diagnostic::new(problem.code, &problem.message).in_file(&record.options.name).with_severity(severity);
    if let Some(hint) = &problem.hint {
        diagnostic = diagnostic.with_option_hint(hint);
    }
    let details = &mut *diagnostic.0;
    details.game = Some(record.number());
    details.line_and_column = Some((cursor.1.line + 1, cursor.1.column + 1));
    details.players = players;
    details.excerpt = Some(excerpt(record, start..boundary(record, problem.span.end).max(start)));
    diagnostic
}

pub(crate) fn boundary(record: &Record<'_>, index: usize) -> usize {
    (0..=index.min(record.text.len())).rfind(|&index| record.text.is_char_boundary(index)).unwrap_or(0)
}

fn players(record: &Record<'_>) -> Option<String> {
    let name = |side| record.tag(side).filter(|name| !is_unknown(name)).map(clipped);
    match (name("White"), name("Black")) {
        (None, None) => None,
        (white, black) => Some(format!("{} - {}", white.as_deref().unwrap_or("?"), black.as_deref().unwrap_or("?"))),
    }
}

fn excerpt(record: &Record<'_>, fault: Span) -> (String, Span) {
    /// The bytes up to a line break or the context's width, and whether the line goes on.
    fn reach(chars: impl Iterator<Item = char>) -> (usize, bool) {
        let mut line = chars.take_while(|c| !matches!(c, '\n' | '\r'));
        (line.by_ref().take(CONTEXT).map(char::len_utf8).sum(), line.next().is_some())
    }
    let (before, clipped_before) = reach(record.text[..fault.start].chars().rev());
    let fault_end = fault.start + reach(record.text[fault.clone()].chars()).0;
    let (after, clipped_after) = reach(record.text[fault_end..].chars());

    let mut excerpt = String::from(if clipped_before { "…" } else { "" });
    excerpt += &printable(&record.text[fault.start - before..fault.start]);
    let underline_start = excerpt.len();
    excerpt += &printable(&record.text[fault.start..fault_end]);
    let underline = underline_start..excerpt.len();
    excerpt += &printable(&record.text[fault_end..fault_end + after]);
    excerpt += if clipped_after { "…" } else { "" };
    (excerpt, underline)
}
