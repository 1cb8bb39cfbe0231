//! Turns 64 bytes into bit masks, one bit a byte. This is the crate's only unsafe code.

#![allow(unsafe_code)]

pub(super) trait Lanes: Copy {
    /// The ASCII letters among the first 32 bytes.
    fn letters(self, bytes: &[u8; 64]) -> u64;

    /// Quotes, backslashes and control characters.
    fn string_stops(self, bytes: &[u8; 64]) -> u64;

    /// Two masks of the bytes after the first. One has `"`, `*`, bytes outside ASCII, `-` and `/`
    /// after `0` or `1`, and whatever follows a lone CR. The other has the line feeds.
    fn movetext_stops(self, bytes: &[u8; 65]) -> (u64, u64);
}

/// The safe twin, written so that a compiler can vectorize it for any processor.
#[derive(Clone, Copy)]
pub(super) struct Portable;

#[inline(always)]
fn mask(test: impl Fn(usize) -> bool) -> u64 {
    let mut flags = [0; 64];
    for (index, flag) in flags.iter_mut().enumerate() {
        *flag = u8::from(test(index));
    }
    let gather = |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |mask, flags| mask << 8 | gather(flags))
}

impl Lanes for Portable {
    #[inline(always)]
    fn letters(self, bytes: &[u8; 64]) -> u64 {
        mask(|i| bytes[i].is_ascii_alphabetic()) & u64::from(u32::MAX)
    }

    #[inline(always)]
    fn string_stops(self, bytes: &[u8; 64]) -> u64 {
        mask(|i| (bytes[i] == b'"') | (bytes[i] == b'\\') | (bytes[i] < b' '))
    }

    #[inline(always)]
    fn movetext_stops(self, bytes: &[u8; 65]) -> (u64, u64) {
        let stops = mask(|i| {
            let (before, byte) = (bytes[i], bytes[i + 1]);
            (byte | 8 == b'*')
                | (byte >= 0x80)
                | (before | 1 == b'1') & (byte | 2 == b'/')
                | (before == b'\r') & (byte != b'\n')
        });
        (stops, mask(|i| bytes[i + 1] == b'\n'))
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) use x86::{Avx2, Avx512};

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::super::plain::{self, PlainGame};
    use super::super::{Scan, TagSpan};
    use super::Lanes;

