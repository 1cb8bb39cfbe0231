//! Removes the copies of games, and says which game was kept for each.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};

use notation_core::collection::{Conflict, DedupedGame, Deduper, Difference, Fingerprint};
use notation_core::{Code, Diagnostic};
use serde::Serialize;

use super::spill::{ItemWriter, spill, spill_failure, whole_game};
use crate::columns::Row;
use crate::error::invalid;
use crate::observer::{Finding, Observer};
use crate::query::Query;
use crate::scan::{Event, Keep, Scan};
use crate::source::Source;
use crate::text::plural;

/// Where [`Scan::dedupe`] writes.
#[must_use]
pub struct DedupeOutputs<'a> {
    /// The games that are kept.
    pub unique: &'a mut dyn Write,
    /// The games that are removed.
    pub duplicates: Option<&'a mut dyn Write>,
    /// One JSON object a line, which says for each removed game which was kept, and their conflicts.
    pub report: Option<&'a mut dyn Write>,
    /// Whether the report also lists the games that were kept although they resemble another, and why.
    pub near_misses: bool,
}

impl<'a> DedupeOutputs<'a> {
    /// Only the games that are kept are written.
    pub fn new(unique: &'a mut impl Write) -> DedupeOutputs<'a> {
        DedupeOutputs { unique, duplicates: None, report: None, near_misses: false }
    }
}

notation_core::debug_fields!(DedupeOutputs<'a> {});

/// What [`Scan::dedupe`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DedupeSummary {
    /// How many games were compared. Broken ones are kept without that.
    pub compared: u64,
    /// How many of those were removed.
    pub removed: u64,
    /// How many of the kept games gained tags or notes from their copies.
    pub enriched: u64,
    /// How many of the removed games give a tag or a command a value that the kept game does not take.
    pub with_conflicts: u64,
    /// How many of the removed games the master has.
    pub in_master: u64,
    /// How many games were kept although the master has them, since they have moves, a result or notes that it lacks.
    pub fuller_than_master: u64,
    /// How many games were not selected, and so are in no output.
    pub not_selected: u64,
}

#[derive(Clone, Copy, Default)]
struct GameLocation {
    source: usize,
    game: u64,
    line: u64,
}

fn fingerprint(row: &mut Row<'_>, _: &mut Vec<u8>) -> Result<(Fingerprint, GameLocation), Diagnostic> {
    let place = GameLocation { source: row.source(), game: row.record().number(), line: row.record().line() };
    Ok((Fingerprint::from_record(row.record())?, place))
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
    Kept { kept_file: &'a str, kept_game: u64, kept_line: u64, conflicts: &'a [Conflict] },
    Similar { similar_file: &'a str, similar_game: u64, similar_line: u64, difference: &'static str },
}

impl Scan {
    /// Copies the selected games in their order, with only the fullest copy of each, which gains what the others had.
    /// [`Deduper`] has the rule. The games of `master` are removed too, unless they add moves, a result or notes.
    ///
    /// All of the master is read, whatever the query selects, in the encoding that it seems to have and with English
    /// piece letters. It is an error if a file is both a source and in the master.
    ///
    /// ```
    /// use notation_core::collection::Deduper;
    /// use notation_table::{DedupeOutputs, Query, Source};
    ///
    /// let (old, new) = ("[White \"Ash\"]\n\n1. e4 *\n\n", "[White \"Elm\"]\n\n1. d4 *\n\n");
    /// let mut scan = Query::builder().build()?.scan([Source::bytes("week", format!("{old}{new}"))])?;
    /// let (master, mut out) = ([Source::bytes("master", old)], Vec::new());
    /// let summary = scan.dedupe(master, Deduper::new(), DedupeOutputs::new(&mut out), |_| {})?;
    /// assert_eq!((summary.in_master, &out[..]), (1, new.as_bytes()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn dedupe(
        &mut self,
        master: impl IntoIterator<Item = Source>,
        deduper: Deduper,
        mut outputs: DedupeOutputs<'_>,
        mut observer: impl Observer,
    ) -> Result<DedupeSummary, Diagnostic> {
        let (mut summary, mut places, mut master_games) = (DedupeSummary::default(), Vec::new(), 0);
        let mut deduper = deduper.read_options(self.query.read_options());
        let master: Vec<_> = master.into_iter().collect();
        if !master.is_empty() {
            self.read_master(&master, &mut observer, |fingerprint, game, place| {
                places.extend(outputs.report.is_some().then_some(place));
                master_games += 1;
                deduper.push_master(fingerprint, game)
            })?;
        }
        let store = |item: &[u8], made: Option<(&[u8], (Fingerprint, GameLocation))>| {
            let (fingerprint, place) = made.map(|(_, made)| made).unzip();
            if outputs.report.is_some() {
                places.push(place.unwrap_or_default());
            }
            summary.compared += u64::from(fingerprint.is_some());
            match fingerprint.zip(whole_game(item)) {
                Some((fingerprint, game)) => deduper.push(&fingerprint, game),
                None => deduper.push_unique(item),
            }
        };
        summary.not_selected = spill(self, fingerprint, store, observer)?;

        let mut games = deduper.finish().map_err(spill_failure)?;
        let (mut unique, mut copies) = (ItemWriter::default(), ItemWriter::default());
        while let Some(game) = games.next_game().transpose()? {
            if let Some(kept) = game.copy_of {
                summary.removed += 1;
                summary.in_master += u64::from(kept < master_games);
                summary.with_conflicts += u64::from(!game.conflicts.is_empty());
                self.expect_without(game.bytes());
                outputs.duplicates.as_mut().map_or(Ok(()), |out| copies.write_game(game.bytes(), out))?;
            } else if game.is_compared {
                summary.enriched += u64::from(game.before_gains().is_some());
                summary.fuller_than_master += u64::from(matches!(game.near_miss_of, Some((_, Difference::Fuller))));
                self.expect_gains(&game)?;
                unique.write_game(game.bytes(), &mut outputs.unique)?;
            } else {
                unique.write(game.bytes(), &mut outputs.unique)?;
            }
            let Some(report) = &mut outputs.report else { continue };
            let locate = |index: usize| {
                let (sources, place) = (if index < master_games { &master[..] } else { self.sources() }, places[index]);
                (sources[place.source].name(), place.game, place.line)
            };
            let other = match (game.copy_of, game.near_miss_of.filter(|_| outputs.near_misses)) {
                (Some(kept), _) => {
                    let (kept_file, kept_game, kept_line) = locate(kept);
                    OtherGame::Kept { kept_file, kept_game, kept_line, conflicts: game.conflicts }
                }
                (None, Some((similar, difference))) => {
                    let (similar_file, similar_game, similar_line) = locate(similar);
                    OtherGame::Similar { similar_file, similar_game, similar_line, difference: difference.as_str() }
                }
                (None, None) => continue,
            };
            let (file, game, line) = locate(game.index);
            serde_json::to_writer(&mut *report, &ReportLine { file, game, line, other }).map_err(io::Error::from)?;
            report.write_all(b"\n")?;
        }
        Ok(summary)
    }

