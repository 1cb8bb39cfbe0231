//! A score table as CSV or TSV.

use super::group::{Group, Perspective};
use crate::write::delimited_row;

pub fn table(by: &[String], groups: &[Group], perspective: Perspective, delimiter: u8) -> String {
    let headings = match perspective {
        Perspective::White => ["games", "white_wins", "draws", "black_wins", "unfinished", "white_score"],
        Perspective::Player | Perspective::Selected => ["games", "wins", "draws", "losses", "unfinished", "score"],
    };
    let mut out = delimited_row(by.iter().map(String::as_str).chain(headings), delimiter);
    for group in groups {
        let score = group.score;
        let counts = [score.games(), score.wins(), score.draws(), score.losses(), score.unfinished()];
        let values = group.values(by.len()).iter().map(ToString::to_string);
        let share = score.share().map(|share| format!("{share:.4}")).unwrap_or_default();
        out += &delimited_row(values.chain(counts.map(|count| count.to_string())).chain([share]), delimiter);
    }
    out
}
