//! Merges games into trees, and takes trees apart.

use std::io::{self, Write};

use notation_core::collection::{Merger, unmerge};
use notation_core::{Copier, Diagnostic, Game, WriteOptions};

use crate::error::invalid;
use crate::observer::{Finding, Observer, ScanProgress};
use crate::scan::{Event, Keep, Scan, Unprocessed};
use crate::text::plural;

/// A file of annotated games can have more conflicts than anyone would read.
const REPORTED_CONFLICTS: u64 = 100;

const LINES_BETWEEN_PROGRESS: u64 = 1000;

/// What [`Scan::merge`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MergeSummary {
    /// How many games went in.
    pub games: u64,
    /// How many trees came out.
    pub trees: u64,
    /// How many [conflicts](Merger::finish) they have.
    pub conflicts: u64,
}

impl Scan {
    /// Merges the selected games, and writes the trees as PGN. Broken games and the text between the games are copied,
    /// and stand before the trees.
    ///
    /// The observer is warned of the first 100 conflicts. It is an error if a tree is too large or too deep for the query
    /// to read it back.
    ///
    /// ```
    /// use notation_core::collection::Merger;
    /// use notation_table::{Query, Source};
    ///
    /// let mut scan = Query::builder().build()?.scan([Source::bytes("lines", "1. e4 e5 *\n1. e4 c5 *")])?;
    /// let mut pgn = Vec::new();
    /// let summary = scan.merge(Merger::new(), &mut pgn, |finding| eprintln!("{finding}"))?;
    /// assert_eq!((summary.games, summary.trees), (2, 1));
    /// assert!(pgn.ends_with(b"1. e4 e5 (1... c5) *\n\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn merge(
        &mut self,
        merger: Merger,
        out: impl Write,
        observer: impl Observer,
    ) -> Result<MergeSummary, Diagnostic> {
        let (limits, mut output) = (self.query.limits(), GameOutput::new(out, observer));
        let (mut merger, mut games, mut conflicts) = (merger.limits(&limits), 0, 0);
        self.for_each_game(&mut output, |game, _| {
            games += 1;
            merger.add(game)
        })?;
        let merged = merger.finish_as_pgn(|conflict| {
            conflicts += 1;
            if conflicts <= REPORTED_CONFLICTS {
                output.observer.finding(Finding::summary(conflict));
            }
        })?;
        let trees = merged.len() as u64;
        for tree in merged {
            output.observer.progress(output.progress)?;
            output.write(&tree)?;
        }
        if let hidden @ 1.. = conflicts.saturating_sub(REPORTED_CONFLICTS) {
            let warning = invalid(format_args!("{} not shown", plural(hidden, "more conflict")));
            output.observer.finding(Finding::summary(warning));
        }
        Ok(MergeSummary { games, trees, conflicts })
    }

    /// Writes [each line](unmerge) of the selected games as a game of its own, and gives their number. Broken games and
    /// the text between the games are copied.
    pub fn unmerge(&mut self, out: impl Write, observer: impl Observer) -> Result<u64, Diagnostic> {
        let mut lines = 0_u64;
        // The lines are written one by one, since together they can be far larger than their tree.
        self.for_each_game(&mut GameOutput::new(out, observer), |tree, output| {
            for line in unmerge(tree) {
                output.write(&pgn_of(&line))?;
                lines += 1;
                if lines.is_multiple_of(LINES_BETWEEN_PROGRESS) {
                    output.observer.progress(output.progress)?;
                }
            }
            Ok(())
        })?;
        Ok(lines)
    }

    /// Visits the selected games, and copies the broken ones and the text between the games.
    fn for_each_game<W: Write, O: Observer>(
        &mut self,
        output: &mut GameOutput<W, O>,
        mut visit: impl FnMut(&Game, &mut GameOutput<W, O>) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        self.run(
            Keep::Text,
            |row, _| row.record().to_game(),
            |event| {
                let GameOutput { copier, out, observer, progress } = output;
                match event {
                    Event::Game(_, game) => visit(&game, output)?,
                    Event::Unprocessed(Unprocessed::NotSelected, _) => {}
                    Event::Unprocessed(kind, bytes) => kind.copy(bytes, copier, out)?,
                    Event::Progress(latest) => observer.progress(latest).map(|()| *progress = latest)?,
                    other => other.report_to(observer)?,
                }
                Ok(())
            },
        )
    }
}

/// Where the games go, and who hears of them.
struct GameOutput<W, O> {
    copier: Copier,
    out: W,
    observer: O,
    /// The latest progress. It is repeated during long work that reads nothing, so that the observer can stop that.
    progress: ScanProgress,
}

impl<W: Write, O> GameOutput<W, O> {
    fn new(out: W, observer: O) -> Self {
        GameOutput { copier: Copier::new(), out, observer, progress: ScanProgress::default() }
    }

    fn write(&mut self, game: &[u8]) -> io::Result<()> {
        self.copier.write(game.trim_ascii_end(), &mut self.out)
    }
}

fn pgn_of(game: &Game) -> Vec<u8> {
    let mut pgn = Vec::new();
    game.append_to(&WriteOptions::new(), &mut pgn);
    pgn
}
