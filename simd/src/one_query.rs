//! Attention for a single query, as in generation. Packing the whole KV cache for a matrix product would cost more than
//! the product, so these read it once, in order. They sum in the same order as `matmul`, so a token gets the very same
//! numbers alone as among others.
//!
//! There are `h` query heads and `g` KV heads of dimension `d`, and `m` keys.

use std::ops::Range;

use wide::f32x4;

use crate::lanes::{load, multiply_add, pieces, update_with};
use crate::matmul::DEPTH_PER_PART;
use crate::vectors::add;
use crate::view::MatrixView;

/// Keys are taken in blocks, which stay in the L1 cache while each head reads them.
const KEYS_PER_BLOCK: usize = 36;
/// This many keys are scored at once, in a register each.
const KEYS_PER_TILE: usize = 6;
/// This many dimensions of a head are summed at once, in eight registers.
const DIMENSIONS_PER_SUM: usize = 32;

/// Up to four heads that share a KV head, and so are scored together, one in each lane.
struct HeadGroup {
    heads: Range<usize>,
    kv_head: usize,
    /// Their queries, dimension by dimension.
    queries: Vec<[f32; 4]>,
}

/// Adds `scale · q Kᵀ` for each head to `scores`, which is `[h, m]`. `query` is `[h, d]`, and `keys` `[m, g * d]`.
pub fn scores(query: MatrixView, keys: MatrixView, scale: f32, scores: &mut [f32]) {
    let d_head = query.columns;
    let mut groups = Vec::new();
    for (kv_head, sharing) in pieces(0..query.rows, query.rows * d_head / keys.columns).enumerate() {
        for heads in pieces(sharing, 4) {
            let mut queries = vec![[0.0; 4]; d_head];
            query.interleave(heads.start, &mut queries);
            groups.push(HeadGroup { heads, kv_head, queries });
        }
    }
    for block in pieces(0..keys.rows, KEYS_PER_BLOCK) {
        prefetch(keys.slice_rows(block.clone()));
        for tile in pieces(block, KEYS_PER_TILE) {
            // Past the last key, that key is repeated, and its scores are not stored.
            let tile_keys = std::array::from_fn(|offset| keys.row((tile.start + offset).min(tile.end - 1)));
            for HeadGroup { heads, kv_head, queries } in &groups {
                for part in pieces(0..d_head, DEPTH_PER_PART) {
                    let dots = dot_products(&tile_keys, kv_head * d_head + part.start, &queries[part]);
                    for (lane, head) in heads.clone().enumerate() {
                        for (score, dot) in scores[head * keys.rows..][tile.clone()].iter_mut().zip(&dots) {
                            *score += dot[lane] * scale;
                        }
                    }
                }
            }
        }
    }
}

/// Each key's dot product with four queries, which meet its columns from `first`.
#[inline(never)]
#[cfg_attr(all(target_arch = "wasm32", feature = "relaxed"), target_feature(enable = "relaxed-simd"))]
fn dot_products(keys: &[&[f32]; KEYS_PER_TILE], first: usize, queries: &[[f32; 4]]) -> [[f32; 4]; KEYS_PER_TILE] {
    let mut keys = *keys;
    for key in &mut keys {
        *key = &key[first..][..queries.len()];
    }
    let mut sums = [f32x4::ZERO; KEYS_PER_TILE];
    for (dimension, four) in queries.iter().enumerate() {
        for (sum, key) in sums.iter_mut().zip(keys) {
            *sum = multiply_add::<true>(load(four, 0.0), f32x4::splat(key[dimension]), *sum);
        }
    }
    bytemuck::cast(sums)
}

/// Adds `a V` for each head to `output`: `weights` is `[h, m]`, `values` is `[m, g * d]`, and `output` is `[h, d]`.
pub fn weighted_sum(weights: MatrixView, values: MatrixView, output: &mut [f32]) {
    let d_head = output.len() / weights.rows;
    let heads_per_kv_head = output.len() / values.columns;
    for part in pieces(0..values.rows, DEPTH_PER_PART) {
        let mut part_sums = vec![0.0; output.len()];
        for keys in pieces(part, KEYS_PER_BLOCK) {
            let block = values.slice_rows(keys.clone());
            prefetch(block);
            for (head, head_sums) in part_sums.chunks_exact_mut(d_head).enumerate() {
                let first_columns = (head / heads_per_kv_head * d_head..).step_by(DIMENSIONS_PER_SUM);
                for (first, sums) in first_columns.zip(head_sums.chunks_mut(DIMENSIONS_PER_SUM)) {
                    let columns = block.slice_columns(first..first + sums.len());
                    add_weighted_rows(sums, &weights.row(head)[keys.clone()], columns);
                }
            }
        }
        add(output, &part_sums);
    }
}

#[inline(never)]
#[cfg_attr(all(target_arch = "wasm32", feature = "relaxed"), target_feature(enable = "relaxed-simd"))]
fn add_weighted_rows(totals: &mut [f32], weights: &[f32], values: MatrixView) {
    let Some(totals) = totals.first_chunk_mut::<DIMENSIONS_PER_SUM>() else {
        // The head's last dimensions are too few to fill the registers.
        for (key, &weight) in weights.iter().enumerate() {
            update_with(totals, values.row(key), |sum, four| multiply_add::<true>(f32x4::splat(weight), four, sum));
        }
        return;
    };
    let mut sums: [f32x4; DIMENSIONS_PER_SUM / 4] = bytemuck::cast(*totals);
    for (key, &weight) in weights.iter().enumerate() {
        let (value, _) = values.values[key * values.row_stride..][..DIMENSIONS_PER_SUM].as_chunks::<4>();
        for (sum, four) in sums.iter_mut().zip(value) {
            *sum = multiply_add::<true>(f32x4::splat(weight), load(four, 0.0), *sum);
        }
    }
    *totals = bytemuck::cast(sums);
}

/// Reads one number of each cache line. Memory delivers a block far faster in this order than in the heads' order.
fn prefetch(block: MatrixView) {
    let (lines, _) = block.values[..block.rows * block.columns].as_chunks::<16>();
    std::hint::black_box(lines.iter().fold(0, |bits, line| bits | line[0].to_bits()));
}
