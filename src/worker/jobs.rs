//! Hands each job to the code that does it, and sends its last reply.

use std::convert::identity;
use std::rc::Rc;

use super::budget::ExtraMemory;
use super::model_loader::OpenedModel;
use super::pause::{TaskPause, now};
use super::photo::Bitmap;
use super::{Engine, OpenModel, Outbox, analysis_jobs, files, operators, run_jobs};
use crate::base::error::Result;
use crate::base::tensor::Tensor;
use crate::data::analysis::arithmetic::HeadVectors;
use crate::data::model_info::AttentionKind;
use crate::data::site::Site;
use crate::data::storage::DownloadProgress;
use crate::experiments::analysis::Analyser;
use crate::experiments::context::ExperimentContext;
use crate::experiments::model_query::{ModelOutputs, ModelQuery};
use crate::experiments::{decode, encode};
use crate::formats::save_run;
use crate::ml::inference::{AttributionTarget, Tracer};
use crate::ml::preprocess::image::Photo;
use crate::protocol::{Bytes, Job, JobId, RawJsValue, Reply};

impl Engine {
    pub(super) async fn perform(&self, job: Job, outbox: &Outbox) -> Result<()> {
        let last_reply = match job {
            Job::Operate { operator, backend } => {
                operators::run_operator(operator, &*self.backends.get(backend.unwrap_or_default()).await?).await?
            }
            Job::Experiment { name, setup, backend } => {
                let backend = &*self.backends.get(backend).await?;
                let context = ExperimentContext { backend, pause: &TaskPause, cache: &self.state_cache, clock: &now };
                let result = context.perform(&name, &setup.0.to_vec()).await?;
                Reply::Encoded { backend: backend.kind(), result: Bytes(result[..].into()) }
            }
            Job::QueryModels { models, queries, images } => {
                self.query_models(&models, &decode::<Vec<_>>(&queries.0.to_vec()), &images, outbox).await?
            }
            Job::Open { source, hub, revision, backend, read_rows } => {
                let backend = self.backends.get(backend.unwrap_or_default()).await?;
                let opened = self.model_loader.open(source, hub, revision, backend, &self.budget).await?;
                self.keep_model(opened, read_rows, outbox).await
            }
            Job::Read { file, options, accepts } => files::read_file(&file.0, &options, accepts).await?,
            Job::Store { forget, hub } => self.list_stored(forget, hub, outbox).await,
            Job::Download { model } => {
                self.model(model)?.model.download().await?;
                Reply::Finished {}
            }

            Job::Run { model, input } => return self.start_run(model, input, outbox).await,
            Job::EveryMap { run, kind, may_download } => {
                let run = self.run_with(run, ExtraMemory::MapsOnPage(kind))?;
                run_jobs::send_every_map(&run, kind, may_download, outbox).await?
            }
            Job::Chat { run, generate } => self.chat(&self.run(run)?, generate, outbox).await?,
            Job::QueryWeights { run, start, end } => {
                Reply::Layer(self.run(run)?.query_weights(start..end).await?.into())
            }
            Job::GenerateToken { run, index, sampling } => {
                let run = self.run_with(run, ExtraMemory::MapsOnPage(AttentionKind::SelfAttention))?;
                run_jobs::generate_one(&run, index, sampling).await?
            }
            Job::Layer { run, layer, kind } => {
                let run = self.run(run)?;
                let kind = kind.unwrap_or_default();
                outbox.send(run_jobs::pattern_reply(&run.pattern(kind, layer).await?));
                run.prepare_next_pattern(kind, layer);
                return Ok(());
            }
            Job::Activation { run, site, layer, kind } => {
                let site = Site::from_name(&site)?;
                Reply::Activation(self.run(run)?.activation(site, kind.unwrap_or_default(), layer).await?.into())
            }
            Job::Logits { run, position } => {
                let logits = self.run(run)?.logits(position).await?;
                Reply::Logits(Tensor::new([logits.len()], logits).into())
            }
            Job::Loss { run, compares } => {
                let with_baseline = compares == Some(true);
                run_jobs::loss(&*self.run_with(run, ExtraMemory::second_pass_if(with_baseline))?, with_baseline).await?
            }
            Job::HeadVectors { run, kind, layer, head } => {
                let HeadVectors { q, k, v, bias, scale } = self.run(run)?.head_vectors(kind, layer, head).await?;
                Reply::HeadVectors { q: q.into(), k: k.into(), v: v.into(), bias: bias.map(Into::into), scale }
            }
            Job::Detect { run } => Reply::Detections(self.run(run)?.detections().await?),
            Job::Top { run, count, position, compares } => {
                let with_baseline = compares == Some(true);
                let extra = ExtraMemory::second_pass_if(with_baseline);
                run_jobs::top(&*self.run_with(run, extra)?, count, position, with_baseline).await?
            }
            Job::ValueNorms { run, kind, layer } => Reply::Layer(self.run(run)?.value_norms(kind, layer).await?.into()),
            Job::AblationSweep { run, id, position, first } => {
                run_jobs::sweep(&*self.run_with(run, ExtraMemory::SecondPass)?, id, position, first, outbox).await?
            }
            Job::Lens { run, layer, position, count } => {
                let run = self.run(run)?;
                run_jobs::labelled(&run, run.lens(layer, position, count).await?, position)
            }
            Job::Attribution { run, token, minus, position } => {
                analysis_jobs::attribution(&*self.run(run)?, AttributionTarget { token, minus, position }).await?
            }
            Job::Analyse { model, analysis, resumed } => self.analyse(model, &analysis, &resumed, outbox).await?,
            Job::Trace { run, request } => {
                let run = self.run(run)?;
                let trace = Tracer { run: &run, round: identity }.trace(&decode(&request.0.to_vec())).await?;
                Reply::Encoded { backend: run.model().info().backend, result: Bytes(encode(&trace)[..].into()) }
            }
            Job::Save { run, about, length } => {
                let run = self.run_with(run, ExtraMemory::SavedFile)?;
                Reply::Saved(Bytes(save_run(&run, &about, length).await?[..].into()))
            }
        };
        outbox.send(last_reply);
        Ok(())
    }

