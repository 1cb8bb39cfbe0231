//! `notation count`

use std::io::Write;

use anyhow::Result;

use crate::input::Input;
use crate::job::Job;
use crate::output::Destination;
use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  notation count games.pgn
  notation count games.pgn --where 'result == \"1-0\" and plies < 50'";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    output: Destination,

    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let mut games = 0u64;
    let mut job = Job::new(&args.input, report)?;
    let mut output = job.open_output(&args.output)?;
    job.scan.for_each(
        |_, _| Ok(()),
        |_, ()| {
            games += 1;
            anyhow::Ok(())
        },
        report,
    )?;
    writeln!(output, "{games}")?;
    output.finish()
}
