//! 16-bit floats, and their exact conversion to float32. The GPU's version is `shaders/shared/half_input.wgsl`.

use wide::{f32x4, i32x4, u32x4};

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
}

/// Gives the numbers in the lanes' low halves, and then those in their high halves.
#[inline(always)]
pub(crate) fn widen_bfloat16(pairs: u32x4) -> [f32x4; 2] {
    [bytemuck::cast(pairs << 16), bytemuck::cast(pairs & u32x4::splat(0xFFFF_0000))]
}

/// The same for finite float16 numbers. Their bits move to float32's places, where the larger bias of the exponent
/// makes each too small. They, or what they multiply, must still be multiplied by `Float16Packing::scale`.
#[inline(always)]
pub(crate) fn widen_float16(pairs: u32x4) -> [f32x4; 2] {
    let widen_high = |pairs: u32x4| {
        // A signed shift leaves the sign where it is.
        let shifted: u32x4 = bytemuck::cast(bytemuck::cast::<_, i32x4>(pairs) >> 3);
        bytemuck::cast(shifted & u32x4::splat(0x8FFF_E000))
    };
    [widen_high(pairs << 16), widen_high(pairs)]
}

/// Some processors are very slow to multiply a subnormal number. So where a matrix's exponents leave room, as those of
/// trained weights do, its float16 numbers are stored 2¹⁰ times larger, which is exact and makes them all normal.
pub(crate) struct Float16Packing {
    is_enlarged: bool,
}

impl Float16Packing {
    const EXPONENT_STEP: u16 = 10;

    pub fn of(numbers: &[u16]) -> Self {
        let largest_exponent = numbers.iter().fold(0, |largest, number| (number & 0x7C00).max(largest)) >> 10;
        Self { is_enlarged: largest_exponent + Self::EXPONENT_STEP < 32 }
    }

    /// The two formats' biases differ by 112.
    pub fn scale(&self) -> f32 {
        2_f32.powi(if self.is_enlarged { 112 - i32::from(Self::EXPONENT_STEP) } else { 112 })
    }

    #[inline(always)]
    pub fn pack(&self, number: u16) -> u16 {
        let magnitude = number & 0x7FFF;
        if !self.is_enlarged || magnitude == 0 {
            return number;
        }
        // A subnormal number's leading 1 moves up to become its exponent's lowest bit.
        let shift = (magnitude.leading_zeros() as u16).saturating_sub(5);
        (number & 0x8000) | ((magnitude << shift) + ((Self::EXPONENT_STEP - shift) << 10))
    }
}
