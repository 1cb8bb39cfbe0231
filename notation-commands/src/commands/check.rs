//! `notation check`

use std::path::PathBuf;

use notation_core::{Copier, Diagnostic, Severity};
use notation_table::{Event, Finding, Keep, Unprocessed};

use crate::context::Context;
use crate::error::Result;
use crate::guard::Content;
use crate::job::Job;
use crate::options::{Input, ReportDestination};
use crate::report::{FindingList, Report};

const EXAMPLES: &str = "\
Examples:
  notation check games.pgn
  notation check games.pgn --json --rejects broken.pgn";

/// Find every broken game, and say where and why
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES)]
#[command(mut_arg("json", |flag| flag.help("Print every finding, as one JSON object a line, in the order of the input")))]
pub struct Check {
    /// Also demand export format and the roster's conventions, and count warnings as errors
    #[arg(long)]
    pub strict: bool,

    /// Show every finding, and not only the first few with each code
    #[arg(long)]
    pub all: bool,

    /// Copy the games that have an error to FILE
    #[arg(long, value_name = "FILE")]
    pub rejects: Option<PathBuf>,

    /// Where the report goes.
    #[command(flatten)]
    pub to: ReportDestination,

    /// The games to read.
    #[command(flatten)]
    pub input: Input,
}

impl Check {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        let mut job = Job::of(&self.input)?;
        let list = FindingList::new(context, &job, &self.to, self.all)?;
        let rejects = self.rejects.as_ref().map(|path| self.to.destination.beside(path));
        let mut rejects = rejects.map(|to| context.create(Some(&job), &to, Content::Games)).transpose()?;
        let (strict, keeps_rejects, mut copier) = (self.strict, rejects.is_some(), Copier::new());
        let checker = list.checker();
        job.start(&list)?.run(
            if keeps_rejects { Keep::Bytes } else { Keep::Nothing },
            move |row, out| {
                let found = checker.check(row.record(), strict);
                if keeps_rejects && found.has_error() {
                    out.extend_from_slice(row.record().bytes());
                }
                Ok(found)
            },
            |event| {
                match (event, &mut rejects) {
                    (Event::Game(bytes, found), rejects) => {
                        list.add(&found, true)?;
                        if let Some(rejects) = rejects.as_mut().filter(|_| !bytes.is_empty()) {
                            copier.write(bytes, rejects)?;
                        }
                    }
                    (
                        Event::Unprocessed(kind @ (Unprocessed::Broken | Unprocessed::Oversized { .. }), bytes),
                        Some(rejects),
                    ) => {
                        kind.copy(bytes, &mut copier, rejects)?;
                    }
                    (Event::Finding(Finding::TextBetweenGames(text)), _) => {
                        let finding = if strict { text.with_severity(Severity::Error) } else { text };
                        list.add(&finding.into(), false)?;
                    }
                    // The check of each game has found these already, in more detail.
                    (Event::Finding(Finding::Warning(_) | Finding::NonStandardSyntax(_)), _) => {}
                    (other, _) => other.report_to(&mut &list)?,
                }
                Ok::<(), Diagnostic>(())
            },
        )?;
        rejects.map(|rejects| context.finish(Some(&job), rejects)).transpose()?;
        list.finish()
    }
}
