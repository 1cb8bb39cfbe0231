//! `notation merge`

use notation_core::collection::Merger;
use notation_table::__private::plural;

use crate::context::Context;
use crate::error::Result;
use crate::guard::Content;
use crate::job::Job;
use crate::options::{Destination, Input};
use crate::report::{Counts, Report};

const EXAMPLES: &str = "\
Examples:
  notation merge games.pgn -o tree.pgn
  notation merge games.pgn --where 'white == \"Ash, Mira\"' --plies 16";

/// Merge games into one tree for each starting position
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES)]
pub struct Merge {
    /// End every line after N plies, counting both sides' moves
    #[arg(long, value_name = "N")]
    pub plies: Option<usize>,

    /// Leave out the tags that the games do not share, and keep a game that starts from a FEN in a tree of its own
    #[arg(long)]
    pub no_chapters: bool,

    /// Where the result goes.
    #[command(flatten)]
    pub destination: Destination,

    /// The games to read.
    #[command(flatten)]
    pub input: Input,
}

impl Merge {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        let mut job = Job::of(&self.input)?;
        let mut output = context.create(Some(&job), &self.destination, Content::Games)?;
        let merger = Merger::new().chapters(!self.no_chapters).max_plies(self.plies);
        let summary = job.start(context)?.merge(merger, &mut output, context)?;
        context.finish(Some(&job), output)?;
        let (games, trees) = (summary.games, summary.trees);
        context.note(format_args!("{} merged into {}", plural(games, "game"), plural(trees, "tree")));
        Ok(Report::new(Counts(vec![("games", games), ("trees", trees), ("conflicts", summary.conflicts)])))
    }
}
