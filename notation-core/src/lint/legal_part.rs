//! As much of a broken game as can be played.

use crate::chess::San;
use crate::diagnostic::Diagnostic;
use crate::game::{Builder, Game};
use crate::record::Record;
use crate::record::parse::replay;
use crate::record::tree::standard_tags;
use crate::syntax::{Parsed, Sink, Warnings};
use crate::text::Span;
use crate::values::Nag;

impl Record<'_> {
    /// The tags and the main line up to its first error, with comments and NAGs but no variations.
    /// [`Record::check`] says what that error is. This fails only if the game has no starting position.
    ///
    /// ```
    /// let mut reader = notation_core::Reader::new("1. e4 e5 2. Bc5 Nc6 *".as_bytes());
    /// assert_eq!(reader.next_record().unwrap()?.legal_part()?.movetext().to_string(), "1. e4 e5 *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn legal_part(&self) -> Result<Game, Diagnostic> {
        let record = Record { warnings: &Warnings::default(), ..*self };
        let (start, mut sink) =
            (record.start_position()?, MainLineOnly(Builder::new(record.decoded().text, record.warnings)));
        let terminator = replay(&record, start.clone(), false, &mut sink).ok().and_then(|(terminator, _)| terminator);
        let (movetext, _) = sink.0.finish(terminator.unwrap_or_default());
        Ok(Game::assemble(standard_tags(&record, Some(&start)), movetext, Some(start)))
    }
}

struct MainLineOnly<'a>(Builder<'a>);

impl Sink for MainLineOnly<'_> {
    fn san(&mut self, san: San, span: Span, depth: usize) -> Parsed {
        if depth == 0 { self.0.san(san, span, depth) } else { Ok(()) }
    }

    fn nag(&mut self, nag: Nag, depth: usize) {
        if depth == 0 {
            self.0.nag(nag, depth);
        }
    }

    fn comment(&mut self, span: Span, depth: usize) {
        if depth == 0 {
            self.0.comment(span, depth);
        }
    }
}
