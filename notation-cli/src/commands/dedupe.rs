//! `notation dedupe`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use notation_core::collection::{Deduper, Difference, Fingerprint};
use serde::Serialize;

use super::shelf::{FREE_TEXT, SPILLING, Unshelver, leave_out, open_for_all, shelve};
use crate::columns::Row;
use crate::input::Input;
use crate::output::{Destination, Output, refuse_shared};
use crate::report::Report;
use crate::scan::Scan;
use crate::text::plural;

const EXAMPLES: &str = "\
Examples:
  notation dedupe games.pgn -o unique.pgn
  notation dedupe games.pgn -o unique.pgn --duplicates copies.pgn --report copies.jsonl";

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
    own_notes: bool,
}

/// Has no `kept_` keys, so that it cannot be taken for a removed game.
#[derive(Serialize)]
struct NearMiss<'a> {
    file: &'a str,
    game: u64,
    line: u64,
    similar_file: &'a str,
    similar_game: u64,
    similar_line: u64,
    difference: &'static str,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let main = args.output.file().unwrap_or(Path::new(STANDARD_OUTPUT));
    refuse_shared(
        [Some(main), args.duplicates.as_deref(), args.report.as_deref()],
        "--output, --duplicates and --report",
    )?;
    let mut scan = Scan::new(&args.input, report)?;
    let mut output = open_for_all(&mut scan, &args.output, &args.input)?;
    let open = |path: &PathBuf| {
        if path == Path::new(STANDARD_OUTPUT) { Ok(Output::stdout()) } else { scan.create_beside_input(path) }
    };
    let mut duplicates = args.duplicates.as_ref().map(open).transpose()?;
    let mut matches = args.report.as_ref().map(open).transpose()?;

    let mut deduper = args.temp_dir.iter().fold(Deduper::new(), Deduper::temp_dir);
    let (mut compared, mut places) = (0, Vec::new());
    let step = |row: &mut Row<'_>, _: &mut Vec<u8>| {
        let place = Place { source: row.source(), game: row.record().number(), line: row.record().line() };
        Ok((Fingerprint::from_record(row.record())?, place))
    };
    let has_text = shelve(&mut scan, report, step, |game, made| {
        let (fingerprint, place) = made.map(|(_, made)| made).unzip();
        if matches.is_some() {
            places.push(place.unwrap_or_default());
        }
        compared += u64::from(fingerprint.is_some());
        match fingerprint {
            Some(fingerprint) => deduper.push(&fingerprint, game),
            None => deduper.push_unique(game),
        }
        .context("cannot set the games aside")
    })?;
    scan.spare_input(&args.output, has_text.then_some(FREE_TEXT))?;

    let mut games = deduper.finish().context("cannot set the games aside")?;
    let (mut unique, mut copies) = (Unshelver::default(), Unshelver::default());
    let (mut removed, mut annotated) = (0, 0);
    while let Some(game) = games.next_game().transpose()? {
        let Some(kept) = game.copy_of() else {
            unique.write(game.bytes(), &mut output)?;
            if let (true, Some(matches), Some((similar, difference))) =
                (args.near_misses, &mut matches, game.near_miss_of())
            {
                write_near_miss(&scan, [places[game.index()], places[similar]], difference, matches)?;
            }
            continue;
        };
        removed += 1;
        leave_out(&mut scan, game.bytes());
        annotated += u64::from(game.has_own_notes());
        if let Some(duplicates) = &mut duplicates {
            copies.write(game.bytes(), duplicates)?;
        }
        if let Some(matches) = &mut matches {
            write_match(&scan, [places[game.index()], places[kept]], game.has_own_notes(), matches)?;
        }
    }
    if annotated > 0 && duplicates.is_none() {
        report.warning(format_args!(
            "the notes of {} differ from the kept game's; --duplicates FILE saves what is removed",
            plural(annotated, "duplicate")
        ));
        scan.spare_input(&args.output, Some("those notes"))?;
    }
    // The removed games are safe before the output can replace an input.
    duplicates.into_iter().chain(matches).try_for_each(Output::finish)?;
    scan.finish(output)?;
    report.note(format_args!("{} compared, {} removed", plural(compared, "game"), plural(removed, "duplicate")));
    Ok(())
}

fn write_near_miss(
    scan: &Scan<'_>,
    [own, similar]: [Place; 2],
    difference: Difference,
    out: &mut Output,
) -> Result<()> {
    let [file, similar_file] = [own, similar].map(|place| scan.sources()[place.source].name());
    let found = NearMiss {
        file,
        game: own.game,
        line: own.line,
        similar_file,
        similar_game: similar.game,
        similar_line: similar.line,
        difference: difference.as_str(),
    };
    Ok(writeln!(out, "{}", serde_json::to_string(&found)?)?)
}

fn write_match(scan: &Scan<'_>, [copy, kept]: [Place; 2], own_notes: bool, out: &mut Output) -> Result<()> {
    let [file, kept_file] = [copy, kept].map(|place| scan.sources()[place.source].name());
    let found = Match {
        file,
        game: copy.game,
        line: copy.line,
        kept_file,
        kept_game: kept.game,
        kept_line: kept.line,
        own_notes,
    };
    Ok(writeln!(out, "{}", serde_json::to_string(&found)?)?)
}
