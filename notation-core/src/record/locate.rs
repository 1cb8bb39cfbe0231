//! From a place in a game's text to a file, line, column and excerpt.

use std::fmt;

use super::Record;
use crate::split::Place;
use crate::syntax::{Note, Span};
use crate::text::clipped;
use crate::{Code, Diagnostic, Severity, is_unknown, printable};

/// The characters of context on each side of a fault, and the most that are underlined.
const CONTEXT: usize = 40;

impl Record<'_> {
    /// The liberties that were taken in the work done on this game so far, in order.
    ///
    /// Past a thousand, only the first of each further kind is listed.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.locate_all(&self.notes.sorted(self.text), Severity::Warning)
    }

    /// Whether [`Record::warnings`] has any. This costs nothing.
    #[inline]
    pub fn has_warnings(&self) -> bool {
        !self.notes.is_empty()
    }

    /// An error about this game as a whole, placed at its start.
    #[cold]
    pub fn error(&self, code: Code, message: impl fmt::Display) -> Diagnostic {
        self.locate(&Note::new(code, 0..0, message.to_string()), Severity::Error)
    }

    /// An error about the tag at this place in [`Record::tags`], placed at its value.
    #[cold]
    pub fn tag_error(&self, index: usize, code: Code, message: impl fmt::Display) -> Diagnostic {
        let place = if index < self.tags.len() { self.value_span(index) } else { 0..0 };
        self.locate(&Note::new(code, place, message.to_string()), Severity::Error)
    }

    #[cold]
    pub(super) fn locate(&self, note: &Note, severity: Severity) -> Diagnostic {
        self.locate_from(&mut (0, *self.place), note, severity, self.players())
    }

    /// The notes must be in order, so that the text is walked once.
    pub(super) fn locate_all(&self, notes: &[Note], severity: Severity) -> Vec<Diagnostic> {
        let (mut cursor, players) = ((0, *self.place), if notes.is_empty() { None } else { self.players() });
        notes.iter().map(|note| self.locate_from(&mut cursor, note, severity, players.clone())).collect()
    }

    fn locate_from(
        &self,
        cursor: &mut (usize, Place),
        note: &Note,
        severity: Severity,
        players: Option<String>,
    ) -> Diagnostic {
        let start = self.boundary(note.span.start).max(cursor.0);
        cursor.1.advance(&self.text.as_bytes()[cursor.0..start]);
        cursor.0 = start;
        let mut diagnostic =
            Diagnostic::new(note.code, &note.message).in_file(&self.options.name).with_severity(severity);
        if let Some(hint) = &note.hint {
            diagnostic = diagnostic.with_option_hint(hint);
        }
        let details = &mut *diagnostic.0;
        details.game = Some(self.number());
        details.line_and_column = Some((cursor.1.line + 1, cursor.1.column + 1));
        details.players = players;
        details.excerpt = Some(self.excerpt(start..self.boundary(note.span.end).max(start)));
        diagnostic
    }

    pub(super) fn boundary(&self, index: usize) -> usize {
        (0..=index.min(self.text.len())).rfind(|&index| self.text.is_char_boundary(index)).unwrap_or(0)
    }

    fn players(&self) -> Option<String> {
        let name = |side| self.tag(side).filter(|name| !is_unknown(name)).map(clipped);
        match (name("White"), name("Black")) {
            (None, None) => None,
            (white, black) => {
                Some(format!("{} - {}", white.as_deref().unwrap_or("?"), black.as_deref().unwrap_or("?")))
            }
        }
    }

    fn excerpt(&self, fault: Span) -> (String, Span) {
        /// The bytes up to a line break or the context's width, and whether the line goes on.
        fn reach(chars: impl Iterator<Item = char>) -> (usize, bool) {
            let mut line = chars.take_while(|c| !matches!(c, '\n' | '\r'));
            (line.by_ref().take(CONTEXT).map(char::len_utf8).sum(), line.next().is_some())
        }
        let (before, clipped_before) = reach(self.text[..fault.start].chars().rev());
        let fault_end = fault.start + reach(self.text[fault.clone()].chars()).0;
        let (after, clipped_after) = reach(self.text[fault_end..].chars());

        let mut excerpt = String::from(if clipped_before { "…" } else { "" });
        excerpt += &printable(&self.text[fault.start - before..fault.start]);
        let underline_start = excerpt.len();
        excerpt += &printable(&self.text[fault.start..fault_end]);
        let underline = underline_start..excerpt.len();
        excerpt += &printable(&self.text[fault_end..fault_end + after]);
        excerpt += if clipped_after { "…" } else { "" };
        (excerpt, underline)
    }
}
