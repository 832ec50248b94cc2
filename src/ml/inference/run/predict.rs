//! What a run's model says: words, classes or objects.

use super::Run;
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::base::tensor::Tensor;
use crate::data::prediction::{Detection, Prediction};
use crate::error;
use crate::ml::inference::model::Preprocessor;
use crate::ml::models::head::{likeliest, softmax};

impl Run {
    /// The likeliest words, classes or objects, at `position` or where the task reads them. Empty without a head.
    pub async fn top(&self, count: usize, position: Option<usize>) -> Result<Vec<Prediction>> {
        if self.model.network.head.is_none() {
            let mut found = self.detections().await?;
            found.stable_sort_by(|a, b| b.score.total_cmp(&a.score));
            let found = found.into_iter().take(count);
            return Ok(found
                .map(|Detection { id, label, score, .. }| Prediction { id, label, probability: score, before: None })
                .collect());
        }
        let logits = self.logits(position).await?;
        let probabilities = self.probabilities_of(&logits);
        Ok(likeliest(&logits, count).into_iter().map(|id| self.prediction(id, probabilities[id])).collect())
    }

    pub(super) fn prediction(&self, id: usize, probability: f32) -> Prediction {
        let label =
            self.model.network.head.as_ref().and_then(|head| head.label(id)).or_else(|| match &self.model.preparer {
                Preprocessor::Text(tokenizer) => Some(tokenizer.label(id as u32)),
                Preprocessor::Image(_) => None,
            });
        Prediction { id: id as u32, label: label.unwrap_or_default(), probability, before: None }
    }

    pub(super) async fn probabilities(&self, position: Option<usize>) -> Result<Vec<f32>> {
        Ok(self.probabilities_of(&self.logits(position).await?))
    }

    fn probabilities_of(&self, logits: &[f32]) -> Vec<f32> {
        self.model.network.head.as_ref().map_or(Vec::new(), |head| head.probabilities(logits))
    }

    /// One for each object query, however unlikely. Empty unless the model detects objects.
    pub async fn detections(&self) -> Result<Vec<Detection>> {
        Ok(self.objects().await?.map(|(detections, _)| detections).unwrap_or_default())
    }

    /// The same, with each query's probability of every class.
    pub async fn objects(&self) -> Result<Option<(Vec<Detection>, Tensor)>> {
        let Some((detector, grid)) = self.model.network.detector.as_ref().zip(self.grid) else { return Ok(None) };
        detector.detect(self.backend(), &self.finish().await?, grid.image).await.map(Some)
    }

    /// BERT's probability that the second text follows the first.
    pub async fn follows(&self) -> Result<f32> {
        let head = self.model.network.succession.as_ref().ok_or_else(|| error!(Unsupported, "error-lesson-model"))?;
        let first = self.backend().rows(&self.finish().await?, 0..1);
        Ok(softmax(&head.logits(self.backend(), first).await?)[0])
    }

    pub(super) async fn logits(&self, position: Option<usize>) -> Result<Vec<f32>> {
        let Some(head) = &self.model.network.head else { return Ok(Vec::new()) };
        let x = self.finish().await?;
        let usual = || head.position(&self.main.text.borrow().tokens);
        let position = position.or_else(usual).unwrap_or(usize::MAX).min(x.rows - 1);
        head.logits(self.backend(), self.backend().rows(&x, position..position + 1)).await
    }
}
