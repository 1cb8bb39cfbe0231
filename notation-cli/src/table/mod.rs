//! Table formats. Rows are made on every thread, and only joined here.

pub mod cell;
#[cfg(feature = "parquet")]
pub mod parquet;
mod rows;

use std::io::{self, Write};

use anyhow::Result;
use notation_core::Code;

use self::rows::RowWriter;
use crate::columns::Column;
use crate::output::Output;
use crate::report::Report;
use crate::scan::Scan;
use crate::text::plural;

/// What the rows of a game's moves have in common may be as long as the game. Past this many bytes, a copy for each
/// row is not held in memory.
const LONGEST_COPIED: usize = 512;

/// What a row stands for.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Per {
    #[default]
    Game,
    Move,
}

/// A table format that is text.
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
    fn row_ends(self) -> (&'static [u8], &'static [u8]) {
        if self == Style::JsonArray { (b",\n", b"") } else { (b"", b"\n") }
    }
}

pub fn write_rows(
    scan: &mut Scan<'_>,
    columns: Vec<Column>,
    per: Per,
    style: Style,
    output: &mut Output,
    report: &Report,
) -> Result<()> {
    let mut writer = RowWriter::new(columns, per, style);
    let mut joiner = Joiner { style, header: Some(writer.header()), output };
    let mut guarded = 0;
    scan.run(
        move |row, out| writer.append(row, out),
        |bytes, rows| {
            guarded += rows.guarded;
            Ok(rows.write(bytes, |piece| joiner.add(piece))?)
        },
    )?;
    if guarded > 0 {
        report.warning(format_args!(
            "{} got a ' in front, so that no spreadsheet runs a formula; --raw-cells leaves it out",
            plural(guarded, "cell")
        ));
    }
    Ok(joiner.finish()?)
}

/// Writes each game whole, in its serde form.
pub fn write_trees(scan: &mut Scan<'_>, style: Style, output: &mut Output) -> Result<()> {
    let (before, after) = style.row_ends();
    let mut joiner = Joiner { style, header: Some(Vec::new()), output };
    scan.run(
        move |row, out| {
            let game = row.record().to_game()?;
            out.extend_from_slice(before);
            serde_json::to_writer(&mut *out, &game).map_err(|fault| row.record().error(Code::Io, fault))?;
            out.extend_from_slice(after);
            Ok(())
        },
        |tree, ()| Ok(joiner.add(tree)?),
    )?;
    Ok(joiner.finish()?)
}

/// Frames the rows. The header waits for the first, so that input which is refused gives no output.
struct Joiner<'a> {
    style: Style,
    header: Option<Vec<u8>>,
    output: &'a mut Output,
}

impl Joiner<'_> {
    fn add(&mut self, mut rows: &[u8]) -> io::Result<()> {
        if let Some(header) = self.header.take_if(|_| !rows.is_empty()) {
            self.output.write_all(&header)?;
            if self.style == Style::JsonArray {
                // The bracket takes the place of the first comma.
                self.output.write_all(b"[")?;
                rows = &rows[1..];
            }
        }
        self.output.write_all(rows)
    }

    fn finish(self) -> io::Result<()> {
        match (self.style, self.header) {
            (Style::JsonArray, Some(_)) => self.output.write_all(b"[]\n"),
            (Style::JsonArray, None) => self.output.write_all(b"\n]\n"),
            (_, header) => self.output.write_all(&header.unwrap_or_default()),
        }
    }
}
