//! Does a head matter? What its values contribute, and what the model says without it.

use std::cell::RefCell;

use super::{Run, Side};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::model_info::AttentionKind;
use crate::data::prediction::Prediction;
use crate::ml::models::head::likeliest;
use crate::{ensure, error};

impl Run {
    /// The same input with other heads switched off.
    fn branch(&self, ablate: Vec<(usize, usize)>) -> Self {
        let pass = self.main.pass.borrow().as_ref().map(|pass| pass.branch(ablate.clone()));
        Self {
            model: self.model.clone(),
            pause: self.pause.clone(),
            ablate,
            main: Side { text: self.main.text.clone(), pass: pass.into() },
            decoder: Side { text: self.decoder.text.clone(), pass: RefCell::default() },
            features: self.features.clone(),
            ..*self
        }
    }

    /// The likeliest predictions with the heads off or with none off, each with its probability `before`, with none.
    pub async fn top_beside_intact(&self, count: usize, position: Option<usize>) -> Result<Vec<Prediction>> {
        let after = self.probabilities(position).await?;
        let before = self.branch(Vec::new()).probabilities(position).await?;
        let either: Vec<f32> = after.iter().zip(&before).map(|(after, before)| after.max(*before)).collect();
        let ids = likeliest(&either, count).into_iter();
        Ok(ids.map(|id| Prediction { before: Some(before[id]), ..self.prediction(id, after[id]) }).collect())
    }

    /// One word or class, with this head switched off as well if one is given.
    pub async fn prediction_without(
        &self,
        head: Option<(usize, usize)>,
        id: usize,
        position: Option<usize>,
    ) -> Result<Prediction> {
        self.finish().await?;
        let probabilities =
            self.branch(self.ablate.iter().copied().chain(head).collect()).probabilities(position).await?;
        let probability = probabilities.get(id).ok_or_else(|| error!(Input, "error-no-such-prediction", id = id))?;
        Ok(self.prediction(id, *probability))
    }

    /// `[heads, keys]`: the length of what each key would add to the stream, at a weight of 1 (Kobayashi et al., 2020).
    pub async fn value_norms(&self, kind: AttentionKind, layer: usize) -> Result<Tensor> {
        let block = self.block(kind, layer, 0)?;
        let backend = self.backend();
        self.reach(kind, block).await?;
        let attention = &self.stack(kind).blocks[block].attention;
        self.model.store.load(&[attention.value.parameters(), attention.output.parameters()].concat()).await?;
        let gaze = self.pass(kind).gaze(backend, block);
        let v = self.pass(kind).values(backend, block, &gaze);
        let values = backend.download_tensor(&v.matrix).await?;
        let heads = attention.heads;
        let width = v.width;

        let mut norms = Vec::new();
        for head in 0..heads {
            let first = head / (heads / attention.groups) * width;
            let own = |key: usize, column: usize| {
                if column / width == head { values.slice(key)[first + column % width] } else { 0.0 }
            };
            let alone = backend.upload_tensor(&Tensor::from_fn(v.tokens(), heads * width, own));
            let added = backend.download_tensor(&attention.output.forward_without_bias(backend, &alone)).await?;
            norms.extend((0..v.tokens()).map(|key| added.slice(key).iter().map(|x| x * x).sum::<f32>().sqrt()));
            self.pause.pause().await;
        }
        ensure!(norms.iter().all(|norm| norm.is_finite()), Input, "error-overflow");
        Ok(Tensor::new([heads, v.tokens()], norms))
    }
}
