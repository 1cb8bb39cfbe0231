//! Finds the bytes of a movetext that could end the game or hide its end, 64 at a time.

use super::window::{Scanned, Window};
use crate::simd::{Block, Flags, Simd, below_lowest, padded};

/// A set of marks. `after` is the same text as `block`, from one byte later.
pub(super) trait Marks: Copy {
    fn find<B: Block>(self, block: B, after: B) -> B::Flags;
}

/// A comment's `}`, and what could be a tag inside it.
#[derive(Clone, Copy)]
pub(super) struct InComment;

/// What could be a result, a tag, a `;` comment or a `%` line.
#[derive(Clone, Copy)]
pub(super) struct Anywhere {
    pub stops_at_braces: bool,
}

impl Marks for InComment {
    #[inline(always)]
    fn find<B: Block>(self, block: B, after: B) -> B::Flags {
        block.equal(b'}') | block.equal(b'[') & !after.equal(b'%')
    }
}

impl Marks for Anywhere {
    #[inline(always)]
    fn find<B: Block>(self, block: B, after: B) -> B::Flags {
        // `{` is `;` with one more bit.
        let bit = if self.stops_at_braces { b'{' ^ b';' } else { 0 };
        let comment = block.with_bits(bit).equal(b';' | bit);
        // A command in a comment has both bytes of `[%`.
        let tag_or_escape = block.equal(b'[') ^ after.equal(b'%');
        scores(block, after) | block.equal(b'*') | block.not_ascii() | comment | tag_or_escape
    }
}

/// `0`, `1`, `4` or `5` before `-` or `/`.
#[inline(always)]
fn scores<B: Block>(block: B, after: B) -> B::Flags {
    block.with_bits(5).equal(b'5') & after.with_bits(2).equal(b'/')
}

/// The whole blocks from `start`, each with the same text from one byte later.
#[inline(always)]
fn blocks(bytes: &[u8], start: usize) -> impl Iterator<Item = (&[u8; 64], &[u8; 64])> {
    let from = |start| bytes.get(start..).unwrap_or_default().as_chunks().0;
    from(start).iter().zip(from(start + 1))
}

/// The first mark from `offset`. Adds the line breaks before it to `lines`.
#[inline(always)]
pub(super) fn next_mark(
    simd: impl Simd,
    window: Window<'_>,
    mut offset: usize,
    lines: &mut u64,
    marks: impl Marks,
) -> Scanned<Option<usize>> {
    let mut count = *lines;
    let (found, line_breaks) = 'search: {
        for (block, after) in blocks(window.bytes, offset) {
            let (found, line_breaks) = masks(marks, simd.load(block), simd.load(after));
            if found != 0 {
                break 'search (found, line_breaks);
            }
            (offset, count) = (offset + 64, count + u64::from(line_breaks.count_ones()));
        }
        let rest = &window.bytes[offset..window.end()?];
        masks(marks, simd.load(&padded(rest)), simd.load(&padded(rest.get(1..).unwrap_or_default())))
    };
    *lines = count + u64::from((line_breaks & below_lowest(found)).count_ones());
    Ok((found != 0).then_some(offset + found.trailing_zeros() as usize))
}

#[inline(always)]
fn masks<B: Block>(marks: impl Marks, block: B, after: B) -> (u64, u64) {
    let line_breaks = block.equal(b'\n') | block.equal(b'\r') & !after.equal(b'\n');
    (marks.find(block, after).kept_bits(), line_breaks.kept_bits())
}

/// Passes most of a movetext that is written on one line after a blank one, with half the tests.
/// Gives where to go on, and the line breaks before that.
#[inline(always)]
pub(super) fn skip_long_line(simd: impl Simd, bytes: &[u8], start: usize) -> (usize, u64) {
    if !matches!(bytes[start..], [b'\n', b'\n', b'1', ..])
        || !matches!(blocks(bytes, start + 64).next(), Some((second, _)) if simd.load(second).equal(b'\n').bits() == 0)
    {
        return (start, 0);
    }
    let mut end = start + 2;
    for (block, after) in blocks(bytes, end) {
        let (block, after) = (simd.load(block), simd.load(after));
        let quote_or_star = block.with_bits(b'"' ^ b'*').equal(b'*');
        if (scores(block, after) | quote_or_star | block.equal(b';') | !block.within(b' ', 0x7f)).bits() != 0 {
            break;
        }
        end += 64;
    }
    // A tag shows here only by its quote, so its `[` may have been passed.
    (start + 2 + memchr::memrchr(b'[', &bytes[start + 2..end]).unwrap_or(end - start - 2), 2)
}
