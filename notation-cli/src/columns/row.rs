//! Works out the columns of one game, doing each piece of work at most once and only when asked.

use std::cmp::Reverse;
use std::sync::Arc;

use memchr::memmem;
use notation_core::search::{Opening, OpeningBook};
use notation_core::{Code, Date, Diagnostic, MainLine, Record, TagSelector, TimeControl, same_name};

use super::lines::Lines;
use super::tags::TagReader;
use super::value::List;
use super::{Column, Field, Kind, Needs, Plan, Value};
use crate::text::append_json_string;

/// Keeps the rows of a game within memory. The rules of chess end a game before 18,000 plies.
const MOST_PLIES: usize = 250_000;

/// Each warning about a repeated tag costs a pass over all tags.
const MOST_REPEATS_NOTED: usize = 8;

/// A thread's scratch space, which its rows reuse.
#[derive(Clone)]
pub struct Evaluator {
    tags: TagReader,
    lines: Lines,
    for_movetext: MainLine,
    taken: Arc<[String]>,
    book: Option<Arc<OpeningBook>>,
    scratch: Vec<u8>,
}

impl Evaluator {
    pub(super) fn new(plan: &Plan) -> Evaluator {
        Evaluator {
            tags: TagReader::new(&plan.tags),
            lines: Lines::new(plan.parsed_condition_needs, plan.condition_needs, plan.output_needs),
            for_movetext: Needs::REPLAY.main_line(),
            taken: plan.taken.clone().into(),
            book: plan.book(),
            scratch: Vec::new(),
        }
    }

    pub fn row<'a>(&'a mut self, record: &'a Record<'a>, source: usize) -> Row<'a> {
        self.tags.next_game();
        self.lines.next_game();
        let Evaluator { tags, lines, for_movetext, taken, book, scratch } = self;
        let book = book.as_deref();
        Row { record, source, tags, lines, for_movetext, taken, book, opening: None, scratch }
    }
}

/// A game, seen through columns.
pub struct Row<'a> {
    record: &'a Record<'a>,
    source: usize,
    tags: &'a mut TagReader,
    lines: &'a mut Lines,
    for_movetext: &'a mut MainLine,
    taken: &'a [String],
    book: Option<&'a OpeningBook>,
    opening: Option<Option<&'a Opening>>,
    scratch: &'a mut Vec<u8>,
}

impl<'a> Row<'a> {
    pub fn record(&self) -> &'a Record<'a> {
        self.record
    }

    /// The index of the source that the game came from.
    pub fn source(&self) -> usize {
        self.source
    }

    /// Marks the game as selected: from here on, it is asked for output columns.
    pub fn begin_output(&mut self) {
        self.lines.begin_output();
    }

    pub fn has_tag(&mut self, slot: usize) -> bool {
        self.tags.index(self.record, slot).is_some()
    }

    /// Whether a value was written in another form than PGN's.
    pub fn took_liberty(&self) -> bool {
        self.tags.took_liberty
    }

    /// The values that did not fit their columns.
    pub fn take_misfits(&mut self) -> impl Iterator<Item = Diagnostic> {
        self.tags.misfits.drain(..).map(|(_, misfit)| misfit)
    }

