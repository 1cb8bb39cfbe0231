//! `notation columns`

use std::io::Write;

use anyhow::Result;
use notation_table::{BuiltIn, ColumnType, Per};
use serde_json::json;

use crate::output::Output;

const EXAMPLES: &str = "\
Examples:
  notation columns
  notation columns --json";

const FOOTER: &str = "\
Any other name is a tag, read as text: `opening` is Opening, and `white_title` is WhiteTitle.
`tag:Name` reaches a tag that has the name of a column.
WORK is how deep a game is read: its tags alone, its moves parsed, or its moves played.";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut output = Output::stdout();
    if args.json {
        BuiltIn::all().iter().try_for_each(|column| writeln!(output, "{}", to_json(column)))?;
        return output.finish();
    }
    for (heading, per) in [("PER GAME", "game"), ("PER MOVE", "move")] {
        writeln!(output, "{heading:18} {:16} {:7} MEANING", "TYPE", "WORK")?;
        for column in BuiltIn::all().iter().filter(|column| unit(column) == per) {
            let values = choices(column).map(|words| format!(" ({})", words.join(", "))).unwrap_or_default();
            let (name, column_type, work) = (column.name(), column.column_type(), column.work());
            writeln!(output, "{name:18} {column_type:16} {work:7} {}{values}", column.description())?;
        }
        writeln!(output)?;
    }
    writeln!(output, "{FOOTER}")?;
    output.finish()
}

fn to_json(column: &BuiltIn) -> serde_json::Value {
    json!({
        "name": column.name(),
        "per": unit(column),
        "type": column.column_type().to_string(),
        "values": choices(column),
        "work": column.work(),
        "description": column.description(),
    })
}

fn unit(column: &BuiltIn) -> &'static str {
    if column.per() == Per::Move { "move" } else { "game" }
}

fn choices(column: &BuiltIn) -> Option<&'static [&'static str]> {
    if let ColumnType::Choice(words) = column.column_type() { Some(words) } else { None }
}
