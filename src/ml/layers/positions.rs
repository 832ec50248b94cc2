//! Ways of telling attention where tokens are, in every layer.

use std::f64::consts::TAU;
use std::ops::Range;
use std::rc::Rc;

use super::Source;
use crate::base::tensor::Tensor;
use crate::data::patch_grid::PatchGrid;
use crate::ml::attention::positions::turns;
use crate::ml::backend::{Backend, Heads, Matrix};
use crate::ml::checkpoint::Parameter;

pub enum Positions {
    None,
    /// Queries and keys turn by these angles for each position (Su et al., 2021).
    Rotary(Vec<f32>),
    /// A learned number for each head and distance is added to the scores.
    Buckets(RelativePositionBias),
    /// Sines of a patch's row and column, this many in all, are added to what queries and keys are made from.
    Sines(usize),
    /// The same, with a learned `[tokens, width]`.
    Learned(Rc<Parameter>),
}

/// Positions, worked out for some tokens.
#[derive(Clone)]
pub enum Placed {
    None,
    Turned(Matrix),
    Biased(Matrix),
    Added(Matrix),
}

impl Positions {
    /// The keys are all the tokens up to the last of these.
    pub fn place(&self, backend: &dyn Backend, tokens: Range<usize>, grid: Option<PatchGrid>) -> Placed {
        match (self, grid) {
            (Self::Rotary(rates), _) => Placed::Turned(backend.upload_tensor(&turns(rates, tokens))),
            (Self::Buckets(buckets), _) => Placed::Biased(backend.upload_tensor(&buckets.bias(tokens))),
            (Self::Sines(width), Some(grid)) => Placed::Added(backend.upload_tensor(&sines(*width, grid))),
            (Self::Learned(table), _) => {
                let numbers = table.numbers().clone();
                Placed::Added(backend.upload(tokens.len(), numbers.len() / tokens.len(), numbers))
            }
            (Self::None | Self::Sines(_), _) => Placed::None,
        }
    }
}

impl Placed {
    pub fn source(&self, backend: &dyn Backend, x: Matrix) -> Source {
        let for_keys = if let Self::Added(positions) = self { backend.add(&x, positions) } else { x.clone() };
        Source { for_keys, for_values: x }
    }

    pub fn turn(&self, backend: &dyn Backend, heads: Heads) -> Heads {
        if let Self::Turned(turns) = self { backend.rotate(&heads, turns) } else { heads }
    }

    pub fn bias(&self) -> Option<&Matrix> {
        if let Self::Biased(bias) = self { Some(bias) } else { None }
    }
}

/// `[patches, width]`: half for the row and half for the column, each as a share of a full turn.
fn sines(width: usize, PatchGrid { rows, columns, .. }: PatchGrid) -> Tensor {
    let half = width / 2;
    Tensor::from_fn(rows * columns, width, |patch, feature| {
        let (at, side) = if feature < half { (patch / columns, rows) } else { (patch % columns, columns) };
        let angle = (at + 1) as f64 / (side as f64 + 1e-6) * TAU;
        let feature = feature % half;
        let angle = angle / 10_000_f64.powf((feature / 2 * 2) as f64 / half as f64);
        (if feature % 2 == 0 { angle.sin() } else { angle.cos() }) as f32
    })
}

/// T5's relative positions: a bucket for each near distance, and then buckets that widen up to `farthest`.
pub struct RelativePositionBias {
    /// `[count, heads]`
    pub table: Rc<Parameter>,
    pub count: usize,
    pub farthest: usize,
    /// Half the buckets are then for later tokens.
    pub looks_ahead: bool,
}

impl RelativePositionBias {
    /// `[heads * queries, keys]`
    fn bias(&self, queries: Range<usize>) -> Tensor {
        let table = self.table.numbers();
        let keys = queries.end;
        let by_offset: Vec<usize> =
            (0..2 * keys).map(|shifted| self.bucket(shifted as isize - keys as isize)).collect();
        let heads = table.len() / self.count;
        Tensor::from_fn(heads * queries.len(), keys, |row, key| {
            let head = row / queries.len();
            let query = queries.start + row % queries.len();
            table[by_offset[keys + key - query] * heads + head]
        })
    }

    fn bucket(&self, key_minus_query: isize) -> usize {
        let count = if self.looks_ahead { self.count / 2 } else { self.count };
        let (first, distance) = match key_minus_query {
            ..=0 => (0, key_minus_query.unsigned_abs()),
            _ if self.looks_ahead => (count, key_minus_query.unsigned_abs()),
            _ => (0, 0),
        };
        let near = count / 2;
        if distance < near {
            return first + distance;
        }
        // In float32, as PyTorch has it, since some distances fall right on an edge.
        let share = (distance as f32 / near as f32).ln() / (self.farthest as f64 / near as f64).ln() as f32;
        first + near.saturating_add((share * (count - near) as f32) as usize).min(count - 1)
    }
}