    /// Keeps a model under its job's id, and then waits in case the browser fails to store its files.
    async fn keep_model(
        &self,
        OpenedModel { model, storage_monitor }: OpenedModel,
        read_rows: bool,
        outbox: &Outbox,
    ) -> Reply {
        let opened = Reply::Opened { info: model.info().clone(), download_bytes: model.download_bytes() };
        let progress_outbox = outbox.clone();
        let watcher: Rc<dyn Fn(DownloadProgress)> =
            Rc::new(move |progress| progress_outbox.send(Reply::Progress(progress)));
        model.store().watch(&watcher);
        let analyser = Rc::new(Analyser::new(model.clone(), Rc::new(TaskPause)));
        self.models.borrow_mut().insert(outbox.id, OpenModel { model, read_rows, analyser, _watcher: watcher });
        outbox.send(opened);
        Reply::StorageFailed(storage_monitor.wait_for_fault().await)
    }

    /// Runs each of a lesson's queries on the model at the same place in `models`.
    async fn query_models(
        &self,
        models: &[JobId],
        queries: &[ModelQuery],
        images: &[RawJsValue],
        outbox: &Outbox,
    ) -> Result<Reply> {
        let mut bitmaps = Vec::new();
        for image in images {
            bitmaps.push(Bitmap::decode(&image.0).await?);
        }
        let photos: Vec<_> = bitmaps.iter().map(|bitmap| bitmap as &dyn Photo).collect();
        let mut finished = Vec::new();
        for (&model, query) in models.iter().zip(queries) {
            let model = self.model(model)?.model;
            let backend = model.info().backend;
            // The page needs outputs for every query, so nothing is sent before the last has begun.
            let mut send = |latest: &ModelOutputs| {
                let outputs: Vec<_> = finished.iter().chain([latest]).collect();
                if outputs.len() == queries.len() {
                    outbox.send(Reply::Encoded { backend, result: Bytes(encode(&outputs)[..].into()) });
                }
            };
            let outputs = query.run_on(model, &photos, Rc::new(TaskPause), &self.jinja, &mut send).await?;
            send(&outputs);
            finished.push(outputs);
        }
        Ok(Reply::Finished {})
    }
}
