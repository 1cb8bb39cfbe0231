//! `notation merge` and `notation unmerge`

use anyhow::Result;
use notation_core::collection::Merger;

use crate::input::Input;
use crate::job::Job;
use crate::output::Destination;
use crate::report::Report;
use crate::text::plural;

const MERGE_EXAMPLES: &str = "\
Examples:
  notation merge games.pgn -o tree.pgn
  notation merge games.pgn --where 'white == \"Ash, Mira\"' --plies 16";

const UNMERGE_EXAMPLES: &str = "\
Examples:
  notation unmerge games.pgn -o lines.pgn";

#[derive(clap::Args)]
#[command(before_help = MERGE_EXAMPLES)]
pub struct MergeArgs {
    /// End every line after N plies, counting both sides' moves
    #[arg(long, value_name = "N")]
    plies: Option<usize>,

    /// Keep no names of chapters, and leave a game that starts from a FEN in a tree of its own
    #[arg(long)]
    no_chapters: bool,

    #[command(flatten)]
    output: Destination,

    #[command(flatten)]
    input: Input,
}

#[derive(clap::Args)]
#[command(before_help = UNMERGE_EXAMPLES)]
pub struct UnmergeArgs {
    #[command(flatten)]
    output: Destination,

    #[command(flatten)]
    input: Input,
}

pub fn run_merge(args: MergeArgs, report: &Report) -> Result<()> {
    let mut job = Job::new(&args.input, report)?;
    let mut output = job.open_pgn(&args.output)?;
    let merger = args.plies.into_iter().fold(Merger::new().chapters(!args.no_chapters), Merger::max_plies);
    let summary = job.scan.merge(merger, &mut output, report)?;
    output.finish()?;
    report.note(format_args!("{} merged into {}", plural(summary.games(), "game"), plural(summary.trees(), "tree")));
    Ok(())
}

pub fn run_unmerge(args: UnmergeArgs, report: &Report) -> Result<()> {
    let mut job = Job::new(&args.input, report)?;
    let mut output = job.open_pgn(&args.output)?;
    job.scan.unmerge(&mut output, report)?;
    output.finish()
}
