//! `notation stats`

mod json;
mod text;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use notation_core::collection::{Score, Statistics, Summary};
use notation_core::{Color, same_name};

use crate::columns::{Kind, Value};
use crate::input::Input;
use crate::output::Destination;
use crate::report::Report;
use crate::scan::Scan;

const EXAMPLES: &str = "\
Examples:
  notation stats games.pgn
  notation stats games.pgn --by player
  notation stats games.pgn --by year --json";

const USUAL_TOP: usize = 10;

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// Print White's score for each value of a column; with `player`, each player's own score
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,

    /// List only the N players, openings or values with the most games [default: 10; all with --by]
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    output: Destination,

    #[command(flatten)]
    input: Input,
}

/// A row of a score table.
struct Group {
    value: serde_json::Value,
    score: Score,
}

/// Whose results a table holds.
#[derive(Clone, Copy)]
enum Side {
    White,
    Player,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let mut scan = Scan::new(&args.input, report)?;
    let mut output = scan.open_output(&args.output)?;
    let printed = if let Some(by) = &args.by {
        let top = args.top.unwrap_or(usize::MAX);
        let (groups, side) = if same_name(by, "player") {
            (named_groups(statistics(&mut scan)?.players(), top), Side::Player)
        } else {
            (column_groups(&mut scan, by, top)?, Side::White)
        };
        if args.json { json::table(by, &groups, side)? } else { text::table(by, &groups, side) }
    } else {
        let (statistics, top) = (statistics(&mut scan)?, args.top.unwrap_or(USUAL_TOP));
        if args.json { json::overview(&statistics, top)? } else { text::overview(&statistics, top) }
    };
    output.write_all(printed.as_bytes())?;
    output.finish()
}

fn statistics(scan: &mut Scan<'_>) -> Result<Statistics> {
    let (book, mut statistics) = (scan.plan().book(), Statistics::new());
    scan.run(
        move |row, _| match (Summary::from_record(row.record())?, &book) {
            (summary, Some(book)) => Ok(summary.with_opening(book.classify(row.record())?)),
            (summary, None) => Ok(summary),
        },
        |_, summary| {
            statistics.add(summary);
            Ok(())
        },
    )?;
    Ok(statistics)
}

fn named_groups(ranked: Vec<(&str, Score)>, top: usize) -> Vec<Group> {
    ranked.into_iter().take(top).map(|(name, score)| Group { value: name.into(), score }).collect()
}

/// Text goes from the most games down; numbers, dates and the like keep their own order.
fn column_groups(scan: &mut Scan<'_>, name: &str, top: usize) -> Result<Vec<Group>> {
    let column = scan.column(name)?;
    let is_ranked = column.kind() == Kind::Text;
    let mut groups = BTreeMap::<Vec<u8>, Group>::new();
    scan.run(
        move |row, key| {
            row.append_key(&column, false, key)?;
            let value = match row.get(&column)? {
                Value::Null => serde_json::Value::Null,
                Value::Bool(truth) => truth.into(),
                Value::Int(number) => number.into(),
                other => other.to_string().into(),
            };
            Ok((value, row.record().outcome()))
        },
        |key, (value, outcome)| {
            let group = groups.entry(key.to_owned()).or_insert(Group { value, score: Score::new() });
            group.score.add(outcome, Color::White);
            Ok(())
        },
    )?;
    let mut groups: Vec<_> = groups.into_values().enumerate().collect();
    groups.sort_by_key(|(_, group)| Reverse(group.score.games()));
    groups.truncate(top);
    if !is_ranked {
        groups.sort_unstable_by_key(|&(place, _)| place);
    }
    Ok(groups.into_iter().map(|(_, group)| group).collect())
}
