//! `notation stats`

use std::io::Write;

use anyhow::{Result, bail};
use notation_table::{Format, Report as _};

use crate::input::Input;
use crate::job::Job;
use crate::output::Destination;
use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  notation stats games.pgn
  notation stats games.pgn --by player
  notation stats games.pgn --player 'Ash, Mira' --by eco
  notation stats games.pgn --by year,speed -o scores.csv";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// Print White's score for each value of these columns; with `player` among them, each player's own;
    /// with --player, --white or --black, that player's. A file named .csv or .tsv gets such a table
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    by: Vec<String>,

    /// List only the N players, openings or values with the most games [default: 10; all with --by]
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// Print one JSON object, as a file named .json gets
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    output: Destination,

    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let format = if args.json { Some(Format::Json) } else { args.output.file().and_then(Format::from_path) };
    let is_json = matches!(format, Some(Format::Json | Format::Jsonl));
    match format {
        Some(Format::Csv | Format::Tsv) if args.by.is_empty() => bail!("the overview is not one table: pass --by"),
        Some(Format::Parquet) => bail!("scores are written as text, .csv, .tsv or .json"),
        _ => {}
    }
    let mut job = Job::new(&args.input, report)?;
    let mut output = job.open_output(&args.output)?;
    let printed = if args.by.is_empty() {
        let overview = job.scan.overview(report)?.top(args.top);
        if is_json { overview.to_json() } else { overview.to_string() }
    } else {
        let table = job.scan.scores_by(&args.by, report)?.top(args.top);
        match format {
            Some(Format::Csv) => table.table().to_csv(),
            Some(Format::Tsv) => table.table().to_tsv(),
            _ if is_json => table.to_json(),
            _ => table.to_string(),
        }
    };
    output.write_all(printed.as_bytes())?;
    output.finish()
}
