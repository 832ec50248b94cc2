//! Puts a lesson's probe to a model. The worker and the recorder share this, so a recording is what a live run gives.

use std::rc::Rc;

use super::{MapReduction, ModelOutputs, ModelQuery, Output};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::analysis::grouping::{HeadChoice, head_weights};
use crate::data::model_info::AttentionKind;
use crate::data::prediction::Sampling;
use crate::ensure;
use crate::ml::backend::Pause;
use crate::ml::inference::{Input, Model, Run};
use crate::ml::preprocess::image::Photo;

fn kept(layer: Tensor, keep: MapReduction) -> Tensor {
    let [heads, queries, keys] = [0, 1, 2].map(|axis| layer.shape()[axis]);
    match keep {
        MapReduction::All => layer,
        MapReduction::MeanOfHeads => {
            Tensor::new([1, queries, keys], head_weights(&layer, HeadChoice::Mean).into_owned())
        }
        MapReduction::FirstQuery => {
            Tensor::new([heads, 1, keys], (0..heads).flat_map(|head| &layer.slice(head)[..keys]).copied().collect())
        }
    }
}

async fn guesses(run: &Run, position: Option<usize>) -> Result<Vec<(String, f32)>> {
    Ok(run
        .top(ModelQuery::GUESSES, position)
        .await?
        .into_iter()
        .map(|guess| (guess.label, guess.probability))
        .collect())
}

impl ModelQuery {
    /// `photo` is the one that it names.
    pub async fn put_to(
        &self,
        model: Rc<Model>,
        photo: Option<&dyn Photo>,
        pause: Rc<dyn Pause>,
    ) -> Result<ModelOutputs> {
        let info = model.info().clone();
        let mut input = Input { text: self.text.clone(), text_pair: self.pair.clone(), ..Input::default() };
        if let Some(photo) = photo {
            input.image = Some(model.prepare(photo, false, &*pause).await?);
        }
        let run = Run::new(model, input, pause)?;
        let most = Self::MAX_TOKENS;
        let tokens = run.tokens().len();
        ensure!(tokens <= most, Limit, "error-lesson-tokens", count = tokens, most = most);
        for index in (0..most).filter(|_| info.generates && info.decoder.is_some()) {
            if run.grow(index, Sampling::default()).await?.is_none() {
                break;
            }
        }

        let mut answer =
            ModelOutputs { revision: info.revision.clone(), outline: run.outline(), ..ModelOutputs::default() };
        for ask in &self.asks {
            match ask {
                Output::Maps(kind, layers, keep) => {
                    for layer in (0..info.counts(*kind)[0]).filter(|layer| layers.is_empty() || layers.contains(layer))
                    {
                        answer.maps.push(kept(run.attention(*kind, layer).await?, *keep));
                    }
                }
                Output::Guesses => answer.guesses.push(guesses(&run, None).await?),
                Output::GuessesAtEach => {
                    for position in 0..tokens {
                        answer.guesses.push(guesses(&run, Some(position)).await?);
                    }
                }
                Output::Follows => answer.follows = run.follows().await?,
                Output::Outputs => answer.outputs = Some(run.outputs().await?),
                Output::Flow(layer) => answer.flow = Some(run.flow(*layer).await?),
                Output::Objects => answer.objects = run.objects().await?,
                Output::Sweep => {
                    let [layers, heads] = info.counts(AttentionKind::SelfAttention);
                    let likeliest = run.top(1, None).await?;
                    for index in 0..layers * heads * likeliest.len() {
                        let without = run.prediction_without(
                            Some((index / heads, index % heads)),
                            likeliest[0].id as usize,
                            None,
                        );
                        answer.without.push(without.await?.probability);
                    }
                }
            }
        }
        Ok(answer)
    }
}
