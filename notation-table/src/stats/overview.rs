//! Results, players, openings, ratings and lengths, all at once.

use std::fmt;

use notation_core::Diagnostic;
use notation_core::collection::{Statistics, Summary};

use super::{json, text};
use crate::observer::Observer;
use crate::scan::Scan;

const USUAL_TOP: usize = 10;

/// The result of [`Scan::overview`]. It prints as tables and bar charts.
#[derive(Debug)]
pub struct Overview {
    statistics: Statistics,
    top: usize,
}

impl Scan {
    /// Sums up the selected games. Openings are named by the query's book, if it has one.
    pub fn overview(&mut self, observer: impl Observer) -> Result<Overview, Diagnostic> {
        let (book, mut statistics) = (self.query.columns.book(), Statistics::new());
        self.for_each(
            move |row, _| match (Summary::from_record(row.record())?, &book) {
                (summary, Some(book)) => Ok(summary.with_opening(book.classify(row.record())?)),
                (summary, None) => Ok(summary),
            },
            |_, summary| {
                statistics.add(summary);
                Ok::<(), Diagnostic>(())
            },
            observer,
        )?;
        Ok(Overview { statistics, top: USUAL_TOP })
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
        json::overview(&self.statistics, self.top)
    }
}

impl fmt::Display for Overview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::overview(&self.statistics, self.top))
    }
}
