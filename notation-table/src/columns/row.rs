//! Works out the columns of one game, doing each piece of work at most once and only when asked.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use memchr::memmem;
use notation_core::search::{Opening, OpeningBook};
use notation_core::{Code, Date, Diagnostic, MainLine, Record, San, TagSelector, TimeControl, same_name};

use super::cell::List;
use super::main_lines::MainLines;
use super::tags::TagReader;
use super::{Cell, Column, ColumnId, ColumnSet, ColumnType, Value, Work};
use crate::text::{append_json_string, clip};

/// Keeps the rows of a game within memory. The rules of chess end a game before 18,000 plies.
const MAX_PLIES: usize = 250_000;

/// Each warning about a repeated tag costs a pass over all tags.
const MAX_REPEATS_NOTED: usize = 8;

/// A thread's scratch space, which its rows reuse.
#[derive(Clone)]
pub struct RowReader {
    tags: TagReader,
    lines: MainLines,
    for_movetext: MainLine,
    taken: Arc<[String]>,
    outputs: Arc<[Column]>,
    book: Option<Arc<OpeningBook>>,
    scratch: Vec<u8>,
}

impl RowReader {
    pub fn new(columns: &ColumnSet) -> RowReader {
        RowReader {
            tags: TagReader::new(&columns.tags),
            lines: MainLines::new(columns.parsed_condition_needs, columns.condition_needs, columns.output_needs),
            for_movetext: Work::REPLAY.main_line(),
            taken: columns.taken.clone().into(),
            outputs: columns.outputs.clone().into(),
            book: columns.book.clone(),
            scratch: Vec::new(),
        }
    }

    pub fn row<'a>(&'a mut self, record: &'a Record<'a>, source: usize) -> Row<'a> {
        self.tags.next_game();
        self.lines.next_game();
        let RowReader { tags, lines, for_movetext, taken, outputs, book, scratch } = self;
        let book = book.as_deref();
        Row { record, source, tags, lines, for_movetext, taken, outputs, book, opening: None, moves: None, scratch }
    }
}

/// A selected game, as the step of [`Scan::run`](crate::Scan::run) gets it.
pub struct Row<'a> {
    record: &'a Record<'a>,
    source: usize,
    tags: &'a mut TagReader,
    pub(super) lines: &'a mut MainLines,
    for_movetext: &'a mut MainLine,
    taken: &'a [String],
    outputs: &'a [Column],
    book: Option<&'a OpeningBook>,
    opening: Option<Option<&'a Opening>>,
    /// The moves of the operation that was asked for last.
    moves: Option<Vec<San>>,
    scratch: &'a mut Vec<u8>,
}

impl<'a> Row<'a> {
    /// The game itself.
    pub fn record(&self) -> &'a Record<'a> {
        self.record
    }

    /// The index of the source that the game came from.
    pub fn source(&self) -> usize {
        self.source
    }

    /// The value of one of the query's columns of games.
    ///
    /// It is an error if the work that the column needs finds the game broken, or if the query has no such column.
    pub fn get(&mut self, name: &str) -> Result<Value, Diagnostic> {
        let outputs = self.outputs;
        match outputs.iter().find(|column| column.name() == name && !column.is_per_move()) {
            Some(column) => self.cell(column).map(Value::from_cell),
            None => {
                Err(self.record.error(Code::BadValue, format!("the query has no column of games `{}`", clip(name))))
            }
        }
    }

    /// Marks the game as selected: from here on, it is asked for output columns.
    pub(crate) fn begin_output(&mut self) {
        self.lines.begin_output();
    }

    pub(crate) fn has_tag(&mut self, slot: usize) -> bool {
        self.tags.index(self.record, slot).is_some()
    }

    /// Whether a value was written in another form than PGN's.
    pub(crate) fn is_non_standard(&self) -> bool {
        self.tags.is_non_standard
    }

