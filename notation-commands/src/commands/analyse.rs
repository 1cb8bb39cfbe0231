//! `notation analyse`

use std::fmt::Display;
use std::io::Write;
use std::sync::{Arc, OnceLock};

use notation_core::{Code, Copier, Diagnostic, Epd, PieceLetters, Record};
use notation_engine::{EngineError, is_solved, plies_to_analyse};
use notation_table::__private::{plural, shown};
use notation_table::{Decoding, Keep, Row};

use crate::context::Context;
use crate::engines::{EarlierRun, EngineRun, Piece, Task, is_answered};
use crate::error::{Result, refusal_with};
use crate::guard::{holds_all_of_game, left_alone, refuse_name_for};
use crate::job::Job;
use crate::options::{Destination, EngineChoice, Input};
use crate::report::{Counts, Report};

const EXAMPLES: &str = "\
Examples:
  notation analyse games.pgn -o annotated.pgn
  notation analyse games.pgn --nodes 100000 --player 'Ash, Mira' -o mine.pgn
  notation analyse annotated.pgn -o annotated.pgn
  notation analyse suite.epd --time 0.5 -o answers.epd";

/// Annotate games with an engine, or run a test suite of positions
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES, alias = "analyze")]
#[command(mut_arg("threads", |threads| threads.help("How many engines run [default: one for each core]")))]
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

/// What decides the task of each game.
struct Plan {
    earlier: EarlierRun,
    /// Whether a new text that would not hold all of its game is an error.
    is_proved: bool,
    /// Whether the input has other piece letters than the output, so that no game can be copied.
    is_translated: bool,
    /// Known once a game has been read.
    is_epd: OnceLock<bool>,
}

/// What became of a game or a position.
struct Analysed {
    text: Text,
    /// Whether the engine passed the position's test, if it has one.
    is_solved: Option<bool>,
}

enum Text {
    New(String),
    /// From the output of a run that was stopped.
    Earlier,
    /// The input has nothing left to analyse, and is copied.
    Unchanged,
}

#[derive(Default)]
struct Totals {
    analysed: u64,
    resumed: u64,
    skipped: u64,
    tests: u64,
    solved: u64,
}

impl Analyse {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        if self.input.mover_evals {
            let advice =
                "leave [[mover_evals]] out, after `fmt` has stripped the evals if they are from the mover's side";
            return Err(refusal_with(
                "new evaluations are from White's side, and would be mixed with the others",
                advice,
            ));
        }
        let (mut job, file) = (Job::of(&self.input)?, self.destination.file());
        let (mut output, replaced) = context.create_for_additions(&job, &self.destination, &self.input)?;
        // An input that is replaced keeps the games that are not selected.
        let keep = if replaced.is_some() || job.scan.query().selects_all() { Keep::Text } else { Keep::Nothing };
        let is_proved = replaced.is_some() && !self.destination.overwrite;
        let older_output = file.filter(|_| replaced.is_none() && !self.destination.overwrite);
        let plan = Arc::new(Plan {
            earlier: older_output.map(EarlierRun::read).unwrap_or_default(),
            is_proved,
            is_translated: self.input.pieces.is_some_and(|letters| letters != PieceLetters::English),
            is_epd: OnceLock::new(),
        });
        let shared = plan.clone();
        let step = move |row: &mut Row<'_>, text: &mut Vec<u8>| shared.prepare(row.record(), text);
        let mut unheld = plan.earlier.numbers();
        let run = EngineRun::measure(&mut job, context, keep, step, |text| plan.earlier.tick_off(text, &mut unheld))?;
        if let Some((path, &is_epd)) = file.filter(|_| replaced.is_none()).zip(plan.is_epd.get()) {
            refuse_name_for(is_epd, path)?;
        }
        if let Some((path, number)) = older_output.zip(unheld.first()) {
            let path = shown(path);
            return Err(refusal_with(
                format_args!(
                    "{path} is left as it was: its game {number} is not selected, or has notes that the input lacks"
                ),
                "to go on with that file, name it as the input too; else write to another file, or pass [[overwrite]]",
            ));
        }
        // The guard would refuse these too, but only after hours of work.
        if let Some(path) = replaced.filter(|_| is_proved) {
            if run.measured.is_incomplete() {
                return Err(left_alone(path, "an input cannot be read to its end"));
            }
            if run.measured.decoding() != Decoding::Utf8 {
                return Err(left_alone(path, "it is not UTF-8"));
            }
        }

