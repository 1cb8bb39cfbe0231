//! The score for each value of a column.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use notation_core::collection::Score;
use notation_core::{Color, Diagnostic, same_name};

use super::group::{Group, Perspective, named_groups};
use super::{json, text};
use crate::columns::{ColumnType, Value};
use crate::observer::Observer;
use crate::scan::Scan;

/// The result of [`Scan::scores_by`]. It prints as an aligned table.
#[derive(Clone, Debug)]
pub struct ScoreTable {
    by: String,
    groups: Vec<Group>,
    perspective: Perspective,
}

impl Scan {
    /// Groups the selected games by a column, and gives White's score in each group. By `player`, it gives each
    /// player's own.
    ///
    /// Text goes from the most games down; numbers, dates and the like keep their own order.
    ///
    /// ```
    /// use notation_table::{Query, Source, Value};
    ///
    /// let mut scan = Query::builder().build()?.scan([Source::bytes("games", "1. e4 e5 1-0\n1. d4 d5 0-1\n1. c4 1-0")])?;
    /// let table = scan.scores_by("plies", |finding| eprintln!("{finding}"))?;
    /// let shares: Vec<_> = table.rows().map(|(plies, score)| (plies.clone(), score.share())).collect();
    /// assert_eq!(shares, [(Value::Integer(1), Some(1.0)), (Value::Integer(2), Some(0.5))]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn scores_by(&mut self, column: &str, observer: impl Observer) -> Result<ScoreTable, Diagnostic> {
        let by = column.to_owned();
        if same_name(column, "player") {
            let groups = named_groups(self.overview(observer)?.statistics().players(), usize::MAX);
            return Ok(ScoreTable { by, groups, perspective: Perspective::Player });
        }
        let column = self.query.add_key_column(column)?;
        let is_ranked = column.column_type() == ColumnType::Text;
        let mut groups = BTreeMap::<Vec<u8>, Group>::new();
        self.for_each(
            move |row, key| {
                row.append_key(&column, false, key)?;
                Ok((Value::from_cell(row.cell(&column)?), row.record().outcome()))
            },
            |key, (value, outcome)| {
                let group = groups.entry(key.to_owned()).or_insert(Group { value, score: Score::new() });
                group.score.add(outcome, Color::White);
                Ok::<(), Diagnostic>(())
            },
            observer,
        )?;
        let mut groups: Vec<_> = groups.into_values().collect();
        if is_ranked {
            groups.sort_by_key(|group| Reverse(group.score.games()));
        }
        Ok(ScoreTable { by, groups, perspective: Perspective::White })
    }
}

impl ScoreTable {
    /// Keeps only the rows with the most games, in their order.
    #[must_use]
    pub fn top(self, rows: usize) -> ScoreTable {
        let mut groups: Vec<_> = self.groups.into_iter().enumerate().collect();
        groups.sort_by_key(|(_, group)| Reverse(group.score.games()));
        groups.truncate(rows);
        groups.sort_unstable_by_key(|&(place, _)| place);
        ScoreTable { groups: groups.into_iter().map(|(_, group)| group).collect(), ..self }
    }

    /// Each value, and the score of its games.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (&Value, Score)> {
        self.groups.iter().map(|group| (&group.value, group.score))
    }

    /// One line of JSON.
    pub fn to_json(&self) -> String {
        json::table(&self.by, &self.groups, self.perspective)
    }
}

impl fmt::Display for ScoreTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::table(&self.by, &self.groups, self.perspective))
    }
}
