//! The CPU backend: each kernel in terms of the loops in `simd/`.

mod graph;
mod image;
mod sequence;

use std::ops::Range;
use std::rc::Rc;

use async_trait::async_trait;
use simd::matmul::{self, Panels, View};
use simd::{rows, vectors};

use super::{Activation, Backend, Combine, Heads, Mask, Matrix, Region, Weights};
use crate::base::error::Result;
use crate::data::backend::BackendKind;

pub struct Cpu;

fn values(matrix: &Matrix) -> &[f32] {
    matrix.storage::<Vec<f32>>()
}

fn whole(matrix: &Matrix) -> View<'_> {
    View::new(values(matrix), matrix.rows, matrix.columns)
}

fn one_head(heads: &Heads, head: usize) -> View<'_> {
    View { values: &values(&heads.matrix)[head * heads.width..], columns: heads.width, ..whole(&heads.matrix) }
}

/// The numbers of a matrix, to be changed in place. They are copied only if something else holds them too.
fn into_values(matrix: Matrix) -> Vec<f32> {
    Rc::unwrap_or_clone(matrix.storage.downcast().expect("a matrix is used on the backend that made it"))
}

#[async_trait(?Send)]
impl Backend for Cpu {
    fn kind(&self) -> BackendKind {
        BackendKind::Cpu
    }

    fn has_failed(&self) -> bool {
        false
    }

    fn upload(&self, rows: usize, columns: usize, values: Vec<f32>) -> Matrix {
        debug_assert_eq!(values.len(), rows * columns);
        Matrix::new(rows, columns, values)
    }

    fn upload_weights(&self, outputs: usize, inputs: usize, values: &[f32]) -> Weights {
        Weights(Matrix::new(outputs, inputs, Panels::transposed(View::new(values, outputs, inputs))))
    }

    async fn download(&self, matrix: &Matrix) -> Result<Vec<f32>> {
        Ok(values(matrix).to_vec())
    }

    fn gather(&self, rows: &[(Weights, usize)]) -> Matrix {
        let gathered = rows.iter().map(|(weights, row)| weights.0.storage::<Panels>().column(*row));
        self.upload(rows.len(), rows[0].0.inputs(), gathered.collect::<Vec<_>>().concat())
    }

    fn rows(&self, x: &Matrix, rows: Range<usize>) -> Matrix {
        self.upload(rows.len(), x.columns, values(x)[rows.start * x.columns..rows.end * x.columns].to_vec())
    }

    fn stack(&self, parts: &[Matrix]) -> Matrix {
        let stacked = parts.iter().map(values).collect::<Vec<_>>().concat();
        self.upload(stacked.len() / parts[0].columns, parts[0].columns, stacked)
    }

    fn overwrite(&self, target: Matrix, region: Region, source: &Matrix) -> Matrix {
        let Matrix { rows, columns, .. } = target;
        let mut y = into_values(target);
        for head in 0..region.heads {
            for position in 0..region.positions {
                let to = region.target_start + region.target_strides.offset(head, position);
                let from = region.source_start + region.source_strides.offset(head, position);
                y[to..][..region.width].copy_from_slice(&values(source)[from..][..region.width]);
            }
        }
        self.upload(rows, columns, y)
    }

    fn activate(&self, x: &Matrix, activation: Activation) -> Matrix {
        let mut y = values(x).to_vec();
        vectors::activate(&mut y, activation);
        self.upload(x.rows, x.columns, y)
    }

    fn linear(&self, x: &Matrix, weights: &Weights, bias: Option<&Matrix>, activation: Activation) -> Matrix {
        let outputs = weights.outputs();
        let mut y = vec![0.0; x.rows * outputs];
        let bias = bias.map_or(&[][..], values);
        matmul::linear(whole(x), weights.0.storage::<Panels>().first(outputs), bias, activation, &mut y);
        self.upload(x.rows, outputs, y)
    }

    fn layer_norm(&self, x: &Matrix, gain: &Matrix, bias: &Matrix, epsilon: f32) -> Matrix {
        let mut y = values(x).to_vec();
        for row in y.chunks_exact_mut(x.columns) {
            rows::layer_norm(row, values(gain), values(bias), epsilon);
        }
        self.upload(x.rows, x.columns, y)
    }

