//! Work in progress. Forgetting it loses only time, since a set-up says all that is needed to do it again.

use std::any::Any;
use std::cell::RefCell;
use std::collections::VecDeque;

const MOST_KEPT: usize = 12;
/// One figure may train this many at once.
const LEAST_KEPT: usize = 3;
/// A key holds its whole set-up, such as a graph with its features, so the work's size goes with it.
const MOST_KEY_BYTES: usize = 16_000_000;

#[derive(Default)]
pub struct StateCache(RefCell<VecDeque<Work>>);

struct Work {
    key: Vec<u8>,
    state: Box<dyn Any>,
}

impl StateCache {
    /// The latest that was kept under this key and is still of use.
    pub(super) fn take<T: Any>(&self, key: &[u8], is_of_use: impl Fn(&T) -> bool) -> Option<T> {
        let mut kept = self.0.borrow_mut();
        let place =
            kept.iter().position(|work| work.key == key && work.state.downcast_ref().is_some_and(&is_of_use))?;
        kept.remove(place)?.state.downcast().ok().map(|state| *state)
    }

    pub(super) fn keep(&self, key: Vec<u8>, state: impl Any) {
        let mut kept = self.0.borrow_mut();
        kept.push_front(Work { key, state: Box::new(state) });
        kept.truncate(MOST_KEPT);
        while kept.len() > LEAST_KEPT && kept.iter().map(|work| work.key.len()).sum::<usize>() > MOST_KEY_BYTES {
            kept.pop_back();
        }
    }
}
