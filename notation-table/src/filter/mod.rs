//! Which games and moves are selected: a small language of tests on columns, players, a sample and board searches.

mod bounds;
mod checks;
mod conditions;
mod expr;
mod form;
mod lexer;
mod operand;
mod parser;
mod players;
mod sample;
mod sides;
mod spellings;
mod syntax_error;
mod test;

pub use self::conditions::{Conditions, Filter};
pub use self::players::Players;
pub use self::sample::Sample;
pub use self::spellings::{Spelling, SpellingCounts};
pub use self::test::NotANumber;
