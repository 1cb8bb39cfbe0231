//! What a running command has around it: the front end that called it, and the files that it has touched.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

use notation_core::{Diagnostic, Severity};
use notation_table::__private::invalid;
use notation_table::{Finding, Observer, ScanProgress};

/// A front end. Any closure that takes a [`Finding`] is one, with no standard output.
pub trait Host {
    /// Something is wrong with the input.
    fn finding(&self, finding: Finding);

    /// How far the reading has come. An error stops the command.
    fn progress(&self, _progress: ScanProgress) -> io::Result<()> {
        Ok(())
    }

    /// How far the engines have come; it is called many times a second. An error stops them, and the command then
    /// keeps the games that are done and ends in good order.
    fn analysing(&self, _progress: AnalysisProgress) -> io::Result<()> {
        Ok(())
    }

    /// A closing line for a person, such as how many games were merged.
    fn note(&self, _note: &str) {}

    /// Whether it takes note of what is [`checked`](Host::checked). If not, the findings that are not shown are only counted.
    fn keeps_findings(&self) -> bool {
        false
    }

    /// `check` found this, and has also written it to its output.
    fn checked(&self, _found: &Diagnostic) {}

    /// The answer is no, though nothing is broken: `fmt --check` found a file to change.
    fn fail(&self) {}

    /// Asked just before a file takes its name. An error, as after Ctrl-C, leaves the older file.
    fn confirm(&self) -> io::Result<()> {
        Ok(())
    }

    /// Where a result goes if no file is named. With `None`, it is only given back as a report.
    fn standard_output(&self) -> Option<Box<dyn Write + '_>> {
        None
    }

    /// A path of the file that standard output leads to, if that can be told.
    fn standard_output_path(&self) -> Option<PathBuf> {
        None
    }

    /// The width of the terminal, if standard output is one.
    fn screen_width(&self) -> Option<usize> {
        None
    }

    /// Whether standard output takes colours.
    fn has_color(&self) -> bool {
        false
    }

    /// Whether only errors are wanted.
    fn is_quiet(&self) -> bool {
        false
    }

    /// An option as this front end spells it, for [`Diagnostic::name_options`].
    fn spell_option(&self, option: &str, value: Option<&str>) -> String {
        value.map_or_else(|| format!("`{option}`"), |value| format!("`{option}` as `{value}`"))
    }
}

/// How far the engines of a command have come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnalysisProgress {
    /// The work that is done, roughly in searches.
    pub done: u64,
    /// All the work.
    pub total: u64,
    /// The games that are done.
    pub games: u64,
    /// All the games that need an engine.
    pub total_games: u64,
}

impl<F: Fn(Finding)> Host for F {
    fn finding(&self, finding: Finding) {
        self(finding);
    }
}

/// One run of a command. It passes findings on to the host, and the guard opens outputs through it.
pub(crate) struct Context<'a> {
    pub host: &'a dyn Host,
    pub has_errors: Cell<bool>,
    /// The outputs that are open; `None` is standard output.
    pub unfinished: RefCell<Vec<Option<PathBuf>>>,
}

impl<'a> Context<'a> {
    pub fn new(host: &'a dyn Host) -> Context<'a> {
        Context { host, has_errors: Cell::new(false), unfinished: RefCell::default() }
    }

    pub fn error(&self, error: impl Into<Diagnostic>) {
        self.add(Finding::Error(error.into()));
    }

    pub fn warn(&self, message: impl Display) {
        self.add(Finding::Summary(invalid(message).with_severity(Severity::Warning)));
    }

    pub fn note(&self, note: impl Display) {
        self.host.note(&note.to_string());
    }

    fn add(&self, finding: Finding) {
        self.has_errors.set(self.has_errors.get() || matches!(finding, Finding::Error(_)));
        self.host.finding(finding);
    }
}

impl Observer for &Context<'_> {
    fn finding(&mut self, finding: Finding) {
        self.add(finding);
    }

    fn progress(&mut self, progress: ScanProgress) -> io::Result<()> {
        self.host.progress(progress)
    }
}
