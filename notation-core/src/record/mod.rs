//! One game as text, and the work that can be asked of it.

mod check;
mod copier;
mod decode;
mod desk;
mod entry;
mod gaps;
mod locate;
mod main_line;
mod movetext;
mod plies;
mod selector;
mod setup;
mod size;
mod strict;
mod tree;

use std::fmt;

pub use copier::Copier;
pub(crate) use desk::Desk;
pub use entry::{Entry, Passage};
pub use main_line::MainLine;
pub use selector::TagSelector;
pub(crate) use tree::parse_movetext;

use crate::split::{Form, Place, TagSpan};
use crate::syntax::{Notes, Span};
use crate::{Outcome, ReadOptions};

/// One game, split from its input and decoded, with its moves still unread.
///
/// Tags cost nothing more. For the moves, use a [`MainLine`] or [`Record::to_game`].
#[derive(Clone, Copy)]
pub struct Record<'a> {
    raw: &'a [u8],
    text: &'a str,
    tags: &'a [TagSpan],
    /// By tag, the values that differ from their text. Empty if all are plain.
    unescaped: &'a [String],
    movetext: usize,
    /// Whether the splitter found a standard result at the end.
    terminated: bool,
    place: &'a Place,
    options: &'a ReadOptions,
    notes: &'a Notes,
}

impl<'a> Record<'a> {
    /// The game's number in its input, from 1. Broken games are counted too.
    #[inline]
    pub fn number(&self) -> u64 {
        self.place.games + 1
    }

    /// The line on which the game starts, from 1.
    #[inline]
    pub fn line(&self) -> u64 {
        self.place.line + 1
    }

    /// Where the game starts, in bytes of the decompressed input (as UTF-8, if that was UTF-16).
    #[inline]
    pub fn offset(&self) -> u64 {
        self.place.offset
    }

    /// The name of the input, if it has one.
    pub fn file(&self) -> Option<&'a str> {
        self.options.name.as_deref()
    }

    /// The game's bytes as the input has them, without the white space after it.
    #[inline]
    pub fn bytes(&self) -> &'a [u8] {
        self.raw
    }

    /// The whole game, decoded.
    #[inline]
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The text after the tags, as written, with its result.
    pub fn movetext(&self) -> &'a str {
        self.text[self.movetext..].trim_start()
    }

    /// The names and values of the tags, in order, with escapes undone.
    #[inline]
    pub fn tags(&self) -> impl ExactSizeIterator<Item = (&'a str, &'a str)> + DoubleEndedIterator + use<'a> {
        let record = *self;
        (0..self.tags.len()).map(move |index| (record.name_at(index), record.value_at(index)))
    }

    /// The name and value of the tag at this place in [`Record::tags`].
    #[inline]
    pub fn tag_at(&self, index: usize) -> Option<(&'a str, &'a str)> {
        (index < self.tags.len()).then(|| (self.name_at(index), self.value_at(index)))
    }

    /// A tag's value. Letter case in the name is ignored, and of repeated tags the last counts.
    #[inline]
    pub fn tag(&self, name: &str) -> Option<&'a str> {
        self.find_tag(name).map(|index| self.value_at(index))
    }

    /// The Result tag; if that is missing or names no result, the result that ends the movetext.
    pub fn outcome(&self) -> Outcome {
        let tagged = self.tag("Result").and_then(|value| value.parse().ok());
        tagged.filter(|&outcome| outcome != Outcome::Unknown).or_else(|| self.terminator()).unwrap_or_default()
    }

    #[inline]
    fn find_tag(&self, name: &str) -> Option<usize> {
        let same_length = |tag: &TagSpan| (tag.name.1 - tag.name.0) as usize == name.len();
        self.tags.iter().rposition(|tag| {
            same_length(tag) && self.text.as_bytes()[span(tag.name)].eq_ignore_ascii_case(name.as_bytes())
        })
    }

    #[inline]
    fn name_at(&self, index: usize) -> &'a str {
        self.text.get(span(self.tags[index].name)).unwrap_or_default()
    }

    #[inline]
    fn value_at(&self, index: usize) -> &'a str {
        match self.tags[index] {
            TagSpan { form: Form::Plain, value, .. } => self.text.get(span(value)).unwrap_or_default(),
            _ => self.unescaped.get(index).map_or("", String::as_str),
        }
    }

    fn value_span(&self, index: usize) -> Span {
        span(self.tags[index].value)
    }
}

#[inline]
fn span((start, end): (u32, u32)) -> Span {
    start as usize..end as usize
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Record")
            .field("number", &self.number())
            .field("line", &self.line())
            .field("text", &self.text)
            .finish()
    }
}
