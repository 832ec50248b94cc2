//! Twins of `shaders/edge_*.wgsl`.

use std::ops::Range;

use simd::rows;
use simd::vectors::{add_scaled, dot, leaky_dot};

use super::{Cpu, one_head, values, whole};
use crate::ml::backend::graph::{EdgeList, GraphKernels, NEGATIVE_SLOPE, Scoring};
use crate::ml::backend::{Backend, Heads, Matrix};

/// As in `shaders/shared/common.wgsl`.
const SUM_BLOCK: usize = 128;

/// Each node's arriving edges.
fn arrivals(edges: &EdgeList) -> impl Iterator<Item = Range<usize>> {
    values(&edges.starts).windows(2).map(|pair| pair[0] as usize..pair[1] as usize)
}

impl GraphKernels for Cpu {
    fn edge_scores(&self, edges: &EdgeList, q: &Heads, k: &Heads, scoring: Scoring) -> Matrix {
        let mut scores = vec![0.0; edges.edges() * q.count];
        for head in 0..q.count {
            let queries = one_head(q, head);
            let keys = one_head(k, head);
            let part = |attention, row| &whole(attention).row(row)[head * q.width..][..q.width];
            for (edge, &[source, target]) in values(&edges.ends).as_chunks().0.iter().enumerate() {
                let query = queries.row(target as usize);
                let key = keys.row(source as usize);
                scores[edge * q.count + head] = match scoring {
                    Scoring::Dot(scale) => scale * dot(query, key),
                    Scoring::Gat(a) => {
                        let sum = dot(part(a, 0), query) + dot(part(a, 1), key);
                        sum.max(NEGATIVE_SLOPE * sum)
                    }
                    Scoring::Gatv2(a) => leaky_dot(part(a, 0), query, key, NEGATIVE_SLOPE),
                };
            }
        }
        self.upload(edges.edges(), q.count, scores)
    }

    fn edge_softmax(&self, edges: &EdgeList, scores: &Matrix) -> Matrix {
        let heads = scores.columns;
        let mut weights = values(scores).to_vec();
        let mut row = Vec::new();
        for arriving in arrivals(edges) {
            for head in 0..heads {
                row.clear();
                row.extend(arriving.clone().map(|edge| weights[edge * heads + head]));
                rows::softmax(&mut row);
                arriving.clone().zip(&row).for_each(|(edge, &weight)| weights[edge * heads + head] = weight);
            }
        }
        self.upload(scores.rows, heads, weights)
    }

    fn edge_sum(&self, edges: &EdgeList, weights: &Matrix, v: &Heads) -> Matrix {
        let columns = v.matrix.columns;
        let ends = whole(&edges.ends);
        let weights = whole(weights);
        let sent = whole(&v.matrix);
        let mut output = vec![0.0; edges.nodes() * columns];
        let mut part = vec![0.0; columns];
        for (sum, arriving) in output.chunks_exact_mut(columns).zip(arrivals(edges)) {
            for block in arriving.clone().step_by(SUM_BLOCK) {
                part.fill(0.0);
                for edge in block..arriving.end.min(block + SUM_BLOCK) {
                    let messages = sent.row(ends.row(edge)[0] as usize).chunks_exact(v.width);
                    for ((part, message), &weight) in
                        part.chunks_exact_mut(v.width).zip(messages).zip(weights.row(edge))
                    {
                        add_scaled(part, weight, message);
                    }
                }
                add_scaled(sum, 1.0, &part);
            }
        }
        self.upload(edges.nodes(), columns, output)
    }
}
