//! The CPU backend: each kernel in terms of the loops in `simd/`.

mod graph;
mod image;
mod rules;
mod sequence;

use std::ops::Range;
use std::rc::Rc;

use async_trait::async_trait;
use simd::matmul::{self, MatrixView, Panels};
use simd::{rows, vectors};

use super::{Activation, Backend, Combine, HalfFormat, Heads, Mask, Matrix, Region, Weights};
use crate::base::error::Result;
use crate::data::backend::BackendKind;

pub struct Cpu;

fn values(matrix: &Matrix) -> &[f32] {
    matrix.storage::<Vec<f32>>()
}

fn view(matrix: &Matrix) -> MatrixView<'_> {
    MatrixView::new(values(matrix), matrix.rows, matrix.columns)
}

fn head_view(heads: &Heads, head: usize) -> MatrixView<'_> {
    MatrixView { values: &values(&heads.matrix)[head * heads.d_head..], columns: heads.d_head, ..view(&heads.matrix) }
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
        let panels = Panels::transposed(MatrixView::new(values, outputs, inputs));
        Weights { matrix: Matrix::new(outputs, inputs, panels), half_format: None }
    }

    fn upload_half_weights(&self, outputs: usize, inputs: usize, format: HalfFormat, halves: &[u16]) -> Weights {
        let panels = Panels::transposed_halves(format, halves, outputs, inputs);
        Weights { matrix: Matrix::new(outputs, inputs, panels), half_format: Some(format) }
    }

    async fn download(&self, matrix: &Matrix) -> Result<Vec<f32>> {
        Ok(values(matrix).to_vec())
    }

    fn gather(&self, rows: &[(Weights, usize)]) -> Matrix {
        let gathered = rows.iter().map(|(weights, row)| weights.matrix.storage::<Panels>().column(*row));
        self.upload(rows.len(), rows[0].0.inputs(), gathered.collect::<Vec<_>>().concat())
    }

    fn slice_rows(&self, x: &Matrix, rows: Range<usize>) -> Matrix {
        self.upload(rows.len(), x.columns, values(x)[rows.start * x.columns..rows.end * x.columns].to_vec())
    }

    fn concat_rows(&self, parts: &[Matrix]) -> Matrix {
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
        matmul::linear(view(x), weights.matrix.storage::<Panels>().first_columns(outputs), bias, activation, &mut y);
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

    fn apply_rope(&self, x: &Heads, cos_sin: &Matrix) -> Heads {
        let mut y = values(&x.matrix).to_vec();
        for (index, vector) in y.chunks_exact_mut(x.d_head).enumerate() {
            rows::apply_rope(vector, view(cos_sin).row(index / x.count));
        }
        self.upload(x.tokens(), x.matrix.columns, y).split_heads(x.count)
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
            let keys = Panels::transposed(head_view(k, kv_head));
            for head in kv_head * heads_per_kv_head..(kv_head + 1) * heads_per_kv_head {
                for first in (0..n).step_by(band) {
                    let queries = head_view(q, head).slice_rows(first..n.min(first + band));
                    let visible = keys.first_columns(((first + queries.rows) as i32 + offset).max(0) as usize);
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
                vectors::add(row, view(bias).row(index));
            }
            let query = index % queries;
            match mask {
                Mask::None => rows::softmax(row),
                Mask::Causal { offset } => {
                    let visible = (query as i32 + offset + 1).clamp(0, keys as i32) as usize;
                    rows::softmax(&mut row[..visible]);
                    row[visible..].fill(0.0);
                }
                Mask::Table(table) => rows::masked_softmax(row, view(table).row(query)),
            }
        }
        self.upload(rows, keys, weights)
    }

    fn weighted_sum(&self, weights: &Matrix, queries: usize, v: &Heads) -> Matrix {
        let heads = weights.rows / queries;
        let m = v.tokens();
        let columns = heads * v.d_head;
        let heads_per_kv_head = heads / v.count;
        let mut output = vec![0.0; queries * columns];
        for kv_head in 0..v.count {
            let kv_head_values = Panels::new(head_view(v, kv_head));
            for head in kv_head * heads_per_kv_head..(kv_head + 1) * heads_per_kv_head {
                let head_weights = MatrixView::new(&values(weights)[head * queries * m..], queries, m);
                matmul::product(
                    head_weights,
                    kv_head_values.first_columns(v.d_head),
                    1.0,
                    &mut output[head * v.d_head..],
                    columns,
                );
            }
        }
        self.upload(queries, columns, output)
    }
}
