//! The loop over layers. It takes a run as far as it is needed, and downloads each layer's weights on the way.

use std::rc::Rc;

use super::Run;
use crate::base::error::Result;
use crate::data::model_info::AttentionKind;
use crate::ml::backend::Matrix;
use crate::ml::checkpoint::{LoadStage, Lookup};
use crate::ml::inference::pass::{Pass, PassSetup};
use crate::ml::inference::prefix_cache::TokenKey;
use crate::ml::models::{Decoder, DecoderInput, InputEmbedding, ResNetContext};

impl Run {
    /// Goes through the blocks before this one, and loads the weights up to this block's layer. For the very first
    /// block, it loads only what the attention pattern needs.
    pub(super) async fn forward_to(&self, kind: AttentionKind, block: usize) -> Result<()> {
        // A decoder reads the whole encoder's output, and a language model its vision encoder's.
        let earlier_stack = match kind {
            AttentionKind::Decoder | AttentionKind::Cross => Some(AttentionKind::SelfAttention),
            AttentionKind::SelfAttention => self.vision_encoder().map(|_| AttentionKind::Vision),
            AttentionKind::Vision => None,
        };
        if let Some(earlier) = earlier_stack {
            let layers = self.model.info().layers_of(earlier);
            self.forward_in_stack(earlier, layers, layers).await?;
        }
        let stack = self.stack(kind);
        let layer = (block / stack.blocks_per_layer()).min(stack.layers() - 1);
        self.forward_in_stack(kind, block, self.layers_before(kind) + layer).await
    }

    /// The last hidden state, `[tokens, d_model]`, before any final norm. A ResNet's is its pooled features.
    pub(super) async fn forward_to_end(&self) -> Result<Matrix> {
        if self.resnet().is_some() {
            return self.pooled_features().await;
        }
        let kind = self.last_stack_kind();
        self.forward_to(kind, self.stack(kind).blocks.len()).await?;
        Ok(self.pass(kind).output().clone())
    }

    /// The same, with the prediction head's parameters loaded too.
    pub(super) async fn forward_to_prediction_head(&self) -> Result<Matrix> {
        self.forward_to_end().await?;
        let store = self.model.store();
        let parameters = match &self.model.network.prediction_head {
            Some(head) => head.parameters(store),
            None => store.select(|stage| stage == LoadStage::Head),
        };
        store.load(&parameters).await?;
        // During that wait, another job may have generated a token, and a mean edit then leaves blocks to do again.
        self.forward_to_end().await
    }

    /// Bytes that `attention` would take from the network.
    pub fn download_bytes(&self, kind: AttentionKind, layer: usize) -> u64 {
        let store = self.model.store();
        let last = match self.layers_before(kind) + layer {
            0 => LoadStage::FirstMap,
            layer => LoadStage::Layer(layer),
        };
        let embedding_bytes = store.row_download_bytes(&self.lookups(kind), self.read_rows);
        embedding_bytes + store.download_bytes(&store.select(|stage| stage <= last))
    }

    /// Takes an image through any ResNet or vision encoder that comes before the main stack. Before each step, it
    /// reports how many are done, and how many there are.
    pub async fn forward_image(&self, report: &dyn Fn(usize, usize)) -> Result<()> {
        for done in 0..self.backbone_steps() {
            report(done, self.backbone_steps());
            self.forward_backbone(done + 1).await?;
        }
        let layers = self.vision_encoder().map_or(0, |vision| vision.stack.layers());
        for done in 0..layers {
            report(done, layers);
            self.forward_to(AttentionKind::Vision, done + 1).await?;
            // Waits for the GPU, so that progress is true and cancelling stops the work.
            let first_row = self.backend().slice_rows(self.pass(AttentionKind::Vision).output(), 0..1);
            self.backend().download(&first_row).await?;
        }
        Ok(())
    }

    /// The steps that an image takes through a ResNet before the first attention. 0 for a model without one.
    pub fn backbone_steps(&self) -> usize {
        if let InputEmbedding::Backbone(backbone) = &self.model.network.input_embedding { backbone.steps() } else { 0 }
    }

    /// Takes the image on until it has done this many of the backbone's steps.
    pub async fn forward_backbone(&self, steps: usize) -> Result<()> {
        let InputEmbedding::Backbone(backbone) = &self.model.network.input_embedding else { return Ok(()) };
        let backend = self.backend();
        let store = self.model.store();
        store.load(&store.select(|stage| stage == LoadStage::FirstMap)).await?;
        loop {
            let image = self.image.borrow().clone().expect("an image model is given an image");
            let step = image.backbone_steps_done;
            if step >= steps {
                return Ok(());
            }
            let context = ResNetContext { backend, pause: &*self.pause, alpha: image.alpha };
            let features = backbone.step(context, step, &image.features).await?;
            // Waits for the GPU, so that progress is true and cancelling stops the work.
            backend.download(&backend.slice_rows(&features.pixels, 0..1)).await?;
            // Another job may have taken the same step meanwhile.
            if let Some(image) = self.image.borrow_mut().as_mut().filter(|image| image.backbone_steps_done == step) {
                image.backbone_steps_done += 1;
                if self.resnet().is_some() && backbone.ends_stage(step) {
                    image.stage_outputs.push(features.clone());
                }
                image.features = features;
            }
        }
    }

