//! The reader's sentence as random vectors. Equal words get equal vectors, and nothing here is trained.

use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthChar;

use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::ensure;

pub const MAX_WORDS: usize = 20;
pub const WIDTH: usize = 8;

/// At spaces, and between the wide characters of scripts that use none.
pub fn split(text: &str) -> Result<Vec<String>> {
    let is_wide = |letter: char| letter.is_alphabetic() && letter.width() == Some(2);
    let words = || text.split_whitespace().flat_map(|run| run.split_inclusive(is_wide));
    let count = words().count();
    ensure!(count >= 2, Input, "error-too-few-words");
    ensure!(count <= MAX_WORDS, Limit, "error-too-many-words", count = count, most = MAX_WORDS);
    Ok(words().map(str::to_owned).collect())
}

/// One number of the Transformer's position vector of this width.
pub fn sinusoid(position: usize, at: usize, width: usize) -> f32 {
    let (sin, cos) = (position as f32 * 10_000_f32.powf(-((at / 2 * 2) as f32) / width as f32)).sin_cos();
    [sin, cos][at % 2]
}

/// `[words, WIDTH]`, with or without sinusoidal positions added.
pub fn embed(words: &[String], with_positions: bool) -> Tensor {
    embed_from(words, with_positions.then_some(0))
}

/// The same, given the first word's position.
pub fn embed_from(words: &[String], start: Option<usize>) -> Tensor {
    let vectors: Vec<_> =
        words.iter().map(|word| Random::from_text(&word.to_lowercase()).matrix(1, WIDTH, 1.0)).collect();
    Tensor::from_fn(words.len(), WIDTH, |place, at| {
        vectors[place].data()[at] + start.map_or(0.0, |start| sinusoid(start + place, at, WIDTH))
    })
}

/// One head's inputs: `q, k: [n, d]` and `v: [n, dv]`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Qkv {
    pub q: Tensor,
    pub k: Tensor,
    pub v: Tensor,
}

impl Qkv {
    /// Through three fixed random matrices.
    pub fn of(x: &Tensor) -> Self {
        let [q, k, v] = [1, 2, 3].map(|seed| {
            let weights = Random::seeded(seed).matrix(WIDTH, WIDTH, (WIDTH as f64).sqrt().recip());
            Tensor::from_fn(x.rows(), WIDTH, |row, at| {
                x.slice(row).iter().zip(weights.slice(at)).map(|(x, w)| x * w).sum()
            })
        });
        Self { q, k, v }
    }

    pub fn parts(&self) -> [&Tensor; 3] {
        [&self.q, &self.k, &self.v]
    }

    pub fn scale(&self) -> f32 {
        (self.q.columns() as f32).sqrt().recip()
    }
}
