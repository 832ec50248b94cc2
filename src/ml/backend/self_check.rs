//! Catches a driver that gives wrong numbers, before anything is drawn from them.

use super::cpu::Cpu;
use super::{Activation, Backend, Mask};
use crate::base::error::Result;
use crate::ensure;

/// Far above rounding, and far below what a reader could see.
const TOLERANCE: f32 = 1e-3;

/// A Transformer block on sizes that fill no tile exactly. Gives its attention weights and two outputs.
async fn sample(backend: &dyn Backend) -> Result<Vec<f32>> {
    let tokens = 37;
    let heads = 3;
    let width = 42;
    let numbers = |count: usize, pace: f32| (0..count).map(|at| (at as f32 * pace).sin()).collect::<Vec<_>>();
    let x = backend.upload(tokens, width, numbers(tokens * width, 0.7));
    let bias = backend.upload(1, width, numbers(width, 1.3));
    let weights = backend.upload_weights(width, width, &numbers(width * width, 2.9));

    let q = backend.linear(&x, &weights, Some(&bias), Activation::GeluErf).split_heads(heads);
    let scores = backend.scores(&q, &x.clone().split_heads(heads), 0.1);
    let attention = backend.softmax(scores, tokens, &Mask::Causal { offset: 0 }, None);
    let attended = backend.weighted_sum(&attention, tokens, &q);
    let normed = backend.layer_norm_of_sum([&x, &attended], &bias, &bias, 1e-5);
    let last = backend.linear(&backend.slice_rows(&normed, tokens - 1..tokens), &weights, None, Activation::GeluTanh);
    let parts = [&attention, &normed, &last].map(|part| backend.download(part));
    Ok(futures::future::try_join_all(parts).await?.concat())
}

pub async fn self_check(backend: &dyn Backend) -> Result<()> {
    let found = sample(backend).await?;
    let expected = sample(&Cpu).await?;
    let is_near = |(found, expected): (&f32, &f32)| (found - expected).abs() <= TOLERANCE * expected.abs().max(1.0);
    ensure!(found.iter().zip(&expected).all(is_near), Backend, "error-gpu-wrong");
    Ok(())
}
