//! The standings of the events among the selected games, and their text, web page, CSV and JSON.

mod columns;
mod crosstable;
mod page;
mod sheet;
mod text;

use std::collections::BTreeSet;
use std::fmt;

use notation_core::Diagnostic;
use notation_core::collection::{Pairing, StandingsBuilder, Tournament};
use serde::Serialize;
use serde_json::{Value, json};

use self::columns::COLUMNS;
use self::crosstable::Heading;
use self::sheet::Sheet;
use crate::error::io_failure;
use crate::observer::Observer;
use crate::report::{Report, ReportTable, json_line};
use crate::scan::Scan;

/// The result of [`Scan::standings`]. It is a [`Report`], prints as its text, and serializes as a list of its events.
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
        let failure = |cause| Diagnostic::from(io_failure("cannot look for copies among the games", &cause));
        let add = |_: &[u8], pairing| builder.push(pairing).map_err(failure);
        self.for_each(|row, _| Ok(Pairing::from_record(row.record())), add, observer)?;
        Ok(Standings { events: builder.finish().map_err(failure)?, crosstable: false })
    }
}

impl Standings {
    /// Whether its text and table show each result: by opponent if all play all, and otherwise by round.
    #[must_use]
    pub fn crosstable(self, crosstable: bool) -> Standings {
        Standings { crosstable, ..self }
    }

    /// What its text says, as one web page that needs no other file.
    pub fn to_html(&self) -> String {
        page::StandingsPage(self).to_string()
    }

    /// The events.
    pub fn events(&self) -> &[Tournament] {
        &self.events
    }
}

impl Report for Standings {
    /// A row for each player of each event. The teams' tables and the notes are in the text and the JSON.
    fn table(&self) -> ReportTable {
        let headings: BTreeSet<_> =
            self.events.iter().filter(|_| self.crosstable).flat_map(Heading::of_event).collect();
        let names = ["event", "section", "first_date"].into_iter().chain(COLUMNS.iter().map(|column| column.name));
        let mut table = ReportTable::new(names.map(str::to_owned).chain(headings.iter().map(|heading| heading.name())));
        for event in &self.events {
            let shared = [json!(event.event()), json!(event.section()), json!(event.first_date())];
            for (index, player) in event.players().iter().enumerate() {
                let figures = COLUMNS.iter().map(|column| (column.cell)(player));
                let results = crosstable::row(event, index, &headings).into_iter();
                let results = results.map(|cell| if cell.is_empty() { Value::Null } else { cell.into() });
                table.push_row(shared.iter().cloned().chain(figures).chain(results));
            }
        }
        table
    }

    fn to_text(&self) -> String {
        self.to_string()
    }

    fn to_json(&self) -> String {
        json_line(self)
    }
}

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, event) in self.events.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n\n" })?;
            text::write_sheet(f, &Sheet::new(event, self.crosstable))?;
        }
        Ok(())
    }
}
