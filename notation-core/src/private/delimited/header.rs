//! Finds the row that names a table's columns, whatever a spreadsheet has put above it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::records::line_breaks;
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Severity};
use crate::text::quoted;

/// The header is among this many lines.
pub(super) const MOST_LINES: usize = 20;

/// A line, read as if it were the header.
#[derive(Debug)]
pub struct Header {
    /// Where the line starts in the text.
    pub(super) offset: usize,
    pub(super) delimiter: u8,
    /// How many different known names it has.
    pub known_names: usize,
    /// The number of cells up to the last that is filled.
    width: usize,
    /// Whether a space follows the delimiters, as in a table that was typed.
    pub(super) is_padded: bool,
}

impl Header {
    /// The line with the most known names; of equals, the widest. `usual` is the delimiter of a lone column.
    ///
    /// A title is narrower than its table. So a line below one that is as wide is taken for data, in which words such
    /// as `white` may well stand, unless most of its cells are known names.
    pub fn find(text: &[u8], usual: u8, is_known: impl Fn(&str) -> bool) -> Option<Header> {
        let mut candidates = Vec::new();
        // In much of Europe, spreadsheets save CSV with semicolons.
        for delimiter in [usual, b',', b';', b'\t', b'|'] {
            let mut widest = 0;
            for (offset, line) in lines(text).take(MOST_LINES) {
                let header = Header::read(line, offset, delimiter, &is_known);
                let (known, width) = (header.known_names, header.width);
                if known > 0 && (width > widest || known == width || (known > 2 && 2 * known > width)) {
                    candidates.push(header);
                }
                widest = widest.max(width);
            }
        }
        candidates.into_iter().min_by_key(|header| (Reverse((header.known_names, header.width)), header.offset))
    }

    fn read(line: &[u8], offset: usize, delimiter: u8, is_known: impl Fn(&str) -> bool) -> Header {
        let (line, mut is_quoted) = (String::from_utf8_lossy(line), false);
        let is_delimiter = |c: char| {
            is_quoted ^= c == '"';
            c == char::from(delimiter) && !is_quoted
        };
        let cells: Vec<_> = line.split(is_delimiter).collect();
        let names: Vec<_> = cells.iter().map(|cell| cell.trim_matches([' ', '"', '\u{a0}', '\u{feff}'])).collect();
        Header {
            offset,
            delimiter,
            known_names: names.iter().filter(|name| is_known(name)).collect::<BTreeSet<_>>().len(),
            width: names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1),
            is_padded: cells[1..].iter().any(|cell| cell.starts_with(' ')),
        }
    }

    /// What to tell the user of the text above the header. Excel's `sep=;` says nothing that the header does not.
    pub(super) fn remarks_on(&self, above: &[u8]) -> Vec<Diagnostic> {
        let remarks = lines(above).filter(|(_, line)| !line.starts_with(b"sep=")).filter_map(|(offset, line)| {
            let text = quoted(String::from_utf8_lossy(line).trim_end_matches(char::from(self.delimiter)));
            let mut remark = match Header::read(line, offset, self.delimiter, |_| false).width {
                0 => return None,
                width if width >= self.width.max(3) => {
                    Diagnostic::new(Code::BadValue, format_args!("the row {text} stands above the header"))
                }
                _ => Diagnostic::new(Code::FreeText, format_args!("{text} above the header is taken for a title"))
                    .with_severity(Severity::Warning),
            };
            remark.0.line_and_column = Some((1 + line_breaks(&above[..offset]), 0));
            Some(remark)
        });
        remarks.collect()
    }
}

/// The lines that are not empty, each with its offset.
fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let placed = text.split(|byte| matches!(byte, b'\n' | b'\r')).scan(0, |next, line| {
        let offset = std::mem::replace(next, *next + line.len() + 1);
        Some((offset, line))
    });
    placed.filter(|(_, line)| !line.is_empty())
}
