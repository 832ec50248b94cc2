//! The jobs that start a run, or that send many replies from one.

use std::pin::pin;
use std::rc::Rc;

use futures::TryStreamExt;

use super::budget::ExtraMemory;
use super::pause::TaskPause;
use super::photo::Bitmap;
use super::{Engine, OpenModel, Outbox};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::head_id::HeadId;
use crate::data::model_info::AttentionKind;
use crate::data::patch_grid::ImageSize;
use crate::data::prediction::Prediction;
use crate::data::sampling::Sampling;
use crate::data::site::Site;
use crate::data::swap::{Rule, Swap};
use crate::ml::backend::Pause;
use crate::ml::inference::{GeneratedToken, Input, LayerPattern, Run};
use crate::ml::layers::{Edit, EditValue};
use crate::protocol::{
    DEFAULT_TARGET_TOKENS, GenerateOptions, JobId, MAX_UNASKED_DOWNLOAD_BYTES, Reply, RunInput, WireEdit,
    WireEditValue, WireSwap, WireTensor,
};
use crate::{ensure, error};

impl Engine {
    /// Tokenizes the input, generates any tokens that are asked for, and keeps the run under its job's id.
    pub(super) async fn start_run(&self, model: JobId, input: RunInput, outbox: &Outbox) -> Result<()> {
        let RunInput {
            text,
            text_pair,
            messages,
            ablate,
            edits,
            swaps,
            target,
            image,
            image_size,
            alpha,
            generate,
            wants_previews,
        } = input;
        let OpenModel { model, read_rows, .. } = self.model(model)?;
        let mut prepared = None;
        let mut previews = None;
        if let Some(image) = image {
            ensure!(model.info().takes_image(), Input, "error-text-only");
            let photo = Bitmap::decode(&image.0).await?;
            prepared = Some(model.preprocess_image(&photo, image_size == Some(ImageSize::Small), &TaskPause).await?);
            if wants_previews == Some(true) {
                previews = Some(photo.previews()?);
            }
        }
        let mut chat = None;
        if let Some(messages) = messages {
            chat = Some(model.render_chat(&messages, prepared.is_some(), &self.jinja).await?);
        }
        let must_write_target = model.info().translates() && target.is_none();
        let default_tokens = if must_write_target { DEFAULT_TARGET_TOKENS } else { 0 };
        let generate = generate.unwrap_or(GenerateOptions { tokens: default_tokens, sampling: Sampling::default() });

        let text = text.unwrap_or_default();
        let ablate = ablate.into_iter().flatten().map(|[layer, head]| HeadId { layer, head }).collect();
        let edits = edits.into_iter().flatten().map(|edit| self.read_edit(edit)).collect::<Result<Vec<_>>>()?;
        let input = Input { text, text_pair, chat, target, image: prepared, ablate, read_rows };
        let swaps = swaps.into_iter().flatten().map(read_swap).collect::<Result<Vec<_>>>()?;
        let run = Run::new(model, input, Rc::new(TaskPause))?.with_alpha(alpha)?.with_swaps(&swaps)?;
        let run = Rc::new(run.with_edits(edits).await?);
        run.share_layers_with(self.runs.borrow().values().map(Rc::as_ref));

        self.generate_tokens(&run, generate, outbox).await?;
        self.runs.borrow_mut().insert(outbox.id, run.clone());
        let generated_text = run.continuation().map(|continuation| continuation.text);
        outbox.send(Reply::Started { tokens: run.run_tokens(), generated_text, previews });
        run.prepare_first_pattern().await;
        Ok(())
    }

    fn read_edit(&self, WireEdit { site, layer, head, position, value }: WireEdit) -> Result<Edit<Rc<Run>>> {
        let value = match value {
            WireEditValue::Zero => EditValue::Zero,
            WireEditValue::Mean => EditValue::Mean,
            WireEditValue::Run(source) => EditValue::From(self.run(source)?),
        };
        Ok(Edit { site: Site::from_name(&site)?, layer, head, position, value })
    }

