//! A view of the input that may end before the input does.

/// The answer depends on bytes that have not arrived yet.
#[derive(Debug)]
pub(crate) struct NeedMoreInput;

pub(crate) type Scanned<T> = Result<T, NeedMoreInput>;

pub(crate) const BOM: &[u8] = "\u{feff}".as_bytes();
const CTRL_Z: u8 = 0x1a;

/// Every look past the end of an incomplete window asks for more input, so no answer depends on where a
/// buffer happens to end.
#[derive(Clone, Copy)]
pub(crate) struct Window<'a> {
    pub bytes: &'a [u8],
    pub complete: bool,
}

impl<'a> Window<'a> {
    pub fn whole(bytes: &'a [u8]) -> Window<'a> {
        Window { bytes, complete: true }
    }

    /// Treats the input as ending at `end`, which bounds a look-ahead.
    pub fn ending_at(self, end: usize) -> Window<'a> {
        self.bytes.get(..end).map_or(self, Window::whole)
    }

    /// The length, for a scan that has run to the end.
    pub fn end(self) -> Scanned<usize> {
        if self.complete { Ok(self.bytes.len()) } else { Err(NeedMoreInput) }
    }

    #[inline]
    pub fn at(self, index: usize) -> Scanned<Option<u8>> {
        match self.bytes.get(index) {
            Some(&byte) => Ok(Some(byte)),
            None => self.end().map(|_| None),
        }
    }

    #[inline]
    pub fn has(self, index: usize, pattern: &[u8]) -> Scanned<bool> {
        for (offset, &byte) in pattern.iter().enumerate() {
            if self.at(index + offset)? != Some(byte) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline]
    pub fn skip(self, from: usize, skipped: impl Fn(u8) -> bool) -> Scanned<usize> {
        self.bytes[from..].iter().position(|&byte| !skipped(byte)).map_or_else(|| self.end(), |len| Ok(from + len))
    }

    /// Skips white space within a line.
    pub fn skip_blanks(self, mut from: usize) -> Scanned<usize> {
        loop {
            from = self.skip(from, is_blank)?;
            if !self.has(from, BOM)? {
                return Ok(from);
            }
            from += BOM.len();
        }
    }

    /// Skips white space, line breaks included.
    pub fn skip_space(self, mut from: usize) -> Scanned<usize> {
        loop {
            from = self.skip_blanks(from)?;
            if !self.at(from)?.is_some_and(is_line_break) {
                return Ok(from);
            }
            from += 1;
        }
    }

    pub fn line_end(self, from: usize) -> Scanned<usize> {
        memchr::memchr2(b'\n', b'\r', &self.bytes[from..]).map_or_else(|| self.end(), |len| Ok(from + len))
    }

    /// Whether only blanks stand between `from` and the end of its line.
    pub fn ends_line(self, from: usize) -> Scanned<bool> {
        Ok(self.at(self.skip_blanks(from)?)?.is_none_or(is_line_break))
    }

    /// The index after the line break at `index`.
    pub fn past_line_break(self, index: usize) -> Scanned<usize> {
        Ok(if self.has(index, b"\r\n")? { index + 2 } else { (index + 1).min(self.bytes.len()) })
    }

    /// The start of the next line, if LF or CRLF stands at `index`.
    pub fn past_line_feed(self, index: usize) -> Option<usize> {
        match self.bytes[index..] {
            [b'\n', ..] => Some(index + 1),
            [b'\r', b'\n', ..] => Some(index + 2),
            _ => None,
        }
    }

    /// Whether `index` comes straight after a line break.
    pub fn starts_line(self, index: usize) -> bool {
        self.bytes[..index].last().copied().is_some_and(is_line_break)
    }

    /// Whether only blanks stand between a line break and `index`.
    pub fn opens_line(self, index: usize) -> bool {
        self.bytes[..index].iter().rev().find(|&&byte| !is_blank(byte)).copied().is_some_and(is_line_break)
    }
}

pub(crate) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0b | 0x0c | CTRL_Z)
}

pub(crate) fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

#[inline]
pub(crate) fn trim_end(mut bytes: &[u8]) -> &[u8] {
    loop {
        bytes = match bytes {
            [rest @ .., last] if is_blank(*last) || is_line_break(*last) => rest,
            [rest @ .., 0xef, 0xbb, 0xbf] => rest,
            _ => return bytes,
        };
    }
}

/// The line breaks in a range. A CR counts unless an LF follows it, in the range or just after.
pub(crate) fn count_line_breaks(bytes: &[u8], range: std::ops::Range<usize>) -> u64 {
    if let [byte] = bytes[range.clone()]
        && !is_line_break(byte)
    {
        return 0;
    }
    let returns = memchr::memchr_iter(b'\r', &bytes[range.clone()]);
    let lone_returns = returns.filter(|index| bytes.get(range.start + index + 1) != Some(&b'\n')).count();
    (memchr::memchr_iter(b'\n', &bytes[range]).count() + lone_returns) as u64
}
