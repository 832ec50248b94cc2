//! What each family's `build` gives: the parts of a model, from its input to its predictions.

use std::rc::Rc;

use super::detr::Detector;
use super::head::PredictionHead;
use super::patches::PatchEmbeddings;
use super::resnet::ResNet;
use crate::ml::layers::{Embeddings, Norm, Stack};

pub struct Network {
    pub intake: InputEmbedding,
    /// The only one, or the encoder.
    pub stack: Rc<Stack>,
    pub decoder: Option<Decoder>,
    pub head: Option<PredictionHead>,
    /// BERT's other head: whether the second text follows the first.
    pub succession: Option<PredictionHead>,
    pub detector: Option<Detector>,
    /// The tokens that end a text, if the model can generate one. That takes a KV cache, and so a causal decoder.
    pub ends: Option<Vec<u32>>,
    /// The widest activation, which is inside the feed-forward layer.
    pub inner_width: usize,
    /// In tokens, where no table of positions sets a limit.
    pub longest: usize,
}

/// What makes the first block's input.
pub enum InputEmbedding {
    Words(Embeddings),
    Patches(PatchEmbeddings),
    Backbone(ResNet),
}

pub struct Decoder {
    pub start: DecoderInput,
    pub stack: Rc<Stack>,
    /// Applied to the encoder's output.
    pub source_norm: Option<Norm>,
}

pub enum DecoderInput {
    /// A text that begins with the token `start_id`.
    Words {
        embeddings: Embeddings,
        start_id: u32,
        /// Given no target, it reads the encoder's tokens, shifted right.
        reads_source: bool,
    },
    /// `[queries, width]` zeros, which only their positions tell apart.
    Queries([usize; 2]),
}

impl Network {
    pub fn new(intake: InputEmbedding, stack: Stack, head: Option<PredictionHead>, inner_width: usize) -> Self {
        let (decoder, succession, detector, ends) = Default::default();
        Self {
            intake,
            stack: Rc::new(stack),
            decoder,
            head,
            succession,
            detector,
            ends,
            inner_width,
            longest: usize::MAX,
        }
    }
}
