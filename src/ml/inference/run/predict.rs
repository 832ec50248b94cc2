//! What a run's model predicts: tokens, classes or objects.

use super::Run;
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::data::model_info::AttentionKind;
use crate::data::prediction::{DetectedObjects, Detection, Prediction};
use crate::data::sampling::{softmax, top_k_ids};
use crate::{ensure, error};

impl Run {
    /// The logits over the vocabulary or the classes. Without a `position`, they are read where the model's task
    /// reads them: at the mask token, at `[CLS]` or at the last token.
    pub async fn logits(&self, position: Option<usize>) -> Result<Vec<f32>> {
        let head = self.model.network.prediction_head.as_ref().ok_or_else(|| error!(Input, "error-no-logits"))?;
        if let Some(position) = position {
            ensure!(self.resnet().is_none(), Input, "error-pooled-position");
            self.check_position(self.last_stack_kind(), position)?;
        }
        let hidden_state = self.forward_to_prediction_head().await?;
        let last = hidden_state.rows - 1;
        let position = position.or_else(|| head.default_position(&self.main.text.borrow().tokens));
        // Another job may have taken generated tokens back during the wait.
        let position = position.map_or(last, |position| position.min(last));
        head.logits(self.backend(), self.backend().slice_rows(&hidden_state, position..position + 1)).await
    }

    /// The likeliest tokens, classes or objects. Empty for a model with no prediction head.
    pub async fn top(&self, count: usize, position: Option<usize>) -> Result<Vec<Prediction>> {
        let Some(head) = &self.model.network.prediction_head else {
            ensure!(position.is_none(), Input, "error-no-logits");
            return self.top_detections(count).await;
        };
        let logits = self.logits(position).await?;
        let probabilities = head.probabilities(&logits);
        Ok(top_k_ids(&logits, count).into_iter().map(|id| self.prediction(id, probabilities[id])).collect())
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
