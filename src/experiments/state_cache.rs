//! A cache of unfinished work, such as a model in training.
//!
//! Evicting an entry loses only time, since a set-up holds all that is needed to do the work again.

use std::any::Any;
use std::cell::RefCell;
use std::collections::VecDeque;

const MAX_ENTRIES: usize = 12;
/// This many entries stay however large they are, since one figure may train this many models at once.
const MIN_ENTRIES: usize = 3;
/// A key holds a whole set-up, such as a graph with its features, so its size is a measure of its entry's.
const MAX_KEY_BYTES: usize = 16_000_000;

/// States of any type, by key, with the most recently used first.
#[derive(Default)]
pub struct StateCache(RefCell<VecDeque<CacheEntry>>);

struct CacheEntry {
    key: Vec<u8>,
    state: Box<dyn Any>,
}

impl StateCache {
    /// Removes and returns the most recent state under this key that has this type and is usable.
    pub(super) fn take<T: Any>(&self, key: &[u8], is_usable: impl Fn(&T) -> bool) -> Option<T> {
        let mut entries = self.0.borrow_mut();
        let is_wanted = |entry: &CacheEntry| entry.key == key && entry.state.downcast_ref().is_some_and(&is_usable);
        let index = entries.iter().position(is_wanted)?;
        entries.remove(index)?.state.downcast().ok().map(|state| *state)
    }

    /// Adds a state, beside any others under the same key, and evicts the oldest if the cache is full.
    pub(super) fn insert(&self, key: Vec<u8>, state: impl Any) {
        let mut entries = self.0.borrow_mut();
        entries.push_front(CacheEntry { key, state: Box::new(state) });
        entries.truncate(MAX_ENTRIES);
        while entries.len() > MIN_ENTRIES && entries.iter().map(|entry| entry.key.len()).sum::<usize>() > MAX_KEY_BYTES
        {
            entries.pop_back();
        }
    }
}
