//! The models that this browser keeps, and a way to remove each.

use std::rc::Rc;

use yew::prelude::*;

use super::catalogue::display_name;
use crate::base::strings::megabytes;
use crate::data::storage::StoredModel;
use crate::protocol::{Job, Reply};
use crate::t;
use crate::ui::hooks::{Status, ask, use_job, use_latest};
use crate::ui::views::worker_status::RecoveryActions;

struct Attempt(u32);

impl Reducible for Attempt {
    type Action = ();

    fn reduce(self: Rc<Self>, (): ()) -> Rc<Self> {
        Rc::new(Self(self.0 + 1))
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    #[prop_or_default]
    pub on_status: Callback<Status>,
    /// The one that a figure was given, if any.
    #[prop_or_default]
    pub hub: Option<String>,
    #[prop_or_default]
    pub on_models: Callback<Vec<StoredModel>>,
}

#[derive(Clone)]
struct Listing {
    /// `None` where storage is denied.
    models: Option<Vec<StoredModel>>,
    is_persistent: bool,
}

/// Says whether a model is stored whole, once that is known.
pub fn mark(model: &StoredModel) -> Html {
    match model.is_whole {
        Some(true) => html! { <span class="stored whole">{ t!("storage-whole") }</span> },
        Some(false) => html! { <span class="stored">{ t!("storage-partial") }</span> },
        None => Html::default(),
    }
}

#[component]
pub fn Storage(Props { on_status, hub, on_models }: &Props) -> Html {
    let attempt = use_reducer(|| Attempt(0));
    let summary = use_node_ref();
    let job = Job::Store { forget: None, hub: hub.clone() };
    let found = use_job(Some(job), attempt.0, |found: &mut Option<Listing>, reply| {
        if let Reply::Stored { models, is_persistent } = reply {
            *found = Some(Listing { models, is_persistent });
        }
    });
    let is_checked = |listing: &Listing| listing.models.iter().flatten().all(|model| model.is_whole.is_some());
    let is_ready = found.value.as_ref().is_some_and(is_checked);
    let status = found.error.map_or(if is_ready { Status::Ready } else { Status::Loading }, Status::Failed);
    let (listing, _) = use_latest(found.value);
    let is_persistent = listing.as_ref().is_some_and(|listing| listing.is_persistent);
    let models = listing.map(|listing| listing.models);
    let listed = models.clone().flatten().unwrap_or_default();
    let on_models = on_models.clone();
    use_effect_with(listed.clone(), move |listed| on_models.emit(listed.clone()));
    use_effect_with((status.clone(), on_status.clone()), |(status, on_status)| on_status.emit(status.clone()));

    let focused = summary.clone();
    let attempts = attempt.dispatcher();
    // The button is about to go, and the focus would go with it.
    let keep_focus =
        Callback::from(move |()| _ = focused.cast::<web_sys::HtmlElement>().map(|summary| summary.focus()));
    let on_retry = keep_focus.reform(move |()| attempts.dispatch(()));
    let forget = keep_focus.reform(move |model| {
        let attempts = attempt.dispatcher();
        // Apart from the listing, which starts again if the worker does.
        yew::platform::spawn_local(async move {
            _ = ask(Job::Store { forget: Some(model), hub: None }).await;
            attempts.dispatch(());
        });
    });
    let text = match &models {
        None => t!("storage-reading"),
        Some(None) => t!("storage-denied"),
        Some(Some(models)) => {
            t!("storage-total", count = models.len(), size = megabytes(models.iter().map(|model| model.bytes).sum()))
        }
    };
    let rows = listed.iter().map(|model| {
        let name = display_name(&model.id);
        let removed = model.clone();
        let onclick = forget.reform(move |_| removed.clone());
        html! {
            <li key={format!("{} {}", model.hub, model.id)}>
                <span><strong>{ name }</strong>{ " " }{ mark(model) }<small>{ &model.hub }</small></span>
                <span>{ megabytes(model.bytes) }</span>
                <button aria-label={t!("storage-remove-named", name = name)} {onclick}>{ t!("storage-remove") }</button>
            </li>
        }
    });
    let persistence = if is_persistent { t!("storage-persistent") } else { t!("storage-evictable") };
    html! {
        <div class="storage">
            { RecoveryActions { on_retry, notice: None }.banner(&status, Html::default()) }
            <p ref={summary} role="status" tabindex="-1">{ text }</p>
            <ul>{ for rows }</ul>
            if !listed.is_empty() { <p class="note">{ persistence }</p> }
        </div>
    }
}
