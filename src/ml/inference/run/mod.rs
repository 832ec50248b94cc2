//! One input's way through a model, computed only as far as it is asked for.

mod generate;
mod input;
mod intervene;
mod memory;
mod predict;
mod reach;
mod resume;
mod trace;

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

pub use self::generate::GeneratedToken;
pub use self::input::Input;
pub(super) use self::resume::Prefix;
use super::Model;
use super::pass::Pass;
use crate::base::error::Result;
use crate::base::tensor::{Tensor, first_non_finite};
use crate::data::analysis::arithmetic::HeadVectors;
use crate::data::model_info::AttentionKind;
use crate::data::patch_grid::PatchGrid;
use crate::data::run_tokens::RunTokens;
use crate::data::token::Token;
use crate::ensure;
use crate::ml::backend::{Backend, Heads, Pause};
use crate::ml::checkpoint::LoadStage;
use crate::ml::layers::{Embeddings, FeatureMap, Stack};
use crate::ml::models::network::{DecoderInput, InputEmbedding};
use crate::ml::preprocess::text::Encoding;

pub struct Run {
    model: Rc<Model>,
    pause: Rc<dyn Pause>,
    ablate: Vec<(usize, usize)>,
    read_rows: bool,
    /// The only stack, or the encoder.
    main: Side,
    decoder: Side,
    /// How many tokens the last stack had before any were generated.
    given_tokens: usize,
    grid: Option<PatchGrid>,
    /// The image, after this many steps of the backbone.
    features: RefCell<Option<(usize, FeatureMap)>>,
}

/// One stack's part of a run.
#[derive(Default)]
struct Side {
    text: RefCell<Encoding>,
    pass: RefCell<Option<Pass>>,
}

impl Run {
    pub fn model(&self) -> &Model {
        &self.model
    }

    pub fn tokens(&self) -> Vec<Token> {
        self.main.text.borrow().tokens.clone()
    }

    pub fn outline(&self) -> RunTokens {
        RunTokens { tokens: self.tokens(), decoder_tokens: self.decoder.text.borrow().tokens.clone(), grid: self.grid }
    }

    /// The queries and the keys of a kind of attention.
    pub fn sides(&self, kind: AttentionKind) -> [usize; 2] {
        let main = self.grid.map_or(self.main.text.borrow().tokens.len(), |grid| grid.tokens());
        let object_queries = self.model.info.decoder.and_then(|decoder| decoder.object_queries);
        let decoder = object_queries.unwrap_or(self.decoder.text.borrow().tokens.len());
        match kind {
            AttentionKind::SelfAttention => [main, main],
            AttentionKind::Decoder => [decoder, decoder],
            AttentionKind::Cross => [decoder, main],
        }
    }

    /// What all its maps take.
    pub fn map_bytes(&self) -> u64 {
        let info = &self.model.info;
        let numbers = |kind: AttentionKind| {
            self.sides(kind).iter().fold(info.counts(kind)[1] as u64, |count, &side| count * side as u64)
        };
        info.attentions().map(|(kind, _)| 4 * numbers(kind)).sum()
    }

    /// `[heads, queries, keys]`
    pub async fn attention(&self, kind: AttentionKind, layer: usize) -> Result<Tensor> {
        let block = self.block(kind, layer, 0)?;
        self.reach(kind, block).await?;
        let weights = self.pass(kind).gaze(self.backend(), block).weights;
        let heads = self.model.info.counts(kind)[1];
        let keys = weights.columns;
        let weights = self.backend().download(&weights).await?;
        ensure!(first_non_finite(&weights).is_none(), Input, "error-overflow");
        Ok(Tensor::new([heads, weights.len() / heads / keys, keys], weights))
    }

