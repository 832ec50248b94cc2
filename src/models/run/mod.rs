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

pub use self::generate::Grown;
pub use self::input::Input;
pub(super) use self::resume::Prefix;
use super::Model;
use super::blocks::{Embeddings, Features, Stack};
use super::network::{Intake, Start};
use super::pass::Pass;
use super::text::Encoding;
use crate::analysis::arithmetic::HeadVectors;
use crate::checkpoint::Need;
use crate::compute::{Backend, Heads, Pause};
use crate::ensure;
use crate::error::Result;
use crate::facts::{Grid, Kind, Outline, Token};
use crate::tensor::{Tensor, first_non_finite};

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
    grid: Option<Grid>,
    /// The image, after this many steps of the backbone.
    features: RefCell<Option<(usize, Features)>>,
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

    pub fn outline(&self) -> Outline {
        Outline { tokens: self.tokens(), decoder_tokens: self.decoder.text.borrow().tokens.clone(), grid: self.grid }
    }

    /// The queries and the keys of a kind of attention.
    pub fn sides(&self, kind: Kind) -> [usize; 2] {
        let main = self.grid.map_or(self.main.text.borrow().tokens.len(), |grid| grid.tokens());
        let object_queries = self.model.info.decoder.and_then(|decoder| decoder.object_queries);
        let decoder = object_queries.unwrap_or(self.decoder.text.borrow().tokens.len());
        match kind {
            Kind::Own => [main, main],
            Kind::Decoder => [decoder, decoder],
            Kind::Cross => [decoder, main],
        }
    }

    /// What all its maps take.
    pub fn map_bytes(&self) -> u64 {
        let info = &self.model.info;
        let numbers =
            |kind: Kind| self.sides(kind).iter().fold(info.counts(kind)[1] as u64, |count, &side| count * side as u64);
        info.attentions().map(|(kind, _)| 4 * numbers(kind)).sum()
    }

    /// `[heads, queries, keys]`
    pub async fn attention(&self, kind: Kind, layer: usize) -> Result<Tensor> {
        let block = self.block(kind, layer, 0)?;
        self.reach(kind, block).await?;
        let weights = self.pass(kind).gaze(self.backend(), block).weights;
        let (heads, keys) = (self.model.info.counts(kind)[1], weights.columns);
        let weights = self.backend().download(&weights).await?;
        ensure!(first_non_finite(&weights).is_none(), Input, "error-overflow");
        Ok(Tensor::new([heads, weights.len() / heads / keys, keys], weights))
    }

    pub async fn vectors(&self, kind: Kind, layer: usize, head: usize) -> Result<HeadVectors> {
        let (block, backend) = (self.block(kind, layer, head)?, self.backend());
        self.reach(kind, block).await?;
        let attention = &self.stack(kind).blocks[block].attention;
        self.model.store.load(&attention.value.parameters()).await?;
        let gaze = self.pass(kind).gaze(backend, block);
        let (v, queries) = (self.pass(kind).values(backend, block, &gaze), gaze.q.tokens());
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
    pub fn download_bytes(&self, kind: Kind, layer: usize) -> u64 {
        let (store, depth) =
            (&self.model.store, if kind == Kind::Own { layer } else { self.model.info.layers + layer });
        let last = if depth == 0 { Need::FirstMap } else { Need::Layer(depth) };
        store.row_download_bytes(&self.lookups(kind), self.read_rows)
            + store.download_bytes(&store.select(|need| need <= last))
    }

    async fn one_head(&self, heads: &Heads, head: usize) -> Result<Tensor> {
        let all = self.backend().download(&heads.matrix).await?;
        let own = all.chunks_exact(heads.width).skip(head).step_by(heads.count);
        Ok(Tensor::new([heads.tokens(), heads.width], own.flatten().copied().collect()))
    }

    /// Which block of its stack holds this head, if the model has it.
    fn block(&self, kind: Kind, layer: usize, head: usize) -> Result<usize> {
        let [layers, heads] = self.model.info.counts(kind);
        ensure!(layers > 0, Input, "error-no-decoder", name = if kind == Kind::Cross { "cross" } else { "decoder" });
        ensure!(layer < layers, Input, "error-no-such-layer", layer = layer, last = layers - 1);
        ensure!(head < heads, Input, "error-no-such-head", head = head, last = heads - 1);
        Ok(if kind == Kind::Own { layer } else { 2 * layer + usize::from(kind == Kind::Cross) })
    }

    /// Of the stack that predicts.
    fn last_kind(&self) -> Kind {
        if self.model.info.decoder.is_some() { Kind::Decoder } else { Kind::Own }
    }

    fn side(&self, kind: Kind) -> &Side {
        if kind == Kind::Own { &self.main } else { &self.decoder }
    }

    fn stack(&self, kind: Kind) -> &Rc<Stack> {
        let network = &self.model.network;
        network.decoder.as_ref().filter(|_| kind != Kind::Own).map_or(&network.stack, |decoder| &decoder.stack)
    }

    fn embeddings(&self, kind: Kind) -> Option<&Embeddings> {
        let network = &self.model.network;
        match (kind, &network.intake, network.decoder.as_ref().map(|decoder| &decoder.start)) {
            (Kind::Own, Intake::Words(embeddings), _) | (_, _, Some(Start::Words { embeddings, .. })) => {
                Some(embeddings)
            }
            _ => None,
        }
    }

    /// After `reach`.
    fn pass(&self, kind: Kind) -> RefMut<'_, Pass> {
        RefMut::map(self.side(kind).pass.borrow_mut(), |pass| pass.as_mut().expect("the pass has begun"))
    }

    fn backend(&self) -> &dyn Backend {
        self.model.store.backend()
    }
}
