//! Messages on standard error, and the exit status that they add up to.

mod progress;
mod snippet;

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::io::{self, Write};

use anstream::stderr;
use clap::builder::styling::{AnsiColor, Style};
use notation_core::{Diagnostic, printable};
use notation_table::{Finding, Observer, ScanProgress};

use self::progress::Progress;
pub use self::snippet::render_snippet;
use crate::text::plural;

/// How many findings about games are printed; the rest are counted.
const SHOWN_ERRORS: u64 = 50;
const SHOWN_WARNINGS: u64 = 10;

const ERROR: Style = AnsiColor::BrightRed.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// The flag for an option that a library's hint names.
pub fn flag_for(option: &str, value: Option<&str>) -> String {
    let flag = if option == "max_game_bytes" { "max-game-size".into() } else { option.replace('_', "-") };
    format!("--{flag}{}", value.map(|value| format!(" {value}")).unwrap_or_default())
}

/// Words the options that a hint names as flags.
pub fn with_flags(diagnostic: Diagnostic) -> Diagnostic {
    diagnostic.name_options(flag_for)
}

/// An error and its causes on one line.
pub fn describe(error: &anyhow::Error) -> String {
    // A diagnostic's text already holds its cause.
    let end = error.chain().position(|cause| cause.is::<Diagnostic>()).map_or(usize::MAX, |index| index + 1);
    let in_words = |cause: &(dyn std::error::Error + 'static)| match cause.downcast_ref::<Diagnostic>() {
        Some(diagnostic) => with_flags(diagnostic.clone()).to_string(),
        None => cause.to_string(),
    };
    error.chain().take(end).map(in_words).collect::<Vec<_>>().join(": ")
}

/// Where a command says what went wrong.
#[derive(Debug, Default)]
pub struct Report {
    quiet: bool,
    failed: Cell<bool>,
    errors: Cell<u64>,
    warnings: Cell<u64>,
    passages: Cell<u64>,
    non_standard: Cell<u64>,
    progress: RefCell<Progress>,
}

impl Report {
    pub fn new(quiet: bool) -> Report {
        Report { quiet, ..Report::default() }
    }

    pub fn is_quiet(&self) -> bool {
        self.quiet
    }

    /// Makes the exit status 1.
    pub fn fail(&self) {
        self.failed.set(true);
    }

    pub fn has_failed(&self) -> bool {
        self.failed.get()
    }

    /// Prints an error, and makes the exit status 1.
    pub fn error(&self, message: impl Display) {
        self.fail();
        self.print(format_args!("{ERROR}error{ERROR:#}: "), message);
    }

    pub fn warning(&self, message: impl Display) {
        if !self.quiet {
            self.print(format_args!("{WARNING}warning{WARNING:#}: "), message);
        }
    }

    /// Prints a plain line.
    pub fn note(&self, message: impl Display) {
        if !self.quiet {
            self.print("", message);
        }
    }

    /// Counts a finding, and prints it if it is among the first of its kind.
    pub fn add(&self, finding: Finding) {
        let count = |counter: &Cell<u64>| counter.replace(counter.get() + 1);
        let is_always_shown = finding.concerns_whole_input();
        match finding {
            Finding::Error(error) => {
                if is_always_shown || count(&self.errors) < SHOWN_ERRORS {
                    self.error(with_flags(error));
                }
            }
            Finding::Warning(warning) => {
                if count(&self.warnings) < SHOWN_WARNINGS {
                    self.warning(with_flags(warning));
                }
            }
            Finding::TextBetweenGames(_) => _ = count(&self.passages),
            Finding::NonStandardSyntax(_) => _ = count(&self.non_standard),
            other => other.diagnostic().into_iter().for_each(|warning| self.warning(with_flags(warning.clone()))),
        }
    }

    /// Shows a progress bar, on a terminal, at `bytes` of `total`.
    pub fn show_progress(&self, bytes: u64, total: Option<u64>, games: u64) {
        if !self.quiet {
            self.progress.borrow_mut().show(bytes, total, games);
        }
    }

    pub fn stop_progress(&self) {
        self.progress.take();
    }

    /// Runs `write`, which may print to the terminal, with the progress bar out of the way.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.progress.borrow().suspend(write)
    }

    pub fn status(&self) -> u8 {
        self.failed.get().into()
    }

    /// Prints the closing counts.
    pub fn finish(&self) -> u8 {
        self.stop_progress();
        if let hidden @ 1.. = self.errors.get().saturating_sub(SHOWN_ERRORS) {
            self.error(format_args!("{} not shown; `notation check --json` lists all", plural(hidden, "more error")));
        }
        let counts = [
            (self.warnings.get().saturating_sub(SHOWN_WARNINGS), "more warning", "not shown"),
            (self.non_standard.get(), "game", "had non-standard syntax"),
            (self.passages.get(), "passage", "of text between games"),
        ];
        let parts: Vec<_> = counts
            .iter()
            .filter(|(count, ..)| *count > 0)
            .map(|(count, noun, rest)| format!("{} {rest}", plural(*count, noun)))
            .collect();
        if !parts.is_empty() {
            self.warning(format_args!("{}; `notation check` lists each", parts.join(", ")));
        }
        self.status()
    }

    /// Says why the command could not run.
    pub fn abort(&self, error: &anyhow::Error) -> u8 {
        self.stop_progress();
        self.error(describe(error));
        2
    }

    fn print(&self, label: impl Display, message: impl Display) {
        let lines: Vec<_> = message.to_string().lines().map(printable).collect();
        // One write, so that the lines of processes that share a log stay whole.
        let text = format!("{label}{}\n", lines.join("\n"));
        // If standard error is closed, there is nowhere left to say so.
        let _ = self.suspend(|| stderr().write_all(text.as_bytes()));
    }
}

impl Observer for &Report {
    fn finding(&mut self, finding: Finding) {
        self.add(finding);
    }

    fn progress(&mut self, progress: ScanProgress) -> io::Result<()> {
        if progress.is_done() {
            self.stop_progress();
        } else {
            self.show_progress(progress.bytes(), progress.total_bytes(), progress.games());
        }
        Ok(())
    }
}
