//! `notation stats`

use std::io::Write;

use anyhow::Result;
use notation_table::{Overview, ScoreTable};

use crate::input::Input;
use crate::job::Job;
use crate::output::Destination;
use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  notation stats games.pgn
  notation stats games.pgn --by player
  notation stats games.pgn --by year --json";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// Print White's score for each value of a column; with `player`, each player's own score
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,

    /// List only the N players, openings or values with the most games [default: 10; all with --by]
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    output: Destination,

    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let mut job = Job::new(&args.input, report)?;
    let mut output = job.open_output(&args.output)?;
    let printed = if let Some(by) = &args.by {
        let table = args.top.into_iter().fold(job.scan.scores_by(by, report)?, ScoreTable::top);
        if args.json { table.to_json() } else { table.to_string() }
    } else {
        let overview = args.top.into_iter().fold(job.scan.overview(report)?, Overview::top);
        if args.json { overview.to_json() } else { overview.to_string() }
    };
    output.write_all(printed.as_bytes())?;
    output.finish()
}
