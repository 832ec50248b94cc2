//! Takes a run as far as it is needed, reading each layer's weights on the way.

use super::Run;
use crate::base::error::Result;
use crate::data::model_info::AttentionKind;
use crate::ml::backend::Matrix;
use crate::ml::checkpoint::{LoadStage, Lookup};
use crate::ml::inference::pass::Pass;
use crate::ml::models::network::{DecoderInput, InputEmbedding};

impl Run {
    /// The steps that an image takes before the first attention.
    pub fn backbone_steps(&self) -> usize {
        if let InputEmbedding::Backbone(backbone) = &self.model.network.intake { backbone.steps() } else { 0 }
    }

    pub async fn pass_backbone(&self, steps: usize) -> Result<()> {
        let (InputEmbedding::Backbone(backbone), backend) = (&self.model.network.intake, self.backend()) else {
            return Ok(());
        };
        self.model.store.load(&self.model.store.select(|need| need == LoadStage::FirstMap)).await?;
        loop {
            let Some((step, x)) = self.features.borrow().clone().filter(|(step, _)| *step < steps) else {
                return Ok(());
            };
            let y = backbone.step(backend, &*self.pause, step, &x).await?;
            // Waits for the GPU, so that progress is true and cancelling stops the work.
            backend.download(&backend.rows(&y.pixels, 0..1)).await?;
            // Another caller may have come further meanwhile.
            if let Some(features) = self.features.borrow_mut().as_mut().filter(|(now, _)| *now == step) {
                *features = (step + 1, y);
            }
        }
    }

    /// As far as this block's input.
    pub(super) async fn reach(&self, kind: AttentionKind, block: usize) -> Result<()> {
        let layers = self.model.info.layers;
        if kind != AttentionKind::SelfAttention {
            self.reach_in_stack(AttentionKind::SelfAttention, layers, layers).await?;
        }
        let last_read = block.min(self.stack(kind).blocks.len() - 1);
        self.reach_in_stack(
            kind,
            block,
            if kind == AttentionKind::SelfAttention { last_read } else { layers + last_read / 2 },
        )
        .await
    }

    /// Through the last stack, with the head's weights read.
    pub(super) async fn finish(&self) -> Result<Matrix> {
        let kind = self.last_kind();
        let store = &self.model.store;
        self.reach(kind, self.stack(kind).blocks.len()).await?;
        let head = self.model.network.head.as_ref();
        store
            .load(&head.map_or_else(|| store.select(|need| need == LoadStage::Head), |head| head.parameters(store)))
            .await?;
        Ok(self.pass(kind).latest().clone())
    }

    /// `depth` counts layers through both stacks, and is the last whose weights are needed.
    async fn reach_in_stack(&self, kind: AttentionKind, block: usize, depth: usize) -> Result<()> {
        let store = &self.model.store;
        let has_begun = || self.side(kind).pass.borrow().is_some();
        if !has_begun() {
            let lookups = self.lookups(kind);
            let first_map = store.select(|need| need == LoadStage::FirstMap);
            futures::try_join!(store.load_rows(&lookups, self.read_rows), store.load(&first_map))?;
        }
        if block > 0 || depth > 0 {
            self.model.load_layers(depth).await?;
        }
        if !has_begun() {
            let pass = self.begin(kind).await?;
            self.side(kind).pass.borrow_mut().get_or_insert(pass);
        }
        while self.pass(kind).depth() < block {
            self.pass(kind).advance(self.backend());
            self.pause.pause().await;
        }
        self.leave_prefix();
        Ok(())
    }

    async fn begin(&self, kind: AttentionKind) -> Result<Pass> {
        let network = &self.model.network;
        let backend = self.backend();
        let Some(decoder) = network.decoder.as_ref().filter(|_| kind != AttentionKind::SelfAttention) else {
            self.pass_backbone(self.backbone_steps()).await?;
            let image = || self.features.borrow().clone().expect("an image model is given an image").1;
            let x = match &network.intake {
                InputEmbedding::Words(embeddings) => embeddings.forward(backend, &self.lookups(kind)),
                InputEmbedding::Patches(patches) => patches.forward(backend, &*self.pause, &image()).await?,
                InputEmbedding::Backbone(_) => image().pixels,
            };
            let resumed = self.resumed(&x).await;
            return Ok(
                resumed.unwrap_or_else(|| Pass::new(backend, &network.stack, x, self.grid, None, self.ablate.clone()))
            );
        };
        let x = match &decoder.start {
            DecoderInput::Words { embeddings, .. } => embeddings.forward(backend, &self.lookups(kind)),
            &DecoderInput::Queries([queries, width]) => backend.upload(queries, width, vec![0.0; queries * width]),
        };
        let encoder = self.pass(AttentionKind::SelfAttention);
        let output = decoder.source_norm.as_ref().map(|norm| norm.forward(backend, encoder.latest()));
        let source = encoder.source(backend, output.unwrap_or_else(|| encoder.latest().clone()));
        Ok(Pass::new(backend, &decoder.stack, x, None, Some(source), Vec::new()))
    }

    pub(super) fn lookups(&self, kind: AttentionKind) -> Vec<Lookup<'_>> {
        self.embeddings(kind).map_or(Vec::new(), |embeddings| embeddings.lookups(&self.side(kind).text.borrow(), 0))
    }
}
