//! From a token's last hidden state to logits over the vocabulary, or over classes.

use std::ops::Range;
use std::rc::Rc;

use super::token_embeddings::{TokenEmbeddings, Unembedding};
use crate::base::error::Result;
use crate::base::tensor::first_non_finite;
use crate::data::architecture::Module;
use crate::data::model_info::Task;
use crate::data::sampling::softmax;
use crate::data::token::{Token, TokenKind};
use crate::ensure;
use crate::ml::backend::{Activation, Backend, Matrix};
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::checkpoint::{LoadStage, Lookup, Parameter, ParameterStore, Scope};
use crate::ml::layers::{Linear, Norm};

/// `output(transform_norm(activation(dense(final_norm(x)))))`, of which only `output` is always there.
pub struct PredictionHead {
    pub task: Task,
    pooling: Pooling,
    /// The norm that ends a pre-norm stack.
    final_norm: Option<Norm>,
    dense: Option<Dense>,
    /// The norm in BERT's head for masked tokens.
    transform_norm: Option<Norm>,
    output: OutputLayer,
    logit_scale: f32,
}

struct Dense {
    linear: Linear,
    activation: Activation,
}

/// Which token's hidden state a head reads, unless it is asked about another.
pub enum Pooling {
    First,
    Last,
    /// The first mask token, or in a text with none, the last token.
    FirstMask,
    /// The last token that does not have this id. Some configurations give −1, which no token has.
    LastNotPadding(i64),
    /// The last token that has one of these ids.
    LastEos(Vec<u32>),
    /// No one token, but the mean of them all, each after the stack's final norm.
    Mean {
        final_norm: Norm,
    },
}

/// The last linear layer, which gives the logits.
pub enum OutputLayer {
    Vocabulary(Unembedding),
    Classes {
        linear: Linear,
        labels: Vec<String>,
        /// Each class is its own yes-or-no question, so its probability is a sigmoid and not a share of a softmax.
        is_multi_label: bool,
    },
}

/// One logit, or a difference of two, as a linear function of the output layer's input.
pub struct LogitDirection {
    weights: Vec<f32>,
    pub bias: f32,
}

impl LogitDirection {
    /// The dot product with `x`, without the bias. It is summed in f64, since large terms cancel in it.
    pub fn project(&self, x: &[f32]) -> f32 {
        self.weights.iter().zip(x).map(|(&weight, &value)| f64::from(weight) * f64::from(value)).sum::<f64>() as f32
    }
}

impl OutputLayer {
    pub fn classes(
        config: &ModelConfig,
        scope: &Scope,
        d_model: usize,
        linear: fn(&Scope, usize, usize) -> Result<Linear>,
    ) -> Result<Self> {
        let count = scope.shape("weight").and_then(<[usize]>::first).copied().unwrap_or(2);
        let linear = linear(scope, d_model, count)?;
        let labels = config.class_labels(count)?;
        let is_multi_label = count == 1 || config.problem_type()? == "multi_label_classification";
        Ok(Self::Classes { linear, labels, is_multi_label })
    }
}

impl PredictionHead {
    pub fn new(task: Task, output: OutputLayer) -> Self {
        let pooling = match task {
            Task::MaskedLm => Pooling::FirstMask,
            Task::SequenceClassification | Task::ImageClassification => Pooling::First,
            Task::CausalLm | Task::TokenClassification | Task::ObjectDetection => Pooling::Last,
        };
        Self { task, pooling, final_norm: None, dense: None, transform_norm: None, output, logit_scale: 1.0 }
    }

    /// The head of a decoder-only model, for whichever task its checkpoint names. A base model has none.
    pub fn of_decoder(
        config: &ModelConfig,
        top: &Scope,
        tokens: &TokenEmbeddings,
        final_norm: impl FnOnce() -> Result<Norm>,
    ) -> Result<Option<Self>> {
        let d_model = tokens.input.d_model;
        let score = top.at("score");
        let head = match config.task(Some(Task::CausalLm))? {
            Some(Task::MaskedLm | Task::CausalLm) => {
                Self::new(Task::CausalLm, OutputLayer::Vocabulary(tokens.unembedding(None)?))
            }
            Some(Task::SequenceClassification) => {
                let pooling = config.get("pad_token_id")?.map_or(Pooling::Last, Pooling::LastNotPadding);
                Self::new(
                    Task::SequenceClassification,
                    OutputLayer::classes(config, &score, d_model, Linear::without_bias)?,
                )
                .with_pooling(pooling)
            }
            Some(Task::TokenClassification) if matches!(&*config.model_type, "gpt2" | "gpt_neox") => {
                Self::token_classifier(config, top, d_model)?
            }
            Some(Task::TokenClassification) => {
                let has_bias = config.get_or("token_classification_bias", true)?;
                let linear = if has_bias { Linear::new } else { Linear::without_bias };
                Self::new(Task::TokenClassification, OutputLayer::classes(config, &score, d_model, linear)?)
            }
            _ => return Ok(None),
        };
        Ok(Some(head.with_final_norm(final_norm()?)))
    }

