//! Groups the games of a scan by their columns.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use notation_core::collection::Score;
use notation_core::{Color, Diagnostic, same_name};

use super::score_table::ScoreTable;
use crate::columns::{Column, ColumnType, Row, Value};
use crate::error::invalid;
use crate::observer::Observer;
use crate::report::Perspective;
use crate::scan::Scan;

impl Scan {
    /// Groups the selected games by some columns, and gives White's score in each group. With `player` among the
    /// columns, it gives each player's own score. If the query selects [players](crate::QueryBuilder::player), it gives theirs.
    ///
    /// With one column of text, the group with the most games comes first. Otherwise the values are in order.
    ///
    /// ```
    /// use notation_table::{Query, Source, Value};
    ///
    /// let mut scan = Query::builder().build()?.scan([Source::bytes("games", "1. e4 e5 1-0\n1. d4 d5 0-1\n1. c4 1-0")])?;
    /// let table = scan.scores_by(["plies"], |finding| eprintln!("{finding}"))?;
    /// let shares: Vec<_> = table.rows().map(|(plies, score)| (plies.clone(), score.share())).collect();
    /// assert_eq!(shares, [(Value::Integer(1), Some(1.0)), (Value::Integer(2), Some(0.5))]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn scores_by(
        &mut self,
        columns: impl IntoIterator<Item = impl Into<String>>,
        observer: impl Observer,
    ) -> Result<ScoreTable, Diagnostic> {
        let by: Vec<String> = columns.into_iter().map(Into::into).collect();
        let mut keys = Vec::new();
        for name in &by {
            keys.push(match same_name(name.trim(), "player") {
                true => Key::Player([self.query.add_key_column("white")?, self.query.add_key_column("black")?]),
                false => Key::Column(self.query.add_key_column(name)?),
            });
        }
        let is_ranked = match &keys[..] {
            [] => return Err(invalid("there is no column to group by")),
            [Key::Column(column)] => column.column_type() == ColumnType::Text,
            [Key::Player(_)] => true,
            _ => false,
        };
        let (is_by_player, players) =
            (keys.iter().any(|key| matches!(key, Key::Player(_))), self.query.players().cloned());
        let perspective = if is_by_player || players.is_some() { Perspective::Player } else { Perspective::White };
        let mut groups = BTreeMap::<Vec<u8>, (Value, Score)>::new();
        self.for_each(
            move |row, bytes| {
                let entries = if is_by_player {
                    [entry(&keys, Color::White, row, bytes)?, entry(&keys, Color::Black, row, bytes)?]
                } else {
                    let color = players.as_ref().and_then(|players| players.color_in(row.record()));
                    [entry(&keys, color.unwrap_or(Color::White), row, bytes)?, None]
                };
                Ok((entries, row.record().outcome()))
            },
            |mut bytes, (entries, outcome)| {
                for Entry { key_len, value, color } in entries.into_iter().flatten() {
                    let (key, rest) = bytes.split_at(key_len);
                    bytes = rest;
                    groups.entry(key.to_owned()).or_insert((value, Score::new())).1.add(outcome, color);
                }
                Ok::<(), Diagnostic>(())
            },
            observer,
        )?;
        let mut groups: Vec<_> = groups.into_values().collect();
        if is_ranked {
            let points = |score: Score| if is_by_player { 2 * score.wins() + score.draws() } else { 0 };
            groups.sort_by_key(|&(_, score)| Reverse((score.games(), points(score))));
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
