//! The dialog in which the reader chooses a model: from the catalogue, by hub id, or from a folder.

use std::rc::Rc;

use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;

use super::catalogue::{CATALOGUE, CatalogueEntry, display_name};
use super::folder::PickedFolder;
use super::storage::{StoredModels, storage_badge};
use crate::base::decode::parse_json;
use crate::data::storage::{SiteSettings, StoredModel};
use crate::state::{ExplorerAction, ExplorerState};
use crate::t;
use crate::ui::hooks::{read_asset, use_loaded};
use crate::ui::views::controls::checkbox;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub state: Rc<ExplorerState>,
    /// Whether to leave out the models that read images.
    #[prop_or_default]
    pub text_only: bool,
    pub dispatch: Callback<ExplorerAction>,
    /// The callback that `use_folder` gives.
    pub on_folder: Callback<PickedFolder>,
}

/// Picks the model with this id, unless it is already the state's.
fn pick_model(id: String, state: &ExplorerState, dispatch: &Callback<ExplorerAction>) {
    if id == state.model {
        return;
    }
    match CatalogueEntry::find(&id) {
        Some(entry) => entry.pick_actions(state).into_iter().for_each(|action| dispatch.emit(action)),
        None => dispatch.emit(ExplorerAction::PickModel(id, None)),
    }
}

/// A site without a readable `site.json` hosts no models of its own.
async fn read_site_settings() -> SiteSettings {
    let bytes = read_asset("site.json").await;
    bytes.and_then(|bytes| parse_json("site.json", &bytes)).unwrap_or_default()
}

/// Draws the buttons that each pick one model.
struct ModelCards<'a> {
    chosen_model: &'a str,
    stored_models: &'a [StoredModel],
    on_pick: &'a Callback<String>,
}

impl ModelCards<'_> {
    /// Says whether the model is stored. A copy from another hub would not be used, so it does not count.
    fn badge(&self, id: &str) -> Html {
        let stored = self.stored_models.iter().find(|model| model.id == id && model.is_from_own_hub);
        stored.map(storage_badge).unwrap_or_default()
    }

    /// The card of a model that the site itself hosts.
    fn site_card(&self, id: &str) -> Html {
        let picked = id.to_owned();
        let onclick = self.on_pick.reform(move |_| picked.clone());
        html! {
            <button class="card" aria-pressed={(id == self.chosen_model).to_string()} {onclick}>
                <strong>{ display_name(id) }</strong>
                <span class="size">{ self.badge(id) }{ t!("size-on-site") }</span>
            </button>
        }
    }

    fn catalogue_card(&self, entry: &'static CatalogueEntry) -> Html {
        let onclick = self.on_pick.reform(|_| entry.id.to_owned());
        html! {
            <button class="card" aria-pressed={(entry.id == self.chosen_model).to_string()} {onclick}>
                { entry.card_with_badge(self.badge(entry.id)) }
            </button>
        }
    }
}

#[component]
pub fn ModelPicker(Props { state, text_only, dispatch, on_folder }: &Props) -> Html {
    let ExplorerState { model, hub, read_rows, .. } = &**state;
    let dialog = use_node_ref();
    let id_field = use_node_ref();
    // Nothing is read until the dialog first opens. The count is the key of `StoredModels`, so each opening reads it
    // afresh.
    let times_opened = use_state(|| 0_u32);
    let has_opened = *times_opened > 0;
    let site_settings = use_loaded(has_opened.then_some(()), async |()| read_site_settings().await);
    let stored_models = use_state_eq(Vec::<StoredModel>::new);
    let on_models = use_callback(stored_models.setter(), |models, setter| setter.set(models));
    let storage = html! {
        if has_opened {
            <StoredModels key={*times_opened} hub={hub.clone()} {on_models} />
        }
    };

    let on_open = {
        let dialog = dialog.clone();
        move |_| {
            times_opened.set(*times_opened + 1);
            if let Some(dialog) = dialog.cast::<HtmlDialogElement>() {
                _ = dialog.show_modal();
            }
        }
    };
    let close = {
        let dialog = dialog.clone();
        Callback::from(move |()| {
            if let Some(dialog) = dialog.cast::<HtmlDialogElement>() {
                dialog.close();
            }
        })
    };
    let on_pick = {
        let state = state.clone();
        let dispatch = dispatch.clone();
        let close = close.clone();
        Callback::from(move |id: String| {
            close.emit(());
            pick_model(id, &state, &dispatch);
        })
    };
    let onsubmit = {
        let id_field = id_field.clone();
        let on_pick = on_pick.clone();
        move |event: SubmitEvent| {
            event.prevent_default();
            if let Some(field) = id_field.cast::<HtmlInputElement>() {
                on_pick.emit(field.value().trim().to_owned());
            }
        }
    };
    let on_files = {
        let on_folder = on_folder.clone();
        let close = close.clone();
        let dispatch = dispatch.clone();
        move |event: Event| {
            if let Some(folder) = PickedFolder::from_input(&event.target_unchecked_into()) {
                let model = folder.model.clone();
                close.emit(());
                on_folder.emit(folder);
                dispatch.emit(ExplorerAction::PickModel(model, None));
            }
        }
    };

    let cards = ModelCards { chosen_model: model, stored_models: &stored_models, on_pick: &on_pick };
    let site_cards = site_settings.unwrap_or_default().models.into_keys().map(|id| cards.site_card(&id));
    let offered_entries = CATALOGUE.iter().filter(|entry| !text_only || entry.example().is_some());
    let catalogue_cards = offered_entries.map(|entry| cards.catalogue_card(entry));
    html! {
        <>
            <button class="model-button" part="control model" aria-haspopup="dialog" title={model.clone()}
                onclick={on_open}>
                <small>{ t!("model") }</small>
                <span>{ display_name(model) }</span>
            </button>
            <dialog ref={dialog} class="picker" part="control model" aria-label={t!("picker-title")} closedby="any">
                <header>
                    <h2>{ t!("picker-title") }</h2>
                    <button onclick={close.reform(|_| ())}>{ t!("close") }</button>
                </header>
                <div class="cards">{ for site_cards }</div>
                <div class="cards">{ for catalogue_cards }</div>
                <form {onsubmit}>
                    <input ref={id_field} required=true spellcheck="false" autocapitalize="off"
                        aria-label={t!("picker-id")} placeholder={t!("picker-id-example")} />
                    <button type="submit">{ t!("picker-open") }</button>
                    <label class="button">
                        { t!("picker-folder") }
                        <input type="file" webkitdirectory=true onchange={on_files} />
                    </label>
                </form>
                <p class="note">{ t!("picker-families") }</p>
                { checkbox(t!("read-rows"), String::new(), *read_rows, dispatch.reform(ExplorerAction::ReadRows)) }
                <p class="note">
                    { t!("read-rows-hint") }
                    if let Some(hub) = hub {
                        { " " }
                        { t!("picker-hub", hub = hub) }
                    }
                </p>
                <h3>{ t!("storage-title") }</h3>
                { storage }
            </dialog>
        </>
    }
}
