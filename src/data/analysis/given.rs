//! Attention maps as a user gives them, from a page or a file: an `AttentionMap`, or JSON of `tokens` and `attention`.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::anomalies::{MapAnomalies, mask_ceiling};
use super::nested::NestedArray;
use crate::base::error::Result;
use crate::base::labels::label_vocabulary_tokens;
use crate::base::tensor::{Tensor, element_count, first_non_finite};
use crate::data::attention_mask::AttentionMask;
use crate::data::patch_grid::PatchGrid;
use crate::data::reading::MAX_FILE_BYTES;
use crate::data::recording::Recording;
use crate::data::token::{Token, TokenKind};
use crate::{ensure, error};

/// The most numbers in all the maps. It is as many as a file of float32 can hold, so that every saved run opens.
pub const MAX_NUMBERS: usize = MAX_FILE_BYTES as usize / 4;
/// The most heads in all layers. Each is drawn as a thumbnail.
pub const MAX_HEADS: usize = 4_096;
/// The most queries or keys. Each has a label.
const MAX_TOKENS: usize = 65_536;
const MAX_AXES: usize = 5;

/// Everything about a user's maps other than their numbers.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MapsDescription {
    /// The tokens of both axes, unless an axis has its own.
    pub tokens: Option<Vec<String>>,
    pub query_tokens: Option<Vec<String>>,
    pub key_tokens: Option<Vec<String>>,
    /// Whether the cells above the diagonal are masked.
    pub causal: bool,
    /// Each layer's `AttentionMask::Window` size, or 0 if it has none. Empty if no layer has one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sliding_windows: Vec<usize>,
    /// Where the maps came from.
    pub about: String,
    /// The layout of the patches, if the keys are an image's tokens.
    pub grid: Option<PatchGrid>,
    pub warnings: Vec<String>,
    /// Each query and key, as `describe_token` writes it. Only an exported page has this and the next two fields, which
    /// say how its figure grouped the tokens.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tokenization: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub merge_words: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hide_special: bool,
}

impl MapsDescription {
    pub fn mask(&self, layer: usize) -> AttentionMask {
        match self.sliding_windows.get(layer) {
            None | Some(0) => AttentionMask::causal_if(self.causal),
            Some(&size) => AttentionMask::Window { size, causal: self.causal },
        }
    }

    /// The queries' tokens as they were given, such as `Ġcat`.
    pub fn query_spellings(&self) -> Option<&Vec<String>> {
        self.query_tokens.as_ref().or(self.tokens.as_ref())
    }

    pub fn key_spellings(&self) -> Option<&Vec<String>> {
        self.key_tokens.as_ref().or(self.tokens.as_ref())
    }
}

/// The letter that stands for each kind of token in `describe_token`.
const TOKEN_KINDS: [(char, TokenKind); 5] = [
    ('t', TokenKind::Text),
    ('u', TokenKind::Unknown),
    ('m', TokenKind::Mask),
    ('s', TokenKind::Special),
    ('i', TokenKind::Image),
];

/// Writes a token's kind, its id, and the word that it begins, if any, as in `t464 The`. Using text and not JSON keeps
/// one more parser out of the viewer's download.
pub fn describe_token(token: &Token) -> String {
    let kind = TOKEN_KINDS.iter().find(|(_, kind)| *kind == token.kind).map_or('t', |&(letter, _)| letter);
    let word = token.word.as_ref().map(|word| format!(" {word}")).unwrap_or_default();
    format!("{kind}{}{word}", token.id)
}

/// The reverse of `describe_token`.
pub fn parse_token_description(label: &str, description: &str) -> Option<Token> {
    let (rest, kind) =
        TOKEN_KINDS.iter().find_map(|&(letter, kind)| Some((description.strip_prefix(letter)?, kind)))?;
    let (id, word) = rest.split_once(' ').map_or((rest, None), |(id, word)| (id, Some(word.to_owned())));
    Some(Token { id: id.parse().ok()?, label: label.to_owned(), kind, word })
}

/// A user's attention maps, after they have been checked.
pub struct GivenMaps {
    /// Each layer's `[heads, queries, keys]`.
    pub layers: Vec<Rc<Tensor>>,
    pub description: MapsDescription,
    /// A label for each query and each key: its token, or else its position.
    pub queries: Vec<String>,
    pub keys: Vec<String>,
    /// Whether the rows are shares of a whole, which can be rescaled when a token is hidden.
    pub rows_sum_to_one: bool,
    /// What else the file holds, if it is a recorded figure.
    pub recording: Option<Recording>,
    /// Each layer's `mask_ceiling`, until `with_masks_marked` has used it.
    mask_ceilings: Vec<Option<f32>>,
}

