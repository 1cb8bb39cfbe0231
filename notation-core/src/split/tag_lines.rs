//! Reads well-written tags, with no blank line between them, 64 bytes at a time. `tag_pair` reads any other.

use super::tag_pair::{Form, TagSpan};
use super::window::is_line_break;
use crate::simd::{Block, ByteSet, Flags, Kernel, Simd};

/// A block, and room to read a line's ending from any place in it.
type Lines = [u8; 64 + 4];

#[inline(always)]
fn chunk<const N: usize>(bytes: &[u8], start: usize) -> Option<&[u8; N]> {
    bytes.get(start..)?.first_chunk()
}

/// What follows a stretch of tags, and what it held.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TagsEnd {
    /// After the last tag, any blanks, and a line break if one comes next.
    pub after: usize,
    /// How many tags have no line break after them.
    pub unbroken: u32,
    pub has_escapes: bool,
}

impl TagsEnd {
    /// The line breaks between the first and the last of so many tags, and whether one follows the last.
    #[inline(always)]
    pub fn lines(self, bytes: &[u8], tags: usize) -> (u64, bool) {
        let ends_line = self.unbroken == 0 || is_line_break(bytes[self.after - 1]);
        (tags as u64 - u64::from(self.unbroken) - u64::from(ends_line), ends_line)
    }
}

/// Appends the tags from `start`. It stops early near the end of `bytes`.
#[inline(always)]
pub(super) fn tag_lines(simd: impl Simd, bytes: &[u8], start: usize, tags: &mut Vec<TagSpan>) -> TagsEnd {
    match short_lines(simd, bytes, start, tags) {
        start if bytes.get(start) == Some(&b'[') => simd.call(TagLines { bytes, start, tags }),
        after => TagsEnd { after, unbroken: 0, has_escapes: false },
    }
}

/// As [`tag_lines`], out of line.
pub(super) struct TagLines<'a> {
    pub bytes: &'a [u8],
    pub start: usize,
    pub tags: &'a mut Vec<TagSpan>,
}

impl Kernel for TagLines<'_> {
    type Output = TagsEnd;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> TagsEnd {
        let TagLines { bytes, start, tags } = self;
        let mut end = TagsEnd { after: start, unbroken: 0, has_escapes: false };
        while let Some((tag, next)) = any_tag(simd, bytes, end.after) {
            tags.push(tag);
            end.has_escapes |= tag.form == Form::Escaped;
            end.unbroken += u32::from(!is_line_break(bytes[next - 1]));
            let is_export_format = matches!(bytes[tag.end as usize..next], [b'\n'] | [b'\r', b'\n']);
            end.after = if is_export_format { short_lines(simd, bytes, next, tags) } else { next };
        }
        end
    }
}

/// Appends plain lines that fit a block, while the list has room: a loop with no call keeps all in registers.
#[inline(always)]
fn short_lines(simd: impl Simd, bytes: &[u8], mut start: usize, list: &mut Vec<TagSpan>) -> usize {
    let mut tags = std::mem::take(list);
    while let Some(lines @ [b'[', ..]) = chunk::<{ size_of::<Lines>() }>(bytes, start)
        && let Some(block) = lines.first_chunk()
    {
        let masks = Masks::of(simd.load(block));
        let Some(tag) = masks.short_tag(lines, 0, start).filter(|_| tags.len() != tags.capacity()) else { break };
        tags.push(tag);
        // No line can start before the last one's end is known, so one load serves two lines.
        let (mut len, later) = (masks.line_len(), masks.later_lines());
        if lines[len] == b'['
            && let Some(tag) = later.short_tag(lines, len, start).filter(|_| tags.len() != tags.capacity())
        {
            tags.push(tag);
            len = later.line_len();
        }
        start += len;
    }
    *list = tags;
    start
}

/// `[Letters "string"]`, and the place after any blanks and one line break.
#[inline(always)]
fn any_tag(simd: impl Simd, bytes: &[u8], start: usize) -> Option<(TagSpan, usize)> {
    let lines = chunk::<{ size_of::<Lines>() }>(bytes, start).filter(|lines| lines[0] == b'[')?;
    let masks = Masks::of(simd.load(lines.first_chunk()?));
    let name_end = start + masks.name_end(lines, 0).filter(|&end| end < 63)?;
    let (mut block, mut stops, mut form) = (start, without_first(masks.stops), Form::Plain);
    loop {
        let stop = block + stops.trailing_zeros() as usize;
        (block, form) = match chunk::<4>(bytes, stop)? {
            _ if stops == 0 => (stop, form),
            [b'\\', b'"' | b'\\', ..] => (stop + 2, Form::Escaped),
            [b'\\', ..] => (stop + 1, Form::Escaped),
            [b'"', b']', ..] => return Some((span(start, name_end, stop, form), past_gap(bytes, stop + 2)?)),
            _ => return None,
        };
        stops = Masks::of(simd.load(chunk(bytes, block)?)).stops;
    }
}

