//! `notation merge` and `notation unmerge`

use std::io::Write;

use anyhow::Result;
use notation_core::WriteOptions;
use notation_core::collection::{Merger, unmerge};

use crate::input::Input;
use crate::output::Destination;
use crate::report::Report;
use crate::scan::Scan;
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
    let mut scan = Scan::new(&args.input, report)?;
    let mut output = scan.open_pgn(&args.output)?;
    let (mut merger, mut games) = (args.plies.into_iter().fold(Merger::new(), Merger::max_plies), 0);
    scan.run(
        |row, _| row.record().to_game(),
        |_, game| {
            merger.add(&game);
            games += 1;
            Ok(())
        },
    )?;
    let trees = merger.finish();
    let summary = format!("{} merged into {}", plural(games, "game"), plural(trees.len() as u64, "tree"));
    for tree in trees {
        output.write_all(tree?.to_string().as_bytes())?;
    }
    output.finish()?;
    report.note(summary);
    Ok(())
}

pub fn run_unmerge(args: UnmergeArgs, report: &Report) -> Result<()> {
    let mut scan = Scan::new(&args.input, report)?;
    let mut output = scan.open_pgn(&args.output)?;
    let mut text = Vec::new();
    // The lines are written one by one, since together they can be far larger than their tree.
    scan.run(
        |row, _| row.record().to_game(),
        |_, tree| {
            unmerge(&tree).try_for_each(|line| {
                text.clear();
                line.append_to(&WriteOptions::new(), &mut text);
                Ok(output.write_all(&text)?)
            })
        },
    )?;
    output.finish()
}
