//! `notation stats`

use crate::context::Context;
use crate::error::Result;
use crate::job::Job;
use crate::options::{Input, ReportDestination, trimmed};
use crate::report::{Report, ReportOutput};

const EXAMPLES: &str = "\
Examples:
  notation stats games.pgn
  notation stats games.pgn --by player
  notation stats games.pgn --player 'Ash, Mira' --by eco
  notation stats games.pgn --player 'Ash, Mira' --by month,side
  notation stats games.pgn --by year,speed -o scores.csv";

/// Sum up results, players, openings, ratings and lengths
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES)]
pub struct Stats {
    /// Give White's score for each value of these columns; with `player` among them, each player's own;
    /// with --player, --white or --black, that player's. A player's comes with their accuracy, if there are evaluations
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', value_parser = trimmed)]
    pub by: Vec<String>,

    /// List only the N players, openings or values with the most games [default: 10; all with --by]
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,

    /// Where the report goes.
    #[command(flatten)]
    pub to: ReportDestination,

    /// The games to read.
    #[command(flatten)]
    pub input: Input,
}

impl Stats {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        let mut job = Job::of(&self.input)?;
        let output = ReportOutput::new(context, Some(&job), &self.to)?;
        let scan = job.start(context)?;
        let report = match self.by.is_empty() {
            true => Report::new(scan.overview(context)?.top(self.top)),
            false => Report::new(scan.scores_by(&self.by, context)?.top(self.top)),
        };
        output.finish(Some(&job), report)
    }
}
