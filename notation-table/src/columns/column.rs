//! A column of a query, and the columns of a table.

use std::sync::Arc;

use notation_core::__private::fields::{GameField, MoveField};

use super::catalog::ColumnId;
use super::{ColumnType, Per, Work};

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

    /// Whether it has a value for each game, each player or each move.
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

    pub(crate) fn is_per_game(&self) -> bool {
        self.per() == Per::Game
    }

    /// Whether its values are names, which have no order that means anything.
    pub(crate) fn is_name(&self) -> bool {
        self.column_type == ColumnType::Text && self.id != ColumnId::Game(GameField::Month)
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
