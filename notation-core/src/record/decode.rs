//! From a game's bytes to its text: encodings and escapes.

use super::{Record, span};
use crate::split::{Form, TagSpan};
use crate::syntax::{Note, Notes};
use crate::text::quoted;
use crate::{Code, Diagnostic, Encoding, Severity};

/// A game in UTF-8, with the places of its parts.
pub(super) struct Decoded {
    pub text: String,
    pub tags: Vec<TagSpan>,
    pub movetext: usize,
}

impl Record<'_> {
    /// Says what is doubtful about the decoding. `is_overruled` if valid UTF-8 was read as something else.
    pub(super) fn judge_encoding(&self, guess: Option<Encoding>, is_overruled: bool) -> Result<(), Diagnostic> {
        let invalid = |at: usize, encoding| {
            Err(self.locate(
                &Note::new(Code::BadEncoding, at..at, format!("the text is not valid {encoding}")),
                Severity::Error,
            ))
        };
        if let Some(encoding) = self.options.transcoded.filter(|encoding| !encoding.is_unicode())
            && let Some(at) = self.text.find(char::REPLACEMENT_CHARACTER)
        {
            return invalid(at, encoding);
        }
        let Some(encoding) = guess.or(self.options.encoding.filter(|_| is_overruled)) else { return Ok(()) };
        // Up to the first bad byte, the decoded text is the input, unless a valid tag was mixed in.
        let first = self.text.bytes().zip(self.raw).position(|(decoded, &raw)| decoded != raw).unwrap_or(0);
        let first = self.boundary(first);
        let note = if is_overruled {
            Note::new(Code::BadEncoding, first..first, format!("the text is valid UTF-8, but is read as {encoding}"))
                .hint("without [[encoding]], each game's is told by itself")
        } else if self.options.encoding.is_some() {
            return invalid(first, Encoding::UTF_8);
        } else {
            Note::new(Code::GuessedEncoding, first..first, format!("the text is not UTF-8, and is read as {encoding}"))
                .hint("if that is wrong, pass [[encoding]]")
        };
        self.notes.push(*note);
        Ok(())
    }
}

/// Decodes each tag value and the movetext by itself, so that one in valid UTF-8 can stay so.
pub(super) fn decode(raw: &[u8], tags: &[TagSpan], movetext: usize, encoding: Encoding, trusts_utf8: bool) -> Decoded {
    let (mut text, mut copied) = (String::with_capacity(raw.len() + raw.len() / 4), 0);
    let mut copy_to = |end: u32| {
        let piece = &raw[copied..end as usize];
        match str::from_utf8(piece) {
            Ok(valid) if trusts_utf8 => text.push_str(valid),
            _ => text.push_str(&encoding.decode(piece)),
        }
        copied = end as usize;
        text.len() as u32
    };
    let moved = |tag: &TagSpan| TagSpan {
        start: copy_to(tag.start),
        name: (copy_to(tag.name.0), copy_to(tag.name.1)),
        value: (copy_to(tag.value.0), copy_to(tag.value.1)),
        end: copy_to(tag.end),
        form: tag.form,
    };
    let tags = tags.iter().map(moved).collect();
    let movetext = copy_to(movetext as u32) as usize;
    copy_to(raw.len() as u32);
    Decoded { text, tags, movetext }
}

/// Undoes `\"` and `\\`. Any other backslash stands for itself.
pub(super) fn unescape(text: &str, tag: &TagSpan, notes: &Notes) -> String {
    let written = if tag.form == Form::Plain { "" } else { text.get(span(tag.value)).unwrap_or_default() };
    let (mut value, mut chars, mut repaired) = (String::new(), written.chars().peekable(), tag.form == Form::Repaired);
    while let Some(c) = chars.next() {
        let escaped = if c == '\\' { chars.next_if(|next| matches!(next, '"' | '\\')) } else { Some(c) };
        repaired |= escaped.is_none();
        value.push(escaped.unwrap_or(c));
    }
    if repaired {
        let name = quoted(text.get(span(tag.name)).unwrap_or_default());
        let message = || format!("the quotes or backslashes of tag {name} are wrong; it is read as {}", quoted(&value));
        notes.warn(Code::RepairedTag, span((tag.start, tag.end)), message);
    }
    value
}
