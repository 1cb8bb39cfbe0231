//! Results, players, openings, ratings and lengths, all at once.

use std::fmt;

use notation_core::Diagnostic;
use notation_core::collection::{Statistics, Summary};

use super::own_scores::OwnScores;
use super::{json, text};
use crate::observer::Observer;
use crate::scan::Scan;

const USUAL_TOP: usize = 10;

/// The result of [`Scan::overview`]. It prints as tables and bar charts.
#[derive(Debug)]
pub struct Overview {
    statistics: Statistics,
    own: Option<OwnScores>,
    top: usize,
}

impl Scan {
    /// Sums up the selected games. Openings are named by the query's book, if it has one.
    ///
    /// If the query selects [players](crate::Query::players), the text and JSON also give their own scores.
    pub fn overview(&mut self, observer: impl Observer) -> Result<Overview, Diagnostic> {
        let (book, mut statistics) = (self.query.columns.book(), Statistics::new());
        let players = self.query.players().cloned();
        let mut own = players.is_some().then(OwnScores::new);
        self.for_each(
            move |row, _| {
                let (record, mut summary) = (row.record(), Summary::from_record(row.record())?);
                if let Some(book) = &book {
                    summary = summary.with_opening(book.classify(record)?);
                }
                Ok((summary, players.as_ref().and_then(|players| Some((record.outcome(), players.color_in(record)?)))))
            },
            |_, (summary, played)| {
                if let (Some(own), Some((outcome, color))) = (&mut own, played) {
                    own.add(outcome, color, summary.opening());
                }
                statistics.add(summary);
                Ok::<(), Diagnostic>(())
            },
            observer,
        )?;
        Ok(Overview { statistics, own, top: USUAL_TOP })
    }
}

impl Overview {
    /// How many players and openings its text and JSON list; by default 10.
    #[must_use]
    pub fn top(self, top: usize) -> Overview {
        Overview { top, ..self }
    }

    /// The figures.
    pub fn statistics(&self) -> &Statistics {
        &self.statistics
    }

    /// One line of JSON.
    pub fn to_json(&self) -> String {
        json::overview(&self.statistics, self.own.as_ref(), self.top)
    }
}

impl fmt::Display for Overview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::overview(&self.statistics, self.own.as_ref(), self.top))
    }
}
