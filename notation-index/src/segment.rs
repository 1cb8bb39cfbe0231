//! One segment of an index: up to half a million games that follow each other in their file.

use std::fmt;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use notation_core::__private::fields::Cell;
use notation_core::__private::index::{GamePlace, Origin, Place, StoredDiagnostic, read_codes};
use notation_core::{Diagnostic, MainLine, Outcome, ReadOptions, same_name};

use crate::keys::GAME_BITS;
use crate::moves::Codes;
use crate::positions::PositionSections;
use crate::sections::{List, ListSection, Numbers, Section, SectionReader, partition_point};
use crate::values::{ColumnSections, FIELDS, Values, cell_of};

pub const MOST_GAMES: usize = 1 << GAME_BITS;

/// A game's result and its two ratings are kept as one number, which a tree reads for each game.
const OUTCOMES: [Outcome; 4] = [Outcome::WhiteWins, Outcome::Draw, Outcome::BlackWins, Outcome::Unknown];
const RATING_BITS: u32 = 13;

pub fn score_of(outcome: Outcome, [white, black]: [u32; 2]) -> u32 {
    let outcome = OUTCOMES.iter().position(|&known| known == outcome).unwrap_or(3) as u32;
    outcome << (2 * RATING_BITS) | white << RATING_BITS | black
}

/// A game is known by its place in the segment, from 0.
///
/// The fields are in the order of the file, in which `SegmentBuilder::write` puts them.
pub struct Segment {
    /// For each game, its [`GamePlace`]. `skipped` is the count of games before it, less its place in the segment.
    skipped: Section,
    lines: Section,
    columns_in_line: Section,
    offsets: Section,
    lengths: Section,
    shapes: Section,
    origins: ColumnSections,
    /// If the file is not plain, a copy of each game's text: where each is, and the compressed blocks with their ends.
    pub(crate) copy_offsets: Section,
    pub(crate) block_ends: Section,
    pub(crate) blocks: ListSection,
    /// The diagnostics about what is no game: the errors and then the warnings, each with the game that follows.
    passages: [(Section, ListSection); 2],
    /// The games that are not held.
    listed: Section,
    pub(crate) with_variations: Section,
    tag_names: ListSection,
    scores: Section,
    columns: Vec<ColumnSections>,
    pub(crate) moves: ListSection,
    pub(crate) positions: PositionSections,
    file: Box<dyn AsRef<[u8]> + Send + Sync>,
}

impl Segment {
    #[allow(unsafe_code)]
    pub(crate) fn map(file: &File) -> io::Result<memmap2::Mmap> {
        // SAFETY: a segment's file is never written once it has its name; a builder makes a new one.
        unsafe { memmap2::Mmap::map(file) }
    }

