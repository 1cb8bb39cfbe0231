//! Small helpers for messages and cells.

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

/// The start of a value, safe to show.
pub fn clip(text: &str) -> String {
    printable(&text.chars().take(40).collect::<String>())
}

/// The candidate that `name` most likely stands for, and how many typing errors away it is; `None` if none is near.
pub fn nearest<T: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = T>) -> Option<(T, usize)> {
    let plain = |text: &str| text.to_lowercase().replace('_', "");
    let name = plain(name);
    let measured = candidates.into_iter().map(|candidate| {
        let distance = strsim::osa_distance(&name, &plain(candidate.as_ref()));
        (candidate, distance)
    });
    let most = (name.chars().count() / 3).clamp(1, 3);
    measured.filter(|(_, distance)| *distance <= most).min_by_key(|(_, distance)| *distance)
}

pub fn append_json_string(out: &mut Vec<u8>, text: &str) {
    // Nor can a string fail to be JSON.
    let _ = serde_json::to_writer(out, text);
}
