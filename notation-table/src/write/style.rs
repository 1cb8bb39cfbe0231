//! The table formats that are text.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// CSV or TSV. With `guards`, no cell can be taken for a formula.
    Delimited {
        delimiter: u8,
        guards: bool,
    },
    JsonLines,
    JsonArray,
}

impl Style {
    /// What stands before and after each row.
    pub fn row_ends(self) -> (&'static [u8], &'static [u8]) {
        if self == Style::JsonArray { (b",\n", b"") } else { (b"", b"\n") }
    }
}
