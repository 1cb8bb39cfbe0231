//! A score for each value of one column or several.

use std::cmp::Reverse;
use std::iter;

use notation_core::collection::Score;
use serde::Serialize;
use serde_json::Value as Json;

use crate::columns::Value;
use crate::report::{Align, Perspective, Report, ReportTable, Results, json_line, lined_up};

/// The result of [`Scan::scores_by`](crate::Scan::scores_by). It is a [`Report`].
#[derive(Clone, Debug)]
pub struct ScoreTable {
    pub(super) by: Vec<String>,
    /// With several columns, each value is a list of theirs.
    pub(super) groups: Vec<(Value, Score)>,
    pub(super) perspective: Perspective,
}

#[derive(Serialize)]
struct TableJson {
    by: Json,
    groups: Vec<GroupJson>,
}

#[derive(Serialize)]
pub(super) struct GroupJson {
    value: Json,
    #[serde(flatten)]
    results: Results,
}

impl ScoreTable {
    pub(super) fn of_names<'a>(
        heading: &str,
        scores: impl IntoIterator<Item = (&'a str, Score)>,
        perspective: Perspective,
    ) -> ScoreTable {
        let groups = scores.into_iter().map(|(name, score)| (Value::Text(name.into()), score)).collect();
        ScoreTable { by: vec![heading.into()], groups, perspective }
    }

    /// Keeps only so many rows, those with the most games, in their order. `None` keeps all.
    #[must_use]
    pub fn top(self, rows: impl Into<Option<usize>>) -> ScoreTable {
        let Some(rows) = rows.into() else { return self };
        let mut groups: Vec<_> = self.groups.into_iter().enumerate().collect();
        groups.sort_by_key(|(_, (_, score))| Reverse(score.games()));
        groups.truncate(rows);
        groups.sort_unstable_by_key(|&(place, _)| place);
        ScoreTable { groups: groups.into_iter().map(|(_, group)| group).collect(), ..self }
    }

    /// Each value, and the score of its games. With several columns, the value is a list of theirs.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (&Value, Score)> {
        self.groups.iter().map(|(value, score)| (value, *score))
    }

    /// Each row's value in every column, and its results.
    fn split_rows(&self) -> impl Iterator<Item = (&[Value], Results)> {
        self.rows().map(|(value, score)| match value {
            Value::List(values) if self.by.len() > 1 => (&values[..], self.perspective.of(score)),
            value => (std::slice::from_ref(value), self.perspective.of(score)),
        })
    }

    pub(super) fn json_groups(&self) -> Vec<GroupJson> {
        let value = |values: &[Value]| one_or_list(values.iter().map(to_json).collect());
        self.split_rows().map(|(values, results)| GroupJson { value: value(values), results }).collect()
    }
}

impl Report for ScoreTable {
    fn table(&self) -> ReportTable {
        let mut table = ReportTable::new(self.by.iter().map(String::as_str).chain(self.perspective.columns()));
        for (values, results) in self.split_rows() {
            table.push_row(values.iter().map(to_json).chain(results.cells()));
        }
        table
    }

    /// Names stand last in their rows, so that a long one pushes no figure out of line.
    fn to_text(&self) -> String {
        let name = |value: &Value| if *value == Value::Null { "?".into() } else { value.to_string() };
        let header: Vec<_> = self.perspective.headings().into_iter().chain(self.by.clone()).collect();
        let row = |(values, results): (&[Value], Results)| {
            results.text_cells().into_iter().chain(values.iter().map(name)).collect()
        };
        let alignments = [vec![Align::Right; header.len() - self.by.len()], vec![Align::Left; self.by.len()]].concat();
        lined_up(&alignments, || iter::once(header.clone()).chain(self.split_rows().map(row))).collect()
    }

    fn to_json(&self) -> String {
        let by = one_or_list(self.by.iter().map(|name| name.as_str().into()).collect());
        json_line(&TableJson { by, groups: self.json_groups() })
    }
}

fn one_or_list(mut values: Vec<Json>) -> Json {
    if values.len() == 1 { values.remove(0) } else { values.into() }
}

pub(super) fn to_json(value: &Value) -> Json {
    match value {
        Value::Null => Json::Null,
        Value::Boolean(truth) => (*truth).into(),
        Value::Integer(number) => (*number).into(),
        Value::Number(number) => (*number).into(),
        Value::Seconds(clock) => clock.seconds().into(),
        other => other.to_string().into(),
    }
}
