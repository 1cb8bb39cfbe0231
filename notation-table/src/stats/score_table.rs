//! The score for each value of one column or several.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use notation_core::collection::Score;
use notation_core::{Color, Diagnostic, same_name};

use super::group::{Group, Perspective, named_groups};
use super::{delimited, json, text};
use crate::columns::{Column, ColumnType, Row, Value};
use crate::error::invalid;
use crate::observer::Observer;
use crate::scan::Scan;

/// The result of [`Scan::scores_by`]. It prints as an aligned table.
#[derive(Clone, Debug)]
pub struct ScoreTable {
    by: Vec<String>,
    groups: Vec<Group>,
    perspective: Perspective,
}

impl Scan {
    /// Groups the selected games by a column, and gives White's score in each group. By `player`, it gives each
    /// player's own, and if the query selects [players](crate::Query::players), theirs.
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
        self.scores_by_columns([column], observer)
    }

    /// As [`Scan::scores_by`], with a row for each combination of the columns' values, in the order of those.
    ///
    /// ```
    /// use notation_table::{Query, Source};
    ///
    /// let mut scan = Query::builder().build()?.scan([Source::bytes("games", "1. e4 e5 1-0\n1. d4 d5 1-0")])?;
    /// let table = scan.scores_by_columns(["plies", "winner"], |finding| eprintln!("{finding}"))?;
    /// assert_eq!(table.to_csv().lines().last(), Some("2,white,2,2,0,0,0,1.0000"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn scores_by_columns(
        &mut self,
        columns: impl IntoIterator<Item = impl Into<String>>,
        observer: impl Observer,
    ) -> Result<ScoreTable, Diagnostic> {
        let by: Vec<String> = columns.into_iter().map(Into::into).collect();
        let is_player = |name: &String| same_name(name.trim(), "player");
        let players = self.query.players().cloned();
        let perspective = match &by[..] {
            [] => return Err(invalid("there is no column to group by")),
            [name] if is_player(name) => {
                let groups = named_groups(self.overview(observer)?.statistics().players(), usize::MAX);
                return Ok(ScoreTable { by, groups, perspective: Perspective::Player });
            }
            _ if by.iter().any(is_player) => Perspective::Player,
            _ if players.is_some() => Perspective::Selected,
            _ => Perspective::White,
        };
        let mut keys = Vec::new();
        for name in &by {
            keys.push(match is_player(name) {
                true => Key::Player([self.query.add_key_column("white")?, self.query.add_key_column("black")?]),
                false => Key::Column(self.query.add_key_column(name)?),
            });
        }
        let is_ranked = matches!(&keys[..], [Key::Column(column)] if column.column_type() == ColumnType::Text);
        let mut groups = BTreeMap::<Vec<u8>, Group>::new();
        self.for_each(
            move |row, bytes| {
                let color = players.as_ref().and_then(|players| players.color_in(row.record())).unwrap_or(Color::White);
                let entries = match perspective {
                    Perspective::Player => {
                        [entry(&keys, Color::White, row, bytes)?, entry(&keys, Color::Black, row, bytes)?]
                    }
                    _ => [entry(&keys, color, row, bytes)?, None],
                };
                Ok((entries, row.record().outcome()))
            },
            |mut bytes, (entries, outcome)| {
                for Entry { key_len, value, color } in entries.into_iter().flatten() {
                    let (key, rest) = bytes.split_at(key_len);
                    bytes = rest;
                    groups.entry(key.to_owned()).or_insert(Group::new(value)).add(outcome, color);
                }
                Ok::<(), Diagnostic>(())
            },
            observer,
        )?;
        let mut groups: Vec<_> = groups.into_values().collect();
        if is_ranked {
            groups.sort_by_key(|group| Reverse(group.score.games()));
        }
        Ok(ScoreTable { by, groups, perspective })
    }
}

#[derive(Clone)]
enum Key {
    Column(Column),
    /// White's name and Black's.
    Player([Column; 2]),
}

/// A game in one group, for one side.
struct Entry {
    key_len: usize,
    value: Value,
    color: Color,
}

/// Appends the group's key to `bytes`. `None` if the group is a player's, and that side has no name.
fn entry(keys: &[Key], color: Color, row: &mut Row<'_>, bytes: &mut Vec<u8>) -> Result<Option<Entry>, Diagnostic> {
    let (start, mut values) = (bytes.len(), Vec::new());
    for key in keys {
        let column = match key {
            Key::Column(column) => column,
            Key::Player(names) => &names[usize::from(color == Color::Black)],
        };
        row.append_key(column, false, bytes)?;
        match (Value::from_cell(row.cell(column)?), key) {
            (Value::Null, Key::Player(_)) => {
                bytes.truncate(start);
                return Ok(None);
            }
            (value, _) if keys.len() == 1 => return Ok(Some(Entry { key_len: bytes.len() - start, value, color })),
            (value, _) => values.push(value),
        }
    }
    Ok(Some(Entry { key_len: bytes.len() - start, value: Value::List(values), color }))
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

    /// Each value, and the score of its games. By several columns, the value is a list of theirs.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (&Value, Score)> {
        self.groups.iter().map(|group| (&group.value, group.score))
    }

    /// A header and a line for each row, with commas between the cells.
    pub fn to_csv(&self) -> String {
        delimited::table(&self.by, &self.groups, self.perspective, b',')
    }

    /// The same with tabs.
    pub fn to_tsv(&self) -> String {
        delimited::table(&self.by, &self.groups, self.perspective, b'\t')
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
