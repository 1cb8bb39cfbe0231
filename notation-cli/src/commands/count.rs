//! `notation count`

use std::io::Write;

use anyhow::Result;

use crate::input::Input;
use crate::output::Output;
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
    input: Input,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let mut games = 0u64;
    Scan::new(&args.input, report)?.run(
        |_, _| Ok(()),
        |_, ()| {
            games += 1;
            Ok(())
        },
    )?;
    let mut output = Output::stdout();
    writeln!(output, "{games}")?;
    output.finish()
}
