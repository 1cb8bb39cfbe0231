//! Refuses a game whose text is within the size limit, but whose tree or columns would exhaust memory.

use super::Record;
use super::gaps::feed_gaps;
use super::movetext::reparse;
use crate::chess::San;
use crate::code::Code;
use crate::options::ReadOptions;
use crate::syntax::{Fault, Parsed, Problem, Sink};
use crate::text::Span;
use crate::values::Nag;

/// No shorter game can reach the limit, so it is not measured.
pub(super) const MEASURED_FROM: usize = 1 << 20;

/// A game may take this many times the size limit in memory, and as much under a lower limit as under the default.
const GROWTH: usize = 10;
const DEFAULT_LIMIT: usize = 64 << 20;

pub(super) const MOST_TAGS: usize = 1_000_000;

/// Adds up the most bytes that each part of a game takes in a tree, with the spare room of its vectors.
struct TreeSize(u64);

impl Sink for TreeSize {
    fn san(&mut self, _: San, _: Span, _: usize) -> Parsed {
        self.0 += 128;
        Ok(())
    }

    fn nag(&mut self, _: Nag, _: usize) {
        self.0 += 32;
    }

    fn comment(&mut self, text: Span, _: usize) {
        self.0 += 112 + text.len() as u64;
    }

    fn escape_line(&mut self, line: Span) {
        self.comment(line, 0);
    }

    fn enter_variation(&mut self) {
        self.0 += 448;
    }
}

/// The most bytes that the moves and notes of one game may take in memory.
pub(crate) fn memory_limit(options: &ReadOptions) -> u64 {
    GROWTH as u64 * options.max_game_bytes.max(DEFAULT_LIMIT) as u64
}

#[cold]
pub(crate) fn check_tree_size(record: &Record<'_>) -> Result<(), Fault> {
    let mut size = TreeSize(0);
    feed_gaps(record, &mut size);
    reparse(record, &mut size);
    let limit = memory_limit(record.options);
    if size.0 <= limit {
        return Ok(());
    }
    let message = format!("the game has too many moves and notes to hold in {} MiB of memory", limit >> 20);
    Err(Problem::new(Code::GameTooLarge, 0..0, message).hint("raise the limit with [[max_game_bytes]]"))
}
