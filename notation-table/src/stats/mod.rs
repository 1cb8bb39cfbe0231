//! Scores and other statistics of the selected games, and their text and JSON.

mod group;
mod json;
mod overview;
mod score_table;
mod text;

pub use self::overview::Overview;
pub use self::score_table::ScoreTable;
