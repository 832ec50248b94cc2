//! Choosing a model: from the catalogue, by hub id, or from a folder.

use std::rc::Rc;

use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;

use super::catalogue::{CATALOGUE, CatalogueEntry, display_name};
use super::folder::{Folder, picked_folder};
use super::storage::{Storage, mark};
use crate::base::decode::parse_json;
use crate::data::storage::{SiteSettings, StoredModel};
use crate::state::{ExplorerAction, ExplorerState};
use crate::t;
use crate::ui::hooks::{read_asset, use_loaded};
use crate::ui::views::controls::checkbox;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub state: Rc<ExplorerState>,
    /// It leaves out the models that read images.
    #[prop_or_default]
    pub text_only: bool,
    pub dispatch: Callback<ExplorerAction>,
    /// From `use_folder`.
    pub on_folder: Callback<Folder>,
}

#[component]
pub fn ModelPicker(Props { state, text_only, dispatch, on_folder }: &Props) -> Html {
    let ExplorerState { model, hub, read_rows, .. } = &**state;
    let dialog = use_node_ref();
    let id_field = use_node_ref();
    let with_dialog = |action: fn(&HtmlDialogElement)| {
        let dialog = dialog.clone();
        Callback::from(move |()| dialog.cast().iter().for_each(action))
    };
    let open = with_dialog(|dialog| _ = dialog.show_modal());
    let close = with_dialog(HtmlDialogElement::close);
    let pick = {
        let state = state.clone();
        let dispatch = dispatch.clone();
        let close = close.clone();
        Callback::from(move |id: String| {
            close.emit(());
            match CatalogueEntry::find(&id) {
                _ if id == state.model => {}
                Some(entry) => entry.actions(&state).into_iter().for_each(|action| dispatch.emit(action)),
                None => dispatch.emit(ExplorerAction::PickModel(id, None)),
            }
        })
    };
    let onsubmit = {
        let id_field = id_field.clone();
        let pick = pick.clone();
        move |event: SubmitEvent| {
            event.prevent_default();
            if let Some(field) = id_field.cast::<HtmlInputElement>() {
                pick.emit(field.value().trim().to_owned());
            }
        }
    };
    let on_files = {
        let on_folder = on_folder.clone();
        let close = close.clone();
        let dispatch = dispatch.clone();
        move |event: Event| {
            if let Some((model, files)) = picked_folder(&event.target_unchecked_into()) {
                close.emit(());
                on_folder.emit((model.clone(), files));
                dispatch.emit(ExplorerAction::PickModel(model, None));
            }
        }
    };
    let openings = use_state(|| 0_u32);
    let on_site = use_loaded((*openings > 0).then_some(()), async |()| {
        read_asset("site.json")
            .await
            .and_then(|bytes| parse_json::<SiteSettings>("site.json", &bytes))
            .unwrap_or_default()
    });
    // Each opening reads the storage afresh.
    let stored = use_state_eq(Vec::<StoredModel>::new);
    let on_models = use_callback(stored.setter(), |models, stored| stored.set(models));
    let storage = html! { if *openings > 0 { <Storage key={*openings} hub={hub.clone()} {on_models} /> } };
    let mark_of =
        |id: &str| stored.iter().find(|model| model.id == id && model.is_from_own_hub).map(mark).unwrap_or_default();
    let opened = openings.clone();
    let open = open.reform(move |()| opened.set(*opened + 1));
    let on_site = on_site.unwrap_or_default().models.into_keys().map(|id| {
        let picked = id.clone();
        html! {
            <button class="card" aria-pressed={(id == *model).to_string()} onclick={pick.reform(move |_| picked.clone())}>
                <strong>{ display_name(&id) }</strong><span class="size">{ mark_of(&id) }{ t!("size-on-site") }</span>
            </button>
        }
    });
    let entries = CATALOGUE.iter().filter(|entry| !text_only || entry.example().is_some()).map(|entry| {
        html! {
            <button class="card" aria-pressed={(entry.id == model).to_string()} onclick={pick.reform(|_| entry.id.to_owned())}>
                { entry.marked_card(mark_of(entry.id)) }
            </button>
        }
    });
    html! {
        <>
            <button class="model-button" aria-haspopup="dialog" title={model.clone()} onclick={open.reform(|_| ())}>
                <small>{ t!("model") }</small><span>{ display_name(model) }</span>
            </button>
            <dialog ref={dialog} class="picker" aria-label={t!("picker-title")} closedby="any">
                <header><h2>{ t!("picker-title") }</h2><button onclick={close.reform(|_| ())}>{ t!("close") }</button></header>
                <div class="cards">{ for on_site }</div>
                <div class="cards">{ for entries }</div>
                <form {onsubmit}>
                    <input ref={id_field} required=true spellcheck="false" autocapitalize="off" aria-label={t!("picker-id")} placeholder={t!("picker-id-example")} />
                    <button type="submit">{ t!("picker-open") }</button>
                    <label class="button">{ t!("picker-folder") }<input type="file" webkitdirectory=true onchange={on_files} /></label>
                </form>
                <p class="note">{ t!("picker-families") }</p>
                { checkbox(t!("read-rows"), String::new(), *read_rows, dispatch.reform(ExplorerAction::ReadRows)) }
                <p class="note">
                    { t!("read-rows-hint") }
                    if let Some(hub) = hub { { " " }{ t!("picker-hub", hub = hub) } }
                </p>
                <h3>{ t!("storage-title") }</h3>
                { storage }
            </dialog>
        </>
    }
}
