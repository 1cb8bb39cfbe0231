//! The part of building that runs on every thread: it works out all that is stored of each game.

use notation_core::__private::fields::{Cell, GameReader};
use notation_core::__private::index::{GamePlace, Origin, Place, StoredDiagnostic};
use notation_core::{
    Code, Color, Diagnostic, Entry, MainLine, Outcome, Position, ReadOptions, Record, Severity, same_name,
};

use crate::keys::append_structures;
use crate::moves::encode;
use crate::sections::ListBuilder;
use crate::segment::score_of;
use crate::text::{BLOCK_BYTES, pack};
use crate::values::{FIELDS, Field, append_cell};

/// A longer game is only listed. Telling its repetitions apart would take the square of its length.
const MOST_PLIES: usize = 2000;

/// So is a game with more tags, for the same reason.
const MOST_TAGS: usize = 200;

/// What is stored of one game, besides its values and its moves.
pub struct Game {
    pub place: GamePlace,
    pub is_held: bool,
    pub has_variations: bool,
    pub score: u32,
    /// How many of the batch's structures are this game's.
    pub structures: usize,
}

/// A diagnostic about what is no game.
pub struct Passage {
    /// The game of the batch that follows.
    pub before: usize,
    pub is_error: bool,
    pub stored: StoredDiagnostic,
}

/// Some games that follow each other in the file.
#[derive(Default)]
pub struct Batch {
    pub games: Vec<Game>,
    /// For each game, its origin and then the value of each of the [`FIELDS`].
    pub values: ListBuilder,
    pub moves: ListBuilder,
    /// The hash and the material of each.
    pub structures: Vec<(u64, u64)>,
    pub passages: Vec<Passage>,
    pub tag_names: Vec<String>,
    /// If the file is not plain, its text in compressed blocks, each with the length of its text.
    pub blocks: Vec<(Vec<u8>, usize)>,
    open_block: Vec<u8>,
    /// The number of the last game, which may be one that cannot be read.
    pub last_number: u64,
    /// Why the file cannot be indexed.
    pub refusal: Option<Diagnostic>,
}

impl Batch {
    pub fn listed(&self) -> u64 {
        self.games.iter().filter(|game| !game.is_held).count() as u64
    }

    /// Drops the last game that starts at one of these offsets, with all that follows, and gives its place.
    pub fn end_before(&mut self, offsets: &[u64]) -> Option<Place> {
        let first = self.games.iter().rposition(|game| offsets.contains(&game.place.start.offset))?;
        self.passages.retain(|passage| passage.before <= first);
        self.games.drain(first..).next().map(|game| game.place.start)
    }

    pub fn close_block(&mut self) {
        if !self.open_block.is_empty() {
            self.blocks.push((pack(&self.open_block), self.open_block.len()));
            self.open_block.clear();
        }
    }
}

/// A thread's scratch space.
#[derive(Clone)]
pub struct GameEncoder {
    options: ReadOptions,
    is_plain: bool,
    fields: GameReader,
    /// For each of the [`FIELDS`], the slot of its first tag.
    slots: Vec<usize>,
    line: MainLine,
    /// The names of the last game's tags, and whether they let it be held.
    tag_names: (Vec<String>, bool),
}

impl GameEncoder {
    pub fn new(options: &ReadOptions, is_plain: bool) -> GameEncoder {
        let (mut tags, mut slots) = (Vec::<&str>::new(), Vec::new());
        for field in FIELDS {
            let own = match *field {
                Field::Tag(name) => &[name],
                Field::Player(color) => &[["White", "Black"][color as usize]],
                Field::Rating(color) => &[["WhiteElo", "BlackElo"][color as usize]],
                Field::Game(field) => field.tags(),
            };
            slots.push(tags.len());
            tags.extend(own.iter().filter(|tag| !tags.contains(tag)).collect::<Vec<_>>());
        }
        let (fields, line) = (GameReader::new(&tags), MainLine::new().replay(true).annotations(true));
        GameEncoder { options: options.clone(), is_plain, fields, slots, line, tag_names: (Vec::new(), true) }
    }

