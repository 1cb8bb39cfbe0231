//! Lines up the columns of a text table.

use notation_core::printable;
use papergrid::colors::NoColors;
pub use papergrid::config::AlignmentHorizontal as Align;
use papergrid::config::spanned::SpannedConfig;
use papergrid::config::{Entity, Indent, Sides};
use papergrid::dimension::Dimension;
use papergrid::grid::iterable::IterGrid;
use papergrid::records::IterRecords;
use papergrid::util::string::get_line_width;

/// A wider cell pushes the rest of its own row aside. Otherwise one huge cell would pad every row to its size.
const MAX_COLUMN_WIDTH: usize = 600;

/// The alignment and width of each column. Rows are measured first and then written one by one, so a long table need
/// not be held in memory.
pub struct Layout {
    config: SpannedConfig,
    pub widths: Vec<usize>,
}

/// The widths of one row's cells, each with the gap after it.
struct RowSize(Vec<usize>);

impl Layout {
    /// The spaces between two columns.
    pub const GAP: usize = 2;

    pub fn new(alignments: &[Align]) -> Layout {
        let mut config = SpannedConfig::default();
        config.set_padding(Entity::Global, Sides { right: Indent::spaced(Layout::GAP), ..Sides::default() });
        for (column, &alignment) in alignments.iter().enumerate() {
            config.set_alignment_horizontal(Entity::Column(column), alignment);
        }
        Layout { config, widths: vec![0; alignments.len()] }
    }

    /// Widens the columns to hold this row.
    pub fn measure(&mut self, row: &[String]) {
        for (width, cell) in self.widths.iter_mut().zip(row) {
            *width = get_line_width(&printable(cell)).clamp(*width, MAX_COLUMN_WIDTH);
        }
    }

    /// A row as a line that is safe to show in a terminal.
    pub fn line(&self, row: &[String]) -> String {
        let cells: Vec<_> = row.iter().map(|cell| printable(cell)).collect();
        let widths = cells.iter().zip(&self.widths).map(|(cell, &width)| get_line_width(cell).max(width) + Layout::GAP);
        let size = RowSize(widths.collect());
        let records = IterRecords::new([&cells], cells.len(), None);
        let mut line = IterGrid::new(records, &self.config, size, NoColors).to_string();
        line.truncate(line.trim_end().len());
        line + "\n"
    }
}

impl Dimension for RowSize {
    fn get_width(&self, column: usize) -> usize {
        self.0[column]
    }

    fn get_height(&self, _row: usize) -> usize {
        1
    }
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
