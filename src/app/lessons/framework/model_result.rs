//! A model's outputs for one query, in the form that figures hold.

use std::ops::Deref;

use crate::app::explorer::catalogue::describe_revision;
use crate::base::tensor::Tensor;
use crate::data::token::Token;
use crate::experiments::model_query::{ModelOutputs, ModelQuery};
use crate::ui::hooks::PtrEq;

/// A query and its outputs. The parts that views compare by identity are fields here, and the rest of `ModelOutputs`
/// is reached through `Deref`.
pub struct ModelResult {
    pub query: ModelQuery,
    /// The attention weights of each layer that was asked for.
    pub maps: Vec<PtrEq<Tensor>>,
    /// The tokens of the text, or the patches of the image.
    pub tokens: PtrEq<Vec<Token>>,
    /// The tokens that the decoder wrote, if the model has one.
    pub decoder_tokens: PtrEq<Vec<Token>>,
    /// A list of the first token alone, which in a vision model is the class token.
    pub first_token: PtrEq<Vec<Token>>,
    other_outputs: ModelOutputs,
}

/// The results of several queries, in the queries' order.
pub type ModelResults = Vec<PtrEq<ModelResult>>;

impl ModelResult {
    pub fn new((query, mut outputs): (ModelQuery, ModelOutputs)) -> PtrEq<Self> {
        let maps = outputs.maps.drain(..).map(PtrEq::new).collect();
        let run_tokens = outputs.run_tokens.clone();
        let tokens = PtrEq::new(run_tokens.grid.map_or(run_tokens.tokens, |grid| grid.labels()));
        let decoder_tokens = PtrEq::new(run_tokens.decoder_tokens);
        let first_token = PtrEq::new(tokens.iter().take(1).cloned().collect());
        PtrEq::new(Self { query, maps, tokens, decoder_tokens, first_token, other_outputs: outputs })
    }

    /// The label of each of `tokens`.
    pub fn labels(&self) -> Vec<String> {
        self.tokens.iter().map(|token| token.label.clone()).collect()
    }

    /// The model's name and, if it is known, its revision.
    pub fn source(&self) -> String {
        describe_revision(&self.query.model, self.revision.as_deref())
    }
}

impl Deref for ModelResult {
    type Target = ModelOutputs;

    fn deref(&self) -> &ModelOutputs {
        &self.other_outputs
    }
}
