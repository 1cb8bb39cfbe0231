//! Reports: results that are read as a whole, as text, CSV or JSON.

mod layout;
mod scores;
mod table;

pub(crate) use self::layout::{Align, Layout, lined_up};
pub(crate) use self::scores::{Perspective, Results};
pub use self::table::ReportTable;
pub(crate) use self::table::{csv_line, json_line};

/// A result that can be had as a table, as text and as JSON.
///
/// ```
/// use notation_table::{Query, Report, Source};
///
/// let mut scan = Query::builder().build()?.scan([Source::bytes("games", "1. e4 e5 1-0\n1. d4 d5 0-1")])?;
/// let scores = scan.scores_by(["plies"], |finding| eprintln!("{finding}"))?;
/// assert_eq!(scores.table().to_csv().lines().last(), Some("2,2,1,0,1,0,0.5"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Report {
    /// The figures as one table, for CSV and data frames.
    fn table(&self) -> ReportTable;

    /// The text for people to read. By default it is the table, lined up.
    fn to_text(&self) -> String {
        self.table().to_text()
    }

    /// One line of JSON. By default it is a list with an object for each row of the table.
    fn to_json(&self) -> String {
        self.table().to_json()
    }
}
