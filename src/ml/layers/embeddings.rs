//! From token ids to the first block's input.

use std::rc::Rc;

use super::Norm;
use crate::ml::backend::{Backend, Matrix};
use crate::ml::checkpoint::{EmbeddingTable, Lookup};
use crate::ml::preprocess::text::Encoding;

pub struct Embeddings {
    pub words: Rc<EmbeddingTable>,
    pub positions: Option<Rc<EmbeddingTable>>,
    /// Which sentence of a pair a token is in.
    pub segments: Option<Rc<EmbeddingTable>>,
    /// RoBERTa gives its padding token the position of this number, and counts the other tokens from the next.
    pub padding_id: Option<usize>,
    pub norm: Option<Norm>,
}

impl Embeddings {
    pub fn new(words: &Rc<EmbeddingTable>, positions: Option<Rc<EmbeddingTable>>) -> Self {
        Self { words: words.clone(), positions, segments: None, padding_id: None, norm: None }
    }

    pub fn max_tokens(&self) -> usize {
        let unused = self.padding_id.map_or(0, |id| id.saturating_add(1));
        self.positions.as_ref().map_or(usize::MAX, |positions| positions.rows.saturating_sub(unused))
    }

    /// For tokens whose first stands at position `first`.
    pub fn lookups(&self, encoding: &Encoding, first: usize) -> Vec<Lookup<'_>> {
        let ids: Vec<usize> = encoding.tokens.iter().map(|token| token.id as usize).collect();
        let mut counter = first + self.padding_id.map_or(0, |id| id + 1)..;
        let places = ids.iter().filter_map(|&id| if Some(id) == self.padding_id { Some(id) } else { counter.next() });
        let positions = self.positions.as_ref().map(|table| Lookup { table, rows: places.collect() });
        let segments = self.segments.as_ref().map(|table| Lookup {
            table,
            rows: encoding.segments.iter().map(|&segment| (segment as usize).min(table.rows - 1)).collect(),
        });
        [Some(Lookup { table: &self.words, rows: ids }), segments, positions].into_iter().flatten().collect()
    }

    /// `[tokens, width]`: the sum of each token's rows.
    pub fn forward(&self, backend: &dyn Backend, lookups: &[Lookup]) -> Matrix {
        let add = |sum, lookup: &Lookup| backend.add(&sum, &lookup.gather(backend));
        let sum = lookups[1..].iter().fold(lookups[0].gather(backend), add);
        self.norm.as_ref().map(|norm| norm.forward(backend, &sum)).unwrap_or(sum)
    }
}
