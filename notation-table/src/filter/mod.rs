//! Which games are selected: a small language of tests on columns, players, a sample and board searches.

mod conditions;
mod expr;
mod lexer;
mod operand;
mod parser;
mod players;
mod sample;
mod syntax_error;

pub use self::conditions::{Conditions, Filter};
pub use self::players::Players;
pub use self::sample::Sample;
