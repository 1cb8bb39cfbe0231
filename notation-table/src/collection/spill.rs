//! Sets games aside, to be written later byte for byte. Broken games are set aside too, so that the output can replace
//! somebody's only copy.

use std::io::{self, Write};

use notation_core::{Copier, Diagnostic};

use crate::columns::Row;
use crate::error::io_failure;
use crate::observer::{Finding, Observer};
use crate::scan::{Event, Keep, Scan, Unprocessed};

/// The last byte of an item says what the rest is: a game, or a part of one that is too large to read.
const GAME: u8 = 0;
const FIRST_PART: u8 = 1;
const LATER_PART: u8 = 2;

/// What the input has, and the output of [`Scan::sort`], [`Scan::split`] or [`Scan::dedupe`] does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LeftOut {
    games: u64,
    has_text: bool,
}

impl LeftOut {
    /// How many games were not selected.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Whether there was text between the games.
    pub fn has_text(&self) -> bool {
        self.has_text
    }
}

/// Hands `store` an item for each selected game, with the bytes and the value that `step` made of it unless it is
/// broken.
pub fn spill<T: Send + 'static>(
    scan: &mut Scan,
    mut step: impl FnMut(&mut Row<'_>, &mut Vec<u8>) -> Result<T, Diagnostic> + Clone + Send + 'static,
    mut store: impl FnMut(&[u8], Option<(&[u8], T)>) -> io::Result<()>,
    mut observer: impl Observer,
) -> Result<LeftOut, Diagnostic> {
    let step = move |row: &mut Row<'_>, out: &mut Vec<u8>| {
        let start = out.len();
        let value = step(row, out)?;
        let made = out.len() - start;
        out.extend_from_slice(row.record().bytes());
        out.push(GAME);
        Ok((made, value))
    };
    let mut store = |item: &[u8], made: Option<(&[u8], T)>| store(item, made).map_err(spill_failure);
    let mut left_out = LeftOut::default();
    scan.run(Keep::Bytes, step, |event| {
        match event {
            Event::Game(bytes, (made, value)) => store(&bytes[made..], Some((&bytes[..made], value)))?,
            Event::Unprocessed(Unprocessed::Broken, game) => store(&[game, &[GAME]].concat(), None)?,
            Event::Unprocessed(Unprocessed::Oversized { is_first }, part) => {
                store(&[part, &[if is_first { FIRST_PART } else { LATER_PART }]].concat(), None)?;
            }
            Event::Unprocessed(Unprocessed::NotSelected, _) => left_out.games += 1,
            Event::Unprocessed(Unprocessed::Text, _) => left_out.has_text = true,
            Event::Finding(Finding::TextBetweenGames(_)) => {}
            other => other.report_to(&mut observer)?,
        }
        Ok::<(), Diagnostic>(())
    })?;
    Ok(left_out)
}

pub fn spill_failure(cause: io::Error) -> Diagnostic {
    io_failure("cannot set the games aside", &cause)
}

/// The game in an item, if it holds a whole one.
pub fn whole_game(item: &[u8]) -> Option<&[u8]> {
    item.strip_suffix(&[GAME])
}

/// Writes the items that [`spill`] made.
#[derive(Default)]
pub struct ItemWriter(Copier);

impl ItemWriter {
    pub fn write(&mut self, item: &[u8], out: &mut impl Write) -> io::Result<()> {
        match item {
            [game @ .., GAME] => self.0.write(game, out),
            [part @ .., kind] => self.0.write_part(part, *kind == FIRST_PART, out),
            [] => Ok(()),
        }
    }
}
