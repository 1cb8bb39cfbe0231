//! Scores and other statistics of the selected games.

mod chart;
mod overview;
mod score_table;
mod scores_by;

pub use self::overview::Overview;
pub use self::score_table::ScoreTable;
