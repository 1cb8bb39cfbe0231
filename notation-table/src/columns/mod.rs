//! Columns: the one vocabulary of tables, conditions, sorting and grouping.

mod catalog;
mod column;
mod column_type;
mod indexed;
mod key;
mod main_lines;
mod misplaced;
mod moves;
mod novelty;
mod per;
mod picked;
mod players;
mod repertoire;
mod row;
mod set;
mod sides;
mod value;

pub use notation_core::__private::fields::{Cell, Work};

pub use self::catalog::{BuiltIn, ColumnId};
pub use self::column::{Column, Schema};
pub use self::column_type::ColumnType;
pub use self::indexed::{GameSource, StoredColumns, stored};
pub use self::moves::{MoveReader, MoveRow};
pub use self::per::Per;
pub use self::row::{Row, RowReader};
pub use self::set::ColumnSet;
pub use self::value::Value;
