//! A causal language model's loss on its own input.

use super::Run;
use crate::base::error::Result;
use crate::data::loss::{TokenLosses, cross_entropy};
use crate::ensure;

/// The logits of this many tokens are held at once. With GPT-2's vocabulary, that is 13 MB.
const TOKENS_PER_BATCH: usize = 64;

impl Run {
    /// The cross-entropy of each token but the first, given those before it. Generated tokens count too.
    pub async fn token_losses(&self) -> Result<TokenLosses> {
        ensure!(self.model.info().has_loss(), Input, "error-no-loss");
        ensure!(self.vision_encoder().is_none(), Input, "error-loss-image");
        let head = self.model.network.prediction_head.as_ref().expect("a language model has a prediction head");
        let hidden_state = self.forward_to_prediction_head().await?; // [tokens, d_model]
        let next_ids: Vec<usize> = self.tokens().iter().skip(1).map(|token| token.id as usize).collect();
        ensure!(!next_ids.is_empty(), Input, "error-loss-one-token");

        let backend = self.backend();
        let mut losses = Vec::new();
        for ids in next_ids.chunks(TOKENS_PER_BATCH) {
            let positions = losses.len()..losses.len() + ids.len();
            let logits = head.logits(backend, backend.slice_rows(&hidden_state, positions)).await?;
            let rows = logits.chunks_exact(logits.len() / ids.len());
            losses.extend(rows.zip(ids).map(|(logits, &id)| cross_entropy(logits, id)));
            self.pause.pause().await;
        }
        Ok(TokenLosses(losses))
    }

    /// The same with no edit, ablation or swap.
    pub async fn baseline_token_losses(&self) -> Result<TokenLosses> {
        self.branch(Vec::new()).token_losses().await
    }
}
