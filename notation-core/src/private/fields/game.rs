//! Works out the values of a whole game.

use super::tags::Known;
use super::{Cell, GameField, List, TagReader, bucket};
use crate::chess::{Color, San};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::main_line::MainLine;
use crate::main_line::timing::{own_time_control, sample_readings};
use crate::record::Record;
use crate::values::{Clock, Date, TimeControl, is_engine_game, may_have_clocks, may_have_evals};

/// Keeps the rows of a game within memory. The rules of chess end a game before 18,000 plies.
pub const MAX_PLIES: usize = 250_000;

/// The line, if it is short enough for a result that is many times its size.
#[inline]
pub fn bounded<'a>(record: &Record<'_>, line: &'a MainLine) -> Result<&'a MainLine, Diagnostic> {
    if line.len() > MAX_PLIES {
        let message =
            format!("the game has {} plies, and a row or a FEN for each is made for at most {MAX_PLIES}", line.len());
        return Err(record.error(Code::GameTooLarge, message));
    }
    Ok(line)
}

/// Scratch space for the values of game after game.
#[derive(Clone, Debug)]
pub struct GameReader {
    pub tags: TagReader,
    /// The moves of the operation that was asked for last.
    moves: Option<Vec<San>>,
    /// The text of the month that was asked for last.
    month: String,
}

impl GameReader {
    /// `tags` must have the [`tags`](GameField::tags) of each field that will be asked for.
    pub fn new(tags: &[impl AsRef<str>]) -> GameReader {
        GameReader { tags: TagReader::new(tags), moves: None, month: String::new() }
    }

    /// The value of a field, after [`TagReader::next_game`]. `line` is called only if the moves are needed.
    #[inline]
    pub fn value<'a>(
        &'a mut self,
        field: GameField,
        record: &Record<'a>,
        line: impl FnOnce() -> Result<&'a MainLine, Diagnostic>,
    ) -> Result<Cell<'a>, Diagnostic> {
        let (tags, movetext) = (&mut self.tags, || record.movetext().as_bytes());
        let first_period = |control: &TimeControl| control.periods().first().copied();
        Ok(match field {
            GameField::Game => Cell::Int(record.number() as i64),
            GameField::File => record.file().map_or(Cell::Null, Cell::Text),
            GameField::Line => Cell::integer(record.options.has_lines.then(|| record.line() as i64)),
            GameField::Date => date(tags, record).map_or(Cell::Null, Cell::Date),
            GameField::Year => Cell::integer(date(tags, record).and_then(Date::year)),
            GameField::Month => month(&mut self.month, date(tags, record)),
            GameField::Result => Cell::Text(tags.outcome(record).as_str()),
            GameField::Winner => Cell::word(record.outcome().winner().map(Color::name)),
            GameField::Speed => {
                // People without a clock play correspondence chess, but engines play by nodes or depth.
                let has_engines = || is_engine_game(|name| record.tag(name), &sample_readings(record));
                let speed = |control: &TimeControl| control.speed().filter(|_| !control.is_untimed() || !has_engines());
                Cell::word(of_time_control(tags, record, speed).map(|speed| speed.name()))
            }
            GameField::BaseSeconds => {
                Cell::seconds(of_time_control(tags, record, |control| Some(first_period(control)?.time)))
            }
            GameField::IncrementSeconds => Cell::seconds(of_time_control(tags, record, |control| {
                Some(first_period(control)?.increment.unwrap_or(Clock::from_millis(0)))
            })),
            GameField::MinElo => of_ratings(tags, record, i64::min),
            GameField::MaxElo => of_ratings(tags, record, i64::max),
            GameField::EloDiff => of_ratings(tags, record, i64::saturating_sub),
            GameField::BestMoves => move_list(&mut self.moves, record.best_moves()?),
            GameField::AvoidMoves => move_list(&mut self.moves, record.avoid_moves()?),
            GameField::Plies => Cell::Int(line()?.len() as i64),
            // In a dump few games have evaluations, and the others need not be parsed.
            GameField::HasClocks => {
                Cell::Bool(may_have_clocks(movetext()) && line()?.clocks().iter().any(Option::is_some))
            }
            GameField::HasEvals => {
                Cell::Bool(may_have_evals(movetext()) && line()?.evals().iter().any(Option::is_some))
            }
            GameField::Clocks => Cell::List(List::Clocks(line()?.clocks())),
            GameField::Evals => Cell::List(List::Evals(line()?.evals())),
            GameField::Fens => field.of_moves(bounded(record, line()?)?),
            GameField::Moves | GameField::UciMoves | GameField::FinalFen | GameField::Ending | GameField::DrawClaim => {
                field.of_moves(line()?)
            }
            GameField::GameBucket => Cell::Int(bucket::of_game(bucket::game_hash(record, line()?))),
        })
    }
}

impl GameField {
    /// Whether [`GameField::of_moves`] gives its value.
    pub fn needs_only_moves(self) -> bool {
        use GameField::{DrawClaim, Ending, Fens, FinalFen, Moves, UciMoves};
        matches!(self, Moves | UciMoves | Fens | FinalFen | Ending | DrawClaim)
    }

    /// The value of a field that depends on nothing but the moves; null for any other.
    #[inline]
    pub fn of_moves(self, line: &MainLine) -> Cell<'_> {
        match self {
            GameField::Moves => Cell::List(List::Sans(line.sans())),
            GameField::UciMoves => Cell::List(List::Ucis(line)),
            GameField::Fens => Cell::List(List::Fens(line)),
            GameField::FinalFen => line.end().map_or(Cell::Null, |end| Cell::Fen(end, line.en_passant_rule())),
            GameField::Ending => Cell::word(line.end().and_then(|end| Some(end.ending()?.name()))),
            GameField::DrawClaim => Cell::word(line.draw_claim().map(|claim| claim.name())),
            _ => Cell::Null,
        }
    }
}

/// Older Lichess dumps have only UTCDate.
fn date(tags: &mut TagReader, record: &Record<'_>) -> Option<Date> {
    let slots = [Known::Date, Known::UtcDate].map(|tag| tags.slot(tag));
    let slot = slots.into_iter().find(|&slot| tags.text(record, slot).is_some())?;
    tags.date(record, slot)
}

/// `2024-03`, which sorts as text and which spreadsheets and data frames read as a date.
fn month(store: &mut String, date: Option<Date>) -> Cell<'_> {
    let Some((year, month)) = date.and_then(|date| date.year().zip(date.month())) else { return Cell::Null };
    *store = format!("{year:04}-{month:02}");
    Cell::Text(store)
}

fn of_ratings(tags: &mut TagReader, record: &Record<'_>, combine: fn(i64, i64) -> i64) -> Cell<'static> {
    let [white, black] = tags.ratings(record);
    Cell::integer(white.zip(black).map(|(white, black)| combine(white, black)))
}

/// Where each side has a time control of its own, the game has only what the two share.
fn of_time_control<T: PartialEq>(
    tags: &mut TagReader,
    record: &Record<'_>,
    value: impl Fn(&TimeControl) -> Option<T>,
) -> Option<T> {
    tags.time_control(record).and_then(|control| value(&control)).or_else(|| {
        let white = value(&own_time_control(record, Color::White)?)?;
        value(&own_time_control(record, Color::Black)?).filter(|black| *black == white)
    })
}

fn move_list(store: &mut Option<Vec<San>>, moves: Option<Vec<San>>) -> Cell<'_> {
    *store = moves;
    store.as_deref().map_or(Cell::Null, |moves| Cell::List(List::Sans(moves)))
}
