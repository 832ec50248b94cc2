//! The models that this browser keeps, and a way to remove each.

use std::rc::Rc;

use yew::prelude::*;

use super::catalogue::display_name;
use crate::browser::{Status, ask, use_job, use_latest};
use crate::facts::StoredModel;
use crate::protocol::{Job, Reply};
use crate::strings::megabytes;
use crate::t;
use crate::views::bench::Remedies;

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
}

#[component]
pub fn Storage(Props { on_status }: &Props) -> Html {
    let (attempt, summary) = (use_reducer(|| Attempt(0)), use_node_ref());
    let found =
        use_job(Some(Job::Store { forget: None }), attempt.0, |found: &mut Option<Option<Vec<StoredModel>>>, reply| {
            if let Reply::Stored { models } = reply {
                *found = Some(models);
            }
        });
    let (models, is_stale) = use_latest(found.value);
    let status = found.error.map_or(if is_stale { Status::Loading } else { Status::Ready }, Status::Failed);
    use_effect_with((status.clone(), on_status.clone()), |(status, on_status)| on_status.emit(status.clone()));

    let (focused, attempts) = (summary.clone(), attempt.dispatcher());
    // The button is about to go, and the focus would go with it.
    let keep_focus =
        Callback::from(move |()| _ = focused.cast::<web_sys::HtmlElement>().map(|summary| summary.focus()));
    let on_retry = keep_focus.reform(move |()| attempts.dispatch(()));
    let forget = keep_focus.reform(move |model| {
        let attempts = attempt.dispatcher();
        // Apart from the listing, which starts again if the worker does.
        yew::platform::spawn_local(async move {
            _ = ask(Job::Store { forget: Some(model) }).await;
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
    let rows = models.into_iter().flatten().flatten().map(|model| {
        let (name, hub, size) = (display_name(&model.id), model.hub.clone(), megabytes(model.bytes));
        html! {
            <li>
                <span><strong>{ &name }</strong><small>{ hub }</small></span>
                <span>{ size }</span>
                <button aria-label={t!("storage-remove-named", name = name.to_string())} onclick={forget.reform(move |_| model.clone())}>{ t!("storage-remove") }</button>
            </li>
        }
    });
    html! {
        <div class="storage">
            { Remedies { on_retry, notice: None }.banner(&status, Html::default()) }
            <p ref={summary} role="status" tabindex="-1">{ text }</p>
            <ul>{ for rows }</ul>
        </div>
    }
}
