//! `notation sort`

use notation_table::__private::plural;
use notation_table::SortKey;

use crate::context::Context;
use crate::error::Result;
use crate::job::Job;
use crate::options::{Destination, Input, Spilling};
use crate::report::{Counts, Report};

const EXAMPLES: &str = "\
Examples:
  notation sort games.pgn
  notation sort games.pgn --by date,round -o sorted.pgn
  notation sort games.pgn --by min_elo:desc";

/// Put games in order of any columns
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES)]
pub struct Sort {
    /// The columns to sort by, each followed by :desc if the greatest comes first. Unknown values
    /// come last, and equal games keep their order [default: the PGN standard's order: date, event, site, round,
    /// white, black, result, moves]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    pub by: Vec<SortKey>,

    /// Where the result goes.
    #[command(flatten)]
    pub destination: Destination,

    /// The use of memory and disk.
    #[command(flatten)]
    pub spilling: Spilling,

    /// The games to read.
    #[command(flatten)]
    pub input: Input,
}

impl Sort {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        let mut job = Job::of(&self.input)?;
        let mut output = context.create_for_all(&mut job, &self.destination, None)?;
        let keys = if self.by.is_empty() { vec![SortKey::standard()] } else { self.by };
        let not_selected = job.start(context)?.sort(&keys, self.spilling.sorter(), &mut output, context)?;
        context.finish(Some(&job), output)?;
        Ok(Report::new(Counts(vec![note_left_out(not_selected, context)])))
    }
}

/// Says how many games were not selected, and gives that as a count for the report.
pub(super) fn note_left_out(not_selected: u64, context: &Context<'_>) -> (&'static str, u64) {
    if not_selected > 0 {
        context.note(format_args!("{} not selected, and left out", plural(not_selected, "game")));
    }
    ("not_selected", not_selected)
}
