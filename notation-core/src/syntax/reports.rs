//! Takes a stretch in which every move has one long comment, as an engine's games have, for the bulk pass.
//!
//! A search for each comment's end would be mispredicted every time. So the ends ahead are listed first, with no
//! branch on where they lie, and the moves between them can then be read side by side.

use super::lexer::move_number_end;
use super::plain_san::{self, Ends, word_at};
use crate::chess::San;
use crate::simd::{Block, Flags, Kernel, Simd};

/// How many blocks are searched at a time.
const AHEAD: usize = 32;

static ENDS_MOVE: Ends = Ends::new(b" \n");

/// Appends the moves from `start`, which follows a comment of the main line. Gives the end of the last, or `start`.
pub(super) struct ReportedMoves<'a> {
    pub text: &'a [u8],
    pub start: usize,
    pub sans: &'a mut Vec<San>,
}

impl Kernel for ReportedMoves<'_> {
    type Output = usize;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> usize {
        let ReportedMoves { text, start, sans } = self;
        let (mut next, mut end, mut closes) = (start, start, [0u16; AHEAD]);
        for (blocks, offset) in text[start..].as_chunks().0.chunks(AHEAD).zip((start..).step_by(64 * AHEAD)) {
            let (mut found, mut has_short_comment) = (0, false);
            for (block, place) in blocks.iter().zip((0u16..).step_by(64)) {
                let braces = simd.load(block).equal(b'}').kept_bits();
                closes[found % AHEAD] = place + braces.trailing_zeros() as u16;
                found += usize::from(braces != 0);
                if braces & braces.wrapping_sub(1) != 0 {
                    has_short_comment = true;
                    break;
                }
            }
            for &close in &closes[..found] {
                let Some((san, move_end)) = reported_move(text, next) else { return end };
                sans.push(san);
                (end, next) = (move_end, offset + usize::from(close) + 1);
            }
            if has_short_comment {
                break;
            }
        }
        end
    }
}

/// The move and its end, if white space, any number, a move and a `{` stand here.
#[inline(always)]
fn reported_move(text: &[u8], start: usize) -> Option<(San, usize)> {
    let gap = text.get(start..)?.first_chunk::<32>()?;
    let mut index = match gap {
        [b'\r', b'\n', ..] => 2,
        [b' ' | b'\n', ..] => 1,
        _ => return None,
    };
    // A `1.` may be another game's.
    if matches!(gap[index..], [b'1'..=b'9', ..]) && !gap[index..].starts_with(b"1.") {
        index = move_number_end(gap, index)?;
        index += usize::from(gap[index] == b' ');
    }
    let (san, len) = plain_san::decode(word_at(gap, index), &ENDS_MOVE)?;
    gap.get(index + len + 1).filter(|&&byte| byte == b'{').map(|_| (san, start + index + len))
}
