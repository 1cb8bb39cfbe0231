use std::fmt;

use crate::text::printable;

/// A game's text, safe in an element and in a quoted attribute.
#[derive(Debug)]
pub struct Escaped<'a>(pub &'a str);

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

/// Appends text as a JSON string that cannot end the `script` element around it. Unlike [`Escaped`], it loses nothing.
pub(super) fn push_json_string(out: &mut String, mut text: &str) {
    out.push('"');
    while let Some(place) = text.bytes().position(|byte| matches!(byte, ..b' ' | b'"' | b'\\' | b'<' | 0x7f..)) {
        let mut rest = text[place..].chars();
        out.push_str(&text[..place]);
        match rest.next().unwrap_or_default() {
            '\n' => out.push_str("\\n"),
            quoted @ ('"' | '\\') => out.extend(['\\', quoted]),
            other => other.encode_utf16(&mut [0; 2]).iter().for_each(|unit| out.push_str(&format!("\\u{unit:04x}"))),
        }
        text = rest.as_str();
    }
    out.extend([text, "\""]);
}
