//! Decodes an ordinary move from one machine word, with no branch on its shape.
//!
//! A move is a prefix (`Nbx`) and a square. The few hundred possible prefixes are in a perfect hash table.

use crate::chess::{CastlingSide, File, Rank, Role, San, Square, Suffix};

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

pub(super) const fn byte_set(bytes: &[u8]) -> [bool; 256] {
    let (mut table, mut i) = ([false; 256], 0);
    while i < bytes.len() {
        table[bytes[i] as usize] = true;
        i += 1;
    }
    table
}

/// The eight bytes from `index`, padded with spaces.
#[inline(always)]
pub(super) fn word_at(text: &[u8], index: usize) -> [u8; 8] {
    #[cold]
    fn padded(text: &[u8], start: usize) -> [u8; 8] {
        std::array::from_fn(|index| text.get(start + index).copied().unwrap_or(b' '))
    }
    text.get(index..index + 8).and_then(<[u8]>::first_chunk).copied().unwrap_or_else(|| padded(text, index))
}

/// The standard move that opens these bytes, and its length, if one of `ends` follows it.
#[inline(always)]
pub(super) fn decode(bytes: [u8; 8], ends: &[bool; 256]) -> Option<(San, usize)> {
    decode_usual(bytes, ends).or_else(|| decode_rare(bytes, ends))
}

/// Castling, promotion, and a move that ends at a high byte such as `?`.
#[inline(never)]
fn decode_rare(bytes: [u8; 8], ends: &[bool; 256]) -> Option<(San, usize)> {
    let (san, len) = match bytes {
        [b'O', b'-', b'O', b'-', b'O', ..] => (San::new_castling(CastlingSide::Queenside), 5),
        [b'O', b'-', b'O', ..] => (San::new_castling(CastlingSide::Kingside), 3),
        [b'a'..=b'h', _, b'=', letter, ..] => (promotion(bytes, 2, letter)?, 4),
        [b'a'..=b'h', b'x', _, _, b'=', letter, ..] => (promotion(bytes, 4, letter)?, 6),
        _ => return decode_before(bytes, bytes.iter().position(|&byte| ends[usize::from(byte)])?),
    };
    let (suffix, len) = match bytes[len] {
        b'+' => (Suffix::Check, len + 1),
        b'#' => (Suffix::Mate, len + 1),
        _ => (Suffix::None, len),
    };
    ends[usize::from(bytes[len])].then_some((san.with_suffix(suffix), len))
}

fn promotion(bytes: [u8; 8], equals_sign: usize, letter: u8) -> Option<San> {
    let roles = [Role::Queen, Role::Knight, Role::Rook, Role::Bishop];
    let role = roles.into_iter().find(|role| role.letter() as u8 == letter)?;
    let (step, _) = decode_before(bytes, equals_sign)?;
    (!step.is_check()).then(|| step.promoting(Some(role)))
}

/// The usual move that takes exactly the bytes before `end`.
fn decode_before(mut bytes: [u8; 8], end: usize) -> Option<(San, usize)> {
    static SPACE: [bool; 256] = byte_set(b" ");
    bytes[end] = b' ';
    decode_usual(bytes, &SPACE).filter(|&(_, len)| len == end)
}

#[inline(always)]
fn decode_usual(bytes: [u8; 8], ends: &[bool; 256]) -> Option<(San, usize)> {
    const ONES: u64 = 0x0101_0101_0101_0101;
    let word = u64::from_le_bytes(bytes);
    // The first byte below `0` ends the square: a space, a check mark, a parenthesis.
    let lows = word.wrapping_sub(ONES * u64::from(b'0')) & (ONES * 0x80) | 0x80 << 48;
    let prefix_bits = (lows.trailing_zeros() - 7).wrapping_sub(16);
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
    let is_plain = (found.prefix == prefix) & (square & 0xf8f8 == 0) & ends[usize::from(after)];
    is_plain.then_some((san, prefix_bits as usize / 8 + 2 + marked))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_general_spelling_on_every_short_word() {
        let (letters, ends, mut decoded) = (b"NKah18x+#= i9", byte_set(b" "), 0);
        for (start, length) in [("", 5), ("ax", 4), ("axb8", 4), ("O-O", 2), ("O-O-O", 2)] {
            for mut index in 0..letters.len().pow(length) {
                let mut word = word_at(start.as_bytes(), 0);
                for byte in &mut word[start.len()..][..length as usize] {
                    (*byte, index) = (letters[index % letters.len()], index / letters.len());
                }
                if let Some((san, len)) = decode(word, &ends) {
                    decoded += 1;
                    assert_eq!(Ok(san), str::from_utf8(&word[..len]).unwrap().parse());
                    assert_eq!(san.to_string().as_bytes(), &word[..len]);
                }
            }
        }
        assert!(decoded > 1000);
    }
}
