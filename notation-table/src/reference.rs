//! Known games, against which the novelty of a new one is found.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use notation_core::__private::fields::GameField;
use notation_core::{Color, Date, Diagnostic, MainLine, Position, PositionKey, ReadOptions, Record, San};
use notation_index::__private::{Field, Index, IndexedGame, Segment};

use crate::columns::stored;
use crate::error::invalid;
use crate::source::Source;

/// A game that comes back to known play within this many plies has only changed the order of its moves.
const TRANSPOSING_PLIES: usize = 8;

/// If more was appended to a file since it was indexed, it is indexed anew.
const MOST_APPENDED_BYTES: u64 = 4 << 20;

/// A collection of known games, for `novelty_ply` and the columns like it.
///
/// A file that has an [index](notation_index) opens at once. Any other is first indexed in a temporary folder. A broken
/// game counts up to its error, but a reference in which most are broken is refused.
///
/// ```
/// use notation_table::{Format, Query, Reference, Source};
///
/// # let folder = tempfile::tempdir()?;
/// # let known = folder.path().join("known.pgn");
/// std::fs::write(&known, "1. e4 e5 2. Nf3 Nc6 *")?;
/// let query = Query::builder().reference(Reference::from_path(&known)?).columns(["novelty_ply", "novelty_move"]).build()?;
/// let mut csv = Vec::new();
/// query.scan([Source::bytes("new", "1. e4 e5 2. Nf3 d6 *")])?.write(Format::Csv, &mut csv, |_| {})?;
/// assert_eq!(csv, b"novelty_ply,novelty_move\n4,d6\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reference {
    files: Vec<(String, Index)>,
    /// The games that no index holds, and by position their places here.
    others: Vec<OtherGame>,
    positions: HashMap<PositionKey, Vec<u32>>,
    /// How many of the others are broken.
    broken: usize,
}

struct OtherGame {
    file: usize,
    number: u64,
    players: [Option<String>; 2],
    ratings: u32,
    date: Option<Date>,
}

/// A game of a reference.
pub struct KnownGame<'a> {
    pub file: &'a str,
    pub number: u64,
    pub players: [Option<&'a str>; 2],
    pub date: Option<Date>,
}

/// Where a game left known play.
pub struct Novelty<'a> {
    pub ply: usize,
    pub played: San,
    /// The highest-rated of the earlier games that had the position before it.
    pub followed: Option<KnownGame<'a>>,
}

