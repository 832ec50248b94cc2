//! A model's answer to a probe, as the figures hold it.

use std::ops::Deref;

use crate::browser::Same;
use crate::experiments::probes::{Answer, Probe};
use crate::facts::Token;
use crate::t;
use crate::tensor::Tensor;

/// An answer, with the parts that views compare by identity.
pub struct Heard {
    pub probe: Probe,
    pub maps: Vec<Same<Tensor>>,
    /// Of the text or the image, and of the decoder.
    pub tokens: [Same<Vec<Token>>; 2],
    pub first_token: Same<Vec<Token>>,
    answer: Answer,
}

impl Heard {
    pub fn new((probe, mut answer): (Probe, Answer)) -> Same<Self> {
        let (maps, outline) = (answer.maps.drain(..).map(Same::new).collect(), answer.outline.clone());
        let tokens = [outline.grid.map_or(outline.tokens, |grid| grid.labels()), outline.decoder_tokens].map(Same::new);
        let first_token = Same::new(tokens[0].iter().take(1).cloned().collect());
        Same::new(Self { probe, maps, tokens, first_token, answer })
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

impl Deref for Heard {
    type Target = Answer;

    fn deref(&self) -> &Answer {
        &self.answer
    }
}

pub type AllHeard = Vec<Same<Heard>>;