    pub fn token_classifier(config: &ModelConfig, top: &Scope, d_model: usize) -> Result<Self> {
        Ok(Self::new(
            Task::TokenClassification,
            OutputLayer::classes(config, &top.at("classifier"), d_model, Linear::new)?,
        ))
    }

    pub fn with_dense(self, linear: Linear, activation: Activation) -> Self {
        Self { dense: Some(Dense { linear, activation }), ..self }
    }

    pub fn with_final_norm(self, final_norm: Norm) -> Self {
        Self { final_norm: Some(final_norm), ..self }
    }

    pub fn with_pooling(self, pooling: Pooling) -> Self {
        Self { pooling, ..self }
    }

    /// The position whose hidden state it reads by default. `None` means the last position.
    pub fn default_position(&self, tokens: &[Token]) -> Option<usize> {
        let mut tokens = tokens.iter();
        match &self.pooling {
            Pooling::First | Pooling::Mean { .. } => Some(0),
            Pooling::Last => None,
            Pooling::FirstMask => tokens.position(|token| token.kind == TokenKind::Mask),
            Pooling::LastNotPadding(id) => Some(tokens.rposition(|token| i64::from(token.id) != *id).unwrap_or(0)),
            Pooling::LastEos(ids) => tokens.rposition(|token| ids.contains(&token.id)),
        }
    }

    pub fn pools_by_mean(&self) -> bool {
        matches!(self.pooling, Pooling::Mean { .. })
    }

    /// `[1, d_model]`: what it reads to predict at one `row` of the last hidden states, whose text has these `rows`.
    pub fn pool(&self, backend: &dyn Backend, hidden_states: &Matrix, rows: Range<usize>, row: usize) -> Matrix {
        match &self.pooling {
            Pooling::Mean { final_norm } => {
                backend.mean_of_rows(&final_norm.forward(backend, &backend.slice_rows(hidden_states, rows)))
            }
            _ => backend.slice_rows(hidden_states, row..row + 1),
        }
    }

    pub fn with_transform_norm(self, norm: Norm) -> Self {
        Self { transform_norm: Some(norm), ..self }
    }

    pub fn with_logit_scale(self, logit_scale: f32) -> Self {
        Self { logit_scale, ..self }
    }

    /// All that `logits` reads.
    pub fn parameters(&self, store: &ParameterStore) -> Vec<Rc<Parameter>> {
        let mut parameters = store.select(|stage| stage == LoadStage::Head);
        if let OutputLayer::Vocabulary(Unembedding { table, .. }) = &self.output {
            parameters.extend(table.slabs.iter().cloned());
        }
        parameters
    }

    /// Its modules, in the order in which they apply.
    pub fn modules(&self) -> Vec<Module> {
        let output = match &self.output {
            OutputLayer::Classes { linear, .. } => linear.module(),
            OutputLayer::Vocabulary(Unembedding { table, bias }) => {
                let module = table.module();
                let parameters = module.parameters + bias.as_ref().map_or(0, |bias| bias.count());
                Module { shape: vec![table.d_model, table.rows], parameters, ..module }
            }
        };
        let final_norm = match &self.pooling {
            Pooling::Mean { final_norm } => Some(final_norm.module()),
            _ => self.final_norm.as_ref().map(Norm::module),
        };
        let dense = self.dense.as_ref().map(|dense| dense.linear.module());
        let transform_norm = self.transform_norm.as_ref().map(Norm::module);
        [final_norm, dense, transform_norm, Some(output)].into_iter().flatten().collect()
    }

    /// `x` is some tokens' last hidden states, `[tokens, d_model]`. Gives each token's logits in turn.
    pub async fn logits(&self, backend: &dyn Backend, x: Matrix) -> Result<Vec<f32>> {
        self.unembed(backend, &self.transform(backend, x), true).await
    }

    /// All that comes before the output layer.
    pub fn transform(&self, backend: &dyn Backend, mut x: Matrix) -> Matrix {
        if let Some(final_norm) = &self.final_norm {
            x = final_norm.forward(backend, &x);
        }
        if let Some(Dense { linear, activation }) = &self.dense {
            x = linear.forward_with_activation(backend, &x, *activation);
        }
        if let Some(norm) = &self.transform_norm {
            x = norm.forward(backend, &x);
        }
        x
    }

