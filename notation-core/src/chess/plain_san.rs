//! Decodes an ordinary move from one machine word, with no branch on its shape.
//!
//! A move is a prefix (`Nbx`) and a square. The few hundred possible prefixes are in a perfect hash table.

use super::{CastlingSide, File, Rank, Role, San, Square, Suffix, Uci};

const SLOT_BITS: u32 = 9;

/// Found by search. The table's construction fails to compile if two prefixes collide.
const MULTIPLIER: u32 = 0x72d4_e12b;

#[derive(Clone, Copy)]
struct Slot {
    /// The prefix and one bit after it, so that a NUL byte cannot pass for no byte.
    key: u32,
    san: San,
}

const fn slot(prefix: u32) -> usize {
    (prefix.wrapping_mul(MULTIPLIER) >> (32 - SLOT_BITS)) as usize
}

static PREFIXES: [Slot; 1 << SLOT_BITS] = {
    const VACANT: u32 = u32::MAX;
    let mut table = [Slot { key: VACANT, san: San::NULL }; 1 << SLOT_BITS];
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
            assert!(table[slot(prefix)].key == VACANT);
            let key = prefix | 1 << (32 - prefix.leading_zeros()).next_multiple_of(8);
            table[slot(prefix)] = Slot { key, san: San::new(Some(role), file, rank, capture, Square::wrapping(0)) };
        }
        i += 1;
    }
    table
};

/// The bytes that may follow a move, as tables that also tell its check mark.
pub(crate) struct Ends {
    /// By the byte after a square: `END`, or the number of its `Suffix`.
    first: [u8; 256],
    /// By the byte after that: which of those may stand before it.
    second: [u8; 256],
}

const END: u8 = 4;
const SUFFIXES: u8 = 3;

static SPACE: Ends = Ends::new(b" ");

impl Ends {
    pub const fn new(bytes: &[u8]) -> Ends {
        let (mut ends, mut i) = (Ends { first: [0; 256], second: [END; 256] }, 0);
        ends.first[b'+' as usize] = Suffix::Check as u8;
        ends.first[b'#' as usize] = Suffix::Mate as u8;
        while i < bytes.len() {
            ends.first[bytes[i] as usize] = END;
            ends.second[bytes[i] as usize] = END | SUFFIXES;
            i += 1;
        }
        ends
    }

    #[inline(always)]
    pub fn has(&self, byte: u8) -> bool {
        self.first[usize::from(byte)] == END
    }

    /// Adds any check mark that opens these bytes to a move and its length, if an end comes next.
    #[inline(always)]
    fn finish(&self, san: San, len: usize, [first, second]: [u8; 2]) -> Option<(San, usize)> {
        let found = self.first[usize::from(first)] & self.second[usize::from(second)];
        let san = San::from_bits(san.bits() | (u32::from(found & SUFFIXES) * Suffix::UNIT));
        (found != 0).then_some((san, len + usize::from(found != END)))
    }
}

/// The eight bytes from `index`, padded with spaces.
#[inline(always)]
pub(crate) fn word_at(text: &[u8], index: usize) -> [u8; 8] {
    #[cold]
    fn padded(text: &[u8], start: usize) -> [u8; 8] {
        let Some(&last) = text.last_chunk().filter(|_| start < text.len()) else {
            return std::array::from_fn(|index| text.get(start + index).copied().unwrap_or(b' '));
        };
        let spaces = u64::from_le_bytes([b' '; 8]);
        ((u64::from_le_bytes(last) ^ spaces) >> (8 * (start + 8 - text.len())) ^ spaces).to_le_bytes()
    }
    text.get(index..index + 8).and_then(<[u8]>::first_chunk).copied().unwrap_or_else(|| padded(text, index))
}

/// The move, if the text is a standard one of up to six bytes, and no promotion.
#[inline(always)]
pub(crate) fn whole_move(text: &str) -> Option<San> {
    let (bytes, len) = (text.as_bytes(), text.len());
    if !(2..7).contains(&len) {
        return None;
    }
    // Loads that overlap cover every length, on which a branch would be a coin toss.
    let pair =
        |start: usize| bytes.get(start..start + 2)?.try_into().ok().map(|pair| u64::from(u16::from_le_bytes(pair)));
    let (last, middle) = (len - 2, len / 2 - 1);
    let word = pair(0)? | pair(middle)? << (8 * middle) | (pair(last)? | u64::from(b' ') << 16) << (8 * last);
    if let Some(uci) = Uci::from_two_squares(word as u32).filter(|_| len == 4) {
        return Some(uci.to_long_san());
    }
    // `decode` takes a promotion on any rank, and leaves its refusal to a board.
    let (san, found) = decode(word.to_le_bytes(), &SPACE)?;
    (found == len && san.promotion().is_none()).then_some(san)
}

/// The standard move that opens these bytes, and its length, if one of `ends` follows it.
#[inline(always)]
pub(crate) fn decode(bytes: [u8; 8], ends: &Ends) -> Option<(San, usize)> {
    decode_usual(bytes, ends).or_else(|| decode_rare(bytes, ends))
}

