//! The table of a report, and its CSV, text and JSON.

use std::iter;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::Report;
use super::layout::{Align, lined_up};
use crate::write::delimited_row;

/// Named columns, and rows of typed cells. With serde it is a list with an object for each row.
///
/// ```
/// use notation_table::{Report, ReportTable};
///
/// let mut table = ReportTable::new(["player", "games"]);
/// table.push_row(["Ash, Mira".into(), 12.into()]);
/// assert_eq!(table.to_csv(), "player,games\n\"Ash, Mira\",12\n");
/// assert_eq!(table.to_text(), "player     games\nAsh, Mira     12\n");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReportTable {
    columns: Vec<String>,
    rows: Vec<Vec<Value>>,
}

impl ReportTable {
    /// A table with no rows.
    pub fn new(columns: impl IntoIterator<Item = impl Into<String>>) -> ReportTable {
        ReportTable { columns: columns.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    /// Adds a row. If it is short, its last cells are null.
    ///
    /// # Panics
    ///
    /// If it has more cells than the table has columns.
    pub fn push_row(&mut self, cells: impl IntoIterator<Item = Value>) {
        let mut row = Vec::with_capacity(self.columns.len());
        row.extend(cells);
        assert!(row.len() <= self.columns.len(), "a row has more cells than the table has columns");
        row.resize(self.columns.len(), Value::Null);
        self.rows.push(row);
    }

    /// The names of the columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The rows, each with a cell for every column.
    pub fn rows(&self) -> &[Vec<Value>] {
        &self.rows
    }

    /// A header and a line for each row. Text that a spreadsheet would run as a formula gets a `'` in front.
    pub fn to_csv(&self) -> String {
        self.delimited(b',')
    }

    /// The same with tabs between the cells.
    pub fn to_tsv(&self) -> String {
        self.delimited(b'\t')
    }

    fn delimited(&self, delimiter: u8) -> String {
        let rows = self.rows.iter().map(|row| csv_line(row, delimiter));
        iter::once(delimited_row(&self.columns, delimiter)).chain(rows).collect()
    }
}

impl Report for ReportTable {
    fn table(&self) -> ReportTable {
        self.clone()
    }

    /// The columns lined up for a terminal, with numbers to the right.
    fn to_text(&self) -> String {
        let alignment = |column: usize| match self.rows.iter().any(|row| row[column].is_number()) {
            true => Align::Right,
            false => Align::Left,
        };
        let alignments: Vec<_> = (0..self.columns.len()).map(alignment).collect();
        let cells = || self.rows.iter().map(|row| row.iter().map(cell_text).collect());
        lined_up(&alignments, || iter::once(self.columns.clone()).chain(cells())).collect()
    }

    fn to_json(&self) -> String {
        json_line(self)
    }
}

impl Serialize for ReportTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rows.iter().map(|cells| JsonRow { columns: &self.columns, cells }))
    }
}

/// An object whose keys keep the order of the columns, which a [`serde_json::Map`] would sort.
struct JsonRow<'a> {
    columns: &'a [String],
    cells: &'a [Value],
}

impl Serialize for JsonRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.columns.iter().zip(self.cells))
    }
}

fn cell_text(cell: &Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

pub fn csv_line(cells: &[Value], delimiter: u8) -> String {
    delimited_row(cells.iter().map(cell_text), delimiter)
}

/// A value as one line of JSON. If it refuses to be serialized, the line is `{"error": "the reason"}`.
pub fn json_line(value: &impl Serialize) -> String {
    let failure = |error: serde_json::Error| serde_json::json!({ "error": error.to_string() }).to_string();
    serde_json::to_string(value).unwrap_or_else(failure) + "\n"
}
