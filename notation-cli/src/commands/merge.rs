//! `notation merge` and `notation unmerge`

use std::io::{self, Write};

use anyhow::{Result, bail};
use notation_core::collection::{Merger, unmerge};
use notation_core::{Copier, Game, MainLine};
use notation_table::{Event, Keep, Scan, Unprocessed};

use crate::input::Input;
use crate::job::Job;
use crate::output::{Destination, Output};
use crate::report::{Report, with_flags};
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
    let mut job = Job::new(&args.input, report)?;
    let mut output = job.open_pgn(&args.output)?;
    let (mut merger, mut games) = (args.plies.into_iter().fold(Merger::new(), Merger::max_plies), 0);
    for_each_game(&mut job.scan, report, &mut output, |game, _, _| {
        merger.add(game);
        games += 1;
        Ok(())
    })?;
    let trees = merger.finish();
    let summary = format!("{} merged into {}", plural(games, "game"), plural(trees.len() as u64, "tree"));
    for tree in trees {
        let text = tree?.to_string();
        let mut reader = args.input.limits().from_reader(text.as_bytes());
        if let Some(Err(error)) = reader.next_record().map(|record| MainLine::new().read(&record?)) {
            let error = with_flags(error);
            let advice = error.hint().map(|hint| format!(", or {hint}")).unwrap_or_default();
            bail!("the merged tree could not be read back: {}; shorten it with --plies{advice}", error.message());
        }
        output.write_all(text.as_bytes())?;
    }
    output.finish()?;
    report.note(summary);
    Ok(())
}

pub fn run_unmerge(args: UnmergeArgs, report: &Report) -> Result<()> {
    let mut job = Job::new(&args.input, report)?;
    let mut output = job.open_pgn(&args.output)?;
    // The lines are written one by one, since together they can be far larger than their tree.
    for_each_game(&mut job.scan, report, &mut output, |tree, copier, output| {
        unmerge(tree).try_for_each(|line| copier.write(line.to_string().trim_end().as_bytes(), output))
    })?;
    output.finish()
}

/// Visits the selected games, and copies the `%` and `;` lines between them, which are somebody's notes.
fn for_each_game(
    scan: &mut Scan,
    mut report: &Report,
    output: &mut Output,
    mut visit: impl FnMut(&Game, &mut Copier, &mut Output) -> io::Result<()>,
) -> Result<()> {
    let mut copier = Copier::new();
    scan.run(
        Keep::Text,
        |row, _| row.record().to_game(),
        |event| {
            match event {
                Event::Game(_, game) => visit(&game, &mut copier, output)?,
                Event::Unprocessed(Unprocessed::Text, line @ [b'%' | b';', ..]) => copier.write_text(line, output)?,
                other => other.report_to(&mut report)?,
            }
            Ok(())
        },
    )
}
