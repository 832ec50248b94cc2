//! Does a head matter? What the model predicts when that head's output is zeroed.

use super::Run;
use crate::base::error::Result;
use crate::data::prediction::Prediction;
use crate::data::sampling::top_k_ids;
use crate::error;
use crate::ml::layers::Edit;

impl Run {
    /// The likeliest predictions either with this run's edits or without any, each with both probabilities. This
    /// run's likeliest is always among them, even if the edits have left it far less sure than the intact model.
    pub async fn top_with_baseline(&self, count: usize, position: Option<usize>) -> Result<Vec<Prediction>> {
        let edited = self.probabilities(position).await?;
        let baseline = self.branch(Vec::new()).probabilities(position).await?;
        let larger: Vec<f32> = edited.iter().zip(&baseline).map(|(edited, baseline)| edited.max(*baseline)).collect();
        let with_baseline = |id: usize| Prediction { baseline: Some(baseline[id]), ..self.prediction(id, edited[id]) };
        let mut ids = top_k_ids(&larger, count);
        if let Some(likeliest) = top_k_ids(&edited, 1).pop().filter(|id| !ids.contains(id))
            && let Some(last) = ids.last_mut()
        {
            *last = likeliest;
        }
        Ok(ids.into_iter().map(with_baseline).collect())
    }

    /// The probability of one token or class.
    pub async fn prediction_of(&self, id: usize, position: Option<usize>) -> Result<Prediction> {
        let probabilities = self.probabilities(position).await?;
        let probability = probabilities.get(id).ok_or_else(|| error!(Input, "error-no-such-prediction", id = id))?;
        Ok(self.prediction(id, *probability))
    }

    /// Ablates each head in turn, on top of this run's own edits, and reports the prediction of `id` without it.
    ///
    /// Heads are numbered layer by layer, and those before `first_head` are skipped, so a sweep can be resumed.
    pub async fn ablation_sweep(
        &self,
        id: usize,
        position: Option<usize>,
        first_head: usize,
        report: &mut dyn FnMut(Prediction),
    ) -> Result<()> {
        // Once this run is through every layer, each ablated one restarts from the layer of its head.
        self.forward_to_end().await?;
        let info = self.model.info();
        for index in first_head..info.layers * info.heads {
            let mut edits = self.edits.to_vec();
            edits.push(Edit::ablate_head(index / info.heads, index % info.heads));
            report(self.branch(edits).prediction_of(id, position).await?);
        }
        Ok(())
    }
}
