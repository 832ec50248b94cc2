//! Runs a lesson's query on a model. The worker and the recorder share this, so a recording is what a live run gives.

use std::rc::Rc;

use futures::TryStreamExt;

use super::fitted_convolutions::{FittingInput, fit_and_test};
use super::report::Report;
use super::{BlockActivations, MapReduction, ModelOutputs, ModelQuery, Output, QueriesAndKeys};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::analysis::grouping::{HeadChoice, head_weights};
use crate::data::analysis::pooling::mean_of_rows;
use crate::data::chat::ChatMessage;
use crate::data::model_info::AttentionKind;
use crate::data::sampling::Sampling;
use crate::data::site::Site;
use crate::ensure;
use crate::experiments::analysis::{Analyser, AnalysisResult};
use crate::ml::backend::Pause;
use crate::ml::inference::{Input, Model, Run};
use crate::ml::preprocess::chat::Jinja;
use crate::ml::preprocess::image::Photo;

impl ModelQuery {
    /// `photos` are the query's `images`. Long work gives `on_progress` what it has so far.
    pub async fn run_on(
        &self,
        model: Rc<Model>,
        photos: &[&dyn Photo],
        pause: Rc<dyn Pause>,
        jinja: &dyn Jinja,
        on_progress: &mut dyn FnMut(&ModelOutputs),
    ) -> Result<ModelOutputs> {
        let measures_loss = |output: &Output| {
            matches!(output, Output::SwapTrials(_) | Output::FittedConvolutions(_) | Output::VariantTrials(_))
        };
        let is_chat = self.outputs.contains(&Output::Answer);
        let max_tokens =
            if is_chat || self.outputs.iter().any(measures_loss) { Self::MAX_PASSAGE_TOKENS } else { Self::MAX_TOKENS };
        let starter = RunStarter { model, photos, pause, max_tokens };
        let input = if is_chat {
            let prompt = starter.model.render_chat(&[ChatMessage::user(&self.text)], !photos.is_empty(), jinja).await?;
            Input { chat: Some(prompt), ..Input::default() }
        } else {
            Input { text: self.text.clone(), text_pair: self.text_pair.clone(), ..Input::default() }
        };
        let alpha_of = |output: &Output| if let Output::ResNet(request) = output { request.alpha } else { None };
        let run = starter.start(input, 0).await?.with_alpha(self.outputs.iter().find_map(alpha_of))?;
        let info = run.model().info();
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
            compute(&run, &starter, output, &mut report).await?;
        }
        Ok(report.outputs)
    }
}

/// Starts a query's runs: of its own input, and of any that convolutions are fitted on.
struct RunStarter<'a> {
    model: Rc<Model>,
    photos: &'a [&'a dyn Photo],
    pause: Rc<dyn Pause>,
    max_tokens: usize,
}

impl RunStarter<'_> {
    /// Adds the photo at this index to the input, if the query has one there.
    async fn start(&self, mut input: Input, photo_index: usize) -> Result<Run> {
        if let Some(&photo) = self.photos.get(photo_index) {
            input.image = Some(self.model.preprocess_image(photo, false, &*self.pause).await?);
        }
        let run = Run::new(self.model.clone(), input, self.pause.clone())?;
        let count = run.tokens().len();
        ensure!(count <= self.max_tokens, Limit, "error-lesson-tokens", count = count, most = self.max_tokens);
        Ok(run)
    }
}

async fn compute(run: &Run, starter: &RunStarter<'_>, output: &Output, report: &mut Report<'_>) -> Result<()> {
    let outputs = &mut report.outputs;
    match output {
        Output::Maps(kind, layers, reduction) => {
            let all_layers = 0..run.model().info().layers_of(*kind);
            let wanted = all_layers.filter(|layer| layers.is_empty() || layers.contains(layer));
            let patterns = run.patterns(wanted.map(|layer| (*kind, layer)));
            let maps = patterns.map_ok(|pattern| reduce(pattern.into_tensor(), *reduction));
            outputs.maps.extend(maps.try_collect::<Vec<_>>().await?);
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
        Output::ResNet(request) => outputs.resnet = Some(request.compute(run).await?),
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
        Output::FittedConvolutions(input) => {
            let text = if let FittingInput::Text(text) = input { text.clone() } else { String::new() };
            fit_and_test(&starter.start(Input { text, ..Input::default() }, 1).await?, run, report).await?;
        }
        Output::VariantTrials(trials) => {
            trials.compute(run, &starter.start(Input::text(&trials.fitting_text), 1).await?, report).await?;
        }
        Output::Analysis(analysis) => {
            let analyser = Analyser::new(starter.model.clone(), starter.pause.clone());
            let mut show = |result: &AnalysisResult| report.update(|outputs| outputs.analysis = Some(result.clone()));
            analyser.analyse(analysis, AnalysisResult::default(), &|_| Ok(()), &mut show).await?;
        }
        Output::Answer => {
            for index in 0..ModelQuery::MAX_TOKENS {
                let Some(generated) = run.generate_token(index, Sampling::default()).await? else { break };
                for (_, rows) in generated.rows {
                    let means = (0..rows.rows())
                        .flat_map(|layer| mean_of_rows(rows.slice(layer), rows.columns(), 0..rows.shape()[1]));
                    outputs.maps.push(Tensor::new([rows.rows(), 1, rows.columns()], means.collect()));
                }
                run.pause().await;
            }
            outputs.run_tokens = run.run_tokens();
        }
        Output::MeanMap => outputs.maps.push(mean_map(run).await?),
        Output::QueriesAndKeys(layer) => {
            let read = async |site| run.activation(site, AttentionKind::SelfAttention, *layer).await;
            outputs.queries_and_keys = Some(QueriesAndKeys { q: read(Site::Q).await?, k: read(Site::K).await? });
        }
    }
    Ok(())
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
