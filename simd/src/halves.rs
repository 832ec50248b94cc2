//! 16-bit floats, and their exact conversion to float32. The GPU's version is `shaders/shared/half_input.wgsl`.

use wide::{f32x4, u32x4};

/// The two 16-bit formats that checkpoints come in. Numbered as in `shaders/shared/half_input.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HalfFormat {
    /// IEEE 754's half precision: a sign, 5 bits of exponent and 10 of mantissa.
    Float16 = 0,
    /// The upper 16 bits of a float32.
    Bfloat16 = 1,
}

impl HalfFormat {
    /// Whether none of these numbers is an infinity or a NaN, which have every bit of the exponent set.
    pub fn all_finite(self, numbers: &[u16]) -> bool {
        let exponent = match self {
            Self::Float16 => 0x7C00,
            Self::Bfloat16 => 0x7F80,
        };
        // A fold, since a search that may stop early is not vectorised.
        numbers.iter().fold(true, |all_finite, number| all_finite & (number & exponent != exponent))
    }

    pub(crate) fn widen(self, pairs: u32x4) -> [f32x4; 2] {
        match self {
            Self::Float16 => widen_float16(pairs),
            Self::Bfloat16 => widen_bfloat16(pairs),
        }
    }
}

/// Gives the numbers in the lanes' low halves, and then those in their high halves.
#[inline(always)]
pub(crate) fn widen_bfloat16(pairs: u32x4) -> [f32x4; 2] {
    [bytemuck::cast(pairs << 16), bytemuck::cast(pairs & u32x4::splat(0xFFFF_0000))]
}

/// The same for finite float16 numbers.
#[inline(always)]
pub(crate) fn widen_float16(pairs: u32x4) -> [f32x4; 2] {
    [widen_high_float16(pairs << 16), widen_high_float16(pairs)]
}

#[inline(always)]
fn widen_high_float16(pairs: u32x4) -> f32x4 {
    const SMALLEST_NORMAL: f32 = 1.0 / 16_384.0;
    // The exponent and the mantissa move to float32's places, and the exponent's bias grows from 15 to 127.
    let magnitude = (pairs >> 3) & u32x4::splat(0x0FFF_E000);
    let if_normal: f32x4 = bytemuck::cast(magnitude + u32x4::splat((127 - 15) << 23));
    // A subnormal number has no leading 1. Just for those numbers, this is the smaller of the two.
    let if_subnormal = if_normal + if_normal - f32x4::splat(SMALLEST_NORMAL);
    let sign: f32x4 = bytemuck::cast(pairs & u32x4::splat(0x8000_0000));
    if_normal.fast_min(if_subnormal) | sign
}
