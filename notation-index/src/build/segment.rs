//! Gathers the games of one segment, and writes its file.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use foldhash::fast::FixedState;
use notation_core::__private::fields::Cell;
use notation_core::collection::NameSketch;

use super::batch::{Batch, Game};
use super::positions::PositionBuilder;
use crate::sections::{ListBuilder, SectionWriter};
use crate::segment::MOST_GAMES;
use crate::values::{FIELDS, Field, cell_of};

/// These bound the memory of a build, where games are long or have much text.
const MOST_MOVE_BYTES: usize = 48 << 20;
const MOST_TEXT_BYTES: usize = 192 << 20;

const MOST_TAG_NAMES: usize = 1000;

#[derive(Default)]
struct ColumnBuilder {
    places: Vec<u32>,
    dictionary: ListBuilder,
    known: HashMap<Box<[u8]>, u32, FixedState>,
}

impl ColumnBuilder {
    #[inline]
    fn push(&mut self, value: &[u8]) {
        // Games that follow each other often share a value. Values are too short for a call to memcmp to pay.
        let is_same =
            |known: &[u8]| known.len() == value.len() && known.iter().zip(value).all(|(one, other)| one == other);
        let last = self.places.last().filter(|&&place| is_same(self.dictionary.get(place as usize)));
        let place = last.or_else(|| self.known.get(value)).copied().unwrap_or_else(|| {
            self.dictionary.push(value);
            *self.known.entry(value.into()).or_insert(self.dictionary.len() as u32 - 1)
        });
        self.places.push(place);
    }

    fn write(self, has_names: bool, out: &mut SectionWriter<impl Write>) -> io::Result<()> {
        let sketch =
            |place| NameSketch::of(if let Cell::Text(name) = cell_of(self.dictionary.get(place)) { name } else { "" });
        let sketches: Vec<_> = (0..self.dictionary.len()).filter(|_| has_names).map(sketch).collect();
        out.numbers(self.places.iter().copied())?;
        out.list(&self.dictionary)?;
        (0..2).try_for_each(|part| out.numbers(sketches.iter().map(|sketch| sketch.0[part])))
    }
}

#[derive(Default)]
pub struct SegmentBuilder {
    games: Vec<Game>,
    /// The origins, and then the [`FIELDS`].
    columns: Vec<ColumnBuilder>,
    block_ends: Vec<u64>,
    blocks: ListBuilder,
    /// The errors and the warnings, each with the game that follows.
    passages: [(Vec<u32>, ListBuilder); 2],
    tag_names: BTreeSet<String>,
    moves: ListBuilder,
    positions: PositionBuilder,
}

impl SegmentBuilder {
    pub fn has_room_for(&self, batch: &Batch) -> bool {
        let lists = self.columns.iter().map(|column| &column.dictionary);
        let lists = lists.chain(self.passages.iter().map(|(_, texts)| texts)).chain([&self.blocks]);
        self.games.len() + batch.games.len() <= MOST_GAMES
            && self.moves.bytes.len() < MOST_MOVE_BYTES
            && lists.map(|list| list.bytes.len()).sum::<usize>() < MOST_TEXT_BYTES
    }

    pub fn add(&mut self, mut batch: Batch) {
        batch.close_block();
        for (block, len) in &batch.blocks {
            self.block_ends.push(self.block_ends.last().unwrap_or(&0) + *len as u64);
            self.blocks.push(block);
        }
        for passage in batch.passages {
            let order = self.passages.iter().map(|(before, _)| before.len()).sum::<usize>();
            let (before, texts) = &mut self.passages[usize::from(!passage.is_error)];
            before.push((self.games.len() + passage.before) as u32);
            texts.push(&serde_json::to_vec(&(order, passage.stored)).expect("it has only numbers and text"));
        }
        for name in batch.tag_names {
            let has_room = self.tag_names.len() < MOST_TAG_NAMES;
            self.tag_names.insert(if has_room { name } else { String::new() });
        }
        self.columns.resize_with(1 + FIELDS.len(), ColumnBuilder::default);
        for (place, column) in self.columns.iter_mut().enumerate() {
            (0..batch.games.len()).for_each(|game| column.push(batch.values.get(game * (1 + FIELDS.len()) + place)));
        }
        let mut structures = &batch.structures[..];
        for (index, game) in batch.games.into_iter().enumerate() {
            let own;
            (own, structures) = structures.split_at(game.structures);
            self.positions.add(self.games.len() as u32, own);
            self.moves.push(batch.moves.get(index));
            self.games.push(game);
        }
    }

    /// Writes the sections in the order of the fields of [`Segment`](crate::segment::Segment).
    pub fn write<W: Write>(
        mut self,
        out: W,
        threads: usize,
        tick: &mut dyn FnMut() -> io::Result<()>,
    ) -> io::Result<W> {
        let (mut out, games) = (SectionWriter::new(out), || self.games.iter().zip(0_u64..));
        let places = || self.games.iter().map(|game| game.place);
        out.numbers(games().map(|(game, index)| game.place.start.games - index))?;
        out.numbers(places().map(|place| place.start.line))?;
        out.numbers(places().map(|place| place.start.column))?;
        out.numbers(places().map(|place| place.start.offset))?;
        out.numbers(places().map(|place| place.len))?;
        out.numbers(places().map(|place| place.shape))?;
        self.columns.resize_with(1 + FIELDS.len(), ColumnBuilder::default);
        self.columns.remove(0).write(false, &mut out)?;
        let copied = places().filter(|_| !self.block_ends.is_empty());
        out.numbers(copied.scan(0, |end, place| Some(std::mem::replace(end, *end + place.len))))?;
        out.numbers(self.block_ends.iter().copied())?;
        out.list(&std::mem::take(&mut self.blocks))?;
        for (before, texts) in &self.passages {
            out.numbers(before.iter().copied())?;
            out.list(texts)?;
        }
        out.numbers(games().filter(|(game, _)| !game.is_held).map(|(_, index)| index))?;
        out.numbers(games().filter(|(game, _)| game.has_variations).map(|(_, index)| index))?;
        let mut names = ListBuilder::default();
        self.tag_names.iter().for_each(|name| names.push(name.as_bytes()));
        out.list(&names)?;
        out.numbers(self.games.iter().map(|game| game.score))?;
        for (column, field) in self.columns.into_iter().zip(FIELDS) {
            column.write(matches!(field, Field::Player(_)), &mut out)?;
        }
        out.list(&self.moves)?;
        let held: Vec<_> = games().filter(|(game, _)| game.is_held).map(|(_, index)| index as u32).collect();
        drop(self.games);
        self.positions.write(&held, &self.moves, threads, tick, &mut out)?;
        out.finish()
    }
}
