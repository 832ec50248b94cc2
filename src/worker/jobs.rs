//! What each job does.

use std::rc::Rc;

use futures::future::OptionFuture;

use super::budget::{ExtraMemory, MemoryBudget};
use super::model_loader::OpenedModel;
use super::pause::{TaskPause, now};
use super::photo::Bitmap;
use super::{Engine, OpenModel, Outbox, files, operators};
use crate::base::error::Result;
use crate::data::analysis::arithmetic::HeadVectors;
use crate::data::backend::BackendKind;
use crate::data::model_info::AttentionKind;
use crate::data::patch_grid::ImageSize;
use crate::data::prediction::Sampling;
use crate::data::storage::DownloadProgress;
use crate::experiments::context::ExperimentContext;
use crate::experiments::model_query::ModelQuery;
use crate::experiments::{decode, encode};
use crate::formats::save_run;
use crate::ml::backend::Pause;
use crate::ml::inference::{GeneratedToken, Input, Model, Run};
use crate::protocol::{
    Bytes, GenerateOptions, Job, JobId, RawJsValue, Reply, RunInput, UNASKED_DOWNLOAD_BYTES, USUAL_TARGET_TOKENS,
};
use crate::{ensure, error};

impl Engine {
    pub(super) async fn perform(&self, job: Job, outbox: &Outbox) -> Result<()> {
        let last_reply = match job {
            Job::Operate { operator, backend } => {
                operators::operate(operator, &*self.backends.get(backend.unwrap_or_default()).await?).await?
            }
            Job::Experiment { name, setup, backend } => {
                let backend = &*self.backends.get(backend).await?;
                let lab = ExperimentContext { backend, pause: &TaskPause, memory: &self.memory, clock: &now };
                let result = lab.perform(&name, &setup.0.to_vec()).await?;
                Reply::Found { backend: backend.kind(), result: Bytes(result[..].into()) }
            }
            Job::Probe { models, probes, image } => {
                self.probe(&models, &decode::<Vec<_>>(&probes.0.to_vec()), image).await?
            }
            Job::Open { source, hub, revision, backend, read_rows } => {
                let backend = self.backends.get(backend.unwrap_or_default()).await?;
                let OpenedModel { model, storage } =
                    self.library.open(source, hub, revision, backend, &self.budget).await?;
                let reply = Reply::Opened { info: model.info().clone(), download_bytes: model.download_bytes() };
                let progress_outbox = outbox.clone();
                let watcher: Rc<dyn Fn(DownloadProgress)> =
                    Rc::new(move |progress| progress_outbox.send(Reply::Progress(progress)));
                model.store().watch(&watcher);
                self.models.borrow_mut().insert(outbox.id, OpenModel { model, read_rows, _watcher: watcher });
                outbox.send(reply);
                Reply::NotKept(storage.fault().await)
            }
            Job::Read { file, options, takes } => files::read(&file.0, &options, takes).await?,
            Job::Store { forget, hub } => self.list_stored(forget, hub, outbox).await,
            Job::Download { model } => {
                self.model(model)?.0.download().await?;
                Reply::Finished {}
            }
            Job::Run { model, input } => self.start_run(model, input, outbox).await?,
            Job::Explore { run, may_download } => {
                explore(&*self.run_with(run, ExtraMemory::MapsOnPage)?, may_download, outbox).await?
            }
            Job::Grow { run, index, sampling } => {
                let run = self.run_with(run, ExtraMemory::MapsOnPage)?;
                run.grow(index, sampling).await?.map_or(Reply::Finished {}, |GeneratedToken { rows, .. }| {
                    Reply::Grown {
                        continuation: run.continuation().unwrap_or_default(),
                        rows: rows.into_iter().map(|(kind, rows)| (kind, rows.into())).collect(),
                    }
                })
            }
            Job::Layer { run, layer, kind } => {
                Reply::Layer(self.run(run)?.attention(kind.unwrap_or_default(), layer).await?.into())
            }
            Job::Vectors { run, kind, layer, head } => {
                let HeadVectors { q, k, v, bias, scale } = self.run(run)?.vectors(kind, layer, head).await?;
                Reply::Vectors { q: q.into(), k: k.into(), v: v.into(), bias: bias.map(Into::into), scale }
            }
            Job::Detect { run } => Reply::Detections(self.run(run)?.detections().await?),
            Job::Top { run, count, position, compares } => {
                let compares = compares == Some(true);
                let run = self.run_with(run, if compares { ExtraMemory::SecondPass } else { ExtraMemory::Nothing })?;
                let mut top = match compares {
                    true => run.top_beside_intact(count, position).await?,
                    false => run.top(count, position).await?,
                };
                run.label_in_place(&mut top, position);
                Reply::Top(top)
            }
            Job::Norms { run, kind, layer } => Reply::Layer(self.run(run)?.value_norms(kind, layer).await?.into()),
            Job::Sweep { run, id, position, first } => {
                let run = self.run_with(run, ExtraMemory::SecondPass)?;
                let [layers, heads] = run.model().info().counts(AttentionKind::SelfAttention);
                for head in
                    [None].into_iter().chain((first..layers * heads).map(|index| Some((index / heads, index % heads))))
                {
                    let mut top = vec![run.prediction_without(head, id, position).await?];
                    run.label_in_place(&mut top, position);
                    outbox.send(Reply::Top(top));
                }
                Reply::Finished {}
            }
            Job::Save { run, about, length } => {
                let run = self.run_with(run, ExtraMemory::SavedFile)?;
                Reply::Saved(Bytes(save_run(&run, &about, length).await?[..].into()))
            }
        };
        outbox.send(last_reply);
        Ok(())
    }

