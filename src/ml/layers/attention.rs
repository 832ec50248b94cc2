//! Multi-head attention: within a sequence, or from a decoder to its encoder's output.

use super::{Linear, Placed};
use crate::ml::attention::softmax;
use crate::ml::backend::{Backend, Combine, Heads, Mask, Matrix};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AttentionType {
    All,
    /// Itself and earlier tokens.
    Past,
    /// The encoder's output.
    Source,
}

pub struct Attention {
    pub query: Linear,
    pub key: Linear,
    pub value: Linear,
    pub output: Linear,
    pub heads: usize,
    /// Of heads that share their keys and values.
    pub groups: usize,
    pub scale: f32,
    pub sees: AttentionType,
}

/// The tokens that keys and values are made from. The two differ where positions are added to keys alone.
#[derive(Clone)]
pub struct Source {
    pub for_keys: Matrix,
    pub for_values: Matrix,
}

/// What every attention of one pass is given besides its input.
#[derive(Clone)]
pub struct Setting {
    pub placed: Placed,
    pub source: Option<Source>,
}

/// The keys and values of earlier tokens, or of the encoder's output: the key-value cache.
#[derive(Clone)]
pub struct Seen {
    pub k: Heads,
    pub v: Heads,
}

#[derive(Clone)]
enum Values {
    /// They are made from these tokens, once they are needed.
    Awaited(Matrix),
    Known(Heads),
}

/// Attention half done: where each token looks, before anything is fetched from there.
#[derive(Clone)]
pub struct Gaze {
    values: Values,
    pub q: Heads,
    pub k: Heads,
    /// Added to the scores.
    pub bias: Option<Matrix>,
    /// `[heads * queries, keys]`
    pub weights: Matrix,
}

impl Attention {
    /// With the usual scale, `1/√d`, and keys and values for each head.
    pub fn new([query, key, value, output]: [Linear; 4], heads: usize, head_width: usize, sees: AttentionType) -> Self {
        Self { query, key, value, output, heads, groups: heads, scale: 1.0 / (head_width as f32).sqrt(), sees }
    }

    pub fn look(&self, backend: &dyn Backend, x: Matrix, setting: &Setting, seen: Option<&Seen>) -> Gaze {
        let Setting { placed, source } = setting;
        let own = placed.source(backend, x);
        let q = placed.turn(backend, self.query.forward(backend, &own.for_keys).heads(self.heads)); // [n, heads * d]

        let source = source.as_ref().filter(|_| self.sees == AttentionType::Source).unwrap_or(&own);
        let new_keys = || placed.turn(backend, self.key.forward(backend, &source.for_keys).heads(self.groups));
        let k = self.with_seen(backend, seen.map(|seen| &seen.k), new_keys); // [m, groups * d]

        self.weigh(backend, [q, k], Values::Awaited(source.for_values.clone()), placed)
    }

    /// The same, from what an earlier look made.
    pub fn look_again(&self, backend: &dyn Backend, q: &Heads, Seen { k, v }: &Seen, placed: &Placed) -> Gaze {
        self.weigh(backend, [q.clone(), k.clone()], Values::Known(v.clone()), placed)
    }

    fn weigh(&self, backend: &dyn Backend, [q, k]: [Heads; 2], values: Values, placed: &Placed) -> Gaze {
        let mask = match self.sees {
            AttentionType::Past => Mask::Causal { offset: (k.tokens() - q.tokens()) as i32 },
            AttentionType::All | AttentionType::Source => Mask::None,
        };
        let bias = placed.bias().filter(|_| self.sees != AttentionType::Source).cloned();
        let weights = softmax::weights(backend, &q, &k, self.scale, &mask, bias.as_ref()); // [heads * n, m]
        Gaze { values, q, k, bias, weights }
    }

    /// `[m, groups * d]`
    pub fn values(&self, backend: &dyn Backend, gaze: &Gaze, seen: Option<&Seen>) -> Heads {
        match &gaze.values {
            Values::Known(v) => v.clone(),
            Values::Awaited(x) => {
                self.with_seen(backend, seen.map(|seen| &seen.v), || self.value.forward(backend, x).heads(self.groups))
            }
        }
    }

    /// `[n, width]`. The outputs of the `silenced` heads are zeroed.
    pub fn mix(&self, backend: &dyn Backend, gaze: &Gaze, v: &Heads, silenced: &[usize]) -> Matrix {
        let mut mixed = backend.weighted_sum(&gaze.weights, gaze.q.tokens(), v); // [n, heads * d]
        if !silenced.is_empty() {
            let kept = (0..mixed.columns).map(|column| f32::from(!silenced.contains(&(column / v.width))));
            mixed = backend.combine(&mixed, Combine::Multiply, &backend.upload(1, mixed.columns, kept.collect()));
        }
        self.output.forward(backend, &mixed)
    }

    /// New tokens' keys or values go after the earlier ones. The encoder's never change.
    fn with_seen(&self, backend: &dyn Backend, seen: Option<&Heads>, new: impl FnOnce() -> Heads) -> Heads {
        match seen {
            None => new(),
            Some(seen) if self.sees == AttentionType::Source => seen.clone(),
            Some(seen) => backend.stack(&[seen.matrix.clone(), new().matrix]).heads(self.groups),
        }
    }
}
