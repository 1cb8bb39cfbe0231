//! The same operations in safe code, written so that a compiler can vectorize it for any processor.

use super::{Block, ByteSet, Flags, Kernel, Simd, operators};

#[inline(never)]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run(Portable)
}

#[derive(Clone, Copy)]
struct Portable;

/// As flags, each byte is 0 or 1.
#[derive(Clone, Copy)]
struct Bytes([u8; 64]);

impl Bytes {
    #[inline(always)]
    fn map(mut self, change: impl Fn(usize, u8) -> u8) -> Bytes {
        for (index, byte) in self.0.iter_mut().enumerate() {
            *byte = change(index, *byte);
        }
        self
    }
}

impl Simd for Portable {
    type Block = Bytes;

    #[inline(always)]
    fn load(self, bytes: &[u8; 64]) -> Bytes {
        Bytes(*bytes)
    }

    #[inline(always)]
    fn call<K: Kernel>(self, kernel: K) -> K::Output {
        run(kernel)
    }
}

impl Block for Bytes {
    type Flags = Bytes;

    #[inline(always)]
    fn with_bits(self, bits: u8) -> Bytes {
        self.map(|_, byte| byte | bits)
    }

    #[inline(always)]
    fn equal(self, wanted: u8) -> Bytes {
        self.map(|_, byte| u8::from(byte == wanted))
    }

    #[inline(always)]
    fn among(self, set: ByteSet) -> Bytes {
        set.members.iter().fold(Bytes([0; 64]), |flags, &member| flags | self.equal(member))
    }

    #[inline(always)]
    fn not_ascii(self) -> Bytes {
        self.map(|_, byte| byte >> 7)
    }

    #[inline(always)]
    fn within(self, low: u8, high: u8) -> Bytes {
        self.map(|_, byte| u8::from(byte.wrapping_sub(low) <= high - low))
    }
}

impl Flags for Bytes {
    #[inline(always)]
    fn bits(self) -> u64 {
        let gather = |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        self.0.as_chunks().0.iter().rev().fold(0, |bits, flags| bits << 8 | gather(flags))
    }
}

operators! {
    Bytes:
    BitOr::bitor(self, other) = self.map(|index, flag| flag | other.0[index]);
    BitAnd::bitand(self, other) = self.map(|index, flag| flag & other.0[index]);
    BitXor::bitxor(self, other) = self.map(|index, flag| flag ^ other.0[index]);
    Not::not(self) = self.map(|_, flag| flag ^ 1);
}
