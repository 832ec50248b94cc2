//! The dialog in which the reader chooses a model: from the catalogue, by hub id, or from a folder.

use std::rc::Rc;

use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;

use super::catalogue::{CATALOGUE, CatalogueEntry, display_name, has_revisions, name_with_revision};
use super::folder::PickedFolder;
use super::storage::{StoredModels, storage_badge};
use crate::base::decode::parse_json;
use crate::data::storage::{SiteSettings, StoredModel};
use crate::state::{ExplorerAction, ExplorerState};
use crate::t;
use crate::ui::hooks::{read_asset, use_loaded};
use crate::ui::views::controls::checkbox;

/// Which of the catalogue's models a page has a use for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Offered {
    #[default]
    All,
    Text,
    Chat,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub state: Rc<ExplorerState>,
    #[prop_or_default]
    pub offered: Offered,
    pub dispatch: Callback<ExplorerAction>,
    /// The callback that `use_folder` gives.
    pub on_folder: Callback<PickedFolder>,
}

/// Picks the model with this id at this revision, unless they are already the state's.
fn pick_model(id: String, revision: Option<String>, state: &ExplorerState, dispatch: &Callback<ExplorerAction>) {
    let revision = revision.filter(|_| has_revisions(&id));
    // Picking another model resets the revision.
    let kept_revision = state.revision.as_ref().filter(|_| id == state.model);
    let has_new_revision = revision.as_ref() != kept_revision;
    match CatalogueEntry::find(&id) {
        _ if id == state.model => {}
        Some(entry) => entry.pick_actions(state).into_iter().for_each(|action| dispatch.emit(action)),
        None => dispatch.emit(ExplorerAction::PickModel(id, None)),
    }
    if has_new_revision {
        dispatch.emit(ExplorerAction::Revision(revision));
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
pub fn ModelPicker(Props { state, offered, dispatch, on_folder }: &Props) -> Html {
    let ExplorerState { model, revision, hub, read_rows, .. } = &**state;
    let dialog = use_node_ref();
    let id_field = use_node_ref();
    let revision_field = use_node_ref();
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
        let revision_field = revision_field.clone();
        let revision = revision.clone().unwrap_or_default();
        move |_| {
            times_opened.set(*times_opened + 1);
            if let Some(field) = revision_field.cast::<HtmlInputElement>() {
                field.set_value(&revision);
            }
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
    let on_pick_revision = {
        let state = state.clone();
        let dispatch = dispatch.clone();
        let close = close.clone();
        Callback::from(move |(id, revision)| {
            close.emit(());
            pick_model(id, revision, &state, &dispatch);
        })
    };
    let typed = |field: &NodeRef| {
        Some(field.cast::<HtmlInputElement>()?.value().trim().to_owned()).filter(|text| !text.is_empty())
    };
    let on_pick = on_pick_revision.reform({
        let revision_field = revision_field.clone();
        let state = state.clone();
        // The field opens on the current model's revision, which is not meant for another model's card.
        move |id: String| {
            let is_meant = |typed: &String| id == state.model || state.revision.as_ref() != Some(typed);
            let revision = typed(&revision_field).filter(is_meant);
            (id, revision)
        }
    });
    let onsubmit = {
        let fields = [id_field.clone(), revision_field.clone()];
        let current = model.clone();
        move |event: SubmitEvent| {
            event.prevent_default();
            // A revision alone is one of the model that is open.
            let [id, revision] = fields.each_ref().map(typed);
            on_pick_revision.emit((id.unwrap_or_else(|| current.clone()), revision));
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
    let offered_entries = CATALOGUE.iter().filter(|entry| match offered {
        Offered::All => true,
        Offered::Text => entry.example().is_some(),
        Offered::Chat => entry.chats,
    });
    let [id_example, families] = match offered {
        Offered::Chat => [t!("picker-chat-id"), t!("picker-chat-families")],
        _ => [t!("picker-id-example"), t!("picker-families")],
    };
    let catalogue_cards = offered_entries.map(|entry| cards.catalogue_card(entry));
    html! {
        <>
            <button class="model-button" part="control model" aria-haspopup="dialog" title={model.clone()}
                onclick={on_open}>
                <small>{ t!("model") }</small>
                <span>{ name_with_revision(model, revision.as_deref()) }</span>
            </button>
            <dialog ref={dialog} class="picker" part="control model" aria-label={t!("picker-title")} closedby="any">
                <header>
                    <h2>{ t!("picker-title") }</h2>
                    <button onclick={close.reform(|_| ())}>{ t!("close") }</button>
                </header>
                <div class="cards">{ for site_cards }</div>
                <div class="cards">{ for catalogue_cards }</div>
                <form {onsubmit}>
                    <input ref={id_field} required={!has_revisions(model)} spellcheck="false" autocapitalize="off"
                        aria-label={t!("picker-id")} placeholder={id_example} />
                    <input ref={revision_field} class="revision" spellcheck="false" autocapitalize="off"
                        aria-label={t!("picker-revision")} placeholder={t!("picker-revision-example")} />
                    <button type="submit">{ t!("picker-open") }</button>
                    <label class="button">
                        { t!("picker-folder") }
                        <input type="file" webkitdirectory=true onchange={on_files} />
                    </label>
                </form>
                <p class="note">{ families }</p>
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
