//! The chat page's jobs in the worker: start a run of the conversation, generate the reply, and weigh a chosen word.

use yew::prelude::*;

use super::state::REPLY_TOKENS;
use crate::app::explorer::session::StepCount;
use crate::app::explorer::session::input::use_run_input;
use crate::app::explorer::session::model::ModelStatus;
use crate::base::error::Error;
use crate::base::tensor::Tensor;
use crate::data::chat::{ChatUpdate, Transcript};
use crate::data::patch_grid::PatchGrid;
use crate::experiments::decode;
use crate::protocol::{GenerateOptions, Job, JobId, Reply, RunInput};
use crate::state::ExplorerState;
use crate::ui::hooks::{JobState, PtrEq, use_job};
use crate::ui::views::picture::PatchedPhoto;

/// The photo of a run.
#[derive(Clone, PartialEq)]
pub struct ChatPhoto {
    /// With the grid of the vision encoder's patches.
    pub by_patch: PatchedPhoto,
    pub image_token_grid: PatchGrid,
}

/// What `Job::Chat` has replied so far.
#[derive(Clone, Default)]
pub struct ReplyProgress {
    pub transcript: Option<PtrEq<Transcript>>,
    /// `[layers, heads, keys]` of the reply's latest token.
    pub latest_weights: Option<PtrEq<Tensor>>,
    /// The vision encoder's layers, for as long as the image is inside it.
    pub encoding: Option<StepCount>,
    pub is_finished: bool,
}

impl ReplyProgress {
    fn apply(&mut self, reply: Reply) {
        match reply {
            Reply::Encoded { result, .. } => {
                let ChatUpdate { transcript, weights } = decode(&result.0.to_vec());
                self.transcript = Some(PtrEq::new(transcript));
                self.latest_weights = weights.map(PtrEq::new);
                self.encoding = None;
            }
            Reply::BackboneProgress { done, total } => self.encoding = Some(StepCount { done, total }),
            _ => self.is_finished = true,
        }
    }
}

pub struct ChatSession {
    pub run: Option<JobId>,
    pub photo: Option<ChatPhoto>,
    pub reply: ReplyProgress,
    /// The most tokens that the reply may have. It is 0 until there is a message, and the model is downloaded.
    pub wanted_tokens: usize,
    pub error: Option<Error>,
}

#[derive(Clone)]
struct Started {
    photo: Option<ChatPhoto>,
}

fn read_started(started: &mut Option<Started>, reply: Reply) {
    let Reply::Started { tokens, previews, .. } = reply else { return };
    let photo = tokens.grid.zip(tokens.image_token_grid()).zip(previews).map(|((grid, image_token_grid), previews)| {
        ChatPhoto { by_patch: PatchedPhoto::from_previews(grid, previews), image_token_grid }
    });
    *started = Some(Started { photo });
}

#[hook]
pub fn use_chat_session(state: &ExplorerState, model: &ModelStatus, attempt: u32) -> ChatSession {
    let input = use_run_input(state, model.info.as_deref(), attempt);
    // A run's reply is all drawn in one way, so other sampling settings start another run.
    let generate = Some(GenerateOptions { tokens: 0, sampling: state.sampling });
    let with_sampling = input.clone().ok().flatten().map(|input| RunInput { generate, ..input });
    let run_job = use_job(model.id.zip(with_sampling).map(|(model, input)| Job::Run { model, input }), 0, read_started);
    let run = run_job.id.filter(|_| run_job.value.is_some());

    let can_reply = model.is_downloaded && !state.text.trim().is_empty();
    let wanted_tokens = if can_reply { state.max_new_tokens.unwrap_or(REPLY_TOKENS) } else { 0 };
    let generate = GenerateOptions { tokens: wanted_tokens, sampling: state.sampling };
    let reply_job = use_job(run.map(|run| Job::Chat { run, generate }), 0, ReplyProgress::apply);
    ChatSession {
        run,
        photo: run_job.value.and_then(|started| started.photo),
        reply: reply_job.value,
        wanted_tokens,
        error: input.err().or(run_job.error).or(reply_job.error),
    }
}

/// Runs a job whose reply is one tensor of weights.
#[hook]
pub fn use_weights(job: Option<Job>) -> JobState<Option<PtrEq<Tensor>>> {
    use_job(job, 0, |weights: &mut Option<PtrEq<Tensor>>, reply| {
        if let Reply::Layer(tensor) = reply {
            *weights = Some(PtrEq::new(tensor.into()));
        }
    })
}
