//! The inputs of `convert` that are tables or JSON.

use std::io::{self, Write};

use anyhow::Result;
use notation_table::read::ReaderBuilder;
use notation_table::{Finding, Format, Observer, ScanProgress, Source};

use crate::report::{Report, with_flags};

/// Shows every error: `check` cannot list the rest, as it can for PGN.
struct ImportReport<'a>(&'a Report);

impl Observer for ImportReport<'_> {
    fn finding(&mut self, finding: Finding) {
        match finding {
            Finding::Error(error) => self.0.error(with_flags(error)),
            Finding::Summary(note) => self.0.note(note.message()),
            other => self.0.add(other),
        }
    }

    fn progress(&mut self, progress: ScanProgress) -> io::Result<()> {
        self.0.progress(progress)
    }
}

pub fn write_pgn(
    source: &Source,
    format: Format,
    options: &ReaderBuilder,
    out: impl Write,
    report: &Report,
) -> Result<()> {
    let written = options.write_pgn(source, format, out, ImportReport(report));
    report.stop_progress();
    Ok(written?)
}
