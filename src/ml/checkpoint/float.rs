//! The floating-point dtypes that weights are stored in, and their conversion to float32.

use half::{bf16, f16};
use safetensors::Dtype;

use crate::ml::backend::HalfFormat;

/// A floating-point dtype that can be read.
#[derive(Clone, Copy, Debug, Hash)]
pub enum FloatDtype {
    F64,
    F32,
    F16,
    Bf16,
}

impl FloatDtype {
    /// Returns `None` for any other dtype, such as an integer or an 8-bit float.
    pub fn from_dtype(dtype: Dtype) -> Option<Self> {
        match dtype {
            Dtype::F64 => Some(Self::F64),
            Dtype::F32 => Some(Self::F32),
            Dtype::F16 => Some(Self::F16),
            Dtype::BF16 => Some(Self::Bf16),
            _ => None,
        }
    }

    /// The size of one number.
    pub fn element_size(self) -> u64 {
        match self {
            Self::F64 => 8,
            Self::F32 => 4,
            Self::F16 | Self::Bf16 => 2,
        }
    }

    /// `None` unless a number has 16 bits.
    pub fn half_format(self) -> Option<HalfFormat> {
        match self {
            Self::F64 | Self::F32 => None,
            Self::F16 => Some(HalfFormat::Float16),
            Self::Bf16 => Some(HalfFormat::Bfloat16),
        }
    }

    /// Converts little-endian numbers to float32. `bytes` need not be aligned.
    pub fn decode(self, bytes: &[u8]) -> Vec<f32> {
        fn decode_each<const N: usize>(bytes: &[u8], read: impl Fn([u8; N]) -> f32) -> Vec<f32> {
            let (numbers, _) = bytes.as_chunks::<N>();
            numbers.iter().map(|&number| read(number)).collect()
        }
        match self {
            Self::F64 => decode_each(bytes, |number| f64::from_le_bytes(number) as f32),
            Self::F32 => decode_each(bytes, f32::from_le_bytes),
            Self::F16 => decode_each(bytes, |number| f16::from_le_bytes(number).to_f32()),
            Self::Bf16 => decode_each(bytes, |number| bf16::from_le_bytes(number).to_f32()),
        }
    }
}
