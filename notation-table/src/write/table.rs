//! Writes the result of a scan in any format.

use std::io::Write;

use notation_core::Diagnostic;
use notation_core::html::PageOptions;

use super::style::Style;
use super::text;
use crate::error::invalid;
use crate::format::Format;
use crate::observer::Observer;
use crate::scan::{Keep, Scan};

/// How [`Scan::write`] writes. A [`Format`] stands for its usual options.
#[derive(Clone, Debug)]
#[must_use]
pub struct TableOptions {
    format: Format,
    raw_cells: bool,
    no_header: bool,
    aligned: Option<usize>,
    page: PageOptions,
}

impl TableOptions {
    /// The usual options of this format.
    pub fn new(format: Format) -> TableOptions {
        TableOptions { format, raw_cells: false, no_header: false, aligned: None, page: PageOptions::new() }
    }

    /// In CSV and TSV, puts no `'` before text that a spreadsheet would run as a formula.
    pub fn raw_cells(self, raw_cells: bool) -> TableOptions {
        TableOptions { raw_cells, ..self }
    }

    /// In HTML, what the page looks like.
    pub fn page(self, page: PageOptions) -> TableOptions {
        TableOptions { page, ..self }
    }

    /// In CSV and TSV, leaves out the line that names the columns.
    pub fn no_header(self, no_header: bool) -> TableOptions {
        TableOptions { no_header, ..self }
    }

    /// In place of CSV or TSV, lines the columns up for people to read on a screen `width` characters wide.
    ///
    /// Columns that the query names are written whole. The usual ones are cut or left out to fit, with a warning.
    ///
    /// ```
    /// use notation_table::{Format, Query, Source, TableOptions};
    ///
    /// let mut scan = Query::builder().columns(["plies", "moves"]).build()?.scan([Source::bytes("game", "1. e4 e5 *")])?;
    /// let mut text = Vec::new();
    /// scan.write(TableOptions::new(Format::Csv).aligned(80), &mut text, |finding| eprintln!("{finding}"))?;
    /// assert_eq!(text, b"plies  moves\n    2  e4 e5\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn aligned(self, width: impl Into<Option<usize>>) -> TableOptions {
        TableOptions { aligned: width.into(), ..self }
    }
}

impl From<Format> for TableOptions {
    fn from(format: Format) -> TableOptions {
        TableOptions::new(format)
    }
}

impl Scan {
    /// Writes the table. `out` should be buffered, and is not flushed.
    ///
    /// If the query neither names columns nor says what a row is, JSON holds whole games, as trees. PGN always holds
    /// whole games, in export format. EPD has each line of a file of positions, and a game's last position or, for
    /// [`Per::Move`](crate::Per::Move), the one after each picked move; it has no columns. HTML is a
    /// [page](notation_core::html::Page) of whole games.
    ///
    /// If every game is selected, PGN and whole-game JSON keep the text between games, and EPD keeps comment lines.
    pub fn write(
        &mut self,
        options: impl Into<TableOptions>,
        mut out: impl Write,
        mut observer: impl Observer,
    ) -> Result<(), Diagnostic> {
        let TableOptions { format, raw_cells, no_header, aligned, page } = options.into();
        if let (Format::Csv | Format::Tsv, Some(width)) = (format, aligned) {
            return super::aligned::write(self, width, no_header, out, observer);
        }
        let is_table = self.query.asks_for_table();
        let style = match format {
            Format::Csv => Style::Delimited { delimiter: b',', guards: !raw_cells },
            Format::Tsv => Style::Delimited { delimiter: b'\t', guards: !raw_cells },
            Format::Jsonl => Style::JsonLines,
            Format::Json => Style::JsonArray,
            #[cfg(feature = "parquet")]
            Format::Parquet => return super::parquet::write(self, &mut out, &mut observer),
            #[cfg(not(feature = "parquet"))]
            Format::Parquet => {
                return Err(invalid("this build has no Parquet").with_hint("turn on the feature `parquet`"));
            }
            Format::Epd => return super::epd::write(self, &mut out, observer),
            Format::Html => return super::html::write(self, page, out, observer),
            Format::Pgn if is_table => {
                return Err(invalid("PGN holds whole games").with_option_hint("[[columns]] and [[per]] are for tables"));
            }
            Format::Pgn => return super::pgn::write(self, out, observer),
        };
        if is_table || matches!(style, Style::Delimited { .. }) {
            text::write_rows(self, style, no_header, &mut out, &mut observer)
        } else {
            text::write_trees(self, style, &mut out, &mut observer)
        }
    }

    /// The text between games belongs to the file as a whole, and not to a selection from it.
    pub(super) fn text_to_keep(&self) -> Keep {
        if self.query.selects_all() { Keep::Text } else { Keep::Nothing }
    }
}
