//! Moves at one byte each, which are read back with no move generation.
//!
//! Each of a side's sixteen men has a slot. A byte names a slot and a step, so a reader only needs to know where each
//! man stands. Castling, a promotion, a null move and a move of a promoted piece take an escape byte and two more.

use std::sync::LazyLock;

use notation_core::__private::index::code_of;
use notation_core::{Color, Move, Piece, Role, Square};

const ESCAPE: u8 = u8::MAX;
const NO_SLOT: u8 = u8::MAX;
const BACK_RANK: [Role; 8] =
    [Role::Rook, Role::Knight, Role::Bishop, Role::Queen, Role::King, Role::Bishop, Role::Knight, Role::Rook];

/// Set in an escaped code if it is castling.
const CASTLES: u16 = 1 << 15;

/// By colour and slot, the square on which a man starts: the pieces from the a-file, and then the pawns.
const HOMES: [[u8; 16]; 2] = [
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
    [56, 57, 58, 59, 60, 61, 62, 63, 48, 49, 50, 51, 52, 53, 54, 55],
];

struct Tables {
    /// By colour and byte: the slot, and what the move adds to its square, modulo 64.
    moves: [[(u8, u8); 256]; 2],
    /// By colour, slot and step.
    bytes: [[[u8; 64]; 16]; 2],
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let mut tables = Tables { moves: [[(0, 0); 256]; 2], bytes: [[[ESCAPE; 64]; 16]; 2] };
    for (color, forward) in [1, -1].into_iter().enumerate() {
        let mut byte = 0;
        for slot in 0..16 {
            for step in steps(role_in(slot)).map(|step| (step * forward).rem_euclid(64) as usize) {
                if tables.bytes[color][slot][step] == ESCAPE {
                    tables.bytes[color][slot][step] = byte;
                    tables.moves[color][usize::from(byte)] = (slot as u8, step as u8);
                    byte += 1;
                }
            }
        }
    }
    tables
});

fn role_in(slot: usize) -> Role {
    BACK_RANK.get(slot).copied().unwrap_or(Role::Pawn)
}

fn steps(role: Role) -> impl Iterator<Item = i32> {
    let (directions, reach): (&[i32], _) = match role {
        Role::Pawn => (&[7, 8, 9, 16], 1),
        Role::Knight => (&[6, 10, 15, 17, -6, -10, -15, -17], 1),
        Role::Bishop => (&[7, 9, -7, -9], 7),
        Role::Rook => (&[1, 8, -1, -8], 7),
        Role::Queen => (&[1, 7, 8, 9, -1, -7, -8, -9], 7),
        Role::King => (&[1, 7, 8, 9, -1, -7, -8, -9], 1),
    };
    directions.iter().flat_map(move |direction| (1..=reach).map(move |distance| direction * distance))
}

fn squares(code: u16) -> (u8, u8) {
    (code as u8 & 63, (code >> 6) as u8 & 63)
}

/// The slots of the king and the rook that castle, each with its new square.
fn castled(code: u16) -> [(usize, u8); 2] {
    let (king, rook) = squares(code);
    let rank = king & 56;
    if rook > king { [(4, rank + 6), (7, rank + 5)] } else { [(4, rank + 2), (0, rank + 3)] }
}

/// Appends the moves of a game of standard chess from the usual start.
pub fn encode(moves: &[Move], out: &mut Vec<u8>) {
    let (tables, mut slots) = (&*TABLES, [NO_SLOT; 64]);
    HOMES.iter().flat_map(|homes| homes.iter().zip(0..)).for_each(|(&home, slot)| slots[usize::from(home)] = slot);
    for (ply, &played) in moves.iter().enumerate() {
        let mut code = code_of(played);
        let (from, to) = squares(code);
        if played.castling_side().is_some() {
            castled(code).into_iter().for_each(|(slot, square)| slots[usize::from(square)] = slot as u8);
            code |= CASTLES;
        } else if !played.is_null() {
            let slot = if played.promotion().is_some() { NO_SLOT } else { slots[usize::from(from)] };
            slots[usize::from(to)] = slot;
            if let Some(bytes) = tables.bytes[ply % 2].get(usize::from(slot)) {
                out.push(bytes[usize::from(to.wrapping_sub(from) & 63)]);
                continue;
            }
        }
        out.extend([ESCAPE, code as u8, (code >> 8) as u8]);
    }
}

/// The moves of a game, as the [codes](code_of) that the core plays.
pub struct Codes<'a> {
    bytes: std::slice::Iter<'a, u8>,
    moves: &'static [[(u8, u8); 256]; 2],
    squares: [[u8; 16]; 2],
    turn: usize,
}

