//! Everything that decides what the explorer shows.

use super::{Named, SettingsPatch};
use crate::base::strings::Message;
use crate::data::analysis::focus::{Direction, Selection};
use crate::data::analysis::grouping::HeadChoice;
use crate::data::analysis::head_metrics::HeadMetric;
use crate::data::analysis::patches::Overlay;
use crate::data::analysis::scale::ScaleKind;
use crate::data::backend::BackendChoice;
use crate::data::model_info::{AttentionKind, ModelInfo, Task};
use crate::data::patch_grid::ImageSize;
use crate::data::prediction::Sampling;
use crate::{message, t};

pub const BUILTIN: &str = "builtin";
/// Begins the name of a model from the reader's disk. No hub id holds a colon.
pub const FOLDER_PREFIX: &str = "folder:";
/// Begins the name of an image from the reader's device.
pub const FILE_PREFIX: &str = "file:";
pub const MAX_GENERATED_TOKENS: usize = 256;
pub const MAX_TEMPERATURE: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Heatmap,
    Arcs,
    Graph,
    /// One head's weights over the photo.
    Image,
    /// Every head of a layer over the photo.
    Gallery,
    /// How far each head looks across the photo.
    Distance,
    /// What switching off each head does to a prediction.
    Sweep,
}

impl View {
    /// It draws one head's weights, and so can stand beside another.
    pub fn is_one_map(self) -> bool {
        matches!(self, Self::Heatmap | Self::Arcs | Self::Graph | Self::Image)
    }
}

/// What is drawn in place of a head's own weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weighting {
    Raw,
    Rollout,
    /// Each times the length of what its value adds.
    Norms,
}

/// The second of two runs that are compared. What it leaves out is as in the first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SecondRun {
    pub model: Option<String>,
    pub text: Option<String>,
    pub image: Option<String>,
    pub layer: Option<usize>,
    pub head: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExplorerState {
    pub model: String,
    pub revision: Option<String>,
    pub hub: Option<String>,
    pub backend: BackendChoice,
    pub read_rows: bool,
    /// The reader, or the page's author, has agreed to the whole download.
    pub autoload: bool,
    pub text: String,
    pub text_pair: Option<String>,
    /// The pair's second text was typed for another model, so only one that takes pairs reads it.
    pub is_pair_inherited: bool,
    /// An encoder-decoder's output. While it is empty, the model generates one.
    pub target: String,
    /// A sample's name, an address, or one of the reader's files.
    pub image: Option<String>,
    pub image_size: ImageSize,
    /// How many tokens to add, at most.
    pub generate: Option<usize>,
    pub sampling: Sampling,
    pub kind: AttentionKind,
    pub layer: usize,
    pub head: HeadChoice,
    /// In tokens, so it survives merging words and hiding special tokens.
    pub pinned: Selection,
    /// `None` is the image if there is one, and else the heatmap.
    pub view: Option<View>,
    pub weights: Weighting,
    pub overlay: Overlay,
    /// The least score of a box that is drawn, in per cent.
    pub threshold: u8,
    /// Lists the heads by this, in place of their grid.
    pub rank: Option<HeadMetric>,
    pub lowest_first: bool,
    /// `(layer, head)` of those that are switched off, in order.
    pub ablate: Vec<(usize, usize)>,
    /// The word or class that a sweep follows, if not the likeliest.
    pub prediction: Option<usize>,
    pub versus: SecondRun,
    pub direction: Direction,
    pub scale: ScaleKind,
    pub merge_words: bool,
    pub hide_special: bool,
    /// How often the reader has changed the text, the second text or the target.
    pub edits: u32,
    /// The names of the settings that the figure does not use. They are kept, and links leave them out.
    pub unused: Vec<&'static str>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExplorerAction {
    /// With a text to put in place of the current one.
    PickModel(String, Option<String>),
    Backend(BackendChoice),
    ReadRows(bool),
    Download(bool),
    Text(String),
    TextPair(Option<String>),
    Head(usize, HeadChoice),
    Pin(Selection),
    View(View),
    Direction(Direction),
    Scale(ScaleKind),
    MergeWords(bool),
    HideSpecial(bool),
    /// Settings by name, as a link has them.
    Set(SettingsPatch),
    /// From the figure, and not the reader: what `ExplorerState::unused_by` gives.
    LeaveOut(Vec<&'static str>),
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
            text_pair: None,
            is_pair_inherited: false,
            target: String::new(),
            image: None,
            image_size: ImageSize::Full,
            generate: None,
            sampling: Sampling::default(),
            kind: AttentionKind::SelfAttention,
            layer: 0,
            head: HeadChoice::One(0),
            pinned: Selection::default(),
            view: None,
            weights: Weighting::Raw,
            overlay: Overlay::default(),
            threshold: 90,
            rank: None,
            lowest_first: false,
            ablate: Vec::new(),
            prediction: None,
            versus: SecondRun::default(),
            direction: Direction::LooksAt,
            scale: ScaleKind::Linear,
            merge_words: false,
            hide_special: false,
            edits: 0,
            unused: Vec::new(),
        }
    }
}

