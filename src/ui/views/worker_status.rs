//! The choice of backend, and the banners of a figure that failed or was given a bad value.

use yew::prelude::*;

use super::controls::select;
use super::params::Params;
use crate::base::error::Code;
use crate::base::strings::Message;
use crate::data::backend::{BackendChoice, BackendKind};
use crate::t;
use crate::ui::hooks::{Status, WorkerContext, gpu_fault};

pub fn backend_switch(choice: BackendChoice, running: Option<BackendKind>, on_choose: Callback<BackendChoice>) -> Html {
    let automatic = match running.filter(|_| choice == BackendChoice::Auto) {
        Some(BackendKind::WebGpu) => t!("backend-auto-on", backend = t!("backend-webgpu")),
        Some(BackendKind::Cpu) => t!("backend-auto-on", backend = t!("backend-cpu")),
        None => t!("backend-auto"),
    };
    let has_fallen_back = choice == BackendChoice::WebGpu && fallback(choice, running).is_some();
    let choices = vec![
        (BackendChoice::Auto, automatic),
        (BackendChoice::WebGpu, if has_fallen_back { t!("backend-fallback") } else { t!("backend-webgpu") }),
        (BackendChoice::Cpu, t!("backend-cpu")),
    ];
    html! { <div class={classes!("backend", running.map(|_| "running"))}>{ select(t!("backend"), choice, choices, on_choose) }</div> }
}

/// Says why a figure that might have run on the GPU does not.
pub fn fallback(choice: BackendChoice, running: Option<BackendKind>) -> Option<String> {
    let fault = gpu_fault().filter(|_| choice != BackendChoice::Cpu && running == Some(BackendKind::Cpu))?;
    let key = match &*fault.message.key {
        // "Auto" would not have used one either.
        "error-no-adapter" if choice == BackendChoice::Auto => return None,
        "error-no-adapter" => "fallback-no-adapter",
        "error-gpu-wrong" => "fallback-wrong",
        _ => "fallback-failed",
    };
    Some(Message { key: key.into(), ..fault.message }.to_string())
}

pub fn notices<'a>(messages: impl IntoIterator<Item = &'a Message>) -> Html {
    messages
        .into_iter()
        .map(|notice| html! { <div class="banner notice" role="status"><p>{ notice.to_string() }</p></div> })
        .collect()
}

/// The ways on from a failure.
#[derive(Clone, PartialEq)]
pub struct RecoveryActions {
    pub on_retry: Callback<()>,
    /// From `fallback`.
    pub notice: Option<String>,
}

impl RecoveryActions {
    /// `more` is further buttons.
    pub fn banner(&self, status: &Status, more: Html) -> Html {
        html! {
            if let Status::Failed(error) = status {
                <div class="banner error" role="alert">
                    <p>{ error.to_string() }</p>
                    if matches!(error.code, Code::Network | Code::Backend) {
                        <button onclick={self.on_retry.reform(drop)}>{ t!("retry") }</button>
                    }
                    { more }
                </div>
            } else if let Some(notice) = &self.notice {
                <div class="banner fallback" role="status"><p>{ notice }</p></div>
            }
        }
    }
}

/// From the `backend` setting. With the bench come its remedies and its switch.
#[hook]
pub fn use_worker(params: &Params) -> (WorkerContext, RecoveryActions, Html) {
    let choice = params.choice("backend", BackendChoice::Auto);
    let attempt = use_state(|| 0);
    let running = use_state_eq(|| None);
    let on_backend = use_callback(running.setter(), |kind, running| running.set(Some(kind)));
    let worker = WorkerContext { backend: choice.value, attempt: *attempt, on_backend };
    let remedies = RecoveryActions {
        on_retry: Callback::from(move |()| attempt.set(*attempt + 1)),
        notice: fallback(choice.value, *running),
    };
    (worker, remedies, backend_switch(choice.value, *running, choice.set))
}
