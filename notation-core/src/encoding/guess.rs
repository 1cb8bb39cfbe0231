//! Tells Windows-1251 from Windows-1252.
//!
//! Cyrillic letters stand beside each other, and accented Latin ones beside ASCII letters. That
//! holds even for one short name, where statistical detectors have too little to go on.

use super::Encoding;
use crate::chess::PieceLetters;
use crate::simd::{Block, Flags, HighBytes, InstructionSet, Kernel, Simd, first_block};

/// A guess needs no more letters once one alphabet is this far ahead.
const CLEAR_LEAD: i64 = 100;

/// How many pairs of neighbours one block decides. Each needs the byte after it too.
const PAIRS: usize = 62;

impl Encoding {
    pub(crate) fn guess(bytes: &[u8], high: &HighBytes, pieces: PieceLetters) -> Encoding {
        match pieces == PieceLetters::Russian || InstructionSet::best().run(CyrillicLead { bytes, high }) > 0 {
            true => Encoding::WINDOWS_1251,
            false => Encoding::WINDOWS_1252,
        }
    }
}

/// How many more pairs of neighbours look Cyrillic than Latin.
struct CyrillicLead<'a> {
    bytes: &'a [u8],
    high: &'a HighBytes,
}

impl Kernel for CyrillicLead<'_> {
    type Output = i64;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> i64 {
        let (mut lead, mut counted) = (0i64, 0);
        while lead.abs() < CLEAR_LEAD
            && let Some(first) = self.high.first_from(counted)
        {
            let start = first.saturating_sub(1).max(counted);
            let block = simd.load(&first_block(&self.bytes[start..]));
            // A word in valid UTF-8 says nothing of the rest.
            let (pairs, next) = match self.utf8_word(start, block) {
                Some(word) => ((word.start - start).saturating_sub(1), word.end),
                None => (PAIRS, start + PAIRS),
            };
            let [cyrillic, latin] = pairs_of_letters(block).map(|mask| (mask & !(u64::MAX << pairs)).count_ones());
            (lead, counted) = (lead + i64::from(cyrillic) - i64::from(latin), next);
        }
        lead
    }
}

impl CyrillicLead<'_> {
    /// The first run of bytes that are not ASCII which starts in the block at `start` and is valid UTF-8.
    #[inline(always)]
    fn utf8_word(&self, start: usize, block: impl Block) -> Option<std::ops::Range<usize>> {
        let high = block.not_ascii().kept_bits();
        let is_inside_run = start > 0 && !self.bytes[start - 1].is_ascii();
        let mut starts = high & !(high << 1 | u64::from(is_inside_run)) & block.within(0x80, 0xbf).kept_bits() >> 1;
        while starts != 0 {
            let run = self.high.run_from(start + starts.trailing_zeros() as usize);
            if str::from_utf8(&self.bytes[run.clone()]).is_ok() {
                return Some(run);
            }
            starts &= starts - 1;
        }
        None
    }
}

/// The bytes that look Cyrillic together with the next one, and those that look Latin.
#[inline(always)]
fn pairs_of_letters(block: impl Block) -> [u64; 2] {
    // Ё, ё, Є and є; Ї and ї; І and і.
    let rare = block.with_bits(0x12).equal(0xba) | block.with_bits(0x10).equal(0xbf) | block.within(0xb2, 0xb3);
    let high = (block.within(0xc0, 0xff) & !block.equal(0xd7) | rare).kept_bits();
    let ascii = block.with_bits(0x20).within(b'a', b'z').kept_bits();
    // A Russian piece letter stands before a Latin square: К, Л, С, Ф, or the р of Кр.
    let pieces = (block.within(0xca, 0xcb) | block.equal(0xd1) | block.equal(0xd4) | block.equal(0xf0)).kept_bits();
    let cyrillic = high & high >> 1 | pieces & block.within(b'0', b'9').kept_bits() >> 2;
    [cyrillic, (high & ascii >> 1 | ascii & high >> 1) & !cyrillic]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lead_byte_by_byte(bytes: &[u8]) -> i64 {
        let runs = bytes.chunk_by(|first, second| first.is_ascii() == second.is_ascii());
        let is_utf8 = |run: &[u8]| !run.is_ascii() && str::from_utf8(run).is_ok();
        let in_utf8: Vec<bool> = runs.flat_map(|run| vec![is_utf8(run); run.len()]).collect();
        let text: Vec<char> = Encoding::WINDOWS_1251.decode(bytes).chars().collect();
        let is_high = |letter: char| letter != 'Ч' && ('А'..='я').contains(&letter) || "ЁёЄєЇїІі".contains(letter);
        let vote = |at: usize| match (text[at], text[at + 1]) {
            (first, _) if "КЛСФр".contains(first) && text.get(at + 2).is_some_and(char::is_ascii_digit) => 1,
            (first, second) if is_high(first) && is_high(second) => 1,
            (first, second) if is_high(first) => -i64::from(second.is_ascii_alphabetic()),
            (first, second) => -i64::from(is_high(second) && first.is_ascii_alphabetic()),
        };
        (1..bytes.len()).filter(|&at| !in_utf8[at - 1] && !in_utf8[at]).map(|at| vote(at - 1)).sum()
    }

    #[test]
    fn every_instruction_set_counts_each_pair_once() {
        let parts: [&[u8]; 9] =
            [b" ", b"e", b"Z", b"4", b"\xcaf3", b"\xe4\xe0", "é".as_bytes(), "王".as_bytes(), &[b'a'; 57]];
        let (mut random, mut high) = (fastrand::Rng::with_seed(2), HighBytes::default());
        for _ in 0..3000 {
            let mut bytes = Vec::new();
            for _ in 0..random.usize(..45) {
                bytes.extend(*parts.get(random.usize(..11)).unwrap_or(&&[random.u8(..)][..]));
            }
            high.find_in(&bytes);
            for instructions in InstructionSet::available() {
                let lead = instructions.run(CyrillicLead { bytes: &bytes, high: &high });
                assert_eq!(lead, lead_byte_by_byte(&bytes), "{instructions:?} on {}", bytes.escape_ascii());
            }
        }
    }
}
