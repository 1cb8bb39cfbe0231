//! Finds games by what happened on the board, names their openings, and compares them with a repertoire.

mod book;
pub(crate) mod chapter;
mod files;
mod line;
mod material;
mod pattern;
pub(crate) mod position_id;
mod prerequisites;
mod query;
mod reach;
mod repertoire;

pub use book::{Opening, OpeningBook};
pub use material::Material;
pub use pattern::Pattern;
pub use query::{Match, Search};
pub use repertoire::{Repertoire, RepertoireExit, RepertoireStatus};
