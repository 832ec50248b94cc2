//! Plain data that the worker makes and the page shows.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::t;
use crate::tensor::Tensor;

/// Where work really ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BackendKind {
    WebGpu,
    Cpu,
}

/// What a GPU has been asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traffic {
    pub dispatches: u64,
    pub submissions: u64,
    pub bytes_read: u64,
}

impl Traffic {
    pub fn since(self, before: Self) -> Self {
        Self {
            dispatches: self.dispatches - before.dispatches,
            submissions: self.submissions - before.submissions,
            bytes_read: self.bytes_read - before.bytes_read,
        }
    }
}

/// Where work is asked to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BackendChoice {
    /// WebGPU on a hardware adapter, and the CPU otherwise.
    #[default]
    Auto,
    WebGpu,
    Cpu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TokenKind {
    Text,
    /// Text that the model's vocabulary lacks.
    Unknown,
    Mask,
    /// A marker such as `[CLS]`.
    Special,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Token {
    pub id: u32,
    /// Taken from the source text, with invisible characters made visible.
    pub label: String,
    pub kind: TokenKind,
    /// The label of the whole word, on its first token. `None` on a token that continues a word.
    pub word: Option<String>,
}

impl Token {
    /// One that is a word by itself.
    pub fn named(id: usize, label: String, kind: TokenKind) -> Self {
        Self { id: id as u32, word: Some(label.clone()), label, kind }
    }
}

/// What a model has added to its text or its target.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Continuation {
    pub tokens: Vec<Token>,
    /// The label of the last word that was given, if these tokens carry it on.
    pub joined_word: Option<String>,
    /// As plain text, with any space that parts it from the text that was given.
    pub text: String,
    /// The last tokens are then labelled as bytes, until further ones complete the character.
    pub ends_inside_character: bool,
}

/// What a checkpoint's head predicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    MaskedWord,
    NextWord,
    TextClass,
    TokenClass,
    ImageClass,
    Objects,
}

