//! One value as CSV or JSON. A guard is a `'` before text that a spreadsheet would run as a formula.

use std::borrow::Cow;

use notation_core::__private::fields::List;

use super::style::Style;
use crate::columns::Cell;
use crate::text::append_json_string;

/// In much of Europe, spreadsheets cut a line at semicolons, and then heed no quotes in its middle.
/// A formula could therefore start after any of these separators.
const CELL_ENDS: [char; 2] = [';', '\n'];

/// Appends a cell, and says whether it had to be guarded. `is_alone` if its row has no other.
#[inline(always)]
pub fn append(style: Style, value: Cell<'_>, is_alone: bool, out: &mut Vec<u8>) -> bool {
    let Style::Delimited { delimiter, guards } = style else {
        append_json(value, out);
        return false;
    };
    let start = out.len();
    let is_guarded = match value {
        Cell::Text(text) | Cell::Json(text) => append_delimited(text, delimiter, guards, out),
        // An evaluation with a depth has a comma.
        Cell::List(List::Evals(_)) => {
            value.append_to(out);
            if out[start..].contains(&delimiter) {
                out.insert(start, b'"');
                out.push(b'"');
            }
            false
        }
        _ => {
            value.append_to(out);
            false
        }
    };
    // Readers pass over a blank line.
    if is_alone && out.len() == start {
        out.extend_from_slice(b"\"\"");
    }
    is_guarded
}

fn append_delimited(text: &str, delimiter: u8, guards: bool, out: &mut Vec<u8>) -> bool {
    let is_special = |byte: u8| (byte == delimiter) | (byte == b'"') | (byte == b';') | (byte < b' ');
    let is_quoted = text.bytes().fold(false, |found, byte| found | is_special(byte));
    if !is_quoted {
        let is_guarded = append_guard(text, guards, out);
        out.extend_from_slice(text.as_bytes());
        return is_guarded;
    }
    out.push(b'"');
    let mut is_guarded = false;
    for piece in text.split_inclusive(CELL_ENDS) {
        is_guarded |= append_guard(piece, guards, out);
        for part in piece.split_inclusive('"') {
            out.extend_from_slice(part.as_bytes());
            if part.ends_with('"') {
                out.push(b'"');
            }
        }
    }
    out.push(b'"');
    is_guarded
}

/// Appends the guard that must come before `piece`, and says whether there is one.
#[inline]
fn append_guard(piece: &str, guards: bool, out: &mut Vec<u8>) -> bool {
    let is_guarded = guards && needs_guard(piece);
    if is_guarded {
        out.push(b'\'');
    }
    is_guarded
}

/// Text that already looks guarded is guarded again, so that [`unguarded`] is exact.
fn needs_guard(text: &str) -> bool {
    match text.trim_start_matches('\'').trim_start_matches(' ').as_bytes() {
        [b'+' | b'-', digits @ ..] => !digits.iter().all(|byte| byte.is_ascii_digit() || b".;\n".contains(byte)),
        [first, ..] => matches!(first, b'=' | b'@' | b'\t' | b'\r'),
        [] => false,
    }
}

/// The text that a cell was made from.
pub fn unguarded(cell: &str) -> Cow<'_, str> {
    if !cell.contains('\'') {
        return cell.into();
    }
    let pieces = cell.split_inclusive(CELL_ENDS);
    pieces.map(|piece| piece.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(piece)).collect()
}

fn append_json(value: Cell<'_>, out: &mut Vec<u8>) {
    match value {
        Cell::Null => out.extend_from_slice(b"null"),
        Cell::Bool(_) | Cell::Int(_) | Cell::Seconds(_) | Cell::Thousandths(_) | Cell::Json(_) => value.append_to(out),
        Cell::Text(text) => append_json_string(out, text),
        Cell::Date(_)
        | Cell::Plain(_)
        | Cell::San(_)
        | Cell::Uci(_)
        | Cell::Square(_)
        | Cell::Fen(..)
        | Cell::Epd(_)
        | Cell::Material(_)
        | Cell::Key(_)
        | Cell::Eval(_) => {
            out.push(b'"');
            value.append_to(out);
            out.push(b'"');
        }
        Cell::List(list) => {
            out.push(b'[');
            let start = out.len();
            list.for_each(|item| {
                if out.len() > start {
                    out.push(b',');
                }
                append_json(item, out);
            });
            out.push(b']');
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guard_comes_off_exactly() {
        for text in [
            "=1+1",
            "'=1+1",
            "''@a",
            " =a",
            "-",
            "-5",
            "'-5",
            "+0.5",
            "-a",
            "'t Hart",
            "'",
            "",
            "x;=1+1;",
            "a\n@b;'-c; -5;",
        ] {
            let mut cell = Vec::new();
            append_delimited(text, b',', true, &mut cell);
            let cell = String::from_utf8(cell).unwrap();
            let cell = cell.trim_matches('"');
            assert!(!cell.split(CELL_ENDS).any(|piece| piece.trim_start().starts_with(['=', '@'])), "{cell}");
            assert_eq!(unguarded(cell), text);
        }
    }
}
