//! Lines up the columns of a text table.

use std::borrow::Cow;
use std::iter;

use notation_core::printable;
use unicode_width::UnicodeWidthStr;

/// A wider cell pushes the rest of its own row aside. Otherwise one huge cell would pad every row to its size.
const MAX_COLUMN_WIDTH: usize = 600;

/// The side of its column that a cell keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

/// The alignment and width of each column. Rows are measured first and then written one by one, so a long table need
/// not be held in memory.
pub struct Layout {
    alignments: Vec<Align>,
    pub widths: Vec<usize>,
}

impl Layout {
    /// The spaces between two columns.
    pub const GAP: usize = 2;

    pub fn new(alignments: &[Align]) -> Layout {
        Layout { alignments: alignments.into(), widths: vec![0; alignments.len()] }
    }

    /// Widens the columns to hold this row.
    pub fn measure(&mut self, row: &[String]) {
        (0..self.widths.len()).zip(row).for_each(|(column, cell)| self.measure_cell(column, cell));
    }

    pub fn measure_cell(&mut self, column: usize, cell: &str) {
        self.widths[column] = shown(cell).1.clamp(self.widths[column], MAX_COLUMN_WIDTH);
    }

    /// A row as a line that is safe to show in a terminal.
    pub fn line(&self, row: &[String]) -> String {
        let mut line = self.new_line();
        (0..self.widths.len()).zip(row).for_each(|(column, cell)| self.push_cell(column, cell, &mut line));
        Layout::end_line(line)
    }

    /// An empty line, with room for a row.
    pub fn new_line(&self) -> String {
        String::with_capacity(2 * self.widths.iter().map(|width| width + Layout::GAP).sum::<usize>())
    }

    /// Appends a cell with its padding, and the gap after it.
    pub fn push_cell(&self, column: usize, cell: &str, line: &mut String) {
        let (text, width) = shown(cell);
        let padding = self.widths[column].saturating_sub(width);
        let before = if self.alignments[column] == Align::Right { padding } else { 0 };
        push_spaces(before, line);
        line.push_str(&text);
        push_spaces(padding - before + Layout::GAP, line);
    }

    pub fn end_line(mut line: String) -> String {
        line.truncate(line.trim_ascii_end().trim_end().len());
        line + "\n"
    }
}

/// A cell as it is safe to show, and how many columns of a terminal it takes.
fn shown(cell: &str) -> (Cow<'_, str>, usize) {
    if cell.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~')) {
        return (cell.into(), cell.len());
    }
    let text = printable(cell);
    let width = text.width();
    (text.into(), width)
}

fn push_spaces(count: usize, line: &mut String) {
    const SPACES: &str = "                                ";
    line.extend(iter::repeat_n(SPACES, count / SPACES.len()));
    line.push_str(&SPACES[..count % SPACES.len()]);
}

/// The lines of a table. `rows` is called twice: to measure the rows, and to write them.
pub fn lined_up<I: Iterator<Item = Vec<String>>, F: Fn() -> I>(
    alignments: &[Align],
    rows: F,
) -> impl Iterator<Item = String> + use<I, F> {
    let mut layout = Layout::new(alignments);
    rows().for_each(|row| layout.measure(&row));
    rows().map(move |row| layout.line(&row))
}
