//! Answers the model page's requests, from a run's hook points and its model's weights.

use std::ops::Range;

use futures::future::try_join_all;

use super::Run;
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::base::tensor::{Tensor, first_non_finite};
use crate::data::architecture::Projection;
use crate::data::model_info::AttentionKind;
use crate::data::prediction::Prediction;
use crate::data::sampling::top_k_ids;
use crate::data::site::Site;
use crate::data::trace::{
    BlockTrace, Candidate, EmbeddingKind, KeyChoice, LABELLED_PREDICTIONS, MAX_OUTSIDE_KEYS, Outline, OutputTrace,
    StackTrace, Trace, TraceRequest, Values, WeightColumn, WeightTrace,
};
use crate::ml::backend::Matrix;
use crate::ml::models::InputEmbedding;
use crate::{ensure, error};

/// A picture of a weight matrix has about this many cells along its shorter side.
const SAMPLED_SIDE: usize = 48;

/// Reads traces from a run.
pub struct Tracer<'a> {
    pub run: &'a Run,
    /// Applied to every activation and weight. A recording rounds them to 16 bits.
    pub round: fn(f32) -> f32,
}

/// Some rows of a matrix that is still on the backend.
struct Rows<'a>(Matrix, &'a [usize]);

impl Tracer<'_> {
    pub async fn trace(&self, request: &TraceRequest) -> Result<Trace> {
        let run = self.run;
        run.model.info().require_attention()?;
        Ok(match *request {
            TraceRequest::Outline { kept, ref sampled } => {
                run.continue_with(kept, sampled).await?;
                Trace::Outline(Outline { architecture: run.model.architecture(), tokens: run.run_tokens() }.into())
            }
            TraceRequest::Stack { kind, ref window } => Trace::Stack(self.stack(kind, window.clone()).await?.into()),
            TraceRequest::Block { kind, layer, ref window, key_choice } => {
                Trace::Block(self.block(kind, layer, window.clone(), key_choice).await?.into())
            }
            TraceRequest::Weights { kind, layer, projection, ref columns } => {
                Trace::Weights(self.weights(kind, layer, projection, columns).await?.into())
            }
            TraceRequest::Output { position } => Trace::Output(self.output(position).await?.into()),
        })
    }

    /// Reads everything back at once, since a GPU makes each separate wait a long one.
    async fn download(&self, wanted: Vec<Rows<'_>>) -> Result<std::vec::IntoIter<Values>> {
        let backend = self.run.backend();
        let download = async |Rows(matrix, rows): Rows<'_>| {
            let runs = rows.chunk_by(|a, b| a + 1 == *b);
            let parts: Vec<_> = runs.map(|run| backend.slice_rows(&matrix, run[0]..run[0] + run.len())).collect();
            let tensor = backend.download_tensor(&backend.concat_rows(&parts)).await?;
            ensure!(first_non_finite(tensor.data()).is_none(), Input, "error-overflow");
            Ok(Values(tensor.map(self.round)))
        };
        Ok(try_join_all(wanted.into_iter().map(download)).await?.into_iter())
    }

    async fn stack(&self, kind: AttentionKind, window: Range<usize>) -> Result<StackTrace> {
        let run = self.run;
        run.check_position(kind, window.end - 1)?;
        run.forward_to(kind, run.stack(kind).blocks.len()).await?;
        let (kinds, mut matrices): (Vec<_>, Vec<_>) = self.embeddings(kind).await?.into_iter().unzip();
        matrices.extend(run.pass(kind).residuals().iter().step_by(run.stack(kind).blocks_per_layer()).cloned());

        let positions: Vec<usize> = window.clone().collect();
        let mut values = self.download(matrices.into_iter().map(|matrix| Rows(matrix, &positions)).collect()).await?;
        let embeddings = kinds.into_iter().zip(&mut values).collect();
        let mut residuals: Vec<Values> = values.collect();
        let norm = |row, depth: usize| residuals[depth].slice(row).iter().map(|x| x * x).sum::<f32>().sqrt();
        let residual_norms = Values(Tensor::from_fn(window.len(), residuals.len(), norm));
        Ok(StackTrace { window, embeddings, resid_pre: residuals.swap_remove(0), residual_norms })
    }

    /// The terms whose sum enters a stack. A backbone's features and DETR's object queries are no such sum.
    async fn embeddings(&self, kind: AttentionKind) -> Result<Vec<(EmbeddingKind, Matrix)>> {
        let run = self.run;
        let backend = run.backend();
        if let Some(embeddings) = run.embeddings(kind) {
            let mut kinds = vec![EmbeddingKind::Token];
            kinds.extend(embeddings.token_types.as_ref().map(|_| EmbeddingKind::TokenType));
            kinds.push(EmbeddingKind::Position);
            let mut terms = embeddings.terms(backend, &run.lookups(kind));
            terms[0] = run.with_image_tokens(terms[0].clone());
            return Ok(kinds.into_iter().zip(terms).collect());
        }
        if kind == AttentionKind::Vision {
            let [patches, positions] = run.patches_and_positions().await?;
            return Ok(vec![(EmbeddingKind::Patch, patches), (EmbeddingKind::Position, positions)]);
        }
        let image = run.image.borrow().clone();
        let (InputEmbedding::Patches(patches), Some(image)) = (&run.model.network.input_embedding, image) else {
            return Ok(Vec::new());
        };
        let [tokens, positions] = patches.tokens_and_positions(backend, &*run.pause, &image.features).await?;
        Ok(vec![(EmbeddingKind::Patch, tokens), (EmbeddingKind::Position, positions)])
    }

    async fn block(
        &self,
        kind: AttentionKind,
        layer: usize,
        window: Range<usize>,
        key_choice: Option<KeyChoice>,
    ) -> Result<BlockTrace> {
        let run = self.run;
        let backend = run.backend();
        let block = run.attention_block(kind, layer)?;
        run.check_position(kind, window.end - 1)?;
        // The sites are read in the order in which the block reaches them, so that it runs only once.
        let read = async |site| run.activation_on_backend(site, kind, layer).await;
        let resid_pre = read(Site::ResidPre).await?;
        let attn_input = read(Site::AttnInput).await?;
        let q = read(Site::Q).await?;
        let k = read(Site::K).await?;
        let pattern = read(Site::Pattern).await?;
        let v = read(Site::V).await?;
        let z = read(Site::Z).await?;
        let attn_out = read(Site::AttnOut).await?;
        let resid_mid = read(Site::ResidMid).await?;
        let mlp_kind = if kind == AttentionKind::Decoder { AttentionKind::Cross } else { kind };
        let before_mlp = run.activation_on_backend(Site::ResidMid, mlp_kind, layer).await?;
        let mlp_input = read(Site::MlpInput).await?;
        let mlp_hidden = read(Site::MlpHidden).await?;
        let mlp_out = read(Site::MlpOut).await?;
        let resid_post = read(Site::ResidPost).await?;

        let position_table = run.pass(kind).position_table(block);
        let input = position_table.attention_input(backend, attn_input);
        let encoder_output = run.pass(kind).encoder_output().filter(|_| kind == AttentionKind::Cross);
        let kv_input = encoder_output.unwrap_or_else(|| input.clone());

        let heads = run.stack(kind).blocks[block].attention.heads;
        let queries: Vec<usize> = window.clone().collect();
        let of_head = |head| queries.iter().map(move |query| head * q.rows + query);
        let of_all_heads: Vec<usize> = (0..heads).flat_map(of_head).collect();
        let maps = [pattern].into_iter().chain(position_table.bias().cloned());
        let maps: Vec<Values> = self.download(maps.map(|map| Rows(map, &of_all_heads)).collect()).await?.collect();
        let own_keys = if kind == AttentionKind::Cross { 0..0 } else { window.clone() };
        let chosen_row = key_choice.map_or(0, |choice| choice.head * window.len() + choice.query - window.start);
        let keys = strongest_keys(maps[0].slice(chosen_row), own_keys, key_choice.and_then(|choice| choice.key));
        let at_keys =
            |map: &Values| Values(Tensor::from_fn(map.rows(), keys.len(), |row, at| map.slice(row)[keys[at]]));

        let by_query = [
            resid_pre,
            input.for_qk,
            q,
            z,
            attn_out,
            resid_mid,
            before_mlp,
            mlp_input,
            mlp_hidden,
            mlp_out,
            resid_post,
        ];
        let by_key = [kv_input.for_qk, kv_input.for_v, k, v].map(|matrix| Rows(matrix, &keys));
        let wanted = by_query.map(|matrix| Rows(matrix, &queries)).into_iter().chain(by_key);
        let values: Vec<Values> = self.download(wanted.collect()).await?.collect();
        #[rustfmt::skip]
        let Ok([
            resid_pre, q_input, q, z, attn_out, resid_mid, before_mlp, mlp_input, mlp_hidden, mlp_out, resid_post,
            k_input, v_input, k, v,
        ]) = <[Values; 15]>::try_from(values) else { unreachable!("each matrix gives its values") };
        Ok(BlockTrace {
            pattern: at_keys(&maps[0]),
            bias: maps.get(1).map(at_keys),
            v_input: Some(v_input).filter(|v_input| *v_input != k_input),
            k_input: Some(k_input).filter(|k_input| *k_input != q_input),
            resid_after_cross: Some(before_mlp).filter(|_| mlp_kind != kind),
            window,
            keys,
            resid_pre,
            q_input,
            q,
            k,
            v,
            z,
            attn_out,
            resid_mid,
            mlp_input,
            mlp_hidden,
            mlp_out,
            resid_post,
        })
    }

    async fn weights(
        &self,
        kind: AttentionKind,
        layer: usize,
        projection: Projection,
        columns: &[usize],
    ) -> Result<WeightTrace> {
        let run = self.run;
        let backend = run.backend();
        let blocks = &run.stack(kind).blocks;
        let attention = &blocks[run.attention_block(kind, layer)?].attention;
        let mlp = blocks[run.block_of(Site::MlpOut, kind, layer)?].mlp.as_ref().map(|sublayer| &sublayer.mlp);
        let linear = match projection {
            Projection::Query => Some(&attention.q_proj),
            Projection::Key => Some(&attention.k_proj),
            Projection::Value => Some(&attention.v_proj),
            Projection::Output => Some(&attention.o_proj),
            Projection::Gate => mlp.and_then(|mlp| mlp.gate_proj.as_ref()),
            Projection::Up => mlp.map(|mlp| &mlp.up_proj),
            Projection::Down => mlp.map(|mlp| &mlp.down_proj),
        };
        let linear = linear.ok_or_else(|| error!(Unsupported, "error-lesson-model"))?;
        run.model.store().load(&linear.parameters()).await?;

        let [inputs, outputs] = linear.shape;
        let stride = inputs.min(outputs).div_ceil(SAMPLED_SIDE);
        let wanted: Vec<usize> = columns.iter().copied().chain((0..outputs).step_by(stride)).collect();
        let weights = backend.download_tensor(&linear.weights_of(backend, &wanted)).await?.map(self.round);
        let vector = async |matrix: Option<&Matrix>| match matrix {
            Some(matrix) => backend.download(matrix).await,
            None => Ok(Vec::new()),
        };
        let (bias, layer_scale) = futures::try_join!(vector(linear.bias()), vector(linear.layer_scale()))?;

        let column = |(row, &index): (usize, &usize)| WeightColumn {
            index,
            weights: Values(Tensor::new([1, inputs], weights.slice(row).to_vec())),
            bias: bias.get(index).copied(),
            layer_scale: layer_scale.get(index).copied(),
        };
        let sampled = |input: usize, output: usize| weights.slice(columns.len() + output)[input * stride];
        let sample = Values(Tensor::from_fn(inputs.div_ceil(stride), outputs.div_ceil(stride), sampled));
        Ok(WeightTrace { sample, stride, columns: columns.iter().enumerate().map(column).collect() })
    }

    async fn output(&self, position: Option<usize>) -> Result<OutputTrace> {
        let run = self.run;
        let head = run.model.network.prediction_head.as_ref();
        let position = position.or_else(|| head?.default_position(&run.tokens()));
        let position = position.unwrap_or(run.positions(run.last_stack_kind()) - 1);
        let Some(head) = head else {
            let detection = run.detections().await?.into_iter().nth(position);
            let top = detection.map(|found| Candidate { id: found.id, label: found.label, probability: found.score });
            return Ok(OutputTrace { position, logits: Vec::new(), top: top.into_iter().collect() });
        };
        let logits = run.logits(Some(position)).await?;
        let probabilities = head.probabilities(&logits);
        let ids = top_k_ids(&logits, LABELLED_PREDICTIONS);
        let mut top: Vec<_> = ids.into_iter().map(|id| run.prediction(id, probabilities[id])).collect();
        run.label_in_place(&mut top, Some(position));
        let candidate = |Prediction { id, label, probability, .. }| Candidate { id, label, probability };
        Ok(OutputTrace { position, logits, top: top.into_iter().map(candidate).collect() })
    }
}

/// The keys in `own`, and of the rest the `chosen` one and those with the largest weights, all in order of position.
fn strongest_keys(weights: &[f32], own: Range<usize>, chosen: Option<usize>) -> Vec<usize> {
    let mut weights = weights.to_vec();
    if let Some(weight) = chosen.and_then(|key| weights.get_mut(key)) {
        *weight = f32::INFINITY;
    }
    let strongest = top_k_ids(&weights, own.len() + MAX_OUTSIDE_KEYS).into_iter().filter(|key| !own.contains(key));
    let mut keys: Vec<usize> = strongest.take(MAX_OUTSIDE_KEYS).chain(own.clone()).collect();
    keys.stable_sort_by(Ord::cmp);
    keys
}