    fn rms_norm(&self, x: &Matrix, gain: &Matrix, epsilon: f32) -> Matrix {
        let mut y = values(x).to_vec();
        y.chunks_exact_mut(x.columns).for_each(|row| rows::rms_norm(row, values(gain), epsilon));
        self.upload(x.rows, x.columns, y)
    }

    fn rotate(&self, x: &Heads, cos_sin: &Matrix) -> Heads {
        let mut y = values(&x.matrix).to_vec();
        for (index, vector) in y.chunks_exact_mut(x.width).enumerate() {
            rows::rotate(vector, whole(cos_sin).row(index / x.count));
        }
        self.upload(x.tokens(), x.matrix.columns, y).heads(x.count)
    }

    fn combine(&self, a: &Matrix, operation: Combine, b: &Matrix) -> Matrix {
        let mut y = values(a).to_vec();
        for part in y.chunks_exact_mut(b.rows * b.columns) {
            match operation {
                Combine::Add => vectors::add(part, values(b)),
                Combine::Multiply => vectors::multiply(part, values(b)),
            }
        }
        self.upload(a.rows, a.columns, y)
    }

    fn scores(&self, q: &Heads, k: &Heads, scale: f32) -> Matrix {
        self.scores_under_mask(q, k, scale, &Mask::None)
    }

    fn scores_under_mask(&self, q: &Heads, k: &Heads, scale: f32, mask: &Mask) -> Matrix {
        let n = q.tokens();
        let m = k.tokens();
        let heads_per_kv_head = q.count / k.count;
        // Query `i` attends to no key after `i + offset`.
        let offset = if let Mask::Causal { offset } = *mask { offset } else { m as i32 };
        // Queries go in bands, and a band meets only the keys that its last query attends to.
        let band = if offset < m as i32 - 1 { 32 } else { n.max(1) };
        let mut scores = vec![0.0; q.count * n * m];
        for kv_head in 0..k.count {
            let keys = Panels::transposed(one_head(k, kv_head));
            for head in kv_head * heads_per_kv_head..(kv_head + 1) * heads_per_kv_head {
                for first in (0..n).step_by(band) {
                    let queries = one_head(q, head).band(first..n.min(first + band));
                    let visible = keys.first(((first + queries.rows) as i32 + offset).max(0) as usize);
                    matmul::product(queries, visible, scale, &mut scores[(head * n + first) * m..], m);
                }
            }
        }
        self.upload(q.count * n, m, scores)
    }

    fn softmax(&self, scores: Matrix, queries: usize, mask: &Mask, bias: Option<&Matrix>) -> Matrix {
        let Matrix { rows, columns: keys, .. } = scores;
        let mut weights = into_values(scores);
        for (index, row) in weights.chunks_exact_mut(keys).enumerate() {
            if let Some(bias) = bias {
                vectors::add(row, whole(bias).row(index));
            }
            let query = index % queries;
            match mask {
                Mask::None => rows::softmax(row),
                Mask::Causal { offset } => {
                    let visible = (query as i32 + offset + 1).clamp(0, keys as i32) as usize;
                    rows::softmax(&mut row[..visible]);
                    row[visible..].fill(0.0);
                }
                Mask::Table(table) => rows::masked_softmax(row, whole(table).row(query)),
            }
        }
        self.upload(rows, keys, weights)
    }

    fn weighted_sum(&self, weights: &Matrix, queries: usize, v: &Heads) -> Matrix {
        let heads = weights.rows / queries;
        let m = v.tokens();
        let columns = heads * v.width;
        let heads_per_kv_head = heads / v.count;
        let mut output = vec![0.0; queries * columns];
        for kv_head in 0..v.count {
            let kv_head_values = Panels::new(one_head(v, kv_head));
            for head in kv_head * heads_per_kv_head..(kv_head + 1) * heads_per_kv_head {
                let head_weights = View::new(&values(weights)[head * queries * m..], queries, m);
                matmul::product(
                    head_weights,
                    kv_head_values.first(v.width),
                    1.0,
                    &mut output[head * v.width..],
                    columns,
                );
            }
        }
        self.upload(queries, columns, output)
    }
}
