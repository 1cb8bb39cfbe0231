//! `notation show`

use std::io::Write;
use std::num::NonZero;

use notation_core::diagram::Diagram;
use notation_core::search::Match;
use notation_core::{Color, Diagnostic, Game};
use notation_table::{Event, Finding, Keep, ReportTable, format_extension};

use super::typed::{Drawable, Typed, drawable};
use crate::context::Context;
use crate::error::{Result, refusal, refusal_with};
use crate::guard::Content;
use crate::job::Job;
use crate::options::{Destination, Input};
use crate::report::{Printed, Report};

const EXAMPLES: &str = "\
Examples:
  notation show games.pgn --game 2 --move 6...
  notation show games.pgn --flip -o board.png
  notation show games.pgn --move 2 -o opening.gif
  notation show '1K1k4/1P6/8/8/8/8/r7/2R5 w - - 0 1'
  notation show '1. e4 c5 2. Nf3'";

/// A way to draw a board.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Drawing {
    /// Plain letters
    Text,
    /// Chess glyphs on coloured squares
    #[value(alias = "colour")]
    Color,
    /// A picture that can be scaled
    Svg,
    /// A picture for chats and blogs
    Png,
    /// A moving picture of the game, up to the position
    Gif,
}

/// A position to draw, with the game and the ply that it is from.
struct Scene {
    diagram: Diagram,
    #[cfg_attr(not(feature = "pictures"), allow(dead_code))]
    game: Option<(Game, usize)>,
}

/// Draw a position in the terminal or as a picture
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES)]
#[command(mut_arg("files", |files| files.value_name("FEN|MOVES|FILE").help("Files; or a FEN, an EPD line, a board or `start`, or moves, or both")))]
pub struct Show {
    /// The game with this number in its file [default: the first that is selected]
    #[arg(long, value_name = "N", conflicts_with = "invert")]
    pub game: Option<NonZero<u64>>,

    /// The position after N plies, counting both sides' moves; 0 is the start [default: where a search of the board
    /// matched, else the last that is legal]
    #[arg(long, value_name = "N")]
    pub ply: Option<usize>,

    /// The position after White's move N; after Black's, if it is written N... or Nb
    #[arg(long = "move", value_name = "N", value_parser = parse_move, conflicts_with = "ply")]
    pub after_move: Option<(u32, Color)>,

    /// Put Black at the bottom [default: White, or the side that an Orientation tag names]
    #[arg(long)]
    pub flip: bool,

    /// How to draw [default: by the extension of --output, else color on a terminal, else text]
    #[arg(short, long, value_name = "FORMAT")]
    pub to: Option<Drawing>,

    /// Where the result goes.
    #[command(flatten)]
    pub destination: Destination,

    /// The games to read.
    #[command(flatten)]
    pub input: Input,
}

