//! The most memory that each part of a merged tree takes, while it is built or written.
//!
//! A move and a variation count as much as a reader counts for them, so merging stops about where the tree could no
//! longer be read back.

use crate::code::Code;
use crate::diagnostic::Diagnostic;

pub(super) const TREE: usize = 2048;
pub(super) const MOVE: usize = 128;
pub(super) const VARIATION: usize = 448;

/// The record of which chapter a line is of.
pub(super) const LINE_END: usize = 32;

/// Text counts four times: in the tree, in its game, and in a buffer of PGN that may be half empty.
pub(super) fn of_note(text: &str) -> usize {
    192 + 4 * text.len()
}

pub(super) fn of_tags<'a>(tags: impl Iterator<Item = (&'a str, &'a str)>) -> usize {
    tags.map(|(name, value)| 96 + 2 * (name.len() + value.len())).sum()
}

pub(super) fn too_large(limit: usize) -> Diagnostic {
    let message = format!("the merged games have too many moves and notes to hold in {} MiB of memory", limit >> 20);
    Diagnostic::new(Code::GameTooLarge, message)
        .with_option_hint("shorten the lines with [[plies]], select fewer games, or raise [[max_game_bytes]]")
}