    /// Sends each token once its label is final, so the tokens that make up one character come together.
    async fn generate_tokens(&self, run: &Rc<Run>, options: GenerateOptions, outbox: &Outbox) -> Result<()> {
        options.sampling.check_top_p()?;
        let mut sent = 0;
        let mut send_new_tokens = |is_finished: bool| {
            let Some(continuation) = run.continuation() else { return };
            if is_finished || !continuation.ends_inside_character {
                for token in continuation.tokens.into_iter().skip(sent) {
                    outbox.send(Reply::Token(token));
                    sent += 1;
                }
            }
        };
        for index in 0..options.tokens {
            self.budget.admit_work(run, ExtraMemory::Nothing)?;
            if run.generate_token(index, options.sampling).await?.is_none() {
                break;
            }
            send_new_tokens(false);
            TaskPause.pause().await;
        }
        send_new_tokens(true);
        Ok(())
    }
}

/// A number that the rule needs and lacks is read as 0, which `Rule::check` refuses by name.
fn read_swap(WireSwap { layer, head, rule, k, size, sinks }: WireSwap) -> Result<Swap> {
    let rule = match &*rule {
        "top-k" => Rule::TopK { k: k.unwrap_or(0) },
        "window" => Rule::Window { size: size.unwrap_or(0), sinks: sinks.unwrap_or(0) },
        "uniform" => Rule::Uniform,
        "linear" => Rule::Linear,
        other => return Err(error!(Input, "error-no-such-rule", rule = excerpt(other))),
    };
    Ok(Swap { layer, head, rule })
}

pub(super) async fn loss(run: &Run, with_baseline: bool) -> Result<Reply> {
    let tokens = run.token_losses().await?;
    let baseline = if with_baseline { Some(run.baseline_token_losses().await?) } else { None };
    Ok(Reply::Loss { mean: tokens.mean(), tokens, baseline })
}

pub(super) fn pattern_reply(pattern: &LayerPattern) -> Reply {
    Reply::Layer(WireTensor { shape: pattern.shape.into(), data: pattern.weights()[..].into() })
}

/// Sends each layer's attention pattern as soon as it is computed. Unless the reader has agreed to the download, it
/// goes only as far as the first map and whatever is already on the device.
pub(super) async fn send_every_map(
    run: &Run,
    kind: AttentionKind,
    may_download: bool,
    outbox: &Outbox,
) -> Result<Reply> {
    let layers = run.model().info().attentions_with(kind);
    let may_read = |index: usize| {
        let (kind, layer) = layers[index];
        let allowed_bytes = if index == 0 { MAX_UNASKED_DOWNLOAD_BYTES } else { 0 };
        may_download || run.download_bytes(kind, layer) <= allowed_bytes
    };
    if layers.first().is_some_and(|&(first_kind, _)| first_kind != AttentionKind::Vision) && may_read(0) {
        run.forward_image(&|done, total| outbox.send(Reply::BackboneProgress { done, total })).await?;
    }
    let readable = (0..layers.len()).take_while(|&index| may_read(index)).map(|index| layers[index]);
    let mut patterns = pin!(run.patterns(readable));
    while let Some(pattern) = patterns.try_next().await? {
        outbox.send(pattern_reply(&pattern));
    }
    Ok(if may_download { Reply::Finished {} } else { Reply::NeedsDownload { bytes: run.model().download_bytes() } })
}

pub(super) async fn generate_one(run: &Run, index: usize, sampling: Sampling) -> Result<Reply> {
    sampling.check_top_p()?;
    let Some(GeneratedToken { rows, .. }) = run.generate_token(index, sampling).await? else {
        return Ok(Reply::Finished {});
    };
    let rows = rows.into_iter().map(|(kind, rows)| (kind, rows.into())).collect();
    Ok(Reply::TokenGenerated { continuation: run.continuation().unwrap_or_default(), rows })
}

pub(super) async fn top(run: &Run, count: usize, position: Option<usize>, with_baseline: bool) -> Result<Reply> {
    let top =
        if with_baseline { run.top_with_baseline(count, position).await? } else { run.top(count, position).await? };
    Ok(labelled(run, top, position))
}

/// Sends the prediction of `id` as it is, and then again with each head ablated in turn.
pub(super) async fn sweep(
    run: &Run,
    id: usize,
    position: Option<usize>,
    first_head: usize,
    outbox: &Outbox,
) -> Result<Reply> {
    let mut send = |prediction| outbox.send(labelled(run, vec![prediction], position));
    send(run.prediction_of(id, position).await?);
    run.ablation_sweep(id, position, first_head, &mut send).await?;
    Ok(Reply::Finished {})
}

pub(super) fn labelled(run: &Run, mut predictions: Vec<Prediction>, position: Option<usize>) -> Reply {
    run.label_in_place(&mut predictions, position);
    Reply::Top(predictions)
}
