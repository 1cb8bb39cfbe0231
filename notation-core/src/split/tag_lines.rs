//! Reads tags in export format, one plain pair a line, 64 bytes at a time. `tag_pair` reads any other.

use super::tag_pair::{Form, TagSpan};
use crate::simd::{Block, Flags, Simd};

#[inline(always)]
fn chunk<const N: usize>(bytes: &[u8], start: usize) -> Option<&[u8; N]> {
    bytes.get(start..start.wrapping_add(N)).and_then(<[u8]>::first_chunk)
}

/// Appends the plain tag lines from `start`, and gives the start of the line after them.
/// It stops early near the end of `bytes`.
#[inline(always)]
pub(super) fn tag_lines(simd: impl Simd, bytes: &[u8], mut start: usize, list: &mut Vec<TagSpan>) -> usize {
    // As a local, the vector's length and capacity stay in registers.
    let mut tags = std::mem::take(list);
    // With two blocks in hand, two lines that end in the first need no further test of the bounds.
    while let Some(lines @ [b'[', ..]) = chunk::<{ 2 * 64 + 4 }>(bytes, start) {
        // No line can start before the last one's end is known, so one load finds two ends.
        let Some(block) = lines.first_chunk() else { break };
        let line_feeds = simd.load(block).equal(b'\n').bits();
        if line_feeds == 0 {
            let Some((tag, next)) = long_tag(simd, bytes, start) else { break };
            tags.push(tag);
            start = next;
            continue;
        }
        let (first, second) = (start, line_feeds.trailing_zeros() as usize % 64 + 1);
        let Some(tag) = short_tag(simd, lines, first) else { break };
        tags.push(tag);
        start += second;
        let later = line_feeds & (line_feeds - 1);
        if later != 0 && lines[second] == b'[' {
            let Some(tag) = short_tag(simd, &lines[second..], start) else { break };
            tags.push(tag);
            start = first + later.trailing_zeros() as usize + 1;
        }
    }
    *list = tags;
    start
}

/// Whether `[Letters "` stands here, which at the start of a line always opens a tag pair.
#[inline(always)]
pub(super) fn opens_plain_tag(simd: impl Simd, bytes: &[u8], start: usize) -> bool {
    chunk(bytes, start).is_some_and(|line| tag_opening(simd, line).is_some())
}

/// `[Letters "` at the start of a line: where the name ends, and the string stops after the quote.
#[inline(always)]
fn tag_opening(simd: impl Simd, line: &[u8; 64]) -> Option<(usize, u64)> {
    let block = simd.load(line);
    let (stops, letters) = (string_stops(block), block.with_bits(0x20).within(b'a', b'z').bits() as u32);
    let name_end = (!(letters | 1)).trailing_zeros() as usize;
    let is_tag = line[0] == b'[' && name_end > 1 && line[name_end..][..2] == *b" \"";
    is_tag.then(|| (name_end, stops & stops.wrapping_sub(1)))
}

/// As `long_tag`, for a line at `start` that is known to end among its first 64 bytes.
#[inline(always)]
fn short_tag(simd: impl Simd, line: &[u8], start: usize) -> Option<TagSpan> {
    let line = chunk::<{ 64 + 4 }>(line, 0)?;
    let (name_end, stops) = tag_opening(simd, chunk(line, 0)?)?;
    let close = stops.trailing_zeros() as usize;
    ending_len(chunk(line, close)?).map(|_| span(start, start + name_end, start + close))
}

/// `[Letters "no escapes"]` and a line break; also where the next line starts.
#[inline(always)]
fn long_tag(simd: impl Simd, bytes: &[u8], start: usize) -> Option<(TagSpan, usize)> {
    let (name_end, mut stops) = tag_opening(simd, chunk(bytes, start)?)?;
    let mut block = start;
    while stops == 0 {
        block += 64;
        stops = string_stops(simd.load(chunk(bytes, block)?));
    }
    let close = block + stops.trailing_zeros() as usize;
    let ending = chunk(bytes, close)?;
    let len = ending_len(ending).or(ending.starts_with(b"\"]\r").then_some(3))?;
    Some((span(start, start + name_end, close), close + len))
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
fn span(start: usize, name_end: usize, close: usize) -> TagSpan {
    let (start, name_end, close) = (start as u32, name_end as u32, close as u32);
    TagSpan { start, name: (start + 1, name_end), value: (name_end + 2, close), end: close + 2, form: Form::Plain }
}

/// Quotes, backslashes and control characters.
#[inline(always)]
fn string_stops(block: impl Block) -> u64 {
    (block.equal(b'"') | block.equal(b'\\') | block.within(0, 0x1f)).bits()
}
