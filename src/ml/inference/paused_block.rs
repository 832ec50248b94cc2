//! A block that is part of the way through its forward pass.
//!
//! `Block::forward` is a future that waits at whichever hook point it is told to. Polling it runs it on to the next
//! such site. So reading a layer's pattern stops before V, and going on to the next layer later repeats no work.

use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use futures::future::LocalBoxFuture;

use crate::data::site::Site;
use crate::ml::backend::Matrix;
use crate::ml::layers::{BlockOutput, Hooks};

pub struct PausedBlock {
    /// The block's place in its stack.
    pub index: usize,
    pub hooks: Rc<Hooks>,
    pub forward: LocalBoxFuture<'static, BlockOutput>,
}

impl PausedBlock {
    /// Whether the site is still ahead, or its value has been kept.
    pub fn can_read(&self, site: Site) -> bool {
        !self.hooks.has_passed(site) || self.hooks.recorded(site).is_some()
    }

    /// Runs on as far as a site that `can_read` allows, and gives its value.
    pub fn read(&mut self, site: Site) -> Matrix {
        if !self.hooks.has_passed(site) {
            self.hooks.pause_at(Some(site));
            let _paused_at_site = self.resume();
        }
        self.hooks.recorded(site).expect("the block has this site")
    }

    pub fn finish(mut self) -> BlockOutput {
        self.hooks.pause_at(None);
        match self.resume() {
            Poll::Ready(output) => output,
            Poll::Pending => unreachable!("a block waits only at the site where it is told to"),
        }
    }

    fn resume(&mut self) -> Poll<BlockOutput> {
        self.forward.as_mut().poll(&mut Context::from_waker(Waker::noop()))
    }
}
