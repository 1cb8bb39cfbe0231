//! Rewrites the selected games, and copies all the rest of the input.

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use notation_core::{Copier, Decompressor, Diagnostic, Game, WriteOptions};

use super::comparing_writer::ComparingWriter;
use super::edits::Edits;
use crate::columns::Row;
use crate::error::invalid;
use crate::observer::Observer;
use crate::scan::{Event, Keep, Scan};
use crate::source::Source;

/// How [`Scan::rewrite`] writes a game. If the query has an opening book, a game first gets its ECO and Opening tags.
#[derive(Clone, Debug, Default)]
pub struct Rewrite {
    /// How the text is laid out; by default in export format.
    pub layout: WriteOptions,
    /// What is changed first.
    pub edits: Edits,
}

impl Scan {
    /// Rewrites the selected games. Other games, broken ones and the text between them are copied, all as UTF-8.
    pub fn rewrite(
        &mut self,
        rewrite: &Rewrite,
        out: impl Write,
        mut observer: impl Observer,
    ) -> Result<(), Diagnostic> {
        self.rewrite_range(self.unread_sources(), rewrite, out, &mut observer)?;
        self.finish(observer)
    }

    /// Does the same for the source with this index alone. After the last, call [`Scan::finish`].
    pub fn rewrite_source(
        &mut self,
        index: usize,
        rewrite: &Rewrite,
        out: impl Write,
        mut observer: impl Observer,
    ) -> Result<(), Diagnostic> {
        self.source_at(index)?;
        self.rewrite_range(index..index + 1, rewrite, out, &mut observer)
    }

    /// Whether [`Scan::rewrite_source`] would give other bytes than the source has. It is read twice, so it cannot be a
    /// stream.
    pub fn rewrite_changes_source(
        &mut self,
        index: usize,
        rewrite: &Rewrite,
        observer: impl Observer,
    ) -> Result<bool, Diagnostic> {
        let source = self.source_at(index)?;
        if source.size().is_none() {
            return Err(invalid(format_args!("{} is a stream, and cannot be read twice", source.name())));
        }
        let mut comparison = ComparingWriter::new(Decompressor::new(source.open()?));
        self.rewrite_source(index, rewrite, &mut comparison, observer)?;
        Ok(!comparison.is_equal())
    }

    /// Prepares for [`Scan::verify`]: all that is read from now on is to be rewritten in this way.
    pub fn expect_rewrite(&mut self, rewrite: &Rewrite) {
        let edit = self.edit(rewrite);
        // A game whose edit fails is copied, and this is not asked of it.
        self.expect(Some(Arc::new(move |game| _ = edit(game))));
    }

    fn source_at(&self, index: usize) -> Result<&Source, Diagnostic> {
        self.sources().get(index).ok_or_else(|| invalid(format_args!("the scan has no source {index}")))
    }

    fn edit(&self, rewrite: &Rewrite) -> impl Fn(&mut Game) -> Result<(), Diagnostic> + Clone + Send + Sync + use<> {
        let (edits, book) = (rewrite.edits.clone(), self.query.columns.book());
        move |game| {
            if let Some(book) = &book {
                book.label(game);
            }
            edits.apply(game)
        }
    }

    fn rewrite_range(
        &mut self,
        sources: Range<usize>,
        rewrite: &Rewrite,
        mut out: impl Write,
        observer: &mut impl Observer,
    ) -> Result<(), Diagnostic> {
        let (layout, edit) = (rewrite.layout.clone(), self.edit(rewrite));
        let has_edits = !rewrite.edits.is_empty() || self.query.columns.book().is_some();
        let step = move |row: &mut Row<'_>, pgn: &mut Vec<u8>| {
            let (record, mut edited) = (row.record(), Ok(()));
            match has_edits {
                true => record.rewrite(&layout, |game| edited = edit(game), pgn)?,
                false => record.append_to(&layout, pgn)?,
            }
            edited
                .map_err(|error| record.error(error.code(), format_args!("cannot edit the tags: {}", error.message())))
        };
        let mut copier = Copier::new();
        self.run_sources(sources, Keep::Text, step, |event| {
            match event {
                Event::Game(game, ()) => copier.write(game.strip_suffix(b"\n\n").unwrap_or(game), &mut out)?,
                Event::Unprocessed(kind, bytes) => kind.copy(bytes, &mut copier, &mut out)?,
                other => other.report_to(observer)?,
            }
            Ok(())
        })
    }
}
