//! An opened checkpoint: its architecture, its preprocessors, and the weights that have arrived.

use std::rc::Rc;

use super::image_cache::ImageCache;
use super::prefix_cache::PrefixCache;
use crate::base::error::Result;
use crate::data::chat::ChatMessage;
use crate::data::model_info::{DecoderInfo, LayerInfo, ModelInfo, Task, VisionInfo};
use crate::ml::backend::{Backend, MAX_MATRIX_NUMBERS, Pause};
use crate::ml::checkpoint::config::{ModelConfig, explain_missing_file};
use crate::ml::checkpoint::{CheckpointReader, LoadStage, ParameterStore, Registry, TensorIndex, generation_config};
use crate::ml::layers::{Attention, PositionEncoding, Stack};
use crate::ml::models::{DecoderInput, Family, InputEmbedding, Modality, Network};
use crate::ml::preprocess::chat::{ChatTemplate, Jinja, read_template_file};
use crate::ml::preprocess::image::{ImageProcessor, Photo, PreparedImage};
use crate::ml::preprocess::text::{ChatPrompt, Tokenizer};
use crate::{ensure, error};

/// If a layer takes more requests than this, the checkpoint scatters its layers, and is cheaper to read in one sweep.
const MAX_REQUESTS_PER_LAYER: usize = 8;

pub struct Model {
    pub(super) network: Network,
    /// A model has one of these two, and a vision-language model has both.
    tokenizer: Option<Tokenizer>,
    image_processor: Option<ImageProcessor>,
    /// The error says why the model cannot chat.
    chat_template: Result<ChatTemplate>,
    pub(super) prefix_cache: PrefixCache,
    pub(super) image_cache: ImageCache,
    store: ParameterStore,
    info: ModelInfo,
}

impl Model {
    /// Reads the configuration, the tokenizer or image processor, and the header of the weights, but no weights.
    pub async fn open(reader: CheckpointReader, backend: Rc<dyn Backend>) -> Result<Self> {
        let config = ModelConfig::read(&reader).await?;
        let family = Family::of(&config.model_type)?;
        config.require_plain_weights()?;
        let modality = family.modality;
        let tokenizer = async {
            let is_image_model = matches!(modality, Modality::Image { .. });
            if is_image_model { Ok(None) } else { Tokenizer::read(&reader, &config).await.map(Some) }
        };
        let image_processor = async {
            match modality {
                Modality::Image { default_processor } => {
                    ImageProcessor::read(&reader, default_processor).await.map(Some)
                }
                Modality::VisionLanguage => ImageProcessor::read_beside_tokenizer(&reader).await.map(Some),
                _ => Ok(None),
            }
        };
        let can_chat = matches!(modality, Modality::TextDecoder | Modality::VisionLanguage);
        let template_file = async {
            if can_chat {
                read_template_file(&reader, modality == Modality::VisionLanguage).await
            } else {
                Ok(Ok(None))
            }
        };
        let eos_token_ids = async {
            let can_generate = can_chat || modality == Modality::TextToText;
            if can_generate { generation_config::eos_token_ids(&reader).await } else { Ok(None) }
        };
        // Joined without an early exit, so that which fault is reported does not depend on timing.
        let (index, tokenizer, image_processor, template_file, eos_token_ids) =
            futures::join!(TensorIndex::read(&reader), tokenizer, image_processor, template_file, eos_token_ids);
        let index = match index {
            Err(error) if error == error!(Unsupported, "error-no-safetensors") => {
                return Err(explain_missing_file(&reader, error).await);
            }
            index => index?,
        };
        ensure!(!index.has_unmerged_lora(), Unsupported, "error-unmerged-lora");
        let registry = Registry::new(index);
        let tokenizer = tokenizer?;
        let image_processor = image_processor?;
        let mut network = family.build(&config, &registry.root())?;
        // `generation_config.json` overrules `config.json`.
        if let (Some(from_config), Some(from_generation_config)) = (&mut network.eos_token_ids, eos_token_ids?) {
            *from_config = from_generation_config;
        }
        if let Some(processor) = &image_processor {
            let tile_side = network.vision.as_ref().map(|vision| vision.image_size);
            ensure!(processor.tile_side == tile_side, Unsupported, "error-tile-size");
        }
        let chat_template = template_file?.and_then(|from_file| {
            let tokenizer = tokenizer.as_ref().filter(|_| can_chat);
            let tokenizer = tokenizer.ok_or_else(|| error!(Input, "error-no-chat-template"))?;
            ChatTemplate::new(from_file, tokenizer, network.vision.as_ref().map(|vision| vision.placeholder()))
        });
        let info = describe(&network, tokenizer.as_ref(), chat_template.is_ok(), &reader, &*backend);
        let store = registry.into_store(reader, backend)?;
        let prefix_cache = PrefixCache::default();
        let image_cache = ImageCache::default();
        Ok(Self { network, tokenizer, image_processor, chat_template, prefix_cache, image_cache, store, info })
    }

