//! Some tokens on their way through one stack. A pass calls `Block::forward` for each block in turn, and keeps what
//! lets it read any hook point later, add generated tokens, or start again from an edited layer.

use std::rc::Rc;

use futures::future::{FutureExt, ready};

use super::paused_block::PausedBlock;
use crate::data::patch_grid::PatchGrid;
use crate::data::site::Site;
use crate::ml::backend::{Backend, Matrix};
use crate::ml::layers::{
    AttentionInput, BlockContext, BlockOutput, Edit, EditValue, Hooks, KvCache, Patch, PositionEncoding, PositionTable,
    Stack,
};

/// What stays the same for all of a pass's blocks.
#[derive(Clone)]
pub struct PassSetup {
    pub backend: Rc<dyn Backend>,
    pub stack: Rc<Stack>,
    /// Edits apply only to the main stack, in which each layer is one block, so an edit's layer is a block's index.
    pub edits: Rc<[Edit<Patch>]>,
    /// How the tokens lie, if they are an image's.
    pub grid: Option<PatchGrid>,
    pub encoder_output: Option<AttentionInput>,
}

pub struct Pass {
    setup: PassSetup,
    /// The residual stream, `[tokens, d_model]`, going into each block so far. The last is the latest block's output.
    residuals: Vec<Matrix>,
    /// The queries, keys and values of each block so far. Only a causal stack keeps them.
    qkv_cache: Vec<CachedQkv>,
    /// For a pass that carries on from another: how many tokens came before, and their KV cache for each block.
    first_position: usize,
    past_kv: Vec<KvCache>,
    position_tables: Vec<(Rc<PositionEncoding>, PositionTable)>,
    /// The block that was read last. Only one is kept, since its pattern is large, and cheap to compute again.
    paused: Option<PausedBlock>,
}

#[derive(Clone)]
struct CachedQkv {
    /// Generation does not need the queries. They let a whole pattern be computed again with no projection.
    q: Matrix,
    kv: KvCache,
}

impl Pass {
    /// `embedded` is `[tokens, d_model]`.
    pub fn new(setup: PassSetup, embedded: Matrix) -> Self {
        Self {
            setup,
            residuals: vec![embedded],
            qkv_cache: Vec::new(),
            first_position: 0,
            past_kv: Vec::new(),
            position_tables: Vec::new(),
            paused: None,
        }
    }

    pub fn setup(&self) -> &PassSetup {
        &self.setup
    }

    /// The keys and values of each block so far. Empty unless the stack is causal.
    pub fn kv_caches(&self) -> Vec<KvCache> {
        self.qkv_cache.iter().map(|cached| cached.kv.clone()).collect()
    }

    pub fn blocks_done(&self) -> usize {
        self.residuals.len() - 1
    }

    /// The residual stream after the latest block.
    pub fn output(&self) -> &Matrix {
        &self.residuals[self.blocks_done()]
    }

    /// The residual stream going into each block so far, and last the `output`.
    pub fn residuals(&self) -> &[Matrix] {
        &self.residuals
    }

    /// What cross-attention makes its keys and values from.
    pub fn encoder_output(&self) -> Option<AttentionInput> {
        self.setup.encoder_output.clone()
    }

    /// Goes through the next block, or through the rest of it if it is paused.
    pub fn advance(&mut self) {
        let index = self.blocks_done();
        let block =
            self.paused.take().filter(|paused| paused.index == index).unwrap_or_else(|| self.start(index, None));
        let BlockOutput { resid_post, q, kv } = block.finish();
        self.residuals.push(resid_post);
        if self.setup.stack.is_causal() {
            self.qkv_cache.push(CachedQkv { q, kv });
        }
    }

    /// The value at a hook point, after any edit. A block that is already done runs again, as far as that site.
    pub fn read(&mut self, index: usize, site: Site) -> Matrix {
        while self.blocks_done() < index {
            self.advance();
        }
        let cached = self.qkv_cache.get(index).cloned();
        match (site, &cached) {
            (Site::Q, Some(cached)) => return cached.q.clone(),
            (Site::K, Some(cached)) => return cached.kv.k.clone(),
            (Site::V, Some(cached)) => return cached.kv.v.clone(),
            (Site::ResidPost, _) if index < self.blocks_done() => return self.residuals[index + 1].clone(),
            _ => {}
        }
        let paused = self.paused.take().filter(|paused| paused.index == index && paused.can_read(site));
        let mut paused = paused.unwrap_or_else(|| self.start(index, cached.filter(|_| site >= Site::Scores)));
        let value = paused.read(site);
        self.paused = Some(paused);
        value
    }

    /// A block's position encoding for these tokens.
    pub fn position_table(&mut self, index: usize) -> PositionTable {
        let PassSetup { backend, stack, grid, .. } = &self.setup;
        let Some(encoding) = &stack.blocks[index].attention.positions else { return PositionTable::None };
        if let Some((_, table)) = self.position_tables.iter().find(|(known, _)| Rc::ptr_eq(known, encoding)) {
            return table.clone();
        }
        let table = encoding.table(&**backend, self.first_position..self.first_position + self.tokens(), *grid);
        self.position_tables.push((encoding.clone(), table.clone()));
        table
    }

