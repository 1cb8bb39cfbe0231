//! `notation standings`

use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail};
use notation_core::collection::{StandingsBuilder, TieBreak};
use notation_table::{Report as _, format_extension};

use super::aliases::AliasFile;
use crate::input::Input;
use crate::job::Job;
use crate::output::Destination;
use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  notation standings games.pgn
  notation standings games.pgn --combine --crosstable
  notation standings games.pgn --tie-breaks direct_encounter,wins -o standings.csv";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// Show each result: by opponent in an all-play-all, else by round
    #[arg(long)]
    crosstable: bool,

    /// Rank ties by these, in order: sonneborn_berger, buchholz, buchholz_cut_1, direct_encounter, wins; with no names,
    /// ties share a rank [default: sonneborn_berger in an all-play-all, else buchholz]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', num_args = 0..=1)]
    tie_breaks: Option<Vec<TieBreak>>,

    /// Take all games as one event, whatever their Event tags and dates say
    #[arg(long)]
    combine: bool,

    #[command(flatten)]
    aliases: AliasFile,

    /// What to write [default: by the output's extension, else text]
    #[arg(short, long, value_name = "FORMAT")]
    to: Option<Format>,

    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,

    #[command(flatten)]
    output: Destination,

    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A table for each event
    Text,
    /// A row for each player of each event
    Csv,
    /// A list of events
    Json,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let format = args.to.or(args.json.then_some(Format::Json)).map_or_else(|| usual_format(args.output.file()), Ok)?;
    let builder =
        args.tie_breaks.into_iter().fold(StandingsBuilder::new().combine(args.combine), StandingsBuilder::tie_breaks);
    let builder = args.aliases.read(&args.output)?.into_iter().fold(builder, StandingsBuilder::aliases);
    let mut job = Job::new(&args.input, report)?;
    let mut output = job.open_output(&args.output)?;
    let standings = job.scan.standings(builder, report)?.crosstable(args.crosstable);
    match format {
        Format::Text => write!(output, "{standings}")?,
        Format::Csv => output.write_all(standings.table().to_csv().as_bytes())?,
        Format::Json => output.write_all(standings.to_json().as_bytes())?,
    }
    output.finish()?;
    // CSV has no place for them.
    for event in standings.events().iter().filter(|_| format == Format::Csv) {
        event.notes().iter().for_each(|note| report.warning(format_args!("{}: {note}", event.event().unwrap_or("?"))));
    }
    Ok(())
}

fn usual_format(file: Option<&Path>) -> Result<Format> {
    Ok(match file.and_then(format_extension).as_deref() {
        None | Some("txt") => Format::Text,
        Some("csv") => Format::Csv,
        Some("json") => Format::Json,
        Some(_) => bail!("standings are written as .txt, .csv or .json; for another name, pass --to"),
    })
}