    /// `None` if the parts of the file do not fit together. Any bytes at all are safe to use, if not to trust.
    pub fn new(file: impl AsRef<[u8]> + Send + Sync + 'static) -> Option<Segment> {
        let file = Box::new(file);
        let sections = &mut SectionReader::new((*file).as_ref())?;
        let skipped = sections.numbers().filter(|games| games.len() <= MOST_GAMES)?;
        Some(Segment {
            skipped,
            lines: sections.numbers()?,
            columns_in_line: sections.numbers()?,
            offsets: sections.numbers()?,
            lengths: sections.numbers()?,
            shapes: sections.numbers()?,
            origins: ColumnSections::read(sections, skipped.len())?,
            copy_offsets: sections.numbers()?,
            block_ends: sections.numbers()?,
            blocks: sections.list()?,
            passages: [(sections.numbers()?, sections.list()?), (sections.numbers()?, sections.list()?)],
            listed: sections.numbers()?,
            with_variations: sections.numbers()?,
            tag_names: sections.list()?,
            scores: sections.numbers()?,
            columns: FIELDS.iter().map(|_| ColumnSections::read(sections, skipped.len())).collect::<Option<_>>()?,
            moves: sections.list()?,
            positions: PositionSections::read(sections)?,
            file,
        })
    }

    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        (*self.file).as_ref()
    }

    #[inline]
    pub(crate) fn numbers(&self, section: Section) -> Numbers<'_> {
        section.of(self.bytes())
    }

    #[inline]
    pub(crate) fn list(&self, section: ListSection) -> List<'_> {
        section.of(self.bytes())
    }

    pub fn games(&self) -> usize {
        self.skipped.len()
    }

    pub fn no_games(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.games())
    }

    pub fn all_games(&self) -> FixedBitSet {
        let mut games = self.no_games();
        games.insert_range(..);
        games
    }

    #[inline]
    pub(crate) fn add_to(&self, set: &mut FixedBitSet, games: impl Iterator<Item = usize>) {
        games.filter(|&game| game < self.games()).for_each(|game| set.insert(game));
    }

    /// The games that the segment does not hold. Nothing is known of them but where they are.
    pub fn listed(&self) -> FixedBitSet {
        let mut games = self.no_games();
        self.add_to(&mut games, self.numbers(self.listed).iter().map(|game| game as usize));
        games
    }

    /// The column at this [place](crate::values::Field::place).
    pub fn column(&self, place: usize) -> Values<'_> {
        self.columns[place].of(self.bytes())
    }

    /// The first game whose number in the file does not pass a test, which all before it do.
    pub fn partition_by_number(&self, is_before: impl Fn(u64) -> bool) -> usize {
        partition_point(0..self.games(), |game| is_before(self.number(game)))
    }

    #[inline]
    pub fn number(&self, game: usize) -> u64 {
        self.numbers(self.skipped).get(game).wrapping_add(game as u64 + 1)
    }

    /// The length of each game's text.
    pub fn lengths(&self) -> impl Fn(usize) -> u64 {
        let lengths = self.numbers(self.lengths);
        move |game| lengths.get(game)
    }

    /// The result and the ratings of each game that is held; 0 stands for no rating.
    #[inline]
    pub fn scores(&self) -> impl Fn(usize) -> (Outcome, [u32; 2]) {
        let scores = self.numbers(self.scores);
        move |game| {
            let score = scores.get(game) as u32;
            let ratings = [score >> RATING_BITS, score].map(|rating| rating % (1 << RATING_BITS));
            (OUTCOMES[(score >> (2 * RATING_BITS)) as usize % 4], ratings)
        }
    }

    /// The names of the games' tags, as far as they were noted. An empty name stands for any further ones.
    pub fn tag_names(&self) -> impl Iterator<Item = &str> {
        self.list(self.tag_names).iter().filter_map(|name| str::from_utf8(name).ok())
    }

    pub fn may_have_tag(&self, wanted: &str) -> bool {
        self.tag_names().any(|name| name.is_empty() || same_name(name, wanted))
    }

    /// What was wrong with the text just before each of these games, in order. The last game may be one past the end.
    pub fn passages(
        &self,
        games: Range<usize>,
        wants_warnings: bool,
        options: &ReadOptions,
    ) -> Vec<(usize, Diagnostic)> {
        let mut found = Vec::new();
        for &(before, texts) in &self.passages[..1 + usize::from(wants_warnings)] {
            let (before, texts) = (self.numbers(before), self.list(texts));
            for index in before.lower_bound(games.start as u64)..before.lower_bound(games.end as u64) {
                let stored = serde_json::from_slice::<(u64, StoredDiagnostic)>(texts.get(index)).ok();
                found
                    .extend(stored.map(|(order, stored)| (order, before.get(index) as usize, stored.restore(options))));
            }
        }
        found.sort_by_key(|&(order, ..)| order);
        found.into_iter().map(|(_, game, diagnostic)| (game, diagnostic)).collect()
    }

    pub(crate) fn place(&self, game: usize) -> (GamePlace, Origin<'_>) {
        let get = |section| self.numbers(section).get(game);
        let (games, line, column) = (self.number(game).wrapping_sub(1), get(self.lines), get(self.columns_in_line));
        // Counting on from a place must not overflow.
        let [games, line, column, offset] = [games, line, column, get(self.offsets)].map(|count| count % (1 << 62));
        let start = Place { games, line, column, offset };
        let origin = str::from_utf8(self.origins.bytes_of(game, self.bytes())).unwrap_or_default();
        let (encoding, member) = origin.split_once(' ').unwrap_or_default();
        (GamePlace { start, len: get(self.lengths), shape: get(self.shapes) as u8 }, Origin { member, encoding })
    }

    /// Fills `line` with the moves of a game that is held.
    #[inline]
    pub fn read_line(&self, game: usize, line: &mut MainLine) {
        read_codes(line, Codes::new(self.list(self.moves).get(game)));
    }

    /// The value of the column at this [place](crate::values::Field::place), in a game that is held.
    #[inline]
    pub fn cell(&self, game: usize, place: usize) -> Cell<'_> {
        cell_of(self.columns[place].bytes_of(game, self.bytes()))
    }

    pub fn line_number(&self, game: usize) -> u64 {
        self.numbers(self.lines).get(game).wrapping_add(1)
    }

    /// Whether the text of a game that is held may have variations.
    pub fn may_have_variations(&self, game: usize) -> bool {
        let games = self.numbers(self.with_variations);
        games.get(games.lower_bound(game as u64)) == game as u64 && games.len() > 0
    }
}

impl fmt::Debug for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Segment").field("games", &self.games()).finish_non_exhaustive()
    }
}

/// One game of a segment.
#[derive(Clone, Copy, Debug)]
pub struct IndexedGame<'a> {
    pub segment: &'a Arc<Segment>,
    pub game: usize,
}
