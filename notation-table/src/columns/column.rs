//! A column of a query, and the columns of a table.

use std::sync::Arc;

use notation_core::__private::fields::MoveField;
use notation_core::Diagnostic;

use super::catalog::ColumnId;
use super::{ColumnType, Work};
use crate::error::invalid;

/// What a row stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Per {
    /// A game.
    #[default]
    Game,
    /// A move of a game's main line. The columns of its game are repeated beside it.
    Move,
}

/// A column of a query.
#[derive(Clone, Debug)]
pub struct Column {
    pub(super) name: Arc<str>,
    pub(super) id: ColumnId,
    pub(super) column_type: ColumnType,
    pub(super) needs: Work,
    /// Where the tags that it reads are among those of its `ColumnSet`.
    pub(super) slots: [usize; 2],
}

impl Column {
    /// The name as the query spells it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its type.
    pub fn column_type(&self) -> ColumnType {
        self.column_type
    }

    /// Whether it has a value for each game or for each move.
    pub fn per(&self) -> Per {
        self.id.per()
    }

    /// Whether each value is the 64 numbers of a board.
    pub(crate) fn is_squares(&self) -> bool {
        self.id == ColumnId::Move(MoveField::SquaresBefore)
    }

    pub(crate) fn needs(&self) -> Work {
        self.needs
    }

    pub(crate) fn is_per_move(&self) -> bool {
        self.per() == Per::Move
    }

    /// This column, unless it has a value for each move.
    pub(crate) fn of_games(self) -> Result<Column, Diagnostic> {
        if self.is_per_move() {
            let error = invalid(format_args!("`{}` is a column of moves, not of games", self.name));
            return Err(error.with_option_hint("only the columns of a table with [[per=move]] can have it"));
        }
        Ok(self)
    }
}

/// The columns of a table, and what its rows stand for.
#[derive(Clone, Debug)]
pub struct Schema {
    pub(crate) columns: Vec<Column>,
    pub(crate) per: Per,
}

impl Schema {
    /// The columns, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }
}
