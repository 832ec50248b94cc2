//! An end-to-end memory network (Sukhbaatar et al., 2015), with adjacent tying: a hop's values are the next one's keys.
//!
//! The stories of a batch run side by side as if they were heads. Memory slot 0 holds a story's latest sentence, so a
//! slot's number is its sentence's age.

use super::blocks::MASK_BIAS;
use crate::base::tensor::Tensor;
use crate::ml::backend::{Backend, Mask, Matrix};

/// A bag of words, by their ids.
pub type Sentence = Vec<usize>;

/// One story and the question that is asked about it.
pub struct MemoryInput<'a> {
    pub sentences: &'a [Sentence],
    pub question: &'a Sentence,
}

/// A trained network's embedding tables. Hop `i` takes its keys from table `i`, and its values from table `i + 1`.
pub struct MemoryNetwork {
    /// `[hops + 1, words, d]`
    pub word_embeddings: Tensor,
    /// The paper's temporal encoding, which tells how long ago a sentence was: `[hops + 1, slots, d]`.
    pub age_embeddings: Tensor,
}

/// The activations of one round of attention over the memory.
pub struct Hop {
    /// `[1, stories * d]`
    pub query: Matrix,
    /// `[slots, stories * d]`
    pub keys: Matrix,
    /// `[stories, slots]`
    pub scores: Matrix,
    /// `[stories, slots]`
    pub weights: Matrix,
}

/// A memory network's answers, with the hops that lead to them.
pub struct MemoryOutput {
    pub hops: Vec<Hop>,
    /// The probability that each word is the answer: `[stories, words]`.
    pub probabilities: Matrix,
}

impl MemoryNetwork {
    /// Answers a batch of questions. Without `uses_ages`, the network cannot tell the order of the sentences.
    pub fn forward(&self, backend: &dyn Backend, stories: &[MemoryInput], uses_ages: bool) -> MemoryOutput {
        let batch = stories.len();
        let tables = self.age_embeddings.rows();
        let d = self.word_embeddings.columns();
        let padding_mask =
            Tensor::from_fn(
                batch,
                self.slots(),
                |story, slot| {
                    if slot < stories[story].sentences.len() { 0.0 } else { MASK_BIAS }
                },
            );
        let padding_mask = backend.upload_tensor(&padding_mask);

        let questions = stories.iter().flat_map(|story| self.embed(0, story.question, None));
        let mut query = backend.upload(1, batch * d, questions.collect());
        let mut keys = self.embed_memory(backend, 0, stories, uses_ages);
        let mut hops = Vec::new();
        for table in 1..tables {
            let values = self.embed_memory(backend, table, stories, uses_ages);
            // The softmax consumes its input, so the scores that are kept are computed apart.
            let compute_scores =
                || backend.scores(&query.clone().split_heads(batch), &keys.clone().split_heads(batch), 1.0);
            let scores = compute_scores();
            let weights = backend.softmax(compute_scores(), 1, &Mask::None, Some(&padding_mask));
            let response = backend.weighted_sum(&weights, 1, &values.clone().split_heads(batch));
            let next_query = backend.add(&query, &response);
            hops.push(Hop { query, keys, scores, weights });
            query = next_query;
            keys = values;
        }

        // The last table of word embeddings also serves as the output projection.
        let words = self.word_embeddings.shape()[1];
        let unembedding = backend.upload(words, d, self.word_embeddings.slice(tables - 1).to_vec());
        let logits = backend.scores(&query.reshaped(batch, d).split_heads(1), &unembedding.split_heads(1), 1.0);
        MemoryOutput { hops, probabilities: backend.softmax(logits, batch, &Mask::None, None) }
    }

    fn slots(&self) -> usize {
        self.age_embeddings.shape()[1]
    }

    /// Every story's sentences in one table's embeddings: `[slots, stories * d]`.
    fn embed_memory(&self, backend: &dyn Backend, table: usize, stories: &[MemoryInput], uses_ages: bool) -> Matrix {
        let mut memory = Vec::new();
        for age in 0..self.slots() {
            for story in stories {
                let words = story.sentences.iter().rev().nth(age).map_or(&[][..], Vec::as_slice);
                memory.extend(self.embed(table, words, uses_ages.then_some(age)));
            }
        }
        backend.upload(self.slots(), stories.len() * self.word_embeddings.columns(), memory)
    }

    /// The sum of some words' embeddings in one table, plus the embedding of their age if it is given.
    fn embed(&self, table: usize, words: &[usize], age: Option<usize>) -> impl Iterator<Item = f32> {
        let d = self.word_embeddings.columns();
        let word_table = self.word_embeddings.slice(table);
        let age_table = self.age_embeddings.slice(table);
        (0..d).map(move |dimension| {
            let bag_of_words: f32 = words.iter().map(|word| word_table[word * d + dimension]).sum();
            bag_of_words + age.map_or(0.0, |age| age_table[age * d + dimension])
        })
    }
}
