//! A small piece of work for each kernel. Before a kernel is first used, its sample runs on the GPU and on the CPU,
//! which catches a driver that compiles it wrongly.
//!
//! A sample takes each of its shader's branches, on sizes that fill no tile or vector exactly.

use crate::base::tensor::Tensor;
use crate::data::graph::Edges;
use crate::ml::backend::graph::{EdgeList, EdgeScoring};
use crate::ml::backend::image::{BandedMatrix, ConvGeometry, PatchGeometry};
use crate::ml::backend::sequence::ScanInputs;
use crate::ml::backend::{Activation, Backend, Combine, HalfFormat, Heads, Mask, Matrix, Region, Strides, Weights};

const TOKENS: usize = 37;
const HEADS: usize = 2;
const D_HEAD: usize = 21;
const WIDTH: usize = HEADS * D_HEAD;
const PATCHES: PatchGeometry = PatchGeometry { height: 5, width: 7, kernel_size: 3, stride: 2, padding: 1 };

/// Numbers between −1 and 1, which differ for each `seed`.
fn wave(count: usize, seed: usize) -> Vec<f32> {
    (0..count).map(|index| (index as f32 * (0.7 + 0.6 * seed as f32) + 0.3).sin()).collect()
}

fn matrix(backend: &dyn Backend, rows: usize, columns: usize, seed: usize) -> Matrix {
    backend.upload(rows, columns, wave(rows * columns, seed))
}

fn heads(backend: &dyn Backend, count: usize, seed: usize) -> Heads {
    matrix(backend, TOKENS, count * D_HEAD, seed).split_heads(count)
}

/// Numbers between 0 and 1.
fn fractions(backend: &dyn Backend, rows: usize, columns: usize) -> Matrix {
    backend.upload(rows, columns, wave(rows * columns, 5).into_iter().map(f32::abs).collect())
}

/// `[TOKENS, TOKENS]`, with 0 for about a third of the keys and 1 for the rest.
fn visible(backend: &dyn Backend) -> Matrix {
    backend.upload_tensor(&Tensor::from_fn(TOKENS, TOKENS, |query, key| f32::from((query + key) % 3 != 1)))
}

fn scores_of_all_heads(backend: &dyn Backend) -> Matrix {
    matrix(backend, HEADS * TOKENS, TOKENS, 0)
}

fn float32_weights(backend: &dyn Backend, inputs: usize) -> Vec<Weights> {
    vec![backend.upload_weights(WIDTH, inputs, &wave(WIDTH * inputs, 1))]
}

/// The same weights in both 16-bit formats.
fn half_weights(backend: &dyn Backend, inputs: usize) -> Vec<Weights> {
    let values = wave(WIDTH * inputs, 1);
    let float16: Vec<u16> = values.iter().map(|&value| half::f16::from_f32(value).to_bits()).collect();
    let bfloat16: Vec<u16> = values.iter().map(|&value| half::bf16::from_f32(value).to_bits()).collect();
    vec![
        backend.upload_half_weights(WIDTH, inputs, HalfFormat::Float16, &float16),
        backend.upload_half_weights(WIDTH, inputs, HalfFormat::Bfloat16, &bfloat16),
    ]
}

fn linear_layers(backend: &dyn Backend, rows: usize, all_weights: Vec<Weights>) -> Vec<Matrix> {
    let x = matrix(backend, rows, all_weights[0].inputs(), 0);
    let bias = matrix(backend, 1, WIDTH, 2);
    let mut outputs = Vec::new();
    for weights in &all_weights {
        outputs.push(backend.linear(&x, weights, None, Activation::Identity));
        outputs.extend(Activation::ALL.map(|activation| backend.linear(&x, weights, Some(&bias), activation)));
    }
    outputs
}

pub fn linear(backend: &dyn Backend) -> Vec<Matrix> {
    linear_layers(backend, TOKENS, float32_weights(backend, WIDTH))
}

pub fn half_linear(backend: &dyn Backend) -> Vec<Matrix> {
    linear_layers(backend, TOKENS, half_weights(backend, WIDTH))
}

/// A group of four rows and one of a single row, with enough depth for each invocation to take several steps.
const FEW_ROWS: usize = 5;
const FEW_ROWS_DEPTH: usize = 131;

