//! `notation standings`

use notation_core::collection::{StandingsBuilder, TieBreak};

use crate::context::Context;
use crate::error::Result;
use crate::guard::Content;
use crate::job::Job;
use crate::options::{Input, ReportDestination, one_of};
use crate::report::{Report, ReportFormat, ReportOutput, STANDINGS_FORMATS};

const EXAMPLES: &str = "\
Examples:
  notation standings games.pgn
  notation standings games.pgn --combine --crosstable
  notation standings games.pgn --crosstable -o standings.html
  notation standings games.pgn --tie-breaks direct_encounter,wins -o standings.csv";

/// Rank the players of each event, with tie-breaks and a crosstable
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES)]
#[command(mut_arg("to", |flag| flag.value_parser(one_of(STANDINGS_FORMATS))))]
pub struct Standings {
    /// Show each result: by opponent in an all-play-all, else by round
    #[arg(long)]
    pub crosstable: bool,

    /// Rank ties by these, in order: sonneborn_berger, buchholz, buchholz_cut_1, direct_encounter, wins; with no names,
    /// ties share a rank [default: sonneborn_berger in an all-play-all, else buchholz]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', num_args = 0..=1)]
    pub tie_breaks: Option<Vec<TieBreak>>,

    /// Take all games as one event, whatever their Event tags and dates say
    #[arg(long)]
    pub combine: bool,

    /// Where the report goes.
    #[command(flatten)]
    pub to: ReportDestination,

    /// The games to read.
    #[command(flatten)]
    pub input: Input,
}

impl Standings {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        let mut job = Job::of(&self.input)?;
        let mut builder = StandingsBuilder::new().combine(self.combine).tie_breaks(self.tie_breaks);
        if let Some(aliases) = job.scan.query().aliases() {
            builder = builder.aliases(aliases);
        }
        let format = self.to.format(STANDINGS_FORMATS)?;
        let output = ReportOutput::with(context, Some(&job), &self.to.destination, format, Content::Other)?;
        let standings = job.start(context)?.standings(builder, context)?.crosstable(self.crosstable);
        // A table has no place for the notes.
        if matches!(format, ReportFormat::Csv | ReportFormat::Tsv) {
            for event in standings.events() {
                event
                    .notes()
                    .iter()
                    .for_each(|note| context.warn(format_args!("{}: {note}", event.event().unwrap_or("?"))));
            }
        }
        output.finish(Some(&job), Report::of_standings(standings))
    }
}
