//! One input's way through a model. A run computes, and downloads, only as far as it is asked to.
//!
//! A method that takes an `AttentionKind` works on that kind's stack: the only one or the encoder for `SelfAttention`,
//! the decoder for `Decoder` and `Cross`, and a vision-language model's vision encoder for `Vision`.

mod ablation;
mod activations;
mod answer;
mod attribution;
mod edits;
mod forward;
mod generate;
mod head_analysis;
mod input;
mod loss;
mod memory;
mod metric;
mod patterns;
mod predict;
mod resnet;
mod sources;
mod swaps;
mod sweep;
mod trace;
mod vision;

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

pub use self::activations::TokenAndPositionEmbeddings;
pub use self::attribution::{AttributionTarget, HeadContribution};
pub use self::generate::GeneratedToken;
pub use self::input::Input;
pub use self::metric::Metric;
pub use self::patterns::LayerPattern;
pub use self::sweep::{Intervention, Replacement};
pub use self::trace::Tracer;
use super::model::Model;
use super::pass::Pass;
use super::prefix_cache::TokenKey;
use crate::base::error::Result;
use crate::data::chat::Turn;
use crate::data::model_info::AttentionKind;
use crate::data::patch_grid::PatchGrid;
use crate::data::run_tokens::RunTokens;
use crate::data::token::Token;
use crate::ensure;
use crate::ml::backend::{Backend, Pause};
use crate::ml::layers::{Edit, Embeddings, FeatureMap, Patch, Stack};
use crate::ml::models::{DecoderInput, InputEmbedding};
use crate::ml::preprocess::text::Encoding;

pub struct Run {
    model: Rc<Model>,
    pause: Rc<dyn Pause>,
    /// They apply to the main stack, in this order.
    edits: Rc<[Edit<Patch>]>,
    /// Whether single rows of an embedding table may be downloaded, which tells the hub the tokens.
    read_rows: bool,
    /// The only stack, or the encoder.
    main: StackState,
    decoder: StackState,
    vision: StackState,
    /// Where the messages of a conversation lie among the tokens.
    turns: Vec<Turn>,
    /// How many tokens the last stack had before any were generated.
    prompt_length: usize,
    grid: Option<PatchGrid>,
    image: RefCell<Option<ImageState>>,
}

/// One stack's part of a run.
#[derive(Default)]
struct StackState {
    text: RefCell<Encoding>,
    /// `None` until the tokens have been embedded.
    pass: RefCell<Option<Pass>>,
}

#[derive(Clone)]
struct ImageState {
    /// Tells whether two runs are of the same image.
    pixel_hash: u64,
    backbone_steps_done: usize,
    /// The pixel values, or the backbone's output after those steps.
    features: FeatureMap,
    /// The output of each stage so far. Only a run of a ResNet keeps them.
    stage_outputs: Vec<FeatureMap>,
    /// The sharpness of the heads that compute a ResNet's convolutions, if heads do.
    alpha: Option<f64>,
}

impl Run {
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Gives other jobs a turn.
    pub async fn pause(&self) {
        self.pause.pause().await;
    }

    /// The tokens of the main stack, generated ones included. Empty for an image.
    pub fn tokens(&self) -> Vec<Token> {
        self.main.text.borrow().tokens.clone()
    }

    pub fn run_tokens(&self) -> RunTokens {
        RunTokens { tokens: self.tokens(), decoder_tokens: self.decoder.text.borrow().tokens.clone(), grid: self.grid }
    }

    /// `[queries, keys]`: the shape of one head's map.
    pub fn map_shape(&self, kind: AttentionKind) -> [usize; 2] {
        let keys_kind = if kind == AttentionKind::Cross { AttentionKind::SelfAttention } else { kind };
        [self.positions(kind), self.positions(keys_kind)]
    }

    /// How many tokens, patches or object queries go through a stack.
    pub fn positions(&self, kind: AttentionKind) -> usize {
        let without_text = match kind {
            AttentionKind::SelfAttention if !self.model.info().reads_images => None,
            AttentionKind::SelfAttention | AttentionKind::Vision => self.grid.map(|grid| grid.token_count()),
            AttentionKind::Decoder | AttentionKind::Cross => {
                self.model.info().decoder.and_then(|decoder| decoder.object_queries)
            }
        };
        without_text.unwrap_or_else(|| self.state(kind).text.borrow().tokens.len())
    }

    /// The block of its stack that holds a layer's attention of this kind, or an error if the model has no such layer.
    fn attention_block(&self, kind: AttentionKind, layer: usize) -> Result<usize> {
        self.model.info().require_attention()?;
        let is_cross = kind == AttentionKind::Cross;
        let layers = self.model.info().layers_of(kind);
        if kind == AttentionKind::Vision {
            ensure!(layers > 0, Input, "error-no-vision-encoder");
            ensure!(self.grid.is_some(), Input, "error-no-image");
        }
        ensure!(layers > 0, Input, "error-no-decoder", name = if is_cross { "cross" } else { "decoder" });
        ensure!(layer < layers, Input, "error-no-such-layer", layer = layer, last = layers - 1);
        Ok(layer * self.stack(kind).blocks_per_layer() + usize::from(is_cross))
    }

    /// The stack whose output the prediction head reads.
    fn last_stack_kind(&self) -> AttentionKind {
        if self.model.network.decoder.is_some() { AttentionKind::Decoder } else { AttentionKind::SelfAttention }
    }

    fn state(&self, kind: AttentionKind) -> &StackState {
        match kind {
            AttentionKind::SelfAttention => &self.main,
            AttentionKind::Decoder | AttentionKind::Cross => &self.decoder,
            AttentionKind::Vision => &self.vision,
        }
    }

    fn stack(&self, kind: AttentionKind) -> &Rc<Stack> {
        let network = &self.model.network;
        match (kind, &network.decoder, &network.vision) {
            (AttentionKind::Decoder | AttentionKind::Cross, Some(decoder), _) => &decoder.stack,
            (AttentionKind::Vision, _, Some(vision)) => &vision.stack,
            _ => &network.stack,
        }
    }

    /// `None` for a stack that reads no text.
    fn embeddings(&self, kind: AttentionKind) -> Option<&Embeddings> {
        let network = &self.model.network;
        if kind == AttentionKind::SelfAttention {
            let InputEmbedding::Tokens(embeddings) = &network.input_embedding else { return None };
            Some(embeddings)
        } else {
            let DecoderInput::Tokens { embeddings, .. } = &network.decoder.as_ref()?.input else { return None };
            Some(embeddings)
        }
    }

    /// Call it only after `forward_to`, and hold it over no `await`, since other jobs may work on the same run.
    fn pass(&self, kind: AttentionKind) -> RefMut<'_, Pass> {
        RefMut::map(self.state(kind).pass.borrow_mut(), |pass| pass.as_mut().expect("the pass has begun"))
    }

    /// What tells the main stack's tokens from those of another input.
    fn token_keys(&self) -> Vec<TokenKey> {
        TokenKey::all_of(&self.main.text.borrow(), self.pixel_hash())
    }

    fn pixel_hash(&self) -> Option<u64> {
        self.image.borrow().as_ref().map(|image| image.pixel_hash)
    }

    fn backend(&self) -> &dyn Backend {
        &**self.model.store().backend()
    }
}
