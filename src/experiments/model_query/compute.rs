//! Runs a lesson's query on a model. The worker and the recorder share this, so a recording is what a live run gives.

use std::rc::Rc;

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

impl ModelQuery {
    /// `photo` is the image that the query names, if it names one.
    pub async fn run_on(
        &self,
        model: Rc<Model>,
        photo: Option<&dyn Photo>,
        pause: Rc<dyn Pause>,
    ) -> Result<ModelOutputs> {
        let mut input = Input { text: self.text.clone(), text_pair: self.text_pair.clone(), ..Input::default() };
        if let Some(photo) = photo {
            input.image = Some(model.preprocess_image(photo, false, &*pause).await?);
        }
        let alpha = self
            .outputs
            .iter()
            .find_map(|output| if let Output::ResNet(request) = output { request.alpha } else { None });
        let run = Run::new(model, input, pause)?.with_alpha(alpha)?;
        let info = run.model().info();
        let tokens = run.tokens().len();
        ensure!(tokens <= Self::MAX_TOKENS, Limit, "error-lesson-tokens", count = tokens, most = Self::MAX_TOKENS);
        if info.translates() {
            for index in 0..Self::MAX_TOKENS {
                if run.generate_token(index, Sampling::default()).await?.is_none() {
                    break;
                }
            }
        }

        let mut outputs =
            ModelOutputs { revision: info.revision.clone(), run_tokens: run.run_tokens(), ..ModelOutputs::default() };
        for output in &self.outputs {
            compute(&run, output, &mut outputs).await?;
        }
        Ok(outputs)
    }
}

async fn compute(run: &Run, output: &Output, outputs: &mut ModelOutputs) -> Result<()> {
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
