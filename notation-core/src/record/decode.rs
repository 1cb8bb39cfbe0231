//! From a game's bytes to its text: encodings and escapes.

use super::locate::{boundary, locate};
use super::{Record, span};
use crate::chess::PieceLetters;
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Severity};
use crate::encoding::{Characters, Encoding};
use crate::simd::{HighBytes, InstructionSet, Kernel, Simd, into_text};
use crate::split::{Form, TagSpan};
use crate::syntax::{Problem, Warnings};
use crate::text::quoted;

/// A game in UTF-8, with the places of its parts.
#[derive(Default)]
pub(super) struct Decoded {
    pub text: String,
    pub tags: Vec<TagSpan>,
    pub movetext: usize,
    /// One for each encoding met so far.
    tables: Vec<Characters>,
    high: HighBytes,
}

/// Says what is doubtful about the decoding. `is_overruled` if valid UTF-8 was read as something else.
pub(super) fn judge_encoding(
    record: &Record<'_>,
    decoded: &Decoded,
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
    let ascii = decoded.high.first_from(0).unwrap_or(0);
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
    /// Decodes text with one byte a character, and gives its encoding. If that is guessed, each tag value and the
    /// movetext is judged by itself, so that one in valid UTF-8 can stay so.
    pub fn fill(
        &mut self,
        raw: &[u8],
        tags: &[TagSpan],
        movetext: usize,
        chosen: Option<Encoding>,
        pieces: PieceLetters,
    ) -> Encoding {
        self.high.find_in(raw);
        let high = &self.high;
        let encoding = chosen.unwrap_or_else(|| Encoding::guess(raw, high, pieces));
        let known = self.tables.iter().position(|known| known.encoding == encoding).unwrap_or_else(|| {
            self.tables.push(Characters::of(encoding));
            self.tables.len() - 1
        });
        let mut text = std::mem::take(&mut self.text).into_bytes();
        text.clear();
        let (table, ascii_end) = (&self.tables[known], high.first_from(0).unwrap_or(usize::MAX));
        let mut recoder =
            Recoder { raw, high, table, trusts_utf8: chosen.is_none(), text, copied: 0, ascii_end, growth: 0 };
        self.tags.clear();
        self.tags.extend_from_slice(tags);
        for tag in &mut self.tags {
            match tag.end as usize > recoder.ascii_end {
                true => *tag = tag.moved(|place| recoder.place_of(place)),
                false => *tag = tag.moved(|place| place + recoder.growth),
            }
        }
        self.movetext = recoder.place_of(movetext as u32) as usize;
        recoder.place_of(raw.len() as u32);
        recoder.text.extend_from_slice(&raw[recoder.copied..]);
        self.text = into_text(recoder.text).unwrap_or_default();
        encoding
    }
}

/// Turns a game into UTF-8 piece by piece. What stays as it is gets copied only when something else follows.
struct Recoder<'a> {
    raw: &'a [u8],
    high: &'a HighBytes,
    table: &'a Characters,
    trusts_utf8: bool,
    text: Vec<u8>,
    copied: usize,
    /// The first byte that is not ASCII and has not been dealt with.
    ascii_end: usize,
    /// How much longer the text has become.
    growth: u32,
}

impl Recoder<'_> {
    /// Where `end`, the end of a piece, lies in the text. Each call is for a later piece.
    #[inline(always)]
    fn place_of(&mut self, end: u32) -> u32 {
        if end as usize > self.ascii_end {
            InstructionSet::best().run(RecodeTo(self, end as usize));
        }
        end + self.growth
    }

    #[inline(always)]
    fn recode_to(&mut self, simd: impl Simd, end: usize) {
        let piece = &self.raw[self.ascii_end..end];
        if self.trusts_utf8 && matches!(piece, [_, 0x80..0xc0, ..]) && str::from_utf8(piece).is_ok() {
            self.ascii_end = self.high.first_from(end).unwrap_or(usize::MAX);
            return;
        }
        while self.ascii_end < end {
            self.text.extend_from_slice(&self.raw[self.copied..self.ascii_end]);
            let (rest, count) = (&self.raw[self.ascii_end..], end - self.ascii_end);
            self.copied = self.ascii_end + self.table.append(simd, rest, count, &mut self.text);
            self.ascii_end = self.high.first_from(self.copied).unwrap_or(usize::MAX);
        }
        self.growth = (self.text.len() - self.copied) as u32;
    }
}

struct RecodeTo<'r, 'a>(&'r mut Recoder<'a>, usize);

impl Kernel for RecodeTo<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run(self, simd: impl Simd) {
        self.0.recode_to(simd, self.1);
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