/// A game that had a position: in a segment of one of the files, or among the others.
#[derive(Clone, Copy)]
enum Found<'a> {
    Held(usize, IndexedGame<'a>),
    Other(&'a OtherGame),
}

impl Reference {
    /// Opens a file of games, or each PGN file under a folder.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Reference, Diagnostic> {
        let mut reference = Reference { files: Vec::new(), others: Vec::new(), positions: HashMap::new(), broken: 0 };
        let mut unreadable = None;
        let sources = Source::find(path, |finding: crate::Finding| {
            unreadable = unreadable.take().or(finding.diagnostic().filter(|_| finding.concerns_whole_input()).cloned());
        })?;
        unreadable.map_or(Ok(()), Err)?;
        for (source, path) in sources.iter().filter_map(|source| Some((source, source.path()?))) {
            let options = ReadOptions::new().name(source.name());
            let own = Index::open(path, &options, &mut || Ok(())).ok();
            let own = own.filter(|index| index.bytes().1 <= MOST_APPENDED_BYTES);
            let index = own.map_or_else(|| Index::temporary(path, &options, 0), Ok)?;
            reference.add_others(&index)?;
            reference.files.push((source.name().into(), index));
        }
        let segments = reference.files.iter().flat_map(|(_, index)| index.segments());
        let held: usize = segments.map(|segment| segment.games() - segment.listed().count_ones(..)).sum();
        if 2 * reference.broken > held + reference.others.len() {
            let error = invalid("most games of the reference are broken, so nearly every move would be a novelty");
            return Err(error.with_hint("see `check`; `fmt` turns other piece letters into English ones"));
        }
        Ok(reference)
    }

    fn add_others(&mut self, index: &Index) -> Result<(), Diagnostic> {
        let mut line = MainLine::new().replay(true);
        for segment in index.segments() {
            let mut text = index.text_reader();
            segment.listed().ones().for_each(|game| self.add_other(&text.record(segment, game), &mut line));
        }
        let Some(mut rest) = index.rest()? else { return Ok(()) };
        while let Some(record) = rest.next_record() {
            record.into_iter().for_each(|record| self.add_other(&record, &mut line));
        }
        Ok(())
    }

    fn add_other(&mut self, record: &Record<'_>, line: &mut MainLine) {
        self.broken += usize::from(line.read_until_error(record).is_some());
        for position in line.start().cloned().into_iter().chain(line.positions()) {
            self.positions.entry(position.key()).or_default().push(self.others.len() as u32);
        }
        self.others.push(OtherGame {
            file: self.files.len(),
            number: record.number(),
            players: Color::ALL.map(|side| record.player(side).map(Into::into)),
            ratings: Color::ALL.iter().filter_map(|&side| record.rating(side)).sum(),
            date: record.date(),
        });
    }

    /// The first move of a replayed line such that no earlier game has its position, or that after any of the next plies.
    pub(crate) fn novelty(&self, line: &MainLine, date: Option<Date>) -> Option<Novelty<'_>> {
        let positions: Vec<_> = line.start().cloned().into_iter().chain(line.positions()).collect();
        let is_known = |position| self.earlier_games(position, date, ControlFlow::Break).is_break();
        let mut last_known = 0;
        // The farthest known position within reach settles all the moves before it.
        while let Some(ply) =
            (last_known + 1..positions.len()).take(1 + TRANSPOSING_PLIES).rev().find(|&ply| is_known(&positions[ply]))
        {
            last_known = ply;
        }
        let (before, &played) = (positions.get(last_known)?, line.moves().get(last_known)?);
        let mut best = None;
        _ = self.earlier_games(before, date, |found| {
            let rank = (found.ratings(), Reverse(found.place()));
            if best.is_none_or(|(best, _)| rank > best) {
                best = Some((rank, found));
            }
            ControlFlow::<()>::Continue(())
        });
        let followed = best.map(|(_, found)| found.describe(&self.files[found.place().0].0));
        Some(Novelty { ply: last_known + 1, played: before.san(played).unwrap_or(San::NULL), followed })
    }

    fn earlier_games<'a, B>(
        &'a self,
        position: &Position,
        date: Option<Date>,
        mut visit: impl FnMut(Found<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut visit = |found: Found<'a>| match is_earlier(found.date(), date) {
            true => visit(found),
            false => ControlFlow::Continue(()),
        };
        for (file, segment) in self.segments() {
            segment.games_at(position, |_| true, |game, _| visit(Found::Held(file, IndexedGame { segment, game })))?;
        }
        let others = self.positions.get(&position.key()).into_iter().flatten();
        others.map(|&game| Found::Other(&self.others[game as usize])).try_for_each(visit)
    }

    fn segments(&self) -> impl Iterator<Item = (usize, &Arc<Segment>)> {
        let files = self.files.iter().enumerate();
        files.flat_map(|(file, (_, index))| index.segments().map(move |segment| (file, segment)))
    }
}

/// A game counts unless both have a date, and then the parts that both dates have must show that it came first.
fn is_earlier(known: Option<Date>, new: Option<Date>) -> bool {
    let parts = |date: Date| [date.year(), date.month().map(u16::from), date.day().map(u16::from)];
    let Some((known, new)) = known.zip(new).filter(|(known, new)| known.year().and(new.year()).is_some()) else {
        return true;
    };
    let shared = parts(known).into_iter().zip(parts(new)).map_while(|(known, new)| known.zip(new));
    shared.map(|(known, new)| known.cmp(&new)).find(|order| order.is_ne()).is_some_and(|order| order.is_lt())
}

impl<'a> Found<'a> {
    fn date(self) -> Option<Date> {
        match self {
            Found::Held(_, held) => stored(held, Field::Game(GameField::Date)).date(),
            Found::Other(game) => game.date,
        }
    }

    fn ratings(self) -> u32 {
        match self {
            Found::Held(_, held) => held.segment.scores()(held.game).1.iter().sum(),
            Found::Other(game) => game.ratings,
        }
    }

    /// Its file, and its number there.
    fn place(self) -> (usize, u64) {
        match self {
            Found::Held(file, held) => (file, held.segment.number(held.game)),
            Found::Other(game) => (game.file, game.number),
        }
    }

    fn describe(self, file: &'a str) -> KnownGame<'a> {
        let players = Color::ALL.map(|side| match self {
            Found::Held(_, held) => stored(held, Field::Player(side)).as_text(),
            Found::Other(game) => game.players[side as usize].as_deref(),
        });
        KnownGame { file, number: self.place().1, players, date: self.date() }
    }
}

notation_core::debug_fields!(Reference { files });