/// Which of a model's attentions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Of the only stack, or of the encoder.
    #[default]
    #[serde(rename = "self")]
    Own,
    Decoder,
    /// From the decoder to the encoder's output.
    Cross,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ModelInfo {
    pub layers: usize,
    pub heads: usize,
    /// Of heads that share their keys and values.
    pub groups: usize,
    /// Each token sees only itself and earlier tokens.
    pub causal: bool,
    pub rotary: bool,
    pub decoder: Option<DecoderInfo>,
    pub reads_images: bool,
    /// It takes an image at half its usual size too.
    pub shrinks: bool,
    pub generates: bool,
    pub max_tokens: usize,
    pub mask_token: Option<String>,
    pub task: Option<Task>,
    pub backend: BackendKind,
    /// The commit where the hub tells it, and else the revision that was asked for.
    pub revision: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DecoderInfo {
    pub layers: usize,
    pub heads: usize,
    /// How many it has in place of text. They all see each other.
    pub object_queries: Option<usize>,
}

impl ModelInfo {
    /// Given no target, it writes one.
    pub fn translates(&self) -> bool {
        self.generates && self.decoder.is_some()
    }

    /// Its decoder reads a text of its own. A classifier's reads the encoder's text again.
    pub fn takes_target(&self) -> bool {
        self.decoder.is_some() && !self.reads_images && self.task != Some(Task::TextClass)
    }

    /// It is an encoder of text, which reads a second one as a segment of its own.
    pub fn takes_pair(&self) -> bool {
        !self.causal && self.decoder.is_none() && !self.reads_images
    }

    /// The layers and the heads of a kind of attention. Both are 0 if the model lacks it.
    pub fn counts(&self, kind: Kind) -> [usize; 2] {
        match kind {
            Kind::Own => [self.layers, self.heads],
            Kind::Decoder | Kind::Cross => self.decoder.map_or([0; 2], |decoder| [decoder.layers, decoder.heads]),
        }
    }

    pub fn is_causal(&self, kind: Kind) -> bool {
        match kind {
            Kind::Own => self.causal,
            Kind::Decoder => self.decoder.is_some_and(|decoder| decoder.object_queries.is_none()),
            Kind::Cross => false,
        }
    }

    /// Every attention, by kind and layer, in the order in which a run reaches them.
    pub fn attentions(&self) -> impl Iterator<Item = (Kind, usize)> + use<> {
        let decoder =
            (0..self.counts(Kind::Decoder)[0]).flat_map(|layer| [(Kind::Decoder, layer), (Kind::Cross, layer)]);
        (0..self.layers).map(|layer| (Kind::Own, layer)).chain(decoder)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ImageSize {
    /// As the checkpoint's processor says.
    #[default]
    Full,
    /// Half of that each way, for a model that allows it.
    Small,
}

/// How an image's tokens lie: some leading ones, and then the patches row by row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub rows: usize,
    pub columns: usize,
    /// The class token, and then any registers.
    pub leading: usize,
    /// Left, top, right and bottom of what the patches cover, in the image's pixels.
    pub frame: [f32; 4],
    /// The image's width and height.
    pub image: [usize; 2],
    /// The width and height that the model is given.
    pub input: [usize; 2],
    /// From one patch to the next, in the pixels that the model is given.
    pub stride: usize,
}

impl Grid {
    pub fn tokens(&self) -> usize {
        self.leading + self.rows * self.columns
    }

    /// Whether one from a file can be trusted for maps with this many keys.
    pub fn fits(&self, keys: usize) -> bool {
        let ([left, top, right, bottom], patches) =
            (self.frame, self.rows.checked_mul(self.columns).filter(|&patches| patches > 0));
        patches.and_then(|patches| patches.checked_add(self.leading)) == Some(keys)
            && !self.image.contains(&0)
            && left < right
            && top < bottom
    }

    /// The class token, the registers and the patches.
    pub fn labels(&self) -> Vec<Token> {
        let token = |index: usize| match (index, self.place(index)) {
            (_, Some([row, column])) => Token::named(index, t!("patch", row = row, column = column), TokenKind::Text),
            (0, _) => Token::named(index, "[CLS]".into(), TokenKind::Special),
            _ => Token::named(index, format!("[REG{}]", index - 1), TokenKind::Special),
        };
        (0..self.tokens()).map(token).collect()
    }

    /// The row and column of a token that is a patch.
    pub fn place(&self, token: usize) -> Option<[usize; 2]> {
        token.checked_sub(self.leading).map(|patch| [patch / self.columns, patch % self.columns])
    }
}

/// What a run's maps have on their axes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    /// Empty for an image.
    pub tokens: Vec<Token>,
    /// Empty unless a decoder reads text.
    pub decoder_tokens: Vec<Token>,
    pub grid: Option<Grid>,
}

/// How the next token is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sampling {
    /// 0 takes the likeliest.
    pub temperature: f32,
    /// 0 keeps all.
    pub top_k: usize,
    pub seed: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detection {
    pub query: usize,
    pub id: u32,
    pub label: String,
    pub score: f32,
    /// Left, top, right and bottom, in the image's pixels.
    #[serde(rename = "box")]
    pub frame: [f32; 4],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    pub id: u32,
    pub label: String,
    pub probability: f32,
    /// With no head switched off, where some are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<f32>,
}

/// A block that norms first, as GPT-2's does. Each is `[tokens, ·]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flow {
    pub embedding: Tensor,
    pub position: Tensor,
    pub input: Tensor,
    pub normed: Tensor,
    pub q: Tensor,
    pub k: Tensor,
    pub v: Tensor,
    /// `[heads * tokens, tokens]`
    pub weights: Tensor,
    pub attended: Tensor,
    pub midway: Tensor,
    pub normed_again: Tensor,
    pub hidden: Tensor,
    pub fed: Tensor,
    /// From the model's own pass, and not from the parts above.
    pub output: Tensor,
}

/// How a non-local block compares two places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pairwise {
    Gaussian,
    Embedded,
    Dot,
    Concatenation,
}

impl Pairwise {
    pub const ALL: [Self; 4] = [Self::Gaussian, Self::Embedded, Self::Dot, Self::Concatenation];
}

/// Bytes of a model's weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub loaded: u64,
    pub total: u64,
}

/// How a classifier does on some examples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    pub loss: f64,
    pub accuracy: f64,
}

/// `site.json`, in which a host says where its models are.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct SiteSettings {
    pub hub: Option<String>,
    /// Those in the site's own `models` folder, each with its revision.
    pub models: BTreeMap<String, String>,
}

/// What a browser keeps of a model, which may be only a part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredModel {
    pub hub: String,
    pub id: String,
    pub bytes: u64,
    /// It opens and runs with no download. `None` until that has been checked.
    pub is_whole: Option<bool>,
    /// It comes from the hub on which the asking figure would look for this id.
    pub is_from_own_hub: bool,
}

/// Why a browser does not keep what it downloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StorageFault {
    Denied,
    Full,
}
