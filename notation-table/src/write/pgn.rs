//! Games in export format.

use std::io::Write;

use notation_core::{Copier, Diagnostic, Variant, WriteOptions};

use crate::columns::Row;
use crate::observer::{Finding, Observer};
use crate::scan::{Event, Scan, Unprocessed};

pub fn write(scan: &mut Scan, mut out: impl Write, mut observer: impl Observer) -> Result<(), Diagnostic> {
    // Sites differ over the notation and the rules of variants, so such a game is copied if it cannot be rewritten.
    let step = |row: &mut Row<'_>, pgn: &mut Vec<u8>| match row.record().append_to(&WriteOptions::new(), pgn) {
        Err(reason) if row.record().variant() != Some(Variant::Standard) => {
            pgn.extend_from_slice(row.record().text().as_bytes());
            Ok(Some(reason))
        }
        written => written.map(|()| None),
    };
    let (mut copier, keeps_text) = (Copier::new(), scan.query.selects_all());
    scan.run(scan.text_to_keep(), step, |event| match event {
        Event::Game(game, reason) => {
            if let Some(reason) = reason {
                observer.finding(reason.into());
            }
            Ok(copier.write(game.strip_suffix(b"\n\n").unwrap_or(game), &mut out)?)
        }
        Event::Unprocessed(Unprocessed::Text, text) => Ok(copier.write_text(text, &mut out)?),
        Event::Finding(Finding::TextBetweenGames(_)) if keeps_text => Ok(()),
        other => other.report_to(&mut observer),
    })
}
