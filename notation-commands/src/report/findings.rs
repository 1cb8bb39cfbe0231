//! The list that `check` writes. It can be as long as the input, so it is written as it grows.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, BufWriter, Seek, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use notation_core::{Code, Diagnostic, Mend, Record, Severity};
use notation_table::__private::plural;
use notation_table::{Finding, Observer, ReportTable, ScanProgress};
use serde::Serialize;
use tempfile::SpooledTempFile;

use super::snippet::render_snippet;
use super::{Counts, FORMATS, Report, ReportFormat};
use crate::context::Context;
use crate::error::Result;
use crate::guard::{Content, Guarded};
use crate::job::Job;
use crate::options::ReportDestination;

/// How many findings with one code are shown as text; the rest are counted.
const SHOWN_ERRORS: u64 = 20;
const SHOWN_WARNINGS: u64 = 5;

/// Warnings wait for the last error. Past this many bytes, they wait in a temporary file.
const WAITING_BYTES: usize = 1 << 20;

/// The fields of a [`Row`] that are columns of CSV.
const COLUMNS: [&str; 10] = ["file", "game", "line", "column", "severity", "code", "message", "hint", "players", "fen"];

/// Writes findings, and counts them for the summary.
pub(crate) struct FindingList<'a> {
    context: &'a Context<'a>,
    /// `None` if the findings only go to the host.
    format: Option<ReportFormat>,
    shows_all: bool,
    has_color: bool,
    checker: Checker,
    state: RefCell<State<'a>>,
}

/// Checks games on any thread. It only counts a finding that the list is sure to hide, since wording one costs far more
/// than finding it.
#[derive(Clone)]
pub(crate) struct Checker {
    /// By code, for errors and for warnings: whether the list has shown all of them that it will.
    is_full: Arc<[[AtomicBool; 2]]>,
}

/// The findings of one game.
#[derive(Default)]
pub(crate) struct Checked {
    worded: Vec<Diagnostic>,
    counted: Vec<(Severity, Code, u64)>,
}

impl Checker {
    pub fn check(&self, record: &Record<'_>, strict: bool) -> Checked {
        let mut counted = Vec::<(Severity, Code, u64)>::new();
        let worded = record.check_only(strict, |severity, code| {
            let is_full = self.is_full(severity, code).load(Ordering::Relaxed);
            match counted.iter_mut().find(|kind| (kind.0, kind.1) == (severity, code)) {
                Some((.., count)) => *count += u64::from(is_full),
                None => counted.extend(is_full.then_some((severity, code, 1))),
            }
            !is_full
        });
        Checked { worded, counted }
    }

    fn is_full(&self, severity: Severity, code: Code) -> &AtomicBool {
        &self.is_full[code as usize][usize::from(severity == Severity::Warning)]
    }
}

impl Checked {
    pub fn has_error(&self) -> bool {
        self.worded.iter().any(is_error) || self.counted.iter().any(|&(severity, ..)| severity == Severity::Error)
    }
}

impl From<Diagnostic> for Checked {
    fn from(finding: Diagnostic) -> Checked {
        Checked { worded: vec![finding], ..Checked::default() }
    }
}

struct State<'a> {
    output: Guarded<'a>,
    warnings: BufWriter<SpooledTempFile>,
    games: u64,
    broken_games: u64,
    /// Errors come first.
    counts: BTreeMap<(bool, Code), u64>,
    hidden: u64,
    /// A write that failed where no error could be returned.
    failure: Option<io::Error>,
}

#[derive(Serialize)]
struct Row<'a> {
    file: Option<&'a str>,
    game: Option<u64>,
    line: Option<u64>,
    column: Option<u64>,
    severity: &'a str,
    code: &'a str,
    message: &'a str,
    hint: Option<&'a str>,
    players: Option<&'a str>,
    fen: Option<&'a str>,
    mends: &'a [Mend],
}

impl<'a> FindingList<'a> {
    pub fn new(context: &'a Context<'a>, job: &Job, to: &ReportDestination, shows_all: bool) -> Result<Self> {
        let (format, file) = (to.format(FORMATS)?, to.destination.file());
        let content = if format == ReportFormat::Text { Content::Styled } else { Content::Other };
        let mut output = context.create(Some(job), &to.destination, content)?;
        if matches!(format, ReportFormat::Csv | ReportFormat::Tsv) {
            Report::new(ReportTable::new(COLUMNS)).write(format, &mut output)?;
        }
        let warnings = BufWriter::new(SpooledTempFile::new(WAITING_BYTES));
        let state =
            State { output, warnings, games: 0, broken_games: 0, counts: BTreeMap::new(), hidden: 0, failure: None };
        let format = (file.is_some() || context.host.standard_output().is_some()).then_some(format);
        let has_color = file.is_none() && context.host.has_color();
        let checker = Checker { is_full: Code::ALL.iter().map(|_| Default::default()).collect() };
        Ok(FindingList { context, format, shows_all, has_color, checker, state: state.into() })
    }

