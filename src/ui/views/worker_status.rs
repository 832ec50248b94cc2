//! The choice of backend, and the banners of a figure that failed or was given a bad value.

use yew::prelude::*;

use super::controls::select;
use super::params::Params;
use crate::base::error::Code;
use crate::base::strings::Message;
use crate::data::backend::{BackendChoice, BackendKind};
use crate::t;
use crate::ui::hooks::{Status, WorkerContext, gpu_fault};

/// The menu of backends. Its labels say which one is `running`, if that is not plain from the choice.
pub fn backend_switch(choice: BackendChoice, running: Option<BackendKind>, on_choose: Callback<BackendChoice>) -> Html {
    let chosen_automatically = if choice == BackendChoice::Auto { running } else { None };
    let automatic = match chosen_automatically {
        Some(BackendKind::WebGpu) => t!("backend-auto-on", backend = t!("backend-webgpu")),
        Some(BackendKind::Cpu) => t!("backend-auto-on", backend = t!("backend-cpu")),
        None => t!("backend-auto"),
    };
    let has_fallen_back = choice == BackendChoice::WebGpu && fallback_notice(choice, running).is_some();
    let choices = vec![
        (BackendChoice::Auto, automatic),
        (BackendChoice::WebGpu, if has_fallen_back { t!("backend-fallback") } else { t!("backend-webgpu") }),
        (BackendChoice::Cpu, t!("backend-cpu")),
    ];
    html! {
        <div class={classes!("backend", running.map(|_| "running"))} part="control backend">
            { select(t!("backend"), choice, choices, on_choose) }
        </div>
    }
}

/// Explains why a figure that could have run on the GPU is running on the CPU.
pub fn fallback_notice(choice: BackendChoice, running: Option<BackendKind>) -> Option<String> {
    if choice == BackendChoice::Cpu || running != Some(BackendKind::Cpu) {
        return None;
    }
    let fault = gpu_fault()?;
    let key = match &*fault.message.key {
        // On a device with no GPU, the CPU is what "Auto" is expected to choose, so it needs no explanation.
        "error-no-adapter" if choice == BackendChoice::Auto => return None,
        "error-no-adapter" => "fallback-no-adapter",
        "error-gpu-wrong" => "fallback-wrong",
        _ => "fallback-failed",
    };
    Some(Message { key: key.into(), ..fault.message }.to_string())
}

/// A banner for each message.
pub fn notices<'a>(messages: impl IntoIterator<Item = &'a Message>) -> Html {
    messages.into_iter().map(notice_banner).collect()
}

fn notice_banner(notice: &Message) -> Html {
    html! {
        <div class="banner notice" role="status">
            <p>{ notice.to_string() }</p>
        </div>
    }
}

/// What a figure offers the reader when its computation fails, or falls back to the CPU.
#[derive(Clone, PartialEq)]
pub struct RecoveryActions {
    pub on_retry: Callback<()>,
    /// The explanation that `fallback_notice` gave, if any.
    pub notice: Option<String>,
}

impl RecoveryActions {
    /// The error with a retry button where retrying could help, or else the notice about a fallback.
    pub fn banner(&self, status: &Status, more_buttons: Html) -> Html {
        html! {
            if let Status::Failed(error) = status {
                <div class="banner error" role="alert">
                    <p>{ error.to_string() }</p>
                    if matches!(error.code, Code::Network | Code::Backend) {
                        <button onclick={self.on_retry.reform(drop)}>{ t!("retry") }</button>
                    }
                    { more_buttons }
                </div>
            } else if let Some(notice) = &self.notice {
                <div class="banner fallback" role="status">
                    <p>{ notice }</p>
                </div>
            }
        }
    }
}

pub struct FigureWorker {
    /// The context for the figure's jobs.
    pub worker: WorkerContext,
    pub recovery: RecoveryActions,
    /// The menu that chooses the backend.
    pub backend_switch: Html,
}

/// Reads the `backend` setting, and gives a figure all that it needs to run jobs on that backend.
#[hook]
pub fn use_worker(params: &Params) -> FigureWorker {
    let choice = params.choice("backend", BackendChoice::Auto);
    let attempt = use_state(|| 0);
    let running = use_state_eq(|| None);
    let on_backend = use_callback(running.setter(), |kind, running| running.set(Some(kind)));
    let worker = WorkerContext { backend: choice.value, attempt: *attempt, on_backend };
    let recovery = RecoveryActions {
        on_retry: Callback::from(move |()| attempt.set(*attempt + 1)),
        notice: fallback_notice(choice.value, *running),
    };
    FigureWorker { worker, recovery, backend_switch: backend_switch(choice.value, *running, choice.set) }
}
