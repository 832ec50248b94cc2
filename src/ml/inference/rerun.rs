//! Some tokens of a pass, taken through its blocks again from one layer on. The earlier layers are not repeated, and
//! the earlier tokens come from the KV cache. It may be a batch of copies of those tokens, each with its own edits.

use std::ops::Range;
use std::rc::Rc;

use futures::future::FutureExt;

use super::pass::{Pass, PassSetup, edits_of};
use super::paused_block::PausedBlock;
use crate::data::site::Site;
use crate::ml::backend::Matrix;
use crate::ml::layers::{BlockContext, Edit, Hooks, KvCache, Patch, PositionTable};
use crate::ml::models::PredictionHead;

pub struct Rerun {
    setup: PassSetup,
    positions: Range<usize>,
    /// For each sequence of the batch, its edits.
    edits: Vec<Vec<Edit<Patch>>>,
    /// The pass's keys and values in each block, which only a causal stack has.
    kv_caches: Vec<KvCache>,
    next_block: usize,
    /// `[batch size * positions, d_model]`, going into the next block.
    residual: Matrix,
}

impl Rerun {
    /// `pass` must have been through every block that this will go through, with no edits. Unless its stack is causal,
    /// `positions` must be all of them.
    pub fn new(pass: &Pass, layer: usize, positions: Range<usize>, edits: Vec<Vec<Edit<Patch>>>) -> Self {
        let setup = pass.setup().clone();
        debug_assert!(setup.edits.is_empty());
        let own_rows = setup.backend.slice_rows(&pass.residuals()[layer], positions.clone());
        let residual = setup.backend.concat_rows(&vec![own_rows; edits.len()]);
        Self { setup, positions, edits, kv_caches: pass.kv_caches(), next_block: layer, residual }
    }

    pub fn is_finished(&self) -> bool {
        self.next_block == self.setup.stack.blocks.len()
    }

    /// Goes through the next block.
    pub fn advance(&mut self) {
        self.residual = self.start().finish().resid_post;
        self.next_block += 1;
    }

    /// The value at a hook point of the next block.
    pub fn read(&self, site: Site) -> Matrix {
        self.start().read(site)
    }

    /// `[batch size, d_model]`: what a head reads of each sequence after the latest block, to predict at one position.
    pub fn pooled(&self, head: &PredictionHead, position: usize) -> Matrix {
        let backend = &*self.setup.backend;
        let tokens = self.positions.len();
        let offset = position - self.positions.start;
        let pool = |first: usize| head.pool(backend, &self.residual, first..first + tokens, first + offset);
        backend.concat_rows(&(0..self.residual.rows).step_by(tokens).map(pool).collect::<Vec<_>>())
    }

    fn start(&self) -> PausedBlock {
        let PassSetup { backend, stack, grid, .. } = self.setup.clone();
        let index = self.next_block;
        let first = self.positions.start;
        let attention = &stack.blocks[index].attention;
        let edits = self.edits.iter().map(|edits| edits_of(edits, index).cloned().collect()).collect();
        let hooks = Rc::new(Hooks::new(backend.clone(), attention, edits, first));
        let positions = attention.positions.as_ref().map_or(PositionTable::None, |encoding| {
            encoding.table(&*backend, self.positions.clone(), grid).for_batch(&*backend, self.edits.len())
        });
        let past_kv = (first > 0).then(|| self.kv_caches[index].first_tokens(&*backend, first));
        let context = BlockContext { backend, hooks: hooks.clone(), positions, past_kv, encoder_output: None };
        let residual = self.residual.clone();
        let forward = async move { stack.blocks[index].forward(&context, residual).await };
        PausedBlock { index, hooks, forward: forward.boxed_local() }
    }
}
