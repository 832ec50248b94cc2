//! Runs a lesson's query on a model. The worker and the recorder share this, so a recording is what a live run gives.

use std::rc::Rc;

use super::fitted_convolutions::{FittingInput, fit_and_test};
use super::{BlockActivations, MapReduction, ModelOutputs, ModelQuery, Output};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::analysis::grouping::{HeadChoice, head_weights};
use crate::data::model_info::AttentionKind;
use crate::data::sampling::Sampling;
use crate::data::site::Site;
use crate::ensure;
use crate::ml::backend::Pause;
use crate::ml::inference::{Input, Model, Run};
use crate::ml::preprocess::image::Photo;

/// A query's outputs so far. Long work shows them to a listener as they grow.
pub struct Report<'a> {
    outputs: ModelOutputs,
    listener: &'a mut dyn FnMut(&ModelOutputs),
}

impl Report<'_> {
    pub fn update(&mut self, change: impl FnOnce(&mut ModelOutputs)) {
        change(&mut self.outputs);
        (self.listener)(&self.outputs);
    }
}

impl ModelQuery {
    /// `photos` are the query's `images`. Long work gives `on_progress` what it has so far.
    pub async fn run_on(
        &self,
        model: Rc<Model>,
        photos: &[&dyn Photo],
        pause: Rc<dyn Pause>,
        on_progress: &mut dyn FnMut(&ModelOutputs),
    ) -> Result<ModelOutputs> {
        let input = Input { text: self.text.clone(), text_pair: self.text_pair.clone(), ..Input::default() };
        let run = self.start(&model, input, photos.first().copied(), &pause).await?;
        let info = model.info();
        if info.translates() {
            for index in 0..Self::MAX_TOKENS {
                if run.generate_token(index, Sampling::default()).await?.is_none() {
                    break;
                }
            }
        }

        let outputs =
            ModelOutputs { revision: info.revision.clone(), run_tokens: run.run_tokens(), ..ModelOutputs::default() };
        let mut report = Report { outputs, listener: on_progress };
        for output in &self.outputs {
            let fitting_run = match output {
                Output::FittedConvolutions(FittingInput::Text(text)) => {
                    Some(self.start(&model, Input { text: text.clone(), ..Input::default() }, None, &pause).await?)
                }
                Output::FittedConvolutions(FittingInput::Image(_)) => {
                    Some(self.start(&model, Input::default(), photos.get(1).copied(), &pause).await?)
                }
                _ => None,
            };
            compute(&run, fitting_run.as_ref(), output, &mut report).await?;
        }
        Ok(report.outputs)
    }

    async fn start(
        &self,
        model: &Rc<Model>,
        mut input: Input,
        photo: Option<&dyn Photo>,
        pause: &Rc<dyn Pause>,
    ) -> Result<Run> {
        if let Some(photo) = photo {
            input.image = Some(model.preprocess_image(photo, false, &**pause).await?);
        }
        let run = Run::new(model.clone(), input, pause.clone())?;
        let measures_loss = |output: &Output| matches!(output, Output::SwapTrials(_) | Output::FittedConvolutions(_));
        let most = if self.outputs.iter().any(measures_loss) { Self::MAX_LOSS_TOKENS } else { Self::MAX_TOKENS };
        let count = run.tokens().len();
        ensure!(count <= most, Limit, "error-lesson-tokens", count = count, most = most);
        Ok(run)
    }
}

