//! A square of bits that a reader draws, such as a sketch or a mask. In a link it is written as base64.

use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

/// `SIDE × SIDE` bits, row by row. The side is fixed, so a bit keeps its place when a figure shows only one corner.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap<const SIDE: usize>(Vec<u8>);

impl<const SIDE: usize> Bitmap<SIDE> {
    const BYTES: usize = (SIDE * SIDE).div_ceil(8);

    /// Sets each bit for which `is_set(row, column)` is true.
    pub fn from_fn(is_set: impl Fn(usize, usize) -> bool) -> Self {
        let mut bytes = vec![0; Self::BYTES];
        for bit in 0..SIDE * SIDE {
            bytes[bit / 8] |= u8::from(is_set(bit / SIDE, bit % SIDE)) << (bit % 8);
        }
        Self(bytes)
    }

    pub fn get(&self, row: usize, column: usize) -> bool {
        let bit = row * SIDE + column;
        self.0[bit / 8] >> (bit % 8) & 1 == 1
    }
}

impl<const SIDE: usize> fmt::Display for Bitmap<SIDE> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&URL_SAFE_NO_PAD.encode(&self.0))
    }
}

impl<const SIDE: usize> FromStr for Bitmap<SIDE> {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        match URL_SAFE_NO_PAD.decode(text) {
            Ok(bytes) if bytes.len() == Self::BYTES => Ok(Self(bytes)),
            _ => Err(()),
        }
    }
}
