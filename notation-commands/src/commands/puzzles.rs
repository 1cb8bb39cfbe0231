//! `notation puzzles`

use std::collections::HashSet;
use std::io::Write;

use notation_core::html::{Page, PageOptions, Section};
use notation_core::{Code, Diagnostic, PieceLetters, Puzzle};
use notation_engine::plies_to_analyse;
use notation_table::__private::{plural, shown};
use notation_table::{Format, Keep, Per, QueryBuilder, Row};

use crate::context::Context;
use crate::engines::{EngineRun, Piece, Task};
use crate::error::{Result, refusal_with};
use crate::guard::{Content, has_content, left_alone};
use crate::job::Job;
use crate::options::{Destination, EngineChoice, Input, format_parser, trimmed};
use crate::report::{Counts, Report};

const EXAMPLES: &str = "\
Examples:
  notation puzzles games.pgn --player 'Birch, Tom' -o sheet.html
  notation puzzles games.pgn --nodes 1000000 -o puzzles.epd
  notation puzzles lichess.csv --rating 1000..1300 --theme fork --limit 18 -o forks.html";

const WRITABLE: &[&str] = &["pgn", "epd", "html"];
const TABLE: &str = "Lichess's puzzle table";

/// About how many searches it takes to check the chances of one game.
const SEARCHES_PER_GAME: usize = 8;

/// Make puzzles of the chances that players missed, or a sheet of ready ones
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES)]
#[command(mut_arg("threads", |threads| threads.help("How many engines run [default: one for each core]")))]
pub struct Puzzles {
    /// The format to write [default: by the extension of --output, else pgn]
    #[arg(short, long, value_name = "FORMAT", value_parser = format_parser(WRITABLE))]
    pub to: Option<Format>,

    /// Where the result goes.
    #[command(flatten)]
    pub destination: Destination,

    /// Also keep the mistakes that have several good answers, with the task to avoid the move that was played
    #[arg(long)]
    pub all_mistakes: bool,

    /// The heading of the sheet
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,

    /// How the sheet writes pieces: figurines, or the letters of en, de, fr, es, it, nl or ru [default: figurines]
    #[arg(long, value_name = "STYLE")]
    pub piece_style: Option<PieceLetters>,

    /// Only puzzles with a rating in this range, such as 1000..1300
    #[arg(long, value_name = "RANGE", value_parser = parse_range, help_heading = TABLE)]
    pub rating: Option<(u32, u32)>,

    /// Only puzzles with one of these themes, such as fork or mateIn2
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = trimmed, help_heading = TABLE)]
    pub theme: Vec<String>,

    /// The engine.
    #[command(flatten)]
    pub engine: EngineChoice,

    /// The games to read.
    #[command(flatten)]
    pub input: Input,
}

impl Puzzles {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        let (format, checks_all) = (self.format()?, self.engine.is_given());
        let mut job = Job::new(&self.input, self.query()?)?;
        let content = if format == Format::Html { Content::Other } else { Content::Games };
        let mut output = context.create(Some(&job), &self.destination, content)?;
        let options = PageOptions::new().puzzles(true).title(self.title.as_deref().or(Some("Chess puzzles")));
        let options = options.piece_style(self.piece_style.unwrap_or(PieceLetters::Figurines));
        let (mut page, mut seen, mut count) = (Page::new(&options), HashSet::new(), 0);
        let mut left_out = 0;

