//! The options that several commands share. A field's doc comment is its help, in the shell and in Python.

mod destination;
mod engine;
mod input;
mod layout;
mod searching;
mod spilling;
mod table;
mod values;

pub use self::destination::{Destination, ReportDestination};
pub use self::engine::EngineChoice;
pub(crate) use self::engine::with_advice;
pub use self::input::{Input, Origin};
pub use self::layout::Layout;
pub use self::searching::Searching;
pub use self::spilling::Spilling;
pub use self::table::TableColumns;
pub(crate) use self::values::{format_parser, one_of, parse_size, trimmed};
