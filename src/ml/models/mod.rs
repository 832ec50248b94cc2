//! The architectures, one to a file. Each only says which of a checkpoint's tensors fill in which layers, as the
//! `__init__` of a model in transformers does. They all share the one forward pass, `ml/layers/block.rs`.

mod bert;
mod bert_encoder;
mod detection_head;
mod detr;
mod dinov2;
mod distilbert;
mod gemma3;
mod gpt2;
mod gpt_neox;
mod idefics3;
mod layer_types;
mod llama;
mod llama_layout;
mod mistral;
mod modernbert;
mod network;
mod patch_embeddings;
mod prediction_head;
mod qwen2;
mod qwen3;
mod resnet;
mod resnet_backbone;
mod resnet_config;
mod roberta;
mod rope;
mod t5;
mod token_embeddings;
mod vision_encoder;
mod vit;

pub use self::network::{Decoder, DecoderInput, InputEmbedding, Network};
pub use self::prediction_head::{LogitDirection, PredictionHead};
pub use self::resnet_backbone::{ResNet, ResNetContext};
pub use self::vision_encoder::VisionEncoder;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::error;
use crate::ml::checkpoint::Scope;
use crate::ml::checkpoint::config::ModelConfig;

/// The checkpoints that share an architecture.
pub struct Family {
    build: fn(&ModelConfig, &Scope) -> Result<Network>,
    pub modality: Modality,
}

/// What a family reads and writes, which decides the files that it needs beside its weights.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Modality {
    /// Reads a text, and generates none.
    TextEncoder,
    /// Writes a second text from the first.
    TextToText,
    /// Continues a text, and so may have a chat template.
    TextDecoder,
    /// The same, with an image in the text.
    VisionLanguage,
    /// Reads an image, with this class of image processor unless the checkpoint names another.
    Image { default_processor: &'static str },
}

impl Family {
    /// By the `model_type` in `config.json`.
    pub fn of(model_type: &str) -> Result<Self> {
        let encoder = |build| Self { build, modality: Modality::TextEncoder };
        let decoder = |build| Self { build, modality: Modality::TextDecoder };
        let image = |build, default_processor| Self { build, modality: Modality::Image { default_processor } };
        match model_type {
            "bert" => Ok(encoder(bert::build)),
            "distilbert" => Ok(encoder(distilbert::build)),
            "roberta" | "xlm-roberta" => Ok(encoder(roberta::build)),
            "modernbert" => Ok(encoder(modernbert::build)),
            "gpt2" => Ok(decoder(gpt2::build)),
            "gpt_neox" => Ok(decoder(gpt_neox::build)),
            "llama" => Ok(decoder(llama::build)),
            "mistral" => Ok(decoder(mistral::build)),
            "qwen2" => Ok(decoder(qwen2::build)),
            "qwen3" => Ok(decoder(qwen3::build)),
            "gemma3_text" => Ok(decoder(gemma3::build)),
            "t5" => Ok(Self { build: t5::build, modality: Modality::TextToText }),
            "idefics3" => Ok(Self { build: idefics3::build, modality: Modality::VisionLanguage }),
            "vit" => Ok(image(vit::build, "ViT")),
            "dinov2" | "dinov2_with_registers" => Ok(image(dinov2::build, "Bit")),
            "detr" => Ok(image(detr::build, "Detr")),
            "resnet" => Ok(image(resnet::build, "ConvNext")),
            other => Err(error!(Unsupported, "error-architecture", name = excerpt(other))),
        }
    }

    /// Checks the checkpoint's tensors against its configuration. It reads no weights.
    pub fn build(&self, config: &ModelConfig, root: &Scope) -> Result<Network> {
        let network = (self.build)(config, root)?;
        if let Some(vision) = &network.vision {
            vision.stack.assign_load_stages(0);
        }
        network.stack.assign_load_stages(network.vision_layers());
        if let Some(decoder) = &network.decoder {
            decoder.stack.assign_load_stages(network.stack.layers());
        }
        Ok(network)
    }
}
