//! From token ids to the residual stream that enters the first block.

use std::rc::Rc;

use super::norm::Norm;
use crate::ml::backend::{Backend, Matrix};
use crate::ml::checkpoint::{EmbeddingTable, Lookup};
use crate::ml::preprocess::text::Encoding;

pub struct Embeddings {
    pub tokens: Rc<EmbeddingTable>,
    /// Gemma multiplies each token's embedding by `√d_model`.
    pub scale: Option<f32>,
    /// A learned vector for each position. A model with RoPE or a position bias has none.
    pub positions: Option<Rc<EmbeddingTable>>,
    /// BERT's token types, which say which text of a pair a token is in.
    pub token_types: Option<Rc<EmbeddingTable>>,
    /// RoBERTa gives its padding token the position of this number, and counts the other tokens from the next.
    pub padding_id: Option<usize>,
    pub norm: Option<Norm>,
}

impl Embeddings {
    pub fn new(tokens: &Rc<EmbeddingTable>, positions: Option<Rc<EmbeddingTable>>) -> Self {
        Self { tokens: tokens.clone(), scale: None, positions, token_types: None, padding_id: None, norm: None }
    }

    /// How many tokens the position embeddings have room for.
    pub fn max_tokens(&self) -> usize {
        let unused = self.padding_id.map_or(0, |id| id.saturating_add(1));
        self.positions.as_ref().map_or(usize::MAX, |positions| positions.rows.saturating_sub(unused))
    }

    /// The row of each table that each token needs. They are listed first so that those rows alone can be downloaded.
    pub fn lookups(&self, encoding: &Encoding, first_position: usize) -> Vec<Lookup<'_>> {
        let ids: Vec<usize> = encoding.tokens.iter().map(|token| token.id as usize).collect();
        let positions = self.position_ids(&ids, first_position);
        let mut lookups = vec![Lookup { table: &self.tokens, rows: ids }];
        if let Some(table) = &self.token_types {
            let rows = encoding.token_type_ids.iter().map(|&token_type| (token_type as usize).min(table.rows - 1));
            lookups.push(Lookup { table, rows: rows.collect() });
        }
        if let Some(table) = &self.positions {
            lookups.push(Lookup { table, rows: positions });
        }
        lookups
    }

    /// `[tokens, d_model]`: for each token, the sum of its rows of the tables.
    pub fn forward(&self, backend: &dyn Backend, lookups: &[Lookup]) -> Matrix {
        let sum = self.terms(backend, lookups).into_iter().reduce(|sum, term| backend.add(&sum, &term));
        Norm::forward_if_any(self.norm.as_ref(), backend, sum.expect("there is a table of tokens"))
    }

    /// The terms of that sum, one for each lookup.
    pub fn terms(&self, backend: &dyn Backend, lookups: &[Lookup]) -> Vec<Matrix> {
        let mut terms: Vec<Matrix> = lookups.iter().map(|lookup| lookup.gather(backend)).collect();
        if let Some(scale) = self.scale {
            let d_model = self.tokens.d_model;
            terms[0] = backend.multiply(&terms[0], &backend.upload(1, d_model, vec![scale; d_model]));
        }
        terms
    }

    fn position_ids(&self, ids: &[usize], first_position: usize) -> Vec<usize> {
        let mut next = first_position + self.padding_id.map_or(0, |id| id + 1);
        let mut positions = Vec::new();
        for &id in ids {
            if Some(id) == self.padding_id {
                positions.push(id);
            } else {
                positions.push(next);
                next += 1;
            }
        }
        positions
    }
}