        let step = move |row: &mut Row<'_>, _: &mut Vec<u8>| prepare(row, checks_all);
        let run = EngineRun::measure(&mut job, context, Keep::Nothing, step, |_| {})?;
        let undone = run.run(&mut job, (&self.engine, &self.input), context, |piece| {
            let Piece::Game(_, Some(Found { mut puzzles, others, are_new })) = piece else { return Ok(()) };
            if self.all_mistakes {
                puzzles.extend(others);
                puzzles.sort_by_key(|puzzle| (puzzle.start().fullmove_number(), puzzle.start().turn() as u8));
            } else {
                left_out += others.len() as u64;
            }
            // A player who falls for one trap in many games gets one puzzle of it.
            for puzzle in puzzles.iter().filter(|puzzle| !are_new || seen.insert(puzzle.start().key())) {
                count += 1;
                match format {
                    Format::Html => page.push(Section::new(puzzle.game(), &options))?,
                    Format::Epd => writeln!(output, "{}", puzzle.to_epd())?,
                    _ => writeln!(output, "{}\n", puzzle.game().to_string().trim_end())?,
                }
            }
            Ok(())
        })?;
        if format == Format::Html {
            page.write(&mut output)?;
        }
        let summary = summary(count, left_out, undone, context);
        let older = self.destination.file().filter(|path| has_content(path) && !self.destination.overwrite);
        if let Some(path) = older.filter(|_| count == 0 || undone > 0) {
            return Err(left_alone(path, summary));
        }
        context.finish(Some(&job), output)?;
        context.note(summary);
        Ok(Report::new(Counts(vec![("puzzles", count), ("left_out", left_out), ("undone", undone)])))
    }

    fn format(&self) -> Result<Format> {
        let is_writable = |format: &Format| matches!(format, Format::Pgn | Format::Epd | Format::Html);
        let format = match (self.to, self.destination.file()) {
            (None, Some(path)) => Format::from_path(path).filter(is_writable).ok_or_else(|| {
                let advice = "end it in .pgn, .epd or .html, or pass [[to]]";
                refusal_with(format_args!("the name {} tells no format of puzzles", shown(path)), advice)
            })?,
            (to, _) => to.unwrap_or(Format::Pgn),
        };
        if format != Format::Html && (self.title.is_some() || self.piece_style.is_some()) {
            return Err(refusal_with("this is no sheet", "[[title]] and [[piece_style]] are for [[to=html]]"));
        }
        Ok(format)
    }

    /// The rows of its table are the players whose chances are looked for.
    fn query(&self) -> Result<QueryBuilder> {
        let mut query = self.input.query()?.per(Per::Player);
        if let Some((lowest, highest)) = self.rating {
            query = query.condition(format!("tag:Rating in {lowest}..{highest}"));
        }
        if let Some(theme) =
            self.theme.iter().find(|theme| theme.is_empty() || !theme.chars().all(char::is_alphanumeric))
        {
            return Err(refusal_with(
                format_args!("`{theme}` is no theme"),
                "[[theme]] takes Lichess's names, such as backRankMate",
            ));
        }
        if !self.theme.is_empty() {
            query = query.condition(format!(r#"tag:Themes matches "(?i)\b({})\b""#, self.theme.join("|")));
        }
        Ok(query)
    }
}

fn summary(puzzles: u64, left_out: u64, undone: u64, context: &Context<'_>) -> String {
    let (mut words, option) =
        (format!("made {}", plural(puzzles, "puzzle")), |name| context.host.spell_option(name, None));
    if left_out > 0 {
        let mistakes = plural(left_out, "mistake");
        words += &format!(
            ", and left out {mistakes} with no one clearly best move ({} keeps those)",
            option("all_mistakes")
        );
    } else if puzzles == 0 && undone == 0 {
        words += &format!(" (for games that are puzzles already, use `convert` with {})", option("puzzles"));
    }
    if undone > 0 {
        words += &format!("; stopped with {} to go", plural(undone, "game"));
    }
    words
}

/// The puzzles of one game.
#[derive(Default)]
struct Found {
    puzzles: Vec<Puzzle>,
    /// The mistakes that have several good answers.
    others: Vec<Puzzle>,
    /// Whether they were found in its moves. Otherwise the game itself is the puzzle.
    are_new: bool,
}

/// With `checks_all`, the engine also checks a puzzle that comes with its solution.
fn prepare(row: &mut Row<'_>, checks_all: bool) -> Result<Task<Found>, Diagnostic> {
    let (record, sides) = (row.record(), Vec::from_iter(row.sides()));
    let game = record.to_game()?;
    if record.is_position() || Puzzle::is_stated(&game) {
        let puzzle = Puzzle::new(game).map_err(|error| error.placed_as(&record.error(Code::UnsoundPuzzle, "")))?;
        let found = |puzzle| Found { puzzles: vec![puzzle], ..Found::default() };
        return Ok(match puzzle.has_solution() && !checks_all {
            true => Task::Done(found(puzzle)),
            false => Task::for_engine(2, move |engine, limit, _| engine.complete_puzzle(puzzle, limit).map(found)),
        });
    }
    if game.movetext().line().nodes().is_empty() {
        return Ok(Task::Done(Found::default()));
    }
    Ok(Task::for_engine(plies_to_analyse(&game) + SEARCHES_PER_GAME, move |engine, limit, progress| {
        let missed = engine.find_puzzles(&game, &sides, limit, progress)?;
        Ok(Found { puzzles: missed.puzzles, others: missed.others, are_new: true })
    }))
}

/// Reads `1000..1300` or `1000-1300`. Either end may be left out.
fn parse_range(text: &str) -> Result<(u32, u32), String> {
    let end = |text: &str, open| if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() };
    let ends = text.split_once("..").or(text.split_once('-')).and_then(|(low, high)| end(low, 0).zip(end(high, 9999)));
    ends.filter(|(lowest, highest)| lowest <= highest).ok_or_else(|| "write a range, like 1000..1300".into())
}