    /// The values that did not fit their columns.
    pub(crate) fn take_bad_values(&mut self) -> impl Iterator<Item = Diagnostic> {
        self.tags.bad_values.drain(..).map(|(_, warning)| warning)
    }

    /// The value of a column of games. It is an error if the work that it needs finds the game broken.
    pub(crate) fn cell(&mut self, column: &Column) -> Result<Cell<'_>, Diagnostic> {
        let (record, slot) = (self.record, column.slots[0]);
        Ok(match column.id {
            ColumnId::Tag => match column.column_type {
                ColumnType::Integer => Cell::integer(self.tags.integer(record, slot)),
                ColumnType::Date => self.tags.date(record, slot).map_or(Cell::Null, Cell::Date),
                _ => self.tags.text(record, slot).map_or(Cell::Null, Cell::Text),
            },
            ColumnId::Player => self.tags.name(record, slot).map_or(Cell::Null, Cell::Text),
            ColumnId::Game => Cell::Int(record.number() as i64),
            ColumnId::File => record.file().map_or(Cell::Null, Cell::Text),
            ColumnId::Line => Cell::Int(record.line() as i64),
            ColumnId::Date => self.date(column).map_or(Cell::Null, Cell::Date),
            ColumnId::Year => Cell::integer(self.date(column).and_then(Date::year)),
            ColumnId::Result => Cell::Text(self.tags.outcome(record).as_str()),
            ColumnId::Winner => Cell::word(record.outcome().winner().map(|color| color.name())),
            ColumnId::Speed => Cell::word(self.time_control(column).and_then(|control| Some(control.speed()?.name()))),
            ColumnId::MinElo => self.of_ratings(column, i64::min),
            ColumnId::MaxElo => self.of_ratings(column, i64::max),
            ColumnId::EloDiff => self.of_ratings(column, i64::saturating_sub),
            ColumnId::OtherTags => self.other_tags(),
            ColumnId::Plies => Cell::Int(self.main_line(column)?.len() as i64),
            ColumnId::HasClocks => {
                Cell::Bool(self.mentions("%clk") && self.main_line(column)?.clocks().iter().any(Option::is_some))
            }
            ColumnId::HasEvals => {
                Cell::Bool(self.mentions("%eval") && self.main_line(column)?.evals().iter().any(Option::is_some))
            }
            ColumnId::Clocks => Cell::List(List::Clocks(self.main_line(column)?.clocks())),
            ColumnId::Evals => Cell::List(List::Evals(self.main_line(column)?.evals())),
            ColumnId::Movetext => self.movetext()?,
            ColumnId::Moves => Cell::List(List::Sans(self.main_line(column)?.sans())),
            ColumnId::UciMoves => Cell::List(List::Ucis(self.main_line(column)?)),
            ColumnId::Fens => Cell::List(List::Fens(self.bounded_line()?)),
            ColumnId::FinalFen => self.main_line(column)?.end().map_or(Cell::Null, Cell::Fen),
            ColumnId::Ending => Cell::word(self.main_line(column)?.end().and_then(|end| Some(end.ending()?.name()))),
            ColumnId::DrawClaim => Cell::word(self.main_line(column)?.draw_claim().map(|claim| claim.name())),
            ColumnId::BestMoves => self.move_list(record.best_moves()?),
            ColumnId::AvoidMoves => self.move_list(record.avoid_moves()?),
            ColumnId::BookEco => self.opening()?.map_or(Cell::Null, |opening| self.plain_copy(opening.eco().as_str())),
            ColumnId::BookName => self.opening()?.map_or(Cell::Null, |opening| Cell::Text(opening.name())),
            ColumnId::Move(_) => Cell::Null,
        })
    }

    fn main_line(&mut self, column: &Column) -> Result<&MainLine, Diagnostic> {
        self.lines.read(self.record, column.needs)
    }

    /// The replayed line, for a result that is many times its size.
    pub(crate) fn bounded_line(&mut self) -> Result<&MainLine, Diagnostic> {
        let line = self.lines.read(self.record, Work::REPLAY)?;
        if line.len() > MAX_PLIES {
            let message = format!(
                "the game has {} plies, and a row or a FEN for each is made for at most {MAX_PLIES}",
                line.len()
            );
            return Err(self.record.error(Code::GameTooLarge, message));
        }
        Ok(line)
    }

    pub(super) fn time_control(&mut self, column: &Column) -> Option<TimeControl> {
        self.tags.time_control(self.record, column.slots[0])
    }

    pub(super) fn tag(&mut self, slot: usize) -> Option<&'a str> {
        self.tags.text(self.record, slot)
    }

    /// Older Lichess dumps have only UTCDate.
    fn date(&mut self, column: &Column) -> Option<Date> {
        let slot = column.slots.into_iter().find(|&slot| self.tag(slot).is_some())?;
        self.tags.date(self.record, slot)
    }

    fn of_ratings(&mut self, column: &Column, combine: fn(i64, i64) -> i64) -> Cell<'a> {
        let [white, black] = column.slots.map(|slot| self.tags.integer(self.record, slot));
        Cell::integer(white.zip(black).map(|(white, black)| combine(white, black)))
    }

    /// Avoids parsing most games: in a dump, few have evaluations.
    fn mentions(&self, command: &str) -> bool {
        memmem::find(self.record.movetext().as_bytes(), command.as_bytes()).is_some()
    }

    /// The text of a variant that cannot be played is still worth having.
    fn movetext(&mut self) -> Result<Cell<'a>, Diagnostic> {
        match self.for_movetext.read(self.record) {
            Err(error) if error.code() != Code::UnsupportedVariant => Err(error),
            _ => Ok(Cell::Text(self.record.movetext().trim())),
        }
    }

    fn opening(&mut self) -> Result<Option<&'a Opening>, Diagnostic> {
        if let (None, Some(book)) = (self.opening, self.book) {
            self.opening = Some(book.classify(self.record)?);
        }
        Ok(self.opening.flatten())
    }

    fn move_list(&mut self, moves: Option<Vec<San>>) -> Cell<'_> {
        self.moves = moves;
        self.moves.as_deref().map_or(Cell::Null, |moves| Cell::List(List::Sans(moves)))
    }

    fn plain_copy(&mut self, text: &str) -> Cell<'_> {
        self.scratch.clear();
        self.scratch.extend_from_slice(text.as_bytes());
        Cell::Plain(self.scratch)
    }

    fn other_tags(&mut self) -> Cell<'_> {
        let is_left = |name| !self.taken.iter().any(|taken| same_name(taken, name));
        let mut tags: Vec<_> = self.record.tags().enumerate().filter(|(_, (name, _))| is_left(name)).collect();
        // An object has no key twice. As in a column, the last of a repeated tag counts.
        tags.sort_unstable_by_key(|&(index, (name, _))| (name.len(), name, Reverse(index)));
        let repeats = tags.chunk_by(|(_, one), (_, other)| one.0 == other.0).filter(|same| same.len() > 1);
        for same in repeats.take(MAX_REPEATS_NOTED) {
            // Selecting a repeated tag gives the game its warning.
            TagSelector::new([same[0].1.0]).select(self.record);
        }
        tags.dedup_by_key(|(_, (name, _))| *name);
        tags.sort_unstable_by_key(|(index, _)| *index);

        let json = &mut *self.scratch;
        json.clear();
        json.push(b'{');
        for (_, (name, value)) in tags {
            if json.len() > 1 {
                json.push(b',');
            }
            append_json_string(json, name);
            json.push(b':');
            append_json_string(json, value);
        }
        json.push(b'}');
        Cell::Json(str::from_utf8(json).unwrap_or_default())
    }
}

impl fmt::Debug for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Row").field("source", &self.source).field("game", &self.record.number()).finish_non_exhaustive()
    }
}
