//! Gives the columns of each move.

use notation_core::__private::fields::{self as fields, MoveFields};
use notation_core::Diagnostic;

use super::{Cell, Column, ColumnId, Row, Work};

/// Goes through the moves of games, doing only the work that some columns need.
#[derive(Clone)]
pub struct MoveReader {
    fields: MoveFields,
    work: Work,
}

/// One move of the main line.
pub struct MoveRow<'a>(fields::MoveRow<'a>);

impl MoveReader {
    pub fn new(columns: &[Column]) -> MoveReader {
        let fields: MoveFields = columns.iter().filter_map(|column| column.id.move_field()).collect();
        MoveReader { fields, work: fields.work() }
    }

    pub fn for_each(&mut self, row: &mut Row<'_>, mut visit: impl FnMut(&MoveRow<'_>)) -> Result<(), Diagnostic> {
        let mut moves = row.moves(self.fields, self.work)?;
        while let Some(played) = moves.next_move() {
            visit(&MoveRow(played));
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
        let ColumnId::Move(field) = column.id else { return take(Cell::Null) };
        self.0.with(field, take)
    }
}
