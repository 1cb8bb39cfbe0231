//! Finds the ends of one tag pair, well written or not.

use super::window::{Scanned, Window, is_line_break, trim_end};

/// How far the scanner looks ahead to settle a doubt, so that no doubt holds a whole file in memory.
pub(crate) const LOOK_AHEAD: usize = 64 << 10;

const STRAIGHT_QUOTE: &[u8] = b"\"";
const CURLY_QUOTES: [&[u8]; 4] = [STRAIGHT_QUOTE, "“".as_bytes(), "”".as_bytes(), "„".as_bytes()];
const LEGACY_QUOTES: [&[u8]; 4] = [STRAIGHT_QUOTE, b"\x93", b"\x94", b"\x84"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// The value stands as it is.
    Plain,
    /// Well written, with backslashes in the value.
    Escaped,
    /// Its quotes are wrong, but its end is clear.
    Repaired,
    /// It has no end.
    Torn,
}

/// Where a tag pair lies, in bytes from the start of its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TagSpan {
    pub start: u32,
    pub name: (u32, u32),
    pub value: (u32, u32),
    pub end: u32,
    pub form: Form,
}

impl TagSpan {
    /// The same pair in another text. `place_of` gets the places in order.
    #[inline(always)]
    pub fn moved(&self, mut place_of: impl FnMut(u32) -> u32) -> TagSpan {
        TagSpan {
            start: place_of(self.start),
            name: (place_of(self.name.0), place_of(self.name.1)),
            value: (place_of(self.value.0), place_of(self.value.1)),
            end: place_of(self.end),
            form: self.form,
        }
    }

    /// A line in a tag section that opens with `[` and is no tag pair.
    pub fn torn_line(start: usize, end: usize) -> TagSpan {
        let (start, end) = (start as u32, end as u32);
        TagSpan { start, name: (start, start), value: (start, start), end, form: Form::Torn }
    }
}

pub(crate) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'+' | b'#' | b'=' | b':' | b'-' | b'.')
}

/// Whether no text has this byte.
pub(crate) fn is_binary(byte: u8) -> bool {
    byte < b' ' && !byte.is_ascii_whitespace()
}

/// `[Name "`
#[derive(Clone, Copy)]
struct Opening {
    name: (usize, usize),
    quote: usize,
    value: usize,
}