        let (mut copier, mut totals) = (Copier::new(), Totals::default());
        let undone = run.run(&mut job, (&self.engine, &self.input), context, |piece| {
            match piece {
                Piece::Unprocessed(kind, bytes) => kind.copy(bytes, &mut copier, &mut output)?,
                Piece::Game(original, result) => match result.map(|result| totals.add(result)) {
                    None | Some(Text::Unchanged | Text::Earlier) => copier.write(original, &mut output)?,
                    Some(Text::New(text)) => {
                        copier.write(text.as_bytes(), &mut output)?;
                        // Whoever reads a pipe gets each game when it is done.
                        if file.is_none() {
                            output.flush()?;
                        }
                    }
                },
            }
            Ok(())
        })?;
        context.finish(Some(&job), output)?;
        context.note(totals.in_words(&context.host.spell_option("overwrite", None)));
        if undone > 0 {
            let rest = match file {
                _ if plan.earlier.is_finished() => "which keep what analysis the older output had",
                Some(_) => "copied as they were; to go on, run the same command again",
                None => "copied as they were; to go on, analyse the output",
            };
            context.note(format_args!("stopped with {undone} to go, {rest}"));
        }
        let Totals { analysed, resumed, skipped, tests, solved } = totals;
        let counts = [("analysed", analysed), ("skipped", skipped + resumed), ("undone", undone)];
        Ok(Report::new(Counts(counts.into_iter().chain([("tests", tests), ("solved", solved)]).collect())))
    }
}

impl Plan {
    /// Appends the text that stands for the game if the engine gives it nothing.
    fn prepare(&self, record: &Record<'_>, text: &mut Vec<u8>) -> Result<Task<Analysed>, Diagnostic> {
        let (original, earlier) =
            (self.is_proved.then(|| record.text().to_owned()), self.earlier.with_analysis(record));
        let resumed = earlier.as_ref().filter(|_| self.earlier.is_unfinished);
        let mut fall_back = |written: &dyn Display, is_done: bool| match earlier.as_ref().filter(|_| !is_done) {
            Some(earlier) => text.extend_from_slice(earlier.as_bytes()),
            None if self.is_translated => text.extend_from_slice(written.to_string().trim_end().as_bytes()),
            None => text.extend_from_slice(record.text().as_bytes()),
        };
        self.is_epd.get_or_init(|| record.is_position());
        if record.is_position() {
            let mut line = record.to_epd()?;
            let verdict =
                |line: &Epd| is_solved(line).map_err(|error| error.placed_as(&record.error(Code::BadValue, "")));
            let (is_solved, is_done) = (verdict(&line)?, is_answered(&line));
            fall_back(&line, is_done);
            return Ok(match resumed {
                _ if is_done => Task::Done(Analysed { text: Text::Unchanged, is_solved }),
                Some(text) => Task::Done(Analysed { text: Text::Earlier, is_solved: verdict(&text.parse()?)? }),
                None => Task::for_engine(1, move |engine, limit, _| {
                    let is_solved = engine.run_test(&mut line, limit)?;
                    Ok(Analysed { text: in_place_of(original, line.to_string())?, is_solved })
                }),
            });
        }
        let (mut game, analysed) = (record.to_game()?, |text| Analysed { text, is_solved: None });
        let plies = plies_to_analyse(&game);
        fall_back(&game, plies == 0);
        Ok(match resumed {
            _ if plies == 0 => Task::Done(analysed(Text::Unchanged)),
            Some(_) => Task::Done(analysed(Text::Earlier)),
            None => Task::for_engine(plies, move |engine, limit, progress| {
                engine.annotate(&mut game, limit, progress)?;
                in_place_of(original, game.to_string().trim_end().into()).map(analysed)
            }),
        })
    }
}

/// One game that cannot be rewritten whole must not make the guard refuse all the others.
fn in_place_of(original: Option<String>, text: String) -> Result<Text, EngineError> {
    if original.is_some_and(|original| !holds_all_of_game(&original, &text)) {
        let error = Diagnostic::new(Code::BadValue, "it is left as it was, since rewriting it would change some text");
        return Err(error.with_hint("see `check`, or write to another file").into());
    }
    Ok(Text::New(text))
}

impl Totals {
    fn add(&mut self, Analysed { text, is_solved }: Analysed) -> Text {
        match text {
            Text::New(_) => self.analysed += 1,
            Text::Earlier => self.resumed += 1,
            Text::Unchanged => self.skipped += 1,
        }
        self.tests += u64::from(is_solved.is_some());
        self.solved += u64::from(is_solved == Some(true));
        text
    }

    /// `overwrite` is that option, as the front end spells it.
    fn in_words(&self, overwrite: &str) -> String {
        let mut words = format!("analysed {}", plural(self.analysed, if self.tests > 0 { "position" } else { "game" }));
        if self.resumed > 0 {
            words += &format!(", and kept {} from the unfinished output ({overwrite} starts afresh)", self.resumed);
        }
        if self.skipped > 0 {
            words += &format!(", and skipped {} with nothing left to analyse", self.skipped);
        }
        if self.tests > 0 {
            words += &format!("; solved {} of {}", self.solved, self.tests);
        }
        words
    }
}