    /// The value of a column of games. It is an error if the work that it needs finds the game broken.
    pub fn get(&mut self, column: &Column) -> Result<Value<'_>, Diagnostic> {
        let (record, slot) = (self.record, column.slots[0]);
        Ok(match column.field {
            Field::Tag => match column.kind {
                Kind::Integer => Value::integer(self.tags.integer(record, slot)),
                Kind::Date => self.tags.date(record, slot).map_or(Value::Null, Value::Date),
                _ => self.tags.text(record, slot).map_or(Value::Null, Value::Text),
            },
            Field::Player => self.tags.name(record, slot).map_or(Value::Null, Value::Text),
            Field::Game => Value::Int(record.number() as i64),
            Field::File => record.file().map_or(Value::Null, Value::Text),
            Field::Line => Value::Int(record.line() as i64),
            Field::Date => self.date(column).map_or(Value::Null, Value::Date),
            Field::Year => Value::integer(self.date(column).and_then(Date::year)),
            Field::Result => Value::Text(record.outcome().as_str()),
            Field::Winner => Value::word(record.outcome().winner().map(|color| color.name())),
            Field::Speed => Value::word(self.time_control(column).and_then(|control| Some(control.speed()?.name()))),
            Field::MinElo => self.of_ratings(column, i64::min),
            Field::MaxElo => self.of_ratings(column, i64::max),
            Field::EloDiff => self.of_ratings(column, i64::saturating_sub),
            Field::OtherTags => self.other_tags(),
            Field::Plies => Value::Int(self.main_line(column)?.len() as i64),
            Field::HasClocks => {
                Value::Bool(self.mentions("%clk") && self.main_line(column)?.clocks().iter().any(Option::is_some))
            }
            Field::HasEvals => {
                Value::Bool(self.mentions("%eval") && self.main_line(column)?.evals().iter().any(Option::is_some))
            }
            Field::Clocks => Value::List(List::Clocks(self.main_line(column)?.clocks())),
            Field::Evals => Value::List(List::Evals(self.main_line(column)?.evals())),
            Field::Movetext => self.movetext()?,
            Field::Moves => Value::List(List::Sans(self.main_line(column)?.sans())),
            Field::UciMoves => Value::List(List::Ucis(self.main_line(column)?)),
            Field::Fens => Value::List(List::Fens(self.bounded_line()?)),
            Field::FinalFen => self.main_line(column)?.end().map_or(Value::Null, Value::Fen),
            Field::Ending => Value::word(self.main_line(column)?.end().and_then(|end| Some(end.ending()?.name()))),
            Field::BookEco => self.opening()?.map_or(Value::Null, |opening| self.keep(opening.eco().as_str())),
            Field::BookName => self.opening()?.map_or(Value::Null, |opening| Value::Text(opening.name())),
            Field::Move(_) => Value::Null,
        })
    }

    fn main_line(&mut self, column: &Column) -> Result<&MainLine, Diagnostic> {
        self.lines.read(self.record, column.needs)
    }

    /// The replayed line, for a result that is many times its size.
    pub(super) fn bounded_line(&mut self) -> Result<&MainLine, Diagnostic> {
        let line = self.lines.read(self.record, Needs::REPLAY)?;
        if line.len() > MOST_PLIES {
            let message = format!(
                "the game has {} plies, and a row or a FEN for each is made for at most {MOST_PLIES}",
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

    fn of_ratings(&mut self, column: &Column, combine: fn(i64, i64) -> i64) -> Value<'a> {
        let [white, black] = column.slots.map(|slot| self.tags.integer(self.record, slot));
        Value::integer(white.zip(black).map(|(white, black)| combine(white, black)))
    }

    /// Spares most games a parse: in a dump, few have evaluations.
    fn mentions(&self, command: &str) -> bool {
        memmem::find(self.record.movetext().as_bytes(), command.as_bytes()).is_some()
    }

    /// The text of a variant that cannot be played is still worth having.
    fn movetext(&mut self) -> Result<Value<'a>, Diagnostic> {
        match self.for_movetext.read(self.record) {
            Err(fault) if fault.code() != Code::UnsupportedVariant => Err(fault),
            _ => Ok(Value::Text(self.record.movetext().trim())),
        }
    }

    fn opening(&mut self) -> Result<Option<&'a Opening>, Diagnostic> {
        if let (None, Some(book)) = (self.opening, self.book) {
            self.opening = Some(book.classify(self.record)?);
        }
        Ok(self.opening.flatten())
    }

    fn keep(&mut self, text: &str) -> Value<'_> {
        self.scratch.clear();
        self.scratch.extend_from_slice(text.as_bytes());
        Value::Plain(self.scratch)
    }

    fn other_tags(&mut self) -> Value<'_> {
        let is_left = |name| !self.taken.iter().any(|taken| same_name(taken, name));
        let mut tags: Vec<_> = self.record.tags().enumerate().filter(|(_, (name, _))| is_left(name)).collect();
        // An object has no key twice. As in a column, the last of a repeated tag counts.
        tags.sort_unstable_by_key(|&(index, (name, _))| (name.len(), name, Reverse(index)));
        let repeats = tags.chunk_by(|(_, one), (_, other)| one.0 == other.0).filter(|same| same.len() > 1);
        for same in repeats.take(MOST_REPEATS_NOTED) {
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
        Value::Json(str::from_utf8(json).unwrap_or_default())
    }
}
