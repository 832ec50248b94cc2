//! Activation patching and ablation, of each head or position in turn.
//!
//! Three things keep a sweep cheap. A variant restarts from its edited layer. In a causal model it also restarts from
//! the first token that the edit can change. And the variants of one layer go through the later blocks as a batch.

use std::rc::Rc;

use super::Run;
use super::metric::Metric;
use crate::base::error::Result;
use crate::data::model_info::AttentionKind::SelfAttention;
use crate::data::site::Site;
use crate::ml::inference::rerun::Rerun;
use crate::ml::layers::{Edit, EditValue, Patch, PositionEncoding, SiteLayout};

/// A batch has at most this many rows, unless one variant alone has more. Its scores grow with the square of its rows,
/// and up to here they cost little beside the linear layers.
const MAX_BATCH_ROWS: usize = 256;

/// What a sweep puts in the place of each head's value at `site`, or at a site without heads, each position's.
#[derive(Clone, Copy)]
pub struct Intervention<'a> {
    pub site: Site,
    pub replacement: Replacement<'a>,
}

#[derive(Clone, Copy)]
pub enum Replacement<'a> {
    Zero,
    /// The mean over the run's own positions.
    Mean,
    /// The value in another run, of the same model and as many tokens.
    From(&'a Run),
}

impl Run {
    /// How many cells a sweep of this site has in each layer: one for each head, or at a site without heads, position.
    pub fn sweep_columns(&self, site: Site) -> usize {
        let info = self.model.info();
        if site.has_heads() {
            SiteLayout::heads_at(site, info.heads, info.kv_heads)
        } else {
            self.positions(SelfAttention)
        }
    }

    /// Reports how much each intervention changes the metric, a few cells at a time. The run must have no edits.
    ///
    /// Cells are numbered layer by layer, and those before `first_cell` are skipped, so a sweep can be resumed.
    pub async fn sweep(
        &self,
        intervention: Intervention<'_>,
        metric: &Metric,
        first_cell: usize,
        report: &mut dyn FnMut(&[f32]),
    ) -> Result<()> {
        let site = intervention.site;
        let baseline = self.measure(metric).await?;
        let tokens = self.positions(SelfAttention);
        let columns = self.sweep_columns(site);
        let is_causal = self.model.network.stack.is_causal();
        // Up to the first token in which two texts differ, a causal model's activations are the same in both.
        let first_changed = match intervention.replacement {
            Replacement::From(source) if is_causal => self.common_prefix(source),
            _ => 0,
        };

        for layer in first_cell / columns..self.model.info().layers {
            let value = self.replacement_value(intervention, layer).await?;
            let mut column = first_cell.saturating_sub(layer * columns);
            if !site.has_heads() && column < first_changed {
                report(&vec![0.0; first_changed - column]);
                column = first_changed;
            }
            while column < columns {
                let first_token = if is_causal && !site.has_heads() { column } else { first_changed };
                let positions = first_token.min(metric.position)..tokens;
                let batch_size = self.max_batch_size(positions.len()).min(columns - column);
                let edit = |column: usize| {
                    let head = site.has_heads().then_some(column);
                    let position = (!site.has_heads()).then_some(column);
                    vec![Edit { site, layer, head, position, value: value.clone() }]
                };
                let edits = (column..column + batch_size).map(edit).collect();

                let mut batch = Rerun::new(&self.pass(SelfAttention), layer, positions, edits);
                while !batch.is_finished() {
                    batch.advance();
                    self.pause.pause().await;
                }
                let values = self.measure_each(metric, batch.pooled(self.prediction_head()?, metric.position)).await?;
                report(&values.iter().map(|value| value - baseline).collect::<Vec<_>>());
                column += batch_size;
            }
        }
        Ok(())
    }

    /// How many tokens this run and another begin with that are the same.
    pub fn common_prefix(&self, other: &Run) -> usize {
        self.token_keys().into_iter().zip(other.token_keys()).take_while(|(own, other)| own == other).count()
    }

    async fn replacement_value(&self, intervention: Intervention<'_>, layer: usize) -> Result<EditValue<Patch>> {
        let Intervention { site, replacement } = intervention;
        let value = match replacement {
            Replacement::Zero => return Ok(EditValue::Zero),
            Replacement::From(source) => source.activation_on_backend(site, SelfAttention, layer).await?,
            // In a batch, an edit's own mean would be over every copy of the tokens, so it is taken beforehand.
            Replacement::Mean => {
                let mean = Edit { site, layer, head: None, position: None, value: EditValue::Mean };
                self.branch(vec![mean]).activation_on_backend(site, SelfAttention, layer).await?
            }
        };
        Ok(EditValue::From(Patch(Rc::new(value))))
    }

    /// T5's position bias is laid out for one sequence, so its variants go alone.
    fn max_batch_size(&self, tokens: usize) -> usize {
        let mut encodings = self.model.network.stack.self_attentions().filter_map(|layer| layer.positions.as_deref());
        let has_bias = encodings.any(|encoding| matches!(encoding, PositionEncoding::RelativeBias(_)));
        if has_bias { 1 } else { (MAX_BATCH_ROWS / tokens).max(1) }
    }
}