    pub fn add(&mut self, batch: &mut Batch, entry: Entry<'_>) {
        match entry {
            Entry::Game(record) if record.is_position() => {
                batch.refusal.get_or_insert_with(|| record.error(Code::NotPgn, "a file of positions has no index"));
            }
            Entry::Game(record) => self.add_game(batch, &record),
            Entry::Unreadable(passage) | Entry::Text(passage) => {
                batch.last_number = passage.game().unwrap_or(batch.last_number);
                batch.passages.extend(passage.diagnostic().map(|found| Passage {
                    before: batch.games.len(),
                    is_error: found.severity() == Severity::Error,
                    stored: StoredDiagnostic::new(found, &self.options),
                }));
            }
        }
    }

    fn add_game(&mut self, batch: &mut Batch, record: &Record<'_>) {
        let ((place, following), origin) = (GamePlace::of(record), Origin::of(record, &self.options));
        if !self.is_plain {
            batch.open_block.extend_from_slice(record.bytes());
            batch.open_block.extend_from_slice(following);
            if batch.open_block.len() >= BLOCK_BYTES {
                batch.close_block();
            }
        }
        if origin != Origin::default() {
            batch.values.bytes.extend([origin.encoding, " ", origin.member].into_iter().flat_map(str::bytes));
        }
        batch.values.end_item();

        let has_variations = record.movetext().contains('(');
        // With variations and no result, it may be a repertoire, of which a tree counts every line.
        let mut is_held = self.has_plain_tags(batch, record)
            && !(has_variations && record.outcome() == Outcome::Unknown)
            && self.line.read(record).is_ok()
            && self.line.len() <= MOST_PLIES
            && self.line.start().is_some_and(|start| *start == Position::new() && !start.is_chess960());
        self.fields.tags.next_game();
        for (field, &slot) in FIELDS.iter().zip(&self.slots) {
            let (fields, line) = (&mut self.fields, &self.line);
            let cell = match *field {
                _ if !is_held => Ok(Cell::Null),
                Field::Tag(_) => Ok(fields.tags.text(record, slot).map_or(Cell::Null, Cell::Text)),
                Field::Player(_) => Ok(fields.tags.name(record, slot).map_or(Cell::Null, Cell::Text)),
                Field::Rating(_) => Ok(Cell::integer(fields.tags.rating(record, slot))),
                Field::Game(field) => fields.value(field, record, || Ok(line)),
            };
            is_held &= cell.is_ok_and(|cell| append_cell(cell, &mut batch.values.bytes));
            batch.values.end_item();
        }

        let first_structure = batch.structures.len();
        if is_held {
            encode(self.line.moves(), &mut batch.moves.bytes);
            append_structures(self.line.moves(), &mut batch.structures);
        }
        batch.moves.end_item();
        let score = score_of(record.outcome(), Color::ALL.map(|side| record.rating(side).unwrap_or(0)));
        let structures = batch.structures.len() - first_structure;
        batch.games.push(Game { place, is_held, has_variations, score, structures });
        batch.last_number = record.number();
    }

    /// Notes the names of the tags, and says whether each stored column is the same however a query spells its name.
    fn has_plain_tags(&mut self, batch: &mut Batch, record: &Record<'_>) -> bool {
        let (names, are_plain) = &mut self.tag_names;
        if record.tag_names().eq(names.iter().map(String::as_str)) && !batch.games.is_empty() {
            return *are_plain;
        }
        *names = record.tag_names().take(MOST_TAGS + 1).map(String::from).collect();
        for name in names.iter() {
            if batch.tag_names.len() <= MOST_TAGS && !batch.tag_names.contains(name) {
                batch.tag_names.push(name.clone());
            }
        }
        // The moves of EPD's operations may be illegal, which is an error wherever they are asked for.
        let is_odd = |(index, name): (usize, &String)| {
            ["bm", "am"]
                .into_iter()
                .chain(names[..index].iter().map(String::as_str))
                .any(|other| same_name(name, other))
                || ["White", "Black", "WhiteElo", "BlackElo", "Result", "Date", "UTCDate", "Opening", "ECO"]
                    .iter()
                    .any(|known| same_name(name, known) && !name.eq_ignore_ascii_case(known))
        };
        *are_plain = names.len() <= MOST_TAGS && !names.iter().enumerate().any(is_odd);
        if batch.tag_names.len() == MOST_TAGS + 1 {
            batch.tag_names.push(String::new());
        }
        *are_plain
    }
}
