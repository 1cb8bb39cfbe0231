//! For the commands that set games aside and write them later, byte for byte. Broken games are
//! set aside too, so that the output can replace somebody's only copy.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use notation_core::Copier;
use notation_core::collection::Sorter;

use crate::columns::Row;
use crate::input::{Input, parse_size};
use crate::output::{Destination, Output};
use crate::report::{Finding, Report};
use crate::scan::{Change, Event, Keep, Rest, Scan, Step};
use crate::text::plural;

pub const SPILLING: &str = "Memory and disk";

/// What [`shelve`] leaves out, as a loss for [`Scan::spare_input`].
pub const FREE_TEXT: &str = "the text between its games";

/// The last byte of an item says what the rest is.
const GAME: u8 = 0;
const FIRST_PART: u8 = 1;
const LATER_PART: u8 = 2;

#[derive(clap::Args)]
pub struct Spilling {
    /// How much to hold in memory before using a temporary file
    #[arg(long, value_name = "SIZE", default_value = "256M", value_parser = parse_size, help_heading = SPILLING)]
    memory: usize,

    /// Where to put that file [default: the system's folder for them]
    #[arg(long, value_name = "FOLDER", help_heading = SPILLING)]
    temp_dir: Option<PathBuf>,
}

impl Spilling {
    pub fn sorter(&self) -> Sorter {
        self.temp_dir.iter().fold(Sorter::new().memory(self.memory), Sorter::temp_dir)
    }
}

/// Hands `store` an item for each selected game, with the bytes and the value that `step` made of
/// it unless it is broken. Says what is left out, and gives whether that includes text between games.
pub fn shelve<T: Send + 'static>(
    scan: &mut Scan<'_>,
    report: &Report,
    mut step: impl Step<T>,
    mut store: impl FnMut(&[u8], Option<(&[u8], T)>) -> Result<()>,
) -> Result<bool> {
    let step = move |row: &mut Row<'_>, out: &mut Vec<u8>| {
        let start = out.len();
        let value = step(row, out)?;
        let made = out.len() - start;
        out.extend_from_slice(row.record().bytes());
        out.push(GAME);
        Ok((made, value))
    };
    let (mut passed, mut has_text) = (0, false);
    scan.run_all(Keep::Bytes, step, |event| {
        match event {
            Event::Game(bytes, (made, value)) => store(&bytes[made..], Some((&bytes[..made], value)))?,
            Event::Rest(Rest::Broken, game) => store(&[game, &[GAME]].concat(), None)?,
            Event::Rest(Rest::Oversized { is_first }, part) => {
                store(&[part, &[if is_first { FIRST_PART } else { LATER_PART }]].concat(), None)?
            }
            Event::Rest(Rest::Passed, _) => passed += 1,
            Event::Rest(Rest::Text, _) => has_text = true,
            Event::Finding(Finding::Aside(_)) => {}
            Event::Finding(finding) => report.finding(finding),
        }
        Ok(())
    })?;
    if passed > 0 {
        report.note(format_args!("{} not selected, and left out", plural(passed, "game")));
    }
    if has_text {
        report.warning("the text between games is left out");
    }
    Ok(has_text)
}

/// Opens the destination, which may be an input only if every game is selected.
pub fn open_for_all(scan: &mut Scan<'_>, output: &Destination, input: &Input) -> Result<Output> {
    scan.spare_input(output, (!input.selects_all()).then_some("the games that are not selected"))?;
    scan.open_replacement(output, Change::None)
}

/// Tells the scan that the game in this item is left out on purpose.
pub fn leave_out(scan: &mut Scan<'_>, item: &[u8]) {
    if let [game @ .., GAME] = item {
        scan.leave_out(game);
    }
}

/// Writes the items that [`shelve`] made.
#[derive(Default)]
pub struct Unshelver(Copier);

impl Unshelver {
    pub fn write(&mut self, item: &[u8], out: &mut impl Write) -> io::Result<()> {
        match item {
            [game @ .., GAME] => self.0.write(game, out),
            [part @ .., kind] => self.0.write_part(part, *kind == FIRST_PART, out),
            [] => Ok(()),
        }
    }
}
