//! Generation, a token at a time. Each new token goes through the blocks alone, and attends to the KV cache.

use super::Run;
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::chat::Transcript;
use crate::data::model_info::{AttentionKind, Task};
use crate::data::prediction::Prediction;
use crate::data::sampling::Sampling;
use crate::data::site::Site;
use crate::data::token::{Continuation, Token, TokenKind};
use crate::ml::backend::Matrix;
use crate::ml::preprocess::text::Encoding;
use crate::{ensure, error};

pub struct GeneratedToken {
    /// Its label may change with the next tokens, if it ends inside a character. `Run::continuation` has the latest.
    pub token: Token,
    /// The row that the token adds to each map, `[layers, heads, keys]`, for each kind of attention that it is a query
    /// of. Empty if a mean edit has changed the earlier rows too, so that the maps must be read again.
    pub rows: Vec<(AttentionKind, Tensor)>,
}

impl Run {
    /// Generates token number `index` after the prompt, in place of that one and any after it. Gives `None` once the
    /// model ends the text, or the text is as long as the model takes.
    pub async fn generate_token(&self, index: usize, sampling: Sampling) -> Result<Option<GeneratedToken>> {
        let info = self.model.info();
        let (true, Some(eos_token_ids)) = (info.generates, &self.model.network.eos_token_ids) else {
            return Err(error!(Input, "error-no-generation"));
        };
        ensure!(sampling.temperature >= 0.0 && sampling.temperature.is_finite(), Input, "error-temperature");

        let position = self.forward_to_prediction_head().await?.rows.min(self.prompt_length.saturating_add(index));
        self.take_back_tokens_from(position);
        let id = sampling.sample(&self.logits(None).await?, index) as u32;
        if eos_token_ids.contains(&id) || position >= info.max_tokens {
            return Ok(None);
        }
        self.feed_token(id).await.map(Some)
    }

    /// Takes back all but the first `count` generated tokens, and gives how many are left.
    pub fn keep_generated(&self, count: usize) -> usize {
        self.take_back_tokens_from(self.prompt_length.saturating_add(count));
        self.positions(self.last_stack_kind()) - self.prompt_length
    }

    /// Makes these ids follow the first `kept` tokens, which take in the prompt. Those already in place stay there.
    pub async fn continue_with(&self, kept: usize, ids: &[u32]) -> Result<()> {
        let kind = self.last_stack_kind();
        let present: Vec<u32> = self.state(kind).text.borrow().tokens.iter().skip(kept).map(|token| token.id).collect();
        if present == ids {
            return Ok(());
        }
        let max_tokens = self.model.info().max_tokens;
        let count = kept + ids.len();
        ensure!(count <= max_tokens, Limit, "error-sampled-too-many", count = count, most = max_tokens);
        self.forward_to_end().await?;
        let in_place = present.iter().zip(ids).take_while(|(present, wanted)| present == wanted).count();
        self.take_back_tokens_from(kept + in_place);
        for &id in &ids[in_place..] {
            self.feed_token(id).await?;
            self.pause.pause().await;
        }
        Ok(())
    }

    /// Adds a token to the text, and takes it through the blocks.
    async fn feed_token(&self, id: u32) -> Result<GeneratedToken> {
        let kind = self.last_stack_kind();
        let (true, Some(embeddings), Some(tokenizer)) =
            (self.model.info().generates, self.embeddings(kind), self.model.tokenizer())
        else {
            return Err(error!(Input, "error-no-generation"));
        };
        let vocab_size = embeddings.tokens.rows;
        ensure!((id as usize) < vocab_size, Input, "error-sampled-id", id = id as usize, words = vocab_size);
        let position = self.positions(kind);
        let text = &self.state(kind).text;
        let token = tokenizer.decode_next_token(id, &text.borrow().tokens);
        let lookups =
            embeddings.lookups(&Encoding { tokens: vec![token.clone()], token_type_ids: Vec::new() }, position);
        self.model.store().load_rows(&lookups, self.read_rows).await?;
        let mut step = self.pass(kind).for_next_tokens(embeddings.forward(self.backend(), &lookups));
        // Any later blocks are computed again for all tokens, when they are next needed.
        let cached_blocks = self.pass(kind).blocks_with_valid_kv_cache();
        let mut patterns = Vec::new();
        for block in 0..cached_blocks {
            patterns.push(step.read(block, Site::Pattern)); // [heads, keys]
            step.advance();
        }
        let is_through_all = cached_blocks == self.stack(kind).blocks.len();
        let rows = if is_through_all { self.download_rows(&patterns).await? } else { Vec::new() };

        // The token is added only after the last wait, so cancelling never leaves a run with half a token.
        self.pass(kind).append(step);
        text.borrow_mut().tokens.push(token.clone());
        self.relabel_generated();
        Ok(GeneratedToken { token, rows })
    }