#[inline(always)]
fn past_gap(bytes: &[u8], mut index: usize) -> Option<usize> {
    loop {
        return Some(match chunk(bytes, index)? {
            [b' ' | b'\t', _] => {
                index += 1;
                continue;
            }
            b"\r\n" => index + 2,
            [b'\n' | b'\r', _] => index + 1,
            _ => index,
        });
    }
}

/// What a block holds from the start of a line.
#[derive(Clone, Copy)]
struct Masks {
    line_feeds: u64,
    /// Quotes, backslashes and line breaks.
    stops: u64,
    not_letters: u64,
}

impl Masks {
    #[inline(always)]
    fn of(block: impl Block) -> Masks {
        Masks {
            line_feeds: block.equal(b'\n').kept_bits(),
            stops: block.among(const { ByteSet::new(b"\"\\\r\n") }).kept_bits(),
            not_letters: (!block.with_bits(0x20).within(b'a', b'z')).kept_bits(),
        }
    }

    #[inline(always)]
    fn line_len(self) -> usize {
        self.line_feeds.trailing_zeros() as usize + 1
    }

    #[inline(always)]
    fn later_lines(self) -> Masks {
        let later = !(self.line_feeds ^ self.line_feeds.wrapping_sub(1));
        Masks {
            line_feeds: without_first(self.line_feeds),
            stops: self.stops & later,
            not_letters: self.not_letters & later,
        }
    }

    /// Where the name ends, if `Letters "` follows the `[` at `line`.
    #[inline(always)]
    fn name_end(self, lines: &Lines, line: usize) -> Option<usize> {
        let end = without_first(self.not_letters).trailing_zeros() as usize;
        (end > line + 1 && lines[end..][..2] == *b" \"").then_some(end)
    }

    /// `[Letters "no escapes"]` at `line`, with a line feed in the block. The block is at `start` in the game.
    #[inline(always)]
    fn short_tag(self, lines: &Lines, line: usize, start: usize) -> Option<TagSpan> {
        if self.line_feeds == 0 {
            return None;
        }
        let (name_end, close) = (self.name_end(lines, line)?, without_first(self.stops).trailing_zeros() as usize);
        ending_len(chunk(lines, close)?).map(|_| span(start + line, start + name_end, start + close, Form::Plain))
    }
}

#[inline(always)]
fn without_first(mask: u64) -> u64 {
    mask & mask.wrapping_sub(1)
}

/// The length of `"]` with LF or CRLF.
#[inline(always)]
fn ending_len(bytes: &[u8; 4]) -> Option<usize> {
    match u32::from_le_bytes(*bytes) {
        ending if ending << 8 == u32::from_le_bytes(*b"\0\"]\n") => Some(3),
        ending if ending == u32::from_le_bytes(*b"\"]\r\n") => Some(4),
        _ => None,
    }
}

#[inline(always)]
fn span(start: usize, name_end: usize, close: usize, form: Form) -> TagSpan {
    let (start, name_end, close) = (start as u32, name_end as u32, close as u32);
    TagSpan { start, name: (start + 1, name_end), value: (name_end + 2, close), end: close + 2, form }
}

#[cfg(test)]
mod tests {
    use super::super::Window;
    use super::*;
    use crate::simd::InstructionSet;

    #[test]
    fn every_instruction_set_takes_only_what_tag_pair_would() {
        let name = "Name".repeat(15);
        let odd = ["[", "]", "\"", "\\", "\\\"", "\\\\", "\n", "\r", "\r\n", " ", "\t", "é", "a", "1", &name];
        let (mut random, mut taken) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..5_000 {
            let mut parts = Vec::new();
            for _ in 0..6 {
                let ending = ["\n", "\n", "\r\n", "\r", "", " ", " \t\n"][random.usize(..7)];
                parts.extend([
                    "[",
                    &name[..random.usize(1..9)],
                    " ",
                    "\"",
                    &name[..random.usize(..60)],
                    "\"",
                    "]",
                    ending,
                ]);
            }
            for _ in 0..random.usize(..4) {
                parts.insert(random.usize(..parts.len()), odd[random.usize(..odd.len())]);
            }
            let text = parts.concat() + &" ".repeat(80);
            let window = Window::whole(text.as_bytes());
            for instructions in InstructionSet::available() {
                let (mut tags, mut start, mut unbroken) = (Vec::new(), 0, 0);
                let found = instructions.run(TagLines { bytes: window.bytes, start, tags: &mut tags });
                for &tag in &tags {
                    assert_eq!(Some(tag), window.tag_pair(start).unwrap(), "{instructions:?} on {text:?}");
                    start = window.skip_blanks(tag.end as usize).unwrap();
                    match window.ends_line(start).unwrap() {
                        true => start = window.past_line_break(start).unwrap(),
                        false => unbroken += 1,
                    }
                }
                let has_escapes = tags.iter().any(|tag| tag.form == Form::Escaped);
                assert_eq!(found, TagsEnd { after: start, unbroken, has_escapes }, "{instructions:?} on {text:?}");
                taken += tags.len();
            }
        }
        assert!(taken > 15_000, "only {taken} tags were taken");
    }
}
