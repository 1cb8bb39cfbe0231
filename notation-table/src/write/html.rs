//! Games as a web page.

use std::io::Write;

use notation_core::html::{Page, PageOptions, Section};
use notation_core::{Diagnostic, Puzzle};

use crate::columns::Row;
use crate::error::invalid;
use crate::observer::{Finding, Observer};
use crate::scan::{Event, Keep, Scan};

pub fn write(
    scan: &mut Scan,
    options: PageOptions,
    out: impl Write,
    mut observer: impl Observer,
) -> Result<(), Diagnostic> {
    if scan.query.asks_for_table() {
        return Err(invalid("a page holds whole games").with_option_hint("[[columns]] and [[per]] are for tables"));
    }
    let mut page = Page::new(&options);
    let step = move |row: &mut Row<'_>, _: &mut Vec<u8>| {
        let record = row.record();
        if let Some(Ok(game)) = record.tag("FEN").map(|_| record.to_game())
            && Puzzle::is_stated(&game)
        {
            Puzzle::check(&game).map_err(|error| record.error(error.code(), error.message()))?;
        }
        Ok(Section::from_record(record, &options))
    };
    scan.run(Keep::Nothing, step, |event| {
        match event {
            Event::Game(_, (section, error)) => {
                error.into_iter().for_each(|error| observer.finding(error.into()));
                page.push(section)?;
            }
            Event::Finding(Finding::Error(error)) => {
                page.push_missing(&error);
                observer.finding(Finding::Error(error));
            }
            other => other.report_to(&mut observer)?,
        }
        Ok::<(), Diagnostic>(())
    })?;
    Ok(page.write(out)?)
}
