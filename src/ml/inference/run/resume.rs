//! Typing changes only the end of a text. A causal model then keeps its work on the tokens before.

use super::Run;
use crate::data::model_info::AttentionKind;
use crate::ml::backend::Matrix;
use crate::ml::inference::pass::Pass;

/// A shorter text is quick anyway.
const FEWEST_SHARED: usize = 16;

/// A model's latest pass, with each token's id and segment.
pub struct Prefix {
    tokens: Vec<(u32, u32)>,
    pass: Pass,
}

impl Run {
    /// `None` unless each token's work depends only on those before it.
    fn causal_tokens(&self) -> Option<Vec<(u32, u32)>> {
        let info = &self.model.info;
        let text = self.main.text.borrow();
        let segments = text.segments.iter().copied().chain(std::iter::repeat(0));
        (info.is_causal(AttentionKind::SelfAttention) && info.decoder.is_none() && self.ablate.is_empty())
            .then(|| text.tokens.iter().map(|token| token.id).zip(segments).collect())
    }

    pub(super) fn leave_prefix(&self) {
        if let Some(tokens) = self.causal_tokens().filter(|tokens| tokens.len() >= FEWEST_SHARED) {
            self.model
                .prefix
                .replace(Some(Prefix { tokens, pass: self.pass(AttentionKind::SelfAttention).without_gaze() }));
        }
    }

    /// A pass of the embedded tokens `x` that is as deep as the model's latest, if the two share most of their tokens.
    pub(super) async fn resumed(&self, x: &Matrix) -> Option<Pass> {
        let tokens = self.causal_tokens()?;
        let backend = self.backend();
        let (shared, mut pass) = self.model.prefix.borrow().as_ref().map(|earlier| {
            (
                earlier.tokens.iter().zip(&tokens).take_while(|(a, b)| a == b).count().min(x.rows - 1),
                earlier.pass.without_gaze(),
            )
        })?;
        // The new tokens go through every layer before the first map, so they must be few.
        if shared < FEWEST_SHARED || x.rows - shared > shared / 4 || pass.depth() == 0 {
            return None;
        }
        pass.truncate(backend, shared);
        let mut rest = pass.following(backend, backend.rows(x, shared..x.rows));
        while rest.depth() < pass.depth() {
            rest.advance(backend);
            self.pause.pause().await;
        }
        pass.append(backend, rest);
        Some(pass)
    }
}