    /// With whether rows may be read.
    fn model(&self, id: JobId) -> Result<(Rc<Model>, bool)> {
        let open = self.models.borrow().get(&id).map(|open| (open.model.clone(), open.read_rows));
        open.ok_or_else(|| error!(Input, "error-disposed"))
    }

    fn run(&self, id: JobId) -> Result<Rc<Run>> {
        self.run_with(id, ExtraMemory::Nothing)
    }

    /// A run, if the page has the memory to work on it.
    fn run_with(&self, id: JobId, extra: ExtraMemory) -> Result<Rc<Run>> {
        let run = self.runs.borrow().get(&id).cloned().ok_or_else(|| error!(Input, "error-disposed"))?;
        self.budget.admit_work(&run, extra)?;
        Ok(run)
    }

    async fn probe(&self, models: &[JobId], probes: &[ModelQuery], image: Option<RawJsValue>) -> Result<Reply> {
        let photo = OptionFuture::from(image.as_ref().map(|image| Bitmap::decode(&image.0))).await.transpose()?;
        let mut answers = Vec::new();
        let mut backend = BackendKind::Cpu;
        for (&model, probe) in models.iter().zip(probes) {
            let model = self.model(model)?.0;
            backend = model.info().backend;
            answers.push(probe.put_to(model, photo.as_ref().map(|photo| photo as _), Rc::new(TaskPause)).await?);
        }
        Ok(Reply::Found { backend, result: Bytes(encode(&answers)[..].into()) })
    }

    async fn start_run(&self, model: JobId, input: RunInput, outbox: &Outbox) -> Result<Reply> {
        let RunInput { text, text_pair, ablate, target, image, image_size, generate, wants_previews } = input;
        let (model, read_rows) = self.model(model)?;
        let mut prepared = None;
        let mut previews = None;
        if let Some(image) = image {
            ensure!(model.info().reads_images, Input, "error-text-only");
            let photo = Bitmap::decode(&image.0).await?;
            prepared = Some(model.prepare(&photo, image_size == Some(ImageSize::Small), &TaskPause).await?);
            if wants_previews == Some(true) {
                previews = Some(photo.previews()?);
            }
        }
        let lacks_target = model.info().translates() && target.is_none();
        let usual = GenerateOptions {
            tokens: if lacks_target { USUAL_TARGET_TOKENS } else { 0 },
            ..GenerateOptions::default()
        };
        let text = text.unwrap_or_default();
        let ablate = ablate.into_iter().flatten().map(Into::into).collect();
        let input = Input { text, text_pair, target, image: prepared, ablate, read_rows };
        let run = Rc::new(Run::new(model, input, Rc::new(TaskPause))?);

        let GenerateOptions { tokens, sampling } = generate.unwrap_or(usual);
        generate_tokens(&run, tokens, sampling, &self.budget, outbox).await?;
        self.runs.borrow_mut().insert(outbox.id, run.clone());
        let generated_text = run.continuation().map(|continuation| continuation.text);
        Ok(Reply::Started { outline: run.outline(), generated_text, previews })
    }
}

/// Tells each token once its label is final, so the parts of a character come together.
async fn generate_tokens(
    run: &Rc<Run>,
    count: usize,
    sampling: Sampling,
    budget: &MemoryBudget,
    outbox: &Outbox,
) -> Result<()> {
    let mut told = 0;
    let mut tell = |is_last: bool| {
        let continuation = run.continuation().filter(|continuation| is_last || !continuation.ends_inside_character);
        for token in continuation.into_iter().flat_map(|continuation| continuation.tokens).skip(told) {
            outbox.send(Reply::Token(token));
            told += 1;
        }
    };
    for index in 0..count {
        budget.admit_work(run, ExtraMemory::Nothing)?;
        if run.grow(index, sampling).await?.is_none() {
            break;
        }
        tell(false);
        TaskPause.pause().await;
    }
    tell(true);
    Ok(())
}

/// Without the reader's agreement, goes as far as the first map and whatever is already on the device.
async fn explore(run: &Run, may_download: bool, outbox: &Outbox) -> Result<Reply> {
    for (index, (kind, layer)) in run.model().info().attentions().enumerate() {
        let unasked = if index == 0 { UNASKED_DOWNLOAD_BYTES } else { 0 };
        if !may_download && run.download_bytes(kind, layer) > unasked {
            break;
        }
        for done in (0..run.backbone_steps()).filter(|_| index == 0) {
            outbox.send(Reply::Working { done, total: run.backbone_steps() });
            run.pass_backbone(done + 1).await?;
        }
        outbox.send(Reply::Layer(run.attention(kind, layer).await?.into()));
    }
    Ok(if may_download { Reply::Finished {} } else { Reply::NeedsDownload { bytes: run.model().download_bytes() } })
}
