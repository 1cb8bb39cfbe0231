//! The standings of the events among the selected games, and their text, CSV and JSON.

mod columns;
mod crosstable;
mod text;

use std::collections::BTreeSet;
use std::fmt;

use notation_core::Diagnostic;
use notation_core::collection::{Pairing, StandingsBuilder, Tournament};
use serde::Serialize;

use self::columns::COLUMNS;
use self::crosstable::Heading;
use crate::error::io_failure;
use crate::observer::Observer;
use crate::scan::Scan;
use crate::write::csv_row;

/// The result of [`Scan::standings`]. It prints as aligned tables, and serializes as a list of its events.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Standings {
    events: Vec<Tournament>,
    #[serde(skip)]
    crosstable: bool,
}

impl Scan {
    /// Works out the standings of each event among the selected games. The [`StandingsBuilder`] has the options.
    ///
    /// ```
    /// use notation_core::collection::StandingsBuilder;
    /// use notation_table::{Query, Source};
    ///
    /// let pgn = "[White \"Ash\"]\n[Black \"Birch\"]\n\n1. f3 e5 2. g4 Qh4# 0-1";
    /// let mut scan = Query::builder().build()?.scan([Source::bytes("games", pgn)])?;
    /// let standings = scan.standings(StandingsBuilder::new(), |finding| eprintln!("{finding}"))?;
    /// assert_eq!(standings.events()[0].players()[0].player(), "Birch");
    /// println!("{}", standings.crosstable(true));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn standings(
        &mut self,
        mut builder: StandingsBuilder,
        observer: impl Observer,
    ) -> Result<Standings, Diagnostic> {
        let failure = |cause| io_failure("cannot look for copies among the games", &cause);
        let add = |_: &[u8], pairing| builder.push(pairing).map_err(failure);
        self.for_each(|row, _| Ok(Pairing::from_record(row.record())), add, observer)?;
        Ok(Standings { events: builder.finish().map_err(failure)?, crosstable: false })
    }
}

impl Standings {
    /// Whether its text and CSV show each result: by opponent if all play all, and otherwise by round.
    #[must_use]
    pub fn crosstable(self, crosstable: bool) -> Standings {
        Standings { crosstable, ..self }
    }

    /// The events.
    pub fn events(&self) -> &[Tournament] {
        &self.events
    }

    /// One line of JSON.
    pub fn to_json(&self) -> String {
        // Only a map whose keys are not strings could fail.
        serde_json::to_string(self).unwrap_or_default() + "\n"
    }

    /// One table with a row for each player of each event. It has neither the teams' tables nor the notes.
    pub fn to_csv(&self) -> String {
        let headings: BTreeSet<_> =
            self.events.iter().filter(|_| self.crosstable).flat_map(Heading::of_event).collect();
        let names = ["event", "section", "first_date"].into_iter().chain(COLUMNS.iter().map(|column| column.name));
        let mut csv = csv_row(names.map(str::to_owned).chain(headings.iter().map(|heading| heading.name())));
        for event in &self.events {
            let date = event.first_date().map(|date| date.to_string());
            let shared =
                [event.event(), event.section(), date.as_deref()].map(|cell| cell.unwrap_or_default().to_owned());
            for (index, player) in event.players().iter().enumerate() {
                let figures = COLUMNS.iter().map(|column| (column.cell)(player).unwrap_or_default());
                let results = crosstable::row(event, index, &headings);
                csv += &csv_row(shared.iter().cloned().chain(figures).chain(results));
            }
        }
        csv
    }
}

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, event) in self.events.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n\n" })?;
            text::write_event(f, event, self.crosstable)?;
        }
        Ok(())
    }
}
