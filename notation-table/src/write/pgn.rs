//! Games in export format.

use std::io::Write;

use notation_core::{Copier, Diagnostic, Severity, WriteOptions};

use crate::columns::Row;
use crate::observer::{Finding, Observer};
use crate::scan::{Event, Scan, Unprocessed};

pub fn write(scan: &mut Scan, mut out: impl Write, mut observer: impl Observer) -> Result<(), Diagnostic> {
    // A variant with turns or a notation of its own is copied, and the step gives the warning that says so.
    let step = |row: &mut Row<'_>, pgn: &mut Vec<u8>| match row.record().append_to(&WriteOptions::new(), pgn) {
        Err(warning) if warning.severity() == Severity::Warning => {
            pgn.extend_from_slice(row.record().text().as_bytes());
            Ok(Some(warning))
        }
        written => written.map(|()| None),
    };
    let (mut copier, keeps_text) = (Copier::new(), scan.query.selects_all());
    scan.run(scan.text_to_keep(), step, |event| match event {
        Event::Game(game, warning) => {
            warning.into_iter().for_each(|warning| observer.finding(Finding::Warning(warning)));
            Ok(copier.write(game.strip_suffix(b"\n\n").unwrap_or(game), &mut out)?)
        }
        Event::Unprocessed(Unprocessed::Text, text) => Ok(copier.write_text(text, &mut out)?),
        Event::Finding(Finding::TextBetweenGames(_)) if keeps_text => Ok(()),
        other => other.report_to(&mut observer),
    })
}
