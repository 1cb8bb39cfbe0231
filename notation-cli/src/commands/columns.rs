//! `notation columns`

use std::io::Write;

use anyhow::Result;
use serde_json::json;

use crate::columns::{BUILT_IN, BuiltIn, Field, Kind};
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
        BUILT_IN.iter().try_for_each(|column| writeln!(output, "{}", to_json(column)))?;
        return output.finish();
    }
    for (heading, per) in [("PER GAME", "game"), ("PER MOVE", "move")] {
        writeln!(output, "{heading:18} {:16} {:7} MEANING", "TYPE", "WORK")?;
        for column in BUILT_IN.iter().filter(|column| unit(column) == per) {
            let values = choices(column).map(|words| format!(" ({})", words.join(", "))).unwrap_or_default();
            let BuiltIn { name, kind, needs, about, .. } = column;
            writeln!(output, "{name:18} {kind:16} {:7} {about}{values}", needs.depth())?;
        }
        writeln!(output)?;
    }
    writeln!(output, "{FOOTER}")?;
    output.finish()
}

fn to_json(column: &BuiltIn) -> serde_json::Value {
    json!({
        "name": column.name,
        "per": unit(column),
        "type": column.kind.to_string(),
        "values": choices(column),
        "work": column.needs.depth(),
        "description": column.about,
    })
}

fn unit(column: &BuiltIn) -> &'static str {
    if matches!(column.field, Field::Move(_)) { "move" } else { "game" }
}

fn choices(column: &BuiltIn) -> Option<&'static [&'static str]> {
    if let Kind::Choice(words) = column.kind { Some(words) } else { None }
}
