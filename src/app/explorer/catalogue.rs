//! The models on offer. Any other hub id of these families works too.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use yew::prelude::*;

use crate::base::strings::megabytes;
use crate::data::photos::SamplePhoto;
use crate::state::{ExplorerAction, ExplorerState, FOLDER_PREFIX, Named, change, reset};
use crate::t;

/// One model of `www/catalogue.json`.
#[derive(Deserialize)]
pub struct CatalogueEntry {
    pub id: &'static str,
    pub name: &'static str,
    /// The Fluent key of its description.
    about: &'static str,
    /// The Fluent key of its example text. A model that reads images has none.
    example: Option<&'static str>,
    /// The settings that it opens with.
    #[serde(default, borrow, rename = "opens")]
    opening_settings: BTreeMap<&'static str, &'static str>,
    /// The size of the weights that a whole download reads. `cargo xtask test --full` checks it.
    pub bytes: u64,
}

pub static CATALOGUE: LazyLock<Vec<CatalogueEntry>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../www/catalogue.json")).expect("the catalogue is valid")
});

impl CatalogueEntry {
    pub fn find(id: &str) -> Option<&'static Self> {
        CATALOGUE.iter().find(|entry| entry.id == id)
    }

    pub fn about(&self) -> String {
        t!(self.about)
    }

    pub fn example(&self) -> Option<String> {
        self.example.map(|key| t!(key))
    }

    /// The actions that pick this model. An example text or a sample photo gives way to this model's own, but the
    /// reader's input stays.
    pub fn pick_actions(&self, state: &ExplorerState) -> [ExplorerAction; 2] {
        // The reader's second text was written to go with the first, so then even an example stays.
        let has_pair = state.text_pair.as_ref().is_some_and(|pair| !pair.trim().is_empty());
        let is_example = !has_pair && CATALOGUE.iter().any(|entry| entry.example().as_ref() == Some(&state.text));
        let example = is_example.then(|| self.example().unwrap_or_else(|| ExplorerState::default().text));

        let is_sample = SamplePhoto::from_name(state.image_or_sample()).is_some();
        let mut settings = Vec::new();
        if is_sample {
            settings.push(reset("image"));
        }
        for (&name, value) in &self.opening_settings {
            if is_sample || name != "image" {
                settings.push(change(name, value));
            }
        }
        [ExplorerAction::PickModel(self.id.to_owned(), example), ExplorerAction::Set(settings)]
    }

    /// The inside of a button or link that picks this model.
    pub fn card(&self) -> Html {
        self.card_with_badge(Html::default())
    }

    /// The same as `card`, with a badge before the model's size.
    pub fn card_with_badge(&self, badge: Html) -> Html {
        let size = if self.bytes == 0 { t!("size-built-in") } else { megabytes(self.bytes) };
        html! {
            <>
                <strong>{ self.name }</strong>
                <span class="size">{ badge }{ size }</span>
                <span class="about">{ self.about() }</span>
            </>
        }
    }
}

/// A model's name for the reader: its name in the catalogue, its folder's name, or else its hub id.
pub fn display_name(model: &str) -> &str {
    CatalogueEntry::find(model).map_or(model.trim_start_matches(FOLDER_PREFIX), |entry| entry.name)
}

#[cfg(test)]
mod tests {
    use super::*;

    const GPT2: &str = "openai-community/gpt2";

    /// The text that picking GPT-2 puts in place of the state's.
    fn replacement_text(state: &ExplorerState) -> Option<String> {
        let [ExplorerAction::PickModel(_, text), _] = CatalogueEntry::find(GPT2).unwrap().pick_actions(state) else {
            panic!("the first action picks the model");
        };
        text
    }

    #[test]
    fn picking_a_model_replaces_an_example_but_not_the_readers_text() {
        let example = ExplorerState::default();
        assert_eq!(replacement_text(&example), Some(t!("example-names")));
        assert_eq!(replacement_text(&ExplorerState { text: "My own words".to_owned(), ..example.clone() }), None);
        assert_eq!(replacement_text(&ExplorerState { text_pair: Some("And more".to_owned()), ..example }), None);
    }

    #[test]
    fn a_model_is_named_by_the_catalogue_its_folder_or_its_id() {
        assert_eq!(display_name(GPT2), "GPT-2");
        assert_eq!(display_name(&format!("{FOLDER_PREFIX}checkpoint-500")), "checkpoint-500");
        assert_eq!(display_name("someone/something"), "someone/something");
    }
}
