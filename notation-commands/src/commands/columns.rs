//! `notation columns`

use notation_table::{BuiltIn, ColumnType, Per, Report as _, ReportTable};

use crate::context::Context;
use crate::error::Result;
use crate::options::ReportDestination;
use crate::report::{Printed, Report, ReportOutput};

const EXAMPLES: &str = "\
Examples:
  notation columns
  notation columns --json";

const FOOTER: &str = "\
Any other name is a tag, read as text: `opening` is Opening, and `white_title` is WhiteTitle.
`tag:Name` reaches a tag that has the name of a column.
WORK is how deep a game is read: its tags alone, its moves parsed, or its moves played.";

/// List the columns of --columns, --where and --by
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES)]
pub struct Columns {
    /// Where the report goes.
    #[command(flatten)]
    pub to: ReportDestination,
}

impl Columns {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        let mut table = ReportTable::new(["name", "per", "type", "values", "work", "description"]);
        let mut text = String::new();
        for (per, unit) in [Per::Game, Per::Move, Per::Player].map(|per| (per, per.name())) {
            let mut lines = ReportTable::new([&*format!("PER {}", unit.to_uppercase()), "TYPE", "WORK", "MEANING"]);
            for column in BuiltIn::all().iter().filter(|column| column.per() == per) {
                let (name, kind, work) = (column.name(), column.column_type().to_string(), column.work());
                let choices = if let ColumnType::Choice(words) = column.column_type() { Some(words) } else { None };
                let listed = choices.map(|words| format!(" ({})", words.join(", "))).unwrap_or_default();
                lines.push_row([name, &kind, work, &(column.description().to_owned() + &listed)].map(Into::into));
                table.push_row([
                    name.into(),
                    unit.into(),
                    kind.into(),
                    choices.into(),
                    work.into(),
                    column.description().into(),
                ]);
            }
            text += &(lines.to_text() + "\n");
        }
        ReportOutput::new(context, None, &self.to)?
            .finish(None, Report::new(Printed { table, text: text + FOOTER + "\n" }))
    }
}
