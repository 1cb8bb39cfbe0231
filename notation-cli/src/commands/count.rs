//! `notation count`

use std::io::Write;

use anyhow::Result;

use super::search::Searching;
use crate::input::Input;
use crate::output::Destination;
use crate::report::Report;
use crate::scan::Scan;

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

    #[command(flatten)]
    searching: Searching,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let mut games = 0u64;
    let mut scan = Scan::new(&args.input, report)?;
    scan.require(args.searching.into_search()?);
    let mut output = scan.open_output(&args.output)?;
    scan.run(
        |_, _| Ok(()),
        |_, ()| {
            games += 1;
            Ok(())
        },
    )?;
    writeln!(output, "{games}")?;
    output.finish()
}
