//! The one number that an analysis follows: an answer's probability, its logit, or its logit less a rival's.

use super::Run;
use crate::base::error::Result;
use crate::base::tensor::first_non_finite;
use crate::data::metric::MetricKind;
use crate::ensure;
use crate::ml::backend::Matrix;
use crate::ml::models::LogitDirection;

/// A metric, ready to be read from last hidden states.
pub struct Metric {
    /// Where the prediction is read.
    pub(super) position: usize,
    readout: Readout,
}

enum Readout {
    /// The probability of the token with this id, which takes every logit.
    Probability(usize),
    /// A logit or a difference of two, which takes only those tokens' rows of the unembedding.
    Logit(LogitDirection),
}

impl Run {
    /// The metric at the position where the model's task reads. Only a logit difference uses `rival`.
    pub async fn metric(&self, kind: MetricKind, answer: usize, rival: Option<usize>) -> Result<Metric> {
        self.forward_to_prediction_head().await?;
        let head = self.prediction_head()?;
        let readout = match kind {
            MetricKind::Probability => Readout::Probability(head.check_id(answer)?),
            MetricKind::Logit => Readout::Logit(head.direction(self.backend(), answer, None).await?),
            MetricKind::LogitDifference => Readout::Logit(head.direction(self.backend(), answer, rival).await?),
        };
        Ok(Metric { position: self.prediction_position(None)?, readout })
    }

    /// The metric's value in this run. The metric may have come from another run of as many tokens.
    pub async fn measure(&self, metric: &Metric) -> Result<f32> {
        let hidden_state = self.forward_to_prediction_head().await?;
        let row = self.prediction_head()?.pool(self.backend(), &hidden_state, 0..hidden_state.rows, metric.position);
        Ok(self.measure_each(metric, row).await?[0])
    }

    /// The metric's value for each row of `[rows, d_model]`, as `PredictionHead::pool` gives them.
    pub(super) async fn measure_each(&self, metric: &Metric, hidden_states: Matrix) -> Result<Vec<f32>> {
        let backend = self.backend();
        let head = self.prediction_head()?;
        let rows = hidden_states.rows;
        let values: Vec<f32> = match &metric.readout {
            Readout::Probability(id) => {
                let logits = head.logits(backend, hidden_states).await?;
                logits.chunks_exact(logits.len() / rows).map(|logits| head.probabilities(logits)[*id]).collect()
            }
            Readout::Logit(direction) => {
                let transformed = backend.download_tensor(&head.transform(backend, hidden_states)).await?;
                (0..rows).map(|row| direction.project(transformed.slice(row)) + direction.bias).collect()
            }
        };
        ensure!(first_non_finite(&values).is_none(), Input, "error-overflow");
        Ok(values)
    }
}
