//! Everything that decides what the explorer shows.

use super::choices::{View, Weighting};
use super::named::Named;
use super::settings::{Settings, SettingsPatch, change, reset};
use crate::base::strings::Message;
use crate::data::analysis::focus::{Direction, Selection};
use crate::data::analysis::grouping::HeadChoice;
use crate::data::analysis::head_metrics::HeadMetric;
use crate::data::analysis::patches::Overlay;
use crate::data::analysis::scale::ScaleKind;
use crate::data::backend::BackendChoice;
use crate::data::head_id::HeadId;
use crate::data::model_info::{AttentionKind, ModelInfo, Task};
use crate::data::patch_grid::ImageSize;
use crate::data::sampling::Sampling;
use crate::data::swap::Swap;
use crate::{message, t};

/// The name of the small model that ships with the site.
pub const BUILTIN: &str = "builtin";
/// The prefix of the name of a model from the reader's disk. No hub id holds a colon, so the two cannot clash.
pub const FOLDER_PREFIX: &str = "folder:";
/// The prefix of the name of an image from the reader's device.
pub const FILE_PREFIX: &str = "file:";
pub const MAX_GENERATED_TOKENS: usize = 256;
pub const MAX_TEMPERATURE: f32 = 2.0;

/// Run B of a comparison. A field that is `None` has the same value as in run A.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SecondRun {
    pub model: Option<String>,
    pub revision: Option<String>,
    pub text: Option<String>,
    pub image: Option<String>,
    pub layer: Option<usize>,
    pub head: Option<usize>,
}

/// The explorer's model, input and view. `parameters.rs` converts it to and from the settings of a link.
#[derive(Clone, Debug, PartialEq)]
pub struct ExplorerState {
    pub model: String,
    pub revision: Option<String>,
    pub hub: Option<String>,
    pub backend: BackendChoice,
    /// Whether to request only the embedding rows that the text needs, which tells the hub which tokens were used.
    pub read_rows: bool,
    /// The reader, or the page's author, has agreed to the whole download.
    pub autoload: bool,
    pub text: String,
    /// Whether the text is a message, which goes through the model's chat template.
    pub chat: bool,
    /// The messages before that one, as JSON.
    pub earlier_messages: Option<String>,
    pub text_pair: Option<String>,
    /// The second text, or the chat, was set for another model, so this one leaves out whichever it cannot read.
    pub is_input_inherited: bool,
    /// An encoder-decoder's output. While it is empty, the model generates one.
    pub target: String,
    /// A sample's name, an address, or one of the reader's files.
    pub image: Option<String>,
    pub image_size: ImageSize,
    /// The largest number of tokens to generate.
    pub max_new_tokens: Option<usize>,
    pub sampling: Sampling,
    pub kind: AttentionKind,
    pub layer: usize,
    pub head: HeadChoice,
    /// The pinned query and key, as token indices, so that they survive merging words and hiding special tokens.
    pub pinned: Selection,
    /// `None` shows the image if there is one, and otherwise the heatmap.
    pub view: Option<View>,
    pub weighting: Weighting,
    pub overlay: Overlay,
    /// The lowest score, in per cent, of a detected object that gets a box.
    pub threshold: u8,
    /// The metric by which the heads are listed. Without one, they are shown in a grid.
    pub rank: Option<HeadMetric>,
    pub lowest_first: bool,
    /// The ablated heads, sorted.
    pub ablated_heads: Vec<HeadId>,
    /// Other rules in place of softmax. Where several cover a head, the last counts.
    pub swaps: Vec<Swap>,
    /// The token or class whose probability the ablation sweep follows. `None` follows the likeliest.
    pub prediction: Option<usize>,
    pub second_run: SecondRun,
    pub direction: Direction,
    pub scale: ScaleKind,
    pub merge_words: bool,
    pub hide_special: bool,
    /// The indices of further tokens to leave out of the figure, sorted.
    pub hidden_tokens: Vec<usize>,
    /// The text view's own settings, which are `span`, `pool` and `sink`. It reads them itself.
    pub text_view: Settings,
    /// How often the reader has changed the text, the second text or the target.
    pub edit_count: u32,
    /// The names of the settings that the figure does not use. They are kept, and links leave them out.
    pub unused_settings: Vec<&'static str>,
}

