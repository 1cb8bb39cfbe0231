//! `notation analyse`

use std::io::Write;

use notation_core::{Code, Copier, Diagnostic, Game};
use notation_engine::{is_analysed, is_solved, plies_to_analyse};
use notation_table::__private::{plural, shown};
use notation_table::{Decoding, Keep, Row};

use crate::context::Context;
use crate::engines::{EngineRun, Piece, Task};
use crate::error::Result;
use crate::guard::{holds_all_of_game, left_alone};
use crate::job::Job;
use crate::options::{Destination, EngineChoice, Input};
use crate::report::{Counts, Report};

const EXAMPLES: &str = "\
Examples:
  notation analyse games.pgn -o annotated.pgn
  notation analyse games.pgn --nodes 100000 --engine-option Hash=256 --player 'Ash, Mira' -o mine.pgn
  notation analyse annotated.pgn -o annotated.pgn
  notation analyse suite.epd --time 0.5 -o answers.epd";

/// Annotate games with an engine, or run a test suite of positions
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES, alias = "analyze")]
pub struct Analyse {
    /// Where the result goes.
    #[command(flatten)]
    pub destination: Destination,

    /// The engine.
    #[command(flatten)]
    pub engine: EngineChoice,

    /// The games to read.
    #[command(flatten)]
    pub input: Input,
}

/// What became of a game or a position.
struct Analysed {
    /// `None` if it was analysed already, and is copied.
    text: Option<String>,
    /// Whether the engine passed the position's test, if it has one.
    is_solved: Option<bool>,
}

#[derive(Default)]
struct Totals {
    analysed: u64,
    skipped: u64,
    tests: u64,
    solved: u64,
}

impl Analyse {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        let mut job = Job::of(&self.input)?;
        let (mut output, replaced) = context.create_for_additions(&job, &self.destination, &self.input)?;
        // An input that is replaced keeps the games that are not selected.
        let keep = if replaced.is_some() || job.scan.query().selects_all() { Keep::Text } else { Keep::Nothing };
        let is_proved = replaced.is_some() && !self.destination.overwrite;
        let run = EngineRun::measure(&mut job, context, keep, move |row: &mut Row<'_>, text: &mut Vec<u8>| {
            prepare(row, text, is_proved)
        })?;
        // The guard would refuse these too, but only after hours of work.
        match replaced.filter(|_| is_proved) {
            Some(path) if run.measured.is_incomplete() => {
                return Err(left_alone(path, "an input cannot be read to its end"));
            }
            Some(path) if run.measured.decoding() != Decoding::Utf8 => return Err(left_alone(path, "it is not UTF-8")),
            _ => {}
        }

        let (mut copier, mut totals) = (Copier::new(), Totals::default());
        let undone = run.run(&mut job, (&self.engine, &self.input), context, |piece| {
            match piece {
                Piece::Unprocessed(kind, bytes) => kind.copy(bytes, &mut copier, &mut output)?,
                Piece::Game(original, result) => {
                    result.iter().for_each(|result| totals.add(result));
                    let text = result.and_then(|result| result.text);
                    copier.write(text.as_ref().map_or(original, |text| text.as_bytes()), &mut output)?;
                    // Whoever reads a pipe gets each game when it is done.
                    if text.is_some() && self.destination.file().is_none() {
                        output.flush()?;
                    }
                }
            }
            Ok(())
        })?;
        context.finish(Some(&job), output)?;
        context.note(totals.in_words());
        if undone > 0 {
            let file = self.destination.file().map_or("the output".into(), shown);
            context.note(format_args!(
                "stopped with {undone} to go, copied as they were; to go on, analyse {file} onto itself"
            ));
        }
        let Totals { analysed, skipped, tests, solved, .. } = totals;
        let counts =
            [("analysed", analysed), ("skipped", skipped), ("undone", undone), ("tests", tests), ("solved", solved)];
        Ok(Report::new(Counts(counts.into())))
    }
}

/// Appends the game as it is. With `is_proved`, a new text that would not hold all of it is an error.
fn prepare(row: &mut Row<'_>, text: &mut Vec<u8>, is_proved: bool) -> Result<Task<Analysed>, Diagnostic> {
    let record = row.record();
    text.extend_from_slice(record.text().as_bytes());
    let original = is_proved.then(|| record.text().to_owned());
    let analysed =
        move |text: String, is_solved| match original.as_ref().is_none_or(|old| holds_all_of_game(old, &text)) {
            true => Ok(Analysed { text: Some(text), is_solved }),
            false => Err(Diagnostic::new(
                Code::BadValue,
                "it is left as it was, since rewriting it would change some of its text",
            )
            .with_hint("see `check`, or write to another file")
            .into()),
        };
    if record.is_position() {
        let mut line = record.to_epd()?;
        let is_solved = is_solved(&line).map_err(|error| error.placed_as(&record.error(Code::BadValue, "")))?;
        if is_analysed(&line) || line.position().count_legal_moves() == 0 {
            return Ok(Task::Done(Analysed { text: None, is_solved }));
        }
        return Ok(Task::for_engine(1, move |engine, limit, _| {
            let is_solved = engine.run_test(&mut line, limit)?;
            analysed(line.to_string(), is_solved)
        }));
    }
    let mut game: Game = record.to_game()?;
    Ok(match plies_to_analyse(&game) {
        0 => Task::Done(Analysed { text: None, is_solved: None }),
        plies => Task::for_engine(plies, move |engine, limit, progress| {
            engine.annotate(&mut game, limit, progress)?;
            analysed(game.to_string().trim_end().into(), None)
        }),
    })
}

impl Totals {
    fn add(&mut self, result: &Analysed) {
        *if result.text.is_some() { &mut self.analysed } else { &mut self.skipped } += 1;
        self.tests += u64::from(result.is_solved.is_some());
        self.solved += u64::from(result.is_solved == Some(true));
    }

    fn in_words(&self) -> String {
        let mut words = format!("analysed {}", plural(self.analysed, if self.tests > 0 { "position" } else { "game" }));
        if self.skipped > 0 {
            words += &format!(", and skipped {} with nothing left to analyse", self.skipped);
        }
        if self.tests > 0 {
            words += &format!("; solved {} of {}", self.solved, self.tests);
        }
        words
    }
}
