//! A checkpoint may store one table under several names. Slabs that turn out to be equal are kept once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::float::FloatDtype;
use crate::ml::backend::Weights;

/// The slabs that have arrived of some tables that may be copies of each other, by a 64-bit hash of their numbers.
#[derive(Default)]
pub struct Copies(RefCell<HashMap<u64, Weights>>);

impl Copies {
    /// The weights of an earlier slab with these numbers, if there is one. `None` if the upload fails.
    pub(super) fn find_or_upload(
        &self,
        float: FloatDtype,
        bytes: &[u8],
        upload: impl FnOnce() -> Option<Weights>,
    ) -> Option<Slab> {
        let mut hasher = DefaultHasher::new();
        (float, bytes).hash(&mut hasher);
        Some(match self.0.borrow_mut().entry(hasher.finish()) {
            Entry::Occupied(earlier) => Slab { weights: earlier.get().clone(), is_copy: true },
            Entry::Vacant(place) => Slab { weights: place.insert(upload()?).clone(), is_copy: false },
        })
    }
}

pub(super) struct Slab {
    pub weights: Weights,
    /// It shares an earlier slab's memory.
    pub is_copy: bool,
}