impl ExplorerState {
    /// Those that choose how any maps are shown, whatever made them.
    pub const VIEW_SETTINGS: [&str; 15] = [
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
    ];

    pub fn view_attributes(&self) -> Vec<(String, String)> {
        self.view_patch().into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    pub fn view_patch(&self) -> SettingsPatch {
        let parameters = self.all_parameters();
        let value = |name: &str| parameters.iter().find(|(known, _)| *known == name).map(|(_, value)| value.clone());
        Self::VIEW_SETTINGS.iter().map(|&name| (name.to_owned(), value(name))).collect()
    }

    /// Notices, if the kind, layer or head that is shown is not the one asked for.
    pub fn out_of_range(&self, &Self { kind, layer, head, .. }: &Self) -> impl Iterator<Item = Message> + use<> {
        let kind = (self.kind != kind).then(|| message!("notice-kind", asked = self.kind.name()));
        let layer = (self.layer != layer).then(|| message!("notice-layer", asked = self.layer, shown = layer));
        let heads = self.head.index().zip(head.index()).filter(|(asked, shown)| asked != shown);
        kind.into_iter()
            .chain(layer)
            .chain(heads.map(|(asked, shown)| message!("notice-head", asked = asked, shown = shown)))
    }

    pub fn image_or_sample(&self) -> &str {
        self.image.as_deref().unwrap_or("cat")
    }

    /// The built-in model's induction head, at work on a repeated phrase.
    pub fn opening() -> Self {
        Self { layer: 1, ..Self::default() }
    }

    /// The second text, if this model is to read it.
    pub fn pair_for(&self, info: &ModelInfo) -> Option<&str> {
        self.text_pair.as_deref().filter(|_| info.takes_pair() || !self.is_pair_inherited)
    }

    pub fn is_generating(&self, info: &ModelInfo) -> bool {
        (info.generates && self.generate.is_some()) || (info.translates() && self.target.trim().is_empty())
    }

    /// A detector has no one prediction to follow, and shows its maps instead.
    pub fn is_sweeping(&self, info: Option<&ModelInfo>) -> bool {
        self.view == Some(View::Sweep) && info.is_none_or(|info| info.task != Some(Task::Objects))
    }

    /// What the reader does. A sweep's word is chosen for one input, and does not outlast it.
    pub fn apply(&mut self, action: ExplorerAction) {
        let before = self.clone();
        self.change(action);
        let is_edited =
            (&self.text, &self.text_pair, &self.target) != (&before.text, &before.text_pair, &before.target);
        let has_new_input = is_edited
            || (&self.image, self.generate) != (&before.image, before.generate)
            || self.sampling != before.sampling;
        self.edits += u32::from(is_edited);
        if has_new_input && self.prediction == before.prediction {
            self.prediction = None;
        }
    }

    fn change(&mut self, action: ExplorerAction) {
        match action {
            // A link names a folder, and the reader picks it again to see the figure that the link holds.
            ExplorerAction::PickModel(model, None) if model == self.model && model.starts_with(FOLDER_PREFIX) => {}
            ExplorerAction::PickModel(model, text) => {
                // Layer 0 is the one that needs no download.
                (self.model, self.revision, self.autoload) = (model, None, false);
                (self.layer, self.head, self.pinned) = (0, HeadChoice::One(0), Selection::default());
                (self.kind, self.generate, self.target) = (AttentionKind::SelfAttention, None, String::new());
                (self.ablate, self.prediction) = (Vec::new(), None);
                self.view = self.view.filter(|&view| view != View::Sweep);
                self.sampling = Sampling::default();
                self.is_pair_inherited = self.text_pair.is_some();
                if let Some(text) = text {
                    self.text = text;
                }
            }
            ExplorerAction::Backend(backend) => self.backend = backend,
            ExplorerAction::ReadRows(read_rows) => self.read_rows = read_rows,
            ExplorerAction::Download(agreed) => self.autoload = agreed,
            ExplorerAction::Text(text) => (self.text, self.generate) = (text, None),
            ExplorerAction::TextPair(text) => {
                self.text_pair = text;
                self.is_pair_inherited = false;
            }
            ExplorerAction::Head(layer, head) => (self.layer, self.head) = (layer, head),
            ExplorerAction::Pin(selection) => self.pinned = selection,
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
            ExplorerAction::Set(patch) => patch.iter().for_each(|(name, value)| _ = self.set(name, value.as_deref())),
            ExplorerAction::LeaveOut(unused) => self.unused = unused,
        }
    }
}
