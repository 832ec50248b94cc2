//! From one token's last hidden state to probabilities over words or classes.

use std::rc::Rc;

use super::word_tables::TokenEmbeddings;
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::base::tensor::first_non_finite;
use crate::data::model_info::Task;
use crate::data::token::{Token, TokenKind};
use crate::ensure;
use crate::ml::backend::{Activation, Backend, Matrix};
use crate::ml::checkpoint::config::Config;
use crate::ml::checkpoint::{EmbeddingTable, LoadStage, Parameter, ParameterStore, Scope};
use crate::ml::layers::{Linear, Norm};

/// `output(norm(activation(dense(final_norm(x)))))`, where only the output is always there.
pub struct PredictionHead {
    pub task: Task,
    pooling: Pooling,
    /// The norm that ends a pre-norm stack.
    final_norm: Option<Norm>,
    dense: Option<(Linear, Activation)>,
    norm: Option<Norm>,
    output: Output,
    /// Of the logits.
    scale: f32,
}

/// Which token's hidden state a head reads, unless it is asked about another.
pub enum Pooling {
    First,
    Last,
    /// Or the last token, in a text with no mask.
    FirstMask,
    /// The last token that does not have this id. Some configurations give −1, which no token has.
    LastNotPadding(i64),
    /// The last token that has one of these ids.
    LastEos(Vec<u32>),
}

pub enum Output {
    Words {
        table: Rc<EmbeddingTable>,
        bias: Option<Rc<Parameter>>,
    },
    Classes {
        linear: Linear,
        labels: Vec<String>,
        /// Each class is its own yes-or-no question.
        independent: bool,
    },
}

impl Output {
    pub fn classes(
        config: &Config,
        scope: &Scope,
        width: usize,
        linear: fn(&Scope, usize, usize) -> Result<Linear>,
    ) -> Result<Self> {
        let count = scope.shape("weight").and_then(<[usize]>::first).copied().unwrap_or(2);
        let linear = linear(scope, width, count)?;
        let labels = config.class_labels(count)?;
        let independent = count == 1 || config.problem_type()? == "multi_label_classification";
        Ok(Self::Classes { linear, labels, independent })
    }
}

impl PredictionHead {
    pub fn new(task: Task, output: Output) -> Self {
        let pooling = match task {
            Task::MaskedLm => Pooling::FirstMask,
            Task::TextClass | Task::ImageClass => Pooling::First,
            Task::CausalLm | Task::TokenClass | Task::Objects => Pooling::Last,
        };
        Self { task, pooling, final_norm: None, dense: None, norm: None, output, scale: 1.0 }
    }

    /// Whichever head a decoder's checkpoint has.
    pub fn of_decoder(
        config: &Config,
        top: &Scope,
        words: &TokenEmbeddings,
        final_norm: impl FnOnce() -> Result<Norm>,
    ) -> Result<Option<Self>> {
        let width = words.input.width;
        let score = top.at("score");
        let head = match config.task(Some(Task::CausalLm))? {
            Some(Task::MaskedLm | Task::CausalLm) => Self::new(Task::CausalLm, words.output(None)?),
            Some(Task::TextClass) => {
                let pooling = config.optional("pad_token_id")?.map_or(Pooling::Last, Pooling::LastNotPadding);
                Self::new(Task::TextClass, Output::classes(config, &score, width, Linear::without_bias)?)
                    .reading(pooling)
            }
            Some(Task::TokenClass) if config.model_type == "gpt2" => Self::token_classifier(config, top, width)?,
            Some(Task::TokenClass) => {
                let has_bias = config.or("token_classification_bias", true)?;
                let linear = if has_bias { Linear::new } else { Linear::without_bias };
                Self::new(Task::TokenClass, Output::classes(config, &score, width, linear)?)
            }
            _ => return Ok(None),
        };
        Ok(Some(head.after_final_norm(final_norm()?)))
    }

    pub fn token_classifier(config: &Config, top: &Scope, width: usize) -> Result<Self> {
        Ok(Self::new(Task::TokenClass, Output::classes(config, &top.at("classifier"), width, Linear::new)?))
    }

