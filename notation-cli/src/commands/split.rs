//! `notation split`

use std::collections::HashSet;
use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use notation_table::SplitBy;

use super::spill::{Spilling, report_left_out};
use crate::input::{Input, parse_size};
use crate::job::Job;
use crate::output::Output;
use crate::report::Report;
use crate::text::{plural, shown};

const EXAMPLES: &str = "\
Examples:
  notation split games.pgn --by event -o events
  notation split games.pgn --games 1000 -o parts";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    rule: Rule,

    /// The folder for the files, which is made if it is missing
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,

    /// Replace files that are there already
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    spilling: Spilling,

    #[command(flatten)]
    input: Input,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Rule {
    /// A file for each value of this column, named after it; with `player`, each game goes to the
    /// files of both its players
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,

    /// Numbered files of N games
    #[arg(long, value_name = "N")]
    games: Option<NonZero<usize>>,

    /// Numbered files of at most SIZE, such as 10M; a game is never cut
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    size: Option<usize>,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let mut job = Job::new(&args.input, report)?;
    let Rule { by, games, size } = args.rule;
    let by = by.map(SplitBy::Column).or(games.map(SplitBy::Games)).or(size.map(SplitBy::Bytes));
    let by = by.context("pass --by, --games or --size")?;
    let mut parts = job.scan.split(&by, args.spilling.sorter(), report)?;
    report_left_out(parts.left_out(), report);

    let paths: Vec<_> = parts.file_names().iter().map(|name| args.output.join(name)).collect();
    paths.iter().try_for_each(|path| refuse_existing(path, args.force).and_then(|()| job.refuse_input(path)))?;
    fs::create_dir_all(&args.output).with_context(|| format!("cannot make the folder {}", shown(&args.output)))?;
    for path in &paths {
        // Again, for a file system that takes two of our names for one.
        refuse_existing(path, args.force)?;
        let mut output = Output::create(path, 1)?;
        parts.write_next(&mut output)?;
        output.side_effects().iter().for_each(|effect| report.warning(effect));
        output.finish()?;
    }

    let (games, broken) = (parts.games(), parts.broken());
    let files = plural((paths.len() - usize::from(broken.is_some())) as u64, "file");
    report.note(format_args!("{} written to {files} in {}", plural(games, "game"), shown(&args.output)));
    if let Some(stale) =
        (games > 0 && !matches!(by, SplitBy::Column(_))).then(|| stale_part(&args.output, &paths)).flatten()
    {
        report.warning(format_args!(
            "{} and any like it are from an earlier run, and may repeat these games",
            shown(&stale)
        ));
    }
    if let Some(broken) = broken {
        report.note(format_args!("the broken games are in {}", shown(&paths[broken])));
    }
    Ok(())
}

/// The first numbered file in the folder that this run has not written.
fn stale_part(folder: &Path, written: &[PathBuf]) -> Option<PathBuf> {
    let written: HashSet<_> = written.iter().collect();
    let is_part = |path: &PathBuf| {
        let number = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".pgn"));
        number.is_some_and(|number| number.len() >= 3 && number.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    paths.filter(|path| is_part(path) && !written.contains(path)).min()
}

fn refuse_existing(path: &Path, force: bool) -> Result<()> {
    match path.symlink_metadata() {
        Ok(existing) if !existing.is_file() => bail!("{} exists, and is not a plain file", shown(path)),
        Ok(_) if !force => bail!("{} exists; pass --force to replace it, or name another folder", shown(path)),
        _ => Ok(()),
    }
}
