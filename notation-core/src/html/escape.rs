use std::fmt;

use crate::text::printable;

/// A game's text, safe in an element and in a quoted attribute.
pub(super) struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for piece in printable(self.0).split_inclusive(['&', '<', '>', '"']) {
            let entity = match piece.as_bytes() {
                [.., b'&'] => "&amp;",
                [.., b'<'] => "&lt;",
                [.., b'>'] => "&gt;",
                [.., b'"'] => "&quot;",
                _ => return f.write_str(piece),
            };
            f.write_str(&piece[..piece.len() - 1])?;
            f.write_str(entity)?;
        }
        Ok(())
    }
}