    pub fn after_dense(self, dense: Linear, activation: Activation) -> Self {
        Self { dense: Some((dense, activation)), ..self }
    }

    pub fn after_final_norm(self, final_norm: Norm) -> Self {
        Self { final_norm: Some(final_norm), ..self }
    }

    pub fn reading(self, pooling: Pooling) -> Self {
        Self { pooling, ..self }
    }

    /// Where it reads, given the input's tokens. `None` means the last position.
    pub fn position(&self, tokens: &[Token]) -> Option<usize> {
        let mut tokens = tokens.iter();
        match &self.pooling {
            Pooling::First => Some(0),
            Pooling::Last => None,
            Pooling::FirstMask => tokens.position(|token| token.kind == TokenKind::Mask),
            Pooling::LastNotPadding(id) => Some(tokens.rposition(|token| i64::from(token.id) != *id).unwrap_or(0)),
            Pooling::LastEos(ids) => tokens.rposition(|token| ids.contains(&token.id)),
        }
    }

    pub fn after_norm(self, norm: Norm) -> Self {
        Self { norm: Some(norm), ..self }
    }

    pub fn scaled(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    pub fn parameters(&self, store: &ParameterStore) -> Vec<Rc<Parameter>> {
        let mut parameters = store.select(|need| need == LoadStage::Head);
        if let Output::Words { table, .. } = &self.output {
            parameters.extend(table.slabs.iter().cloned());
        }
        parameters
    }

    /// `x` is `[1, width]`.
    pub async fn logits(&self, backend: &dyn Backend, mut x: Matrix) -> Result<Vec<f32>> {
        if let Some(final_norm) = &self.final_norm {
            x = final_norm.forward(backend, &x);
        }
        if let Some((dense, activation)) = &self.dense {
            x = dense.forward_then(backend, &x, *activation);
        }
        if let Some(norm) = &self.norm {
            x = norm.forward(backend, &x);
        }
        let parts: Vec<Matrix> = match &self.output {
            Output::Classes { linear, .. } => vec![linear.forward(backend, &x)],
            Output::Words { table, bias } => (table.slabs.iter().enumerate())
                .map(|(part, slab)| {
                    backend.linear(
                        &x,
                        slab.weights(0),
                        bias.as_ref().map(|bias| bias.vector(part)),
                        Activation::Identity,
                    )
                })
                .collect(),
        };
        let logits = futures::future::try_join_all(parts.iter().map(|part| backend.download(part))).await?.concat();
        ensure!(first_non_finite(&logits).is_none(), Input, "error-overflow");
        Ok(logits.into_iter().map(|logit| logit * self.scale).collect())
    }

    pub fn probabilities(&self, logits: &[f32]) -> Vec<f32> {
        match self.output {
            Output::Classes { independent: true, .. } => {
                logits.iter().map(|logit| 1.0 / (1.0 + (-logit).exp())).collect()
            }
            _ => softmax(logits),
        }
    }

    /// `None` where the tokenizer has the labels.
    pub fn label(&self, id: usize) -> Option<String> {
        if let Output::Classes { labels, .. } = &self.output { Some(labels[id].clone()) } else { None }
    }
}

pub fn softmax(logits: &[f32]) -> Vec<f32> {
    let peak = logits.iter().copied().fold(f32::MIN, f32::max);
    let exponentials: Vec<f64> = logits.iter().map(|&logit| f64::from(logit - peak).exp()).collect();
    let total: f64 = exponentials.iter().sum();
    exponentials.into_iter().map(|exponential| (exponential / total) as f32).collect()
}

/// The ids of the largest logits, in order.
pub fn likeliest(logits: &[f32], count: usize) -> Vec<usize> {
    let mut ids: Vec<usize> = (0..logits.len()).collect();
    let likelier_first = |a: &usize, b: &usize| logits[*b].total_cmp(&logits[*a]).then(a.cmp(b));
    if count < ids.len() {
        ids.select_nth_unstable_by(count, likelier_first);
        ids.truncate(count);
    }
    ids.stable_sort_by(likelier_first);
    ids
}