    fn expect_gains(&mut self, game: &DedupedGame<'_>) -> Result<(), Diagnostic> {
        if game.is_recoded && self.is_verifying() && self.query.options.encoding.is_none() {
            let message = "the copies of a game are not in one encoding, and a wrong guess would garble the input";
            return Err(Diagnostic::new(Code::BadEncoding, message).with_hint("write to another file"));
        }
        if let Some(read) = game.before_gains() {
            self.expect_instead(read, game.bytes());
        }
        Ok(())
    }

    fn read_master(
        &self,
        master: &[Source],
        observer: &mut impl Observer,
        mut add: impl FnMut(&Fingerprint, &[u8], GameLocation) -> io::Result<()>,
    ) -> Result<(), Diagnostic> {
        let file = |source: &Source| fs::canonicalize(source.path()?).ok();
        let files: HashSet<_> = master.iter().filter_map(file).collect();
        if let Some(both) = self.sources().iter().find(|source| file(source).is_some_and(|file| files.contains(&file)))
        {
            return Err(invalid(format_args!(
                "{} is both an input and in the master, so nothing in it is new",
                both.name()
            )));
        }
        let mut query = Query::builder().threads(self.query.threads()).aliases(self.query.aliases());
        query.max_game_bytes = self.query.options.max_game_bytes;
        let query = query.max_depth(usize::MAX).build().map_err(invalid)?;
        let (mut broken, mut first_broken) = (0, None);
        let step = |row: &mut Row<'_>, out: &mut Vec<u8>| {
            out.extend_from_slice(row.record().bytes());
            fingerprint(row, out)
        };
        query.scan(master.iter().cloned())?.run(Keep::Nothing, step, |event| {
            match event {
                Event::Game(game, (fingerprint, place)) => add(&fingerprint, game, place).map_err(spill_failure)?,
                Event::Finding(finding) if finding.concerns_whole_input() => observer.finding(finding),
                // The master's broken games would be reported at every run, and none of them is missing from the output.
                Event::Finding(Finding::Error(error)) => {
                    broken += 1;
                    first_broken.get_or_insert(error);
                }
                Event::Progress(progress) => observer.progress(progress)?,
                _ => {}
            }
            Ok::<(), Diagnostic>(())
        })?;
        if let Some(first) = first_broken {
            let message = format!("the master has {}, which nothing is compared with", plural(broken, "broken game"));
            observer.finding(Finding::summary(invalid(message).with_hint(format_args!("the first is {first}"))));
        }
        Ok(())
    }
}
