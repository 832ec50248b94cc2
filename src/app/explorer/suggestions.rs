//! The row of heads that the catalogue suggests for a model, with the reason to look at the chosen one.

use yew::prelude::*;

use super::catalogue::CatalogueEntry;
use crate::experiments::suggested_heads::SuggestedHead;
use crate::state::{ExplorerAction, ExplorerState, reset};
use crate::t;

/// Draws nothing for a model outside the catalogue, or for a revision other than the one whose heads were measured.
pub fn suggestions(state: &ExplorerState, dispatch: &Callback<ExplorerAction>) -> Html {
    let Some(entry) = CatalogueEntry::find(&state.model).filter(|_| state.revision.is_none()) else {
        return Html::default();
    };
    if entry.heads.is_empty() {
        return Html::default();
    }
    let is_example = entry.is_example(state);
    let button = |head: &SuggestedHead| {
        let mut settings = head.settings(is_example);
        // The reason speaks of the head's own weights, in one map.
        settings.push(reset("weights"));
        if state.view.is_some_and(|view| !view.is_one_map()) {
            settings.push(reset("view"));
        }
        // A token's index means nothing in another kind of attention.
        if head.kind != state.kind {
            settings.push(reset("hide"));
        }
        let onclick = dispatch.reform(move |_| ExplorerAction::Set(settings.clone()));
        html! {
            <button aria-pressed={head.is_chosen(state).to_string()} {onclick}>{ t!(head.reason.clone()) }</button>
        }
    };
    let reason = entry.heads.iter().find(|head| head.is_chosen(state)).map(|head| t!(format!("{}-is", head.reason)));
    html! {
        <div class="suggestions" part="panel suggestions">
            <div class="suggested" role="group" aria-label={t!("panel-suggestions")}>
                <span class="note" aria-hidden="true">{ t!("panel-suggestions") }</span>
                { for entry.heads.iter().map(button) }
            </div>
            <p aria-live="polite">
                if let Some(reason) = reason {
                    if !is_example {
                        <span class="note">{ t!("suggestion-on-example") }{ " " }</span>
                    }
                    { reason }
                }
            </p>
        </div>
    }
}
