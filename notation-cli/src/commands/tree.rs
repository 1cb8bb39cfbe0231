//! `notation tree`

use std::io::{self, IsTerminal};

use anyhow::{Result, anyhow, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use notation_core::collection::TreeOptions;
use notation_core::{Position, Variant};
use notation_table::{Format, TreeFormat};

use super::spill::Spilling;
use crate::input::Input;
use crate::job::Job;
use crate::output::Destination;
use crate::report::Report;
use crate::text::shown;

const EXAMPLES: &str = "\
Examples:
  notation tree games.pgn --line '1. e4 c5' --plies 4
  notation tree games.pgn --black 'Ash, Mira'
  notation tree games.pgn --plies 16 --min-games 2 -o book.bin";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
#[command(mut_arg("position", |flag| flag.help("Start the tree at this position")))]
#[command(mut_arg("line", |flag| flag.help("Start the tree after these moves; other move orders count too")))]
pub struct Args {
    /// Go N plies deep, counting both sides' moves [default: 2; 20 for PGN and a book]
    #[arg(long, value_name = "N")]
    plies: Option<usize>,

    /// Leave out the moves that were played in fewer than N games
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_games: u64,

    /// Count the games of this variant, such as atomic [default: standard chess and Chess960]
    #[arg(long, value_name = "NAME")]
    variant: Option<Variant>,

    /// The format to write [default: by the extension of --output (.json, .pgn, .bin), else text]
    #[arg(short, long, value_name = "FORMAT", value_parser = format_parser())]
    to: Option<TreeFormat>,

    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,

    #[command(flatten)]
    output: Destination,

    #[command(flatten)]
    spilling: Spilling,

    #[command(flatten)]
    input: Input,
}

fn format_parser() -> impl TypedValueParser<Value = TreeFormat> {
    PossibleValuesParser::new(["text", "csv", "tsv", "json", "pgn", "polyglot"])
        .try_map(|name| TreeFormat::from_name(&name).ok_or("no such format"))
}

impl Args {
    fn format(&self) -> Result<TreeFormat> {
        let (asked, file) = (self.to.or(self.json.then_some(TreeFormat::Json)), self.output.file());
        match (asked.or_else(|| file.and_then(TreeFormat::from_path)), file) {
            (Some(TreeFormat::Polyglot), None) if io::stdout().is_terminal() => {
                bail!("a Polyglot book is not text; write it to a file with -o book.bin")
            }
            (None, Some(path)) if Format::from_path(path).is_some() => {
                bail!("cannot write {}: a tree is written as .txt, .csv, .json, .pgn or .bin", shown(path))
            }
            (format, _) => Ok(format.unwrap_or(TreeFormat::Text)),
        }
    }

    /// Takes `--position` and `--line` away from the input, since here they select no games.
    fn take_root(&mut self) -> Result<TreeOptions> {
        let searching = &mut self.input.searching;
        let start = match (&std::mem::take(&mut searching.position)[..], self.variant) {
            ([], variant) => Position::start_of(variant.unwrap_or(Variant::Standard)),
            ([position], None) => position.clone(),
            ([position], Some(variant)) => Position::from_variant_fen(&position.to_string(), variant)?.0,
            _ => bail!("a tree starts at one position, so give --position once"),
        };
        let options = TreeOptions::new().position(&start);
        let Some(moves) = searching.line.take() else { return Ok(options) };
        options.line(&moves).map_err(|error| anyhow!("cannot use --line: {}", error.message()))
    }
}

pub fn run(mut args: Args, report: &Report) -> Result<()> {
    let format = args.format()?;
    let options = args.take_root()?.plies(args.plies.unwrap_or(format.usual_plies())).min_games(args.min_games);
    let options = options.memory(args.spilling.memory).temp_dir(args.spilling.temp_dir.clone());
    let mut job = Job::new(&args.input, report)?;
    let mut output = job.open_output(&args.output)?;
    format.write(&job.scan.tree(&options, report)?, &mut output)?;
    output.finish()
}