/// A change to an `ExplorerState`.
#[derive(Clone, Debug, PartialEq)]
pub enum ExplorerAction {
    /// A model's name, and optionally a text that replaces the current one.
    PickModel(String, Option<String>),
    /// A branch, a tag or a commit of the model. `None` is the main branch.
    Revision(Option<String>),
    Backend(BackendChoice),
    ReadRows(bool),
    /// Whether the reader agrees to the whole download.
    AgreeToDownload(bool),
    Text(String),
    TextPair(Option<String>),
    /// A layer, and a head in it.
    Head(usize, HeadChoice),
    Pin(Selection),
    View(View),
    Direction(Direction),
    Scale(ScaleKind),
    MergeWords(bool),
    HideSpecial(bool),
    /// Settings by name, as a link has them.
    Set(SettingsPatch),
    /// The result of `ExplorerState::unused_by`. The figure sends this action, not the reader.
    SetUnused(Vec<&'static str>),
}

impl ExplorerAction {
    /// On a page whose state is its settings, the patch for an action on where the model comes from or runs. It is
    /// empty for any other action.
    pub fn environment_patch(self) -> SettingsPatch {
        match self {
            Self::Revision(revision) => vec![("revision".to_owned(), revision), reset("autoload")],
            Self::Backend(backend) => vec![change("backend", backend.name())],
            Self::ReadRows(read_rows) => vec![change("read-rows", read_rows)],
            Self::AgreeToDownload(agreed) => vec![change("autoload", agreed)],
            _ => Vec::new(),
        }
    }
}

impl Default for ExplorerState {
    fn default() -> Self {
        Self {
            model: BUILTIN.to_owned(),
            revision: None,
            hub: None,
            backend: BackendChoice::Auto,
            read_rows: true,
            autoload: false,
            text: t!("example-repeat"),
            chat: false,
            earlier_messages: None,
            text_pair: None,
            is_input_inherited: false,
            target: String::new(),
            image: None,
            image_size: ImageSize::Full,
            max_new_tokens: None,
            sampling: Sampling::default(),
            kind: AttentionKind::SelfAttention,
            layer: 0,
            head: HeadChoice::One(0),
            pinned: Selection::default(),
            view: None,
            weighting: Weighting::Raw,
            overlay: Overlay::default(),
            threshold: 90,
            rank: None,
            lowest_first: false,
            ablated_heads: Vec::new(),
            swaps: Vec::new(),
            prediction: None,
            second_run: SecondRun::default(),
            direction: Direction::LooksAt,
            scale: ScaleKind::Linear,
            merge_words: false,
            hide_special: false,
            hidden_tokens: Vec::new(),
            text_view: Settings::default(),
            edit_count: 0,
            unused_settings: Vec::new(),
        }
    }
}

impl ExplorerState {
    /// The settings that choose how maps are shown, whether a model computed them or a file held them.
    pub const VIEW_SETTINGS: [&str; 19] = [
        "kind",
        "layer",
        "head",
        "query",
        "key",
        "view",
        "direction",
        "scale",
        "weights",
        "smooth",
        "opacity",
        "clip",
        "keep",
        "rank",
        "lowest-first",
        "hide",
        "span",
        "pool",
        "sink",
    ];

    /// Notices for the kind, layer, head and hidden tokens, wherever the state that is `shown` differs from this one.
    pub fn out_of_range_notices(&self, shown: &Self) -> impl Iterator<Item = Message> + use<> {
        let mut notices = Vec::new();
        if self.kind != shown.kind {
            notices.push(message!("notice-kind", asked = self.kind.name()));
        }
        if self.layer != shown.layer {
            notices.push(message!("notice-layer", asked = self.layer, shown = shown.layer));
        }
        if let (HeadChoice::One(asked), HeadChoice::One(shown)) = (self.head, shown.head)
            && asked != shown
        {
            notices.push(message!("notice-head", asked = asked, shown = shown));
        }
        // After an edit, the hidden tokens are about to move with their words.
        if self.hidden_tokens != shown.hidden_tokens && self.edit_count == 0 && self.max_new_tokens.is_none() {
            notices.push(message!("notice-hide"));
        }
        notices.into_iter()
    }

    /// Whether the model runs as it was trained, with no head ablated and no rule swapped.
    pub fn is_intact(&self) -> bool {
        self.ablated_heads.is_empty() && self.swaps.is_empty()
    }

    /// The chosen image, or the default sample photo.
    pub fn image_or_sample(&self) -> &str {
        self.image.as_deref().unwrap_or("cat")
    }

    /// The state that the explorer opens with: the built-in model's induction head, on a repeated phrase.
    pub fn opening() -> Self {
        Self { layer: 1, ..Self::default() }
    }

    /// The second text, if this model is to read it.
    pub fn pair_for(&self, info: &ModelInfo) -> Option<&str> {
        if info.takes_pair() || !self.is_input_inherited { self.text_pair.as_deref() } else { None }
    }

