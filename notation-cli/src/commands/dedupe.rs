//! `notation dedupe`

use std::io::Write;
use std::path::{self, PathBuf};

use anyhow::{Context, Result, bail};
use notation_core::collection::{Deduper, Fingerprint};
use serde::Serialize;

use super::shelf::{SPILLING, Unshelver, shelve, spare_cut_input};
use crate::columns::Row;
use crate::input::Input;
use crate::output::{Destination, Output};
use crate::report::Report;
use crate::scan::Scan;
use crate::text::plural;

const EXAMPLES: &str = "\
Examples:
  notation dedupe games.pgn -o unique.pgn
  notation dedupe games.pgn games.pgn -o unique.pgn --duplicates copies.pgn --report copies.jsonl";

const RULE: &str = "\
Two games are one if they have the same moves, or one is cut short; the players' names fit; the \
date, round, starting time, URL and result do not differ; and enough of them agree. The shorter the \
game, the more it takes. The copy with the most moves, and then the most notes, is kept.";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES, after_help = RULE)]
pub struct Args {
    #[command(flatten)]
    output: Destination,

    /// Copy the games that are removed to FILE
    #[arg(long, value_name = "FILE")]
    duplicates: Option<PathBuf>,

    /// Write to FILE which game was kept for each that is removed, as one JSON object a line
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,

    /// Where to hold the games meanwhile [default: the system's folder for temporary files]
    #[arg(long, value_name = "FOLDER", help_heading = SPILLING)]
    temp_dir: Option<PathBuf>,

    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, Default)]
struct Place {
    source: usize,
    game: u64,
    line: u64,
}

#[derive(Serialize)]
struct Match<'a> {
    file: &'a str,
    game: u64,
    line: u64,
    kept_file: &'a str,
    kept_game: u64,
    kept_line: u64,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    refuse_shared_paths(&args)?;
    let mut scan = Scan::new(&args.input, report)?;
    let mut output = args.output.open(args.input.threads())?;
    let open = |path: &Option<PathBuf>| path.as_ref().map(|path| scan.create_beside_input(path)).transpose();
    let (mut duplicates, mut matches) = (open(&args.duplicates)?, open(&args.report)?);

    let mut deduper = args.temp_dir.iter().fold(Deduper::new(), Deduper::temp_dir);
    let (mut compared, mut places) = (0, Vec::new());
    let step = |row: &mut Row<'_>, _: &mut Vec<u8>| {
        let place = Place { source: row.source(), game: row.record().number(), line: row.record().line() };
        Ok((Fingerprint::of(row.record())?, place))
    };
    shelve(&mut scan, report, step, |game, made| {
        let (fingerprint, place) = made.map(|(_, made)| made).unzip();
        if matches.is_some() {
            places.push(place.unwrap_or_default());
        }
        compared += u64::from(fingerprint.is_some());
        match fingerprint {
            Some(fingerprint) => deduper.push(&fingerprint, game),
            None => deduper.keep(game),
        }
        .context("cannot set the games aside")
    })?;
    spare_cut_input(&scan, &args.output)?;

    let mut games = deduper.finish().context("cannot set the games aside")?;
    let (mut unique, mut copies, mut removed) = (Unshelver::default(), Unshelver::default(), 0);
    for index in 0.. {
        let Some((game, original)) = games.next_game()? else { break };
        let Some(original) = original else {
            unique.write(game, &mut output)?;
            continue;
        };
        removed += 1;
        if let Some(duplicates) = &mut duplicates {
            copies.write(game, duplicates)?;
        }
        if let Some(matches) = &mut matches {
            write_match(&scan, places[index], places[original], matches)?;
        }
    }
    // The removed games are safe before the output can replace an input.
    duplicates.into_iter().chain(matches).chain([output]).try_for_each(Output::finish)?;
    report.note(format_args!("{} compared, {} removed", plural(compared, "game"), plural(removed, "duplicate")));
    Ok(())
}

fn refuse_shared_paths(args: &Args) -> Result<()> {
    let paths = [args.output.file(), args.duplicates.as_deref(), args.report.as_deref()].into_iter().flatten();
    let paths: Vec<_> = paths.filter_map(|path| path.canonicalize().or_else(|_| path::absolute(path)).ok()).collect();
    let is_device = |path: &PathBuf| path.exists() && !path.is_file();
    if paths.iter().enumerate().any(|(index, path)| paths[..index].contains(path) && !is_device(path)) {
        bail!("--output, --duplicates and --report each need a file of their own");
    }
    Ok(())
}

fn write_match(scan: &Scan<'_>, copy: Place, kept: Place, out: &mut Output) -> Result<()> {
    let [file, kept_file] = [copy, kept].map(|place| scan.sources()[place.source].name());
    let found = Match { file, game: copy.game, line: copy.line, kept_file, kept_game: kept.game, kept_line: kept.line };
    Ok(writeln!(out, "{}", serde_json::to_string(&found)?)?)
}