impl Show {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        let (drawing, typed) = (self.drawing(context)?, Typed::from_arguments(&self.input));
        let mut job = typed.is_none().then(|| self.job()).transpose()?;
        let is_text = !matches!(drawing, Drawing::Png | Drawing::Gif);
        let content = if is_text { Content::Styled } else { Content::Other };
        let mut output = context.create(job.as_ref(), &self.destination, content)?;
        let scene = match (&mut job, typed) {
            (Some(job), _) => {
                self.first_game(job, context)?.map(|(game, found)| self.draw(game, found, context)).transpose()?
            }
            (None, typed) => typed.map(|typed| self.draw_typed(&typed, context)).transpose()?.flatten(),
        };
        let mut table = ReportTable::new(["drawing"]);
        let Some(mut scene) = scene else { return Ok(Report::new(table)) };
        scene.diagram = self.turned(scene.diagram);
        let text = match drawing {
            Drawing::Color => scene.diagram.to_ansi(),
            Drawing::Svg => scene.diagram.to_svg(),
            // The report of a picture is the same board in letters.
            Drawing::Text | Drawing::Png | Drawing::Gif => scene.diagram.to_string(),
        };
        if is_text {
            output.write_all(text.as_bytes())?
        } else {
            self.write_picture(drawing, scene, &mut output)?
        }
        context.finish(job.as_ref(), output)?;
        table.push_row([text.as_str().into()]);
        Ok(Report::new(Printed { table, text }))
    }

    fn turned(&self, diagram: Diagram) -> Diagram {
        if self.flip { diagram.seen_by(Color::Black) } else { diagram }
    }

    #[cfg(feature = "pictures")]
    fn write_picture(&self, drawing: Drawing, scene: Scene, out: impl Write) -> Result<()> {
        Ok(match (drawing, &scene.game) {
            (Drawing::Gif, Some((game, ply))) => {
                let diagrams = Diagram::all_of_game(game).take(ply + 1);
                Diagram::write_gif(diagrams.map(|diagram| self.turned(diagram)), out)
            }
            (Drawing::Gif, None) => Diagram::write_gif([scene.diagram], out),
            _ => scene.diagram.write_png(out),
        }?)
    }

    #[cfg(not(feature = "pictures"))]
    fn write_picture(&self, _: Drawing, _: Scene, _: impl Write) -> Result<()> {
        Err(refusal_with("this build has no PNG or GIF", "turn on the feature `pictures`, or write SVG"))
    }

    fn drawing(&self, context: &Context<'_>) -> Result<Drawing> {
        let (host, file) = (context.host, self.destination.file());
        match (self.to, file.map(format_extension).as_ref().map(Option::as_deref)) {
            (Some(Drawing::Png | Drawing::Gif), None)
                if host.screen_width().is_some() || host.standard_output().is_none() =>
            {
                Err(refusal_with("a PNG or GIF is not text", "pass [[output]]"))
            }
            (Some(drawing), _) => Ok(drawing),
            (None, None) if host.has_color() && host.screen_width().is_some() => Ok(Drawing::Color),
            (None, None | Some(None | Some("txt"))) => Ok(Drawing::Text),
            (None, Some(Some("svg"))) => Ok(Drawing::Svg),
            (None, Some(Some("png"))) => Ok(Drawing::Png),
            (None, Some(Some("gif"))) => Ok(Drawing::Gif),
            _ => Err(refusal_with("a board is written as .png, .gif, .svg or .txt", "for another name, pass [[to]]")),
        }
    }

    fn job(&self) -> Result<Job> {
        let query = self.input.query()?.limit(self.input.limit.map_or(1, |limit| limit.min(1)));
        match self.game {
            Some(number) => Job::new(&self.input, query.condition(format!("game == {number}"))),
            None => Job::new(&self.input, query),
        }
    }

    /// With where a search matched it. `None` if the game has no board to draw, which has then been reported.
    fn first_game(&self, job: &mut Job, mut context: &Context<'_>) -> Result<Option<(Drawable, Option<Match>)>> {
        let search = Some(self.input.searching.to_search()?).filter(|search| !search.is_empty() && !self.input.invert);
        let mut found = None;
        job.start(context)?.run(
            Keep::Nothing,
            move |row, _| {
                Ok((drawable(row.record())?, search.as_ref().and_then(|search| search.find(row.record()).ok()?)))
            },
            |event| {
                match event {
                    Event::Game(_, game) => found = Some(game),
                    // The games on the way to the one that was asked for do not matter.
                    Event::Finding(Finding::Error(error))
                        if error.game().zip(self.game).is_some_and(|(game, wanted)| game != wanted.get()) => {}
                    other => other.report_to(&mut context)?,
                }
                Ok::<(), Diagnostic>(())
            },
        )?;
        match self.game {
            _ if found.is_some() || context.has_errors.get() => Ok(found),
            Some(number) => Err(refusal(format_args!("there is no game {number} to show"))),
            None => Err(refusal("there is no game to show")),
        }
    }

    /// `None` if the text is wrong, which has then been reported.
    fn draw_typed(&self, typed: &Typed<'_>, context: &Context<'_>) -> Result<Option<Scene>> {
        if self.game.is_some() || (self.ply.is_some() || self.after_move.is_some()) && typed.moves.is_empty() {
            return Err(refusal_with("this is a position", "[[game]], [[ply]] and [[move]] are for games"));
        }
        if typed.moves.is_empty() {
            let diagram = typed.diagram(context).map_err(|error| context.error(error)).ok();
            return Ok(diagram.map(|diagram| Scene { diagram, game: None }));
        }
        typed
            .game(context)
            .map_err(|error| context.error(error))
            .ok()
            .map(|game| self.draw(game, None, context))
            .transpose()
    }

    fn draw(&self, (game, error): Drawable, found: Option<Match>, context: &Context<'_>) -> Result<Scene> {
        let end = if error.is_some() { "can be played only to" } else { "ends at" };
        error.into_iter().for_each(|error| context.error(error));
        let last = game.movetext().line().nodes().len();
        let ply = match self.after_move {
            None => match (self.ply.or(found.as_ref().and_then(Match::ply)), found) {
                (None, Some(found)) => {
                    return Ok(Scene { diagram: Diagram::new(found.position()).title("In a variation"), game: None });
                }
                (ply, _) => ply.unwrap_or(last),
            },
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
                    (None, Some((first, _)))
                        if wanted.0 <= first.0 && (wanted.0 < first.0 || wanted.1 == Color::White) =>
                    {
                        return Err(refusal(format_args!("the game starts at {}", name(first))));
                    }
                    (None, Some((_, last))) => return Err(refusal(format_args!("the game {end} {}", name(last)))),
                    (None, None) => return Err(refusal(format_args!("the game has no move to show"))),
                }
            }
        };
        let diagram =
            Diagram::from_game(&game, ply).ok_or_else(|| refusal(format_args!("the game {end} ply {last}")))?;
        Ok(Scene { diagram, game: Some((game, ply)) })
    }
}

fn parse_move(text: &str) -> Result<(u32, Color), &'static str> {
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    match (digits.parse(), rest) {
        (Ok(number @ 1..), "" | "." | "w") => Ok((number, Color::White)),
        (Ok(number @ 1..), "..." | ".." | "…" | "b") => Ok((number, Color::Black)),
        _ => Err("write 12 for White's move, or 12... for Black's"),
    }
}