    pub fn checker(&self) -> Checker {
        self.checker.clone()
    }

    /// Adds the findings of one game, or one that is about no game.
    pub fn add(&self, found: &Checked, is_game: bool) -> io::Result<()> {
        let (state, host) = (&mut *self.state.borrow_mut(), self.context.host);
        let is_broken = found.has_error();
        state.games += u64::from(is_game);
        state.broken_games += u64::from(is_game && is_broken);
        if is_broken {
            host.fail();
        }
        for &(severity, code, count) in &found.counted {
            if severity == Severity::Error || !host.is_quiet() {
                *state.counts.entry((severity != Severity::Error, code)).or_default() += count;
                state.hidden += count;
            }
        }
        for finding in found.worded.iter().filter(|finding| is_error(finding) || !host.is_quiet()) {
            host.checked(finding);
            let count = state.counts.entry((!is_error(finding), finding.code())).or_default();
            *count += 1;
            let is_shown = self.shows_all
                || Finding::from(finding.clone()).concerns_whole_input()
                || *count <= if is_error(finding) { SHOWN_ERRORS } else { SHOWN_WARNINGS };
            let worded = || finding.clone().name_options(|option, value| host.spell_option(option, value));
            match self.format {
                None => {}
                Some(ReportFormat::Text) if !is_shown => {
                    state.hidden += 1;
                    self.checker
                        .is_full(finding.severity(), finding.code())
                        .store(!host.keeps_findings(), Ordering::Relaxed);
                }
                Some(ReportFormat::Text) => {
                    let text = render_snippet(&worded(), self.has_color) + "\n\n";
                    let out: &mut dyn Write = if is_error(finding) { &mut state.output } else { &mut state.warnings };
                    out.write_all(text.as_bytes())?;
                }
                Some(format) => state.output.write_all(to_row(&worded(), format)?.as_bytes())?,
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Report> {
        let (context, mut state) = (self.context, self.state.into_inner());
        state.failure.map_or(Ok(()), Err)?;
        state.warnings.rewind()?;
        io::copy(state.warnings.get_mut(), &mut state.output)?;
        context.finish(None, state.output)?;
        let mut totals = [0; 2];
        for (&(is_warning, code), &count) in &state.counts {
            totals[usize::from(is_warning)] += count;
            context.note(format_args!("{count:>7}  {}[{code}]", if is_warning { "warning" } else { "error" }));
        }
        let ([errors, warnings], games, broken) = (totals, state.games, state.broken_games);
        let found = format!("{}, {}", plural(errors, "error"), plural(warnings, "warning"));
        context.note(format_args!("{} checked, {broken} rejected: {found}", plural(games, "game")));
        if state.hidden > 0 {
            let [all, json] = ["all", "json"].map(|option| context.host.spell_option(option, None));
            context.note(format_args!("{} not shown; {all} or {json} lists all", plural(state.hidden, "finding")));
        }
        Ok(Report::new(Counts(vec![
            ("games", games),
            ("rejected", broken),
            ("errors", errors),
            ("warnings", warnings),
        ])))
    }
}

/// Lists what a scan or the import of a table finds.
impl Observer for &FindingList<'_> {
    fn finding(&mut self, finding: Finding) {
        let (Finding::Error(found) | Finding::Warning(found)) = finding else {
            return self.context.host.finding(finding);
        };
        let is_game = is_error(&found) && found.game().is_some();
        if let Err(failure) = self.add(&found.into(), is_game) {
            self.state.borrow_mut().failure.get_or_insert(failure);
        }
    }

    fn progress(&mut self, progress: ScanProgress) -> io::Result<()> {
        self.state.borrow_mut().failure.take().map_or(Ok(()), Err)?;
        self.context.host.progress(progress)
    }
}

fn is_error(finding: &Diagnostic) -> bool {
    finding.severity() == Severity::Error
}

/// A line of JSON, CSV or TSV.
fn to_row(finding: &Diagnostic, format: ReportFormat) -> io::Result<String> {
    let row = Row {
        file: finding.file(),
        game: finding.game(),
        line: finding.line(),
        column: finding.column(),
        severity: if is_error(finding) { "error" } else { "warning" },
        code: finding.code().as_str(),
        message: finding.message(),
        hint: finding.hint(),
        players: finding.players(),
        fen: finding.fen(),
        mends: finding.mends(),
    };
    if format == ReportFormat::Json {
        return Ok(serde_json::to_string(&row)? + "\n");
    }
    let (mut fields, mut table) = (serde_json::to_value(row)?, ReportTable::new(COLUMNS));
    table.push_row(COLUMNS.map(|name| fields[name].take()));
    let text = if format == ReportFormat::Csv { table.to_csv() } else { table.to_tsv() };
    Ok(text.split_once('\n').map_or("", |(_header, row)| row).to_owned())
}
