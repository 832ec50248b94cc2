//! The CPU backend: each kernel in terms of the loops in `simd/`.

mod attention;
mod graph;
mod image;
mod numbers;
mod rules;
mod sequence;

use std::future::ready;
use std::ops::Range;

use simd::matmul::{self, MatrixView, Panels};
use simd::{rows, vectors};

use self::attention::Softmax;
pub use self::numbers::{Numbers, into_numbers, numbers};
use self::numbers::{append_in_place, matrix_of};
use super::{Activation, Backend, Combine, HalfFormat, Heads, Mask, Matrix, Readback, Region, Weights};
use crate::data::backend::BackendKind;

pub struct Cpu;

impl Backend for Cpu {
    fn kind(&self) -> BackendKind {
        BackendKind::Cpu
    }

    fn has_failed(&self) -> bool {
        false
    }

    fn upload(&self, rows: usize, columns: usize, values: Vec<f32>) -> Matrix {
        matrix_of(rows, columns, values)
    }

    fn upload_weights(&self, outputs: usize, inputs: usize, values: &[f32]) -> Weights {
        let panels = Panels::transposed(MatrixView::new(values, outputs, inputs));
        Weights { matrix: Matrix::new(outputs, inputs, panels), half_format: None }
    }

    fn upload_half_weights(&self, outputs: usize, inputs: usize, format: HalfFormat, halves: &[u16]) -> Weights {
        let panels = Panels::transposed_halves(format, halves, outputs, inputs);
        Weights { matrix: Matrix::new(outputs, inputs, panels), half_format: Some(format) }
    }

    fn to_cpu(&self, matrix: &Matrix) -> Readback<'_> {
        Box::pin(ready(Ok(matrix.clone())))
    }

    fn gather(&self, rows: &[(Weights, usize)]) -> Matrix {
        let gathered = rows.iter().map(|(weights, row)| weights.matrix.storage::<Panels>().column(*row));
        self.upload(rows.len(), rows[0].0.inputs(), gathered.collect::<Vec<_>>().concat())
    }

    fn slice_rows(&self, x: &Matrix, rows: Range<usize>) -> Matrix {
        self.upload(rows.len(), x.columns, numbers(x)[rows.start * x.columns..rows.end * x.columns].to_vec())
    }

    fn concat_rows(&self, parts: &[Matrix]) -> Matrix {
        let rows = parts.iter().map(|part| part.rows).sum();
        let mut stacked = Vec::with_capacity(rows * parts[0].columns);
        parts.iter().for_each(|part| stacked.extend_from_slice(&numbers(part)));
        self.upload(rows, parts[0].columns, stacked)
    }

    fn append_rows(&self, x: &Matrix, added: &Matrix) -> Matrix {
        append_in_place(x, added).unwrap_or_else(|| self.concat_rows(&[x.clone(), added.clone()]))
    }

    fn overwrite(&self, target: Matrix, region: Region, source: &Matrix) -> Matrix {
        let Matrix { rows, columns, .. } = target;
        let mut y = into_numbers(target);
        for head in 0..region.heads {
            for position in 0..region.positions {
                let to = region.target_start + region.target_strides.offset(head, position);
                let from = region.source_start + region.source_strides.offset(head, position);
                y[to..][..region.width].copy_from_slice(&numbers(source)[from..][..region.width]);
            }
        }
        self.upload(rows, columns, y)
    }

    fn activate(&self, x: &Matrix, activation: Activation) -> Matrix {
        let mut y = numbers(x).to_vec();
        vectors::activate(&mut y, activation);
        self.upload(x.rows, x.columns, y)
    }

    fn linear(&self, x: &Matrix, weights: &Weights, bias: Option<&Matrix>, activation: Activation) -> Matrix {
        let outputs = weights.outputs();
        let mut y = vec![0.0; x.rows * outputs];
        let panels = weights.matrix.storage::<Panels>().first_columns(outputs);
        let bias = bias.map(numbers);
        matmul::linear(numbers(x).view(), panels, bias.as_deref().unwrap_or(&[]), activation, &mut y);
        self.upload(x.rows, outputs, y)
    }

    fn layer_norm(&self, x: &Matrix, gain: &Matrix, bias: &Matrix, epsilon: f32) -> Matrix {
        let mut y = numbers(x).to_vec();
        for row in y.chunks_exact_mut(x.columns) {
            rows::layer_norm(row, &numbers(gain), &numbers(bias), epsilon);
        }
        self.upload(x.rows, x.columns, y)
    }

    fn rms_norm(&self, x: &Matrix, gain: &Matrix, epsilon: f32) -> Matrix {
        let mut y = numbers(x).to_vec();
        y.chunks_exact_mut(x.columns).for_each(|row| rows::rms_norm(row, &numbers(gain), epsilon));
        self.upload(x.rows, x.columns, y)
    }

    fn apply_rope(&self, x: &Heads, cos_sin: &Matrix) -> Heads {
        let mut y = numbers(&x.matrix).to_vec();
        for (index, vector) in y.chunks_exact_mut(x.d_head).enumerate() {
            rows::apply_rope(vector, numbers(cos_sin).row(index / x.count));
        }
        self.upload(x.tokens(), x.matrix.columns, y).split_heads(x.count)
    }

    fn combine(&self, a: &Matrix, operation: Combine, b: &Matrix) -> Matrix {
        let mut y = numbers(a).to_vec();
        for part in y.chunks_exact_mut(b.rows * b.columns) {
            match operation {
                Combine::Add => vectors::add(part, &numbers(b)),
                Combine::Multiply => vectors::multiply(part, &numbers(b)),
            }
        }
        self.upload(a.rows, a.columns, y)
    }

    fn scores(&self, q: &Heads, k: &Heads, scale: f32) -> Matrix {
        self.upload(q.count * q.tokens(), k.tokens(), attention::scores(q, k, scale, &Mask::None, |_, _| {}))
    }

    fn softmax(&self, scores: Matrix, queries: usize, mask: &Mask, bias: Option<&Matrix>) -> Matrix {
        let Matrix { rows, columns: keys, .. } = scores;
        let mut weights = into_numbers(scores);
        Softmax { queries, keys, mask, bias }.apply(0, &mut weights);
        self.upload(rows, keys, weights)
    }

    fn pattern(&self, q: &Heads, k: &Heads, scale: f32, mask: &Mask, bias: Option<&Matrix>) -> Matrix {
        let softmax = Softmax { queries: q.tokens(), keys: k.tokens(), mask, bias };
        let weights = attention::scores(q, k, scale, mask, |first_row, band| softmax.apply(first_row, band));
        self.upload(q.count * q.tokens(), k.tokens(), weights)
    }

    fn weighted_sum(&self, weights: &Matrix, queries: usize, v: &Heads) -> Matrix {
        self.upload(queries, weights.rows / queries * v.d_head, attention::weighted_sum(weights, queries, v))
    }
}
