//! The white space of export format. The standard leaves the layout of comments open, so they are passed over.

use super::IN_EXPORT_FORMAT;
use crate::code::Code;
use crate::game::EXPORT_WIDTH;
use crate::record::Record;
use crate::text::Span;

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
        let next_note = notes.peek().map_or(text.len(), |note| text.len().min(note.start + 1));
        if let plain @ 1.. = plain_len(&text.as_bytes()[index..next_note]) {
            index += plain;
            if notes.peek().is_some_and(|note| note.start <= index) {
                continue;
            }
        }
        let rest = &text.as_bytes()[index..];
        let gap = index..index + rest.iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        match rest {
            [before, b'$', ..] if gap.is_empty() && !b"({;".contains(before) => {
                complain(record, index + 1..index + 2, "a space stands before a NAG");
            }
            _ if gap.is_empty() || gap.end == text.len() => {}
            _ => check_gap(record, gap.clone(), closed_line == Some(gap.start)),
        }
        index = gap.end.max(index + 1);
    }
}

/// How many bytes are surely tokens and single spaces, with no NAG after any. The last byte is never among them.
fn plain_len(text: &[u8]) -> usize {
    const STEP: usize = 16;
    let is_doubtful = |byte: u8, next: u8| (byte < b' ') | (next == b'$') | (byte == b' ') & (next <= b' ');
    let mut len = 0;
    // With no early exit, the compiler tests all the pairs of a step at once.
    while let Some(bytes) = text[len..].first_chunk::<{ STEP + 1 }>()
        && !(0..STEP).fold(false, |found, index| found | is_doubtful(bytes[index], bytes[index + 1]))
    {
        len += STEP;
    }
    len + text[len..].windows(2).take_while(|pair| !is_doubtful(pair[0], pair[1])).count()
}

fn complain(record: &Record<'_>, place: Span, rule: &'static str) {
    record.warnings.fixed(Code::ExportFormat, place, IN_EXPORT_FORMAT, rule, None);
}

/// Tabs and spaces at the end of a line are reported with the lines.
fn check_gap(record: &Record<'_>, gap: Span, is_line_closed: bool) {
    let text = record.decoded().text;
    let (before, space, after) = (&text[..gap.start], &text.as_bytes()[gap.clone()], &text[gap.end..]);
    let next = || &after[..after.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(after.len())];
    let next_place = |next: &str| gap.end..gap.end + next.len();
    match space.iter().filter(|&&byte| byte == b'\n').count() {
        0 if space.windows(2).any(|pair| pair == b"  ") => complain(record, gap, "tokens are separated by one space"),
        0 => {}
        2.. => complain(record, next_place(next()), "the movetext has no empty line, but one stands before this"),
        _ if space.ends_with(b" ") => complain(record, next_place(next()), "a line does not start with a space"),
        _ if is_line_closed => {}
        _ => {
            let (line, next) = (&before[memchr::memrchr(b'\n', before.as_bytes()).map_or(0, |end| end + 1)..], next());
            let width = |text: &str| if text.is_ascii() { text.len() } else { text.chars().count() };
            if width(line) + 1 + width(next) <= EXPORT_WIDTH && !next.contains(['{', ';', '%']) {
                let opening = "in export format, lines are filled, and ";
                record.warnings.quoting_after(Code::ExportFormat, next_place(next), opening, "fits on the line before");
            }
        }
    }
}

/// Checks the empty line after a game. Without a result, it is not known where the game ends.
pub(super) fn check_gap_after_game(record: &Record<'_>) {
    let next = record.following.strip_prefix(b"\n\n").or_else(|| record.following.strip_prefix(b"\r\n\r\n"));
    if record.ending.has_result() && next.is_none_or(|next| next.first().is_some_and(u8::is_ascii_whitespace)) {
        let end = record.decoded().text.len();
        complain(record, end..end, "one empty line follows a game");
    }
}