/// `fitting_run` is the run of the input that convolutions are fitted on, if the output has one.
async fn compute(run: &Run, fitting_run: Option<&Run>, output: &Output, report: &mut Report<'_>) -> Result<()> {
    let outputs = &mut report.outputs;
    match output {
        Output::Maps(kind, layers, reduction) => {
            for layer in 0..run.model().info().layers_of(*kind) {
                if layers.is_empty() || layers.contains(&layer) {
                    outputs.maps.push(reduce(run.attention(*kind, layer).await?, *reduction));
                }
            }
        }
        Output::Predictions => outputs.predictions.push(top_predictions(run, None).await?),
        Output::PredictionsAtEachPosition => {
            for position in 0..run.tokens().len() {
                outputs.predictions.push(top_predictions(run, Some(position)).await?);
            }
        }
        Output::NextSentenceProbability => outputs.next_sentence_probability = run.next_sentence_probability().await?,
        Output::LastHiddenState => outputs.last_hidden_state = Some(run.last_hidden_state().await?),
        Output::BlockActivations(layer) => outputs.block_activations = Some(block_activations(run, *layer).await?),
        Output::Objects => {
            outputs.objects = run.detect_objects().await?;
        }
        Output::AblationSweep => {
            if let Some(likeliest) = run.top(1, None).await?.first() {
                let id = likeliest.id as usize;
                run.ablation_sweep(id, None, 0, &mut |ablated| outputs.ablated_probabilities.push(ablated.probability))
                    .await?;
            }
        }
        Output::SwapTrials(trials) => trials.compute(run, report).await?,
        Output::FittedConvolutions(_) => fit_and_test(fitting_run.expect("it was started"), run, report).await?,
        Output::MeanMap => outputs.maps.push(mean_map(run).await?),
        Output::QueriesAndKeys(layer) => {
            let read = async |site| run.activation(site, AttentionKind::SelfAttention, *layer).await;
            outputs.queries_and_keys = Some([read(Site::Q).await?, read(Site::K).await?]);
        }
    }
    Ok(())
}

/// The part of `[heads, tokens, tokens]` that lies among the first `most` tokens.
pub fn first_tokens(patterns: &Tensor, most: usize) -> Tensor {
    let tokens = patterns.columns();
    let kept = tokens.min(most);
    let rows = (0..patterns.rows()).flat_map(|head| patterns.slice(head).chunks_exact(tokens).take(kept));
    Tensor::new([patterns.rows(), kept, kept], rows.flat_map(|row| &row[..kept]).copied().collect())
}

fn reduce(pattern: Tensor, reduction: MapReduction) -> Tensor {
    let heads = pattern.rows();
    let queries = pattern.shape()[1];
    let keys = pattern.columns();
    match reduction {
        MapReduction::All => pattern,
        MapReduction::MeanOfHeads => {
            Tensor::new([1, queries, keys], head_weights(&pattern, HeadChoice::Mean).into_owned())
        }
        MapReduction::FirstQuery => {
            Tensor::new([heads, 1, keys], (0..heads).flat_map(|head| &pattern.slice(head)[..keys]).copied().collect())
        }
    }
}

async fn mean_map(run: &Run) -> Result<Tensor> {
    let layers = run.model().info().layers;
    let [queries, keys] = run.map_shape(AttentionKind::SelfAttention);
    let mut means = Vec::new();
    for layer in 0..layers {
        let pattern = run.attention(AttentionKind::SelfAttention, layer).await?;
        means.extend_from_slice(&head_weights(&pattern, HeadChoice::Mean));
    }
    Ok(reduce(Tensor::new([layers, queries, keys], means), MapReduction::MeanOfHeads))
}

async fn top_predictions(run: &Run, position: Option<usize>) -> Result<Vec<(String, f32)>> {
    let top = run.top(ModelQuery::TOP_COUNT, position).await?;
    Ok(top.into_iter().map(|prediction| (prediction.label, prediction.probability)).collect())
}

/// Reads the sites in the order in which the block reaches them, so that it runs only once.
async fn block_activations(run: &Run, layer: usize) -> Result<BlockActivations> {
    let read = async |site: Site| -> Result<Tensor> {
        let value = run.activation(site, AttentionKind::SelfAttention, layer).await?;
        // The figure draws matrices: a pattern's heads one below the other, and any other heads side by side.
        Ok(match *value.shape() {
            [heads, queries, keys] if site == Site::Pattern => Tensor::new([heads * queries, keys], value.into_data()),
            [heads, tokens, d_head] => Tensor::new([tokens, heads * d_head], value.transposed().into_data()),
            _ => value,
        })
    };
    let embeddings = run.token_and_position_embeddings().await?;
    Ok(BlockActivations {
        token_embedding: embeddings.token,
        position_embedding: embeddings.position,
        resid_pre: read(Site::ResidPre).await?,
        attn_input: read(Site::AttnInput).await?,
        q: read(Site::Q).await?,
        k: read(Site::K).await?,
        pattern: read(Site::Pattern).await?,
        v: read(Site::V).await?,
        attn_out: read(Site::AttnOut).await?,
        resid_mid: read(Site::ResidMid).await?,
        mlp_input: read(Site::MlpInput).await?,
        mlp_hidden: read(Site::MlpHidden).await?,
        mlp_out: read(Site::MlpOut).await?,
        resid_post: read(Site::ResidPost).await?,
    })
}
