//! Findings about one game, placed by byte. Lines and columns are worked out only if someone asks.

use std::cell::RefCell;
use std::ops::Range;

use crate::Code;

/// Bytes of a game's text.
pub(crate) type Span = Range<usize>;

/// A hostile game could otherwise hold millions.
const MOST_WARNINGS: usize = 1000;

#[derive(Clone, Debug)]
pub(crate) struct Note {
    pub code: Code,
    pub span: Span,
    pub message: String,
    pub hint: Option<String>,
}

pub(crate) type Fault = Box<Note>;

impl Note {
    #[cold]
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Fault {
        Box::new(Note { code, span, message: message.into(), hint: None })
    }

    pub fn hint(mut self: Box<Note>, hint: impl Into<String>) -> Fault {
        self.hint = Some(hint.into());
        self
    }
}

/// The warnings of one game.
#[derive(Debug, Default)]
pub(crate) struct Notes(RefCell<Vec<Note>>);

impl Notes {
    /// Past the cap, only the first warning of each kind is still kept.
    #[cold]
    pub fn warn(&self, code: Code, span: Span, message: impl FnOnce() -> String) {
        let mut notes = self.0.borrow_mut();
        if notes.len() < MOST_WARNINGS || notes.iter().rev().all(|note| note.code != code) {
            notes.push(Note { code, span, message: message(), hint: None });
        }
    }

    /// Warns if this is a `;` comment that braces cannot hold.
    #[inline]
    pub fn inspect_comment(&self, text: &str, comment: Span) {
        if text.as_bytes().get(comment.end) != Some(&b'}') && text[comment.clone()].contains('}') {
            self.warn(Code::RepairedComment, comment, || "the `}` in this comment is written as `)`".into());
        }
    }

    pub fn push(&self, note: Note) {
        self.0.borrow_mut().push(note);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.get_mut().clear();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    /// In the order of the text, and once each, although a game may be parsed more than once.
    pub fn sorted(&self) -> Vec<Note> {
        let mut notes = self.0.borrow().clone();
        notes.sort_by(|a, b| (a.span.start, a.code, &a.message).cmp(&(b.span.start, b.code, &b.message)));
        notes.dedup_by(|a, b| (a.span.start, a.code, &a.message) == (b.span.start, b.code, &b.message));
        notes
    }
}
