//! From a place in a game's text to a file, line, column and excerpt.

use super::Record;
use crate::diagnostic::{Diagnostic, Severity};
use crate::split::Place;
use crate::syntax::Problem;
use crate::text::{Span, is_unknown, push_clipped, push_printable};

/// The characters of context on each side of a fault, and the most that are underlined.
const CONTEXT: usize = 40;

#[cold]
pub(crate) fn locate(record: &Record<'_>, problem: &Problem, severity: Severity) -> Diagnostic {
    locate_from(record, &mut (0, *record.place), problem, severity, players(record))
}

/// The warnings must be in order, so that the text is walked once.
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
    cursor.1.advance(&record.decoded().text.as_bytes()[cursor.0..start]);
    cursor.0 = start;
    let mut diagnostic =
        Diagnostic::new(problem.code, &problem.message).in_file(&record.options.name).with_severity(severity);
    if let Some(hint) = &problem.hint {
        diagnostic = diagnostic.with_option_hint(hint);
    }
    let details = &mut *diagnostic.0;
    details.game = Some(record.number());
    details.line_and_column = record.options.has_lines.then(|| (cursor.1.line + 1, cursor.1.column + 1));
    details.players = players;
    details.excerpt = Some(excerpt(record, start..boundary(record, problem.span.end).max(start)));
    diagnostic
}

fn boundary(record: &Record<'_>, index: usize) -> usize {
    let text = record.decoded().text;
    (0..=index.min(text.len())).rfind(|&index| text.is_char_boundary(index)).unwrap_or(0)
}

fn players(record: &Record<'_>) -> Option<String> {
    let [white, black] = ["White", "Black"].map(|side| record.tag(side).filter(|name| !is_unknown(name)));
    white.or(black)?;
    let mut players = String::with_capacity(64);
    push_clipped(&mut players, white.unwrap_or("?"));
    players += " - ";
    push_clipped(&mut players, black.unwrap_or("?"));
    Some(players)
}

/// The bytes up to a line break or the context's width, from either end of `text`, and whether the line goes on.
fn reach(text: &str, is_backwards: bool) -> (usize, bool) {
    let (bytes, len) = (text.as_bytes(), text.len().min(CONTEXT + 1));
    let near = if is_backwards { &bytes[bytes.len() - len..] } else { &bytes[..len] };
    if near.is_ascii() {
        let line = match is_backwards {
            true => memchr::memrchr2(b'\n', b'\r', near).map_or(len, |line_break| len - line_break - 1),
            false => memchr::memchr2(b'\n', b'\r', near).unwrap_or(len),
        };
        return (line.min(CONTEXT), line > CONTEXT);
    }
    let mut chars = text.chars();
    let chars = std::iter::from_fn(|| if is_backwards { chars.next_back() } else { chars.next() });
    let mut line = chars.take_while(|c| !matches!(c, '\n' | '\r'));
    (line.by_ref().take(CONTEXT).map(char::len_utf8).sum(), line.next().is_some())
}

fn excerpt(record: &Record<'_>, fault: Span) -> (String, Span) {
    let text = record.decoded().text;
    let (before, clipped_before) = reach(&text[..fault.start], true);
    let fault_end = fault.start + reach(&text[fault.clone()], false).0;
    let (after, clipped_after) = reach(&text[fault_end..], false);

    let mut excerpt = String::with_capacity(before + fault_end - fault.start + after + 2 * "…".len());
    excerpt += if clipped_before { "…" } else { "" };
    push_printable(&mut excerpt, &text[fault.start - before..fault.start]);
    let underline_start = excerpt.len();
    push_printable(&mut excerpt, &text[fault.start..fault_end]);
    let underline = underline_start..excerpt.len();
    push_printable(&mut excerpt, &text[fault_end..fault_end + after]);
    excerpt += if clipped_after { "…" } else { "" };
    (excerpt, underline)
}