impl Window<'_> {
    fn opening(self, start: usize) -> Scanned<Option<Opening>> {
        if self.at(start)? != Some(b'[') {
            return Ok(None);
        }
        let name = self.skip_space(start + 1)?;
        if !self.at(name)?.is_some_and(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            return Ok(None);
        }
        let name = (name, self.skip(name, is_name_byte)?);
        if self.bytes[name.1..].starts_with(b" \"") {
            return Ok(Some(Opening { name, quote: name.1 + 1, value: name.1 + 2 }));
        }
        let mut quote = self.skip_space(name.1)?;
        for no_break_space in [&b"\xc2\xa0"[..], b"\xa0"] {
            quote += if self.has(quote, no_break_space)? { no_break_space.len() } else { 0 };
        }
        let value = self.past_quote(quote, &CURLY_QUOTES)?.or(self.past_quote(quote, &LEGACY_QUOTES)?);
        Ok(value.map(|value| Opening { name, quote, value }))
    }

    pub fn opens_tag(self, start: usize) -> Scanned<bool> {
        Ok(self.opening(start)?.is_some())
    }

    fn past_quote(self, index: usize, quotes: &[&[u8]]) -> Scanned<Option<usize>> {
        for quote in quotes {
            if self.has(index, quote)? {
                return Ok(Some(index + quote.len()));
            }
        }
        Ok(None)
    }

    /// `tag-pair = "[" name string "]"`
    pub fn tag_pair(self, start: usize) -> Scanned<Option<TagSpan>> {
        let Some(opening) = self.opening(start)? else { return Ok(None) };
        let (value_end, end, form) = match self.standard_close(opening)? {
            Some(close) => close,
            // Only a well-written pair may span lines.
            None if self.bytes[start..opening.quote].iter().copied().any(is_line_break) => return Ok(None),
            None => match self.likeliest_close(opening)? {
                // Binary data holds a `[`, a letter, a quote and a `]` by chance.
                (_, end, _) if self.bytes[opening.value..end].iter().copied().any(is_binary) => (end, end, Form::Torn),
                close => close,
            },
        };
        let (name, value) = ((opening.name.0 as u32, opening.name.1 as u32), (opening.value as u32, value_end as u32));
        Ok(Some(TagSpan { start: start as u32, name, value, end: end as u32, form }))
    }

    fn standard_close(self, opening: Opening) -> Scanned<Option<(usize, usize, Form)>> {
        if self.bytes[opening.quote] != b'"' {
            return Ok(None);
        }
        let (mut index, mut form) = (opening.value, Form::Plain);
        loop {
            index = self.skip(index, |byte| !matches!(byte, b'"' | b'\\' | b'\n' | b'\r'))?;
            match self.at(index)? {
                Some(b'"') => break,
                Some(b'\\') => index += if matches!(self.at(index + 1)?, Some(b'"' | b'\\')) { 2 } else { 1 },
                _ => return Ok(None),
            }
            form = Form::Escaped;
        }
        let bracket = self.skip_space(index + 1)?;
        Ok((self.at(bracket)? == Some(b']')).then_some((index, bracket + 1, form)))
    }

    /// The `"]` that ends the line or precedes another pair; failing that, the first; failing
    /// that, a `]` that ends the line.
    fn likeliest_close(self, opening: Opening) -> Scanned<(usize, usize, Form)> {
        let legacy = LEGACY_QUOTES[1..].contains(&&self.bytes[opening.quote..opening.value]);
        let quotes = if legacy { &LEGACY_QUOTES } else { &CURLY_QUOTES };
        let (mut index, mut first_close, mut inner_pair) = (opening.value, None, None);
        while self.at(index)?.is_some_and(|byte| !is_line_break(byte)) {
            if let Some(inner) =
                self.opening(index)?.filter(|inner| !self.bytes[index..inner.value].iter().copied().any(is_line_break))
            {
                if let Some(close) = first_close {
                    return Ok(close);
                }
                (inner_pair, index) = (Some(index), inner.value);
            } else if let Some(past) = self.past_quote(index, quotes)? {
                let bracket = self.skip_blanks(past)?;
                if self.at(bracket)? == Some(b']') {
                    let close = (index, bracket + 1, Form::Repaired);
                    if self.ends_line(bracket + 1)? || self.opens_tag(self.skip_blanks(bracket + 1)?)? {
                        // If the close belongs to a pair inside the value, a writer was cut off here.
                        let cut = inner_pair.map(|inner| trim_end(&self.bytes[..inner]).len());
                        return Ok(cut.map_or(close, |cut| (cut, cut, Form::Torn)));
                    }
                    first_close.get_or_insert(close);
                }
                (inner_pair, index) = (None, past);
            } else {
                index = self.skip(index + 1, |byte| byte.is_ascii() && !matches!(byte, b'[' | b'"' | b'\n' | b'\r'))?;
            }
        }
        let end = trim_end(&self.bytes[..index]).len();
        let unquoted = (self.bytes[end - 1] == b']').then_some((end - 1, end, Form::Repaired));
        Ok(first_close.or(unquoted).unwrap_or((end, end, Form::Torn)))
    }

    /// Whether a run starts here: two or more tag pairs, the last ending its line.
    ///
    /// If none does, the error says how far no later `[` can start one either.
    pub fn run(self, start: usize) -> Scanned<Result<(), usize>> {
        let ahead = Window { bytes: &self.bytes[start..], ..self }.ending_at(LOOK_AHEAD);
        let (mut index, mut pairs) = (0, 0);
        while let Some(pair) = ahead.tag_pair(index)? {
            pairs += 1;
            // A quote that opens in a comment and closes beyond it is no tag's.
            let leaves_comment =
                pair.form == Form::Repaired && pairs == 1 && ahead.bytes[..pair.end as usize].contains(&b'}');
            if pair.form == Form::Torn || leaves_comment {
                return Ok(Err(start + pair.end as usize));
            }
            if pairs >= 2 && ahead.ends_line(pair.end as usize)? {
                return Ok(Ok(()));
            }
            index = ahead.skip_space(pair.end as usize)?;
        }
        Ok(Err(start + index.max(1)))
    }
}
