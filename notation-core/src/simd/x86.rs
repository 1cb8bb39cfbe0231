//! AVX2 and AVX-512.
//!
//! Every value of a type in this module stems from a `detect` that found the instructions.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::{Block, ByteSet, Flags, Kernel, Simd, operators};

/// Defines a type whose values prove that the processor has some features.
macro_rules! proof {
    ($name:ident: $($feature:tt),+) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name(());

        impl $name {
            pub(super) fn detect() -> Option<$name> {
                ($(is_x86_feature_detected!($feature))&&+).then_some($name(()))
            }

            #[inline]
            pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
                $(#[target_feature(enable = $feature)])+
                #[inline(never)]
                fn compiled<K: Kernel>(simd: $name, kernel: K) -> K::Output {
                    kernel.run(simd)
                }
                // SAFETY: `self` comes only from `detect`, which found the features.
                unsafe { compiled(self, kernel) }
            }
        }
    };
}

proof!(Avx2: "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
// VBMI2 is not used. It rules out the early processors that slow down under 512-bit work.
proof!(Avx512: "avx512bw", "avx512vbmi2", "bmi1", "bmi2", "lzcnt", "popcnt");

/// As flags, only the top bit of each byte counts.
#[derive(Clone, Copy)]
pub(crate) struct Halves(__m256i, __m256i);

/// Applies the same instructions to both halves of their operands.
macro_rules! each_half {
    ($($half:ident in $halves:expr),+ => $result:expr) => {
        // SAFETY: a `Halves` proves AVX2.
        unsafe { Halves({ $(let $half = $halves.0;)+ $result }, { $(let $half = $halves.1;)+ $result }) }
    };
}

impl Simd for Avx2 {
    type Block = Halves;

    #[inline(always)]
    fn load(self, bytes: &[u8; 64]) -> Halves {
        // SAFETY: `self` proves AVX2, and each load reads one half of the 64 bytes.
        unsafe { Halves(_mm256_loadu_si256(bytes.as_ptr().cast()), _mm256_loadu_si256(bytes[32..].as_ptr().cast())) }
    }

    #[inline(always)]
    fn call<K: Kernel>(self, kernel: K) -> K::Output {
        self.run(kernel)
    }
}

impl Block for Halves {
    type Flags = Halves;

    #[inline(always)]
    fn with_bits(self, bits: u8) -> Halves {
        each_half!(half in self => _mm256_or_si256(half, _mm256_set1_epi8(bits as i8)))
    }

    #[inline(always)]
    fn equal(self, byte: u8) -> Halves {
        each_half!(half in self => _mm256_cmpeq_epi8(half, _mm256_set1_epi8(byte as i8)))
    }

    #[inline(always)]
    fn among(self, set: ByteSet) -> Halves {
        each_half!(half in self => _mm256_cmpeq_epi8(half, _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(table(set)), half)))
    }

    #[inline(always)]
    fn not_ascii(self) -> Halves {
        self
    }

    /// AVX2 compares only signed bytes, so the range is first moved to start at the lowest.
    #[inline(always)]
    fn within(self, low: u8, high: u8) -> Halves {
        let (shift, limit) = (0x80u8.wrapping_sub(low) as i8, 0x81u8.wrapping_add(high - low) as i8);
        each_half!(half in self => {
            _mm256_cmpgt_epi8(_mm256_set1_epi8(limit), _mm256_add_epi8(half, _mm256_set1_epi8(shift)))
        })
    }
}

impl Flags for Halves {
    #[inline(always)]
    fn bits(self) -> u64 {
        // SAFETY: a `Halves` proves AVX2.
        let (low, high) = unsafe { (_mm256_movemask_epi8(self.0), _mm256_movemask_epi8(self.1)) };
        u64::from(low as u32) | u64::from(high as u32) << 32
    }

    #[inline(always)]
    fn any(self) -> bool {
        // SAFETY: a `Halves` proves AVX2.
        unsafe { _mm256_movemask_epi8(_mm256_or_si256(self.0, self.1)) != 0 }
    }
}

operators! {
    Halves:
    BitOr::bitor(self, other) = each_half!(left in self, right in other => _mm256_or_si256(left, right));
    BitAnd::bitand(self, other) = each_half!(left in self, right in other => _mm256_and_si256(left, right));
    BitXor::bitxor(self, other) = each_half!(left in self, right in other => _mm256_xor_si256(left, right));
    Not::not(self) = each_half!(half in self => _mm256_xor_si256(half, _mm256_set1_epi8(-1)));
}

#[derive(Clone, Copy)]
pub(crate) struct Whole(__m512i);

impl Simd for Avx512 {
    type Block = Whole;

    #[inline(always)]
    fn load(self, bytes: &[u8; 64]) -> Whole {
        // SAFETY: `self` proves AVX-512BW, and the load reads exactly the 64 bytes.
        Whole(unsafe { _mm512_loadu_si512(bytes.as_ptr().cast()) })
    }

    #[inline(always)]
    fn call<K: Kernel>(self, kernel: K) -> K::Output {
        self.run(kernel)
    }
}

impl Block for Whole {
    type Flags = u64;

    #[inline(always)]
    fn with_bits(self, bits: u8) -> Whole {
        // SAFETY: a `Whole` proves AVX-512BW.
        Whole(unsafe { _mm512_or_si512(self.0, _mm512_set1_epi8(bits as i8)) })
    }

    #[inline(always)]
    fn equal(self, byte: u8) -> u64 {
        // SAFETY: a `Whole` proves AVX-512BW.
        unsafe { _mm512_cmpeq_epi8_mask(self.0, _mm512_set1_epi8(byte as i8)) }
    }

    #[inline(always)]
    fn among(self, set: ByteSet) -> u64 {
        // SAFETY: a `Whole` proves AVX-512BW.
        unsafe { _mm512_cmpeq_epi8_mask(self.0, _mm512_shuffle_epi8(_mm512_broadcast_i32x4(table(set)), self.0)) }
    }

    #[inline(always)]
    fn not_ascii(self) -> u64 {
        // SAFETY: a `Whole` proves AVX-512BW.
        unsafe { _mm512_movepi8_mask(self.0) }
    }

    #[inline(always)]
    fn within(self, low: u8, high: u8) -> u64 {
        // SAFETY: a `Whole` proves AVX-512BW.
        unsafe {
            let above_low = _mm512_sub_epi8(self.0, _mm512_set1_epi8(low as i8));
            _mm512_cmple_epu8_mask(above_low, _mm512_set1_epi8((high - low) as i8))
        }
    }
}

impl Flags for u64 {
    #[inline(always)]
    fn bits(self) -> u64 {
        self
    }
}

#[inline(always)]
fn table(set: ByteSet) -> __m128i {
    // SAFETY: every x86-64 processor has SSE2, and the load reads exactly the 16 bytes.
    unsafe { _mm_loadu_si128(set.table.as_ptr().cast()) }
}

/// The same mask, as a number of which the compiler knows nothing.
#[inline(always)]
pub(super) fn opaque(mut mask: u64) -> u64 {
    // SAFETY: this is no instruction at all.
    unsafe { std::arch::asm!("/* {0} */", inout(reg) mask, options(pure, nomem, nostack, preserves_flags)) };
    mask
}
