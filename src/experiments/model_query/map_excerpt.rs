//! Cuts a long text's maps down to the part that a figure draws.

use crate::base::tensor::Tensor;

/// The part of `[heads, tokens, tokens]` that lies among the first `most` tokens.
pub fn first_tokens(patterns: &Tensor, most: usize) -> Tensor {
    let tokens = patterns.columns();
    let kept = tokens.min(most);
    let rows = (0..patterns.rows()).flat_map(|head| patterns.slice(head).chunks_exact(tokens).take(kept));
    Tensor::new([patterns.rows(), kept, kept], rows.flat_map(|row| &row[..kept]).copied().collect())
}
