//! The model page's state, as its link or its element's attributes hold it.

use std::rc::Rc;

use super::stage::Stage;
use super::tour_steps::TOUR;
use crate::app::explorer::catalogue::CatalogueEntry;
use crate::base::strings::Message;
use crate::data::analysis::grouping::HeadChoice;
use crate::data::architecture::Projection;
use crate::data::head_id::HeadId;
use crate::data::sampling::Sampling;
use crate::experiments::model_recording as recording;
use crate::state::{
    BUILTIN, ENVIRONMENT_SETTINGS, ExplorerAction, ExplorerState, MAX_GENERATED_TOKENS, Named, Settings, SettingsPatch,
    change, reset, unreadable_notice,
};
use crate::ui::views::params::{Params, parse_numbers};

/// The settings that mean what they do in the explorer, besides the `ENVIRONMENT_SETTINGS`.
const EXPLORER_SETTINGS: [&str; 20] = [
    "model",
    "revision",
    "text",
    "chat",
    "messages",
    "text-pair",
    "target",
    "image",
    "image-size",
    "generate",
    "temperature",
    "top-k",
    "top-p",
    "seed",
    "ablate",
    "kind",
    "layer",
    "head",
    "query",
    "key",
];
/// The settings that point into one input, and mean nothing for another.
const SETTINGS_OF_INPUT: [&str; 5] = ["generate", "sampled", "query", "key", "from"];
/// The same for one model.
const SETTINGS_OF_MODEL: [&str; 12] = [
    "revision",
    "autoload",
    "chat",
    "messages",
    "text-pair",
    "target",
    "ablate",
    "kind",
    "layer",
    "head",
    "matrix",
    "dimension",
];

#[derive(Clone, PartialEq)]
pub struct ModelState {
    /// The model, its input and the selection.
    pub explorer: Rc<ExplorerState>,
    pub head: usize,
    /// What the probability bars follow, and what the next token is drawn with.
    pub sampling: Sampling,
    /// The ids of the tokens that the reader has sampled and fed back.
    pub sampled: Vec<u32>,
    /// The first token of the window, for a text with more tokens than there are lanes.
    pub from: Option<usize>,
    /// The tour's step, counted from 1.
    pub tour: Option<usize>,
    pub open_stage: Option<Stage>,
    /// The chosen weight matrix, in a stage that has several.
    pub matrix: Option<Projection>,
    /// The chosen column of the open stage's result. Within a head, it counts from the head's first dimension.
    pub dimension: usize,
}

impl Named for Projection {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Query, "q"),
        (Self::Key, "k"),
        (Self::Value, "v"),
        (Self::Output, "o"),
        (Self::Gate, "gate"),
        (Self::Up, "up"),
        (Self::Down, "down"),
    ];
}

/// The model that the settings mean. A text with no model is the built-in model's, as in the explorer.
pub fn model_of(settings: &Settings) -> &str {
    let named = settings.get("model").map(str::trim).filter(|model| !model.is_empty());
    named.unwrap_or(if settings.get("text").is_some() { BUILTIN } else { recording::MODEL })
}

/// The head that is shown where the settings name none.
fn default_head(settings: &Settings) -> HeadId {
    if model_of(settings) == recording::MODEL { recording::HEAD } else { HeadId { layer: 0, head: 0 } }
}

/// The settings with their layer and head spelt out, as an element reports and shares them.
pub fn with_default_head(settings: &Settings) -> Settings {
    let HeadId { layer, head } = default_head(settings);
    let missing =
        [change("layer", layer), change("head", head)].into_iter().filter(|(name, _)| settings.get(name).is_none());
    let mut complete = settings.clone();
    complete.apply(missing.collect());
    complete
}

/// What applies where the settings say nothing.
fn default_explorer(settings: &Settings) -> ExplorerState {
    let model = model_of(settings);
    let HeadId { layer, head } = default_head(settings);
    let mut state =
        ExplorerState { model: model.to_owned(), layer, head: HeadChoice::One(head), ..ExplorerState::default() };
    if model == recording::MODEL {
        state.text = recording::TEXT.to_owned();
    } else if let Some(example) = CatalogueEntry::find(model).and_then(CatalogueEntry::example) {
        state.text = example;
    }
    // Tokens that `generate` asks for must be the ones that the explorer would draw, so its defaults then apply.
    if settings.get("generate").is_none() {
        state.sampling = recording::SAMPLING;
    }
    state
}