    /// The final norm, if that is all that `transform` does.
    pub fn sole_norm(&self) -> Option<&Norm> {
        self.final_norm.as_ref().filter(|_| self.dense.is_none() && self.transform_norm.is_none())
    }

    /// What each row of `x` adds to the logits, as one part of the output layer's input.
    pub async fn unembed_without_bias(&self, backend: &dyn Backend, x: &Matrix) -> Result<Vec<f32>> {
        self.unembed(backend, x, false).await
    }

    async fn unembed(&self, backend: &dyn Backend, x: &Matrix, adds_bias: bool) -> Result<Vec<f32>> {
        // The vocabulary is too large for one GPU buffer, so its logits come in a part for each slab.
        let mut parts = Vec::new();
        match &self.output {
            OutputLayer::Classes { linear, .. } if adds_bias => parts.push(linear.forward(backend, x)),
            OutputLayer::Classes { linear, .. } => parts.push(linear.forward_without_bias(backend, x)),
            OutputLayer::Vocabulary(Unembedding { table, bias }) => {
                for (index, slab) in table.slabs.iter().enumerate() {
                    let bias = bias.as_ref().filter(|_| adds_bias).map(|bias| bias.vector(index));
                    parts.push(backend.linear(x, slab.weights(0), bias, Activation::Identity));
                }
            }
        }
        let parts = futures::future::try_join_all(parts.iter().map(|part| backend.download_tensor(part))).await?;
        let rows = (0..x.rows).flat_map(|token| parts.iter().map(move |part| part.slice(token)));
        let logits = rows.collect::<Vec<_>>().concat();
        ensure!(first_non_finite(&logits).is_none(), Input, "error-overflow");
        Ok(logits.into_iter().map(|logit| logit * self.logit_scale).collect())
    }

    /// The part of the output layer that makes `token`'s logit, less the part that makes that of `minus`.
    pub async fn direction(&self, backend: &dyn Backend, token: usize, minus: Option<usize>) -> Result<LogitDirection> {
        let mut direction = self.output_row(backend, token).await?;
        if let Some(minus) = minus {
            let other = self.output_row(backend, minus).await?;
            direction.weights.iter_mut().zip(other.weights).for_each(|(weight, other)| *weight -= other);
            direction.bias -= other.bias;
        }
        Ok(direction)
    }

    async fn output_row(&self, backend: &dyn Backend, id: usize) -> Result<LogitDirection> {
        self.check_id(id)?;
        let weights = match &self.output {
            OutputLayer::Classes { linear, .. } => linear.weights_of(backend, &[id]),
            OutputLayer::Vocabulary(Unembedding { table, .. }) => Lookup { table, rows: vec![id] }.gather(backend),
        };
        let bias = match &self.output {
            OutputLayer::Classes { linear, .. } => linear.bias().map(|biases| (biases, id)),
            OutputLayer::Vocabulary(Unembedding { table, bias }) => {
                bias.as_ref().map(|bias| (bias.vector(id / table.rows_per_slab), id % table.rows_per_slab))
            }
        };
        let bias = match bias {
            Some((biases, index)) => backend.download(biases).await?[index],
            None => 0.0,
        };
        let weights = backend.download(&weights).await?.iter().map(|weight| weight * self.logit_scale).collect();
        Ok(LogitDirection { weights, bias: bias * self.logit_scale })
    }

    /// Gives the id back, if the head has a logit for it.
    pub fn check_id(&self, id: usize) -> Result<usize> {
        let count = match &self.output {
            OutputLayer::Classes { labels, .. } => labels.len(),
            OutputLayer::Vocabulary(Unembedding { table, .. }) => table.rows,
        };
        ensure!(id < count, Input, "error-no-such-prediction", id = id);
        Ok(id)
    }

    pub fn probabilities(&self, logits: &[f32]) -> Vec<f32> {
        match self.output {
            OutputLayer::Classes { is_multi_label: true, .. } => {
                logits.iter().map(|logit| 1.0 / (1.0 + (-logit).exp())).collect()
            }
            _ => softmax(logits),
        }
    }

    /// A class's name. `None` for a head over the vocabulary, whose labels the tokenizer has.
    pub fn label(&self, id: usize) -> Option<String> {
        self.class_labels().map(|labels| labels[id].clone())
    }

    pub fn class_labels(&self) -> Option<&[String]> {
        if let OutputLayer::Classes { labels, .. } = &self.output { Some(labels) } else { None }
    }
}