    /// What has been generated so far. `None` for a model that does not generate.
    pub fn continuation(&self) -> Option<Continuation> {
        let tokenizer = self.model.tokenizer().filter(|_| self.model.info().generates)?;
        let text = self.state(self.last_stack_kind()).text.borrow();
        let (prompt, generated) = text.tokens.split_at(self.prompt_length);
        // The last word of the prompt may go on, as "don" does in "don’t".
        let word_start = prompt.iter().rposition(|token| token.word.is_some()).unwrap_or(0);
        let is_text = prompt[word_start..].iter().all(|token| token.kind == TokenKind::Text);
        let last_word = if is_text { &prompt[word_start..] } else { &[] };

        let ids: Vec<u32> = last_word.iter().chain(generated).map(|token| token.id).collect();
        let mut decoded = tokenizer.decode_tokens(&ids);
        let tokens = decoded.split_off(last_word.len());
        let continues_word = tokens.first().is_some_and(|token| token.word.is_none());
        let added = tokenizer.decode_text(&ids[last_word.len()..]);
        // A translation follows only its start token, and so needs no space before it.
        let stands_alone = prompt.iter().all(|token| token.kind == TokenKind::Special);
        Some(Continuation {
            tokens,
            joined_word: decoded.into_iter().rev().find_map(|token| token.word).filter(|_| continues_word),
            text: if stands_alone { added.trim_start_matches(' ').to_owned() } else { added },
            ends_inside_character: tokenizer.ends_inside_character(&ids),
        })
    }

    /// Brings a transcript of this run, or an empty one, up to the reply so far. The prompt is decoded only once.
    pub fn update_transcript(&self, transcript: &mut Transcript) {
        let Some(tokenizer) = self.model.tokenizer() else { return };
        let tokens = self.tokens();
        let known = transcript.texts.len().min(self.prompt_length);
        let new_ids: Vec<u32> = tokens[known..].iter().map(|token| token.id).collect();
        transcript.texts.splice(known.., tokenizer.decode_each(&new_ids));
        let has_space = |token: &Token| tokenizer.has_hidden_space(token.id, &token.label);
        transcript.has_space_before.splice(known.., tokens[known..].iter().map(has_space));
        transcript.turns.clone_from(&self.turns);
        transcript.reply = self.prompt_length..tokens.len();
        transcript.reply_text = self.continuation().unwrap_or_default().text;
        transcript.tokens = tokens;
    }

    /// Labels predictions of the token after `position`, or after the last, as they would read there.
    pub fn label_in_place(&self, predictions: &mut [Prediction], position: Option<usize>) {
        let Some(tokenizer) = self.model.tokenizer().filter(|_| self.model.info().task == Some(Task::CausalLm)) else {
            return;
        };
        let text = self.state(self.last_stack_kind()).text.borrow();
        let before = text.tokens.iter().take(position.unwrap_or(usize::MAX).saturating_add(1));
        for prediction in predictions {
            prediction.label = tokenizer.decode_next_token(prediction.id, before.clone()).label;
        }
    }

    /// A new token may complete a character or a word, which changes the labels before it.
    fn relabel_generated(&self) {
        let Some(Continuation { tokens, .. }) = self.continuation() else { return };
        self.state(self.last_stack_kind()).text.borrow_mut().tokens.splice(self.prompt_length.., tokens);
    }

    fn take_back_tokens_from(&self, position: usize) {
        let kind = self.last_stack_kind();
        if position < self.positions(kind) {
            self.pass(kind).truncate(position);
            self.state(kind).text.borrow_mut().tokens.truncate(position);
            self.relabel_generated();
        }
    }

    /// `patterns` has one token's pattern in each block. In a decoder, the blocks' two kinds of attention alternate.
    async fn download_rows(&self, patterns: &[Matrix]) -> Result<Vec<(AttentionKind, Tensor)>> {
        let kinds: &[AttentionKind] = match self.last_stack_kind() {
            AttentionKind::Decoder => &[AttentionKind::Decoder, AttentionKind::Cross],
            _ => &[AttentionKind::SelfAttention],
        };
        let mut rows = Vec::new();
        for (first_block, &kind) in kinds.iter().enumerate() {
            let of_kind: Vec<Matrix> = patterns.iter().skip(first_block).step_by(kinds.len()).cloned().collect();
            let shape = [of_kind.len(), of_kind[0].rows, of_kind[0].columns];
            let stacked = self.backend().concat_rows(&of_kind);
            rows.push((kind, Tensor::new(shape, self.backend().download(&stacked).await?)));
        }
        Ok(rows)
    }
}
