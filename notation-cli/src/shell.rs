//! The terminal as a command's host: messages on standard error, and the exit status that they add up to.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice, stderr};
use clap::builder::styling::{AnsiColor, Style};
use notation_commands::{AnalysisProgress, Error, Host, Tally};
use notation_core::{Diagnostic, Severity, printable};
use notation_table::{Finding, ScanProgress};

use crate::progress::Progress;
use crate::signals;

const ERROR: Style = AnsiColor::BrightRed.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

#[derive(Default)]
pub struct Shell {
    quiet: bool,
    failed: Cell<bool>,
    tally: RefCell<Tally>,
    progress: RefCell<Progress>,
}

impl Shell {
    pub fn new(quiet: bool) -> Shell {
        Shell { quiet, ..Shell::default() }
    }

    /// Prints the closing lines, and gives the exit status.
    pub fn finish(&self, outcome: Result<(), Error>) -> u8 {
        self.progress.take();
        match outcome {
            Ok(()) => self.tally.borrow().closing_lines().iter().for_each(|line| self.show(line)),
            Err(error) if error.is_closed_pipe() => {}
            Err(error) => {
                let is_in_condition = matches!(&error, Error::Refusal(error) if error.condition().is_some());
                let place = if is_in_condition { "in --where: " } else { "" };
                self.print(format_args!("{ERROR}error{ERROR:#}: {place}"), error.name_options(flag_for));
                return 2;
            }
        }
        self.failed.get().into()
    }

    fn show(&self, found: &Diagnostic) {
        let (severity, message) = (found.severity(), found.clone().name_options(flag_for));
        let style = if severity == Severity::Error { ERROR } else { WARNING };
        if severity == Severity::Error || !self.quiet {
            self.print(format_args!("{style}{severity}{style:#}: "), message);
        }
    }

    fn print(&self, label: impl Display, message: impl Display) {
        let lines: Vec<_> = message.to_string().lines().map(printable).collect();
        // One write, so that the lines of processes that share a log stay whole.
        let text = format!("{label}{}\n", lines.join("\n"));
        // If standard error is closed, there is nowhere left to say so.
        let _ = self.progress.borrow().suspend(|| stderr().write_all(text.as_bytes()));
    }
}

fn flag_for(option: &str, value: Option<&str>) -> String {
    let flag = if option == "max_game_bytes" { "max-game-size".into() } else { option.replace('_', "-") };
    format!("--{flag}{}", value.map(|value| format!(" {value}")).unwrap_or_default())
}

impl Host for Shell {
    fn finding(&self, finding: Finding) {
        if matches!(finding, Finding::Error(_)) {
            self.fail();
        }
        match &finding {
            Finding::Note(note) => self.note(note),
            Finding::Tip(tip) if io::stderr().is_terminal() => self.note(tip),
            _ => {}
        }
        if let Some(found) = self.tally.borrow_mut().add(&finding) {
            self.show(found);
        }
    }

    fn progress(&self, progress: ScanProgress) -> io::Result<()> {
        if progress.is_done {
            self.progress.take();
        } else if !self.quiet {
            self.progress.borrow_mut().show(progress.bytes, progress.total_bytes, progress.games);
        }
        Ok(())
    }

    fn analysing(&self, progress: AnalysisProgress) -> io::Result<()> {
        if !self.quiet {
            self.progress.borrow_mut().show_analysis(progress);
        }
        if signals::wants_stop() { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
    }

    fn note(&self, note: &str) {
        if !self.quiet {
            self.print("", note);
        }
    }

    fn fail(&self) {
        self.failed.set(true);
    }

    fn standard_output(&self) -> Option<Box<dyn Write + '_>> {
        let stdout = io::stdout();
        Some(if stdout.is_terminal() { Box::new(Screen(AutoStream::always(stdout), self)) } else { Box::new(stdout) })
    }

    fn standard_output_path(&self) -> Option<PathBuf> {
        Path::new("/dev/stdout").canonicalize().ok().filter(|path| path.is_file())
    }

    fn screen_width(&self) -> Option<usize> {
        let width = || terminal_size::terminal_size_of(io::stdout()).map_or(80, |(width, _)| width.0.into());
        io::stdout().is_terminal().then(width)
    }

    fn has_color(&self) -> bool {
        AutoStream::choice(&io::stdout()) != ColorChoice::Never
    }

    fn is_quiet(&self) -> bool {
        self.quiet
    }

    fn spell_option(&self, option: &str, value: Option<&str>) -> String {
        flag_for(option, value)
    }
}

/// Standard output on a terminal, where the progress bar must make way for it.
struct Screen<'a>(AutoStream<io::Stdout>, &'a Shell);

impl Write for Screen<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.progress.borrow_mut().hide();
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
