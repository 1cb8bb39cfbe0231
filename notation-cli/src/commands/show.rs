//! `notation show`

use std::io::{self, IsTerminal, Write};
use std::num::NonZero;
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result, bail};
use notation_core::diagram::Diagram;
use notation_core::{Board, Code, Color, Diagnostic, Game, MainLine, Movetext, Position, Reader, Record, Severity};
use notation_table::{Event, Finding, Keep, format_extension};

use super::position_argument::read_position;
use crate::input::Input;
use crate::job::Job;
use crate::output::{Destination, Output};
use crate::report::{Report, with_flags};

const EXAMPLES: &str = "\
Examples:
  notation show games.pgn --game 2 --move 6...
  notation show games.pgn --flip -o board.svg
  notation show '1K1k4/1P6/8/8/8/8/r7/2R5 w - - 0 1'
  notation show '1. e4 c5 2. Nf3'";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
#[command(mut_arg("files", |files| files.value_name("FEN|MOVES|FILE").help("Files; or a FEN, an EPD line, a board or `start`, or moves, or both")))]
pub struct Args {
    /// The game with this number in its file [default: the first that is selected]
    #[arg(long, value_name = "N", conflicts_with = "invert")]
    game: Option<NonZero<u64>>,

    /// The position after N plies, counting both sides' moves; 0 is the start [default: the last that is legal]
    #[arg(long, value_name = "N")]
    ply: Option<usize>,

    /// The position after White's move N; after Black's, if it is written N... or Nb
    #[arg(long = "move", value_name = "N", value_parser = parse_move, conflicts_with = "ply")]
    after_move: Option<(u32, Color)>,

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

fn parse_move(text: &str) -> Result<(u32, Color), &'static str> {
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    match (digits.parse(), rest) {
        (Ok(number @ 1..), "" | "." | "w") => Ok((number, Color::White)),
        (Ok(number @ 1..), "..." | ".." | "…" | "b") => Ok((number, Color::Black)),
        _ => Err("write 12 for White's move, or 12... for Black's"),
    }
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let format = args.to.map_or_else(|| usual_format(args.output.file()), Ok)?;
    let diagram = match Typed::from_arguments(&args.input) {
        Some(typed)
            if args.game.is_some() || (args.ply.is_some() || args.after_move.is_some()) && typed.moves.is_empty() =>
        {
            bail!("--game, --ply and --move are for games, not for a FEN")
        }
        Some(typed) if typed.moves.is_empty() => typed.diagram(report).map_err(|error| report.error(error)).ok(),
        Some(typed) => typed
            .game(report)
            .map_err(|error| report.error(error))
            .ok()
            .map(|game| draw(game, &args, report))
            .transpose()?,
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

    fn game(&self, report: &Report) -> Result<Drawable> {
        let (tags, _) = Game::from_position(&self.start(report)?).into_parts();
        let tag_section: String = tags.iter().map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect();
        let game = self.moves.parse().and_then(|movetext| Game::from_parts(tags, movetext));
        game.and_then(|game| game.main_line().map(drop).map(|()| (game, None))).or_else(|error| {
            // A game that is read from text has mends. Its lines and columns would mean nothing here.
            let pgn = format!("{tag_section}\n{}", self.moves);
            let part = Reader::new(pgn.as_bytes()).next_record().and_then(|record| drawable(&record.ok()?).ok());
            let Some((game, Some(found))) = part else { return Err(error.into()) };
            Ok((
                game,
                Some(
                    found
                        .hint()
                        .into_iter()
                        .fold(Diagnostic::new(found.code(), found.message()), Diagnostic::with_hint),
                ),
            ))
        })
    }
}

/// A game, or the part of its main line that can be played and its error.
type Drawable = (Game, Option<Diagnostic>);

/// `None` if the game has no board to draw, which has then been reported.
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
    draw(game, args, report).map(Some)
}

/// The game, if it has a position or is a teaching diagram.
fn drawable(record: &Record<'_>) -> Result<Drawable, Diagnostic> {
    let game = match MainLine::new().replay(true).read(record) {
        Err(error) if error.code() == Code::BadFen => {
            record.to_game().ok().filter(|game| Diagram::from_game(game, 0).is_some()).ok_or(error)
        }
        played => played.and_then(|()| record.to_game()).and_then(|game| game.main_line().map(drop).map(|()| game)),
    };
    game.map(|game| (game, None)).or_else(|error| {
        let Ok(game) = record.legal_part() else { return Err(error) };
        Ok((game, record.check().into_iter().find(|found| found.severity() == Severity::Error).or(Some(error))))
    })
}

fn draw((game, error): Drawable, args: &Args, report: &Report) -> Result<Diagram> {
    let end = if error.is_some() { "can be played only to" } else { "ends at" };
    error.into_iter().for_each(|error| report.error(with_flags(error)));
    let last = game.movetext().line().nodes().len();
    let ply = match args.after_move {
        None => args.ply.unwrap_or(last),
        Some(wanted) => {
            let moves: Vec<_> = game
                .main_line()
                .into_iter()
                .flatten()
                .map(|step| (step.before().fullmove_number(), step.before().turn()))
                .collect();
            let name = |&(number, side): &(u32, Color)| {
                format!("{}'s move {number}", if side == Color::White { "White" } else { "Black" })
            };
            match (moves.iter().position(|&played| played == wanted), moves.first().zip(moves.last())) {
                (Some(index), _) => index + 1,
                (None, Some((first, _))) if wanted.0 <= first.0 && (wanted.0 < first.0 || wanted.1 == Color::White) => {
                    bail!("the game starts at {}", name(first))
                }
                (None, Some((_, last))) => bail!("the game {end} {}", name(last)),
                (None, None) => bail!("the game has no move to show"),
            }
        }
    };
    Diagram::from_game(&game, ply).with_context(|| format!("the game {end} ply {last}"))
}
