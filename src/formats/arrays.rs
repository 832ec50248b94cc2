//! Named arrays: what `.npy`, `.npz`, safetensors and JSON all come down to.

use std::cell::Cell;
use std::collections::BTreeMap;

use crate::ml::checkpoint::Float;

pub const MAX_ARRAYS: usize = 10_000;
/// Of one file. Each takes far more memory than it does in the file.
pub const MAX_TEXTS: usize = 1 << 20;

/// Row-major. Whole numbers are exact up to 2²⁴, which is far past any node's.
pub struct Array {
    pub name: String,
    pub shape: Vec<usize>,
    pub values: Values,
    /// The reading names every array for which this is still false at the end.
    pub is_used: Cell<bool>,
}

pub enum Values {
    Numbers(Vec<f32>),
    Texts(Vec<String>),
}

#[derive(Default)]
pub struct Bundle {
    pub arrays: Vec<Array>,
    /// By `plain` name.
    pub metadata: BTreeMap<String, String>,
}

/// A name in lower case, with only its letters and digits, so that `queryTokens` is `query_tokens`.
pub fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Of some named things, the first whose plain name comes earliest in `names`.
pub fn preferred<'a, T>(names: &[&str], named: impl Iterator<Item = (&'a str, T)>) -> Option<T> {
    let ranked = named.filter_map(|(name, thing)| {
        let name = plain(name);
        Some((names.iter().position(|known| *known == name)?, thing))
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, thing)| thing)
}

pub fn are_whole(numbers: &[f32]) -> bool {
    numbers.iter().all(|&number| number >= 0.0 && number.fract() == 0.0)
}

/// A plain name without its digits. Arrays whose names differ only in their numbers belong together.
pub fn stem(name: &str) -> String {
    plain(name).replace(|letter: char| letter.is_ascii_digit(), "")
}

pub fn numbers_in(name: &str) -> Vec<usize> {
    name.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

impl Array {
    pub fn new(name: &str, shape: Vec<usize>, values: Values) -> Self {
        Self { name: name.to_owned(), shape, values, is_used: Cell::new(false) }
    }

    /// Marks it as read.
    pub fn used(&self) -> &Self {
        self.is_used.set(true);
        self
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self.values, Values::Numbers(_))
    }

    /// Such as `hidden [4, 768]`.
    pub fn described(&self) -> String {
        format!("{} {:?}", self.name, self.shape)
    }

    /// Empty if it holds text.
    pub fn numbers(&self) -> &[f32] {
        if let Values::Numbers(numbers) = &self.values { numbers } else { &[] }
    }

    /// Of numbers, at most `MAX_TEXTS`, which is more than any list of names may have.
    pub fn texts(&self) -> Vec<String> {
        match &self.values {
            Values::Texts(texts) => texts.clone(),
            Values::Numbers(numbers) => numbers.iter().take(MAX_TEXTS).map(f32::to_string).collect(),
        }
    }
}

impl Bundle {
    pub fn of(array: Array) -> Self {
        Self { arrays: vec![array], metadata: BTreeMap::new() }
    }

    /// The first of these plain names that it has.
    pub fn find(&self, names: &[&str]) -> Option<&Array> {
        preferred(names, self.arrays.iter().map(|array| (&*array.name, array)))
    }

    /// The same, and marks it as read.
    pub fn take(&self, names: &[&str]) -> Option<&Array> {
        self.find(names).map(Array::used)
    }
}

/// How one number is stored.
#[derive(Clone, Copy)]
pub enum Number {
    Float(Float),
    Whole { bytes: usize, is_signed: bool },
}

impl Number {
    pub fn bytes(self) -> usize {
        match self {
            Self::Float(float) => float.bytes() as usize,
            Self::Whole { bytes, .. } => bytes,
        }
    }

    /// Little-endian.
    pub fn decode(self, data: &[u8]) -> Vec<f32> {
        let (bytes, is_signed) = match self {
            Self::Float(float) => return float.decode(data),
            Self::Whole { bytes, is_signed } => (bytes, is_signed),
        };
        let whole = |stored: &[u8]| {
            let mut wide = [if is_signed && stored[bytes - 1] >= 0x80 { 0xFF } else { 0 }; 16];
            wide[..bytes].copy_from_slice(stored);
            i128::from_le_bytes(wide) as f32
        };
        data.chunks_exact(bytes).map(whole).collect()
    }
}