    /// Resizes and normalises a photo as the checkpoint's image processor says. With `small`, a model that allows it
    /// gets half that width and height.
    pub async fn preprocess_image(&self, photo: &dyn Photo, small: bool, pause: &dyn Pause) -> Result<PreparedImage> {
        let processor = self.image_processor.as_ref().ok_or_else(|| error!(Input, "error-text-only"))?;
        processor.preprocess(photo, small && self.info.takes_small_images, pause).await
    }

    /// The prompt that the checkpoint's chat template makes of these messages.
    pub async fn render_chat(
        &self,
        messages: &[ChatMessage],
        has_image: bool,
        jinja: &dyn Jinja,
    ) -> Result<ChatPrompt> {
        self.chat_template.as_ref().map_err(Clone::clone)?.render(messages, has_image, jinja).await
    }

    pub fn info(&self) -> &ModelInfo {
        &self.info
    }

    pub fn store(&self) -> &ParameterStore {
        &self.store
    }

    pub(super) fn tokenizer(&self) -> Option<&Tokenizer> {
        self.tokenizer.as_ref()
    }

    /// Bytes still to come from the network before the model is wholly downloaded.
    pub fn download_bytes(&self) -> u64 {
        self.store.download_bytes(&self.store.select(|_| true))
    }

    /// Reads everything, in the order that lets maps appear soonest.
    pub async fn download(&self) -> Result<()> {
        for last in [LoadStage::FirstMap, LoadStage::Layer(usize::MAX), LoadStage::Head] {
            self.store.load(&self.store.select(|stage| stage <= last)).await?;
        }
        Ok(())
    }

    /// Loads the parameters of every layer up to and including `last`, counted through all stacks.
    pub(super) async fn load_layers(&self, last: usize) -> Result<()> {
        let of_last_layer = self.store.select(|stage| stage == LoadStage::Layer(last));
        if self.store.download_requests(&of_last_layer) > MAX_REQUESTS_PER_LAYER {
            self.store.load(&self.store.select(|stage| stage < LoadStage::Table)).await?;
        }
        self.store.load(&self.store.select(|stage| stage <= LoadStage::Layer(last))).await
    }
}

/// What the page is told of the model.
fn describe(
    network: &Network,
    tokenizer: Option<&Tokenizer>,
    has_chat_template: bool,
    reader: &CheckpointReader,
    backend: &dyn Backend,
) -> ModelInfo {
    let attention = network.stack.self_attentions().next();
    let heads = attention.map_or(0, |attention| attention.heads);
    let decoder = network.decoder.as_ref().map(|decoder| DecoderInfo {
        layers: decoder.stack.layers(),
        heads: decoder.stack.blocks[0].attention.heads,
        object_queries: if let DecoderInput::ObjectQueries { count, .. } = decoder.input { Some(count) } else { None },
    });
    let task = match &network.prediction_head {
        Some(head) => Some(head.task),
        None => network.detection_head.as_ref().map(|_| Task::ObjectDetection),
    };
    let max_heads = heads.max(decoder.map_or(1, |decoder| decoder.heads));
    ModelInfo {
        layers: network.stack.layers(),
        heads,
        kv_heads: attention.map_or(0, |attention| attention.kv_heads),
        self_attention: describe_layers(&network.stack),
        decoder_attention: network.decoder.as_ref().map_or(Vec::new(), |decoder| describe_layers(&decoder.stack)),
        decoder,
        vision: network
            .vision
            .as_ref()
            .map(|vision| VisionInfo { layers: vision.stack.layers(), heads: vision.stack.blocks[0].attention.heads }),
        has_chat_template,
        reads_images: tokenizer.is_none(),
        takes_small_images: attention.is_some() && matches!(network.input_embedding, InputEmbedding::Backbone(_)),
        generates: network.eos_token_ids.is_some() && task == Some(Task::CausalLm),
        max_tokens: max_tokens(network, max_heads),
        mask_token: tokenizer.and_then(Tokenizer::mask_token),
        task,
        backend: backend.kind(),
        revision: reader.revision(),
    }
}

fn describe_layers(stack: &Stack) -> Vec<LayerInfo> {
    let describe = |attention: &Attention| LayerInfo {
        mask: attention.mask(),
        uses_rope: matches!(attention.positions.as_deref(), Some(PositionEncoding::Rope(_))),
    };
    stack.self_attentions().map(describe).collect()
}

/// The model must have a position for each token, and its pattern and its widest activation must each fit one matrix.
fn max_tokens(network: &Network, heads: usize) -> usize {
    let with_embeddings = match &network.input_embedding {
        InputEmbedding::Tokens(embeddings) => embeddings.max_tokens(),
        InputEmbedding::Patches(_) | InputEmbedding::Backbone(_) => usize::MAX,
    };
    let in_one_matrix = (MAX_MATRIX_NUMBERS / heads).isqrt().min(MAX_MATRIX_NUMBERS / network.widest_activation);
    with_embeddings.min(network.max_positions).min(in_one_matrix)
}
