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
    pub(super) groups: Vec<Group>,
    pub(super) perspective: Perspective,
}

/// The games that have one value.
#[derive(Clone, Debug)]
pub(super) struct Group {
    /// With several columns, a list of their values.
    value: Value,
    pub score: Score,
    /// The games that have an accuracy, and the sum of those in thousandths of a percent.
    analysed: u64,
    accuracy_sum: u64,
}

impl Group {
    pub fn new(value: Value, score: Score) -> Group {
        Group { value, score, analysed: 0, accuracy_sum: 0 }
    }

    pub fn add_accuracy(&mut self, thousandths: Option<u32>) {
        self.analysed += u64::from(thousandths.is_some());
        self.accuracy_sum += u64::from(thousandths.unwrap_or(0));
    }

    fn accuracy(&self) -> Option<f64> {
        (self.analysed > 0).then(|| (self.accuracy_sum as f64 / self.analysed as f64).round() / 1000.0)
    }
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
    /// Left out if no group has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    accuracy: Option<Option<f64>>,
}

impl ScoreTable {
    pub(super) fn of_names<'a>(
        heading: &str,
        scores: impl IntoIterator<Item = (&'a str, Score)>,
        perspective: Perspective,
    ) -> ScoreTable {
        let groups = scores.into_iter().map(|(name, score)| Group::new(Value::Text(name.into()), score)).collect();
        ScoreTable { by: vec![heading.into()], groups, perspective }
    }

    /// Keeps only so many rows, those with the most games, in their order. `None` keeps all.
    #[must_use]
    pub fn top(self, rows: impl Into<Option<usize>>) -> ScoreTable {
        let Some(rows) = rows.into() else { return self };
        let mut groups: Vec<_> = self.groups.into_iter().enumerate().collect();
        groups.sort_by_key(|(_, group)| Reverse(group.score.games()));
        groups.truncate(rows);
        groups.sort_unstable_by_key(|&(place, _)| place);
        ScoreTable { groups: groups.into_iter().map(|(_, group)| group).collect(), ..self }
    }

    /// Each value, and the score of its games. With several columns, the value is a list of theirs.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (&Value, Score)> {
        self.groups.iter().map(|group| (&group.value, group.score))
    }

    /// For each of the [`rows`](Self::rows), the player's mean accuracy in those of its games that have one.
    pub fn accuracies(&self) -> impl ExactSizeIterator<Item = Option<f64>> {
        self.groups.iter().map(Group::accuracy)
    }

    /// The name of the column of accuracies, if the table has it.
    fn accuracy_column(&self) -> Option<&'static str> {
        let is_taken = self.by.iter().any(|name| name == "accuracy");
        (!is_taken && self.groups.iter().any(|group| group.analysed > 0)).then_some("accuracy")
    }

    /// Each row's value in every column, its results, and its accuracy if the table has that column.
    fn split_rows(&self) -> impl Iterator<Item = (&[Value], Results, Option<Option<f64>>)> {
        let column = self.accuracy_column();
        self.groups.iter().map(move |group| {
            let values = match &group.value {
                Value::List(values) if self.by.len() > 1 => &values[..],
                value => std::slice::from_ref(value),
            };
            (values, self.perspective.of(group.score), column.map(|_| group.accuracy()))
        })
    }

    pub(super) fn json_groups(&self) -> Vec<GroupJson> {
        let value = |values: &[Value]| one_or_list(values.iter().map(to_json).collect());
        self.split_rows()
            .map(|(values, results, accuracy)| GroupJson { value: value(values), results, accuracy })
            .collect()
    }
}

impl Report for ScoreTable {
    fn table(&self) -> ReportTable {
        let figures = self.perspective.columns().into_iter().chain(self.accuracy_column());
        let mut table = ReportTable::new(self.by.iter().map(String::clone).chain(figures.map(String::from)));
        for (values, results, accuracy) in self.split_rows() {
            table.push_row(values.iter().map(to_json).chain(results.cells()).chain(accuracy.map(Json::from)));
        }
        table
    }

    /// Names stand last in their rows, so that a long one pushes no figure out of line.
    fn to_text(&self) -> String {
        let name = |value: &Value| if *value == Value::Null { "?".into() } else { value.to_string() };
        let figures = self.perspective.headings().into_iter().chain(self.accuracy_column().map(String::from));
        let header: Vec<_> = figures.chain(self.by.clone()).collect();
        let percent = |accuracy: Option<f64>| accuracy.map_or("-".into(), |accuracy| format!("{accuracy:.1}%"));
        let row = |(values, results, accuracy): (&[Value], Results, Option<_>)| {
            results.text_cells().into_iter().chain(accuracy.map(percent)).chain(values.iter().map(name)).collect()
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
