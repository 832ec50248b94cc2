//! The position encodings that act inside an attention layer. Those that are added once, to the token embeddings, are
//! in `embeddings.rs`.

use std::f64::consts::TAU;
use std::ops::Range;
use std::rc::Rc;

use crate::base::tensor::Tensor;
use crate::data::patch_grid::PatchGrid;
use crate::ml::attention::positions::rope_cos_sin;
use crate::ml::backend::{Backend, Matrix};
use crate::ml::checkpoint::Parameter;

pub enum PositionEncoding {
    Rope(Rope),
    /// T5 adds a learned number for each head and distance to the scores.
    RelativeBias(RelativePositionBias),
    /// DETR's encoder adds sines of a patch's row and column to what the queries and keys are made from.
    Sinusoidal2d {
        d_model: usize,
    },
    /// DETR's decoder adds a learned `[object queries, d_model]` there.
    Learned(Rc<Parameter>),
}

/// RoPE (Su et al., 2021) rotates each pair of dimensions of a query or key by its position times the pair's frequency.
pub struct Rope {
    /// In partial RoPE, there are fewer of these than a head has pairs.
    pub frequencies: Vec<f32>,
    /// YaRN multiplies the rotated dimensions by this. It is 1 otherwise.
    pub attention_factor: f32,
}

/// A layer's position encoding, worked out for the tokens of one pass.
#[derive(Clone)]
pub enum PositionTable {
    None,
    /// `[tokens, rotated dimensions]`: the angles' cosines, and then their sines.
    Rope(Matrix),
    /// `[heads * queries, keys]`
    Bias(Matrix),
    /// `[tokens, d_model]`
    Added(Matrix),
}

/// What attention projects, each `[tokens, d_model]`. The two differ only in DETR, which leaves positions out of V.
#[derive(Clone)]
pub struct AttentionInput {
    pub for_qk: Matrix,
    pub for_v: Matrix,
}

impl PositionEncoding {
    pub fn parameter(&self) -> Option<Rc<Parameter>> {
        match self {
            Self::RelativeBias(bias) => Some(bias.table.clone()),
            Self::Learned(table) => Some(table.clone()),
            Self::Rope(_) | Self::Sinusoidal2d { .. } => None,
        }
    }

    /// For queries at these `positions`, and keys from position 0 to the last of them. An image's tokens have a `grid`.
    pub fn table(&self, backend: &dyn Backend, positions: Range<usize>, grid: Option<PatchGrid>) -> PositionTable {
        match self {
            Self::Rope(Rope { frequencies, attention_factor }) => {
                let cos_sin = rope_cos_sin(frequencies, positions).map(|value| value * attention_factor);
                PositionTable::Rope(backend.upload_tensor(&cos_sin))
            }
            Self::RelativeBias(bias) => PositionTable::Bias(backend.upload_tensor(&bias.for_queries(positions))),
            Self::Sinusoidal2d { d_model } => {
                let grid = grid.expect("an image's tokens have a grid");
                PositionTable::Added(backend.upload_tensor(&sinusoids_2d(*d_model, grid)))
            }
            Self::Learned(table) => {
                let numbers = table.numbers().clone();
                PositionTable::Added(backend.upload(positions.len(), numbers.len() / positions.len(), numbers))
            }
        }
    }
}

/// Each of these changes nothing in a layer that has another encoding, or none.
impl PositionTable {
    pub fn attention_input(&self, backend: &dyn Backend, x: Matrix) -> AttentionInput {
        let for_qk = if let Self::Added(positions) = self { backend.add(&x, positions) } else { x.clone() };
        AttentionInput { for_qk, for_v: x }
    }

    /// `x` is the queries or the keys, `[tokens, heads * d_head]`.
    pub fn apply_rope(&self, backend: &dyn Backend, x: Matrix, heads: usize) -> Matrix {
        if let Self::Rope(cos_sin) = self { backend.apply_rope(&x.split_heads(heads), cos_sin).matrix } else { x }
    }

    /// The table for a batch of this many copies of the tokens. A position bias cannot serve more than one.
    pub fn for_batch(self, backend: &dyn Backend, size: usize) -> Self {
        match self {
            Self::Rope(cos_sin) => Self::Rope(backend.concat_rows(&vec![cos_sin; size])),
            Self::Added(positions) => Self::Added(backend.concat_rows(&vec![positions; size])),
            Self::None | Self::Bias(_) => self,
        }
    }

    pub fn bias(&self) -> Option<&Matrix> {
        if let Self::Bias(bias) = self { Some(bias) } else { None }
    }
}

/// `[patches, d_model]`. The first half of the dimensions encode the row and the second half the column, each scaled
/// so that the image spans one full turn.
fn sinusoids_2d(d_model: usize, PatchGrid { rows, columns, .. }: PatchGrid) -> Tensor {
    let half = d_model / 2;
    Tensor::from_fn(rows * columns, d_model, |patch, dimension| {
        let is_for_row = dimension < half;
        let index = if is_for_row { patch / columns } else { patch % columns };
        let count = if is_for_row { rows } else { columns };
        let position = (index + 1) as f64 / (count as f64 + 1e-6) * TAU;
        let dimension = dimension % half;
        let angle = position / 10_000_f64.powf((dimension / 2 * 2) as f64 / half as f64);
        (if dimension.is_multiple_of(2) { angle.sin() } else { angle.cos() }) as f32
    })
}

/// T5's relative positions. Each short distance has a bucket of its own, and longer ones share buckets that widen
/// logarithmically up to `max_distance`.
pub struct RelativePositionBias {
    /// `[buckets, heads]`
    pub table: Rc<Parameter>,
    pub buckets: usize,
    pub max_distance: usize,
    /// In an encoder, half of the buckets are for keys that come after the query.
    pub is_bidirectional: bool,
}

impl RelativePositionBias {
    /// `[heads * queries, keys]`
    fn for_queries(&self, queries: Range<usize>) -> Tensor {
        let table = self.table.numbers();
        let keys = queries.end;
        let heads = table.len() / self.buckets;
        // Indexed by `keys + key - query`, which is never negative.
        let buckets: Vec<usize> = (0..2 * keys).map(|shifted| self.bucket(shifted as isize - keys as isize)).collect();
        Tensor::from_fn(heads * queries.len(), keys, |row, key| {
            let head = row / queries.len();
            let query = queries.start + row % queries.len();
            table[buckets[keys + key - query] * heads + head]
        })
    }

    fn bucket(&self, key_minus_query: isize) -> usize {
        let is_later = key_minus_query > 0;
        if is_later && !self.is_bidirectional {
            return 0;
        }
        let buckets_per_side = if self.is_bidirectional { self.buckets / 2 } else { self.buckets };
        let first = if is_later { buckets_per_side } else { 0 };
        let distance = key_minus_query.unsigned_abs();
        let max_exact = buckets_per_side / 2;
        if distance < max_exact {
            return first + distance;
        }
        // In float32, as PyTorch has it, since some distances fall right on the edge between two buckets.
        let log_range = (self.max_distance as f64 / max_exact as f64).ln() as f32;
        let share = (distance as f32 / max_exact as f32).ln() / log_range;
        let wide_bucket = (share * (buckets_per_side - max_exact) as f32) as usize;
        first + max_exact.saturating_add(wide_bucket).min(buckets_per_side - 1)
    }
}
