//! The models that this browser keeps, and a way to remove each.

use std::rc::Rc;

use yew::prelude::*;

use super::catalogue::display_name;
use crate::base::strings::megabytes;
use crate::data::storage::StoredModel;
use crate::protocol::{Job, Reply};
use crate::t;
use crate::ui::hooks::{Status, run_job_once, use_job, use_latest};
use crate::ui::views::worker_status::RecoveryActions;

/// Counts the requests for the listing. Each new count reads the storage again.
struct RefreshCount(u32);

impl Reducible for RefreshCount {
    type Action = ();

    fn reduce(self: Rc<Self>, (): ()) -> Rc<Self> {
        Rc::new(Self(self.0 + 1))
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    #[prop_or_default]
    pub on_status: Callback<Status>,
    /// The hub that the figure was given, if any.
    #[prop_or_default]
    pub hub: Option<String>,
    /// Is told the list of models whenever it changes.
    #[prop_or_default]
    pub on_models: Callback<Vec<StoredModel>>,
}

/// The worker's reply to `Job::Store`.
#[derive(Clone)]
struct StorageListing {
    /// `None` where storage is denied.
    models: Option<Vec<StoredModel>>,
    /// Whether the browser has agreed not to evict the models.
    is_persistent: bool,
}

impl StorageListing {
    /// Whether the worker has found out for every model if it is stored whole.
    fn is_checked(&self) -> bool {
        self.models.iter().flatten().all(|model| model.is_complete.is_some())
    }

    fn summary(&self) -> String {
        let Some(models) = &self.models else { return t!("storage-denied") };
        let bytes = models.iter().map(|model| model.bytes).sum();
        t!("storage-total", count = models.len(), size = megabytes(bytes))
    }
}

/// Says whether a model is stored whole, once that is known.
pub fn storage_badge(model: &StoredModel) -> Html {
    match model.is_complete {
        Some(true) => html! { <span class="stored whole">{ t!("storage-whole") }</span> },
        Some(false) => html! { <span class="stored">{ t!("storage-partial") }</span> },
        None => Html::default(),
    }
}

fn model_row(model: &StoredModel, on_remove: &Callback<StoredModel>) -> Html {
    let name = display_name(&model.id);
    let removed = model.clone();
    let onclick = on_remove.reform(move |_| removed.clone());
    html! {
        <li key={format!("{} {}", model.hub, model.id)}>
            <span>
                <strong>{ name }</strong>
                { " " }
                { storage_badge(model) }
                <small>{ &model.hub }</small>
            </span>
            <span>{ megabytes(model.bytes) }</span>
            <button aria-label={t!("storage-remove-named", name = name)} {onclick}>{ t!("storage-remove") }</button>
        </li>
    }
}

#[component]
pub fn StoredModels(Props { on_status, hub, on_models }: &Props) -> Html {
    let refresh_count = use_reducer(|| RefreshCount(0));
    let summary_node = use_node_ref();
    let job = Job::Store { forget: None, hub: hub.clone() };
    let listing_job = use_job(Some(job), refresh_count.0, |listing: &mut Option<StorageListing>, reply| {
        if let Reply::Stored { models, is_persistent } = reply {
            *listing = Some(StorageListing { models, is_persistent });
        }
    });
    let status = match listing_job.error {
        Some(error) => Status::Failed(error),
        None if listing_job.value.as_ref().is_some_and(StorageListing::is_checked) => Status::Ready,
        None => Status::Loading,
    };
    let (listing, _) = use_latest(listing_job.value);
    let summary = listing.as_ref().map_or_else(|| t!("storage-reading"), StorageListing::summary);
    let is_persistent = listing.as_ref().is_some_and(|listing| listing.is_persistent);
    let models = listing.and_then(|listing| listing.models).unwrap_or_default();
    let on_models = on_models.clone();
    use_effect_with(models.clone(), move |models| on_models.emit(models.clone()));
    use_effect_with((status.clone(), on_status.clone()), |(status, on_status)| on_status.emit(status.clone()));

    // A pressed button is about to go, and the keyboard's focus would go with it.
    let focus_summary = {
        let summary_node = summary_node.clone();
        Callback::from(move |()| {
            if let Some(summary) = summary_node.cast::<web_sys::HtmlElement>() {
                _ = summary.focus();
            }
        })
    };
    let refresh = refresh_count.dispatcher();
    let on_retry = focus_summary.reform(move |()| refresh.dispatch(()));
    let on_remove = focus_summary.reform(move |model| {
        let refresh = refresh_count.dispatcher();
        // Removal is a job of its own, since the listing's job is repeated whenever the worker restarts.
        yew::platform::spawn_local(async move {
            _ = run_job_once(Job::Store { forget: Some(model), hub: None }).await;
            refresh.dispatch(());
        });
    });
    let rows = models.iter().map(|model| model_row(model, &on_remove));
    let persistence = if is_persistent { t!("storage-persistent") } else { t!("storage-evictable") };
    html! {
        <div class="storage">
            { RecoveryActions { on_retry, notice: None }.banner(&status, Html::default()) }
            <p ref={summary_node} role="status" tabindex="-1">{ summary }</p>
            <ul>{ for rows }</ul>
            if !models.is_empty() {
                <p class="note">{ persistence }</p>
            }
        </div>
    }
}