/// Brings a shape to `[layers, heads, queries, keys]`. Missing axes are the first ones, and a fifth is a batch of one.
fn four_axes(shape: &[usize]) -> Option<[usize; 4]> {
    let axes = match *shape {
        [queries, keys] => [1, 1, queries, keys],
        [heads, queries, keys] => [1, heads, queries, keys],
        [layers, heads, queries, keys] | [layers, 1, heads, queries, keys] | [1, layers, heads, queries, keys] => {
            [layers, heads, queries, keys]
        }
        _ => return None,
    };
    (!axes.contains(&0)).then_some(axes)
}

impl GivenMaps {
    /// The names of the fields that maps may have as JSON, in lower case.
    pub const FIELDS: [&str; 14] = [
        "type",
        "attention",
        "attentions",
        "data",
        "shape",
        "tokens",
        "querytokens",
        "keytokens",
        "causal",
        "slidingwindows",
        "about",
        "grid",
        "batch",
        "warnings",
    ];

    /// Checks and builds maps of `length` numbers in all. `numbers` gives one range of them at a time, so that none is
    /// copied if the shape is refused.
    pub fn new(
        shape: &[usize],
        length: usize,
        numbers: impl Fn(Range<usize>) -> Vec<f32>,
        description: MapsDescription,
    ) -> Result<Self> {
        let mut builder = GivenMapsBuilder::new(shape, length, description)?;
        while let Some(range) = builder.next_range() {
            builder.push(numbers(range))?;
        }
        Ok(builder.finish())
    }

    /// Builds maps from JSON's lists. `shape` is needed if the numbers are in one flat list.
    pub fn from_lists(lists: NestedArray, shape: Option<Vec<usize>>, description: MapsDescription) -> Result<Self> {
        let (nested_shape, numbers) = lists.into_parts();
        Self::new(&shape.unwrap_or(nested_shape), numbers.len(), |range| numbers[range].to_vec(), description)
    }

    /// The maps as JSON with flat data. `description` is theirs, already written as a JSON object.
    pub fn to_json(&self, description: &str) -> String {
        // JSON has no infinity, so a masked cell is written as the least finite number.
        let number = |&value: &f32| format!("{:?}", if value.is_finite() { value } else { f32::MIN });
        let data: Vec<_> = self.layers.iter().flat_map(|layer| layer.data()).map(number).collect();
        let shape = self.shape().map(|size| size.to_string()).join(",");
        format!(r#"{},"shape":[{shape}],"data":[{}]}}"#, description.strip_suffix('}').unwrap_or("{"), data.join(","))
    }

    /// Prepares the maps for drawing: each masked cell becomes NaN, as in a `MaskedMatrix`.
    pub fn with_masks_marked(mut self) -> Self {
        for (layer, ceiling) in self.layers.iter_mut().zip(&mut self.mask_ceilings) {
            if let Some(ceiling) = ceiling.take() {
                *layer = Rc::new(layer.map(|value| if value <= ceiling { f32::NAN } else { value }));
            }
        }
        self
    }

    /// `[layers, heads, queries, keys]`
    pub fn shape(&self) -> [usize; 4] {
        [self.layers.len(), self.layers[0].rows(), self.queries.len(), self.keys.len()]
    }
}

/// Builds `GivenMaps` a layer at a time, so that a page can pause between layers.
pub struct GivenMapsBuilder {
    maps: GivenMaps,
    shape: [usize; 4],
    anomalies: MapAnomalies,
}

impl GivenMapsBuilder {
    /// Checks the shape against the limits, the `length` of the data and the number of tokens.
    pub fn new(shape: &[usize], length: usize, mut description: MapsDescription) -> Result<Self> {
        let text = format!("{:?}", &shape[..shape.len().min(2 * MAX_AXES)]);
        let [layers, heads, queries, keys] =
            four_axes(shape).ok_or_else(|| error!(Input, "error-map-axes", shape = &text))?;
        ensure!(
            element_count(shape) == Some(length),
            Input,
            "error-tensor-length",
            name = "data",
            shape = &text,
            length = length
        );
        ensure!(length <= MAX_NUMBERS, Limit, "error-too-large", name = "data", shape = &text, most = MAX_NUMBERS);
        ensure!(layers * heads <= MAX_HEADS, Limit, "error-too-many-heads", count = layers * heads, most = MAX_HEADS);
        let longest = queries.max(keys);
        ensure!(longest <= MAX_TOKENS, Limit, "error-axis-too-long", count = longest, most = MAX_TOKENS);
        let windows = description.sliding_windows.len();
        ensure!(windows == 0 || windows == layers, Input, "error-window-count", windows = windows, layers = layers);

        let labels = |axis_tokens: &Option<Vec<String>>, name: &str, count: usize| {
            let Some(tokens) = axis_tokens.as_ref().or(description.tokens.as_ref()) else {
                return Ok((0..count).map(|index| index.to_string()).collect());
            };
            ensure!(
                tokens.len() == count,
                Input,
                "error-token-count",
                tokens = tokens.len(),
                count = count,
                name = name
            );
            Ok(label_vocabulary_tokens(tokens))
        };
        let query_labels = labels(&description.query_tokens, "queryTokens", queries)?;
        let key_labels = labels(&description.key_tokens, "keyTokens", keys)?;
        description.grid.take_if(|grid| !grid.fits(keys));
        let maps = GivenMaps {
            layers: Vec::new(),
            queries: query_labels,
            keys: key_labels,
            description,
            rows_sum_to_one: true,
            recording: None,
            mask_ceilings: Vec::new(),
        };
        Ok(Self { maps, shape: [layers, heads, queries, keys], anomalies: MapAnomalies::default() })
    }

