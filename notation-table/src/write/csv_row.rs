//! A line of CSV or TSV, for the small tables that are made whole in memory.

use super::escape::append;
use super::style::Style;
use crate::columns::Cell;

/// The cells are quoted, and guarded against a spreadsheet's formulas, as in every other table.
pub fn delimited_row(cells: impl IntoIterator<Item = impl AsRef<str>>, delimiter: u8) -> String {
    let mut row = Vec::new();
    for (index, cell) in cells.into_iter().enumerate() {
        row.extend((index > 0).then_some(delimiter));
        append(Style::Delimited { delimiter, guards: true }, Cell::Text(cell.as_ref()), false, &mut row);
    }
    // Readers pass over a blank line.
    if row.is_empty() { "\"\"\n".into() } else { String::from_utf8_lossy(&row).into_owned() + "\n" }
}
