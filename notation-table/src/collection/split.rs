//! Splits games into parts, by column, count or size.
//!
//! Games go through a sorter by the number of their part. So one file is open at a time however many there are, and
//! every name is known before the first is written.

use std::collections::HashMap;
use std::io::{self, Write};
use std::num::NonZero;

use notation_core::collection::{FileNames, Sorted, Sorter};
use notation_core::{Diagnostic, same_name};

use super::spill::{ItemSorter, ItemWriter, is_text, spill};
use crate::columns::Row;
use crate::observer::Observer;
use crate::scan::Scan;

/// UTF-8 has no such byte.
const END_OF_VALUE: u8 = 0xff;

/// What the games of a part have in common.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SplitBy {
    /// The value of this column. With `player`, each game goes to the parts of both its players.
    Column(String),
    /// The parts are numbered, and have this many games.
    Games(NonZero<usize>),
    /// The parts are numbered, and have at most this many bytes, unless one game has more.
    Bytes(usize),
}

/// What a part holds.
#[derive(Clone, PartialEq, Eq, Hash)]
enum PartKey {
    Value(Vec<u8>),
    Numbered(usize),
    Broken,
}

/// The numbered part that is being filled.
#[derive(Default)]
struct OpenPart {
    number: usize,
    games: usize,
    bytes: usize,
}

impl OpenPart {
    fn place(&mut self, bytes: usize, by: &SplitBy) -> PartKey {
        // Room for the blank line after the game, and for a `*` if it has no result.
        let bytes = bytes + 6;
        let is_full = match *by {
            SplitBy::Games(games) => self.games == games.get(),
            SplitBy::Bytes(size) => self.bytes + bytes > size,
            SplitBy::Column(_) => false,
        };
        if is_full || self.number == 0 {
            *self = OpenPart { number: self.number + 1, games: 0, bytes: 0 };
        }
        self.games += 1;
        self.bytes += bytes;
        PartKey::Numbered(self.number)
    }
}

/// The result of [`Scan::split`], to be written part by part.
pub struct Parts {
    /// A safe and distinct file name for each part, in the order in which they are written.
    pub file_names: Vec<String>,
    /// The index of the part that holds the broken games, if there are any.
    pub broken: Option<usize>,
    /// How many games the other parts hold, each counted once.
    pub games: u64,
    /// How many games were not selected, and so are in no part.
    pub not_selected: u64,
    sorted: Sorted,
    written: usize,
    /// The first item of the next part, which was read to find the end of the last.
    pending: Option<Vec<u8>>,
}

impl Scan {
    /// Sets the selected games aside in parts. Broken games get a part of their own, and text goes with the game after it.
    ///
    /// The sorter says how much memory is used, and where the rest goes meanwhile.
    pub fn split(&mut self, by: &SplitBy, sorter: Sorter, observer: impl Observer) -> Result<Parts, Diagnostic> {
        let names = match by {
            SplitBy::Column(name) if same_name(name, "player") => vec!["white", "black"],
            SplitBy::Column(name) => vec![name.as_str()],
            SplitBy::Games(_) | SplitBy::Bytes(_) => Vec::new(),
        };
        let columns = names.into_iter().map(|name| self.query.add_key_column(name)).collect::<Result<Vec<_>, _>>()?;
        let step = move |row: &mut Row<'_>, values: &mut Vec<u8>| {
            columns.iter().try_for_each(|column| {
                row.cell(column)?.append_to(values);
                values.push(END_OF_VALUE);
                Ok(())
            })
        };
        let (mut numbers, mut open, mut games) = (HashMap::new(), OpenPart::default(), 0);
        let mut sorter = ItemSorter::new(sorter);
        let store = |game: &[u8], made: Option<(&[u8], ())>| {
            if is_text(game) {
                return sorter.push_text(game);
            }
            games += u64::from(made.is_some());
            let mut keys = match made {
                Some(([values @ .., _], ())) => {
                    values.split(|&byte| byte == END_OF_VALUE).map(|value| PartKey::Value(value.to_owned())).collect()
                }
                Some(_) => vec![open.place(sorter.held_bytes() + game.len(), by)],
                None => vec![PartKey::Broken],
            };
            keys.dedup();
            keys.into_iter().try_for_each(|key| {
                let next = numbers.len();
                sorter.push_game(&numbers.entry(key).or_insert(next).to_be_bytes(), game)
            })
        };
        let not_selected = spill(self, step, store, observer)?;
        Ok(Parts {
            broken: numbers.get(&PartKey::Broken).copied(),
            file_names: file_names(numbers, open.number),
            games,
            not_selected,
            sorted: sorter.finish()?,
            written: 0,
            pending: None,
        })
    }
}

/// The name of each part, by its number.
fn file_names(numbers: HashMap<PartKey, usize>, numbered: usize) -> Vec<String> {
    let mut keys: Vec<_> = numbers.into_iter().collect();
    keys.sort_unstable_by_key(|&(_, number)| number);
    let (mut names, digits) = (FileNames::new(), numbered.to_string().len().max(3));
    let stems = keys.into_iter().map(|(key, _)| match key {
        PartKey::Value(value) => names.add(&String::from_utf8_lossy(&value)),
        PartKey::Numbered(number) => format!("{number:0digits$}"),
        PartKey::Broken => names.add("broken"),
    });
    stems.map(|stem| stem + ".pgn").collect()
}

impl Parts {
    /// Writes the next part. After the last, it writes nothing.
    pub fn write_next(&mut self, mut out: impl Write) -> io::Result<()> {
        let (mut writer, number) = (ItemWriter::default(), self.written.to_be_bytes());
        self.written += 1;
        if let Some(first) = self.pending.take() {
            writer.write(&first, &mut out)?;
        }
        while let Some((part, item)) = self.sorted.next_item().transpose()? {
            // Text that no game came before has an empty key, and goes into the first part.
            if part > &number[..] {
                self.pending = Some(item.to_owned());
                break;
            }
            writer.write(item, &mut out)?;
        }
        Ok(())
    }
}

notation_core::debug_fields!(Parts { file_names, written });
