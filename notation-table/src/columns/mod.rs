//! Columns: the one vocabulary of tables, conditions, sorting and grouping.

mod catalog;
mod cell;
mod column;
mod key;
mod main_lines;
mod moves;
mod picked;
mod row;
mod set;
mod tags;
mod value;
mod work;

pub use self::catalog::{BuiltIn, ColumnId};
pub use self::cell::{Cell, ColumnType};
pub use self::column::{Column, Per, Schema};
pub use self::moves::{MoveReader, MoveRow};
pub use self::row::{Row, RowReader};
pub use self::set::ColumnSet;
pub use self::value::Value;
pub use self::work::Work;
