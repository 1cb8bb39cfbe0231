//! Which squares a piece attacks.
//!
//! Sliders use "kindergarten" bitboards: a multiplication gathers one line's occupancy into six
//! bits. The tables stay in the first-level cache, and no branch or special instruction is needed.

use super::{Color, Role, Square};

type Steps = [(i32, i32)];

const KNIGHT_STEPS: &Steps = &[(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
const KING_STEPS: &Steps = &[(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
const ALONG_RANK: &Steps = &[(1, 0), (-1, 0)];
const ALONG_FILE: &Steps = &[(0, 1), (0, -1)];
const RISING: &Steps = &[(1, 1), (-1, -1)];
const FALLING: &Steps = &[(1, -1), (-1, 1)];
const PAWN_CAPTURES: [&Steps; 2] = [&[(-1, 1), (1, 1)], &[(-1, -1), (1, -1)]];

const FULL: u64 = u64::MAX;
const A_FILE: u64 = 0x0101_0101_0101_0101;
const GATHER_FILES: u64 = A_FILE << 1;
const GATHER_RANKS: u64 = 0x0080_4020_1008_0400;

/// Repeats each step up to the edge or the first occupied square, so a full board gives single steps.
const fn walk(square: usize, steps: &Steps, occupied: u64) -> u64 {
    let (mut reached, mut i) = (0, 0);
    while i < steps.len() {
        let (mut file, mut rank) = (square as i32 % 8 + steps[i].0, square as i32 / 8 + steps[i].1);
        while 0 <= file && file < 8 && 0 <= rank && rank < 8 {
            let bit = 1 << (rank * 8 + file);
            reached |= bit;
            if occupied & bit != 0 {
                break;
            }
            (file, rank) = (file + steps[i].0, rank + steps[i].1);
        }
        i += 1;
    }
    reached
}

/// Everything about one square, in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Around {
    rank: u64,
    rising: u64,
    falling: u64,
    knight: u64,
    king: u64,
    pawn: [u64; 2],
}

static AROUND: [Around; 64] = {
    let mut table = [Around { rank: 0, rising: 0, falling: 0, knight: 0, king: 0, pawn: [0; 2] }; 64];
    let mut square = 0;
    while square < 64 {
        table[square] = Around {
            rank: walk(square, ALONG_RANK, 0),
            rising: walk(square, RISING, 0),
            falling: walk(square, FALLING, 0),
            knight: walk(square, KNIGHT_STEPS, FULL),
            king: walk(square, KING_STEPS, FULL),
            pawn: [walk(square, PAWN_CAPTURES[0], FULL), walk(square, PAWN_CAPTURES[1], FULL)],
        };
        square += 1;
    }
    table
};

/// By file and inner occupancy: the files that a slider reaches, repeated on every rank.
static FILES_REACHED: [[u64; 64]; 8] = {
    let mut table = [[0; 64]; 8];
    let mut i = 0;
    while i < 8 * 64 {
        table[i / 64][i % 64] = walk(i / 64, ALONG_RANK, (i as u64 % 64) << 1) * A_FILE;
        i += 1;
    }
    table
};

/// By rank and inner occupancy: the squares that a slider reaches on the a-file.
static RANKS_REACHED: [[u64; 64]; 8] = {
    let mut table = [[0; 64]; 8];
    let mut i = 0;
    while i < 8 * 64 {
        let (mut occupied, mut rank) = (0, 1);
        while rank < 7 {
            occupied |= (i as u64 >> (rank - 1) & 1) << (8 * rank);
            rank += 1;
        }
        table[i / 64][(occupied.wrapping_mul(GATHER_RANKS) >> 58) as usize] = walk(i / 64 * 8, ALONG_FILE, occupied);
        i += 1;
    }
    table
};

/// The row of `ORIGINS` for a pawn that captures; the other rows are role numbers.
const CAPTURING_PAWN: usize = 7;

/// By colour, role and target: where a piece could come from on an empty board, promotions aside.
static ORIGINS: [[[u64; 64]; 8]; 2] = {
    let mut table = [[[0; 64]; 8]; 2];
    let mut i = 0;
    while i < 2 * 64 {
        let (color, to) = (i / 64, i % 64);
        let diagonal = walk(to, RISING, 0) | walk(to, FALLING, 0);
        let straight = walk(to, ALONG_RANK, 0) | walk(to, ALONG_FILE, 0);
        table[color][Role::Knight as usize][to] = walk(to, KNIGHT_STEPS, FULL);
        table[color][Role::Bishop as usize][to] = diagonal;
        table[color][Role::Rook as usize][to] = straight;
        table[color][Role::Queen as usize][to] = diagonal | straight;
        table[color][Role::King as usize][to] = walk(to, KING_STEPS, FULL);
        let advance = (to / 8) ^ (7 * color);
        if 2 <= advance && advance < 7 {
            let (one_back, two_back) = if color == 0 { (to - 8, to - 16) } else { (to + 8, to + 16) };
            table[color][Role::Pawn as usize][to] = 1 << one_back | ((advance == 3) as u64) << two_back;
            table[color][CAPTURING_PAWN][to] = walk(to, PAWN_CAPTURES[1 - color], FULL);
        }
        i += 1;
    }
    table
};

/// By a king's colour, an enemy's role and the king's square: where that piece gives check on an empty board.
static CHECKING: [[[u64; 64]; 8]; 2] = {
    let mut table = ORIGINS;
    let mut i = 0;
    while i < 2 * 64 {
        table[i / 64][Role::Pawn as usize][i % 64] = walk(i % 64, PAWN_CAPTURES[i / 64], FULL);
        i += 1;
    }
    table
};

/// By two squares on one line: the squares from the first towards the second and on to the edge, without the first.
static RAYS: [[u64; 64]; 64] = {
    let mut table = [[0; 64]; 64];
    let mut i = 0;
    while i < 64 * 8 {
        let ray = walk(i / 8, &[KING_STEPS[i % 8]], 0);
        let mut squares = ray;
        while squares != 0 {
            table[i / 8][squares.trailing_zeros() as usize] = ray;
            squares &= squares - 1;
        }
        i += 1;
    }
    table
};

#[inline(always)]
fn along(line: u64, square: Square, occupied: u64) -> u64 {
    FILES_REACHED[square.file().index()][((occupied & line).wrapping_mul(GATHER_FILES) >> 58) as usize] & line
}

#[inline(always)]
pub(super) fn bishop(square: Square, occupied: u64) -> u64 {
    let around = &AROUND[square.index()];
    along(around.rising, square, occupied) | along(around.falling, square, occupied)
}

#[inline(always)]
pub(super) fn rook(square: Square, occupied: u64) -> u64 {
    let file = square.file().index();
    let inner = (occupied >> file & A_FILE).wrapping_mul(GATHER_RANKS) >> 58;
    RANKS_REACHED[square.rank().index()][inner as usize] << file | along(AROUND[square.index()].rank, square, occupied)
}

#[inline(always)]
pub(super) fn knight(square: Square) -> u64 {
    AROUND[square.index()].knight
}

#[inline(always)]
pub(super) fn king(square: Square) -> u64 {
    AROUND[square.index()].king
}

#[inline(always)]
pub(super) fn pawn(color: Color, square: Square) -> u64 {
    AROUND[square.index()].pawn[color as usize]
}

/// What a rook and a bishop attack on an empty board.
#[inline(always)]
pub(super) fn rays(square: Square) -> (u64, u64) {
    let [_, _, _, diagonal, straight, ..] = &ORIGINS[0];
    (straight[square.index()], diagonal[square.index()])
}

/// The squares from `a` through `b` to the edge, without `a`; nothing if the two are not on one line.
#[inline(always)]
pub(super) fn ray(a: Square, b: Square) -> u64 {
    RAYS[a.index()][b.index()]
}

/// The squares strictly between two on one line.
#[inline(always)]
pub(super) fn between(a: Square, b: Square) -> u64 {
    ray(a, b) & (a.bit().wrapping_sub(1) ^ b.bit().wrapping_sub(1)) & !b.bit()
}

/// The squares from which a piece with this role number could come to `to` on an empty board, promotions aside.
///
/// One formula serves every role, so that nothing branches on the role.
#[inline(always)]
pub(super) fn origins(color: Color, role: u32, is_pawn_capture: bool, to: Square) -> u64 {
    let row = (role as usize | (CAPTURING_PAWN * usize::from(is_pawn_capture))) & 7;
    ORIGINS[color as usize][row][to.index()]
}

/// The squares from which an enemy piece with this role number checks a king of this colour on an empty board.
#[inline(always)]
pub(super) fn checking(color: Color, role: u32, king: Square) -> u64 {
    CHECKING[color as usize][role as usize & 7][king.index()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_agree_with_walking_the_board() {
        let mut occupied = 1u64;
        for _ in 0..200 {
            occupied = occupied.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(7);
            let sparse = occupied & occupied.rotate_left(23);
            for square in Square::all() {
                let walked = |steps| walk(square.index(), steps, sparse);
                assert_eq!(rook(square, sparse), walked(ALONG_RANK) | walked(ALONG_FILE));
                assert_eq!(bishop(square, sparse), walked(RISING) | walked(FALLING));
            }
        }
    }
}
