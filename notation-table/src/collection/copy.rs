//! Copies games byte for byte.

use std::io::Write;

use notation_core::{Copier, Diagnostic};

use crate::observer::{Finding, Observer};
use crate::scan::{Event, Keep, Scan};

impl Scan {
    /// Copies the selected games, and gives their number. If it selects all, it also copies the broken ones and the
    /// text between games.
    pub fn copy(&mut self, mut out: impl Write, mut observer: impl Observer) -> Result<u64, Diagnostic> {
        let (mut copier, mut games, copies_all) = (Copier::new(), 0, self.query.selects_all());
        self.run(
            if copies_all { Keep::Bytes } else { Keep::Nothing },
            |row, out| {
                out.extend_from_slice(row.record().bytes());
                Ok(())
            },
            |event| {
                match event {
                    Event::Game(game, ()) => copier.write(game, &mut out).map(|()| games += 1)?,
                    Event::Unprocessed(kind, bytes) => kind.copy(bytes, &mut copier, &mut out)?,
                    Event::Finding(Finding::TextBetweenGames(_)) if copies_all => {}
                    other => other.report_to(&mut observer)?,
                }
                Ok::<(), Diagnostic>(())
            },
        )?;
        Ok(games)
    }
}