    /// A copy of this pass with other edits. It shares the blocks before the first layer whose edits differ.
    pub fn branch(&self, edits: Rc<[Edit<Patch>]>) -> Self {
        let shared = self.blocks_shared_with(&edits);
        Self {
            residuals: self.residuals[..=shared].to_vec(),
            qkv_cache: self.qkv_cache.iter().take(shared).cloned().collect(),
            position_tables: self.position_tables.clone(),
            ..Self::new(PassSetup { edits, ..self.setup.clone() }, self.residuals[0].clone())
        }
    }

    /// How many of the blocks done so far would come out the same under other edits.
    pub fn blocks_shared_with(&self, edits: &[Edit<Patch>]) -> usize {
        let is_same = |&layer: &usize| edits_of(&self.setup.edits, layer).eq(edits_of(edits, layer));
        (0..self.blocks_done()).take_while(is_same).count()
    }

    /// How many of the blocks done so far have a KV cache that still holds when tokens are added or taken away. A mean
    /// over positions changes with them, and so changes every token from its layer on.
    pub fn blocks_with_valid_kv_cache(&self) -> usize {
        let means = self.setup.edits.iter().filter(|edit| edit.value == EditValue::Mean);
        means.map(|edit| edit.layer).fold(self.blocks_done(), usize::min)
    }

    /// A pass for the `embedded` tokens that come after these. It attends to this one's KV cache.
    pub fn for_next_tokens(&self, embedded: Matrix) -> Self {
        Self { first_position: self.tokens(), past_kv: self.kv_caches(), ..Self::new(self.setup.clone(), embedded) }
    }

    /// Adds the tokens of a pass from `for_next_tokens`. Any blocks that it has not been through are forgotten.
    pub fn append(&mut self, next: Self) {
        self.forget_blocks_from(next.blocks_done());
        let backend = &self.setup.backend;
        for (residual, next) in self.residuals.iter_mut().zip(next.residuals) {
            *residual = backend.append_rows(residual, &next);
        }
        for (cached, next) in self.qkv_cache.iter_mut().zip(next.qkv_cache) {
            *cached = CachedQkv { q: backend.append_rows(&cached.q, &next.q), kv: next.kv };
        }
    }

    /// Keeps only the first tokens. In a causal stack they never attended to the rest, so their activations stand.
    pub fn truncate(&mut self, tokens: usize) {
        if tokens == self.tokens() {
            return;
        }
        self.forget_blocks_from(self.blocks_with_valid_kv_cache());
        let PassSetup { backend, stack, .. } = &self.setup;
        let truncate = |matrix: &mut Matrix| *matrix = backend.slice_rows(matrix, 0..tokens);
        self.residuals.iter_mut().for_each(truncate);
        for (CachedQkv { q, kv }, block) in self.qkv_cache.iter_mut().zip(&stack.blocks) {
            truncate(q);
            // The keys and values of cross-attention are the encoder's tokens, which all stay.
            if !block.attention.is_cross_attention() {
                *kv = kv.first_tokens(&**backend, tokens);
            }
        }
    }

    fn tokens(&self) -> usize {
        self.residuals[0].rows
    }

    /// Also drops the position tables and the paused block, which depend on the number of tokens.
    fn forget_blocks_from(&mut self, index: usize) {
        self.residuals.truncate(index + 1);
        self.qkv_cache.truncate(index);
        self.position_tables.clear();
        self.paused = None;
    }

    /// A block that is paused before its first step. With `cached`, that step is the scores.
    fn start(&mut self, index: usize, cached: Option<CachedQkv>) -> PausedBlock {
        let positions = self.position_table(index);
        let PassSetup { backend, stack, edits, encoder_output, .. } = self.setup.clone();
        let edits = vec![edits_of(&edits, index).cloned().collect()];
        let hooks = Rc::new(Hooks::new(backend.clone(), &stack.blocks[index].attention, edits, self.first_position));
        let past_kv = self.past_kv.get(index).cloned();
        let context = BlockContext { backend, hooks: hooks.clone(), positions, past_kv, encoder_output };
        let residual = self.residuals[index].clone();
        let forward = async move {
            let block = &stack.blocks[index];
            let Some(CachedQkv { q, kv }) = cached else { return block.forward(&context, residual).await };
            let resid_pre = context.hooks.at(Site::ResidPre, residual).await;
            block.forward_from_qkv(&context, resid_pre, q, kv.k, ready(kv.v).boxed_local()).await
        };
        PausedBlock { index, hooks, forward: forward.boxed_local() }
    }
}

pub(super) fn edits_of(edits: &[Edit<Patch>], layer: usize) -> impl Iterator<Item = &Edit<Patch>> {
    edits.iter().filter(move |edit| edit.layer == layer)
}
