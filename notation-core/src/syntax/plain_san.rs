//! Decodes an ordinary move from one machine word, with no branch on its shape.
//!
//! A move is a prefix (`Nbx`) and a square. The few hundred possible prefixes are in a perfect hash table.

use crate::chess::Suffix;
use crate::{File, Rank, Role, San, Square};

const SLOT_BITS: u32 = 9;

/// Found by search. The table's construction fails to compile if two prefixes collide.
const MULTIPLIER: u32 = 0x72d4_e12b;

#[derive(Clone, Copy)]
struct Slot {
    prefix: u32,
    san: San,
}

const fn slot(prefix: u32) -> usize {
    (prefix.wrapping_mul(MULTIPLIER) >> (32 - SLOT_BITS)) as usize
}

static PREFIXES: [Slot; 1 << SLOT_BITS] = {
    const VACANT: u32 = u32::MAX;
    let mut table = [Slot { prefix: VACANT, san: San::NULL }; 1 << SLOT_BITS];
    let mut i = 0;
    while i < 6 * 17 * 2 {
        let (role, origin, capture) = (Role::ALL[i / 34], i / 2 % 17, i % 2 == 1);
        let (file, rank) = (File::from_index(origin), Rank::from_index(origin.wrapping_sub(8)));
        let is_pawn = matches!(role, Role::Pawn);
        let mut prefix = if capture { b'x' as u32 } else { 0 };
        prefix = match (file, rank) {
            (Some(file), _) => prefix << 8 | file.ascii() as u32,
            (_, Some(rank)) => prefix << 8 | rank.ascii() as u32,
            _ => prefix,
        };
        prefix = if is_pawn { prefix } else { prefix << 8 | role.letter() as u32 };
        if !is_pawn || rank.is_none() && file.is_some() == capture {
            assert!(table[slot(prefix)].prefix == VACANT);
            table[slot(prefix)] = Slot { prefix, san: San::new(Some(role), file, rank, capture, Square::wrapping(0)) };
        }
        i += 1;
    }
    table
};

/// Whether a byte may follow a move with no doubt about where the move ends. `(` may not: `e8(Q)`.
pub(super) static ENDS_MOVE: [bool; 256] = {
    let (mut table, bytes, mut i) = ([false; 256], b" \n\r\t)!?${;", 0);
    while i < bytes.len() {
        table[bytes[i] as usize] = true;
        i += 1;
    }
    table
};

/// The move that opens these bytes, and its length. Castling, promotion and oddities give `None`.
#[inline(always)]
pub(super) fn decode(bytes: [u8; 8]) -> Option<(San, usize)> {
    const ONES: u64 = 0x0101_0101_0101_0101;
    let word = u64::from_le_bytes(bytes);
    // The first byte below `0` ends the square: a space, a check mark, a parenthesis.
    let ends = word.wrapping_sub(ONES * u64::from(b'0')) & (ONES * 0x80) | 0x80 << 48;
    let prefix_bits = (ends.trailing_zeros() - 7).wrapping_sub(16);
    if prefix_bits > 24 {
        return None;
    }
    let prefix = word as u32 & ((1 << prefix_bits) - 1);
    let tail = word >> prefix_bits;
    let square = (tail as u16).wrapping_sub(u16::from_le_bytes(*b"a1"));
    let mark = (tail >> 16) as u8;
    let suffix = u32::from(mark == b'+') | u32::from(mark == b'#') << 1;
    let marked = usize::from(suffix != 0);
    let after = (tail >> (16 + 8 * marked)) as u8;
    let found = PREFIXES[slot(prefix)];
    let to = Square::wrapping(u32::from(square | square >> 5));
    let san = San::from_bits(found.san.onto(to).bits() | (suffix * Suffix::UNIT));
    let is_plain = (found.prefix == prefix) & (square & 0xf8f8 == 0) & ENDS_MOVE[usize::from(after)];
    is_plain.then_some((san, prefix_bits as usize / 8 + 2 + marked))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_general_spelling_on_every_short_word() {
        let (letters, mut decoded) = (b"NKah18x+#= i9", 0);
        for mut index in 0..letters.len().pow(5) {
            let mut word = *b"        ";
            for byte in &mut word[..5] {
                (*byte, index) = (letters[index % letters.len()], index / letters.len());
            }
            if let Some((san, len)) = decode(word) {
                decoded += 1;
                assert_eq!(Ok(san), str::from_utf8(&word[..len]).unwrap().parse());
                assert_eq!(san.to_string().as_bytes(), &word[..len]);
            }
        }
        assert!(decoded > 1000);
    }
}
