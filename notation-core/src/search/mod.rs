//! Finds games by what happened on the board, and names their openings.

mod book;
mod line;
mod material;
mod pattern;
mod prerequisites;
mod query;

pub use book::{Opening, OpeningBook};
pub use material::Material;
pub use pattern::Pattern;
pub use query::Search;