pub fn linear_few_rows(backend: &dyn Backend) -> Vec<Matrix> {
    linear_layers(backend, FEW_ROWS, float32_weights(backend, FEW_ROWS_DEPTH))
}

pub fn half_linear_few_rows(backend: &dyn Backend) -> Vec<Matrix> {
    linear_layers(backend, FEW_ROWS, half_weights(backend, FEW_ROWS_DEPTH))
}

pub fn widen(backend: &dyn Backend) -> Vec<Matrix> {
    half_weights(backend, WIDTH).into_iter().map(|table| backend.gather(&[(table.clone(), 5), (table, 2)])).collect()
}

pub fn activate(backend: &dyn Backend) -> Vec<Matrix> {
    // Some drivers go wrong only on large arguments.
    let x = backend.upload(1, 81, (-40..=40).map(|step: i32| (step * step.abs()) as f32 / 16.0).collect());
    Activation::ALL.map(|activation| backend.activate(&x, activation)).into()
}

pub fn combine(backend: &dyn Backend) -> Vec<Matrix> {
    let a = matrix(backend, TOKENS, WIDTH, 0);
    let sum = backend.combine(&a, Combine::Add, &matrix(backend, TOKENS, WIDTH, 1));
    vec![sum, backend.combine(&a, Combine::Multiply, &matrix(backend, 1, WIDTH, 2))]
}

pub fn layer_norm(backend: &dyn Backend) -> Vec<Matrix> {
    // A row is longer than a workgroup reads in one step.
    let [x, residual] = [0, 1].map(|seed| matrix(backend, 3, 301, seed));
    let [gain, bias] = [2, 3].map(|seed| matrix(backend, 1, 301, seed));
    vec![
        backend.layer_norm(&x, &gain, &bias, 1e-5),
        backend.layer_norm_of_sum([&x, &residual], &gain, &bias, 1e-5),
        backend.rms_norm(&x, &gain, 1e-5),
    ]
}

pub fn rope(backend: &dyn Backend) -> Vec<Matrix> {
    vec![backend.apply_rope(&heads(backend, HEADS, 0), &matrix(backend, TOKENS, 10, 1)).matrix]
}

pub fn overwrite(backend: &dyn Backend) -> Vec<Matrix> {
    let region = Region {
        heads: HEADS,
        positions: 3,
        width: 7,
        target_start: WIDTH + 1,
        target_strides: Strides { head: D_HEAD, position: WIDTH },
        source_start: 2,
        source_strides: Strides { head: 21, position: 7 },
    };
    vec![backend.overwrite(matrix(backend, 5, WIDTH, 0), region, &matrix(backend, 2, WIDTH, 1))]
}

pub fn scores(backend: &dyn Backend) -> Vec<Matrix> {
    [1, HEADS].map(|kv_heads| backend.scores(&heads(backend, HEADS, 0), &heads(backend, kv_heads, 1), 0.3)).into()
}

pub fn softmax(backend: &dyn Backend) -> Vec<Matrix> {
    let bias = matrix(backend, HEADS * TOKENS, TOKENS, 1);
    vec![
        backend.softmax(matrix(backend, 2, 301, 0), 2, &Mask::None, None),
        backend.softmax(scores_of_all_heads(backend), TOKENS, &Mask::Causal { offset: -1 }, None),
        backend.softmax(scores_of_all_heads(backend), TOKENS, &Mask::Table(visible(backend)), Some(&bias)),
    ]
}

pub fn weighted_sum(backend: &dyn Backend) -> Vec<Matrix> {
    let weights = scores_of_all_heads(backend);
    [1, HEADS].map(|kv_heads| backend.weighted_sum(&weights, TOKENS, &heads(backend, kv_heads, 1))).into()
}

pub fn keep_top_k(backend: &dyn Backend) -> Vec<Matrix> {
    vec![backend.keep_top_k(&scores_of_all_heads(backend), &visible(backend), 5)]
}

pub fn normalise_rows(backend: &dyn Backend) -> Vec<Matrix> {
    vec![backend.normalise_rows(&fractions(backend, HEADS * TOKENS, TOKENS), &visible(backend), 1e-6)]
}