    pub async fn vectors(&self, kind: AttentionKind, layer: usize, head: usize) -> Result<HeadVectors> {
        let block = self.block(kind, layer, head)?;
        let backend = self.backend();
        self.reach(kind, block).await?;
        let attention = &self.stack(kind).blocks[block].attention;
        self.model.store.load(&attention.value.parameters()).await?;
        let gaze = self.pass(kind).gaze(backend, block);
        let v = self.pass(kind).values(backend, block, &gaze);
        let queries = gaze.q.tokens();
        let group = head / (attention.heads / attention.groups);
        let (q, k, v) =
            futures::try_join!(self.one_head(&gaze.q, head), self.one_head(&gaze.k, group), self.one_head(&v, group))?;
        let bias = match &gaze.bias {
            Some(bias) => {
                Some(backend.download_tensor(&backend.rows(bias, head * queries..(head + 1) * queries)).await?)
            }
            None => None,
        };
        Ok(HeadVectors { q, k, v, bias, scale: attention.scale })
    }

    /// Bytes that `attention` would take from the network.
    pub fn download_bytes(&self, kind: AttentionKind, layer: usize) -> u64 {
        let store = &self.model.store;
        let depth = if kind == AttentionKind::SelfAttention { layer } else { self.model.info.layers + layer };
        let last = if depth == 0 { LoadStage::FirstMap } else { LoadStage::Layer(depth) };
        store.row_download_bytes(&self.lookups(kind), self.read_rows)
            + store.download_bytes(&store.select(|need| need <= last))
    }

    async fn one_head(&self, heads: &Heads, head: usize) -> Result<Tensor> {
        let all = self.backend().download(&heads.matrix).await?;
        let own = all.chunks_exact(heads.width).skip(head).step_by(heads.count);
        Ok(Tensor::new([heads.tokens(), heads.width], own.flatten().copied().collect()))
    }

    /// Which block of its stack holds this head, if the model has it.
    fn block(&self, kind: AttentionKind, layer: usize, head: usize) -> Result<usize> {
        let [layers, heads] = self.model.info.counts(kind);
        ensure!(
            layers > 0,
            Input,
            "error-no-decoder",
            name = if kind == AttentionKind::Cross { "cross" } else { "decoder" }
        );
        ensure!(layer < layers, Input, "error-no-such-layer", layer = layer, last = layers - 1);
        ensure!(head < heads, Input, "error-no-such-head", head = head, last = heads - 1);
        Ok(if kind == AttentionKind::SelfAttention {
            layer
        } else {
            2 * layer + usize::from(kind == AttentionKind::Cross)
        })
    }

    /// Of the stack that predicts.
    fn last_kind(&self) -> AttentionKind {
        if self.model.info.decoder.is_some() { AttentionKind::Decoder } else { AttentionKind::SelfAttention }
    }

    fn side(&self, kind: AttentionKind) -> &Side {
        if kind == AttentionKind::SelfAttention { &self.main } else { &self.decoder }
    }

    fn stack(&self, kind: AttentionKind) -> &Rc<Stack> {
        let network = &self.model.network;
        network
            .decoder
            .as_ref()
            .filter(|_| kind != AttentionKind::SelfAttention)
            .map_or(&network.stack, |decoder| &decoder.stack)
    }

    fn embeddings(&self, kind: AttentionKind) -> Option<&Embeddings> {
        let network = &self.model.network;
        match (kind, &network.intake, network.decoder.as_ref().map(|decoder| &decoder.start)) {
            (AttentionKind::SelfAttention, InputEmbedding::Words(embeddings), _)
            | (_, _, Some(DecoderInput::Words { embeddings, .. })) => Some(embeddings),
            _ => None,
        }
    }

    /// After `reach`.
    fn pass(&self, kind: AttentionKind) -> RefMut<'_, Pass> {
        RefMut::map(self.side(kind).pass.borrow_mut(), |pass| pass.as_mut().expect("the pass has begun"))
    }

    fn backend(&self) -> &dyn Backend {
        self.model.store.backend()
    }
}
