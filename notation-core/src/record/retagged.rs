//! A game that is read as if some of its tags had other values.

use super::Record;
use super::decode::GameText;
use crate::split::{Form, TagSpan};

/// A game with new values for some of its tags. Its bytes and its text are still those of the input.
#[derive(Debug)]
pub struct Retagged<'a> {
    original: Record<'a>,
    tags: Vec<TagSpan>,
    values: Vec<String>,
}

impl<'a> Retagged<'a> {
    /// `None` if no tag of the game changes.
    pub(crate) fn new<'t>(record: &Record<'a>, tags: impl Iterator<Item = (&'t str, &'t str)>) -> Option<Retagged<'a>> {
        let found = tags.filter_map(|(name, value)| Some((record.find_tag(name)?, value)));
        let mut changes = found.filter(|&(index, value)| record.value_at(index) != value).peekable();
        changes.peek()?;
        let (mut tags, mut values) = (record.decoded().tags.to_vec(), record.decoded().unescaped.to_vec());
        values.resize(tags.len(), String::new());
        for (index, value) in changes {
            // The value of a tag in this form is looked up, and not taken from the text.
            (tags[index].form, values[index]) = (Form::Escaped, value.into());
        }
        Some(Retagged { original: *record, tags, values })
    }

    /// The game with its new values. It is decoded already, so ask the original for [`Record::recoding`].
    pub fn record(&self) -> Record<'_> {
        let draft = GameText { tags: &self.tags, unescaped: &self.values, ..self.original.decoded() };
        Record { draft, lazy: None, ..self.original }
    }
}
