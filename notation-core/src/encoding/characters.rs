//! From an encoding with one byte a character to UTF-8.

use super::Encoding;
use crate::simd::{Block, Flags, Simd, first_block};

/// Where the letters of most such encodings start.
const FIRST_LETTER: u8 = 0xc0;

/// For fewer letters in a block, the table is faster.
const FEWEST_LETTERS: u32 = 4;

/// A character has room at any `u8`, which spares a test of the bounds.
const ROOM: usize = 256 + 4;

/// For eight characters in two bytes each, by the mask of those that need both: the bytes to keep.
static KEPT_BYTES: [[u8; 16]; 256] = {
    let (mut orders, mut mask) = ([[0; 16]; 256], 0);
    while mask < 256 {
        let (mut byte, mut len) = (0, 0);
        while byte < 16 {
            orders[mask][len] = byte;
            len += (byte % 2 == 0 || mask >> (byte / 2) & 1 == 1) as usize;
            byte += 1;
        }
        mask += 1;
    }
    orders
};

/// The characters of one encoding.
pub(crate) struct Characters {
    pub encoding: Encoding,
    /// For each byte: up to three bytes of UTF-8, and how many.
    spellings: [[u8; 4]; 256],
    /// What turns any byte from `FIRST_LETTER` up into its code point, if one number does and UTF-8 needs two bytes.
    letter_offset: Option<u16>,
}

impl Characters {
    pub fn of(encoding: Encoding) -> Characters {
        let bytes: Vec<u8> = (0..=0xff).collect();
        let characters: Vec<char> = encoding.decode(&bytes).chars().collect();
        let character = |byte: usize| characters.get(byte).copied().unwrap_or(char::REPLACEMENT_CHARACTER);
        let spellings = std::array::from_fn(|byte| {
            let mut spelled = [0; 4];
            spelled[3] = character(byte).encode_utf8(&mut spelled).len() as u8;
            spelled
        });
        let offset_of = |byte: usize| (character(byte) as usize).checked_sub(byte).filter(|_| spellings[byte][3] == 2);
        let offset =
            offset_of(0xff).filter(|&last| (FIRST_LETTER.into()..0xff).all(|byte| offset_of(byte) == Some(last)));
        Characters { encoding, spellings, letter_offset: offset.map(|offset| offset as u16) }
    }

    /// Appends the UTF-8 of up to `count` bytes, and says of how many: it stops before 64 bytes of ASCII, or where
    /// only ASCII is left. Bytes past `count` are read but not used.
    #[inline(always)]
    pub fn append(&self, simd: impl Simd, bytes: &[u8], count: usize, text: &mut Vec<u8>) -> usize {
        let mut done = 0;
        while done < count {
            let block = &first_block(&bytes[done..]);
            let unused = 64 - (count - done).min(64);
            let high = simd.load(block).not_ascii().kept_bits() & u64::MAX >> unused;
            if high == 0 {
                break;
            }
            let letters = simd.load(block).within(FIRST_LETTER, 0xff).kept_bits() & u64::MAX >> unused;
            let start = text.len();
            text.extend_from_slice(&[0; ROOM]);
            let room = &mut text[start..][..ROOM];
            let (read, written) = match self.letter_offset {
                Some(offset) if letters == high && high.count_ones() >= FEWEST_LETTERS => {
                    write_letters(simd, block, letters, offset, room);
                    (64 - unused, 64 - unused + letters.count_ones() as usize)
                }
                _ => {
                    let read = 64 - high.leading_zeros() as usize;
                    (read, self.write_each(&block[..read], room))
                }
            };
            text.truncate(start + written);
            done += read;
        }
        done
    }

    /// Gives the length written. ASCII goes through the table too, so that words cost no branch.
    #[inline(always)]
    fn write_each(&self, bytes: &[u8], room: &mut [u8]) -> usize {
        let mut len = 0u8;
        for &byte in bytes {
            let spelled = self.spellings[usize::from(byte)];
            room[usize::from(len)..][..4].copy_from_slice(&spelled);
            len = len.wrapping_add(spelled[3]);
        }
        len.into()
    }
}

/// Spells every byte in two, then drops the second of each that is not among the `letters`.
#[inline(always)]
fn write_letters(simd: impl Simd, block: &[u8; 64], letters: u64, offset: u16, room: &mut [u8]) {
    let mut pairs = [[0; 2]; 64];
    for (pair, &byte) in pairs.iter_mut().zip(block) {
        let code = u16::from(byte) + offset;
        *pair = if byte.is_ascii() { byte.into() } else { 0x80c0 | code >> 6 | (code & 0x3f) << 8 }.to_le_bytes();
    }
    let mut len = 0;
    for (pairs, mask) in pairs.as_flattened().as_chunks().0.iter().zip(letters.to_le_bytes()) {
        room[len..][..16].copy_from_slice(&simd.pick(pairs, &KEPT_BYTES[usize::from(mask)]));
        len += 8 + mask.count_ones() as usize;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{InstructionSet, Kernel};

    struct Append<'a>(&'a Characters, &'a [u8], usize);

    impl Kernel for Append<'_> {
        type Output = Vec<u8>;

        fn run(self, simd: impl Simd) -> Vec<u8> {
            let mut text = b"before ".to_vec();
            let done = self.0.append(simd, self.1, self.2, &mut text);
            assert!(self.1[done..self.2.min(done + 64)].is_ascii());
            text.extend(self.0.encoding.decode(&self.1[done..self.2]).bytes());
            text
        }
    }

    #[test]
    fn every_instruction_set_decodes_as_encoding_rs_does() {
        let mut random = fastrand::Rng::with_seed(3);
        for (label, has_offset) in [("cp1251", true), ("cp1252", true), ("cp1250", false), ("tis-620", false)] {
            let characters = Characters::of(label.parse().unwrap());
            assert_eq!(characters.letter_offset.is_some(), has_offset, "{label}");
            for _ in 0..1000 {
                let ranges = [0xc0..=0xff, 0..=0x7f, 0x93..=0x93, 0..=0xff];
                let (usual, rarity) = (random.usize(..4), random.usize(1..40));
                let mut bytes = vec![0; random.usize(..200)];
                for byte in &mut bytes {
                    let range = if random.usize(..rarity) == 0 { random.usize(..4) } else { usual };
                    *byte = random.u8(ranges[range].clone());
                }
                let count = random.usize(..=bytes.len());
                let expected = format!("before {}", characters.encoding.decode(&bytes[..count]));
                for instructions in InstructionSet::available() {
                    let text = instructions.run(Append(&characters, &bytes, count));
                    assert_eq!(text, expected.as_bytes(), "{instructions:?} on {label}");
                }
            }
        }
    }
}