pub fn lower_triangle(backend: &dyn Backend) -> Vec<Matrix> {
    [-1, 2].map(|offset| backend.lower_triangle(&scores_of_all_heads(backend), TOKENS, offset)).into()
}

pub fn gated_scores(backend: &dyn Backend) -> Vec<Matrix> {
    let [q, k] = [0, 1].map(|seed| matrix(backend, TOKENS, D_HEAD, seed));
    vec![backend.gated_scores(&q, &k, &fractions(backend, TOKENS, D_HEAD))]
}

pub fn solve_lower(backend: &dyn Backend) -> Vec<Matrix> {
    vec![backend.solve_lower(&matrix(backend, 6, 6, 0), &matrix(backend, 6, D_HEAD, 1))]
}

pub fn scan(backend: &dyn Backend) -> Vec<Matrix> {
    let state = matrix(backend, D_HEAD, WIDTH, 3);
    let plain = ScanInputs {
        q: heads(backend, HEADS, 0),
        k: heads(backend, 1, 1),
        v: heads(backend, 1, 2),
        gates: None,
        betas: None,
    };
    let plain_result = backend.scan(&state, &plain);
    // A small β keeps the delta rule from magnifying rounding errors.
    let betas = backend.upload(TOKENS, 1, vec![0.1; TOKENS]);
    let gated = ScanInputs { gates: Some(fractions(backend, TOKENS, D_HEAD)), betas: Some(betas), ..plain };
    [plain_result, backend.scan(&state, &gated)].into_iter().flat_map(|result| [result.state, result.outputs]).collect()
}

/// A graph on `TOKENS` nodes, whose nodes have from no incoming edges to three.
fn edges(backend: &dyn Backend) -> EdgeList {
    let nodes = TOKENS as u32;
    let incoming = |target: u32| (0..target % 4).map(move |step| [(target + 5 * step) % nodes, target]);
    EdgeList::upload(backend, &Edges::new(TOKENS, (0..nodes).flat_map(incoming)))
}

pub fn edge_scores(backend: &dyn Backend) -> Vec<Matrix> {
    let edges = edges(backend);
    let [q, k] = [0, 1].map(|seed| heads(backend, HEADS, seed));
    let a = matrix(backend, 2, WIDTH, 2);
    let scorings = [EdgeScoring::Dot(0.3), EdgeScoring::Gat(&a), EdgeScoring::Gatv2(&a)];
    scorings.map(|scoring| backend.edge_scores(&edges, &q, &k, scoring)).into()
}

pub fn edge_softmax(backend: &dyn Backend) -> Vec<Matrix> {
    let edges = edges(backend);
    vec![backend.edge_softmax(&edges, &matrix(backend, edges.num_edges(), HEADS, 0))]
}

pub fn edge_sum(backend: &dyn Backend) -> Vec<Matrix> {
    let edges = edges(backend);
    vec![backend.edge_sum(&edges, &matrix(backend, edges.num_edges(), HEADS, 0), &heads(backend, HEADS, 1))]
}

pub fn banded_sum(backend: &dyn Backend) -> Vec<Matrix> {
    let first_keys = backend.upload(3, 1, vec![0.0, 1.0, 2.0]);
    let banded = BandedMatrix { weights: matrix(backend, 3, 5, 0), first_keys, keys: 7 };
    [1, 6].map(|inner| backend.banded_sum(&banded, &matrix(backend, 2, 7 * inner, 1), inner)).into()
}

pub fn unfold(backend: &dyn Backend) -> Vec<Matrix> {
    vec![backend.unfold(&matrix(backend, PATCHES.height * PATCHES.width, 5, 0), PATCHES, 1..11)]
}

pub fn max_pool(backend: &dyn Backend) -> Vec<Matrix> {
    vec![backend.max_pool(&matrix(backend, PATCHES.height * PATCHES.width, 5, 0), PATCHES)]
}

pub fn convolve(backend: &dyn Backend) -> Vec<Matrix> {
    let image = matrix(backend, 2, 9 * 13, 0);
    let kernel = matrix(backend, 3, 2 * 3 * 3, 1);
    let window = |step| ConvGeometry { height: 9, width: 13, kernel_size: 3, stride: step, dilation: step };
    [1, 2].map(|step| backend.conv2d(&image, &kernel, window(step))).into()
}
