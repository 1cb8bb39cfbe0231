//! Makes one game of a game and its copies, and checks that it holds all that they did.

use std::collections::{HashMap, HashSet};

use super::conflict::Conflict;
use super::fingerprint::Contents;
use super::inventory::take_inventory;
use super::notes::JoinedNotes;
use super::store::read_game;
use super::tags::{JoinedTags, describes_end};
use crate::game::{Game, WriteOptions};
use crate::record::Record;

/// The game that stays, with what it has gained so far. A method gives `None` if the games cannot be joined.
pub(super) struct Union<'a> {
    kept: Record<'a>,
    contents: Contents,
    tags: JoinedTags,
    /// Only a copy with other notes than the kept game's makes it worth building the trees.
    notes: Option<JoinedNotes>,
    has_gained_notes: bool,
    /// The inventory of those copies.
    wanted: HashSet<u64>,
    /// The byte that stood for each letter in the games that are not in UTF-8.
    legacy_bytes: HashMap<char, u8>,
    has_legacy_text: bool,
}

/// How a copy differs from the union before it.
#[derive(Default)]
pub(super) struct Comparison {
    pub has_new_notes: bool,
    pub conflicts: Vec<Conflict>,
}

/// What to write for the game that stays.
pub(super) enum Joined {
    Unchanged,
    Enriched { bytes: Vec<u8>, is_recoded: bool },
}

impl<'a> Union<'a> {
    pub fn new(kept: &Record<'a>, contents: Contents) -> Union<'a> {
        let mut union = Union {
            kept: *kept,
            contents,
            tags: JoinedTags::new(kept),
            notes: None,
            has_gained_notes: false,
            wanted: HashSet::new(),
            legacy_bytes: HashMap::new(),
            has_legacy_text: false,
        };
        union.learn_encoding(kept);
        union
    }

    /// Adds a copy that has no more moves than the kept game. Unless `gains_tags`, each new tag is a conflict.
    pub fn add(&mut self, copy: &Record<'_>, contents: Contents, gains_tags: bool) -> Option<Comparison> {
        let (mut found, is_cut) = (Comparison::default(), contents.plies < self.contents.plies);
        self.tags.add(copy, |name, value| gains_tags && !(is_cut && describes_end(name, value)), &mut found.conflicts);
        if contents.notes != 0 && contents.notes != self.contents.notes {
            let notes = match &mut self.notes {
                Some(notes) => notes,
                None => self.notes.insert(JoinedNotes::new(self.kept.to_game().ok()?)),
            };
            found.has_new_notes = notes.add(&copy.to_game().ok()?, &mut found.conflicts);
            self.has_gained_notes |= found.has_new_notes;
            take_inventory(copy, &mut self.wanted)?;
        }
        self.learn_encoding(copy);
        Some(found)
    }

    fn learn_encoding(&mut self, record: &Record<'_>) {
        let (text, bytes) = (record.text(), record.bytes());
        if text.as_bytes() != bytes {
            self.has_legacy_text = true;
            if text.chars().count() == bytes.len() {
                self.legacy_bytes.extend(text.chars().zip(bytes.iter().copied()).filter(|(c, _)| !c.is_ascii()));
            }
        }
    }

    /// Writes the game, and reads it back to see that nothing is lost.
    pub fn finish(mut self) -> Option<Joined> {
        if !self.has_gained_notes && self.tags.gained.is_empty() {
            return self.has_wanted_notes(&self.kept).then_some(Joined::Unchanged);
        }
        let line_break = if self.kept.text().contains("\r\n") { "\r\n" } else { "\n" };
        let has_same_movetext = !self.has_gained_notes && self.tags.gained.get("Result").is_none();
        let text = match has_same_movetext.then(|| self.tags.spliced_into(&self.kept, line_break)).flatten() {
            Some(text) => text,
            None => {
                take_inventory(&self.kept, &mut self.wanted)?;
                self.rewritten()?.replace('\n', line_break)
            }
        };
        let is_whole = |written: &Record<'_>| {
            let has_moves = !self.wanted.is_empty() || written.movetext() == self.kept.movetext();
            Some(has_moves && self.has_wanted_notes(written) && self.tags.are_all_in(written, &self.kept))
        };
        let reads_back = |bytes: &Vec<u8>| read_game(bytes, self.kept.options, is_whole) == Some(true);
        if let Some(bytes) = self.in_legacy_bytes(&text).filter(reads_back) {
            return Some(Joined::Enriched { bytes, is_recoded: false });
        }
        let is_recoded = self.has_legacy_text && !text.is_ascii();
        Some(text.into_bytes()).filter(reads_back).map(|bytes| Joined::Enriched { bytes, is_recoded })
    }

    fn has_wanted_notes(&self, record: &Record<'_>) -> bool {
        let mut found = HashSet::new();
        self.wanted.is_empty() || take_inventory(record, &mut found).is_some() && self.wanted.is_subset(&found)
    }

    fn rewritten(&self) -> Option<String> {
        let options = WriteOptions::new().keep_tag_order(true).piece_style(self.kept.options.parse_options.pieces);
        // Whatever an edit fails to add is missed when the game is read back.
        let edit = |game: &mut Game| {
            if let Some(annotated) = self.notes.as_ref().and_then(|notes| notes.onto(game)) {
                *game = annotated;
            }
            self.tags.gained.iter().for_each(|(name, value)| drop(game.set_tag(name, value)));
        };
        let mut text = Vec::new();
        self.kept.rewrite(&options, edit, &mut text).ok()?;
        String::from_utf8(text.trim_ascii_end().into()).ok()
    }

    /// The text with each letter as the byte that it was, so that a file keeps its one encoding, even if the guess
    /// at that encoding was wrong.
    fn in_legacy_bytes(&self, text: &str) -> Option<Vec<u8>> {
        let is_utf8 = !self.kept.bytes().is_ascii() && self.kept.bytes() == self.kept.text().as_bytes();
        let byte = |c: char| if c.is_ascii() { Some(c as u8) } else { self.legacy_bytes.get(&c).copied() };
        (self.has_legacy_text && !is_utf8).then(|| text.chars().map(byte).collect())?
    }
}