    /// The range of the next layer among all the numbers, or `None` after the last layer.
    pub fn next_range(&self) -> Option<Range<usize>> {
        let layer = self.maps.layers.len();
        let size = self.shape[1..].iter().product::<usize>();
        (layer < self.shape[0]).then_some(layer * size..(layer + 1) * size)
    }

    /// Adds the next layer. −∞ marks a masked cell, and is the only number allowed that is not finite.
    pub fn push(&mut self, numbers: Vec<f32>) -> Result<()> {
        let layer = self.maps.layers.len();
        let [_, heads, queries, keys] = self.shape;
        let is_invalid = |&value: &f32| value.is_nan() || value == f32::INFINITY;
        // The fast check for any non-finite number spares most layers the slower search.
        if let Some(at) = first_non_finite(&numbers).and_then(|_| numbers.iter().position(is_invalid)) {
            return Err(error!(
                Input,
                "error-map-not-finite",
                index = layer * numbers.len() + at,
                layer = layer,
                head = at / keys / queries,
                query = at / keys % queries
            ));
        }
        let tensor = Tensor::new([heads, queries, keys], numbers);
        let ceiling = mask_ceiling(tensor.data());
        self.anomalies.count(&tensor, ceiling);
        self.maps.mask_ceilings.push(ceiling);
        self.maps.layers.push(Rc::new(tensor));
        Ok(())
    }

    /// Builds a recording's maps from the `[queries, keys]` `weights` of each of its heads. The layers of which it
    /// has no head share one tensor, so memory grows with what was recorded and not with the model.
    pub fn recorded(mut self, recording: Recording, weights: &[Vec<f32>]) -> Result<GivenMaps> {
        let [layers, heads, queries, keys] = self.shape;
        let size = queries * keys;
        let mut missing_layer = None;
        for layer in 0..layers {
            let mut recorded_heads = recording.heads.iter().zip(weights).filter(|(id, _)| id.layer == layer).peekable();
            if recorded_heads.peek().is_none() {
                let all_masked = || Rc::new(Tensor::new([heads, queries, keys], vec![f32::NAN; heads * size]));
                self.maps.layers.push(missing_layer.get_or_insert_with(all_masked).clone());
                self.maps.mask_ceilings.push(None);
                continue;
            }
            let mut numbers = vec![f32::NEG_INFINITY; heads * size];
            for (id, weights) in recorded_heads {
                numbers[id.head * size..][..size].copy_from_slice(weights);
            }
            self.push(numbers)?;
        }
        Ok(GivenMaps { recording: Some(recording), rows_sum_to_one: self.anomalies.rows_sum_to_one(), ..self.maps })
    }

    /// The maps, with a warning for each anomaly that their description does not already have.
    pub fn finish(mut self) -> GivenMaps {
        let known = &mut self.maps.description.warnings;
        let mut new = self.anomalies.warnings(&self.maps.layers[0]);
        new.retain(|warning| !known.contains(warning));
        known.extend(new);
        self.maps.rows_sum_to_one = self.anomalies.rows_sum_to_one();
        self.maps
    }
}
