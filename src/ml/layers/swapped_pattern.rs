//! The attention pattern of a block in which some heads have another rule than softmax.

use std::cell::LazyCell;

use crate::base::tensor::Tensor;
use crate::data::attention_mask::AttentionMask;
use crate::data::swap::{LINEAR_EPSILON, Rule};
use crate::ml::backend::{Activation, Backend, Heads, Mask, Matrix};

/// What a rule may read. There are `n` queries and `m` keys.
pub(super) struct RuleInputs<'a> {
    pub q: &'a Heads,
    pub k: &'a Heads,
    /// `[heads * n, m]`, with any position bias added.
    pub scores: &'a Matrix,
    pub mask: AttentionMask,
}

/// Gives `[heads * n, m]`. `rules` has an entry for each head, which is `None` if that head keeps its softmax.
pub(super) fn swapped_pattern(backend: &dyn Backend, rules: &[Option<Rule>], inputs: RuleInputs) -> Matrix {
    let RuleInputs { q, k, scores, mask } = inputs;
    let n = q.tokens();
    let m = k.tokens();
    let feature_map = |x: &Heads| backend.activate(&x.matrix, Activation::EluPlusOne).split_heads(x.count);
    let similarities = LazyCell::new(|| backend.scores(&feature_map(q), &feature_map(k), 1.0)); // [heads * n, m]

    // Neighbouring heads with the same rule are computed together.
    let mut parts = Vec::new();
    let mut first_row = 0;
    for heads in rules.chunk_by(PartialEq::eq) {
        let rule = heads[0];
        let rows = first_row..first_row + heads.len() * n;
        first_row = rows.end;
        let visible = backend.upload_tensor(&visibility(mask, rule, n, m));
        let softmax = |scores: Matrix| backend.softmax(scores, n, &Mask::Table(visible.clone()), None);
        parts.push(match rule {
            None | Some(Rule::Window { .. }) => softmax(backend.slice_rows(scores, rows)),
            Some(Rule::TopK { k }) => softmax(backend.keep_top_k(&backend.slice_rows(scores, rows), &visible, k)),
            Some(Rule::Uniform) => softmax(backend.upload(rows.len(), m, vec![0.0; rows.len() * m])),
            Some(Rule::Linear) => {
                backend.normalise_rows(&backend.slice_rows(&similarities, rows), &visible, LINEAR_EPSILON)
            }
        });
    }
    backend.concat_rows(&parts)
}

/// `[n, m]`: 1 where both the layer's mask and the rule let a query attend to a key.
fn visibility(mask: AttentionMask, rule: Option<Rule>, n: usize, m: usize) -> Tensor {
    // With a KV cache, the queries are the last `n` of the `m` tokens.
    let first_position = m - n;
    Tensor::from_fn(n, m, |query, key| {
        let is_allowed = rule.is_none_or(|rule| rule.allows(first_position + query, key));
        f32::from(is_allowed && mask.visible_keys(query, n, m).contains(&key))
    })
}
