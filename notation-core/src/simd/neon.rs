//! NEON, which every 64-bit ARM processor has.

#![allow(unsafe_code)]

use std::arch::aarch64::*;

use super::{Block, ByteSet, Flags, Kernel, Simd, operators};

#[inline(never)]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run(Neon)
}

#[derive(Clone, Copy)]
struct Neon;

/// Vector `n` holds the bytes `n`, `n + 4`, `n + 8` and so on, which makes a mask cheap to gather.
/// As flags, each byte is 0 or 255.
#[derive(Clone, Copy)]
struct Quarters([uint8x16_t; 4]);

/// Applies the same instructions to each quarter of their operands.
macro_rules! each_quarter {
    ($($quarter:ident in $quarters:expr),+ => $result:expr) => {
        // SAFETY: this module is compiled only for targets that have NEON.
        Quarters(std::array::from_fn(|index| unsafe { $(let $quarter = $quarters.0[index];)+ $result }))
    };
}

impl Simd for Neon {
    type Block = Quarters;

    #[inline(always)]
    fn load(self, bytes: &[u8; 64]) -> Quarters {
        // SAFETY: the target has NEON, and the load reads exactly the 64 bytes.
        let uint8x16x4_t(first, second, third, fourth) = unsafe { vld4q_u8(bytes.as_ptr()) };
        Quarters([first, second, third, fourth])
    }

    #[inline(always)]
    fn call<K: Kernel>(self, kernel: K) -> K::Output {
        run(kernel)
    }
}

impl Block for Quarters {
    type Flags = Quarters;

    #[inline(always)]
    fn with_bits(self, bits: u8) -> Quarters {
        each_quarter!(quarter in self => vorrq_u8(quarter, vdupq_n_u8(bits)))
    }

    #[inline(always)]
    fn equal(self, byte: u8) -> Quarters {
        each_quarter!(quarter in self => vceqq_u8(quarter, vdupq_n_u8(byte)))
    }

    #[inline(always)]
    fn among(self, set: ByteSet) -> Quarters {
        // SAFETY: the target has NEON, and the load reads exactly the 16 bytes.
        let table = unsafe { vld1q_u8(set.table.as_ptr()) };
        each_quarter!(quarter in self => vceqq_u8(quarter, vqtbl1q_u8(table, vandq_u8(quarter, vdupq_n_u8(15)))))
    }

    #[inline(always)]
    fn not_ascii(self) -> Quarters {
        each_quarter!(quarter in self => vcltzq_s8(vreinterpretq_s8_u8(quarter)))
    }

    #[inline(always)]
    fn within(self, low: u8, high: u8) -> Quarters {
        each_quarter!(quarter in self => vcleq_u8(vsubq_u8(quarter, vdupq_n_u8(low)), vdupq_n_u8(high - low)))
    }
}

impl Flags for Quarters {
    /// Shifts each four neighbours' flags into one byte, doubles them, and keeps half of every two bytes.
    #[inline(always)]
    fn bits(self) -> u64 {
        let [first, second, third, fourth] = self.0;
        // SAFETY: the target has NEON.
        unsafe {
            let four = vsriq_n_u8::<2>(vsriq_n_u8::<1>(fourth, third), vsriq_n_u8::<1>(second, first));
            let doubled = vreinterpretq_u16_u8(vsriq_n_u8::<4>(four, four));
            vget_lane_u64::<0>(vreinterpret_u64_u8(vshrn_n_u16::<4>(doubled)))
        }
    }

    #[inline(always)]
    fn any(self) -> bool {
        let [first, second, third, fourth] = self.0;
        // SAFETY: the target has NEON.
        unsafe { vmaxvq_u32(vreinterpretq_u32_u8(vorrq_u8(vorrq_u8(first, second), vorrq_u8(third, fourth)))) != 0 }
    }
}

operators! {
    Quarters:
    BitOr::bitor(self, other) = each_quarter!(left in self, right in other => vorrq_u8(left, right));
    BitAnd::bitand(self, other) = each_quarter!(left in self, right in other => vandq_u8(left, right));
    BitXor::bitxor(self, other) = each_quarter!(left in self, right in other => veorq_u8(left, right));
    Not::not(self) = each_quarter!(quarter in self => vmvnq_u8(quarter));
}