impl<'a> Codes<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Codes<'a> {
        Codes { bytes: bytes.iter(), moves: &TABLES.moves, squares: HOMES, turn: 0 }
    }

    /// The next move, with its side and, unless it was escaped, its slot.
    #[inline(always)]
    fn step(&mut self) -> Option<(u16, usize, Option<usize>)> {
        let (byte, turn) = (*self.bytes.next()?, self.turn & 1);
        self.turn ^= 1;
        if byte == ESCAPE {
            let code = u16::from_le_bytes([*self.bytes.next()?, *self.bytes.next()?]);
            if code & CASTLES != 0 {
                castled(code).into_iter().for_each(|(slot, square)| self.squares[turn][slot] = square);
            }
            return Some((code, turn, None));
        }
        let (slot, step) = self.moves[turn][usize::from(byte)];
        let square = &mut self.squares[turn][usize::from(slot & 15)];
        let from = std::mem::replace(square, square.wrapping_add(step) & 63);
        Some((u16::from(from) | u16::from(*square) << 6, turn, Some(usize::from(slot & 15))))
    }
}

impl Iterator for Codes<'_> {
    type Item = u16;

    #[inline(always)]
    fn next(&mut self) -> Option<u16> {
        self.step().map(|(code, ..)| code & !CASTLES)
    }
}

/// Tells, with no board, whether a game may ever have some pieces on their squares.
pub struct Arrivals {
    /// By colour, slot and square, a bit for the wanted piece that arrives there.
    bits: Box<[[[u64; 64]; 16]; 2]>,
    /// By colour and square, the same for a piece of any kind.
    any_piece: [[u64; 64]; 2],
    wanted: u64,
}

impl Arrivals {
    /// `None` if every piece stands there at the start, so that no game can be ruled out.
    pub fn new(pieces: &[(Piece, Square)]) -> Option<Arrivals> {
        let mut arrivals = Arrivals { bits: Box::new([[[0; 64]; 16]; 2]), any_piece: [[0; 64]; 2], wanted: 0 };
        for (piece, square) in pieces {
            let (color, square, bit) =
                (usize::from(piece.color() == Color::Black), square.index(), 1 << square.index());
            let slots = (0..16).filter(|&slot| role_in(slot) == piece.role());
            if slots.clone().all(|slot| usize::from(HOMES[color][slot]) != square) {
                slots.for_each(|slot| arrivals.bits[color][slot][square] = bit);
                arrivals.any_piece[color][square] = bit;
                arrivals.wanted |= bit;
            }
        }
        (arrivals.wanted != 0).then_some(arrivals)
    }

    #[inline]
    pub fn are_all_in(&self, moves: &[u8]) -> bool {
        let (mut codes, mut arrived) = (Codes::new(moves), 0);
        while let Some((code, turn, slot)) = codes.step() {
            let to = usize::from(squares(code).1);
            arrived |= match slot {
                Some(slot) => self.bits[turn][slot][to],
                None if code & CASTLES == 0 => self.any_piece[turn][to],
                None => castled(code).iter().fold(0, |bits, &(slot, to)| bits | self.bits[turn][slot][usize::from(to)]),
            };
        }
        arrived == self.wanted
    }
}

#[cfg(test)]
mod tests {
    use notation_core::__private::index::play_code;
    use notation_core::Position;

    use super::*;

    #[test]
    fn random_games_come_back_and_no_piece_is_missed() {
        let (mut random, mut promotions, mut castlings) = (fastrand::Rng::with_seed(1), 0, 0);
        for _ in 0..200 {
            let (mut position, mut moves, mut boards) = (Position::new(), Vec::new(), Vec::new());
            while moves.len() < 300 {
                let legal = position.legal_moves();
                let special = legal.iter().find(|played| played.castling_side().is_some() || played.is_en_passant());
                let Some(&chosen) = special.or_else(|| random.choice(&legal)) else { break };
                let played = if random.u8(..) == 0 && !position.is_check() { Move::NULL } else { chosen };
                assert_eq!(play_code(&mut position, code_of(played)), Some(played));
                promotions += usize::from(played.promotion().is_some());
                castlings += usize::from(played.castling_side().is_some());
                moves.push(played);
                boards.push(Vec::from_iter(position.pieces().map(|(square, piece)| (piece, square))));
            }
            let mut bytes = Vec::new();
            encode(&moves, &mut bytes);
            assert!(Codes::new(&bytes).eq(moves.iter().map(|&played| code_of(played))));
            assert!(boards.iter().step_by(9).flat_map(|board| Arrivals::new(board)).all(|all| all.are_all_in(&bytes)));
        }
        assert!(promotions > 50 && castlings > 20, "{promotions} promotions, {castlings} castlings");
    }
}
