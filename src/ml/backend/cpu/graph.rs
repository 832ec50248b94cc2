//! The graph kernels on the CPU. They compute the same as `shaders/edge_*.wgsl`.

use std::ops::Range;

use simd::rows;
use simd::vectors::{add_scaled, dot, leaky_dot};

use super::{Cpu, numbers};
use crate::ml::backend::graph::{EdgeList, EdgeScoring, GraphKernels, NEGATIVE_SLOPE};
use crate::ml::backend::{Backend, Heads, Matrix};

/// A long sum is taken in blocks of this many terms, to limit rounding error. The shaders do the same.
const SUM_BLOCK: usize = 128;

/// The indices of each node's incoming edges.
fn incoming_edges(edges: &EdgeList) -> impl Iterator<Item = Range<usize>> {
    let offsets = numbers(&edges.offsets);
    (0..edges.num_nodes()).map(move |node| offsets[node] as usize..offsets[node + 1] as usize)
}

impl GraphKernels for Cpu {
    fn edge_scores(&self, edges: &EdgeList, q: &Heads, k: &Heads, scoring: EdgeScoring) -> Matrix {
        let edge_index = numbers(&edges.edge_index);
        let queries = numbers(&q.matrix);
        let keys = numbers(&k.matrix);
        let mut scores = vec![0.0; edges.num_edges() * q.count];
        for head in 0..q.count {
            for (edge, &[source, target]) in edge_index.as_chunks::<2>().0.iter().enumerate() {
                let query = queries.head(q, head).row(target as usize);
                let key = keys.head(k, head).row(source as usize);
                scores[edge * q.count + head] = match scoring {
                    EdgeScoring::Dot(scale) => scale * dot(query, key),
                    EdgeScoring::Gat(a) => {
                        let a = numbers(a);
                        let score = dot(a.head(q, head).row(0), query) + dot(a.head(q, head).row(1), key);
                        score.max(NEGATIVE_SLOPE * score)
                    }
                    EdgeScoring::Gatv2(a) => leaky_dot(numbers(a).head(q, head).row(0), query, key, NEGATIVE_SLOPE),
                };
            }
        }
        self.upload(edges.num_edges(), q.count, scores)
    }

    fn edge_softmax(&self, edges: &EdgeList, scores: &Matrix) -> Matrix {
        let heads = scores.columns;
        let mut weights = numbers(scores).to_vec();
        let mut row = Vec::new();
        for incoming in incoming_edges(edges) {
            for head in 0..heads {
                row.clear();
                row.extend(incoming.clone().map(|edge| weights[edge * heads + head]));
                rows::softmax(&mut row);
                for (edge, &weight) in incoming.clone().zip(&row) {
                    weights[edge * heads + head] = weight;
                }
            }
        }
        self.upload(scores.rows, heads, weights)
    }

    fn edge_sum(&self, edges: &EdgeList, weights: &Matrix, v: &Heads) -> Matrix {
        let columns = v.matrix.columns;
        let edge_index = numbers(&edges.edge_index);
        let weights = numbers(weights);
        let node_values = numbers(&v.matrix);
        let mut output = vec![0.0; edges.num_nodes() * columns];
        let mut block_sum = vec![0.0; columns];
        for (node_sum, incoming) in output.chunks_exact_mut(columns).zip(incoming_edges(edges)) {
            for block_start in incoming.clone().step_by(SUM_BLOCK) {
                block_sum.fill(0.0);
                for edge in block_start..incoming.end.min(block_start + SUM_BLOCK) {
                    let source = edge_index.row(edge)[0] as usize;
                    let head_sums = block_sum.chunks_exact_mut(v.d_head);
                    let head_values = node_values.row(source).chunks_exact(v.d_head);
                    for ((sum, value), &weight) in head_sums.zip(head_values).zip(weights.row(edge)) {
                        add_scaled(sum, weight, value);
                    }
                }
                add_scaled(node_sum, 1.0, &block_sum);
            }
        }
        self.upload(edges.num_nodes(), columns, output)
    }
}
