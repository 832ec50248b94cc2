//! An associative recall task, with keys and gates that are set by hand.
//!
//! Even keys use the first half of the state's rows and odd keys the second, so that a gate on rows can tell them
//! apart. Keys are orthogonal for as long as there is room, which is the best case for a plain sum.

use super::{AssociativeRecall, AssociativeRecallResult, RecallCapacity, UpdateRule};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::experiments::Agreement;
use crate::experiments::context::ExperimentContext;
use crate::ml::attention::gated_recurrence::{GatedRecurrence, StateUpdate};
use crate::ml::backend::Mask;

const KEY_DIMENSION: usize = AssociativeRecall::KEY_DIMENSION;
const HALF_KEY_DIMENSION: usize = KEY_DIMENSION / 2;
const VALUE_DIMENSION: usize = 8;
/// A scale so large that the softmax over the KV cache picks out the matching key alone.
const LOOKUP_SCALE: f32 = 200.0;
/// The fraction of the state that decay at full strength loses with each write. Queries cause no decay.
const MAX_DECAY: f32 = 0.15;

type Vector = Vec<f32>;

/// A random vector of length 1 that is orthogonal to `others`, by Gram–Schmidt. The `others` must be orthonormal.
fn random_unit_vector(random: &mut Random, dimension: usize, others: &[Vector]) -> Vector {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let mut vector = random.normal_matrix(1, dimension, 1.0).into_data();
    for other in others {
        let overlap = dot(&vector, other);
        vector.iter_mut().zip(other).for_each(|(entry, other)| *entry -= overlap * other);
    }
    let norm = dot(&vector, &vector).sqrt();
    vector.iter().map(|entry| entry / norm).collect()
}

fn make_keys(count: usize) -> Vec<Vector> {
    let mut random = Random::seeded(1);
    // For the even keys and for the odd ones, the orthonormal basis that is being filled.
    let mut bases: [Vec<Vector>; 2] = [Vec::new(), Vec::new()];
    let mut keys = Vec::new();
    for index in 0..count {
        let half = index % 2;
        let basis = &mut bases[half];
        if basis.len() == HALF_KEY_DIMENSION {
            basis.clear();
        }
        let direction = random_unit_vector(&mut random, HALF_KEY_DIMENSION, basis);
        let mut key = vec![0.0; KEY_DIMENSION];
        key[half * HALF_KEY_DIMENSION..][..HALF_KEY_DIMENSION].copy_from_slice(&direction);
        keys.push(key);
        basis.push(direction);
    }
    keys
}

impl AssociativeRecall {
    /// The agreement is between the recurrence's two forms, which share no kernel. The recurrent form is `scan`. The
    /// parallel form is `weighted_sum`, after `gated_scores` or after `scores` and `lower_triangle`, and the delta
    /// rule adds `combine` and `solve_lower`.
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<AssociativeRecallResult> {
        let backend = context.backend;
        let written_keys = self.written_keys();
        let mut random = Random::seeded(2);
        let values: Vec<Vector> =
            written_keys.iter().map(|_| random_unit_vector(&mut random, VALUE_DIMENSION, &[])).collect();
        let last_write = |key: usize| written_keys.iter().rposition(|&written| written == key).unwrap_or(key);
        let targets = Tensor::from_fn(self.pairs, VALUE_DIMENSION, |key, dimension| values[last_write(key)][dimension]);

        let recurrence = self.recurrence(&written_keys, &values);
        let tokens = recurrence.q.rows();
        let queries = written_keys.len()..tokens;
        let recurrent = recurrence.recurrent(backend);
        let parallel = recurrence.parallel(backend);
        let from_state = backend.download_tensor(&backend.slice_rows(&recurrent.outputs, queries.clone())).await?;

        // Softmax attention answers the same queries from a KV cache.
        let [q, k, v] = [&recurrence.q, &recurrence.k, &recurrence.v].map(|x| backend.upload_tensor(x).split_heads(1));
        let weights = backend.pattern(&q, &k, LOOKUP_SCALE, &Mask::Causal { offset: 0 }, None);
        let from_kv_cache = backend.slice_rows(&backend.weighted_sum(&weights, tokens, &v), queries);
        let from_kv_cache = backend.download_tensor(&from_kv_cache).await?;

        let state = backend.download_tensor(&recurrent.state).await?;
        let recurrent_outputs = backend.download(&recurrent.outputs).await?;
        let agreement = Agreement::between(&recurrent_outputs, &backend.download(&parallel).await?);
        Ok(AssociativeRecallResult { targets, from_state, from_kv_cache, state, agreement })
    }

    /// The index of the key that each write uses: every key once, and then the odd keys again if they are rewritten.
    fn written_keys(&self) -> Vec<usize> {
        let mut written: Vec<usize> = (0..self.pairs).collect();
        if self.rewrites {
            written.extend((1..self.pairs).step_by(2));
        }
        written
    }

    /// The task as one sequence. First come the writes, whose queries are zero, and then one query for each key, whose
    /// own key and value are zero.
    fn recurrence(&self, written_keys: &[usize], values: &[Vector]) -> GatedRecurrence {
        let keys = make_keys(self.pairs);
        let writes = written_keys.len();
        let tokens = writes + self.pairs;
        let q =
            Tensor::from_fn(
                tokens,
                KEY_DIMENSION,
                |token, dimension| {
                    if token < writes { 0.0 } else { keys[token - writes][dimension] }
                },
            );
        let k = Tensor::from_fn(tokens, KEY_DIMENSION, |token, dimension| {
            if token < writes { keys[written_keys[token]][dimension] } else { 0.0 }
        });
        let v = Tensor::from_fn(
            tokens,
            VALUE_DIMENSION,
            |token, dimension| {
                if token < writes { values[token][dimension] } else { 0.0 }
            },
        );
        GatedRecurrence { q, k, v, update: self.state_update(tokens, writes) }
    }

    /// The gates or rates that the rule has on a sequence of `tokens`, of which the first `writes` are writes.
    fn state_update(&self, tokens: usize, writes: usize) -> StateUpdate {
        // `forgotten(token, row)` is the fraction of a row of the state that a token erases at full strength.
        let gated = |forgotten: &dyn Fn(usize, usize) -> f32| {
            let gate = |token, row| 1.0 - self.strength * forgotten(token, row);
            StateUpdate::Gated(Tensor::from_fn(tokens, KEY_DIMENSION, gate))
        };
        let is_first_rewrite = |token: usize| token == self.pairs && token < writes;
        match self.rule {
            UpdateRule::Sum => StateUpdate::Sum,
            UpdateRule::Decay => gated(&|token, _| if token < writes { MAX_DECAY } else { 0.0 }),
            UpdateRule::Gate => gated(&|token, _| f32::from(is_first_rewrite(token))),
            UpdateRule::RowGates => {
                gated(&|token, row| f32::from(is_first_rewrite(token) && row >= HALF_KEY_DIMENSION))
            }
            UpdateRule::Delta => StateUpdate::Delta(Tensor::from_fn(tokens, 1, |_, _| self.strength)),
        }
    }
}

impl RecallCapacity {
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<Vec<[f32; 2]>> {
        let Self(pair_counts) = self;
        let mut errors = Vec::new();
        for &pairs in pair_counts {
            let task = AssociativeRecall { pairs, rewrites: false, rule: UpdateRule::Sum, strength: 0.0 };
            let result = task.compute(context).await?;
            errors.push([result.mean_error(&result.from_kv_cache), result.mean_error(&result.from_state)]);
            context.pause.pause().await;
        }
        Ok(errors)
    }
}
