//! Merges games into trees, and takes trees apart.

use std::io::{self, Write};

use notation_core::collection::{Merger, unmerge};
use notation_core::{Copier, Diagnostic, Game, MainLine};
use serde::Serialize;

use crate::error::invalid;
use crate::observer::{Finding, Observer};
use crate::scan::{Event, Keep, Scan, Unprocessed};
use crate::text::plural;

/// A file of annotated games can have more conflicts than anyone would read.
const REPORTED_CONFLICTS: u64 = 100;

/// What [`Scan::merge`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct MergeSummary {
    games: u64,
    trees: u64,
    conflicts: u64,
}

impl MergeSummary {
    /// How many games went in.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// How many trees came out.
    pub fn trees(&self) -> u64 {
        self.trees
    }

    /// How many [conflicts](Merger::finish_with) they have.
    pub fn conflicts(&self) -> u64 {
        self.conflicts
    }
}

impl Scan {
    /// Merges the selected games, and writes the trees as PGN after the `%` and `;` lines between the games.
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
    /// let summary = scan.merge(Merger::new().chapters(true), &mut pgn, |finding| eprintln!("{finding}"))?;
    /// assert_eq!((summary.games(), summary.trees()), (2, 1));
    /// assert!(pgn.ends_with(b"1. e4 e5 (1... c5) *\n\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn merge(
        &mut self,
        mut merger: Merger,
        mut out: impl Write,
        mut observer: impl Observer,
    ) -> Result<MergeSummary, Diagnostic> {
        let (mut games, mut conflicts) = (0, 0);
        self.for_each_game(&mut out, &mut observer, |game, _, _| {
            merger.add(game);
            games += 1;
            Ok(())
        })?;
        let merged = merger.finish_with(|conflict| {
            conflicts += 1;
            if conflicts <= REPORTED_CONFLICTS {
                observer.finding(Finding::summary(conflict));
            }
        });
        let trees = merged.len() as u64;
        for tree in merged {
            let text = tree?.to_string();
            let mut reader = self.query.limits().from_reader(text.as_bytes());
            reader.next_record().map_or(Ok(()), |record| MainLine::new().read(&record?)).map_err(unreadable_tree)?;
            out.write_all(text.as_bytes())?;
        }
        if let hidden @ 1.. = conflicts.saturating_sub(REPORTED_CONFLICTS) {
            observer.finding(Finding::summary(invalid(format_args!("{} not shown", plural(hidden, "more conflict")))));
        }
        Ok(MergeSummary { games, trees, conflicts })
    }

    /// Writes [each line](unmerge) of the selected games as a game of its own, and gives their number. The `%` and `;`
    /// lines between the games are copied.
    pub fn unmerge(&mut self, mut out: impl Write, mut observer: impl Observer) -> Result<u64, Diagnostic> {
        let mut lines = 0;
        // The lines are written one by one, since together they can be far larger than their tree.
        self.for_each_game(&mut out, &mut observer, |tree, copier, out| {
            unmerge(tree)
                .inspect(|_| lines += 1)
                .try_for_each(|line| copier.write(line.to_string().trim_end().as_bytes(), out))
        })?;
        Ok(lines)
    }

    /// Visits the selected games, and copies the `%` and `;` lines between them, which are somebody's notes.
    fn for_each_game<W: Write>(
        &mut self,
        out: &mut W,
        observer: &mut impl Observer,
        mut visit: impl FnMut(&Game, &mut Copier, &mut W) -> io::Result<()>,
    ) -> Result<(), Diagnostic> {
        let mut copier = Copier::new();
        self.run(
            Keep::Text,
            |row, _| row.record().to_game(),
            |event| match event {
                Event::Game(_, game) => Ok(visit(&game, &mut copier, out)?),
                Event::Unprocessed(Unprocessed::Text, line @ [b'%' | b';', ..]) => Ok(copier.write_text(line, out)?),
                other => other.report_to(observer),
            },
        )
    }
}

fn unreadable_tree(error: Diagnostic) -> Diagnostic {
    let error = error.name_options(|option, _| format!("[[{option}]]"));
    let advice = error.hint().map(|hint| format!(", or {hint}")).unwrap_or_default();
    Diagnostic::new(error.code(), format_args!("the merged tree could not be read back: {}", error.message()))
        .with_option_hint(format_args!("shorten it with [[plies]]{advice}"))
}
