//! Sets games aside, to be written later byte for byte. Broken games and the text between games are set aside too, so
//! that the output can replace somebody's only copy.

use std::io::{self, Write};

use notation_core::collection::{Sorted, Sorter};
use notation_core::{Copier, Diagnostic};

use crate::columns::Row;
use crate::error::io_failure;
use crate::observer::{Finding, Observer};
use crate::scan::{Event, Keep, Scan, Unprocessed};

/// The last byte of an item says what the rest is: a game, a part of one that is too large to read, or other text.
const GAME: u8 = 0;
const FIRST_PART: u8 = 1;
const LATER_PART: u8 = 2;
const TEXT: u8 = 3;

/// More text than this is no heading of the next game.
const MOST_HELD_BYTES: usize = 1 << 20;

/// Hands `store` an item for each selected game, with the bytes and the value that `step` made of it unless it is
/// broken. If every game is selected, the text between games gives items too. Gives the number of the games that
/// were not selected.
pub fn spill<T: Send + 'static>(
    scan: &mut Scan,
    mut step: impl FnMut(&mut Row<'_>, &mut Vec<u8>) -> Result<T, Diagnostic> + Clone + Send + 'static,
    mut store: impl FnMut(&[u8], Option<(&[u8], T)>) -> io::Result<()>,
    mut observer: impl Observer,
) -> Result<u64, Diagnostic> {
    let step = move |row: &mut Row<'_>, out: &mut Vec<u8>| {
        let start = out.len();
        let value = step(row, out)?;
        let made = out.len() - start;
        out.extend_from_slice(row.record().bytes());
        out.push(GAME);
        Ok((made, value))
    };
    let mut store = |item: &[u8], made: Option<(&[u8], T)>| store(item, made).map_err(spill_failure);
    let (mut not_selected, keeps_text) = (0, scan.query.selects_all());
    scan.run(Keep::Bytes, step, |event| {
        match event {
            Event::Game(bytes, (made, value)) => store(&bytes[made..], Some((&bytes[..made], value)))?,
            Event::Unprocessed(Unprocessed::Broken, game) => store(&[game, &[GAME]].concat(), None)?,
            Event::Unprocessed(Unprocessed::Oversized { is_first }, part) => {
                store(&[part, &[if is_first { FIRST_PART } else { LATER_PART }]].concat(), None)?;
            }
            Event::Unprocessed(Unprocessed::NotSelected, _) => not_selected += 1,
            Event::Unprocessed(Unprocessed::Text, text) if keeps_text => store(&[text, &[TEXT]].concat(), None)?,
            Event::Finding(Finding::TextBetweenGames(_)) if keeps_text => {}
            other => other.report_to(&mut observer)?,
        }
        Ok::<(), Diagnostic>(())
    })?;
    Ok(not_selected)
}

pub fn spill_failure(cause: io::Error) -> Diagnostic {
    io_failure("cannot set the games aside", &cause).into()
}

/// The game in an item, if it holds a whole one.
pub fn whole_game(item: &[u8]) -> Option<&[u8]> {
    item.strip_suffix(&[GAME])
}

pub fn is_text(item: &[u8]) -> bool {
    item.ends_with(&[TEXT])
}

/// A sorter of items that keeps text, such as the heading of a round, in front of the game that follows it.
pub struct ItemSorter {
    sorter: Sorter,
    held_text: Vec<Vec<u8>>,
    held_bytes: usize,
    /// The key of the last game, which takes the text that no game follows.
    last_key: Option<Vec<u8>>,
}

impl ItemSorter {
    pub fn new(sorter: Sorter) -> ItemSorter {
        ItemSorter { sorter, held_text: Vec::new(), held_bytes: 0, last_key: None }
    }

    pub fn push_game(&mut self, key: &[u8], item: &[u8]) -> io::Result<()> {
        let last_key = self.last_key.get_or_insert_default();
        last_key.clear();
        last_key.extend_from_slice(key);
        self.release_text()?;
        self.held_bytes = 0;
        self.sorter.push(key, item)
    }

    pub fn push_text(&mut self, item: &[u8]) -> io::Result<()> {
        self.held_text.push(item.to_owned());
        self.held_bytes += item.len();
        if self.held_bytes > MOST_HELD_BYTES { self.release_text() } else { Ok(()) }
    }

    /// The length of the text since the last game.
    pub fn held_bytes(&self) -> usize {
        self.held_bytes
    }

    pub fn has_games(&self) -> bool {
        self.last_key.is_some()
    }

    /// Puts the text that is held behind the last game, or first of all if there is none yet.
    pub fn release_text(&mut self) -> io::Result<()> {
        let key = self.last_key.as_deref().unwrap_or_default();
        self.held_text.drain(..).try_for_each(|text| self.sorter.push(key, &text))
    }

    pub fn finish(mut self) -> Result<Sorted, Diagnostic> {
        self.release_text().and_then(|()| self.sorter.finish()).map_err(spill_failure)
    }
}

/// Writes the items that [`spill`] made.
#[derive(Default)]
pub struct ItemWriter(Copier);

impl ItemWriter {
    pub fn write_game(&mut self, game: &[u8], out: &mut impl Write) -> io::Result<()> {
        self.0.write(game, out)
    }

    pub fn write(&mut self, item: &[u8], out: &mut impl Write) -> io::Result<()> {
        match item {
            [game @ .., GAME] => self.0.write(game, out),
            [text @ .., TEXT] => self.0.write_text(text, out),
            [part @ .., kind] => self.0.write_part(part, *kind == FIRST_PART, out),
            [] => Ok(()),
        }
    }
}
