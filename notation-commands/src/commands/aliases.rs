//! `notation aliases`

use notation_table::__private::plural;
use notation_table::ReportTable;

use crate::context::Context;
use crate::error::Result;
use crate::guard::Content;
use crate::job::Job;
use crate::options::{Input, ReportDestination};
use crate::report::{FORMATS, Report, ReportOutput};

const EXAMPLES: &str = "\
Examples:
  notation aliases games.pgn -o aliases.csv
  notation fmt games.pgn --aliases aliases.csv -o renamed.pgn";

const ADVICE: &str = "\
The table is a draft: read it before you use it. A row with no name renames nobody, and its reason \
lists the players that it may be.";

/// Draft a table that gives each player's name one spelling
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES, after_help = ADVICE)]
pub struct Aliases {
    /// Where the report goes.
    #[command(flatten)]
    pub to: ReportDestination,

    /// The games to read.
    #[command(flatten)]
    pub input: Input,
}

impl Aliases {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        let (mut job, format) = (Job::of(&self.input)?, self.to.format(FORMATS)?);
        let output = ReportOutput::with(context, Some(&job), &self.to.destination, format, Content::Draft)?;
        let draft = job.start(context)?.draft_aliases(context)?;
        let (rows, doubts) = (draft.len(), draft.iter().filter(|row| row.name.is_none()).count());
        let mut table = ReportTable::new(["alias", "fide_id", "name", "games", "reason"]);
        for row in draft {
            table.push_row([
                row.alias.into(),
                row.fide_id.into(),
                row.name.into(),
                row.games.into(),
                row.reason.into(),
            ]);
        }
        let report = output.finish(Some(&job), Report::of_draft(Draft(table)))?;
        let renamed = plural((rows - doubts) as u64, "spelling");
        context.note(format_args!("{renamed} to rename, and {doubts} left for you to decide"));
        Ok(report)
    }
}

/// Its text is CSV too, so that whatever is saved can be read as a table of aliases.
struct Draft(ReportTable);

impl notation_table::Report for Draft {
    fn table(&self) -> ReportTable {
        self.0.clone()
    }

    fn to_text(&self) -> String {
        self.0.to_csv()
    }
}
