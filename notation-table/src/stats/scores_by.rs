//! Groups the games of a scan by their columns.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use notation_core::collection::Score;
use notation_core::{Color, Diagnostic, same_name};

use super::score_table::{Group, ScoreTable};
use crate::columns::{Cell, Column, Per, Row, Value};
use crate::error::invalid;
use crate::observer::Observer;
use crate::report::Perspective;
use crate::scan::Scan;

impl Scan {
    /// Groups the selected games by some columns, and gives White's score in each group. With a column of players,
    /// such as `player`, it gives each side's own score. If the query selects [players](crate::QueryBuilder::player), it
    /// gives theirs. A player's score comes with their mean accuracy, if any of the games has evaluations.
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
        let keys = by.iter().map(|name| self.add_group_column(name)).collect::<Result<Vec<_>, _>>()?;
        let is_ranked = match &keys[..] {
            [] => return Err(invalid("there is no column to group by")),
            [only] => only.is_name(),
            _ => false,
        };
        let (players, is_by_player) = (self.query.players().cloned(), keys.iter().any(is_player));
        let has_both_sides = is_by_player || players.is_none() && keys.iter().any(|key| key.per() == Per::Player);
        let perspective = if has_both_sides || players.is_some() { Perspective::Player } else { Perspective::White };
        let accuracy = (perspective == Perspective::Player).then(|| self.add_group_column("accuracy")).transpose()?;
        let mut groups = BTreeMap::<Vec<u8>, Group>::new();
        self.for_each(
            move |row, bytes| {
                let selected = players.as_ref().filter(|_| !has_both_sides).and_then(|own| own.color_in(row));
                let sides = [Some(selected.unwrap_or(Color::White)), has_both_sides.then_some(Color::Black)];
                let [first, second] = sides.map(|side| match side {
                    Some(color) => entry(&keys, accuracy.as_ref(), color, row, bytes),
                    None => Ok(None),
                });
                Ok(([first?, second?], row.outcome()))
            },
            |mut bytes, (entries, outcome)| {
                for Entry { key_len, value, color, accuracy } in entries.into_iter().flatten() {
                    let (key, rest) = bytes.split_at(key_len);
                    bytes = rest;
                    let group = groups.entry(key.to_owned()).or_insert_with(|| Group::new(value, Score::new()));
                    group.score.add(outcome, color);
                    group.add_accuracy(accuracy);
                }
                Ok::<(), Diagnostic>(())
            },
            observer,
        )?;
        let mut groups: Vec<_> = groups.into_values().collect();
        if is_ranked {
            let points = |score: Score| if is_by_player { 2 * score.wins + score.draws } else { 0 };
            groups.sort_by_key(|group| Reverse((group.score.games(), points(group.score))));
        }
        Ok(ScoreTable { by, groups, perspective })
    }

    /// Adds a column of games or of players.
    fn add_group_column(&mut self, name: &str) -> Result<Column, Diagnostic> {
        let columns = &mut self.query.columns;
        columns.per = Per::Player;
        let column = columns.output(name)?;
        columns.watch(&column);
        if column.per() == Per::Player { Ok(column) } else { column.within(Per::Game) }
    }
}

fn is_player(column: &Column) -> bool {
    column.per() == Per::Player && same_name(column.name(), "player")
}

/// A game in one group, for one side.
struct Entry {
    key_len: usize,
    value: Value,
    color: Color,
    /// In thousandths of a percent.
    accuracy: Option<u32>,
}

/// Appends the group's key to `bytes`. `None` if the group is a player's, and that side has no name.
fn entry(
    keys: &[Column],
    accuracy: Option<&Column>,
    color: Color,
    row: &mut Row<'_>,
    bytes: &mut Vec<u8>,
) -> Result<Option<Entry>, Diagnostic> {
    row.sides.current = color;
    let (start, mut values, mut only) = (bytes.len(), Vec::new(), None);
    for key in keys {
        row.append_key(key, false, bytes)?;
        match Value::from_cell(row.cell(key)?) {
            Value::Null if is_player(key) => {
                bytes.truncate(start);
                return Ok(None);
            }
            value if keys.len() == 1 => only = Some(value),
            value => values.push(value),
        }
    }
    // A game whose moves cannot be read still has its result.
    let accuracy = match accuracy.map(|column| row.cell(column)) {
        Some(Ok(Cell::Thousandths(accuracy))) => Some(accuracy),
        _ => None,
    };
    Ok(Some(Entry { key_len: bytes.len() - start, value: only.unwrap_or(Value::List(values)), color, accuracy }))
}
