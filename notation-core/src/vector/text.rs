//! UTF-8 validation, with a short cut for ASCII.

#![allow(unsafe_code)]

use super::{Block, Flags, Kernel, Lanes, Path};

#[inline]
pub(crate) fn as_text(bytes: &[u8]) -> Option<&str> {
    if Path::best().run(IsAscii(bytes)) {
        // SAFETY: ASCII is valid UTF-8.
        return Some(unsafe { str::from_utf8_unchecked(bytes) });
    }
    simdutf8::basic::from_utf8(bytes).ok()
}

struct IsAscii<'a>(&'a [u8]);

impl Kernel for IsAscii<'_> {
    type Output = bool;

    #[inline(always)]
    fn run(self, lanes: impl Lanes) -> bool {
        // The last block overlaps the one before it, so that no byte is left over.
        let Some(last) = self.0.last_chunk() else { return self.0.is_ascii() };
        let mut all = lanes.load(last);
        for block in self.0.as_chunks().0 {
            all = all.merge(lanes.load(block));
        }
        all.within(0x80, 0xff).bits() == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_overlooks_a_high_byte() {
        for (path, len) in Path::available().flat_map(|path| (0..200).map(move |len| (path, len))) {
            assert!(path.run(IsAscii(&vec![0x7f; len])));
            for index in 0..len {
                let mut bytes = vec![b'a'; len];
                bytes[index] = 0x80;
                assert!(!path.run(IsAscii(&bytes)), "{path:?} at {index} of {len}");
            }
        }
    }
}
