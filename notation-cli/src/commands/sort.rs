//! `notation sort`

use anyhow::Result;
use notation_table::SortKey;

use super::spill::{Spilling, open_for_all, report_left_out};
use crate::input::Input;
use crate::job::Job;
use crate::output::Destination;
use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  notation sort games.pgn
  notation sort games.pgn --by date,round -o sorted.pgn
  notation sort games.pgn --by min_elo:desc";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// The columns to sort by, each followed by :desc if the greatest comes first. Unknown values
    /// come last, and equal games keep their order [default: the PGN standard's order: date, event, site, round,
    /// white, black, result, moves]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    by: Vec<SortKey>,

    #[command(flatten)]
    output: Destination,

    #[command(flatten)]
    spilling: Spilling,

    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let mut job = Job::new(&args.input, report)?;
    let mut output = open_for_all(&mut job, &args.output)?;
    let keys = if args.by.is_empty() { vec![SortKey::standard()] } else { args.by };
    let left_out = job.scan.sort(&keys, args.spilling.sorter(), &mut output, report)?;
    job.refuse_loss(&args.output, report_left_out(left_out, report))?;
    job.finish(output)
}
