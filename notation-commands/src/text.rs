//! Small helpers for messages.

use std::path::Path;

use notation_core::printable;

/// `1 game`, `3 games`.
pub fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A path that is safe to show.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
