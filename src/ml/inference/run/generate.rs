//! Generation: a token at a time, each reading the keys and values that the tokens before it left.

use super::Run;
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::data::model_info::{AttentionKind, Task};
use crate::data::prediction::{Prediction, Sampling};
use crate::data::token::{Continuation, Token, TokenKind};
use crate::ml::inference::model::Preprocessor;
use crate::ml::models::head::{likeliest, softmax};
use crate::ml::preprocess::text::{Encoding, Tokenizer};
use crate::{ensure, error};

/// A generated token, and the row that it adds to each map.
pub struct GeneratedToken {
    /// Its label may change with the next tokens, if it ends inside a character. `Run::continuation` has the latest.
    pub token: Token,
    /// `[layers, heads, keys]`, for each kind of attention that grows.
    pub rows: Vec<(AttentionKind, Tensor)>,
}

impl Run {
    /// Makes generated token number `index`, in place of that one and any after it. `None` once the text has ended, or
    /// is as long as the model takes.
    pub async fn grow(&self, index: usize, sampling: Sampling) -> Result<Option<GeneratedToken>> {
        let kind = self.last_kind();
        let backend = self.backend();
        let info = &self.model.info;
        let parts = self.model.network.ends.as_ref().zip(self.embeddings(kind)).filter(|_| info.generates);
        let (Some((ends, embeddings)), Preprocessor::Text(tokenizer)) = (parts, &self.model.preparer) else {
            return Err(error!(Input, "error-no-generation"));
        };
        ensure!(sampling.temperature >= 0.0 && sampling.temperature.is_finite(), Input, "error-temperature");
        let text = &self.side(kind).text;
        let tokens = self.finish().await?.rows;
        let length = tokens.min(self.given_tokens.saturating_add(index));
        if length < tokens {
            self.pass(kind).truncate(backend, length);
            text.borrow_mut().tokens.truncate(length);
            self.relabel_generated();
        }
        let id = choose(&self.logits(None).await?, sampling, index) as u32;
        if ends.contains(&id) || length >= info.max_tokens {
            return Ok(None);
        }

        let token = tokenizer.token(id, &text.borrow().tokens);
        let lookups = embeddings.lookups(&Encoding { tokens: vec![token.clone()], segments: Vec::new() }, length);
        self.model.store.load_rows(&lookups, self.read_rows).await?;
        let mut pass = self.pass(kind).following(backend, embeddings.forward(backend, &lookups));
        let mut weights = Vec::new();
        for block in 0..self.stack(kind).blocks.len() {
            weights.push(pass.gaze(backend, block).weights); // [heads, keys]
            pass.advance(backend);
        }

        let kinds = if kind == AttentionKind::SelfAttention {
            &[AttentionKind::SelfAttention][..]
        } else {
            &[AttentionKind::Decoder, AttentionKind::Cross]
        };
        let mut rows = Vec::new();
        for (first, &kind) in kinds.iter().enumerate() {
            let stacked = backend.stack(&weights.iter().skip(first).step_by(kinds.len()).cloned().collect::<Vec<_>>());
            let [layers, heads] = info.counts(kind);
            rows.push((kind, Tensor::new([layers, heads, stacked.columns], backend.download(&stacked).await?)));
        }
        self.pass(kind).append(backend, pass);
        text.borrow_mut().tokens.push(token.clone());
        self.relabel_generated();
        Ok(Some(GeneratedToken { token, rows }))
    }

    /// What has been generated so far. `None` for a model that does not generate.
    pub fn continuation(&self) -> Option<Continuation> {
        let tokenizer = self.tokenizer().filter(|_| self.model.info.generates)?;
        let text = self.side(self.last_kind()).text.borrow();
        let (given, generated) = text.tokens.split_at(self.given_tokens);
        // The last word that was given may go on, as "don" does in "don’t".
        let word_start = given.iter().rposition(|token| token.word.is_some()).unwrap_or(0);
        let is_text = given[word_start..].iter().all(|token| token.kind == TokenKind::Text);
        let last_word = if is_text { &given[word_start..] } else { &[] };

        let ids: Vec<u32> = last_word.iter().chain(generated).map(|token| token.id).collect();
        let mut decoded = tokenizer.tokens(&ids);
        let tokens = decoded.split_off(last_word.len());
        let goes_on = tokens.first().is_some_and(|token| token.word.is_none());
        let added = tokenizer.text(&ids[last_word.len()..]);
        // A translation follows only its start token, and so needs no space before it.
        let stands_alone = given.iter().all(|token| token.kind == TokenKind::Special);
        Some(Continuation {
            tokens,
            joined_word: decoded.into_iter().rev().find_map(|token| token.word).filter(|_| goes_on),
            text: if stands_alone { added.trim_start_matches(' ').to_owned() } else { added },
            ends_inside_character: tokenizer.ends_inside_character(&ids),
        })
    }

    /// Labels predictions of the token after `position`, or after the last, as they would read there.
    pub fn label_in_place(&self, predictions: &mut [Prediction], position: Option<usize>) {
        let Some(tokenizer) = self.tokenizer().filter(|_| self.model.info.task == Some(Task::CausalLm)) else { return };
        let text = self.side(self.last_kind()).text.borrow();
        let before = text.tokens.iter().take(position.unwrap_or(usize::MAX).saturating_add(1));
        for prediction in predictions {
            prediction.label = tokenizer.token(prediction.id, before.clone()).label;
        }
    }

    /// A new token may complete a character or a word, which changes the labels before it.
    fn relabel_generated(&self) {
        let Some(Continuation { tokens, .. }) = self.continuation() else { return };
        self.side(self.last_kind()).text.borrow_mut().tokens.splice(self.given_tokens.., tokens);
    }

    fn tokenizer(&self) -> Option<&Tokenizer> {
        if let Preprocessor::Text(tokenizer) = &self.model.preparer { Some(tokenizer) } else { None }
    }
}

/// Links name a generated text by its seed, so the draw for each `index` must never change.
fn choose(logits: &[f32], Sampling { temperature, top_k, seed }: Sampling, index: usize) -> usize {
    let count = match (temperature, top_k) {
        (0.0, _) => 1,
        (_, 0) => logits.len(),
        _ => top_k,
    };
    let ids = likeliest(logits, count);
    let below_peak = ids.iter().map(|&id| (logits[id] - logits[ids[0]]) / temperature.max(f32::MIN_POSITIVE));
    let mut draw = Random::seeded(u64::from(seed) << 32 | index as u64).uniform();
    let chosen = softmax(&below_peak.collect::<Vec<_>>()).into_iter().position(|probability| {
        draw -= f64::from(probability);
        draw < 0.0
    });
    ids[chosen.unwrap_or(0)]
}
