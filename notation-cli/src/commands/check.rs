//! `notation check`

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::PathBuf;

use anyhow::Result;
use notation_core::{Code, Copier, Diagnostic, Mend, Severity};
use notation_table::{Event, Finding, Keep, Unprocessed};
use serde::Serialize;
use tempfile::SpooledTempFile;

use crate::input::Input;
use crate::job::Job;
use crate::output::{Destination, Output, refuse_shared};
use crate::report::{Report, render_snippet, with_flags};
use crate::text::plural;

const EXAMPLES: &str = "\
Examples:
  notation check games.pgn
  notation check games.pgn --json --rejects broken.pgn";

/// How many findings with one code are shown as text; the rest are counted.
const SHOWN_ERRORS: u64 = 20;
const SHOWN_WARNINGS: u64 = 5;

/// Warnings wait for the last error. Past this many bytes, they wait in a temporary file.
const WAITING_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// Also demand export format and the roster's conventions, and count warnings as errors
    #[arg(long)]
    strict: bool,

    /// Print every finding, as one JSON object a line, in the order of the input
    #[arg(long)]
    json: bool,

    /// Show every finding, and not only the first few with each code
    #[arg(long)]
    all: bool,

    /// Copy the games that have an error to FILE
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,

    #[command(flatten)]
    output: Destination,

    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args, mut report: &Report) -> Result<()> {
    refuse_shared([args.output.file(), args.rejects.as_deref()], "--output and --rejects")?;
    let mut job = Job::new(&args.input, report)?;
    let mut rejects = args.rejects.as_ref().map(|path| job.create_beside_input(path)).transpose()?;
    let (strict, keeps_rejects) = (args.strict, rejects.is_some());
    let mut findings = Findings::new(&args, &job, report)?;
    let mut copier = Copier::new();
    job.scan.run(
        if keeps_rejects { Keep::Bytes } else { Keep::Nothing },
        move |row, out| {
            let found = if strict { row.record().check_strict() } else { row.record().check() };
            if keeps_rejects && found.iter().any(is_error) {
                out.extend_from_slice(row.record().bytes());
            }
            Ok(found)
        },
        |event| {
            match (event, &mut rejects) {
                (Event::Game(bytes, found), rejects) => {
                    findings.add(&found, true)?;
                    if let Some(rejects) = rejects.as_mut().filter(|_| !bytes.is_empty()) {
                        copier.write(bytes, rejects)?;
                    }
                }
                (Event::Unprocessed(Unprocessed::Broken, bytes), Some(rejects)) => copier.write(bytes, rejects)?,
                (Event::Unprocessed(Unprocessed::Oversized { is_first }, bytes), Some(rejects)) => {
                    copier.write_part(bytes, is_first, rejects)?
                }
                (Event::Finding(Finding::TextBetweenGames(text)), _) if strict => {
                    findings.add(&[text.with_severity(Severity::Error)], false)?;
                }
                (Event::Finding(Finding::TextBetweenGames(text)), _) => findings.add(&[text], false)?,
                (Event::Finding(Finding::Error(error)), _) => {
                    let is_game = error.game().is_some();
                    findings.add(&[error], is_game)?;
                }
                // The check of each game has found these already, in more detail.
                (Event::Finding(Finding::Warning(_) | Finding::NonStandardSyntax(_)), _) => {}
                (other, _) => other.report_to(&mut report)?,
            }
            anyhow::Ok(())
        },
    )?;
    rejects.map(Output::finish).transpose()?;
    findings.finish()
}

fn is_error(finding: &Diagnostic) -> bool {
    finding.severity() == Severity::Error
}

/// Prints findings, and counts them for the summary.
struct Findings<'a> {
    shows_all: bool,
    report: &'a Report,
    is_json: bool,
    /// `None` for text on standard output: an [`Output`] would take its colours for a file's escapes.
    output: Option<Output>,
    warnings: BufWriter<SpooledTempFile>,
    games: u64,
    broken_games: u64,
    counts: BTreeMap<(bool, Code), u64>,
    hidden: u64,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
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

impl<'a> Findings<'a> {
    fn new(args: &Args, job: &Job<'_>, report: &'a Report) -> Result<Findings<'a>> {
        let is_plain = args.json || args.output.file().is_some();
        Ok(Findings {
            shows_all: args.all,
            report,
            is_json: args.json,
            output: is_plain.then(|| job.open_output(&args.output)).transpose()?,
            warnings: BufWriter::new(SpooledTempFile::new(WAITING_BYTES)),
            games: 0,
            broken_games: 0,
            counts: BTreeMap::new(),
            hidden: 0,
        })
    }

    fn add(&mut self, found: &[Diagnostic], is_game: bool) -> io::Result<()> {
        let is_broken = found.iter().any(is_error);
        self.games += u64::from(is_game);
        self.broken_games += u64::from(is_game && is_broken);
        if is_broken {
            self.report.fail();
        }
        let is_quiet = self.report.is_quiet();
        for finding in found.iter().filter(|finding| is_error(finding) || !is_quiet) {
            let finding = &with_flags(finding.clone());
            let count = self.counts.entry((!is_error(finding), finding.code())).or_default();
            *count += 1;
            if let Some(output) = self.output.as_mut().filter(|_| self.is_json) {
                write_json(finding, output)?;
            } else if self.shows_all
                || Finding::from(finding.clone()).concerns_whole_input()
                || *count <= if is_error(finding) { SHOWN_ERRORS } else { SHOWN_WARNINGS }
            {
                let text = render_snippet(finding) + "\n\n";
                if is_error(finding) { self.print(&text)? } else { self.warnings.write_all(text.as_bytes())? }
            } else {
                self.hidden += 1;
            }
        }
        Ok(())
    }

    fn print(&mut self, text: &str) -> io::Result<()> {
        match &mut self.output {
            Some(output) => write!(output, "{}", anstream::adapter::strip_str(text)),
            None => self.report.suspend(|| anstream::stdout().write_all(text.as_bytes())),
        }
    }

    fn print_warnings(&mut self) -> io::Result<()> {
        self.warnings.rewind()?;
        let mut waiting = BufReader::new(std::mem::replace(self.warnings.get_mut(), SpooledTempFile::new(0)));
        let mut text = String::new();
        while waiting.read_line(&mut text)? > 0 {
            if text.ends_with("\n\n") {
                self.print(&std::mem::take(&mut text))?;
            }
        }
        self.print(&text)
    }

    fn finish(mut self) -> Result<()> {
        self.print_warnings()?;
        self.output.map(Output::finish).transpose()?;
        let mut totals = [0; 2];
        for (&(is_warning, code), &count) in &self.counts {
            totals[usize::from(is_warning)] += count;
            self.report.note(format_args!("{count:>7}  {}[{code}]", if is_warning { "warning" } else { "error" }));
        }
        let (games, broken) = (plural(self.games, "game"), self.broken_games);
        let (errors, warnings) = (plural(totals[0], "error"), plural(totals[1], "warning"));
        self.report.note(format_args!("{games} checked, {broken} rejected: {errors}, {warnings}"));
        if self.hidden > 0 {
            self.report.note(format_args!("{} not shown; --all or --json lists all", plural(self.hidden, "finding")));
        }
        Ok(())
    }
}

fn write_json(finding: &Diagnostic, output: &mut Output) -> io::Result<()> {
    let object = JsonFinding {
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
    serde_json::to_writer(&mut *output, &object)?;
    output.write_all(b"\n")
}