impl ModelState {
    /// Reads the settings, and adds a notice for each that cannot be read.
    pub fn read(settings: &Settings, params: &Params, notices: &mut Vec<Message>) -> Self {
        let mut explorer = default_explorer(settings);
        for name in EXPLORER_SETTINGS.into_iter().chain(ENVIRONMENT_SETTINGS) {
            let Some(value) = settings.get(name).filter(|value| name != "model" || !value.trim().is_empty()) else {
                continue;
            };
            notices.extend(explorer.set(name, Some(value)).err());
        }
        let head = match explorer.head {
            HeadChoice::One(head) => head,
            HeadChoice::Mean => {
                notices.push(unreadable_notice("head", "mean"));
                0
            }
        };
        let number = |name| params.optional(name, |text| text.trim().parse::<u32>().ok()).map(|number| number as usize);
        let is_few = |ids: &Vec<u32>| ids.len() <= MAX_GENERATED_TOKENS;
        let is_step = |step: &usize| (1..=TOUR.len()).contains(step);
        let tour = params.optional("tour", |text| text.trim().parse().ok().filter(is_step));
        let can_open = |stage: &Stage| *stage != Stage::OtherAttention;
        let stage = params.optional("stage", |name| match name {
            "none" => Some(None),
            _ => Stage::from_name(name).filter(can_open).map(Some),
        });
        let state = Self {
            head,
            sampling: explorer.sampling,
            explorer: Rc::new(explorer),
            sampled: params.optional("sampled", |text| parse_numbers(text).filter(is_few)).unwrap_or_default(),
            from: number("from"),
            tour,
            open_stage: stage.unwrap_or_else(|| tour.and_then(|step| TOUR[step - 1].open_stage())),
            matrix: params.optional("matrix", Projection::from_name),
            dimension: number("dimension").unwrap_or(0),
        };
        notices.extend(params.notices());
        state
    }

    /// Whether the recording is of this model and this text.
    pub fn has_recorded_input(&self) -> bool {
        let ExplorerState { model, revision, text, text_pair, max_new_tokens, ablated_heads, .. } = &*self.explorer;
        model == recording::MODEL
            && text == recording::TEXT
            && !self.explorer.chat
            && revision.is_none()
            && text_pair.is_none()
            && max_new_tokens.is_none()
            && ablated_heads.is_empty()
    }

    /// The patch that does what one of the explorer's controls asks for.
    pub fn patch_for(&self, action: ExplorerAction) -> SettingsPatch {
        let new_input = SETTINGS_OF_INPUT.map(reset).to_vec();
        let current = &self.explorer;
        match action {
            // A link cannot open a folder, so the reader picks it again. That must keep the rest of the link's state.
            ExplorerAction::PickModel(model, None) if model == current.model => Vec::new(),
            ExplorerAction::PickModel(model, text) => {
                let input = vec![change("model", model), change("text", text.as_ref().unwrap_or(&current.text))];
                [new_input, SETTINGS_OF_MODEL.map(reset).to_vec(), input].concat()
            }
            ExplorerAction::Text(text) => {
                [new_input, vec![change("model", &current.model), change("text", text)]].concat()
            }
            ExplorerAction::TextPair(text) => [new_input, vec![("text-pair".to_owned(), text)]].concat(),
            ExplorerAction::Set(mut patch) => {
                // The picture is of one head, so it has no use for the mean that a model may open on in the explorer.
                patch.retain(|entry| EXPLORER_SETTINGS.contains(&&*entry.0) && *entry != change("head", "mean"));
                let is_new_input = patch.iter().any(|(name, _)| matches!(&**name, "image" | "image-size" | "target"));
                if is_new_input { [new_input, patch].concat() } else { patch }
            }
            other => other.environment_patch(),
        }
    }
}

/// The patch that returns to the recording, and to the sampling settings that it can go on with.
pub fn back_to_recording() -> SettingsPatch {
    ["model", "text", "image", "temperature", "top-k", "top-p", "seed"]
        .into_iter()
        .chain(SETTINGS_OF_INPUT)
        .chain(SETTINGS_OF_MODEL)
        .map(reset)
        .collect()
}

#[cfg(test)]
mod tests {
    use yew::Callback;

    use super::*;
    use crate::state::Link;

    fn read(query: &str) -> (ModelState, Vec<Message>) {
        let settings = Link::parse(&format!("#/model?{query}")).settings;
        let mut notices = Vec::new();
        let state = ModelState::read(&settings, &Params::new(&settings, &Callback::noop()), &mut notices);
        (state, notices)
    }

    #[test]
    fn the_page_opens_on_the_recording_and_a_text_alone_is_the_built_in_models() {
        assert!(read("").0.has_recorded_input());
        assert!(read("layer=2&temperature=0.5").0.has_recorded_input());
        assert!(!read("revision=abc").0.has_recorded_input());
        assert_eq!(read("text=hello").0.explorer.model, BUILTIN);
    }

    #[test]
    fn generated_tokens_are_drawn_as_the_explorer_draws_them() {
        assert_eq!(read("model=builtin&generate=3").0.sampling, Sampling::default());
        assert_eq!(read("model=builtin").0.sampling.temperature, 1.0);
    }

    #[test]
    fn each_unreadable_setting_gets_a_notice() {
        let (_, notices) = read("head=mean&stage=roof&tour=99&sampled=1_x&from=-1&matrix=z&layer=x");
        assert_eq!(notices.len(), 7);
    }

    #[test]
    fn the_page_never_writes_autoload_into_a_link() {
        assert_eq!(Link::parse("#/model?autoload=true&layer=2").fragment(), "#/model?v=1&layer=2");
    }

    #[test]
    fn a_link_to_a_photo_leaves_out_the_text() {
        assert_eq!(Link::parse("#/model?image=cat&text=secret").fragment(), "#/model?v=1&image=cat");
    }
}
