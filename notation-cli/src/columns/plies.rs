//! Works out the columns of each move.

use std::mem;

use notation_core::{Clock, ClockRules, Diagnostic, EnPassant, Eval, MainLine, Position};

use super::catalog::MoveField;
use super::value::List;
use super::{Column, Field, Row, Value};

/// A thread's scratch space for walking through games.
#[derive(Clone, Default)]
pub struct Plies {
    needs_fens: bool,
    time_spent: Option<Column>,
    spent: Vec<Option<Clock>>,
    fen_before: Vec<u8>,
    fen_after: Vec<u8>,
}

/// One move of the main line.
pub struct Ply<'a> {
    index: usize,
    line: &'a MainLine,
    start: &'a Position,
    plies: &'a Plies,
}

impl Plies {
    pub fn new(columns: &[Column]) -> Plies {
        let find = |field| columns.iter().find(|column| column.field == Field::Move(field));
        Plies {
            needs_fens: find(MoveField::FenBefore).or(find(MoveField::FenAfter)).is_some(),
            time_spent: find(MoveField::TimeSpent).cloned(),
            ..Plies::default()
        }
    }

    pub fn for_each(&mut self, row: &mut Row<'_>, mut visit: impl FnMut(&Ply<'_>)) -> Result<(), Diagnostic> {
        if let Some(column) = &self.time_spent {
            // Without clocks, a time control that cannot be read changes nothing.
            let has_clocks = row.bounded_line()?.clocks().iter().any(Option::is_some);
            self.spent.clear();
            if let Some(control) = has_clocks.then(|| row.time_control(column)).flatten() {
                let rules = row.tag(column.slots[1]).map(ClockRules::from_site).unwrap_or_default();
                self.spent.extend(control.time_spent(row.bounded_line()?.clocks(), rules));
            }
        }
        let line = row.bounded_line()?;
        let Some(start) = line.start() else { return Ok(()) };
        let mut positions = self.needs_fens.then(|| line.positions());
        if self.needs_fens {
            self.fen_after.clear();
            start.append_fen_to(EnPassant::Always, &mut self.fen_after);
        }
        for index in 0..line.len() {
            if let Some(position) = positions.as_mut().and_then(Iterator::next) {
                mem::swap(&mut self.fen_before, &mut self.fen_after);
                self.fen_after.clear();
                position.append_fen_to(EnPassant::Always, &mut self.fen_after);
            }
            visit(&Ply { index, line, start, plies: self });
        }
        Ok(())
    }
}

impl<'a> Ply<'a> {
    /// The value of a column of moves; null for a column of games.
    #[inline(always)]
    pub fn get(&self, column: &Column) -> Value<'a> {
        let Field::Move(field) = column.field else { return Value::Null };
        let Ply { index, line, start, plies } = *self;
        let word = |word: &'static str| Value::Plain(word.as_bytes());
        let seconds =
            |clocks: &[Option<Clock>]| clocks.get(index).copied().flatten().map_or(Value::Null, Value::Seconds);
        match field {
            MoveField::Ply => Value::Int(index as i64 + 1),
            MoveField::Side => word(if index % 2 == 0 { start.turn() } else { !start.turn() }.name()),
            MoveField::San => Value::San(line.sans()[index]),
            MoveField::Uci => Value::Uci(start.uci(line.moves()[index])),
            MoveField::FenBefore => Value::Plain(&plies.fen_before),
            MoveField::FenAfter => Value::Plain(&plies.fen_after),
            MoveField::Piece => line.moves()[index].role().map_or(Value::Null, |role| word(role.name())),
            MoveField::Capture => Value::Bool(line.moves()[index].captured().is_some()),
            MoveField::Check => Value::Bool(line.sans()[index].is_check()),
            MoveField::Clock => seconds(line.clocks()),
            MoveField::TimeSpent => seconds(&plies.spent),
            MoveField::EvalCp => Value::integer(line.evals()[index].and_then(Eval::centipawns)),
            MoveField::EvalMate => Value::integer(line.evals()[index].and_then(Eval::mate)),
            MoveField::Nags => Value::List(List::Nags(line.nags(index))),
            MoveField::Comment => line.comment(index).map_or(Value::Null, Value::Text),
        }
    }
}
