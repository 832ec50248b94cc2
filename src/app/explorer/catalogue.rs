//! The models on offer. Any other hub id of these families works too.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use yew::prelude::*;

use crate::base::strings::megabytes;
use crate::data::photos::SamplePhoto;
use crate::state::{ExplorerAction, ExplorerState, FOLDER_PREFIX, Named, change, reset};
use crate::t;

#[derive(Deserialize)]
pub struct CatalogueEntry {
    pub id: &'static str,
    pub name: &'static str,
    /// Keys of strings.
    about: &'static str,
    example: Option<&'static str>,
    /// The settings that it opens with. One that has no example reads images.
    #[serde(default, borrow)]
    opens: BTreeMap<&'static str, &'static str>,
    /// Of the weights that a whole download reads. `cargo xtask test --full` checks it.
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

    /// What picking it does. An example or a sample gives way to this model's, but the reader's own input stays.
    pub fn actions(&self, state: &ExplorerState) -> [ExplorerAction; 2] {
        // The reader's second text was written to go with the first.
        let has_pair = state.text_pair.as_ref().is_some_and(|pair| !pair.trim().is_empty());
        let is_example = !has_pair && CATALOGUE.iter().any(|entry| entry.example().as_ref() == Some(&state.text));
        let example = is_example.then(|| self.example().unwrap_or_else(|| ExplorerState::default().text));
        let is_sample = SamplePhoto::named(state.image_or_sample()).is_some();
        let named = self.opens.iter().map(|(name, value)| change(name, value));
        let settings = [reset("image")].into_iter().chain(named).filter(|(name, _)| is_sample || name != "image");
        [ExplorerAction::PickModel(self.id.to_owned(), example), ExplorerAction::Set(settings.collect())]
    }

    /// The inside of a button or link that picks this model.
    pub fn card(&self) -> Html {
        self.marked_card(Html::default())
    }

    /// The same, with a mark before its size.
    pub fn marked_card(&self, mark: Html) -> Html {
        let size = if self.bytes == 0 { t!("size-built-in") } else { megabytes(self.bytes) };
        html! {
            <>
                <strong>{ self.name }</strong>
                <span class="size">{ mark }{ size }</span>
                <span class="about">{ self.about() }</span>
            </>
        }
    }
}

pub fn display_name(model: &str) -> &str {
    CatalogueEntry::find(model).map_or(model.trim_start_matches(FOLDER_PREFIX), |entry| entry.name)
}
