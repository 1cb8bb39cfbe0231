use super::{Block, Flags, InstructionSet, Kernel, Simd};

/// How many bytes come before the first that is not ASCII.
#[inline]
pub(crate) fn ascii_len(bytes: &[u8]) -> usize {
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
    fn every_instruction_set_finds_the_first_high_byte() {
        for (instructions, len) in InstructionSet::available().flat_map(|set| (0..200).map(move |len| (set, len))) {
            for index in 0..=len {
                let bytes: Vec<u8> = (0..len).map(|place| if place < index { 0x7f } else { 0x80 }).collect();
                assert_eq!(instructions.run(AsciiLen(&bytes)), index, "{instructions:?} on {len} bytes");
            }
        }
    }
}