    /// Whether the text is sent as a message. A question about a photo always is, if the model has a template for it.
    pub fn is_chat(&self, info: &ModelInfo) -> bool {
        // Like a pair, a message that run B takes over from run A is used only by a model that can take it.
        let can_ask = info.has_chat_template || !self.is_input_inherited;
        if info.vision.is_some() { info.has_chat_template } else { self.chat && can_ask }
    }

    /// Whether the model generates tokens, because it was asked to or because a translation has no target yet.
    pub fn is_generating(&self, info: &ModelInfo) -> bool {
        (info.generates && self.max_new_tokens.is_some()) || (info.translates() && self.target.trim().is_empty())
    }

    /// Whether the ablation sweep is shown. An object detector has no single prediction, so it shows its maps instead.
    pub fn is_sweeping(&self, info: Option<&ModelInfo>) -> bool {
        self.view == Some(View::Sweep) && info.is_none_or(|info| info.task != Some(Task::ObjectDetection))
    }

    /// The reducer. The sweep's prediction is chosen for one input, so a new input clears it.
    pub fn apply(&mut self, action: ExplorerAction) {
        let before = self.clone();
        self.change(action);
        let is_edited = self.text != before.text
            || self.text_pair != before.text_pair
            || self.target != before.target
            || self.chat != before.chat;
        let has_new_input = is_edited
            || self.image != before.image
            || self.max_new_tokens != before.max_new_tokens
            || self.sampling != before.sampling;
        self.edit_count += u32::from(is_edited);
        if has_new_input && self.prediction == before.prediction {
            self.prediction = None;
        }
    }

    fn change(&mut self, action: ExplorerAction) {
        match action {
            // A link cannot open a folder, so the reader picks it again. That must keep the rest of the link's state.
            ExplorerAction::PickModel(model, None) if model == self.model && model.starts_with(FOLDER_PREFIX) => {}
            ExplorerAction::PickModel(model, text) => self.pick_model(model, text),
            ExplorerAction::Revision(revision) => {
                self.revision = revision;
                self.autoload = false;
            }
            ExplorerAction::Backend(backend) => self.backend = backend,
            ExplorerAction::ReadRows(read_rows) => self.read_rows = read_rows,
            ExplorerAction::AgreeToDownload(agreed) => self.autoload = agreed,
            ExplorerAction::Text(text) => {
                self.text = text;
                self.max_new_tokens = None;
            }
            ExplorerAction::TextPair(text) => {
                self.text_pair = text;
                self.is_input_inherited = false;
            }
            ExplorerAction::Head(layer, head) => {
                self.layer = layer;
                self.head = head;
                if self.view == Some(View::Text) {
                    let pool = head.index().map_or(layer.to_string(), |head| HeadId { layer, head }.to_string());
                    self.text_view.apply(vec![change("pool", pool)]);
                }
            }
            ExplorerAction::Pin(selection) => {
                self.pinned = selection;
                self.text_view.apply(vec![reset("span")]);
            }
            ExplorerAction::View(view) => self.view = Some(view),
            ExplorerAction::Direction(direction) => {
                // A pinned cell stays where it is; a pinned token stays the subject.
                if let (Some(subject), None) = self.direction.order(self.pinned.query, self.pinned.key) {
                    self.pinned = Selection::subject(direction, subject);
                }
                self.direction = direction;
            }
            ExplorerAction::Scale(scale) => self.scale = scale,
            ExplorerAction::MergeWords(merge) => self.merge_words = merge,
            ExplorerAction::HideSpecial(hide) => self.hide_special = hide,
            ExplorerAction::Set(patch) => {
                for (name, value) in &patch {
                    // A value that cannot be read resets its setting, which is all that a control needs.
                    _ = self.set(name, value.as_deref());
                }
            }
            ExplorerAction::SetUnused(unused) => self.unused_settings = unused,
        }
    }

    /// Switches to another model, and resets the settings that made sense only for the last one.
    fn pick_model(&mut self, model: String, text: Option<String>) {
        self.model = model;
        self.revision = None;
        self.autoload = false;
        // Layer 0's maps need the smallest download.
        self.layer = 0;
        self.head = HeadChoice::One(0);
        self.pinned = Selection::default();
        self.kind = AttentionKind::SelfAttention;
        self.max_new_tokens = None;
        self.target = String::new();
        self.chat = false;
        self.earlier_messages = None;
        self.ablated_heads = Vec::new();
        self.swaps = Vec::new();
        self.hidden_tokens = Vec::new();
        self.text_view = Settings::default();
        self.prediction = None;
        if self.view == Some(View::Sweep) {
            self.view = None;
        }
        self.sampling = Sampling::default();
        self.is_input_inherited = self.text_pair.is_some();
        if let Some(text) = text {
            self.text = text;
        }
    }
}
