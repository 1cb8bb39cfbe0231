//! `notation unmerge`

use crate::context::Context;
use crate::error::Result;
use crate::guard::Content;
use crate::job::Job;
use crate::options::{Destination, Input};
use crate::report::{Counts, Report};

const EXAMPLES: &str = "\
Examples:
  notation unmerge games.pgn -o lines.pgn";

/// Make a game of each line of a tree
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES)]
pub struct Unmerge {
    /// Where the result goes.
    #[command(flatten)]
    pub destination: Destination,

    /// The games to read.
    #[command(flatten)]
    pub input: Input,
}

impl Unmerge {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        let mut job = Job::of(&self.input)?;
        let mut output = context.create(Some(&job), &self.destination, Content::Games)?;
        let games = job.start(context)?.unmerge(&mut output, context)?;
        context.finish(Some(&job), output)?;
        Ok(Report::new(Counts(vec![("games", games)])))
    }
}
