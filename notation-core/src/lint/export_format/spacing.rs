//! The white space of export format. The standard leaves the layout of comments open, so they are passed over.

use crate::code::Code;
use crate::game::EXPORT_WIDTH;
use crate::record::Record;
use crate::text::{Span, quoted};

/// Checks each gap between the tokens from `start` on. `notes` are the comments and `%` lines, in order.
pub(super) fn check_gaps(record: &Record<'_>, start: usize, notes: &[Span]) {
    let (text, mut notes, mut index) = (record.decoded().text, notes.iter().peekable(), start);
    // Where the last `;` comment or `%` line ended: no token can follow it on its line.
    let mut closed_line = None;
    while index < text.len() {
        if let Some(note) = notes.next_if(|note| note.start <= index) {
            index = index.max(note.end);
            closed_line = (!text[..note.start].ends_with('{')).then_some(note.end);
            continue;
        }
        let rest = &text.as_bytes()[index..];
        let gap = index..index + rest.iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        let complaint = match rest {
            [before, b'$', ..] if gap.is_empty() && !b"({;".contains(before) => {
                Some((index + 1..index + 2, "a space stands before a NAG".into()))
            }
            _ if gap.is_empty() || gap.end == text.len() => None,
            _ => complaint_about(text, gap.clone(), closed_line == Some(gap.start)),
        };
        if let Some((place, rule)) = complaint {
            record.warnings.warn(Code::ExportFormat, place, || format!("in export format, {rule}"));
        }
        index = gap.end.max(index + 1);
    }
}

/// Tabs and spaces at the end of a line are reported with the lines.
fn complaint_about(text: &str, gap: Span, is_line_closed: bool) -> Option<(Span, String)> {
    let (space, next) = (&text[gap.clone()], text[gap.end..].split_ascii_whitespace().next()?);
    let next_place = gap.end..gap.end + next.len();
    match space.matches('\n').count() {
        0 => space.contains("  ").then(|| (gap, "tokens are separated by one space".into())),
        2.. => Some((next_place, "the movetext has no empty line, but one stands before this".into())),
        _ if space.ends_with(' ') => Some((next_place, "a line does not start with a space".into())),
        _ if is_line_closed || next.contains(['{', ';', '%']) => None,
        _ => {
            let line = text[..gap.start].rsplit('\n').next()?;
            let fits = line.chars().count() + 1 + next.chars().count() <= EXPORT_WIDTH;
            fits.then(|| (next_place, format!("lines are filled, and {} fits on the line before", quoted(next))))
        }
    }
}

/// Checks the empty line after a game. Without a result, it is not known where the game ends.
pub(super) fn check_gap_after_game(record: &Record<'_>) {
    let next = record.following.strip_prefix(b"\n\n").or_else(|| record.following.strip_prefix(b"\r\n\r\n"));
    if record.ending.has_result() && next.is_none_or(|next| next.first().is_some_and(u8::is_ascii_whitespace)) {
        let end = record.decoded().text.len();
        record.warnings.warn(Code::ExportFormat, end..end, || "in export format, one empty line follows a game".into());
    }
}
