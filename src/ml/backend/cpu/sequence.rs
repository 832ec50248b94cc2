//! Twins of `shaders/lower_triangle.wgsl`, `gated_scores.wgsl`, `solve_lower.wgsl` and `scan.wgsl`.

use simd::vectors::{add_scaled, dot, multiply, scale};

use super::{Cpu, one_head, values, whole};
use crate::ml::backend::sequence::{Scanned, SequenceKernels, Steps};
use crate::ml::backend::{Backend, Matrix};

impl SequenceKernels for Cpu {
    fn lower_triangle(&self, scores: &Matrix, queries: usize, offset: i32) -> Matrix {
        let mut kept = values(scores).to_vec();
        for (index, row) in kept.chunks_exact_mut(scores.columns).enumerate() {
            let visible = ((index % queries) as i32 + offset + 1).clamp(0, scores.columns as i32);
            row[visible as usize..].fill(0.0);
        }
        self.upload(scores.rows, scores.columns, kept)
    }

    fn gated_scores(&self, q: &Matrix, k: &Matrix, gates: &Matrix) -> Matrix {
        let mut scores = vec![0.0; q.rows * q.rows];
        for (query, row) in scores.chunks_exact_mut(q.rows).enumerate() {
            let mut faded = whole(q).row(query).to_vec();
            for key in (0..=query).rev() {
                row[key] = dot(&faded, whole(k).row(key));
                multiply(&mut faded, whole(gates).row(key));
            }
        }
        self.upload(q.rows, q.rows, scores)
    }

    fn solve_lower(&self, lower: &Matrix, right: &Matrix) -> Matrix {
        let columns = right.columns;
        let mut solved = values(right).to_vec();
        for row in 1..right.rows {
            let (earlier, rest) = solved.split_at_mut(row * columns);
            for (known, &coefficient) in earlier.chunks_exact(columns).zip(whole(lower).row(row)) {
                add_scaled(&mut rest[..columns], -coefficient, known);
            }
        }
        self.upload(right.rows, columns, solved)
    }

    fn scan(&self, state: &Matrix, Steps { q, k, v, gates, rates }: &Steps) -> Scanned {
        let columns = state.columns;
        let dv = v.width;
        let mut s = values(state).to_vec();
        let mut outputs = vec![0.0; q.tokens() * columns];
        let mut u = vec![0.0; dv];
        for (token, output) in outputs.chunks_exact_mut(columns).enumerate() {
            if let Some(gates) = gates {
                for (row, &gate) in s.chunks_exact_mut(columns).zip(whole(gates).row(token)) {
                    scale(row, gate);
                }
            }
            for (head, output) in output.chunks_exact_mut(dv).enumerate() {
                let group = head / (q.count / k.count);
                let own = head * dv..(head + 1) * dv;
                let query = one_head(q, head).row(token);
                let key = one_head(k, group).row(token);
                u.copy_from_slice(one_head(v, group).row(token));
                if let Some(rates) = rates {
                    s.chunks_exact(columns).zip(key).for_each(|(row, k)| add_scaled(&mut u, -k, &row[own.clone()]));
                    scale(&mut u, values(rates)[token]);
                }
                for ((row, &k), &q) in s.chunks_exact_mut(columns).zip(key).zip(query) {
                    add_scaled(&mut row[own.clone()], k, &u);
                    add_scaled(output, q, &row[own.clone()]);
                }
            }
        }
        Scanned { state: self.upload(state.rows, columns, s), outputs: self.upload(q.tokens(), columns, outputs) }
    }
}
