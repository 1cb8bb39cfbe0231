//! `notation show`

use std::io::{self, IsTerminal, Write};
use std::num::NonZero;
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result, bail};
use notation_core::diagram::Diagram;
use notation_core::{Color, Position};
use notation_table::{Event, Finding, Keep, format_extension};

use crate::input::Input;
use crate::job::Job;
use crate::output::{Destination, Output};
use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  notation show games.pgn --game 2 --ply 12
  notation show games.pgn --flip -o board.svg
  notation show '1K1k4/1P6/8/8/8/8/r7/2R5 w - - 0 1'";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
#[command(mut_arg("files", |files| files.value_name("FEN|FILE").help("A position in quotes, `start`, or PGN files")))]
pub struct Args {
    /// The game with this number in its file [default: the first that is selected]
    #[arg(long, value_name = "N")]
    game: Option<NonZero<u64>>,

    /// The position after N plies, counting both sides' moves; 0 is the start [default: the last]
    #[arg(long, value_name = "N")]
    ply: Option<usize>,

    /// Put Black at the bottom
    #[arg(long)]
    flip: bool,

    /// How to draw [default: svg for a .svg file, color on a terminal, else text]
    #[arg(short, long, value_name = "FORMAT")]
    to: Option<Format>,

    #[command(flatten)]
    output: Destination,

    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Plain letters
    Text,
    /// Chess glyphs on coloured squares
    #[value(alias = "colour")]
    Color,
    /// A picture
    Svg,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let format = args.to.map_or_else(|| usual_format(args.output.file()), Ok)?;
    let diagram = match fen_argument(&args.input) {
        Some(_) if args.game.is_some() || args.ply.is_some() => bail!("--game and --ply are for games, not for a FEN"),
        Some(fen) => of_fen(fen, report),
        None => of_game(&args, report)?,
    };
    let Some(diagram) = diagram else { return Ok(()) };
    let diagram = diagram.seen_by(if args.flip { Color::Black } else { Color::White });
    let drawing = match format {
        Format::Text => diagram.to_string(),
        Format::Color => diagram.to_ansi(),
        Format::Svg => diagram.to_svg(),
    };
    let Some(path) = args.output.file() else {
        // An `Output` would take the colours for a file's escapes. The diagram has made its title safe.
        return Ok(AutoStream::always(io::stdout()).write_all(drawing.as_bytes())?);
    };
    let mut output = Output::create(path, 1)?;
    output.write_all(drawing.as_bytes())?;
    output.finish()
}

fn usual_format(file: Option<&Path>) -> Result<Format> {
    let has_colors = || io::stdout().is_terminal() && AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    Ok(match file.map(format_extension) {
        None if has_colors() => Format::Color,
        None | Some(None) => Format::Text,
        Some(Some(extension)) => match &*extension {
            "svg" => Format::Svg,
            "txt" => Format::Text,
            _ => bail!("a board is written as .svg or .txt; for another name, pass --to"),
        },
    })
}

/// The one argument, if no file has that name and it looks like a position.
fn fen_argument(input: &Input) -> Option<&str> {
    let [only] = &input.files[..] else { return None };
    let is_board = |board: &str| board.matches('/').count() > 3 && !board.starts_with('/') && !board.contains('.');
    let is_fen = |text: &&str| *text == "start" || text.split_whitespace().next().is_some_and(is_board);
    only.to_str().filter(is_fen).filter(|_| !only.exists())
}

fn of_fen(fen: &str, report: &Report) -> Option<Diagram> {
    if fen == "start" {
        return Some(Diagram::new(&Position::new()));
    }
    let (position, repairs) = Position::from_fen(fen).map_err(|error| report.error(error)).ok()?;
    repairs.iter().for_each(|repair| report.warning(repair));
    Some(Diagram::new(&position))
}

/// `None` if the game is broken, which has then been reported.
fn of_game(args: &Args, mut report: &Report) -> Result<Option<Diagram>> {
    let query = args.input.query()?.limit(args.input.limit.map_or(1, |limit| limit.min(1)));
    let query = args.game.into_iter().fold(query, |query, number| query.condition(format!("game == {number}")));
    let (mut job, mut found) = (Job::with_query(&args.input, query, report)?, None);
    args.output.file().map(|path| job.refuse_input(path)).transpose()?;
    job.scan.run(
        Keep::Nothing,
        |row, _| row.record().start_position().and_then(|_| row.record().to_game()),
        |event| {
            match event {
                Event::Game(_, game) => found = Some(game),
                // The games on the way to the one that was asked for do not matter.
                Event::Finding(Finding::Error(error))
                    if error.game().zip(args.game).is_some_and(|(game, wanted)| game != wanted.get()) => {}
                other => other.report_to(&mut report)?,
            }
            anyhow::Ok(())
        },
    )?;
    let game = match (found, args.game) {
        (Some(game), _) => game,
        (None, _) if report.has_failed() => return Ok(None),
        (None, Some(number)) => bail!("there is no game {number} to show"),
        (None, None) => bail!("there is no game to show"),
    };
    let last = game.movetext().line().nodes().len();
    Diagram::from_game(&game, args.ply.unwrap_or(last))
        .with_context(|| format!("the game ends at ply {last}"))
        .map(Some)
}
