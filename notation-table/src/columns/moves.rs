//! Works out the columns of each move.

use notation_core::{Clock, ClockRules, Diagnostic, Eval, Fens, MainLine, Position};

use super::catalog::MoveColumnId;
use super::cell::List;
use super::{Cell, Column, ColumnId, Row};

/// A thread's scratch space for going through the moves of games.
#[derive(Clone, Default)]
pub struct MoveReader {
    needs_fens: bool,
    needs_fen_before: bool,
    time_spent: Option<Column>,
    spent: Vec<Option<Clock>>,
    fen_before: Vec<u8>,
}

/// One move of the main line.
pub struct MoveRow<'a> {
    index: usize,
    line: &'a MainLine,
    start: &'a Position,
    reader: &'a MoveReader,
    fen_after: &'a [u8],
}

impl MoveReader {
    pub fn new(columns: &[Column]) -> MoveReader {
        let find = |id| columns.iter().find(|column| column.id == ColumnId::Move(id));
        MoveReader {
            needs_fens: find(MoveColumnId::FenBefore).or(find(MoveColumnId::FenAfter)).is_some(),
            needs_fen_before: find(MoveColumnId::FenBefore).is_some(),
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
        let mut fens = self.needs_fens.then(|| line.fens());
        self.fen_before.clear();
        self.fen_before.extend_from_slice(fens.as_mut().and_then(Fens::next_fen).unwrap_or_default());
        for index in 0..line.len() {
            let fen_after = fens.as_mut().and_then(Fens::next_fen).unwrap_or_default();
            visit(&MoveRow { index, line, start, reader: self, fen_after });
            if self.needs_fen_before {
                fen_after.clone_into(&mut self.fen_before);
            }
        }
        Ok(())
    }
}

impl<'a> MoveRow<'a> {
    /// The value of a column of moves; null for a column of games.
    #[inline(always)]
    pub fn get(&self, column: &Column) -> Cell<'a> {
        self.with(column, |cell| cell)
    }

    /// Gives that value to `take`. If `take` is inlined, each column gets code for its own kind of cell.
    #[inline(always)]
    pub fn with<R>(&self, column: &Column, take: impl FnOnce(Cell<'a>) -> R) -> R {
        let ColumnId::Move(id) = column.id else { return take(Cell::Null) };
        let MoveRow { index, line, start, reader, fen_after } = *self;
        let word = |word: &'static str| Cell::Plain(word.as_bytes());
        let seconds = |clocks: &[Option<Clock>]| clocks.get(index).copied().flatten().map_or(Cell::Null, Cell::Seconds);
        match id {
            MoveColumnId::Ply => take(Cell::Int(index as i64 + 1)),
            MoveColumnId::Side => take(word(if index % 2 == 0 { start.turn() } else { !start.turn() }.name())),
            MoveColumnId::San => take(Cell::San(line.sans()[index])),
            MoveColumnId::Uci => take(Cell::Uci(start.uci(line.moves()[index]))),
            MoveColumnId::FenBefore => take(Cell::Plain(&reader.fen_before)),
            MoveColumnId::FenAfter => take(Cell::Plain(fen_after)),
            MoveColumnId::Piece => take(line.moves()[index].role().map_or(Cell::Null, |role| word(role.name()))),
            MoveColumnId::Capture => take(Cell::Bool(line.moves()[index].captured().is_some())),
            MoveColumnId::Check => take(Cell::Bool(line.sans()[index].is_check())),
            MoveColumnId::Clock => take(seconds(line.clocks())),
            MoveColumnId::TimeSpent => take(seconds(&reader.spent)),
            MoveColumnId::EvalCp => take(Cell::integer(line.evals()[index].and_then(Eval::centipawns))),
            MoveColumnId::EvalMate => take(Cell::integer(line.evals()[index].and_then(Eval::mate))),
            MoveColumnId::Nags => take(Cell::List(List::Nags(line.nags(index)))),
            MoveColumnId::Comment => take(line.comment(index).map_or(Cell::Null, Cell::Text)),
        }
    }
}
