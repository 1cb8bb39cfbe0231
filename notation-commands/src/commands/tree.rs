//! `notation tree`

use std::mem;

use notation_core::collection::TreeOptions;
use notation_core::{Position, Variant};

use crate::context::Context;
use crate::error::{Result, refusal, refusal_with};
use crate::guard::Content;
use crate::job::Job;
use crate::options::{Input, ReportDestination, Searching, Spilling, one_of};
use crate::report::{Report, ReportFormat, ReportOutput, TREE_FORMATS};

const EXAMPLES: &str = "\
Examples:
  notation tree games.pgn --line '1. e4 c5' --plies 4
  notation tree games.pgn --black 'Ash, Mira'
  notation tree games.pgn --plies 16 --min-games 2 -o book.bin";

/// Show the moves played from a position, with counts and scores
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES)]
#[command(mut_arg("position", |flag| flag.help("Start the tree at this position")))]
#[command(mut_arg("line", |flag| flag.help("Start the tree after these moves; other move orders count too")))]
#[command(mut_arg("to", |flag| flag.value_parser(one_of(TREE_FORMATS))))]
pub struct Tree {
    /// Go N plies deep, counting both sides' moves [default: 2; 20 for PGN and a book]
    #[arg(long, value_name = "N")]
    pub plies: Option<usize>,

    /// Leave out the moves that were played in fewer than N games [default: 1]
    #[arg(long, value_name = "N")]
    pub min_games: Option<u64>,

    /// Also list the N highest-rated games that had the tree's position, in text and JSON
    #[arg(long, value_name = "N")]
    pub top_games: Option<usize>,

    /// Count the games of this variant, such as atomic [default: standard chess and Chess960]
    #[arg(long, value_name = "NAME")]
    pub variant: Option<Variant>,

    /// Where the report goes.
    #[command(flatten)]
    pub to: ReportDestination,

    /// The use of memory and disk.
    #[command(flatten)]
    pub spilling: Spilling,

    /// The games to read.
    #[command(flatten)]
    pub input: Input,
}

impl Tree {
    pub(super) fn run(mut self, context: &Context<'_>) -> Result<Report> {
        let format = self.to.format(TREE_FORMATS)?;
        if format == ReportFormat::Polyglot
            && self.to.destination.file().is_none()
            && context.host.screen_width().is_some()
        {
            return Err(refusal_with("a Polyglot book is not text", "pass [[output=book.bin]]"));
        }
        if self.top_games.is_some() && !matches!(format, ReportFormat::Text | ReportFormat::Json) {
            return Err(refusal_with("this format has no place for games", "[[top_games]] needs text or [[json]]"));
        }
        let plies = self.plies.unwrap_or(format.usual_plies());
        let options = self.take_root()?.plies(plies).min_games(self.min_games).top_games(self.top_games);
        let options = options.memory(self.spilling.memory).temp_dir(self.spilling.temp_dir);
        let mut job = Job::of(&self.input)?;
        let output = ReportOutput::with(context, Some(&job), &self.to.destination, format, Content::of(format))?;
        let tree = job.start(context)?.tree(&options, context)?;
        output.finish(Some(&job), Report::of_tree(tree, self.plies.is_none().then_some(plies)))
    }

    /// Takes the position and the line away from the input, since here they select no games.
    fn take_root(&mut self) -> Result<TreeOptions> {
        let searching = &mut self.input.searching;
        let start = match (&mem::take(&mut searching.position)[..], self.variant) {
            ([], variant) => Position::start_of(variant.unwrap_or(Variant::Standard)),
            ([position], None) => position.clone(),
            ([position], Some(variant)) => {
                Position::from_variant_fen(&position.to_string(), variant).map_err(refusal)?.0
            }
            _ => return Err(refusal_with("a tree starts at one position", "give [[position]] once")),
        };
        let options = TreeOptions::new().position(&start);
        let Some(moves) = searching.line.take() else { return Ok(options) };
        options.line(&moves).map_err(Searching::bad_line)
    }
}
