//! `notation show`

use std::io::{self, IsTerminal, Write};
use std::num::NonZero;
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result, bail};
use notation_core::diagram::Diagram;
use notation_core::{Board, Code, Color, Diagnostic, Game, MainLine, Movetext, Position, Record};
use notation_table::{Event, Finding, Keep, format_extension};

use super::position_argument::read_position;
use crate::input::Input;
use crate::job::Job;
use crate::output::{Destination, Output};
use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  notation show games.pgn --game 2 --ply 12
  notation show games.pgn --flip -o board.svg
  notation show '1K1k4/1P6/8/8/8/8/r7/2R5 w - - 0 1'
  notation show '1. e4 c5 2. Nf3'";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
#[command(mut_arg("files", |files| files.value_name("FEN|MOVES|FILE").help("Files; or a FEN, an EPD line, a board or `start`, or moves, or both")))]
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
    let diagram = match Typed::from_arguments(&args.input) {
        Some(typed) if args.game.is_some() || args.ply.is_some() && typed.moves.is_empty() => {
            bail!("--game and --ply are for games, not for a FEN")
        }
        Some(typed) if typed.moves.is_empty() => typed.diagram(report).map_err(|error| report.error(error)).ok(),
        Some(typed) => {
            typed.game(report).map_err(|error| report.error(error)).ok().map(|game| at_ply(&game, &args)).transpose()?
        }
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

/// A position, moves, or a position and moves, in place of files.
struct Typed<'a> {
    position: Option<&'a str>,
    moves: String,
}

impl<'a> Typed<'a> {
    /// `None` if a file has the first argument's name, or that looks like neither a position nor moves.
    fn from_arguments(input: &'a Input) -> Option<Typed<'a>> {
        input.files.first().filter(|first| !first.exists())?;
        let arguments: Vec<_> = input.files.iter().map(|argument| argument.to_str()).collect::<Option<_>>()?;
        let is_board = |board: &str| board.matches('/').count() > 3 && !board.starts_with('/') && !board.contains('.');
        if arguments[0] == "start" || arguments[0].split_whitespace().next().is_some_and(is_board) {
            return Some(Typed { position: Some(arguments[0]), moves: arguments[1..].join(" ") });
        }
        let moves = arguments.join(" ");
        let has_move = |text: &str| text.parse::<Movetext>().is_ok_and(|movetext| !movetext.line().nodes().is_empty());
        // A wrong move further on is then reported as that, and not as a missing file.
        let opening: Vec<_> = moves.split_whitespace().take(2).collect();
        (has_move(&opening.join(" ")) || has_move(&moves)).then_some(Typed { position: None, moves })
    }

    fn start(&self, report: &Report) -> Result<Position> {
        self.position
            .filter(|&text| text != "start")
            .map_or(Ok(Position::new()), |text| read_position(text, None, report))
    }

    fn diagram(&self, report: &Report) -> Result<Diagram> {
        let text = self.position.unwrap_or_default();
        if let Ok(board) = text.parse::<Board>() {
            return Ok(Diagram::from_board(&board));
        }
        self.start(report).map(|position| Diagram::new(&position)).or_else(|error| {
            let teaching = text.parse::<Game>().ok().and_then(|game| Diagram::from_game(&game, 0));
            teaching.inspect(|_| report.warning(format_args!("{error}; it is drawn as a board alone"))).ok_or(error)
        })
    }

    fn game(&self, report: &Report) -> Result<Game> {
        let (tags, _) = Game::from_position(&self.start(report)?).into_parts();
        let game = Game::from_parts(tags, self.moves.parse()?)?;
        game.try_main_line()?;
        Ok(game)
    }
}

/// `None` if the game is broken, which has then been reported.
fn of_game(args: &Args, mut report: &Report) -> Result<Option<Diagram>> {
    let query = args.input.query()?.limit(args.input.limit.map_or(1, |limit| limit.min(1)));
    let query = args.game.into_iter().fold(query, |query, number| query.condition(format!("game == {number}")));
    let (mut job, mut found) = (Job::with_query(&args.input, query, report)?, None);
    args.output.file().map(|path| job.refuse_input(path)).transpose()?;
    job.scan.run(
        Keep::Nothing,
        |row, _| drawable(row.record()),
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
    at_ply(&game, args).map(Some)
}

/// The game, if it is played or is a teaching diagram.
fn drawable(record: &Record<'_>) -> Result<Game, Diagnostic> {
    match MainLine::new().replay(true).read(record) {
        Err(error) if error.code() == Code::BadFen => {
            record.to_game().ok().filter(|game| Diagram::from_game(game, 0).is_some()).ok_or(error)
        }
        played => played.and_then(|()| record.to_game()).and_then(|game| game.try_main_line().map(drop).map(|()| game)),
    }
}

fn at_ply(game: &Game, args: &Args) -> Result<Diagram> {
    let last = game.movetext().line().nodes().len();
    Diagram::from_game(game, args.ply.unwrap_or(last)).with_context(|| format!("the game ends at ply {last}"))
}
