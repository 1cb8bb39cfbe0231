//! CSV, TSV and JSON. Rows are made on every thread, and only joined here.

use std::io::{self, Write};

use notation_core::{Code, Diagnostic, Game};

use super::rows::RowWriter;
use super::style::Style;
use crate::columns::Row;
use crate::error::invalid;
use crate::observer::{Finding, Observer};
use crate::scan::{Event, Keep, Scan, Unprocessed};
use crate::text::plural;

pub fn write_rows(
    scan: &mut Scan,
    style: Style,
    no_header: bool,
    output: &mut impl Write,
    observer: &mut impl Observer,
) -> Result<(), Diagnostic> {
    let schema = scan.add_table_columns();
    let mut writer = RowWriter::new(schema.columns, schema.per, style);
    let mut joiner = Joiner { style, header: Some(if no_header { Vec::new() } else { writer.header() }), output };
    let mut guarded = 0;
    scan.run(
        Keep::Nothing,
        move |row, out| writer.append(row, out),
        |event| match event {
            Event::Game(bytes, rows) => {
                guarded += rows.guarded;
                Ok(rows.write(bytes, |piece| joiner.add(piece))?)
            }
            other => other.report_to(observer),
        },
    )?;
    if guarded > 0 {
        let message = format!("{} got a ' in front, so that no spreadsheet runs a formula", plural(guarded, "cell"));
        observer.finding(Finding::summary(invalid(message).with_option_hint("[[raw_cells]] leaves it out")));
    }
    Ok(joiner.finish()?)
}

/// Writes each game whole, in its serde form. Text between games becomes `%` lines of the next game, or of the last.
pub fn write_trees(
    scan: &mut Scan,
    style: Style,
    output: &mut impl Write,
    observer: &mut impl Observer,
) -> Result<(), Diagnostic> {
    let (before, after) = style.row_ends();
    let mut joiner = Joiner { style, header: Some(Vec::new()), output };
    let mut write = |tree: &[u8]| match tree {
        [] => Ok(()),
        tree => [before, tree, after].into_iter().try_for_each(|part| joiner.add(part)),
    };
    let step = |row: &mut Row<'_>, out: &mut Vec<u8>| {
        serde_json::to_writer(out, &row.record().to_game()?).map_err(|error| row.record().error(Code::Io, error))
    };
    // A tree waits for the next, since only then is it known not to be the last.
    let (keep, mut last, mut text) = (scan.text_to_keep(), Vec::new(), Vec::new());
    scan.run(keep, step, |event| {
        match event {
            Event::Game(tree, ()) => {
                write(&last)?;
                tree.clone_into(&mut last);
                move_text_into(&mut last, &mut text)?;
            }
            Event::Unprocessed(Unprocessed::Text, piece) => text.extend_from_slice(piece),
            Event::Finding(Finding::TextBetweenGames(_)) if keep == Keep::Text => {}
            other => other.report_to(observer)?,
        }
        Ok::<(), Diagnostic>(())
    })?;
    move_text_into(&mut last, &mut text)?;
    write(&last)?;
    Ok(joiner.finish()?)
}

/// Adds the lines of `text` to a tree in JSON, and empties it.
fn move_text_into(tree: &mut Vec<u8>, text: &mut Vec<u8>) -> io::Result<()> {
    if !tree.is_empty() && !text.is_empty() {
        let mut game: Game = serde_json::from_slice(tree)?;
        game.add_escape_lines(&String::from_utf8_lossy(text));
        *tree = serde_json::to_vec(&game)?;
        text.clear();
    }
    Ok(())
}

/// Frames the rows. The header waits for the first, so that input which is refused gives no output.
struct Joiner<'a, W> {
    style: Style,
    header: Option<Vec<u8>>,
    output: &'a mut W,
}

impl<W: Write> Joiner<'_, W> {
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