    /// Defines a type whose values prove that the processor has some features.
    macro_rules! proof {
        ($name:ident: $($feature:tt),+) => {
            #[derive(Clone, Copy, Debug)]
            pub(in crate::split) struct $name(());

            impl $name {
                pub fn detect() -> Option<$name> {
                    ($(is_x86_feature_detected!($feature))&&+).then_some($name(()))
                }

                #[inline]
                pub fn game(self, bytes: &[u8], tags: &mut Vec<TagSpan>) -> Scan<Option<PlainGame>> {
                    $(#[target_feature(enable = $feature)])+
                    fn compiled(lanes: $name, bytes: &[u8], tags: &mut Vec<TagSpan>) -> Scan<Option<PlainGame>> {
                        plain::game(lanes, bytes, tags)
                    }
                    // SAFETY: `self` comes only from `detect`, which found the features.
                    unsafe { compiled(self, bytes, tags) }
                }
            }
        };
    }

    proof!(Avx2: "avx2", "bmi1", "bmi2", "popcnt");
    // VBMI2 is not used. It rules out the early processors that slow down under 512-bit work.
    proof!(Avx512: "avx512bw", "avx512vbmi2", "bmi1", "bmi2", "popcnt");

    impl Lanes for Avx2 {
        #[inline(always)]
        fn letters(self, bytes: &[u8; 64]) -> u64 {
            // SAFETY: `self` proves AVX2, and the load reads the first 32 of 64 bytes.
            unsafe {
                let small = _mm256_or_si256(_mm256_loadu_si256(bytes.as_ptr().cast()), _mm256_set1_epi8(0x20));
                let shifted = _mm256_add_epi8(small, _mm256_set1_epi8((0x80 - b'a') as i8));
                u64::from(_mm256_movemask_epi8(_mm256_cmpgt_epi8(_mm256_set1_epi8(i8::MIN + 26), shifted)) as u32)
            }
        }

        #[inline(always)]
        fn string_stops(self, bytes: &[u8; 64]) -> u64 {
            let mut stops = 0;
            for half in [0, 32] {
                // SAFETY: `self` proves AVX2, and the load reads one half of 64 bytes.
                unsafe {
                    let now = _mm256_loadu_si256(bytes.as_ptr().add(half).cast());
                    let quote = _mm256_cmpeq_epi8(now, _mm256_set1_epi8(b'"' as i8));
                    let backslash = _mm256_cmpeq_epi8(now, _mm256_set1_epi8(b'\\' as i8));
                    let control = _mm256_cmpeq_epi8(_mm256_min_epu8(now, _mm256_set1_epi8(0x1f)), now);
                    let any = _mm256_or_si256(_mm256_or_si256(quote, backslash), control);
                    stops |= u64::from(_mm256_movemask_epi8(any) as u32) << half;
                }
            }
            stops
        }

        #[inline(always)]
        fn movetext_stops(self, bytes: &[u8; 65]) -> (u64, u64) {
            let (mut stops, mut line_feeds) = (0, 0);
            for half in [0, 32] {
                // SAFETY: `self` proves AVX2, and the loads end at byte 65 at the most.
                unsafe {
                    let before = _mm256_loadu_si256(bytes.as_ptr().add(half).cast());
                    let now = _mm256_loadu_si256(bytes.as_ptr().add(half + 1).cast());
                    macro_rules! is {
                        ($bytes:ident | $ignored:literal == $byte:literal) => {
                            _mm256_cmpeq_epi8(
                                _mm256_or_si256($bytes, _mm256_set1_epi8($ignored)),
                                _mm256_set1_epi8($byte as i8),
                            )
                        };
                    }
                    let line_feed = is!(now | 0 == b'\n');
                    let result = _mm256_and_si256(is!(before | 1 == b'1'), is!(now | 2 == b'/'));
                    let lone_cr = _mm256_andnot_si256(line_feed, is!(before | 0 == b'\r'));
                    let any =
                        _mm256_or_si256(_mm256_or_si256(result, lone_cr), _mm256_or_si256(now, is!(now | 8 == b'*')));
                    stops |= u64::from(_mm256_movemask_epi8(any) as u32) << half;
                    line_feeds |= u64::from(_mm256_movemask_epi8(line_feed) as u32) << half;
                }
            }
            (stops, line_feeds)
        }
    }

    impl Lanes for Avx512 {
        #[inline(always)]
        fn letters(self, bytes: &[u8; 64]) -> u64 {
            // SAFETY: `self` proves AVX-512BW, and the load reads exactly the 64 bytes.
            unsafe {
                let small = _mm512_or_si512(_mm512_loadu_si512(bytes.as_ptr().cast()), _mm512_set1_epi8(0x20));
                let index = _mm512_sub_epi8(small, _mm512_set1_epi8(b'a' as i8));
                u64::from(_mm512_cmplt_epu8_mask(index, _mm512_set1_epi8(26)) as u32)
            }
        }

        #[inline(always)]
        fn string_stops(self, bytes: &[u8; 64]) -> u64 {
            // SAFETY: `self` proves AVX-512BW, and the load reads exactly the 64 bytes.
            unsafe {
                let now = _mm512_loadu_si512(bytes.as_ptr().cast());
                _mm512_cmpeq_epi8_mask(now, _mm512_set1_epi8(b'"' as i8))
                    | _mm512_cmpeq_epi8_mask(now, _mm512_set1_epi8(b'\\' as i8))
                    | _mm512_cmplt_epu8_mask(now, _mm512_set1_epi8(b' ' as i8))
            }
        }

        #[inline(always)]
        fn movetext_stops(self, bytes: &[u8; 65]) -> (u64, u64) {
            // SAFETY: `self` proves AVX-512BW, and the loads read the first and the last 64 of 65 bytes.
            unsafe {
                let before = _mm512_loadu_si512(bytes.as_ptr().cast());
                let now = _mm512_loadu_si512(bytes.as_ptr().add(1).cast());
                macro_rules! is {
                    ($bytes:ident | $ignored:literal == $byte:literal) => {
                        _mm512_cmpeq_epi8_mask(
                            _mm512_or_si512($bytes, _mm512_set1_epi8($ignored)),
                            _mm512_set1_epi8($byte as i8),
                        )
                    };
                }
                let line_feeds = is!(now | 0 == b'\n');
                let result = is!(before | 1 == b'1') & is!(now | 2 == b'/');
                let lone_cr = is!(before | 0 == b'\r') & !line_feeds;
                (result | lone_cr | is!(now | 8 == b'*') | _mm512_movepi8_mask(now), line_feeds)
            }
        }
    }
}
