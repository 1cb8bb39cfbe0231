//! Games as a web page.

use std::io::Write;

use notation_core::Diagnostic;
use notation_core::html::{Page, PageOptions, Section};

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
        if game.start_position().is_some() {
            // Reading these warns of a solution that cannot be played.
            row.record().best_moves()?;
            row.record().avoid_moves()?;
        }
        Ok(Section::new(&game, &options))
    };
    scan.for_each(step, |_, section| Ok::<(), Diagnostic>(page.push(section)?), observer)?;
    Ok(page.write(out)?)
}
