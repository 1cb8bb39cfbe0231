//! Scores and other statistics of the selected games, and their text, CSV and JSON.

mod delimited;
mod group;
mod json;
mod overview;
mod own_scores;
mod score_table;
mod text;

pub use self::overview::Overview;
pub use self::score_table::ScoreTable;
