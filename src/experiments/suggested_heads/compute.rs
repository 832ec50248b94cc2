//! Records suggested heads from a run of their model.

use super::{RecordedHead, SuggestedHead};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::analysis::grouping::head_weights;
use crate::data::sampling::Sampling;
use crate::ml::inference::Run;

/// A translation is written first, as it is in the explorer. An image's query is the class token unless one is named.
pub async fn record_heads(run: &Run, suggestions: &[SuggestedHead]) -> Result<Vec<RecordedHead>> {
    let info = run.model().info();
    let mut generated = 0;
    while info.translates() && run.generate_token(generated, Sampling::default()).await?.is_some() {
        generated += 1;
    }
    let mut heads = Vec::new();
    for suggestion @ &SuggestedHead { kind, layer, head, query, .. } in suggestions {
        let pattern = run.attention(kind, layer).await?; // [heads, queries, keys]
        let keys = pattern.columns();
        let map = head_weights(&pattern, suggestion.head_choice());
        let query = query.unwrap_or(0);
        let rows = if run.run_tokens().grid_of(kind).is_some() { &map[query * keys..][..keys] } else { &map[..] };
        heads.push(RecordedHead {
            kind,
            layer,
            head,
            mask: info.layer(kind, layer).mask,
            weights: Tensor::new([rows.len() / keys, keys], rows.to_vec()),
            detection: run.detections().await?.get(query).cloned(),
        });
    }
    Ok(heads)
}
