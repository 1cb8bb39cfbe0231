//! Takes a stretch in which every move has one long comment, as an engine's games have, for the bulk pass.

use super::lexer::move_number_end;
use crate::chess::San;
use crate::chess::plain_san::{self, Ends, word_at};
use crate::simd::{Block, Flags, Kernel, STRETCH, Simd, blocks_with, misalignment};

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
        let ReportedMoves { text, start, sans: list } = self;
        let aligned = start + 64 - misalignment(&text[start..]);
        let Some(first) = text[start..].first_chunk() else { return start };
        if (closing_braces(simd.load(first)).kept_bits().trailing_zeros() as usize) < aligned - start {
            return start;
        }
        let (mut sans, mut next, mut end) = (std::mem::take(list), start, start);
        let stretches = text[aligned..].as_chunks().0.chunks(STRETCH).zip((aligned + 1..).step_by(64 * STRETCH));
        'stretches: for (blocks, offset) in stretches {
            for index in blocks_with(simd, blocks, closing_braces) {
                let Some((san, move_end)) = reported_move(text, next) else { break 'stretches };
                sans.push(san);
                let closes = closing_braces(simd.load(&blocks[index])).kept_bits();
                (end, next) = (move_end, offset + 64 * index + closes.trailing_zeros() as usize);
                // A short comment ends the stretch.
                if closes & closes.wrapping_sub(1) != 0 {
                    break 'stretches;
                }
            }
        }
        *list = sans;
        end
    }
}

#[inline(always)]
fn closing_braces<B: Block>(block: B) -> B::Flags {
    block.equal(b'}')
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
