//! What a run's model predicts: tokens, classes or objects.

use std::ops::Range;

use super::Run;
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::base::tensor::Tensor;
use crate::data::model_info::AttentionKind;
use crate::data::prediction::{DetectedObjects, Detection, Prediction};
use crate::data::sampling::{softmax, top_k_ids};
use crate::data::site::Site;
use crate::ml::models::PredictionHead;
use crate::{ensure, error};

impl Run {
    /// The logits over the vocabulary or the classes. Without a `position`, they are read where the model's task
    /// reads them: at the mask token, at `[CLS]` or at the last token.
    pub async fn logits(&self, position: Option<usize>) -> Result<Vec<f32>> {
        self.prediction_position(position)?;
        let hidden_state = self.forward_to_prediction_head().await?;
        // Another job may have added generated tokens during the wait, or taken them back.
        let last = hidden_state.rows - 1;
        let position = position.or_else(|| self.default_position()).map_or(last, |position| position.min(last));
        let head = self.prediction_head()?;
        head.logits(self.backend(), head.pool(self.backend(), &hidden_state, 0..hidden_state.rows, position)).await
    }

    /// The likeliest tokens, classes or objects. Empty for a model with no prediction head.
    pub async fn top(&self, count: usize, position: Option<usize>) -> Result<Vec<Prediction>> {
        if self.model.network.prediction_head.is_none() {
            ensure!(position.is_none(), Input, "error-no-logits");
            return self.top_detections(count).await;
        }
        self.top_of(&self.logits(position).await?, count)
    }

    /// The logit lens (nostalgebraist, 2020): the logits that these positions would have if `layer` were the last, as
    /// `[positions, vocabulary]`. In an encoder-decoder model, it is a layer of the decoder.
    pub async fn lens_logits(&self, layer: usize, positions: Range<usize>) -> Result<Tensor> {
        let head = self.prediction_head()?;
        let kind = self.last_stack_kind();
        self.attention_block(kind, layer)?;
        self.forward_to_prediction_head().await?;
        let residual = self.activation_on_backend(Site::ResidPost, kind, layer).await?;
        self.check_position(kind, positions.end - 1)?;
        let backend = self.backend();
        let hidden_states = match head.pools_by_mean() {
            true => backend.concat_rows(&vec![head.pool(backend, &residual, 0..residual.rows, 0); positions.len()]),
            false => backend.slice_rows(&residual, positions.clone()),
        };
        let logits = head.logits(backend, hidden_states).await?;
        Ok(Tensor::new([positions.len(), logits.len() / positions.len()], logits))
    }

    /// The likeliest tokens or classes under the logit lens.
    pub async fn lens(&self, layer: usize, position: Option<usize>, count: usize) -> Result<Vec<Prediction>> {
        let position = self.prediction_position(position)?;
        self.top_of(self.lens_logits(layer, position..position + 1).await?.data(), count)
    }

    /// The probability of each token or class, from one position's logits.
    pub fn probabilities_of(&self, logits: &[f32]) -> Result<Vec<f32>> {
        Ok(self.prediction_head()?.probabilities(logits))
    }

    /// The position that was asked for, once it is checked, or else the one where the model's task reads.
    pub fn prediction_position(&self, position: Option<usize>) -> Result<usize> {
        let kind = self.last_stack_kind();
        self.prediction_head()?;
        if let Some(position) = position {
            ensure!(self.resnet().is_none(), Input, "error-pooled-position");
            self.check_position(kind, position)?;
        }
        let last = self.positions(kind) - 1;
        Ok(position.or_else(|| self.default_position()).map_or(last, |position| position.min(last)))
    }

    /// Where the model's task reads. `None` means the last position.
    fn default_position(&self) -> Option<usize> {
        self.model.network.prediction_head.as_ref()?.default_position(&self.main.text.borrow().tokens)
    }

    pub(super) fn prediction_head(&self) -> Result<&PredictionHead> {
        self.model.network.prediction_head.as_ref().ok_or_else(|| error!(Input, "error-no-logits"))
    }

    fn top_of(&self, logits: &[f32], count: usize) -> Result<Vec<Prediction>> {
        let probabilities = self.probabilities_of(logits)?;
        Ok(top_k_ids(logits, count).into_iter().map(|id| self.prediction(id, probabilities[id])).collect())
    }

    /// One for each object query, however unlikely. Empty unless the model detects objects.
    pub async fn detections(&self) -> Result<Vec<Detection>> {
        Ok(self.detect_objects().await?.map_or(Vec::new(), |objects| objects.detections))
    }

    /// `None` unless the model detects objects.
    pub async fn detect_objects(&self) -> Result<Option<DetectedObjects>> {
        let (Some(head), Some(grid)) = (&self.model.network.detection_head, self.grid) else { return Ok(None) };
        head.detect(self.backend(), &self.forward_to_prediction_head().await?, grid.image).await.map(Some)
    }

    /// BERT's next-sentence prediction: the probability that the second text follows the first.
    pub async fn next_sentence_probability(&self) -> Result<f32> {
        let head = self.model.network.nsp_head.as_ref().ok_or_else(|| error!(Unsupported, "error-lesson-model"))?;
        let cls_state = self.backend().slice_rows(&self.forward_to_prediction_head().await?, 0..1);
        Ok(softmax(&head.logits(self.backend(), cls_state).await?)[0])
    }

    /// Empty for a model with no prediction head.
    pub(super) async fn probabilities(&self, position: Option<usize>) -> Result<Vec<f32>> {
        let Some(head) = &self.model.network.prediction_head else { return Ok(Vec::new()) };
        Ok(head.probabilities(&self.logits(position).await?))
    }

    pub(super) fn prediction(&self, id: usize, probability: f32) -> Prediction {
        let class = self.model.network.prediction_head.as_ref().and_then(|head| head.label(id));
        let label = class.or_else(|| self.model.tokenizer().map(|tokenizer| tokenizer.label_of(id as u32)));
        Prediction { id: id as u32, label: label.unwrap_or_default(), probability, baseline: None }
    }

    pub(super) fn check_position(&self, kind: AttentionKind, position: usize) -> Result<()> {
        let positions = self.positions(kind);
        ensure!(position < positions, Input, "error-no-such-position", position = position, last = positions - 1);
        Ok(())
    }

    async fn top_detections(&self, count: usize) -> Result<Vec<Prediction>> {
        let mut detections = self.detections().await?;
        detections.stable_sort_by(|a, b| b.score.total_cmp(&a.score));
        let as_prediction =
            |Detection { id, label, score, .. }| Prediction { id, label, probability: score, baseline: None };
        Ok(detections.into_iter().take(count).map(as_prediction).collect())
    }
}
