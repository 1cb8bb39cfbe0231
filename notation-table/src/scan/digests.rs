//! What an output must hold before it may replace an input.

use std::sync::Arc;

use notation_core::{Digest, Entry, Game, ReadOptions, Record};

pub type Edit = Arc<dyn Fn(&mut Game) + Send + Sync>;

/// Works out what the new file must hold for each piece of input.
#[derive(Clone)]
pub struct ExpectedDigest {
    /// What is done to the selected games, which are then rewritten. With `None`, they are copied byte for byte.
    pub edit: Option<Edit>,
    /// How the new file is read.
    pub options: ReadOptions,
    pub has_other_letters: bool,
}

impl ExpectedDigest {
    /// Whether games are copied byte for byte.
    pub fn is_of_copy(&self) -> bool {
        self.edit.is_none()
    }

    /// For a piece that is in the new file, or is copied to it.
    pub fn of_entry(&self, entry: &Entry<'_>) -> Digest {
        if self.edit.is_some() { Digest::of_meaning(entry) } else { Digest::of_copy(entry) }
    }

    /// For a game that is copied.
    pub fn of_copied(&self, record: &Record<'_>) -> Digest {
        if self.has_other_letters && self.edit.is_some() {
            // The copy keeps its piece letters, in a file that is read in English.
            let mut reader = self.options.from_reader(record.text().as_bytes());
            if let Some(Ok(entry @ Entry::Game(_))) = reader.next_entry() {
                return self.of_entry(&entry);
            }
        }
        self.of_entry(&Entry::Game(*record))
    }

    /// For a game that the step took.
    pub fn of_made(&self, record: &Record<'_>) -> Digest {
        match &self.edit {
            None => self.of_copied(record),
            Some(edit) => Digest::of_edited(record, &**edit),
        }
    }
}
