//! `notation dedupe`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use notation_core::collection::Deduper;
use notation_table::{DedupeOutputs, Source};
use same_file::is_same_file;

use super::spill::{SPILLING, open_for_all, report_left_out};
use crate::input::Input;
use crate::job::Job;
use crate::output::{Destination, Output, refuse_shared};
use crate::report::Report;
use crate::text::{plural, shown};

const EXAMPLES: &str = "\
Examples:
  notation dedupe games.pgn -o unique.pgn
  notation dedupe games.pgn -o unique.pgn --duplicates copies.pgn --report copies.jsonl
  notation dedupe games.pgn --against unique.pgn -o new.pgn";

const RULE: &str = "\
Two games are one if they have the same moves, or one is cut short; the players' names fit; no \
date, round, time, link, id, result, time control, termination or rating on a server differs; and \
enough tags agree. The shorter the game, the more it takes. The copy with the most moves, and \
then the most notes, is kept.";

const STANDARD_OUTPUT: &str = "-";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES, after_help = RULE)]
pub struct Args {
    #[command(flatten)]
    output: Destination,

    /// Write only the games that this file or folder lacks, or has with fewer moves or notes; repeat it for several
    #[arg(long, value_name = "MASTER")]
    against: Vec<PathBuf>,

    /// Copy the games that are removed to FILE
    #[arg(long, value_name = "FILE")]
    duplicates: Option<PathBuf>,

    /// Write to FILE which game was kept for each that is removed, as one JSON object a line
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,

    /// Also list in the report the games that were kept although they resemble another, and why
    #[arg(long, requires = "report")]
    near_misses: bool,

    /// Where to hold the games meanwhile [default: the system's folder for temporary files]
    #[arg(long, value_name = "FOLDER", help_heading = SPILLING)]
    temp_dir: Option<PathBuf>,

    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let main = args.output.file().unwrap_or(Path::new(STANDARD_OUTPUT));
    refuse_shared(
        [Some(main), args.duplicates.as_deref(), args.report.as_deref()],
        "--output, --duplicates and --report",
    )?;
    let master = args.against.iter().map(|path| Source::find(path, report)).collect::<Result<Vec<_>, _>>()?.concat();
    for path in [args.output.file(), args.duplicates.as_deref(), args.report.as_deref()].into_iter().flatten() {
        let is_master = master.iter().filter_map(Source::path).any(|file| is_one_file(file, path));
        if is_master || args.against.iter().any(|folder| is_inside(folder, path)) {
            bail!("cannot write {}: it is the master, which is only read", shown(path));
        }
    }
    let mut job = Job::new(&args.input, report)?;
    let mut output = open_for_all(&mut job, &args.output)?;
    let open = |path: &PathBuf| {
        if path == Path::new(STANDARD_OUTPUT) { Ok(Output::stdout()) } else { job.create_beside_input(path) }
    };
    let mut duplicates = args.duplicates.as_ref().map(open).transpose()?;
    let mut matches = args.report.as_ref().map(open).transpose()?;

    let mut outputs = DedupeOutputs::new(&mut output).near_misses(args.near_misses);
    outputs = duplicates.iter_mut().fold(outputs, DedupeOutputs::duplicates);
    outputs = matches.iter_mut().fold(outputs, DedupeOutputs::report);
    let deduper = args.temp_dir.iter().fold(Deduper::new(), Deduper::temp_dir);
    let summary = job.scan.dedupe_against(master, deduper, outputs, report)?;
    job.refuse_loss(&args.output, report_left_out(summary.left_out(), report))?;
    let (compared, removed, annotated) = (summary.compared(), summary.removed(), summary.with_own_notes());
    if annotated > 0 && duplicates.is_none() {
        report.warning(format_args!(
            "the notes of {} differ from the kept game's; --duplicates FILE saves what is removed",
            plural(annotated, "duplicate")
        ));
        job.refuse_loss(&args.output, Some("those notes"))?;
    }
    if summary.in_master() > 0 && duplicates.is_none() {
        job.refuse_loss(&args.output, Some("any tags that the master's copies lack"))?;
    }
    // The removed games are safe before the output can replace an input.
    duplicates.into_iter().chain(matches).try_for_each(Output::finish)?;
    job.finish(output)?;
    report.note(format_args!("{} compared, {} removed", plural(compared, "game"), plural(removed, "duplicate")));
    if !args.against.is_empty() {
        let new = plural(compared - removed - summary.fuller_than_master(), "new game");
        report.note(format_args!("{} already in the master, {new}", summary.in_master()));
    }
    if let fuller @ 1.. = summary.fuller_than_master() {
        report.note(format_args!(
            "{} also kept, for moves, a result or notes that the master lacks",
            plural(fuller, "game")
        ));
    }
    Ok(())
}

fn is_inside(folder: &Path, file: &Path) -> bool {
    let parent = std::path::absolute(file).ok().and_then(|file| file.parent()?.canonicalize().ok());
    parent.zip(folder.canonicalize().ok()).is_some_and(|(parent, folder)| parent.starts_with(folder))
}

/// Opening a named pipe to compare it would wait for a writer.
fn is_one_file(one: &Path, other: &Path) -> bool {
    one.is_file() && other.is_file() && is_same_file(one, other).unwrap_or(false)
}
