//! The columns that an index stores. The core works each value out, and here it is only kept.
//!
//! A column is a dictionary of its different values, and for each game the place of its value in that.

use notation_core::__private::fields::{Cell, GameField};
use notation_core::collection::{NameProbe, NameSketch};
use notation_core::{Clock, Color, Date, same_name};

use fixedbitset::FixedBitSet;

use crate::sections::{List, ListSection, Numbers, Section, SectionReader};

/// A column that may be stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field<'a> {
    /// A tag as text.
    Tag(&'a str),
    Player(Color),
    Rating(Color),
    Game(GameField),
}

/// Players come first, in the order of [`Color::ALL`].
pub const FIELDS: &[Field<'static>] = &[
    Field::Player(Color::White),
    Field::Player(Color::Black),
    Field::Rating(Color::White),
    Field::Rating(Color::Black),
    Field::Tag("Event"),
    Field::Tag("Site"),
    Field::Tag("Round"),
    Field::Tag("ECO"),
    Field::Tag("Opening"),
    Field::Tag("TimeControl"),
    Field::Tag("Termination"),
    Field::Tag("WhiteTitle"),
    Field::Tag("BlackTitle"),
    Field::Tag("Variant"),
    Field::Tag("FEN"),
    Field::Game(GameField::Date),
    Field::Game(GameField::Year),
    Field::Game(GameField::Month),
    Field::Game(GameField::Result),
    Field::Game(GameField::Winner),
    Field::Game(GameField::Speed),
    Field::Game(GameField::BaseSeconds),
    Field::Game(GameField::IncrementSeconds),
    Field::Game(GameField::MinElo),
    Field::Game(GameField::MaxElo),
    Field::Game(GameField::EloDiff),
    Field::Game(GameField::Plies),
    Field::Game(GameField::HasClocks),
    Field::Game(GameField::HasEvals),
];

impl Field<'_> {
    /// Its place among the stored columns, if it is one.
    pub fn place(self) -> Option<usize> {
        FIELDS.iter().position(|stored| match (self, *stored) {
            (Field::Tag(name), Field::Tag(stored)) => same_name(name, stored),
            (field, stored) => field == stored,
        })
    }
}

/// Appends a value: a letter for its kind, and then its bytes. Says whether it is of a kind that can be stored.
#[inline]
pub fn append_cell(cell: Cell<'_>, out: &mut Vec<u8>) -> bool {
    let mut add = |kind: u8, bytes: &[u8]| {
        out.push(kind);
        out.extend_from_slice(bytes);
    };
    match cell {
        Cell::Null => {}
        Cell::Bool(truth) => add(b'b', &[truth.into()]),
        Cell::Int(number) => add(b'i', &number.to_le_bytes()),
        Cell::Seconds(clock) => add(b's', &clock.millis().to_le_bytes()),
        Cell::Date(date) => {
            let [low, high] = date.year().unwrap_or(u16::MAX).to_le_bytes();
            add(b'd', &[low, high, date.month().unwrap_or(0), date.day().unwrap_or(0)]);
        }
        Cell::Text(text) => add(b't', text.as_bytes()),
        Cell::Plain(ascii) => add(b'p', ascii),
        _ => return false,
    }
    true
}

#[inline]
pub fn cell_of(bytes: &[u8]) -> Cell<'_> {
    let number = |bytes: &[u8]| bytes.first_chunk().map_or(0, |&bytes| i64::from_le_bytes(bytes));
    match bytes {
        [b'b', truth] => Cell::Bool(*truth != 0),
        [b'i', rest @ ..] => Cell::Int(number(rest)),
        [b's', rest @ ..] => number(rest).try_into().map_or(Cell::Null, |time| Cell::Seconds(Clock::from_millis(time))),
        &[b'd', low, high, month, day] => {
            let year = Some(u16::from_le_bytes([low, high])).filter(|&year| year != u16::MAX);
            let [month, day] = [month, day].map(|part| (part > 0).then_some(part));
            Date::new(year, month, day).map_or(Cell::Null, Cell::Date)
        }
        [b't', text @ ..] => str::from_utf8(text).map_or(Cell::Null, Cell::Text),
        [b'p', ascii @ ..] if ascii.is_ascii() => Cell::Plain(ascii),
        _ => Cell::Null,
    }
}

/// Where a column is in its file.
#[derive(Clone, Copy, Debug)]
pub struct ColumnSections {
    places: Section,
    dictionary: ListSection,
    /// For each name in the dictionary of a player's column; else empty.
    sketches: [Section; 2],
}

impl ColumnSections {
    pub fn read(sections: &mut SectionReader<'_>, games: usize) -> Option<ColumnSections> {
        let places = sections.numbers().filter(|places| places.len() == games)?;
        Some(ColumnSections {
            places,
            dictionary: sections.list()?,
            sketches: [sections.numbers()?, sections.numbers()?],
        })
    }

    #[inline]
    pub fn bytes_of<'a>(&self, game: usize, file: &'a [u8]) -> &'a [u8] {
        self.dictionary.of(file).get(self.places.of(file).get(game) as usize)
    }

    pub fn of<'a>(&self, file: &'a [u8]) -> Values<'a> {
        let sketches = self.sketches.map(|section| section.of(file));
        Values { places: self.places.of(file), dictionary: self.dictionary.of(file), sketches }
    }
}

/// One column of a segment.
#[derive(Clone, Copy)]
#[allow(missing_debug_implementations)] // It is a view of a file.
pub struct Values<'a> {
    places: Numbers<'a>,
    dictionary: List<'a>,
    sketches: [Numbers<'a>; 2],
}

impl<'a> Values<'a> {
    /// The place in the dictionary of a game's value.
    #[inline]
    pub fn place_of(&self, game: usize) -> usize {
        self.places.get(game) as usize
    }

    /// Asks two questions of each different value, by its place. Gives the games that each was answered with yes for.
    ///
    /// In a player's column, `probes` spare the test the names that are nothing like any of them.
    pub fn select(
        &self,
        probes: Option<&[NameProbe]>,
        mut test: impl FnMut(usize, Cell<'a>) -> [bool; 2],
    ) -> [FixedBitSet; 2] {
        // No dictionary has more values than there are games.
        let mut marks = vec![0; self.dictionary.len().min(self.places.len())];
        match probes.filter(|_| self.sketches[0].len() == marks.len()) {
            Some(probes) => probes.iter().for_each(|probe| self.mark_similar(probe, &mut marks)),
            None => marks.fill(1),
        }
        for (place, mark) in marks.iter_mut().enumerate().filter(|(_, mark)| **mark != 0) {
            let [first, second] = test(place, cell_of(self.dictionary.get(place))).map(u8::from);
            *mark = first | second << 1;
        }
        self.places.marked(&marks).map(|words| {
            let parts =
                |word: u64| (0..u64::BITS / usize::BITS).map(move |part| (word >> (part * usize::BITS)) as usize);
            FixedBitSet::with_capacity_and_blocks(self.places.len(), words.into_iter().flat_map(parts))
        })
    }

    fn mark_similar(&self, probe: &NameProbe, marks: &mut [u8]) {
        let [pairs, families] = self.sketches;
        for (place, mark) in marks.iter_mut().enumerate() {
            *mark |= u8::from(probe.may_match(NameSketch([pairs.get(place), families.get(place)])));
        }
    }
}
