//! `notation filter`

use crate::context::Context;
use crate::error::Result;
use crate::guard::Content;
use crate::job::Job;
use crate::options::{Destination, Input};
use crate::report::{Counts, Report};

const EXAMPLES: &str = "\
Examples:
  notation filter games.pgn --where 'min_elo >= 2200 and speed == \"blitz\"' -o strong.pgn
  notation filter games.pgn --player Morphy
  notation filter games.pgn --line '1. e4 c5 2. Nf3'
  notation filter games.pgn --material 'KRP*-KRP*' -o rook-endings.pgn";

/// Copy the games that match, byte for byte
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES)]
pub struct Filter {
    /// Where the result goes.
    #[command(flatten)]
    pub destination: Destination,

    /// The games to read.
    #[command(flatten)]
    pub input: Input,
}

impl Filter {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        let mut job = Job::of(&self.input)?;
        let mut output = context.create(Some(&job), &self.destination, Content::Games)?;
        let games = job.start(context)?.copy(&mut output, context)?;
        context.finish(Some(&job), output)?;
        Ok(Report::new(Counts(vec![("games", games)])))
    }
}
