//! Typing changes only the end of a text. So a causal model keeps its latest pass, and a new text that begins with the
//! same tokens computes only the rest. Runs with edits neither use this cache nor fill it.

use std::cell::RefCell;
use std::rc::Rc;

use super::pass::Pass;
use crate::data::token::TokenKind;
use crate::ml::backend::{Backend, Matrix, Pause};
use crate::ml::preprocess::text::Encoding;

/// A shorter text is quick anyway.
const MIN_SHARED_TOKENS: usize = 16;

#[derive(Default)]
pub struct PrefixCache(RefCell<Option<CachedPrefix>>);

struct CachedPrefix {
    tokens: Vec<TokenKey>,
    pass: Pass,
}

/// All that a model reads of a token.
#[derive(PartialEq, Eq)]
pub struct TokenKey {
    id: u32,
    token_type: u32,
    /// An image's tokens all have one id, so they are told apart by a hash of its pixels.
    pixel_hash: Option<u64>,
}

impl TokenKey {
    pub fn all_of(text: &Encoding, pixel_hash: Option<u64>) -> Vec<Self> {
        let token_type = |position: usize| text.token_type_ids.get(position).copied().unwrap_or(0);
        let tokens = text.tokens.iter().enumerate();
        tokens
            .map(|(position, token)| Self {
                id: token.id,
                token_type: token_type(position),
                pixel_hash: pixel_hash.filter(|_| token.kind == TokenKind::Image),
            })
            .collect()
    }
}

impl PrefixCache {
    pub fn remember(&self, tokens: Vec<TokenKey>, pass: &Pass) {
        if tokens.len() >= MIN_SHARED_TOKENS {
            self.0.replace(Some(CachedPrefix { tokens, pass: pass.branch(Rc::default()) }));
        }
    }

    /// A pass for these tokens that is through as many blocks as the cached one, if the two share enough of a prefix.
    pub async fn resume(
        &self,
        tokens: &[TokenKey],
        embedded: &Matrix,
        backend: &dyn Backend,
        pause: &dyn Pause,
    ) -> Option<Pass> {
        let common = self.0.borrow().as_ref()?.tokens.iter().zip(tokens).take_while(|(old, new)| old == new).count();
        // A pass must have at least one token of its own.
        let shared = common.min(tokens.len() - 1);
        let mut pass = self.0.borrow().as_ref()?.pass.branch(Rc::default());
        // The new tokens go through every block before the first map is shown, so they must be few.
        if shared < MIN_SHARED_TOKENS || tokens.len() - shared > shared / 4 || pass.blocks_done() == 0 {
            return None;
        }
        pass.truncate(shared);
        let mut rest = pass.for_next_tokens(backend.slice_rows(embedded, shared..tokens.len()));
        while rest.blocks_done() < pass.blocks_done() {
            rest.advance();
            pause.pause().await;
        }
        pass.append(rest);
        Some(pass)
    }
}
