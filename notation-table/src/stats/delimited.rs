//! A score table as CSV or TSV.

use super::group::{Group, Perspective};
use crate::columns::Cell;
use crate::write::{Style, escape};

pub fn table(by: &[String], groups: &[Group], perspective: Perspective, delimiter: u8) -> String {
    let mut out = Vec::new();
    let mut add_row = |cells: Vec<String>| {
        for cell in cells {
            escape::append(Style::Delimited { delimiter, guards: true }, Cell::Text(&cell), false, &mut out);
            out.push(delimiter);
        }
        out.pop();
        out.push(b'\n');
    };
    let headings = match perspective {
        Perspective::White => ["games", "white_wins", "draws", "black_wins", "unfinished", "white_score"],
        Perspective::Player | Perspective::Selected => ["games", "wins", "draws", "losses", "unfinished", "score"],
    };
    add_row(by.iter().cloned().chain(headings.map(String::from)).collect());
    for group in groups {
        let score = group.score;
        let counts = [score.games(), score.wins(), score.draws(), score.losses(), score.unfinished()];
        let values = group.values(by.len()).iter().map(ToString::to_string);
        let share = score.share().map(|share| format!("{share:.4}")).unwrap_or_default();
        add_row(values.chain(counts.map(|count| count.to_string())).chain([share]).collect());
    }
    String::from_utf8_lossy(&out).into_owned()
}
