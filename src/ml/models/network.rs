//! What each family's `build` gives: the parts of a model, from its input to its predictions.

use std::rc::Rc;

use super::detection_head::DetectionHead;
use super::patch_embeddings::PatchEmbeddings;
use super::prediction_head::PredictionHead;
use super::resnet_backbone::ResNet;
use super::vision_encoder::VisionEncoder;
use crate::ml::layers::{Block, Embeddings, Norm, Stack};

pub struct Network {
    pub input_embedding: InputEmbedding,
    /// The only stack, or the encoder of an encoder-decoder model. A ResNet's has no blocks.
    pub stack: Rc<Stack>,
    /// The second stack of an encoder-decoder model. A decoder-only model, such as GPT-2, has none.
    pub decoder: Option<Decoder>,
    /// What gives a vision-language model its image tokens. `stack` is then its language model.
    pub vision: Option<VisionEncoder>,
    pub prediction_head: Option<PredictionHead>,
    /// BERT's head for next-sentence prediction.
    pub nsp_head: Option<PredictionHead>,
    pub detection_head: Option<DetectionHead>,
    /// The tokens that end a text. `None` if the model cannot generate one, which takes a causal stack.
    pub eos_token_ids: Option<Vec<u32>>,
    /// The most numbers that one token has at any site, which is usually `d_mlp`. It bounds the length of a text.
    pub widest_activation: usize,
    /// The longest text, for a model in which no table of position embeddings sets that.
    pub max_positions: usize,
}

/// What turns the input into the residual stream that enters the first block.
pub enum InputEmbedding {
    Tokens(Embeddings),
    Patches(PatchEmbeddings),
    Backbone(ResNet),
}

pub struct Decoder {
    pub input: DecoderInput,
    pub stack: Rc<Stack>,
    /// Applied to the encoder's output before cross-attention reads it.
    pub encoder_final_norm: Option<Norm>,
}

pub enum DecoderInput {
    Tokens {
        embeddings: Embeddings,
        start_token_id: u32,
        /// Whether, given no target, it is fed the encoder's tokens shifted right, as T5's classifier is.
        defaults_to_source: bool,
    },
    /// DETR's object queries begin as `[count, d_model]` zeros, which only their position embeddings tell apart.
    ObjectQueries { count: usize, d_model: usize },
}

impl Network {
    /// A network of one stack, with no prediction head.
    pub fn new(input_embedding: InputEmbedding, blocks: Vec<Block>, widest_activation: usize) -> Self {
        Self {
            input_embedding,
            stack: Rc::new(Stack { blocks }),
            decoder: None,
            vision: None,
            prediction_head: None,
            nsp_head: None,
            detection_head: None,
            eos_token_ids: None,
            widest_activation,
            max_positions: usize::MAX,
        }
    }

    /// The layers that an image goes through before it reaches `stack`.
    pub fn vision_layers(&self) -> usize {
        self.vision.as_ref().map_or(0, |vision| vision.stack.layers())
    }
}
