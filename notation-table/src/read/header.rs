//! Finds the row that names a table's columns, whatever a spreadsheet has put above it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::columns::is_known;

/// The header is among this many lines.
pub const MOST_LINES: usize = 20;

pub struct Header {
    /// Where its line starts in the text.
    pub offset: usize,
    pub delimiter: u8,
    /// How many of its cells name a built-in column or a usual tag.
    pub known_names: usize,
    /// Whether a space follows the delimiters, as in a table that was typed.
    pub is_padded: bool,
}

impl Header {
    /// The first of the lines with the most known names. `usual` is the delimiter of a lone column.
    pub fn find(text: &[u8], usual: u8) -> Option<Header> {
        let (mut candidates, mut offset) = (Vec::new(), 0);
        for line in text.split(|byte| matches!(byte, b'\n' | b'\r')).take(2 * MOST_LINES) {
            // In much of Europe, spreadsheets save CSV with semicolons.
            candidates.extend([usual, b',', b';', b'\t'].map(|delimiter| Header::read(line, offset, delimiter)));
            offset += line.len() + 1;
        }
        candidates.into_iter().filter(|header| header.known_names > 0).min_by_key(|header| Reverse(header.known_names))
    }

    fn read(line: &[u8], offset: usize, delimiter: u8) -> Header {
        let line = String::from_utf8_lossy(line);
        let cells = || line.split(char::from(delimiter));
        let names = cells().map(|cell| cell.replace(['"', '\u{feff}'], ""));
        let known_names = names.filter(|name| is_known(name)).collect::<BTreeSet<_>>().len();
        Header { offset, delimiter, known_names, is_padded: cells().skip(1).any(|cell| cell.starts_with(' ')) }
    }
}
