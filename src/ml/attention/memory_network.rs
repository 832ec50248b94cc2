//! An end-to-end memory network (Sukhbaatar et al., 2015), with adjacent tying: a hop's values are the next one's keys.

use crate::base::tensor::Tensor;
use crate::ml::backend::{Backend, Mask, Matrix};

/// A bag of words, by their ids.
pub type Sentence = Vec<usize>;

pub struct MemoryNetwork {
    /// `[hops + 1, words, d]`
    pub words: Tensor,
    /// `[hops + 1, slots, d]`: how long ago a sentence was.
    pub ages: Tensor,
}

/// Several stories run side by side as heads. Slot 0 holds a story's latest sentence.
pub struct Hop {
    /// `[1, stories * d]`
    pub query: Matrix,
    /// `[slots, stories * d]`
    pub keys: Matrix,
    /// `[stories, slots]`
    pub scores: Matrix,
    pub weights: Matrix,
}

impl MemoryNetwork {
    /// The sum of some words' vectors in one table, and of an age's.
    fn embed(&self, table: usize, words: &[usize], age: Option<usize>) -> impl Iterator<Item = f32> {
        let width = self.words.columns();
        let vectors = self.words.slice(table);
        let ages = self.ages.slice(table);
        (0..width).map(move |at| {
            words.iter().map(|word| vectors[word * width + at]).sum::<f32>()
                + age.map_or(0.0, |age| ages[age * width + at])
        })
    }

    /// Each story is its sentences and its question. Gives every hop, and each story's answer: `[stories, words]`.
    pub fn answer(
        &self,
        backend: &dyn Backend,
        stories: &[(&[Sentence], &Sentence)],
        uses_ages: bool,
    ) -> (Vec<Hop>, Matrix) {
        let count = stories.len();
        let tables = self.ages.rows();
        let slots = self.ages.shape()[1];
        let width = self.words.columns();
        let memory = |table: usize| {
            let slot = |age: usize| {
                stories.iter().flat_map(move |(sentences, _)| {
                    self.embed(
                        table,
                        sentences.iter().rev().nth(age).map_or(&[], |words| words),
                        uses_ages.then_some(age),
                    )
                })
            };
            backend.upload(slots, count * width, (0..slots).flat_map(slot).collect())
        };
        let empty_slots = backend.upload_tensor(&Tensor::from_fn(count, slots, |story, age| {
            if age < stories[story].0.len() { 0.0 } else { -1e30 }
        }));

        let mut u = backend.upload(
            1,
            count * width,
            stories.iter().flat_map(|(_, question)| self.embed(0, question, None)).collect(),
        );
        let mut keys = memory(0);
        let mut hops = Vec::new();
        for table in 1..tables {
            let values = memory(table);
            let score = || backend.scores(&u.clone().heads(count), &keys.clone().heads(count), 1.0);
            let scores = score();
            let weights = backend.softmax(score(), 1, &Mask::None, Some(&empty_slots));
            let next = backend.add(&u, &backend.weighted_sum(&weights, 1, &values.clone().heads(count)));
            hops.push(Hop { query: u, keys, scores, weights });
            (u, keys) = (next, values);
        }
        let vocabulary = backend.upload(self.words.shape()[1], width, self.words.slice(tables - 1).to_vec());
        let logits = backend.scores(&u.reshaped(count, width).heads(1), &vocabulary.heads(1), 1.0);
        (hops, backend.softmax(logits, count, &Mask::None, None))
    }
}
