//! Games as a web page.

use std::io::Write;

use notation_core::html::{Page, PageOptions, Section};
use notation_core::{Diagnostic, Puzzle};

use crate::columns::Row;
use crate::error::invalid;
use crate::observer::Observer;
use crate::scan::Scan;

pub fn write(
    scan: &mut Scan,
    options: PageOptions,
    out: impl Write,
    observer: impl Observer,
) -> Result<(), Diagnostic> {
    if scan.query.asks_for_table() {
        return Err(invalid("a page holds whole games").with_option_hint("[[columns]] and [[per]] are for tables"));
    }
    let mut page = Page::new(&options);
    let step = move |row: &mut Row<'_>, _: &mut Vec<u8>| {
        let game = row.record().to_game()?;
        if Puzzle::is_stated(&game) {
            Puzzle::check(&game).map_err(|error| row.record().error(error.code(), error.message()))?;
        }
        Ok(Section::new(&game, &options))
    };
    scan.for_each(step, |_, section| Ok::<(), Diagnostic>(page.push(section)?), observer)?;
    Ok(page.write(out)?)
}
