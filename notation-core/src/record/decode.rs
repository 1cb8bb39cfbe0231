//! From a game's bytes to its text: encodings and escapes.

use super::locate::{boundary, locate};
use super::{Record, span};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Severity};
use crate::encoding::Encoding;
use crate::split::{Form, TagSpan};
use crate::syntax::{Problem, Warnings};
use crate::text::quoted;

/// A game in UTF-8, with the places of its parts.
#[derive(Default)]
pub(super) struct Decoded {
    pub text: String,
    pub tags: Vec<TagSpan>,
    pub movetext: usize,
}

/// Says what is doubtful about the decoding. `is_overruled` if valid UTF-8 was read as something else.
pub(crate) fn judge_encoding(
    record: &Record<'_>,
    guess: Option<Encoding>,
    is_overruled: bool,
) -> Result<(), Diagnostic> {
    let invalid = |at: usize, encoding| {
        Err(locate(
            record,
            &Problem::new(Code::BadEncoding, at..at, format!("the text is not valid {encoding}")),
            Severity::Error,
        ))
    };
    if let Some(encoding) = record.options.transcoded.filter(|encoding| !encoding.is_unicode())
        && let Some(at) = record.text.find(char::REPLACEMENT_CHARACTER)
    {
        return invalid(at, encoding);
    }
    let Some(encoding) = guess.or(record.options.encoding.filter(|_| is_overruled)) else { return Ok(()) };
    // Up to the first bad byte, the decoded text is the input, unless a valid tag was mixed in.
    let ascii = ascii_len(record.raw);
    let same = record.text.bytes().zip(record.raw).skip(ascii).take_while(|(decoded, raw)| decoded == *raw).count();
    let first = boundary(record, ascii + same);
    let (code, message, hint) = if is_overruled {
        (
            Code::BadEncoding,
            "the text is valid UTF-8, but is read as ",
            "without [[encoding]], each game's is told by itself",
        )
    } else if record.options.encoding.is_some() {
        return invalid(first, Encoding::UTF_8);
    } else {
        (Code::GuessedEncoding, "the text is not UTF-8, and is read as ", "if that is wrong, pass [[encoding]]")
    };
    record.warnings.fixed(code, first..first, message, encoding.name(), Some(hint));
    Ok(())
}

impl Decoded {
    /// Decodes each tag value and the movetext by itself, so that one in valid UTF-8 can stay so.
    pub fn fill(&mut self, raw: &[u8], tags: &[TagSpan], movetext: usize, encoding: Encoding, trusts_utf8: bool) {
        let text = &mut self.text;
        text.clear();
        // ASCII is copied only when something else follows, in one piece.
        let (mut copied, mut piece_start, mut ascii_end) = (0, 0, ascii_len(raw));
        let mut place_of = |end: u32| {
            let (start, end) = (std::mem::replace(&mut piece_start, end as usize), end as usize);
            if end > ascii_end {
                text.push_str(simdutf8::basic::from_utf8(&raw[copied..start]).unwrap_or_default());
                match simdutf8::compat::from_utf8(&raw[start..end]) {
                    Ok(valid) if trusts_utf8 => text.push_str(valid),
                    _ => encoding.decode_to(&raw[start..end], text),
                }
                (copied, ascii_end) = (end, end + ascii_len(&raw[end..]));
            }
            (text.len() + end - copied) as u32
        };
        self.tags.clear();
        self.tags.extend(tags.iter().map(|tag| TagSpan {
            start: place_of(tag.start),
            name: (place_of(tag.name.0), place_of(tag.name.1)),
            value: (place_of(tag.value.0), place_of(tag.value.1)),
            end: place_of(tag.end),
            form: tag.form,
        }));
        self.movetext = place_of(movetext as u32) as usize;
        place_of(raw.len() as u32);
        text.push_str(simdutf8::basic::from_utf8(&raw[copied..]).unwrap_or_default());
    }
}

fn ascii_len(bytes: &[u8]) -> usize {
    encoding_rs::Encoding::ascii_valid_up_to(bytes)
}

/// Undoes `\"` and `\\`. Any other backslash stands for itself.
pub(super) fn unescape(text: &str, tag: &TagSpan, warnings: &Warnings) -> String {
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
        warnings.warn(Code::RepairedTag, span((tag.start, tag.end)), message);
    }
    value
}
