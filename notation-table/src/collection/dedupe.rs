//! Removes the copies of games, and says which game was kept for each.

use std::fmt;
use std::io::{self, Write};

use notation_core::Diagnostic;
use notation_core::collection::{Deduper, Fingerprint};
use serde::Serialize;

use super::spill::{ItemWriter, LeftOut, spill, spill_failure, whole_game};
use crate::columns::Row;
use crate::observer::Observer;
use crate::scan::Scan;

/// Where [`Scan::dedupe`] writes.
#[must_use]
pub struct DedupeOutputs<'a> {
    unique: &'a mut dyn Write,
    duplicates: Option<&'a mut dyn Write>,
    report: Option<&'a mut dyn Write>,
    near_misses: bool,
}

impl<'a> DedupeOutputs<'a> {
    /// The games that are kept go here.
    pub fn new(unique: &'a mut impl Write) -> DedupeOutputs<'a> {
        DedupeOutputs { unique, duplicates: None, report: None, near_misses: false }
    }

    /// The games that are removed go here.
    pub fn duplicates(self, out: &'a mut impl Write) -> DedupeOutputs<'a> {
        DedupeOutputs { duplicates: Some(out), ..self }
    }

    /// One JSON object a line goes here, which says for each removed game which was kept.
    pub fn report(self, out: &'a mut impl Write) -> DedupeOutputs<'a> {
        DedupeOutputs { report: Some(out), ..self }
    }

    /// The report also lists the games that were kept although they resemble another, and why.
    pub fn near_misses(self, near_misses: bool) -> DedupeOutputs<'a> {
        DedupeOutputs { near_misses, ..self }
    }
}

impl fmt::Debug for DedupeOutputs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DedupeOutputs").finish_non_exhaustive()
    }
}

/// What [`Scan::dedupe`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DedupeSummary {
    compared: u64,
    removed: u64,
    with_own_notes: u64,
    left_out: LeftOut,
}

impl DedupeSummary {
    /// How many games were compared. Broken ones are kept without that.
    pub fn compared(&self) -> u64 {
        self.compared
    }

    /// How many of those were removed.
    pub fn removed(&self) -> u64 {
        self.removed
    }

    /// How many of the removed games have notes that the kept game lacks.
    pub fn with_own_notes(&self) -> u64 {
        self.with_own_notes
    }

    /// What no output holds.
    pub fn left_out(&self) -> LeftOut {
        self.left_out
    }
}

#[derive(Clone, Copy, Default)]
struct Place {
    source: usize,
    game: u64,
    line: u64,
}

/// A line of the report.
#[derive(Serialize)]
struct ReportLine<'a> {
    file: &'a str,
    game: u64,
    line: u64,
    #[serde(flatten)]
    other: OtherGame<'a>,
}

/// A near miss has no `kept_` keys, so that it cannot be taken for a removed game.
#[derive(Serialize)]
#[serde(untagged)]
enum OtherGame<'a> {
    Kept { kept_file: &'a str, kept_game: u64, kept_line: u64, own_notes: bool },
    Similar { similar_file: &'a str, similar_game: u64, similar_line: u64, difference: &'static str },
}

impl Scan {
    /// Copies the selected games in their order, with only the fullest copy of each. [`Deduper`] has the rule.
    pub fn dedupe(
        &mut self,
        mut deduper: Deduper,
        mut outputs: DedupeOutputs<'_>,
        observer: impl Observer,
    ) -> Result<DedupeSummary, Diagnostic> {
        let (mut summary, mut places) = (DedupeSummary::default(), Vec::new());
        let step = |row: &mut Row<'_>, _: &mut Vec<u8>| {
            let place = Place { source: row.source(), game: row.record().number(), line: row.record().line() };
            Ok((Fingerprint::from_record(row.record())?, place))
        };
        let store = |game: &[u8], made: Option<(&[u8], (Fingerprint, Place))>| {
            let (fingerprint, place) = made.map(|(_, made)| made).unzip();
            if outputs.report.is_some() {
                places.push(place.unwrap_or_default());
            }
            summary.compared += u64::from(fingerprint.is_some());
            match fingerprint {
                Some(fingerprint) => deduper.push(&fingerprint, game),
                None => deduper.push_unique(game),
            }
        };
        summary.left_out = spill(self, step, store, observer)?;

        let mut games = deduper.finish().map_err(spill_failure)?;
        let (mut unique, mut copies) = (ItemWriter::default(), ItemWriter::default());
        while let Some(game) = games.next_game().transpose()? {
            if game.copy_of().is_none() {
                unique.write(game.bytes(), &mut outputs.unique)?;
            } else {
                summary.removed += 1;
                summary.with_own_notes += u64::from(game.has_own_notes());
                whole_game(game.bytes()).into_iter().for_each(|game| self.expect_without(game));
                outputs.duplicates.as_mut().map_or(Ok(()), |out| copies.write(game.bytes(), out))?;
            }
            let Some(report) = &mut outputs.report else { continue };
            let locate =
                |index: usize| (self.sources()[places[index].source].name(), places[index].game, places[index].line);
            let other = match (game.copy_of(), game.near_miss_of().filter(|_| outputs.near_misses)) {
                (Some(kept), _) => {
                    let (kept_file, kept_game, kept_line) = locate(kept);
                    OtherGame::Kept { kept_file, kept_game, kept_line, own_notes: game.has_own_notes() }
                }
                (None, Some((similar, difference))) => {
                    let (similar_file, similar_game, similar_line) = locate(similar);
                    OtherGame::Similar { similar_file, similar_game, similar_line, difference: difference.as_str() }
                }
                (None, None) => continue,
            };
            let (file, game, line) = locate(game.index());
            serde_json::to_writer(&mut *report, &ReportLine { file, game, line, other }).map_err(io::Error::from)?;
            report.write_all(b"\n")?;
        }
        Ok(summary)
    }
}
