//! The reader's sentence as random embeddings. Equal words get equal vectors, and nothing here is trained.

use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthChar;

use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::ensure;

pub const MAX_WORDS: usize = 20;
/// The dimension of an embedding, `d_model`.
pub const D_MODEL: usize = 8;

/// Splits a sentence into words at spaces, and also between the wide characters of scripts that use no spaces.
pub fn split_words(text: &str) -> Result<Vec<String>> {
    let is_wide = |letter: char| letter.is_alphabetic() && letter.width() == Some(2);
    let words = || text.split_whitespace().flat_map(|run| run.split_inclusive(is_wide));
    let count = words().count();
    ensure!(count >= 2, Input, "error-too-few-words");
    ensure!(count <= MAX_WORDS, Limit, "error-too-many-words", count = count, most = MAX_WORDS);
    Ok(words().map(str::to_owned).collect())
}

/// One entry of the Transformer's sinusoidal position encoding: a sine in even dimensions, and a cosine in odd ones.
pub fn sinusoid(position: usize, dimension: usize, d_model: usize) -> f32 {
    let pair_start = dimension / 2 * 2;
    let frequency = 10_000_f32.powf(-(pair_start as f32) / d_model as f32);
    let (sin, cos) = (position as f32 * frequency).sin_cos();
    [sin, cos][dimension % 2]
}

/// The words' embeddings, `[words, D_MODEL]`, with or without sinusoidal position encodings added.
pub fn embed(words: &[String], with_positions: bool) -> Tensor {
    embed_from(words, with_positions.then_some(0))
}

/// Like `embed`, but the positions are counted from `first_position`. With `None`, no positions are added.
pub fn embed_from(words: &[String], first_position: Option<usize>) -> Tensor {
    let embedding = |word: &String| Random::from_text(&word.to_lowercase()).normal_matrix(1, D_MODEL, 1.0);
    let embeddings: Vec<_> = words.iter().map(embedding).collect();
    Tensor::from_fn(words.len(), D_MODEL, |word, dimension| {
        let position_encoding = first_position.map_or(0.0, |first| sinusoid(first + word, dimension, D_MODEL));
        embeddings[word].data()[dimension] + position_encoding
    })
}

/// One head's queries, keys and values: `q, k: [n, d]` and `v: [n, dv]`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Qkv {
    pub q: Tensor,
    pub k: Tensor,
    pub v: Tensor,
}

impl Qkv {
    /// Projects `x: [n, D_MODEL]` through three fixed random matrices.
    pub fn project(x: &Tensor) -> Self {
        let [q, k, v] = [1, 2, 3].map(|seed| {
            let projection = Random::seeded(seed).normal_matrix(D_MODEL, D_MODEL, (D_MODEL as f64).sqrt().recip());
            Tensor::from_fn(x.rows(), D_MODEL, |token, dimension| {
                x.slice(token).iter().zip(projection.slice(dimension)).map(|(x, weight)| x * weight).sum()
            })
        });
        Self { q, k, v }
    }

    /// `[q, k, v]`
    pub fn as_array(&self) -> [&Tensor; 3] {
        [&self.q, &self.k, &self.v]
    }

    /// The usual factor for the scores, `1/√d`.
    pub fn scale(&self) -> f32 {
        (self.q.columns() as f32).sqrt().recip()
    }
}
