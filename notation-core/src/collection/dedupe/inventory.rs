//! Lists what a game's text holds, straight from the parser. It shares no code with the joining of copies, so it can
//! show that a joined game has lost nothing.

use std::collections::HashSet;

use crate::chess::San;
use crate::collection::hash::hash;
use crate::record::Record;
use crate::record::gaps::feed_gaps;
use crate::record::parse::{parse, replay};
use crate::syntax::{Parsed, Sink};
use crate::text::Span;
use crate::values::{Nag, find_commands};

/// Adds a hash of each move, NAG, word and command name with its ply, and of each `%` line. `None` for a broken game.
pub(super) fn take_inventory(record: &Record<'_>, items: &mut HashSet<u64>) -> Option<()> {
    let mut sink = InventorySink { text: record.text(), items, ply: 0, outer_plies: Vec::new(), opening: None };
    feed_gaps(record, &mut sink);
    match record.start_position() {
        Ok(start) => replay(record, start, true, &mut sink).ok().map(drop),
        Err(_) => parse(record, &mut sink).ok().map(drop),
    }
}

struct InventorySink<'a> {
    text: &'a str,
    items: &'a mut HashSet<u64>,
    ply: usize,
    outer_plies: Vec<usize>,
    /// The comments of a variation that has no move yet. If it gets none, they belong to the move before it.
    opening: Option<Vec<Span>>,
}

impl InventorySink<'_> {
    fn end_opening(&mut self) {
        self.opening.take().into_iter().flatten().for_each(|span| self.comment(span, 0));
    }

    fn add_words(&mut self, span: Span) {
        // A brace from a `;` comment is written as a bracket.
        let words = self.text[span].split(|c: char| c.is_whitespace() || matches!(c, '\x1a' | '\u{feff}' | '}' | ')'));
        self.items.extend(words.filter(|word| !word.is_empty()).map(|word| hash((self.ply, word))));
    }
}

impl Sink for InventorySink<'_> {
    fn san(&mut self, san: San, _: Span, _: usize) -> Parsed {
        self.end_opening();
        self.ply += 1;
        self.items.insert(hash((self.ply, san.bits())));
        Ok(())
    }

    fn nag(&mut self, nag: Nag, _: usize) {
        self.items.insert(hash((self.ply, '$', nag.number())));
    }

    fn comment(&mut self, span: Span, _: usize) {
        if let Some(opening) = &mut self.opening {
            return opening.push(span);
        }
        let mut start = span.start;
        for command in find_commands(self.text.as_bytes(), span.clone()) {
            self.add_words(start..command.whole.start);
            self.items.insert(hash((self.ply, '%', &self.text.as_bytes()[command.name])));
            start = command.whole.end;
        }
        self.add_words(start..span.end);
    }

    fn escape_line(&mut self, span: Span) {
        self.items.insert(hash(self.text[span].trim_end()));
    }

    fn enter_variation(&mut self) {
        self.outer_plies.push(self.ply);
        self.ply = self.ply.saturating_sub(1);
        self.opening.get_or_insert_default();
    }

    fn leave_variation(&mut self) {
        self.ply = self.outer_plies.pop().unwrap_or_default();
        self.end_opening();
    }
}
