//! Passes a stretch of long comments with little between them, as in an engine's games.

use crate::simd::{Block, ByteSet, Flags, Kernel, STRETCH, Simd, below_lowest, blocks_with, misalignment};

/// A gap between two comments, with a byte on either side.
const GAP_REACH: usize = 64 + 2;

/// How far the scan of a movetext has come.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub offset: usize,
    /// The line breaks on the way.
    pub lines: u64,
    pub in_comment: bool,
}

/// Advances a cursor over text that clearly has no mark. The 64 bytes before it must be part of a comment, with
/// no line break.
pub(super) struct LongComments<'a> {
    pub bytes: &'a [u8],
    pub cursor: Cursor,
}

impl Kernel for LongComments<'_> {
    type Output = Cursor;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> Cursor {
        let LongComments { bytes, cursor: Cursor { mut offset, mut lines, .. } } = self;
        offset -= misalignment(&bytes[offset..]);
        let mut comment = offset;
        while let Some(stretch) = bytes[offset..].first_chunk::<{ 64 * STRETCH + GAP_REACH }>() {
            let blocks = &stretch.as_chunks().0[..STRETCH];
            for index in blocks_with(simd, blocks, stops) {
                let block = simd.load(&blocks[index]);
                let line_feeds = block.equal(b'\n').kept_bits();
                let mut others = stops(block).kept_bits() & !line_feeds;
                while others != 0 {
                    let at = 64 * index + others.trailing_zeros() as usize;
                    let (text, in_comment) = (&stretch[at..at + GAP_REACH], offset + at >= comment);
                    if text[0] == b'}'
                        && in_comment
                        && let Some(len) = gap_len(simd, text)
                    {
                        comment = offset + at + len;
                    } else if !matches!(text, [b'\r', b'\n', ..] | [b'[', b'%', ..]) {
                        lines += u64::from((line_feeds & below_lowest(others)).count_ones());
                        return Cursor { offset: offset + at, lines, in_comment };
                    }
                    others &= others - 1;
                }
                lines += u64::from(line_feeds.count_ones());
            }
            offset += 64 * STRETCH;
        }
        Cursor { offset, lines, in_comment: offset >= comment }
    }
}

/// `}`, `[` and line breaks.
#[inline(always)]
fn stops<B: Block>(block: B) -> B::Flags {
    block.among(const { ByteSet::new(b"}[\n") }) | block.equal(b'\r')
}

/// The length from a `}` to after the next `{`, if no result, `;` or `%` could stand between them.
#[inline(always)]
fn gap_len(simd: impl Simd, text: &[u8]) -> Option<usize> {
    let block = simd.load(text[1..].first_chunk()?);
    let mut ends = (block.among(const { ByteSet::new(b"*;%-/") }) | block.equal(b'{') | block.not_ascii()).kept_bits();
    while ends != 0 {
        let before = ends.trailing_zeros() as usize;
        match text[before..] {
            [_, b'{', ..] => return Some(before + 2),
            [b'O', b'-', ..] => ends &= ends - 1,
            _ => break,
        }
    }
    None
}
