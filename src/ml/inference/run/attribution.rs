//! Direct logit attribution (Elhage et al., 2021).
//!
//! In a pre-norm decoder, the last residual stream is the sum of the embeddings and of what every head and MLP wrote.
//! With the final norm's scale held at the run's own, all that follows is linear, so each part adds its own amount to
//! a logit. Gemma's norm after attention has its scale held likewise.

use super::Run;
use crate::base::error::Result;
use crate::base::tensor::{Tensor, first_non_finite};
use crate::data::attribution::Attribution;
use crate::data::head_id::HeadId;
use crate::data::model_info::AttentionKind::SelfAttention;
use crate::data::site::Site;
use crate::ml::backend::Matrix;
use crate::ml::inference::model::Model;
use crate::ml::layers::{Edit, FrozenNorm, Norm, NormPosition};
use crate::ml::models::LogitDirection;
use crate::{ensure, error};

/// The logit to explain: `token`'s, less `minus`'s if that is given.
#[derive(Clone, Copy)]
pub struct AttributionTarget {
    pub token: usize,
    pub minus: Option<usize>,
    /// `None` is where the model's task reads.
    pub position: Option<usize>,
}

/// What one head adds directly.
pub struct HeadContribution {
    /// To every token's logit.
    pub logits: Vec<f32>,
    /// To the target, from each key. These add up to the head's attribution.
    pub sources: Vec<f32>,
}

/// From a vector in the residual stream to what it adds to the target.
struct Readout {
    position: usize,
    final_norm: FrozenNorm,
    direction: LogitDirection,
}

impl Readout {
    fn of(&self, written: &[f32]) -> f32 {
        self.direction.project(&self.final_norm.apply_without_bias(written))
    }
}

impl Model {
    /// The norm that ends the stack, or an error that says what attribution needs if this model does not suit it.
    pub fn attribution_norm(&self) -> Result<&Norm> {
        let network = &self.network;
        let is_pre_norm = network.stack.blocks.iter().all(|block| block.norm_position == NormPosition::Pre);
        let is_suited = is_pre_norm && network.decoder.is_none() && self.info().is_causal(SelfAttention);
        let norm = network.prediction_head.as_ref().and_then(|head| head.sole_norm());
        norm.filter(|_| is_suited).ok_or_else(|| error!(Unsupported, "error-attribution-model"))
    }
}

impl Run {
    pub async fn attribution(&self, target: AttributionTarget) -> Result<Attribution> {
        self.model.attribution_norm()?;
        let position = self.prediction_position(target.position)?;
        let info = self.model.info();
        let backend = self.backend();

        // Times `z`, its row `head` is `z` with zeros for the other heads, and `z` need not be read back.
        let [z_width, _] = self.model.network.stack.blocks[0].attention.o_proj.shape;
        let is_own_column = |head, column| f32::from(column / (z_width / info.heads) == head);
        let own_columns = backend.upload_tensor(&Tensor::from_fn(info.heads, z_width, is_own_column));

        // The outputs come first, in the blocks' order, so that a new run goes through each block only once.
        let mut head_outputs = Vec::new();
        let mut mlp_outputs = Vec::new();
        let mut other_outputs = Vec::new();
        for (layer, block) in self.model.network.stack.blocks.iter().enumerate() {
            let o_proj = &block.attention.o_proj;
            let z = self.row_at(Site::Z, layer, position).await?;
            let z_by_head = backend.multiply(&own_columns, &z);
            let by_head = o_proj.forward_without_bias(backend, &z_by_head);
            head_outputs.push(self.through_output_norm(by_head, layer, position).await?);
            if let Some(bias) = o_proj.bias() {
                other_outputs.push(self.through_output_norm(bias.clone(), layer, position).await?);
            }
            mlp_outputs.push(self.row_at(Site::MlpOut, layer, position).await?);
            other_outputs.extend(self.written_by_edits(layer, position).await?);
        }
        let embedded = self.pass(SelfAttention).residuals()[0].clone();
        other_outputs.push(backend.slice_rows(&embedded, position..position + 1));

        let readout = self.readout(target).await?;
        let read_each = async |outputs: &[Matrix]| -> Result<Vec<f32>> {
            let outputs = backend.download_tensor(&backend.concat_rows(outputs)).await?;
            Ok((0..outputs.rows()).map(|row| readout.of(outputs.slice(row))).collect())
        };
        let biases = readout.direction.project(&readout.final_norm.bias) + readout.direction.bias;
        let logits = self.logits(Some(position)).await?;
        Ok(Attribution {
            heads: Tensor::new([info.layers, info.heads], read_each(&head_outputs).await?),
            mlps: read_each(&mlp_outputs).await?,
            rest: read_each(&other_outputs).await?.iter().sum::<f32>() + biases,
            total: logits[target.token] - target.minus.map_or(0.0, |minus| logits[minus]),
        })
    }

