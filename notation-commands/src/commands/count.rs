//! `notation count`

use crate::context::Context;
use crate::error::Result;
use crate::job::Job;
use crate::options::{Input, ReportDestination};
use crate::report::{Printed, Report, ReportOutput};

const EXAMPLES: &str = "\
Examples:
  notation count games.pgn
  notation count games.pgn --where 'result == \"1-0\" and plies < 50'";

/// Count the games that match
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES)]
pub struct Count {
    /// Where the report goes.
    #[command(flatten)]
    pub to: ReportDestination,

    /// The games to read.
    #[command(flatten)]
    pub input: Input,
}

impl Count {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        let mut job = Job::of(&self.input)?;
        let output = ReportOutput::new(context, Some(&job), &self.to)?;
        let games = job.start(context)?.count(context)?;
        output.finish(Some(&job), Report::new(Printed::lines("games", [games])))
    }
}
