//! Where a text is not ASCII.

use std::ops::Range;

use super::{Block, Flags, InstructionSet, Kernel, Simd, padded};

/// A bit for each byte from 128 up. A list of runs would cost a step for every word of Cyrillic text.
#[derive(Default)]
pub(crate) struct HighBytes {
    /// One for each block of 64 bytes. The last has a clear bit for the end of the text.
    masks: Vec<u64>,
}

impl HighBytes {
    /// Forgets the text before this one.
    pub fn find_in(&mut self, bytes: &[u8]) {
        InstructionSet::best().run(FindMasks { bytes, masks: &mut self.masks });
    }

    /// The first at `start` or later.
    #[inline]
    pub fn first_from(&self, start: usize) -> Option<usize> {
        self.first_bit(start, 0)
    }

    /// Those from `start` on, up to the next ASCII.
    pub fn run_from(&self, start: usize) -> Range<usize> {
        start..self.first_bit(start, u64::MAX).unwrap_or(start)
    }

    #[inline(always)]
    fn first_bit(&self, start: usize, flipped: u64) -> Option<usize> {
        let mut index = start / 64;
        let mut mask = (self.masks.get(index)? ^ flipped) & u64::MAX << (start % 64);
        while mask == 0 {
            index += 1;
            mask = self.masks.get(index)? ^ flipped;
        }
        Some(64 * index + mask.trailing_zeros() as usize)
    }
}

struct FindMasks<'a> {
    bytes: &'a [u8],
    masks: &'a mut Vec<u64>,
}

impl Kernel for FindMasks<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, simd: impl Simd) {
        let (blocks, rest) = self.bytes.as_chunks();
        self.masks.resize(blocks.len(), 0);
        for (mask, block) in self.masks.iter_mut().zip(blocks) {
            *mask = simd.load(block).not_ascii().kept_bits();
        }
        self.masks.push(simd.load(&padded(rest)).not_ascii().kept_bits());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_finds_the_runs() {
        let (mut random, mut high) = (fastrand::Rng::with_seed(1), HighBytes::default());
        for instructions in (0..300).flat_map(|_| InstructionSet::available()) {
            let (mut bytes, mut runs) = (vec![0x7f; random.usize(..2)], Vec::new());
            for _ in 0..random.usize(..6) {
                let [len, gap] = [(); 2].map(|()| [1, 2, 31, 62, 64, 130][random.usize(..6)]);
                runs.push(bytes.len()..bytes.len() + len);
                bytes.extend([vec![0x80; len], vec![0x7f; gap]].concat());
            }
            if random.bool() {
                bytes.truncate(runs.last().map_or(0, |run| run.end));
            }
            instructions.run(FindMasks { bytes: &bytes, masks: &mut high.masks });
            let run_after = |end| Some(high.run_from(high.first_from(end)?));
            let found: Vec<_> = std::iter::successors(run_after(0), |run| run_after(run.end)).collect();
            assert_eq!(found, runs, "{instructions:?}");
        }
    }
}