    pub async fn head_contribution(&self, id: HeadId, target: AttributionTarget) -> Result<HeadContribution> {
        let HeadId { layer, head } = id;
        self.check_edit_target(&Edit::<()>::ablate_head(layer, head))?;
        let readout = self.readout(target).await?;
        let backend = self.backend();
        let attention = &self.model.network.stack.blocks[layer].attention;
        let values = self.activation(Site::V, SelfAttention, layer).await?;
        let [_, keys, d_head] = values.expect_axes("v", ["kv_heads", "keys", "d_head"])?;
        let values = values.slice(attention.kv_head_of(head));
        let pattern = self.activation_on_backend(Site::Pattern, SelfAttention, layer).await?;
        let row = head * keys + readout.position;
        let weights = backend.download(&backend.slice_rows(&pattern, row..row + 1)).await?;

        // Row `key` is the head's `z` as it would be if it read that key alone, with zeros for the other heads.
        let z_by_key = Tensor::from_fn(keys, attention.heads * d_head, |key, column| {
            if column / d_head == head { weights[key] * values[key * d_head + column % d_head] } else { 0.0 }
        });
        // The projection's bias belongs to no head.
        let written = attention.o_proj.forward_without_bias(backend, &backend.upload_tensor(&z_by_key));
        let written = self.through_output_norm(written, layer, readout.position).await?;
        let written = backend.download_tensor(&written).await?; // [keys, d_model]
        let mut output = vec![0.0; written.columns()];
        (0..keys).for_each(|key| simd::vectors::add(&mut output, written.slice(key)));

        let normed = backend.upload(1, output.len(), readout.final_norm.apply_without_bias(&output));
        Ok(HeadContribution {
            logits: self.prediction_head()?.unembed_without_bias(backend, &normed).await?,
            sources: (0..keys).map(|key| readout.of(written.slice(key))).collect(),
        })
    }

    async fn readout(&self, AttributionTarget { token, minus, position }: AttributionTarget) -> Result<Readout> {
        let norm = self.model.attribution_norm()?;
        let position = self.prediction_position(position)?;
        let backend = self.backend();
        let hidden_state = self.forward_to_prediction_head().await?;
        let last = backend.download(&backend.slice_rows(&hidden_state, position..position + 1)).await?;
        ensure!(first_non_finite(&last).is_none(), Input, "error-overflow");
        Ok(Readout {
            position,
            final_norm: norm.frozen_at(backend, &last).await?,
            direction: self.prediction_head()?.direction(backend, token, minus).await?,
        })
    }

    /// What a layer's edits wrote straight to the residual stream, and so belongs to no head or MLP. For each edited
    /// site, it is the value that the run went on with, less the one that it had computed.
    async fn written_by_edits(&self, layer: usize, position: usize) -> Result<Vec<Matrix>> {
        let backend = self.backend();
        let read = async |site: Site| self.row_at(site, layer, position).await;
        let mut written = Vec::new();
        for site in [Site::ResidPre, Site::AttnOut, Site::ResidMid, Site::ResidPost] {
            if !self.edits.iter().any(|edit| edit.site == site && edit.layer == layer) {
                continue;
            }
            let computed = match site {
                Site::ResidPre => {
                    backend.slice_rows(&self.pass(SelfAttention).residuals()[layer], position..position + 1)
                }
                Site::AttnOut => {
                    self.model.network.stack.blocks[layer].attention.project_output(backend, &read(Site::Z).await?)
                }
                Site::ResidMid => backend.add(&read(Site::ResidPre).await?, &read(Site::AttnOut).await?),
                _ => backend.add(&read(Site::ResidMid).await?, &read(Site::MlpOut).await?),
            };
            let minus_one = backend.upload(1, computed.columns, vec![-1.0; computed.columns]);
            written.push(backend.add(&read(site).await?, &backend.multiply(&computed, &minus_one)));
        }
        Ok(written)
    }

    /// One position of a site that has a row for each.
    async fn row_at(&self, site: Site, layer: usize, position: usize) -> Result<Matrix> {
        let value = self.activation_on_backend(site, SelfAttention, layer).await?;
        Ok(self.backend().slice_rows(&value, position..position + 1))
    }

    /// Takes parts of the output projection's result at one position through any norm that follows it.
    async fn through_output_norm(&self, parts: Matrix, layer: usize, position: usize) -> Result<Matrix> {
        let backend = self.backend();
        let attention = &self.model.network.stack.blocks[layer].attention;
        let Some(norm) = &attention.output_norm else { return Ok(parts) };
        let whole = attention.o_proj.forward(backend, &self.row_at(Site::Z, layer, position).await?);
        let frozen = norm.frozen_at(backend, &backend.download(&whole).await?).await?;
        Ok(backend.multiply(&parts, &backend.upload(1, parts.columns, frozen.scaled_gain)))
    }
}
