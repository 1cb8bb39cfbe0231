//! Works out the columns of each move.

use std::mem;

use notation_core::{Clock, ClockRules, Diagnostic, EnPassant, Eval, MainLine, Position};

use super::catalog::MoveColumnId;
use super::cell::List;
use super::{Cell, Column, ColumnId, Row};

/// A thread's scratch space for going through the moves of games.
#[derive(Clone, Default)]
pub struct MoveReader {
    needs_fens: bool,
    time_spent: Option<Column>,
    spent: Vec<Option<Clock>>,
    fen_before: Vec<u8>,
    fen_after: Vec<u8>,
}

/// One move of the main line.
pub struct MoveRow<'a> {
    index: usize,
    line: &'a MainLine,
    start: &'a Position,
    reader: &'a MoveReader,
}

impl MoveReader {
    pub fn new(columns: &[Column]) -> MoveReader {
        let find = |id| columns.iter().find(|column| column.id == ColumnId::Move(id));
        MoveReader {
            needs_fens: find(MoveColumnId::FenBefore).or(find(MoveColumnId::FenAfter)).is_some(),
            time_spent: find(MoveColumnId::TimeSpent).cloned(),
            ..MoveReader::default()
        }
    }

    pub fn for_each(&mut self, row: &mut Row<'_>, mut visit: impl FnMut(&MoveRow<'_>)) -> Result<(), Diagnostic> {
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
            visit(&MoveRow { index, line, start, reader: self });
        }
        Ok(())
    }
}

impl<'a> MoveRow<'a> {
    /// The value of a column of moves; null for a column of games.
    #[inline(always)]
    pub fn get(&self, column: &Column) -> Cell<'a> {
        let ColumnId::Move(id) = column.id else { return Cell::Null };
        let MoveRow { index, line, start, reader } = *self;
        let word = |word: &'static str| Cell::Plain(word.as_bytes());
        let seconds = |clocks: &[Option<Clock>]| clocks.get(index).copied().flatten().map_or(Cell::Null, Cell::Seconds);
        match id {
            MoveColumnId::Ply => Cell::Int(index as i64 + 1),
            MoveColumnId::Side => word(if index % 2 == 0 { start.turn() } else { !start.turn() }.name()),
            MoveColumnId::San => Cell::San(line.sans()[index]),
            MoveColumnId::Uci => Cell::Uci(start.uci(line.moves()[index])),
            MoveColumnId::FenBefore => Cell::Plain(&reader.fen_before),
            MoveColumnId::FenAfter => Cell::Plain(&reader.fen_after),
            MoveColumnId::Piece => line.moves()[index].role().map_or(Cell::Null, |role| word(role.name())),
            MoveColumnId::Capture => Cell::Bool(line.moves()[index].captured().is_some()),
            MoveColumnId::Check => Cell::Bool(line.sans()[index].is_check()),
            MoveColumnId::Clock => seconds(line.clocks()),
            MoveColumnId::TimeSpent => seconds(&reader.spent),
            MoveColumnId::EvalCp => Cell::integer(line.evals()[index].and_then(Eval::centipawns)),
            MoveColumnId::EvalMate => Cell::integer(line.evals()[index].and_then(Eval::mate)),
            MoveColumnId::Nags => Cell::List(List::Nags(line.nags(index))),
            MoveColumnId::Comment => line.comment(index).map_or(Cell::Null, Cell::Text),
        }
    }
}
