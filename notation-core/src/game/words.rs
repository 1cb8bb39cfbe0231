//! Looks for bytes in short text, eight at a time. `memchr` is only quicker on long text.

const ONES: u64 = u64::from_ne_bytes([1; 8]);
const LOW_BITS: u64 = ONES * 0x7f;

/// Eight bytes. Each test sets the top bit of the bytes that pass it, and no other bit.
#[derive(Clone, Copy)]
pub(super) struct Word(u64);

impl Word {
    /// `limit` is at most 0x80.
    #[inline(always)]
    pub fn below(self, limit: u8) -> u64 {
        !(((self.0 & LOW_BITS) + ONES * u64::from(0x80 - limit)) | self.0 | LOW_BITS)
    }

    #[inline(always)]
    pub fn equal(self, byte: u8) -> u64 {
        Word(self.0 ^ (ONES * u64::from(byte))).below(1)
    }

    /// Marks the first of two such bytes in a row.
    #[inline(always)]
    pub fn doubled(self, byte: u8) -> u64 {
        self.equal(byte) & (self.equal(byte) >> 8)
    }

    /// Marks a control character, a quote, two spaces in a row, and all that is not ASCII.
    /// Bytes after a marked one may be marked wrongly.
    #[inline(always)]
    pub fn other_than_plain_words(self) -> u64 {
        let from = |limit: u8| self.0.wrapping_add(ONES * u64::from(0x80 - limit));
        let (printing, visible) = (from(b' '), from(b'!'));
        let not_quote = (self.0 ^ (ONES * u64::from(b'"'))).wrapping_add(LOW_BITS);
        (!(printing & not_quote & (visible | visible << 8 | 0x80)) | self.0) & !LOW_BITS
    }
}

/// Whether the test marks a byte. Words overlap so that it sees all neighbours; short text is padded with `a`.
#[inline(always)]
pub(super) fn any(mut text: &[u8], test: impl Fn(Word) -> u64) -> bool {
    let Some(&last) = text.last_chunk() else {
        return test(Word(text.iter().rev().fold(ONES * u64::from(b'a'), |word, &byte| word << 8 | u64::from(byte))))
            != 0;
    };
    let mut marks = test(Word(u64::from_le_bytes(last)));
    while let Some(&first) = text.first_chunk().filter(|_| text.len() > 8) {
        marks |= test(Word(u64::from_le_bytes(first)));
        text = &text[7..];
    }
    marks != 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_byte_or_pair_is_found_at_any_place() {
        for (len, place) in (1..24).flat_map(|len| (0..len).map(move |place| (len, place))) {
            for byte in 0..=u8::MAX {
                let mut text = vec![b'x'; len];
                text[place] = byte;
                assert_eq!(any(&text, |word| word.below(b' ')), byte < b' ');
                assert_eq!(any(&text, |word| word.equal(0xef)), byte == 0xef);
                let is_plain = matches!(byte, b' '..=0x7f) && byte != b'"';
                assert_eq!(any(&text, Word::other_than_plain_words), !is_plain);
                assert!(!any(&text, |word| word.doubled(b' ')));
                text.insert(place, b' ');
                assert_eq!(any(&text, |word| word.doubled(b' ')), byte == b' ');
                assert_eq!(any(&text, Word::other_than_plain_words), !is_plain || byte == b' ');
            }
        }
    }
}
