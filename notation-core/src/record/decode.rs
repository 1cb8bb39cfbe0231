//! From a game's bytes to its text: encodings and escapes.

use super::locate::{boundary, locate};
use super::{Record, span};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Severity};
use crate::encoding::Encoding;
use crate::simd::{as_text, ascii_len};
use crate::split::{Form, TagSpan};
use crate::syntax::{Problem, Warnings};
use crate::text::quoted;

/// A game in UTF-8, with the places of its parts.
#[derive(Default)]
pub(super) struct Decoded {
    pub text: String,
    pub tags: Vec<TagSpan>,
    pub movetext: usize,
    /// The encodings met so far, each with its characters from 128 up.
    tables: Vec<(Encoding, [char; 128])>,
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
    /// Decodes text with one byte a character. Each tag value and the movetext is judged by itself, so that
    /// one in valid UTF-8 can stay so.
    pub fn fill(&mut self, raw: &[u8], tags: &[TagSpan], movetext: usize, encoding: Encoding, trusts_utf8: bool) {
        let known = self.tables.iter().position(|(known, _)| *known == encoding).unwrap_or_else(|| {
            self.tables.push((encoding, encoding.high_characters()));
            self.tables.len() - 1
        });
        self.text.clear();
        let (table, text) = (&self.tables[known].1, &mut self.text);
        let mut recoder = Recoder { raw, table, trusts_utf8, text, copied: 0, ascii_end: ascii_len(raw) };
        tags.clone_into(&mut self.tags);
        let mut growth = 0;
        for tag in &mut self.tags {
            if tag.end as usize <= recoder.ascii_end {
                *tag = tag.moved(|place| place + growth);
            } else {
                *tag = tag.moved(|place| recoder.place_of(place as usize));
                growth = recoder.growth();
            }
        }
        self.movetext = recoder.place_of(movetext) as usize;
        recoder.place_of(raw.len());
        recoder.copy_to(raw.len());
    }
}

/// Turns a game into UTF-8 piece by piece. ASCII is copied only when something else follows, all at once.
struct Recoder<'a> {
    raw: &'a [u8],
    table: &'a [char; 128],
    trusts_utf8: bool,
    text: &'a mut String,
    copied: usize,
    /// The first byte from `copied` that is not ASCII.
    ascii_end: usize,
}

impl Recoder<'_> {
    fn growth(&self) -> u32 {
        (self.text.len() - self.copied) as u32
    }

    /// Where `end`, the end of a piece, lies in the text. Each call is for a later piece.
    #[inline]
    fn place_of(&mut self, end: usize) -> u32 {
        if end > self.ascii_end {
            self.recode_to(end);
        }
        end as u32 + self.growth()
    }

    /// Copies what has been passed over as valid.
    fn copy_to(&mut self, end: usize) {
        self.text.push_str(as_text(&self.raw[self.copied..end]).unwrap_or_default());
        self.copied = end;
    }

    fn recode_to(&mut self, end: usize) {
        let (raw, start) = (self.raw, self.ascii_end);
        let may_be_utf8 = self.trusts_utf8 && raw.get(start + 1).is_some_and(|next| next & 0xc0 == 0x80);
        if may_be_utf8 && str::from_utf8(&raw[start..end]).is_ok() {
            self.ascii_end = end + ascii_len(&raw[end..]);
            return;
        }
        while self.ascii_end < end {
            self.copy_to(self.ascii_end);
            for &byte in raw[self.copied..end].iter().take_while(|byte| !byte.is_ascii()) {
                self.text.push(self.table[usize::from(byte & 0x7f)]);
                self.copied += 1;
            }
            self.ascii_end = self.copied + ascii_len(&raw[self.copied..]);
        }
    }
}

/// Puts the value of each tag that is not plain at the tag's own place in `values`.
pub(super) fn unescape_all(text: &str, tags: &[TagSpan], warnings: &Warnings, values: &mut Vec<String>) {
    for (index, tag) in tags.iter().enumerate().filter(|(_, tag)| tag.form != Form::Plain) {
        if index >= values.len() {
            values.resize(index + 1, String::new());
        }
        let is_well_escaped = unescape(text.get(span(tag.value)).unwrap_or_default(), &mut values[index]);
        if !is_well_escaped || tag.form == Form::Repaired {
            warnings.deferred(Code::RepairedTag, span((tag.start, tag.end)), describe_repair, [tag.name, tag.value]);
        }
    }
}

fn describe_repair(name: &str, written: &str) -> String {
    let mut value = String::new();
    unescape(written, &mut value);
    format!("the quotes or backslashes of tag {} are wrong; it is read as {}", quoted(name), quoted(&value))
}

/// Undoes `\"` and `\\`, and says whether there is no other backslash. Any other stands for itself.
#[inline(never)]
fn unescape(written: &str, value: &mut String) -> bool {
    value.clear();
    let (mut copied, mut searched, mut is_well_escaped) = (0, 0, true);
    while let Some(distance) = memchr::memchr(b'\\', &written.as_bytes()[searched..]) {
        searched += distance + 1;
        if matches!(written.as_bytes().get(searched), Some(b'"' | b'\\')) {
            value.push_str(&written[copied..searched - 1]);
            (copied, searched) = (searched, searched + 1);
        } else {
            is_well_escaped = false;
        }
    }
    value.push_str(&written[copied..]);
    is_well_escaped
}
