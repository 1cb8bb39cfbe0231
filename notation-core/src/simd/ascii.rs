//! Tells ASCII from other text.

#![allow(unsafe_code)]

use super::{Block, Flags, InstructionSet, Kernel, Simd};

/// The bytes, if they are UTF-8.
#[inline(always)]
pub(crate) fn as_text(bytes: &[u8]) -> Option<&str> {
    if InstructionSet::best().run(IsAscii(bytes)) {
        // SAFETY: ASCII is valid UTF-8.
        return Some(unsafe { str::from_utf8_unchecked(bytes) });
    }
    as_other_text(bytes)
}

/// The first `len` of a few bytes, if all are ASCII.
#[inline(always)]
pub(crate) fn as_short_text<const N: usize>(bytes: &[u8; N], len: usize) -> Option<&str> {
    let start = bytes.get(..len).filter(|_| bytes.iter().fold(0, |all, byte| all | byte).is_ascii())?;
    // SAFETY: ASCII is valid UTF-8.
    Some(unsafe { str::from_utf8_unchecked(start) })
}

fn as_other_text(bytes: &[u8]) -> Option<&str> {
    // Text in a one-byte encoding usually shows at its first accent.
    let second = bytes.get(ascii_len(bytes) + 1)?;
    if second & 0xc0 == 0x80 { simdutf8::basic::from_utf8(bytes).ok() } else { None }
}

/// Safety rests on this, so it uses no `Block`: it is plain code, which the compiler vectorizes.
struct IsAscii<'a>(&'a [u8]);

impl Kernel for IsAscii<'_> {
    type Output = bool;

    #[inline(always)]
    fn run(self, _: impl Simd) -> bool {
        // The last block overlaps the one before it, so that no byte is left over.
        let Some(mut merged) = self.0.last_chunk::<64>().copied() else { return self.0.is_ascii() };
        for block in self.0.as_chunks::<64>().0 {
            for (merged, byte) in merged.iter_mut().zip(block) {
                *merged |= byte;
            }
        }
        merged.iter().fold(0, |all, byte| all | byte).is_ascii()
    }
}

/// How many bytes come before the first that is not ASCII.
#[inline]
fn ascii_len(bytes: &[u8]) -> usize {
    InstructionSet::best().run(AsciiLen(bytes))
}

struct AsciiLen<'a>(&'a [u8]);

impl Kernel for AsciiLen<'_> {
    type Output = usize;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> usize {
        let Some(last) = self.0.last_chunk() else { return self.0.iter().take_while(|byte| byte.is_ascii()).count() };
        for (index, block) in self.0.as_chunks().0.iter().enumerate() {
            if let others @ 1.. = simd.load(block).not_ascii().bits() {
                return 64 * index + others.trailing_zeros() as usize;
            }
        }
        // The last block overlaps the one before it, so that no byte is left over.
        self.0.len() - 64 + simd.load(last).not_ascii().bits().trailing_zeros() as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_text_is_what_the_standard_library_reads() {
        for byte in 0..=255 {
            assert_eq!(as_short_text(&[b'e', byte, b'4'], 2), str::from_utf8(&[b'e', byte]).ok());
        }
        assert_eq!(as_short_text(b"e4", 3), None);
    }

    #[test]
    fn every_instruction_set_finds_the_first_high_byte() {
        for (instructions, len) in InstructionSet::available().flat_map(|set| (0..200).map(move |len| (set, len))) {
            for index in 0..=len {
                let bytes: Vec<u8> = (0..len).map(|place| if place < index { 0x7f } else { 0x80 }).collect();
                assert_eq!(instructions.run(AsciiLen(&bytes)), index, "{instructions:?} on {len} bytes");
                let one_high: Vec<u8> = (0..len).map(|place| 0x7f + u8::from(place == index)).collect();
                assert_eq!(instructions.run(IsAscii(&one_high)), index == len, "{instructions:?} on {len} bytes");
            }
        }
    }
}
