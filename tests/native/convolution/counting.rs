//! The CPU backend, counting its work so that a test need not time it.

use std::cell::Cell;
use std::ops::Range;

use async_trait::async_trait;
use attention_atlas::data::backend::BackendKind;
use attention_atlas::ml::backend::cpu::Cpu;
use attention_atlas::ml::backend::graph::{EdgeList, EdgeScoring, GraphKernels};
use attention_atlas::ml::backend::image::{BandedMatrix, ConvGeometry, ImageKernels, PatchGeometry};
use attention_atlas::ml::backend::rules::RuleKernels;
use attention_atlas::ml::backend::sequence::{LinearAttentionKernels, ScanInputs, ScanOutputs};
use attention_atlas::ml::backend::{Activation, Backend, Combine, HalfFormat, Heads, Mask, Matrix, Readback, Weights};

#[derive(Default)]
pub struct CountingCpu(Cell<usize>);

impl CountingCpu {
    /// The number of products in all matrix multiplications so far, plus the count of numbers uploaded.
    pub fn work(&self) -> usize {
        self.0.get()
    }
}

/// Passes each method to `Cpu`. An expression after `=>` is the work for each number of its result.
macro_rules! forward {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty $(=> $work:expr)?;)*) => {$(
        fn $name(&self, $($argument: $kind),*) -> $result {
            let result = Cpu.$name($($argument),*);
            $(self.0.set(self.0.get() + result.rows * result.columns * $work);)?
            result
        }
    )*};
}

#[async_trait(?Send)]
impl Backend for CountingCpu {
    forward! {
        kind() -> BackendKind;
        has_failed() -> bool;
        upload(rows: usize, columns: usize, values: Vec<f32>) -> Matrix => 1;
        upload_weights(outputs: usize, inputs: usize, values: &[f32]) -> Weights;
        upload_half_weights(outputs: usize, inputs: usize, format: HalfFormat, halves: &[u16]) -> Weights;
        gather(rows: &[(Weights, usize)]) -> Matrix;
        slice_rows(x: &Matrix, rows: Range<usize>) -> Matrix;
        to_cpu(matrix: &Matrix) -> Readback<'_>;
        append_rows(x: &Matrix, added: &Matrix) -> Matrix;
        concat_rows(parts: &[Matrix]) -> Matrix;
        overwrite(target: Matrix, region: attention_atlas::ml::backend::Region, source: &Matrix) -> Matrix;
        activate(x: &Matrix, activation: Activation) -> Matrix;
        linear(x: &Matrix, weights: &Weights, bias: Option<&Matrix>, activation: Activation) -> Matrix => x.columns;
        layer_norm(x: &Matrix, gain: &Matrix, bias: &Matrix, epsilon: f32) -> Matrix;
        rms_norm(x: &Matrix, gain: &Matrix, epsilon: f32) -> Matrix;
        apply_rope(x: &Heads, turns: &Matrix) -> Heads;
        combine(a: &Matrix, operation: Combine, b: &Matrix) -> Matrix;
        scores(q: &Heads, k: &Heads, scale: f32) -> Matrix => q.d_head;
        softmax(scores: Matrix, queries: usize, mask: &Mask, bias: Option<&Matrix>) -> Matrix;
        weighted_sum(weights: &Matrix, queries: usize, v: &Heads) -> Matrix => v.tokens();
    }
}

impl ImageKernels for CountingCpu {
    forward! {
        banded_sum(banded: &BandedMatrix, x: &Matrix, inner: usize) -> Matrix => banded.weights.columns;
        unfold(image: &Matrix, patches: PatchGeometry, places: Range<usize>) -> Matrix;
        max_pool(image: &Matrix, patches: PatchGeometry) -> Matrix;
        conv2d(image: &Matrix, kernel: &Matrix, window: ConvGeometry) -> Matrix => kernel.columns;
    }
}

impl GraphKernels for CountingCpu {
    forward! {
        edge_scores(edges: &EdgeList, q: &Heads, k: &Heads, scoring: EdgeScoring) -> Matrix;
        edge_softmax(edges: &EdgeList, scores: &Matrix) -> Matrix;
        edge_sum(edges: &EdgeList, weights: &Matrix, v: &Heads) -> Matrix;
    }
}

impl RuleKernels for CountingCpu {
    forward! {
        keep_top_k(scores: &Matrix, visible: &Matrix, k: usize) -> Matrix;
        normalise_rows(x: &Matrix, visible: &Matrix, epsilon: f32) -> Matrix;
    }
}

impl LinearAttentionKernels for CountingCpu {
    forward! {
        lower_triangle(scores: &Matrix, queries: usize, offset: i32) -> Matrix;
        gated_scores(q: &Matrix, k: &Matrix, gates: &Matrix) -> Matrix;
        solve_lower(lower: &Matrix, right: &Matrix) -> Matrix;
        scan(state: &Matrix, steps: &ScanInputs) -> ScanOutputs;
    }
}