    /// The rows of the embedding tables that a stack's text needs.
    pub(super) fn lookups(&self, kind: AttentionKind) -> Vec<Lookup<'_>> {
        self.embeddings(kind).map_or(Vec::new(), |embeddings| embeddings.lookups(&self.state(kind).text.borrow(), 0))
    }

    /// `last_layer` is the last whose weights are loaded, counted through all stacks.
    async fn forward_in_stack(&self, kind: AttentionKind, block: usize, last_layer: usize) -> Result<()> {
        let store = self.model.store();
        let has_begun = || self.state(kind).pass.borrow().is_some();
        if !has_begun() {
            let lookups = self.lookups(kind);
            let for_first_map = store.select(|stage| stage == LoadStage::FirstMap);
            futures::try_join!(store.load_rows(&lookups, self.read_rows), store.load(&for_first_map))?;
        }
        // The early stop: the very first block's pattern needs nothing more.
        if block > 0 || last_layer > 0 {
            self.model.load_layers(last_layer).await?;
        }
        if !has_begun() {
            let pass = match (kind, &self.model.network.decoder) {
                (AttentionKind::Decoder | AttentionKind::Cross, Some(decoder)) => self.begin_decoder(decoder),
                (AttentionKind::Vision, _) => self.begin_vision_encoder().await?,
                _ => self.begin_main_stack().await?,
            };
            self.state(kind).pass.borrow_mut().get_or_insert(pass);
        }
        while self.pass(kind).blocks_done() < block {
            self.pass(kind).advance();
            self.pause.pause().await;
        }
        if let (AttentionKind::Vision, Some(pixel_hash)) = (kind, self.pixel_hash()) {
            self.model.image_cache.remember(pixel_hash, &self.pass(kind));
        } else if let Some(tokens) = self.prefix_cache_key() {
            self.model.prefix_cache.remember(tokens, &self.pass(kind));
        }
        Ok(())
    }

    async fn begin_main_stack(&self) -> Result<Pass> {
        let network = &self.model.network;
        let backend = self.backend();
        self.forward_backbone(self.backbone_steps()).await?;
        let features = || self.image.borrow().clone().expect("an image model is given an image").features;
        let embedded = match &network.input_embedding {
            InputEmbedding::Tokens(embeddings) => {
                self.with_image_tokens(embeddings.forward(backend, &self.lookups(AttentionKind::SelfAttention)))
            }
            InputEmbedding::Patches(patches) => patches.forward(backend, &*self.pause, &features()).await?,
            InputEmbedding::Backbone(_) => features().pixels,
        };
        if let Some(tokens) = self.prefix_cache_key()
            && let Some(pass) = self.model.prefix_cache.resume(&tokens, &embedded, backend, &*self.pause).await
        {
            return Ok(pass);
        }
        let setup = PassSetup {
            backend: self.model.store().backend().clone(),
            stack: network.stack.clone(),
            edits: self.edits.clone(),
            grid: self.grid,
            encoder_output: None,
        };
        Ok(Pass::new(setup, embedded))
    }

    fn begin_decoder(&self, decoder: &Decoder) -> Pass {
        let backend = self.backend();
        let embedded = match decoder.input {
            DecoderInput::Tokens { ref embeddings, .. } => {
                embeddings.forward(backend, &self.lookups(AttentionKind::Decoder))
            }
            DecoderInput::ObjectQueries { count, d_model } => {
                backend.upload(count, d_model, vec![0.0; count * d_model])
            }
        };
        let mut encoder = self.pass(AttentionKind::SelfAttention);
        let mut encoder_output = encoder.output().clone();
        if let Some(final_norm) = &decoder.encoder_final_norm {
            encoder_output = final_norm.forward(backend, &encoder_output);
        }
        // DETR adds the encoder's positions once more to what cross-attention makes its keys from.
        let encoder_positions = encoder.position_table(self.model.info().layers - 1);
        let setup = PassSetup {
            backend: self.model.store().backend().clone(),
            stack: decoder.stack.clone(),
            edits: Rc::default(),
            grid: None,
            encoder_output: Some(encoder_positions.attention_input(backend, encoder_output)),
        };
        Pass::new(setup, embedded)
    }

    /// The run's tokens, if it may use the prefix cache.
    fn prefix_cache_key(&self) -> Option<Vec<TokenKey>> {
        let network = &self.model.network;
        let may_use_cache = network.stack.is_causal() && network.decoder.is_none() && self.edits.is_empty();
        may_use_cache.then(|| self.token_keys())
    }

    /// The layers of the stacks that come before this one.
    fn layers_before(&self, kind: AttentionKind) -> usize {
        match kind {
            AttentionKind::Vision => 0,
            AttentionKind::SelfAttention => self.model.network.vision_layers(),
            AttentionKind::Decoder | AttentionKind::Cross => self.model.info().layers,
        }
    }
}