/// Castling, promotion, drops, the other forms that print as they are written, and a move that ends at a high
/// byte such as `?`.
#[inline(never)]
fn decode_rare(bytes: [u8; 8], ends: &Ends) -> Option<(San, usize)> {
    let (san, len) = match bytes {
        [b'O', b'-', b'O', b'-', b'O', ..] => (San::new_castling(CastlingSide::Queenside), 5),
        [b'O', b'-', b'O', ..] => (San::new_castling(CastlingSide::Kingside), 3),
        [b'a'..=b'h', _, b'=', letter, ..] => (promotion(bytes, 2, letter)?, 4),
        [b'a'..=b'h', b'x', _, _, b'=', letter, ..] => (promotion(bytes, 4, letter)?, 6),
        [b'a'..=b'h', _, b'a'..=b'h' | b'x', ..] if bytes[1] != b'x' => with_origin(None, &bytes)?,
        [letter @ b'A'..=b'Z', b'a'..=b'h', b'1'..=b'8', b'a'..=b'h' | b'x', ..] => {
            let role = Role::from_letter(letter.into()).filter(|&role| role != Role::Pawn)?;
            with_origin(Some(role), &bytes[1..]).map(|(san, len)| (san, len + 1))?
        }
        [letter, b'@', file, rank, ..] => {
            (San::new_drop(Role::from_letter(letter.into())?, Square::from_ascii(&[file, rank])?), 4)
        }
        [origin @ b'a'..=b'h', file @ b'a'..=b'h', rank, ..] => {
            (San::new(Some(Role::Pawn), File::from_ascii(origin), None, false, Square::from_ascii(&[file, rank])?), 3)
        }
        _ => return decode_before(bytes, bytes.iter().position(|&byte| ends.has(byte))?),
    };
    ends.finish(san, len, [bytes[len], bytes[len + 1]])
}

/// `g1f3` or `g1xf3`, and its length.
#[inline(always)]
fn with_origin(role: Option<Role>, bytes: &[u8]) -> Option<(San, usize)> {
    let (from, is_capture) = (Square::from_ascii(&bytes[..2])?, bytes[2] == b'x');
    let len = 4 + usize::from(is_capture);
    let to = Square::from_ascii(&bytes[len - 2..len])?;
    Some((San::new(role, Some(from.file()), Some(from.rank()), is_capture, to), len))
}

fn promotion(bytes: [u8; 8], equals_sign: usize, letter: u8) -> Option<San> {
    let roles = [Role::Queen, Role::Knight, Role::Rook, Role::Bishop];
    let role = roles.into_iter().find(|role| role.letter() as u8 == letter)?;
    let (step, _) = decode_before(bytes, equals_sign)?;
    (!step.is_check()).then(|| step.promoting(Some(role)))
}

/// The usual move that takes exactly the bytes before `end`.
fn decode_before(mut bytes: [u8; 8], end: usize) -> Option<(San, usize)> {
    bytes[end] = b' ';
    decode_usual(bytes, &SPACE).filter(|&(_, len)| len == end)
}

#[inline(always)]
fn decode_usual(bytes: [u8; 8], ends: &Ends) -> Option<(San, usize)> {
    let word = u64::from_le_bytes(bytes);
    // The first byte below `0` ends the square: a space, a check mark, a parenthesis.
    // With none in reach, the prefix is taken to be empty. The tests below refuse any wrong guess.
    let lows = ((word >> 16) as u32).wrapping_sub(0x3030_3030) & 0x8080_8080;
    let prefix_bits = lows.trailing_zeros() & 24;
    let (prefix, tail) = (word as u32 & ((1 << prefix_bits) - 1), (word >> prefix_bits) as u32);
    let square = tail.wrapping_sub(u16::from_le_bytes(*b"a1").into());
    let found = PREFIXES[slot(prefix)];
    if found.key != prefix | 1 << prefix_bits || square & 0xf8f8 != 0 {
        return None;
    }
    let san = found.san.onto(Square::wrapping(square | square >> 5));
    ends.finish(san, prefix_bits as usize / 8 + 2, [(tail >> 16) as u8, (tail >> 24) as u8])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::spelling;

    #[test]
    fn agrees_with_the_general_spelling_on_every_short_word() {
        let (letters, ends, mut decoded) = (b"NKPah18x+#= @i9\0", Ends::new(b" "), 0);
        for (start, length) in [("", 5), ("ax", 4), ("axb8", 4), ("Ka1", 4), ("h8a", 3), ("O-O", 2), ("O-O-O", 2)] {
            for mut index in 0..letters.len().pow(length) {
                let mut word = word_at(start.as_bytes(), 0);
                for byte in &mut word[start.len()..][..length as usize] {
                    (*byte, index) = (letters[index % letters.len()], index / letters.len());
                }
                if let Some((san, len)) = decode(word, &ends) {
                    decoded += 1;
                    let text = str::from_utf8(&word[..len]).unwrap();
                    assert_eq!(spelling::whole_move(text), Some(san), "{text}");
                    assert_eq!(whole_move(text), (len < 7 && san.promotion().is_none()).then_some(san), "{text}");
                    assert_eq!(san.to_string(), text);
                }
            }
        }
        assert!(decoded > 1000);
    }
}
