//! Models, read from ordinary Hugging Face checkpoints. Each family's file lists its parts; `pass.rs` runs them.

mod bert;
mod blocks;
mod config;
mod detr;
mod dinov2;
mod distilbert;
mod encoder;
mod generation_config;
mod gpt2;
mod head;
pub mod image;
mod llama;
mod network;
mod pass;
mod patches;
mod resnet;
mod resnet_config;
mod roberta;
mod rope;
mod run;
mod t5;
mod text;
mod vit;
mod word_tables;

use std::cell::RefCell;
use std::rc::Rc;

use self::blocks::{Positions, Sees};
use self::config::{Config, explain_absence};
use self::image::{Photo, Prepared, Processor};
use self::network::{Intake, Network, Start};
pub use self::run::{Grown, Input, Run};
use self::text::Tokenizer;
use crate::checkpoint::{Index, Need, Reader, Registry, Scope, Store};
use crate::compute::{Backend, MAX_MATRIX_NUMBERS, Pause};
use crate::error::Result;
use crate::facts::{DecoderInfo, ModelInfo, Task};
use crate::strings::excerpt;
use crate::{ensure, error};

type Build = fn(&Config, &Scope) -> Result<Network>;

/// With the processor that its checkpoints have unless they name another, if it reads images.
fn family(model_type: &str) -> Result<(Build, Option<&'static str>)> {
    match model_type {
        "bert" => Ok((bert::build, None)),
        "distilbert" => Ok((distilbert::build, None)),
        "roberta" | "xlm-roberta" => Ok((roberta::build, None)),
        "gpt2" => Ok((gpt2::build, None)),
        "llama" => Ok((llama::build, None)),
        "t5" => Ok((t5::build, None)),
        "vit" => Ok((vit::build, Some("ViT"))),
        "dinov2" | "dinov2_with_registers" => Ok((dinov2::build, Some("Bit"))),
        "detr" => Ok((detr::build, Some("Detr"))),
        other => Err(error!(Unsupported, "error-architecture", name = excerpt(other))),
    }
}

/// What turns a reader's input into numbers.
enum Preparer {
    Text(Box<Tokenizer>),
    Image(Processor),
}

pub struct Model {
    network: Network,
    preparer: Preparer,
    store: Store,
    info: ModelInfo,
    prefix: RefCell<Option<run::Prefix>>,
}

fn describe(network: &Network, preparer: &Preparer, reader: &Reader, backend: &dyn Backend) -> ModelInfo {
    let attention = &network.stack.blocks[0].attention;
    let decoder = network.decoder.as_ref().map(|decoder| DecoderInfo {
        layers: decoder.stack.blocks.len() / 2,
        heads: decoder.stack.blocks[0].attention.heads,
        object_queries: if let Start::Queries([count, _]) = decoder.start { Some(count) } else { None },
    });
    let heads = attention.heads.max(decoder.map_or(0, |decoder| decoder.heads));
    let tokens_that_fit = (MAX_MATRIX_NUMBERS / heads).isqrt().min(MAX_MATRIX_NUMBERS / network.inner_width);
    let positions = if let Intake::Words(embeddings) = &network.intake { embeddings.max_tokens() } else { usize::MAX };
    let task = network.head.as_ref().map(|head| head.task).or(network.detector.as_ref().map(|_| Task::Objects));
    ModelInfo {
        layers: network.stack.blocks.len(),
        heads: attention.heads,
        groups: attention.groups,
        causal: attention.sees == Sees::Past,
        rotary: matches!(network.stack.positions, Positions::Rotary(_)),
        decoder,
        reads_images: matches!(preparer, Preparer::Image(_)),
        shrinks: matches!(network.intake, Intake::Backbone(_)),
        generates: network.ends.is_some() && task == Some(Task::NextWord),
        max_tokens: positions.min(network.longest).min(tokens_that_fit),
        mask_token: if let Preparer::Text(tokenizer) = preparer { tokenizer.mask_token() } else { None },
        task,
        backend: backend.kind(),
        revision: reader.revision(),
    }
}

impl Model {
    /// Reads the configuration, the tokenizer or processor, and the weights' header, but no weights.
    pub async fn open(reader: Reader, backend: Rc<dyn Backend>) -> Result<Self> {
        let config = Config::read(&reader).await?;
        let (build, processor) = family(&config.model_type)?;
        config.require_plain_weights()?;
        let preparer = async {
            match processor {
                Some(usual) => Processor::read(&reader, usual).await.map(Preparer::Image),
                None => Tokenizer::read(&reader, &config).await.map(Box::new).map(Preparer::Text),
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
    pub async fn prepare(&self, photo: &dyn Photo, small: bool, pause: &dyn Pause) -> Result<Prepared> {
        match &self.preparer {
            Preparer::Image(processor) => processor.prepare(photo, small && self.info.shrinks, pause).await,
            Preparer::Text(_) => Err(error!(Input, "error-text-only")),
        }
    }

    pub fn info(&self) -> &ModelInfo {
        &self.info
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Bytes still to come from the network before the model is wholly downloaded.
    pub fn download_bytes(&self) -> u64 {
        self.store.download_bytes(&self.store.select(|_| true))
    }

    /// Reads everything, in the order that lets maps appear soonest.
    pub async fn download(&self) -> Result<()> {
        for last in [Need::FirstMap, Need::Layer(usize::MAX), Need::Head] {
            self.store.load(&self.store.select(|need| need <= last)).await?;
        }
        Ok(())
    }

    /// Loads what it takes to pass through these layers.
    async fn load_layers(&self, through: usize) -> Result<()> {
        // A checkpoint that scatters each layer through its file is cheaper to read in one sweep.
        const REQUESTS_PER_LAYER: usize = 8;
        let wanted = self.store.select(|need| need <= Need::Layer(through));
        let last_layer = self.store.select(|need| need == Need::Layer(through));
        if self.store.download_requests(&last_layer) > REQUESTS_PER_LAYER {
            self.store.load(&self.store.select(|need| need < Need::Table)).await?;
        }
        self.store.load(&wanted).await
    }
}
