//! The models on offer. Any other hub id of these families works too.

use std::sync::LazyLock;

use serde::Deserialize;
use yew::prelude::*;

use crate::base::strings::megabytes;
use crate::data::model_info::AttentionKind;
use crate::data::patch_grid::ImageSize;
use crate::data::photos::SamplePhoto;
use crate::experiments::model_recording;
use crate::experiments::suggested_heads::SuggestedHead;
use crate::state::{BUILTIN, ExplorerAction, ExplorerState, FOLDER_PREFIX, Named, change, reset};
use crate::t;

/// One model of `www/catalogue.json`.
#[derive(Deserialize)]
pub struct CatalogueEntry {
    pub id: &'static str,
    pub name: &'static str,
    /// The Fluent key of its description.
    about: &'static str,
    /// The Fluent key of its example text. A model that reads only images has none.
    example: Option<&'static str>,
    /// The sample photo that is its example, if it reads images.
    pub image: Option<&'static str>,
    /// Whether it has a chat template.
    #[serde(default)]
    pub chats: bool,
    /// The heads that are worth a first look, with the most telling first. A ResNet has none.
    pub heads: Vec<SuggestedHead>,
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

    /// Whether the state's input is this model's example, on which its heads were chosen and recorded.
    pub fn is_example(&self, state: &ExplorerState) -> bool {
        let is_its_image = |image| state.image_or_sample() == image && state.image_size == ImageSize::Full;
        let is_its_text = |text: String| {
            text == state.text
                && (!state.chat || self.image.is_some())
                && state.earlier_messages.is_none()
                && state.text_pair.as_ref().is_none_or(|pair| pair.trim().is_empty())
                && state.target.trim().is_empty()
        };
        self.image.is_none_or(is_its_image) && self.example().is_none_or(is_its_text)
    }

    /// The sample photo, if this head's keys are its patches.
    pub fn photo_of(&self, head: &SuggestedHead) -> Option<&'static str> {
        self.image.filter(|_| self.example.is_none() || head.kind == AttentionKind::Vision)
    }

    /// The head that the model opens on. Only the first layer can show a reader's own input without the whole download.
    fn opening_head(&self, is_example: bool) -> Option<&SuggestedHead> {
        if is_example || self.id == BUILTIN {
            return self.heads.first();
        }
        // A detector suggests only cross-attention, and has no map at all before its download.
        let is_detector = self.heads.iter().all(|head| head.kind == AttentionKind::Cross);
        self.heads.iter().find(|head| is_detector || head.is_in_first_map())
    }

    /// The actions that pick this model, and open it on a telling head. An example text or a sample photo gives way to
    /// this model's own, but the reader's input stays.
    pub fn pick_actions(&self, state: &ExplorerState) -> [ExplorerAction; 2] {
        // The reader's second text was written to go with the first, so then even an example stays.
        let has_pair = state.text_pair.as_ref().is_some_and(|pair| !pair.trim().is_empty());
        let is_entrys_example = CATALOGUE.iter().any(|entry| entry.example().as_ref() == Some(&state.text));
        let is_example = !has_pair && (is_entrys_example || state.text == model_recording::TEXT);
        let example = is_example.then(|| self.example().unwrap_or_else(|| ExplorerState::default().text));

        let is_sample = SamplePhoto::from_name(state.image_or_sample()).is_some();
        let opens_on_example = (self.image.is_none() || is_sample) && (self.example.is_none() || is_example);
        let opening_head = self.opening_head(opens_on_example);
        let mut settings = opening_head.map_or(Vec::new(), |head| head.settings(opens_on_example));
        if is_sample {
            settings.push(self.image.map_or(reset("image"), |image| change("image", image)));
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

/// The built-in model and a folder have only one version.
pub fn has_revisions(model: &str) -> bool {
    model != BUILTIN && !model.starts_with(FOLDER_PREFIX)
}

/// `display_name` with any revision, as in `Pythia 160M @ step1000`. A commit is cut short, as git does.
pub fn name_with_revision(model: &str, revision: Option<&str>) -> String {
    match revision.filter(|_| has_revisions(model)) {
        Some(commit) if commit.len() == 40 && commit.is_ascii() => {
            format!("{} @ {}", display_name(model), &commit[..7])
        }
        Some(revision) => format!("{} @ {revision}", display_name(model)),
        None => display_name(model).to_owned(),
    }
}

/// A model's id with any revision in full, as an export names its source.
pub fn describe_revision(model: &str, revision: Option<&str>) -> String {
    match revision {
        Some(revision) => t!("about-revision", model = model, revision = revision),
        None => model.to_owned(),
    }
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
    fn a_model_opens_on_its_telling_head_but_a_readers_text_stays_within_the_first_layer() {
        let picked = |entry: &CatalogueEntry, mut state: ExplorerState| {
            entry.pick_actions(&state).into_iter().for_each(|action| state.apply(action));
            state
        };
        for entry in CATALOGUE.iter().filter(|entry| !entry.heads.is_empty()) {
            let on_example = picked(entry, ExplorerState::default());
            assert!(entry.is_example(&on_example) && entry.heads[0].is_chosen(&on_example), "{}", entry.name);
        }
        for entry in CATALOGUE.iter().filter(|entry| entry.image.is_none() && entry.id != BUILTIN) {
            let own = picked(entry, ExplorerState { text: "My own words".to_owned(), ..ExplorerState::default() });
            assert!(entry.heads.iter().any(|head| head.is_in_first_map() && head.is_chosen(&own)), "{}", entry.name);
            assert_eq!((&*own.text, own.pinned.query), ("My own words", None));
        }
    }

    #[test]
    fn a_model_is_named_by_the_catalogue_its_folder_or_its_id() {
        assert_eq!(display_name(GPT2), "GPT-2");
        assert_eq!(display_name(&format!("{FOLDER_PREFIX}checkpoint-500")), "checkpoint-500");
        assert_eq!(display_name("someone/something"), "someone/something");
    }
}
