//! An opened checkpoint: its architecture, its preprocessor, and the weights that have arrived.

use std::cell::RefCell;
use std::rc::Rc;

use super::run;
use crate::base::error::Result;
use crate::data::attention_mask::AttentionMask;
use crate::data::model_info::{DecoderInfo, LayerInfo, ModelInfo, Task};
use crate::ml::backend::{Backend, MAX_MATRIX_NUMBERS, Pause};
use crate::ml::checkpoint::config::{Config, explain_absence};
use crate::ml::checkpoint::{CheckpointReader, Index, LoadStage, ParameterStore, Registry, generation_config};
use crate::ml::layers::{AttentionType, Positions, Stack};
use crate::ml::models::family;
use crate::ml::models::network::{DecoderInput, InputEmbedding, Network};
use crate::ml::preprocess::image::{ImageProcessor, Photo, PreparedImage};
use crate::ml::preprocess::text::Tokenizer;
use crate::{ensure, error};

/// What turns a reader's input into numbers.
pub(super) enum Preprocessor {
    Text(Box<Tokenizer>),
    Image(ImageProcessor),
}

pub struct Model {
    pub(super) network: Network,
    pub(super) preparer: Preprocessor,
    pub(super) store: ParameterStore,
    pub(super) info: ModelInfo,
    pub(super) prefix: RefCell<Option<run::Prefix>>,
}

fn layer_infos(stack: &Stack) -> Vec<LayerInfo> {
    let uses_rope = matches!(stack.positions, Positions::Rotary(_));
    let types = stack.blocks.iter().map(|block| block.attention.sees).filter(|&sees| sees != AttentionType::Source);
    types.map(|sees| LayerInfo { mask: AttentionMask::causal_if(sees == AttentionType::Past), uses_rope }).collect()
}

fn describe(network: &Network, preparer: &Preprocessor, reader: &CheckpointReader, backend: &dyn Backend) -> ModelInfo {
    let attention = &network.stack.blocks[0].attention;
    let decoder = network.decoder.as_ref().map(|decoder| DecoderInfo {
        layers: decoder.stack.blocks.len() / 2,
        heads: decoder.stack.blocks[0].attention.heads,
        object_queries: if let DecoderInput::Queries([count, _]) = decoder.start { Some(count) } else { None },
    });
    let heads = attention.heads.max(decoder.map_or(0, |decoder| decoder.heads));
    let tokens_that_fit = (MAX_MATRIX_NUMBERS / heads).isqrt().min(MAX_MATRIX_NUMBERS / network.inner_width);
    let positions =
        if let InputEmbedding::Words(embeddings) = &network.intake { embeddings.max_tokens() } else { usize::MAX };
    let task = network.head.as_ref().map(|head| head.task).or(network.detector.as_ref().map(|_| Task::Objects));
    ModelInfo {
        layers: network.stack.blocks.len(),
        heads: attention.heads,
        kv_heads: attention.groups,
        self_attention: layer_infos(&network.stack),
        decoder_attention: network.decoder.as_ref().map_or(Vec::new(), |decoder| layer_infos(&decoder.stack)),
        decoder,
        reads_images: matches!(preparer, Preprocessor::Image(_)),
        shrinks: matches!(network.intake, InputEmbedding::Backbone(_)),
        generates: network.ends.is_some() && task == Some(Task::CausalLm),
        max_tokens: positions.min(network.longest).min(tokens_that_fit),
        mask_token: if let Preprocessor::Text(tokenizer) = preparer { tokenizer.mask_token() } else { None },
        task,
        backend: backend.kind(),
        revision: reader.revision(),
    }
}

impl Model {
    /// Reads the configuration, the tokenizer or processor, and the weights' header, but no weights.
    pub async fn open(reader: CheckpointReader, backend: Rc<dyn Backend>) -> Result<Self> {
        let config = Config::read(&reader).await?;
        let (build, processor) = family(&config.model_type)?;
        config.require_plain_weights()?;
        let preparer = async {
            match processor {
                Some(usual) => ImageProcessor::read(&reader, usual).await.map(Preprocessor::Image),
                None => Tokenizer::read(&reader, &config).await.map(Box::new).map(Preprocessor::Text),
            }
        };
        // Joined without an early exit, so that which fault is reported does not depend on timing.
        let eos_token_ids = generation_config::eos_token_ids(&reader, &config.model_type);
        let (index, preparer, eos_token_ids) = futures::join!(Index::read(&reader), preparer, eos_token_ids);
        let index = match index {
            Err(error) if error == error!(Unsupported, "error-no-safetensors") => {
                return Err(explain_absence(&reader, error).await);
            }
            index => index?,
        };
        ensure!(!index.has_unmerged_lora(), Unsupported, "error-unmerged-lora");
        let registry = Registry::new(index);
        let preparer = preparer?;
        let mut network = build(&config, &registry.root())?;
        if let (Some(ends), Some(ids)) = (&mut network.ends, eos_token_ids?) {
            *ends = ids;
        }
        let info = describe(&network, &preparer, &reader, &*backend);
        Ok(Self { network, preparer, store: registry.into_store(reader, backend)?, info, prefix: RefCell::default() })
    }

    /// As the checkpoint's processor says, or if `small` and the model allows it, at half that size.
    pub async fn prepare(&self, photo: &dyn Photo, small: bool, pause: &dyn Pause) -> Result<PreparedImage> {
        match &self.preparer {
            Preprocessor::Image(processor) => processor.prepare(photo, small && self.info.shrinks, pause).await,
            Preprocessor::Text(_) => Err(error!(Input, "error-text-only")),
        }
    }

    pub fn info(&self) -> &ModelInfo {
        &self.info
    }

    pub fn store(&self) -> &ParameterStore {
        &self.store
    }

    /// Bytes still to come from the network before the model is wholly downloaded.
    pub fn download_bytes(&self) -> u64 {
        self.store.download_bytes(&self.store.select(|_| true))
    }

    /// Reads everything, in the order that lets maps appear soonest.
    pub async fn download(&self) -> Result<()> {
        for last in [LoadStage::FirstMap, LoadStage::Layer(usize::MAX), LoadStage::Head] {
            self.store.load(&self.store.select(|need| need <= last)).await?;
        }
        Ok(())
    }

    /// Loads what it takes to pass through these layers.
    pub(super) async fn load_layers(&self, through: usize) -> Result<()> {
        // A checkpoint that scatters each layer through its file is cheaper to read in one sweep.
        const REQUESTS_PER_LAYER: usize = 8;
        let wanted = self.store.select(|need| need <= LoadStage::Layer(through));
        let last_layer = self.store.select(|need| need == LoadStage::Layer(through));
        if self.store.download_requests(&last_layer) > REQUESTS_PER_LAYER {
            self.store.load(&self.store.select(|need| need < LoadStage::Table)).await?;
        }
        self.store.load(&wanted).await
    }
}
