//! `notation filter`

use anyhow::Result;
use notation_core::Copier;

use crate::input::Input;
use crate::job::Job;
use crate::output::Destination;
use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  notation filter games.pgn --where 'min_elo >= 2200 and speed == \"blitz\"' -o strong.pgn
  notation filter games.pgn --player Morphy
  notation filter games.pgn --line '1. e4 c5 2. Nf3'
  notation filter games.pgn --material 'KRP*-KRP*' -o rook-endings.pgn";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    output: Destination,

    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let mut job = Job::new(&args.input, report)?;
    let mut output = job.open_pgn(&args.output)?;
    let mut copier = Copier::new();
    job.scan.for_each(
        |row, out| {
            out.extend_from_slice(row.record().bytes());
            Ok(())
        },
        |game, ()| anyhow::Ok(copier.write(game, &mut output)?),
        report,
    )?;
    output.finish()
}
