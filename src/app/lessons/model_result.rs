//! A model's answer to a probe, as the figures hold it.

use std::ops::Deref;

use crate::base::tensor::Tensor;
use crate::data::token::Token;
use crate::experiments::model_query::{ModelOutputs, ModelQuery};
use crate::t;
use crate::ui::hooks::PtrEq;

/// An answer, with the parts that views compare by identity.
pub struct ModelResult {
    pub probe: ModelQuery,
    pub maps: Vec<PtrEq<Tensor>>,
    /// Of the text or the image, and of the decoder.
    pub tokens: [PtrEq<Vec<Token>>; 2],
    pub first_token: PtrEq<Vec<Token>>,
    answer: ModelOutputs,
}

impl ModelResult {
    pub fn new((probe, mut answer): (ModelQuery, ModelOutputs)) -> PtrEq<Self> {
        let maps = answer.maps.drain(..).map(PtrEq::new).collect();
        let outline = answer.outline.clone();
        let tokens =
            [outline.grid.map_or(outline.tokens, |grid| grid.labels()), outline.decoder_tokens].map(PtrEq::new);
        let first_token = PtrEq::new(tokens[0].iter().take(1).cloned().collect());
        PtrEq::new(Self { probe, maps, tokens, first_token, answer })
    }

    pub fn labels(&self) -> Vec<String> {
        self.tokens[0].iter().map(|token| token.label.clone()).collect()
    }

    pub fn source(&self) -> String {
        let model = &self.probe.model;
        self.revision
            .as_ref()
            .map_or_else(|| model.clone(), |revision| t!("about-revision", model = model, revision = revision))
    }
}

impl Deref for ModelResult {
    type Target = ModelOutputs;

    fn deref(&self) -> &ModelOutputs {
        &self.answer
    }
}

pub type ModelResults = Vec<PtrEq<ModelResult>>;
