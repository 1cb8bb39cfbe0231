//! `notation sort`

use anyhow::{Context, Result};

use super::shelf::{FREE_TEXT, Spilling, Unshelver, open_for_all, shelve};
use crate::columns::Row;
use crate::input::Input;
use crate::output::Destination;
use crate::report::Report;
use crate::scan::Scan;

const EXAMPLES: &str = "\
Examples:
  notation sort games.pgn --by date,round -o sorted.pgn
  notation sort games.pgn --by min_elo:desc";

/// No key of a column begins with this, so broken games come last.
const BROKEN: &[u8] = &[u8::MAX];

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// The columns to sort by, each followed by :desc if the greatest comes first. Unknown values
    /// come last, and equal games keep their order
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', required = true, value_parser = parse_order)]
    by: Vec<(String, bool)>,

    #[command(flatten)]
    output: Destination,

    #[command(flatten)]
    spilling: Spilling,

    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let mut scan = Scan::new(&args.input, report)?;
    let columns = args.by.iter().map(|(name, descending)| Ok((scan.column(name)?, *descending)));
    let columns = columns.collect::<Result<Vec<_>>>()?;
    let mut output = open_for_all(&mut scan, &args.output, &args.input)?;
    let mut sorter = args.spilling.sorter();
    let key = move |row: &mut Row<'_>, key: &mut Vec<u8>| {
        columns.iter().try_for_each(|(column, descending)| row.append_key(column, *descending, key))
    };
    let has_text = shelve(&mut scan, report, key, |game, made| {
        sorter.push(made.map_or(BROKEN, |(key, ())| key), game).context("cannot set the games aside")
    })?;
    scan.spare_input(&args.output, has_text.then_some(FREE_TEXT))?;

    let (mut sorted, mut unshelver) = (sorter.finish().context("cannot set the games aside")?, Unshelver::default());
    while let Some((_, game)) = sorted.next_item().transpose()? {
        unshelver.write(game, &mut output)?;
    }
    scan.finish(output)
}

/// A column's name, and whether it descends.
fn parse_order(text: &str) -> Result<(String, bool), String> {
    match text.trim().rsplit_once(':') {
        _ if text.trim().starts_with('-') => Err("for the greatest first, write the column like date:desc".into()),
        Some((name, "desc")) => Ok((name.into(), true)),
        Some((name, "asc")) => Ok((name.into(), false)),
        Some((name, _)) if name != "tag" => Err("only :asc or :desc may follow a column".into()),
        _ => Ok((text.into(), false)),
    }
}
