//! A vision encoder takes far longer than a short question, so a model keeps the pass of its latest image.

use std::cell::RefCell;
use std::rc::Rc;

use super::pass::Pass;

#[derive(Default)]
pub struct ImageCache(RefCell<Option<CachedImage>>);

struct CachedImage {
    pixel_hash: u64,
    pass: Pass,
}

impl ImageCache {
    /// Keeps this pass, unless the one that it has of the same image has come further.
    pub fn remember(&self, pixel_hash: u64, pass: &Pass) {
        if self.pass_of(pixel_hash).is_none_or(|cached| cached.blocks_done() < pass.blocks_done()) {
            self.0.replace(Some(CachedImage { pixel_hash, pass: pass.branch(Rc::default()) }));
        }
    }

    pub fn pass_of(&self, pixel_hash: u64) -> Option<Pass> {
        let cached = self.0.borrow();
        cached.as_ref().filter(|cached| cached.pixel_hash == pixel_hash).map(|cached| cached.pass.branch(Rc::default()))
    }
}
