//! A checkpoint may store one table under several names. Slabs that turn out to be equal are kept once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};

use crate::ml::backend::Weights;

/// The slabs that have arrived of some tables that may be copies of each other, by a 64-bit hash of their numbers.
#[derive(Default)]
pub struct Copies(RefCell<HashMap<u64, Weights>>);

impl Copies {
    /// The weights of an earlier slab with these values, if there is one.
    pub(super) fn find_or_upload(&self, values: &[f32], upload: impl FnOnce() -> Weights) -> Slab {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytemuck::cast_slice(values));
        let hash = hasher.finish();
        let mut slabs = self.0.borrow_mut();
        let is_copy = slabs.contains_key(&hash);
        Slab { weights: slabs.entry(hash).or_insert_with(upload).clone(), is_copy }
    }
}

pub(super) struct Slab {
    pub weights: Weights,
    /// It shares an earlier slab's memory.
    pub is_copy: bool,
}
