//! `notation dedupe`

use std::path::PathBuf;

use notation_core::collection::Deduper;
use notation_table::__private::plural;
use notation_table::DedupeOutputs;

use super::sort::note_left_out;
use crate::context::Context;
use crate::error::Result;
use crate::guard::Content;
use crate::job::Job;
use crate::options::{Destination, Input, Spilling};
use crate::report::{Counts, Report};

const EXAMPLES: &str = "\
Examples:
  notation dedupe games.pgn -o unique.pgn
  notation dedupe games.pgn -o unique.pgn --duplicates copies.pgn --report copies.jsonl
  notation dedupe games.pgn --against unique.pgn -o new.pgn";

const RULE: &str = "\
Two games are one if they have the same moves, or one is cut short; the players' names fit; no \
date, round, time, link, id, result, time control, termination or rating on a server differs; and \
enough tags agree. The shorter the game, the more it takes. The copy with the most moves, and \
then the most notes, is kept, and gains the tags and notes that only the others have.";

/// Remove the copies of games, keeping all that they say
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES, after_help = RULE)]
pub struct Dedupe {
    /// Where the result goes.
    #[command(flatten)]
    pub destination: Destination,

    /// Write only the games that this file or folder lacks, or has with fewer moves or notes; repeat it for several
    #[arg(long, value_name = "MASTER")]
    pub against: Vec<PathBuf>,

    /// Copy the games that are removed to FILE
    #[arg(long, value_name = "FILE")]
    pub duplicates: Option<PathBuf>,

    /// Write to FILE which game was kept for each that is removed, and their conflicts, as one JSON object a line
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,

    /// Also list in the report the games that were kept although they resemble another, and why
    #[arg(long, requires = "report")]
    pub near_misses: bool,

    /// Where to hold the games meanwhile [default: the system's folder for temporary files]
    #[arg(long, value_name = "FOLDER", help_heading = Spilling::HEADING)]
    pub temp_dir: Option<PathBuf>,

    /// The games to read.
    #[command(flatten)]
    pub input: Input,
}

impl Dedupe {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        let mut job = Job::of(&self.input)?;
        let master = job.add_master(&self.against)?;
        let mut output = context.create_for_all(&mut job, &self.destination, None)?;
        let open = |path: &Option<PathBuf>, content| {
            path.as_ref().map(|path| context.create(Some(&job), &self.destination.beside(path), content)).transpose()
        };
        let (mut duplicates, mut matches) =
            (open(&self.duplicates, Content::Games)?, open(&self.report, Content::Other)?);

        let outputs = DedupeOutputs {
            unique: &mut output,
            duplicates: duplicates.as_mut().map(|out| out as _),
            report: matches.as_mut().map(|out| out as _),
            near_misses: self.near_misses,
        };
        let summary = job.start(context)?.dedupe(master, Deduper::new().temp_dir(self.temp_dir), outputs, context)?;
        if summary.in_master > 0 && duplicates.is_none() {
            output.refuse_loss("any tags that the master's copies lack")?;
        }
        // The removed games are safe before the output can replace an input.
        duplicates
            .into_iter()
            .chain(matches)
            .chain([output])
            .try_for_each(|output| context.finish(Some(&job), output))?;

        let not_selected = note_left_out(summary.not_selected, context);
        let (compared, removed, fuller) = (summary.compared, summary.removed, summary.fuller_than_master);
        context.note(format_args!("{} compared, {} removed", plural(compared, "game"), plural(removed, "duplicate")));
        if let enriched @ 1.. = summary.enriched {
            context.note(format_args!("{} gained tags or notes from a duplicate", plural(enriched, "game")));
        }
        if let conflicts @ 1.. = summary.with_conflicts {
            let report = context.host.spell_option("report", None);
            context.note(format_args!("{} had other values, which {report} lists", plural(conflicts, "duplicate")));
        }
        if !self.against.is_empty() {
            let new = plural(compared - removed - fuller, "new game");
            context.note(format_args!("{} already in the master, {new}", summary.in_master));
        }
        if fuller > 0 {
            context.note(format_args!(
                "{} also kept, for moves, a result or notes that the master lacks",
                plural(fuller, "game")
            ));
        }
        Ok(Report::new(Counts(vec![
            ("compared", compared),
            ("removed", removed),
            ("enriched", summary.enriched),
            ("with_conflicts", summary.with_conflicts),
            ("in_master", summary.in_master),
            ("fuller_than_master", fuller),
            not_selected,
        ])))
    }
}
