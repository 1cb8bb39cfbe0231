//! Tells a caller that does its own reading where the first game of a text ends.

use super::{NeedMoreInput, SegmentKind, Splitter, Window};

/// The length of the first game of a text, with all that stands before the second game.
///
/// `is_complete` says that no more text follows. It is `None` while the answer depends on text that is still to come.
///
/// ```
/// use notation_core::first_game_len;
///
/// let first = "[Round \"1\"]\n\n1. e4 *\n\n{resigns}\n\n";
/// assert_eq!(first_game_len(first.as_bytes(), false), None);
/// let both = format!("{first}[Round \"2\"]\n\n1. d4 *");
/// assert_eq!(first_game_len(both.as_bytes(), true), Some(first.len()));
/// ```
pub fn first_game_len(text: &[u8], is_complete: bool) -> Option<usize> {
    let (mut splitter, window) = (Splitter::new(usize::MAX / 2), Window { bytes: text, complete: is_complete });
    let (mut position, mut tags, mut has_game) = (0, Vec::new(), false);
    loop {
        let found = splitter.next(window, &mut position, &mut tags);
        match found {
            Ok(Some(segment)) if matches!(segment.kind, SegmentKind::Text { .. }) => {}
            Ok(Some(segment)) if has_game => return Some(segment.bytes.start),
            Ok(Some(_)) => has_game = true,
            Ok(None) => return Some(text.len()),
            Err(NeedMoreInput) => return (has_game && splitter.is_at_game()).then_some(position),
        }
    }
}
