//! The linear attention kernels on the CPU. Each computes the same as the file of its name in `shaders/`.

use simd::vectors::{add_scaled, dot, multiply, scale};

use super::attention::keys_in_reach;
use super::{Cpu, numbers};
use crate::ml::backend::sequence::{LinearAttentionKernels, ScanInputs, ScanOutputs};
use crate::ml::backend::{Backend, Mask, Matrix};

impl LinearAttentionKernels for Cpu {
    fn lower_triangle(&self, scores: &Matrix, queries: usize, offset: i32) -> Matrix {
        let mut masked = numbers(scores).to_vec();
        for (index, row) in masked.chunks_exact_mut(scores.columns).enumerate() {
            row[keys_in_reach(&Mask::Causal { offset }, index % queries, scores.columns)..].fill(0.0);
        }
        self.upload(scores.rows, scores.columns, masked)
    }

    fn gated_scores(&self, q: &Matrix, k: &Matrix, gates: &Matrix) -> Matrix {
        let mut scores = vec![0.0; q.rows * q.rows];
        for (query, row) in scores.chunks_exact_mut(q.rows).enumerate() {
            // Going back from the query, each key has one more gate between them.
            let mut decayed_query = numbers(q).row(query).to_vec();
            for key in (0..=query).rev() {
                row[key] = dot(&decayed_query, numbers(k).row(key));
                multiply(&mut decayed_query, numbers(gates).row(key));
            }
        }
        self.upload(q.rows, q.rows, scores)
    }

    fn solve_lower(&self, lower: &Matrix, right: &Matrix) -> Matrix {
        let columns = right.columns;
        let mut solved = numbers(right).to_vec();
        // Forward substitution: each row subtracts its multiples of the rows that are already solved.
        for row in 1..right.rows {
            let (earlier, rest) = solved.split_at_mut(row * columns);
            for (earlier_row, &coefficient) in earlier.chunks_exact(columns).zip(numbers(lower).row(row)) {
                add_scaled(&mut rest[..columns], -coefficient, earlier_row);
            }
        }
        self.upload(right.rows, columns, solved)
    }

    fn scan(&self, initial_state: &Matrix, ScanInputs { q, k, v, gates, betas }: &ScanInputs) -> ScanOutputs {
        let columns = initial_state.columns;
        let dv = v.d_head;
        let mut state = numbers(initial_state).to_vec(); // [dk, heads * dv]
        let mut outputs = vec![0.0; q.tokens() * columns];
        let [queries, keys, values] = [q, k, v].map(|heads| numbers(&heads.matrix));
        let mut update = vec![0.0; dv];
        for (token, token_output) in outputs.chunks_exact_mut(columns).enumerate() {
            // S ← diag(g) S
            if let Some(gates) = gates {
                for (state_row, &gate) in state.chunks_exact_mut(columns).zip(numbers(gates).row(token)) {
                    scale(state_row, gate);
                }
            }
            for (head, head_output) in token_output.chunks_exact_mut(dv).enumerate() {
                let kv_head = head / (q.count / k.count);
                let head_columns = head * dv..(head + 1) * dv;
                let query = queries.head(q, head).row(token);
                let key = keys.head(k, kv_head).row(token);

                // u = v, or β (v − k S) under the delta rule.
                update.copy_from_slice(values.head(v, kv_head).row(token));
                if let Some(betas) = betas {
                    for (state_row, &k_i) in state.chunks_exact(columns).zip(key) {
                        add_scaled(&mut update, -k_i, &state_row[head_columns.clone()]);
                    }
                    scale(&mut update, numbers(betas)[token]);
                }

                // S ← S + kᵀu and o = q S, a row of S at a time.
                for ((state_row, &k_i), &q_i) in state.chunks_exact_mut(columns).zip(key).zip(query) {
                    let head_row = &mut state_row[head_columns.clone()];
                    add_scaled(head_row, k_i, &update);
                    add_scaled(head_output, q_i, head_row);
                }
            }
        }
        ScanOutputs {
            state: self.upload(initial_state.rows, columns, state),
            outputs: self.upload(q.tokens(), columns, outputs),
        }
    }
}
