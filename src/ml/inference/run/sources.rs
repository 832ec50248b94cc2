//! Where in a long text an answer comes from: what a span of it attends to, and the same text without a span.

use std::cell::RefCell;
use std::ops::Range;
use std::pin::pin;

use futures::stream::{self, StreamExt, TryStreamExt};

use super::{Run, StackState};
use crate::base::error::Result;
use crate::base::tensor::{Tensor, first_non_finite};
use crate::data::analysis::pooling::mean_of_rows;
use crate::data::model_info::AttentionKind::SelfAttention;
use crate::data::site::Site;
use crate::ensure;
use crate::ml::backend::cpu::numbers;
use crate::ml::inference::rerun::Rerun;

impl Run {
    /// `[layers, heads, keys]`: each head's attention weights, averaged over these queries. The run must have no edits.
    pub async fn query_weights(&self, queries: Range<usize>) -> Result<Tensor> {
        self.check_position(SelfAttention, queries.end - 1)?;
        self.forward_to_end().await?;
        let info = self.model.info();
        let tokens = self.positions(SelfAttention);
        // A causal model computes only the queries' own rows, against its KV cache.
        let computed = if info.is_causal(SelfAttention) { queries.clone() } else { 0..tokens };
        let rows = queries.start - computed.start..queries.end - computed.start;
        let start_reading = async |layer: usize| {
            self.pause.pause().await;
            // Another job may have taken generated tokens back meanwhile.
            self.check_position(SelfAttention, queries.end - 1)?;
            let rerun = Rerun::new(&self.pass(SelfAttention), layer, computed.clone(), vec![Vec::new()]);
            Ok(self.backend().to_cpu(&rerun.read(Site::Pattern))) // [heads, computed, keys]
        };
        let mut patterns = pin!(self.read_in_turn(stream::iter(0..info.layers).then(start_reading)));
        let mut weights = Vec::new();
        while let Some(pattern) = patterns.try_next().await? {
            let pattern = numbers(&pattern);
            ensure!(first_non_finite(&pattern).is_none(), Input, "error-overflow");
            for head in pattern.chunks_exact(computed.len() * computed.end) {
                weights.extend(mean_of_rows(head, computed.end, rows.clone()));
                weights.extend(std::iter::repeat_n(0.0, tokens - computed.end));
            }
        }
        Ok(Tensor::new([info.layers, info.heads, tokens], weights))
    }

    /// A new run of the same tokens, with these left out. Some must remain.
    pub fn without_tokens(&self, removed: Range<usize>) -> Self {
        let mut text = self.main.text.borrow().clone();
        text.tokens.drain(removed.clone());
        text.token_type_ids.drain(removed);
        Self {
            prompt_length: text.tokens.len(),
            main: StackState { text: text.into(), pass: RefCell::default() },
            ..self.branch(Vec::new())
        }
    }
}
