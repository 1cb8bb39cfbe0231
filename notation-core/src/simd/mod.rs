//! Tests 64 bytes at a time, with the widest instructions that the processor turns out to have.
//!
//! A [`Kernel`] is written once, in safe code, and compiled for each [`InstructionSet`]. This module holds
//! the crate's only unsafe code.

mod ascii;
mod byte_set;
mod masks;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
mod portable;
mod search;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::LazyLock;

pub(crate) use ascii::{as_short_text, as_text};
pub(crate) use byte_set::ByteSet;
pub(crate) use masks::{Braces, below_lowest, padded};
pub(crate) use search::{STRETCH, blocks_with, misalignment};

/// One set of instructions. A value proves that the processor has them.
pub(crate) trait Simd: Copy {
    type Block: Block;

    fn load(self, bytes: &[u8; 64]) -> Self::Block;

    /// Runs a kernel as a function of its own, which leaves its loop all the registers.
    fn call<K: Kernel>(self, kernel: K) -> K::Output;
}

/// 64 bytes.
pub(crate) trait Block: Copy {
    type Flags: Flags;

    /// Sets these bits in every byte, so that one test can match two bytes.
    fn with_bits(self, bits: u8) -> Self;

    fn equal(self, byte: u8) -> Self::Flags;

    fn among(self, set: ByteSet) -> Self::Flags;

    fn not_ascii(self) -> Self::Flags;

    /// The bytes from `low` to `high`, which are fewer than 256.
    fn within(self, low: u8, high: u8) -> Self::Flags;
}

/// A yes or no for each of 64 bytes.
pub(crate) trait Flags:
    Copy + BitOr<Output = Self> + BitAnd<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// The first byte is the lowest bit.
    fn bits(self) -> u64;

    #[inline(always)]
    fn any(self) -> bool {
        self.bits() != 0
    }

    /// As `bits`, for a mask that is used across branches. There the compiler may undo `bits` on x86-64, and
    /// move 64 flags one by one.
    #[inline(always)]
    fn kept_bits(self) -> u64 {
        let bits = self.bits();
        #[cfg(target_arch = "x86_64")]
        let bits = x86::opaque(bits);
        bits
    }
}

/// Gives a type the operators that [`Flags`] need.
macro_rules! operators {
    ($kind:ident: $($operator:ident::$method:ident($this:ident $(, $other:ident)?) = $result:expr;)+) => {$(
        impl std::ops::$operator for $kind {
            type Output = $kind;

            #[inline(always)]
            fn $method($this $(, $other: $kind)?) -> $kind {
                $result
            }
        }
    )+};
}
use operators;

/// Work on blocks. `run` and all that it calls must be `#[inline(always)]` to get the instructions.
pub(crate) trait Kernel {
    type Output;

    fn run(self, simd: impl Simd) -> Self::Output;
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum InstructionSet {
    Portable,
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
    Neon,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
}

impl InstructionSet {
    /// Those that this processor has, slowest first.
    pub fn available() -> impl Iterator<Item = InstructionSet> {
        let sets = std::iter::once(InstructionSet::Portable);
        #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
        let sets = sets.chain([InstructionSet::Neon]);
        #[cfg(target_arch = "x86_64")]
        let sets = sets
            .chain(x86::Avx2::detect().map(InstructionSet::Avx2))
            .chain(x86::Avx512::detect().map(InstructionSet::Avx512));
        sets
    }

    #[inline]
    pub fn best() -> InstructionSet {
        static BEST: LazyLock<InstructionSet> =
            LazyLock::new(|| InstructionSet::available().last().unwrap_or(InstructionSet::Portable));
        *BEST
    }

    #[inline]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            InstructionSet::Portable => portable::run(kernel),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            InstructionSet::Neon => neon::run(kernel),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(simd) => simd.run(kernel),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512(simd) => simd.run(kernel),
        }
    }
}

/// Runs plain code with the instructions that count, find and shift bits, which an x86-64 build cannot assume.
///
/// As for a [`Kernel`], `work` and what it calls must be `#[inline(always)]` to get them.
#[inline(always)]
pub(crate) fn with_bit_instructions<T>(work: impl FnOnce() -> T) -> T {
    struct Plain<F>(F);

    impl<T, F: FnOnce() -> T> Kernel for Plain<F> {
        type Output = T;

        #[inline(always)]
        fn run(self, _: impl Simd) -> T {
            (self.0)()
        }
    }

    #[cfg(target_arch = "x86_64")]
    {
        static AVX2: LazyLock<Option<x86::Avx2>> = LazyLock::new(x86::Avx2::detect);
        if let Some(simd) = *AVX2 {
            return simd.run(Plain(work));
        }
    }
    portable::run(Plain(work))
}

#[cfg(test)]
mod tests {
    use super::*;

    struct EveryOperation([u8; 64], u8, u8);

    impl Kernel for EveryOperation {
        type Output = u64;

        fn run(self, simd: impl Simd) -> u64 {
            let (block, low, high) = (simd.load(&self.0), self.1, self.2);
            let flags =
                block.within(low, high) & !block.equal(high) | block.with_bits(8).equal(b'*') ^ block.not_ascii();
            (flags ^ block.among(const { ByteSet::new(b"\n;}\x7f") })).bits()
        }
    }

    #[test]
    #[cfg(target_arch = "aarch64")]
    fn arm_takes_neon() {
        assert!(matches!(InstructionSet::best(), InstructionSet::Neon));
    }

    #[test]
    fn every_instruction_set_tests_every_byte_value_rightly() {
        for first in 0..=255u8 {
            let bytes: [u8; 64] = std::array::from_fn(|index| first.wrapping_add(index as u8));
            for (low, high) in [(0, 31), (b'0', b'9'), (0x70, 0x90), (0x80, 0xff), (0, 254)] {
                let passes = |byte: u8| (low..high).contains(&byte) || (byte | 8 == b'*') == byte.is_ascii();
                let passes = |byte: u8| passes(byte) != b"\n;}\x7f".contains(&byte);
                let expected: u64 = (0..64).map(|index| u64::from(passes(bytes[index])) << index).sum();
                for instructions in InstructionSet::available() {
                    assert_eq!(
                        instructions.run(EveryOperation(bytes, low, high)),
                        expected,
                        "{instructions:?} from {first}"
                    );
                }
            }
        }
    }
}
