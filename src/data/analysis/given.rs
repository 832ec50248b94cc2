//! Attention maps that a page gives: an `AttentionMap`, or JSON of `tokens` and `attention`.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::anomalies::{MapAnomalies, mask_ceiling};
use super::nested::NestedArray;
use crate::base::decode::parse_json;
use crate::base::error::Result;
use crate::base::labels::label_vocabulary_tokens;
use crate::base::tensor::{Tensor, element_count, first_non_finite};
use crate::data::patch_grid::PatchGrid;
use crate::data::reading::MAX_FILE_BYTES;
use crate::data::token::{Token, TokenKind};
use crate::{ensure, error};

/// As many as a file of float32 can hold, so that every saved run opens.
pub const MAX_NUMBERS: usize = MAX_FILE_BYTES as usize / 4;
/// Each is drawn as a thumbnail.
pub const MAX_HEADS: usize = 4_096;
/// Each has a label.
const MAX_TOKENS: usize = 65_536;
const MAX_AXES: usize = 5;

/// All but the numbers.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MapsDescription {
    /// For both axes.
    pub tokens: Option<Vec<String>>,
    pub query_tokens: Option<Vec<String>>,
    pub key_tokens: Option<Vec<String>>,
    /// Cells past the diagonal are masked.
    pub causal: bool,
    /// Where the maps came from.
    pub about: String,
    /// If the keys are an image's tokens.
    pub grid: Option<PatchGrid>,
    pub warnings: Vec<String>,
    /// Only an exported page has these: what a tokenizer said of each query and key, and how the figure grouped them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tokenization: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub merge_words: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hide_special: bool,
}

const TOKEN_KINDS: [(char, TokenKind); 4] =
    [('t', TokenKind::Text), ('u', TokenKind::Unknown), ('m', TokenKind::Mask), ('s', TokenKind::Special)];

/// A token's kind and id, and the word that it begins, if any: `t464 The`. As text, it adds no parser to the viewer.
pub fn describe_token(token: &Token) -> String {
    let kind = TOKEN_KINDS.iter().find(|(_, kind)| *kind == token.kind).map_or('t', |&(letter, _)| letter);
    let word = token.word.as_ref().map(|word| format!(" {word}")).unwrap_or_default();
    format!("{kind}{}{word}", token.id)
}

/// The reverse of `describe_token`.
pub fn described_token(label: &str, description: &str) -> Option<Token> {
    let (rest, kind) =
        TOKEN_KINDS.iter().find_map(|&(letter, kind)| Some((description.strip_prefix(letter)?, kind)))?;
    let (id, word) = rest.split_once(' ').map_or((rest, None), |(id, word)| (id, Some(word.to_owned())));
    Some(Token { id: id.parse().ok()?, label: label.to_owned(), kind, word })
}

pub struct GivenMaps {
    /// Each `[heads, queries, keys]`.
    pub layers: Vec<Rc<Tensor>>,
    pub description: MapsDescription,
    /// The description's, or numbers.
    pub queries: Vec<String>,
    pub keys: Vec<String>,
}

/// `[layers, heads, queries, keys]`. Missing axes are the first ones, and a fifth is a batch of one.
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
    /// The names of the fields that `from_json` reads, in lower case.
    pub const FIELDS: [&str; 13] = [
        "type",
        "attention",
        "attentions",
        "data",
        "shape",
        "tokens",
        "querytokens",
        "keytokens",
        "causal",
        "about",
        "grid",
        "batch",
        "warnings",
    ];

    /// `numbers` gives part of the `length` that there are, so that a refusal copies none of them.
    pub fn new(
        shape: &[usize],
        length: usize,
        numbers: impl Fn(Range<usize>) -> Vec<f32>,
        description: MapsDescription,
    ) -> Result<Self> {
        let mut filling = GivenMapsBuilder::new(shape, length, description)?;
        while let Some(range) = filling.next_range() {
            filling.push(numbers(range))?;
        }
        Ok(filling.finish())
    }

    pub fn from_json(file: &str, bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Numbers {
            #[serde(alias = "attentions", alias = "data")]
            attention: NestedArray,
            shape: Option<Vec<usize>>,
        }
        let Numbers { attention, shape } = parse_json(file, bytes)?;
        let (nesting, numbers) = attention.into_parts();
        let shape = shape.unwrap_or(nesting);
        Self::new(&shape, numbers.len(), |range| numbers[range].to_vec(), parse_json(file, bytes)?)
    }

    /// What `from_json` reads back.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Flat<'a> {
            #[serde(flatten)]
            description: &'a MapsDescription,
            shape: [usize; 4],
            data: Vec<f32>,
        }
        // JSON has no infinity, so a masked cell is written as the least finite number.
        let finite = |&value: &f32| if value.is_finite() { value } else { f32::MIN };
        let data = self.layers.iter().flat_map(|layer| layer.data()).map(finite).collect();
        serde_json::to_string(&Flat { description: &self.description, shape: self.shape(), data })
            .expect("maps serialise")
    }

    /// For drawing: each masked cell becomes NaN, as in a `Map`.
    pub fn with_masks_marked(mut self) -> Self {
        for layer in &mut self.layers {
            if let Some(ceiling) = mask_ceiling(layer.data()) {
                *layer = Rc::new(layer.map(|value| if value <= ceiling { f32::NAN } else { value }));
            }
        }
        self
    }

    pub fn shape(&self) -> [usize; 4] {
        [self.layers.len(), self.layers[0].rows(), self.queries.len(), self.keys.len()]
    }
}

/// Maps that are taken in a layer at a time, so that a page can pause between layers.
pub struct GivenMapsBuilder {
    maps: GivenMaps,
    shape: [usize; 4],
    oddities: MapAnomalies,
}

impl GivenMapsBuilder {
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

        let labels = |own: &Option<Vec<String>>, name: &str, count: usize| match own
            .as_ref()
            .or(description.tokens.as_ref())
        {
            None => Ok((0..count).map(|index| index.to_string()).collect()),
            Some(tokens) if tokens.len() == count => Ok(label_vocabulary_tokens(tokens)),
            Some(tokens) => Err(error!(Input, "error-token-count", tokens = tokens.len(), count = count, name = name)),
        };
        let query_labels = labels(&description.query_tokens, "queryTokens", queries)?;
        let key_labels = labels(&description.key_tokens, "keyTokens", keys)?;
        description.grid.take_if(|grid| !grid.fits(keys));
        let maps = GivenMaps { layers: Vec::new(), queries: query_labels, keys: key_labels, description };
        Ok(Self { maps, shape: [layers, heads, queries, keys], oddities: MapAnomalies::default() })
    }

    /// Where the next layer lies among all the numbers.
    pub fn next_range(&self) -> Option<Range<usize>> {
        let layer = self.maps.layers.len();
        let size = self.shape[1..].iter().product::<usize>();
        (layer < self.shape[0]).then_some(layer * size..(layer + 1) * size)
    }

    /// −∞ marks a masked cell, and is the only number allowed that is not finite.
    pub fn push(&mut self, numbers: Vec<f32>) -> Result<()> {
        let layer = self.maps.layers.len();
        let [_, heads, queries, keys] = self.shape;
        let is_invalid = |&value: &f32| value.is_nan() || value == f32::INFINITY;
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
        self.oddities.count(&tensor);
        self.maps.layers.push(Rc::new(tensor));
        Ok(())
    }

    pub fn finish(mut self) -> GivenMaps {
        let known = &mut self.maps.description.warnings;
        let mut new = self.oddities.warnings(&self.maps.layers[0]);
        new.retain(|warning| !known.contains(warning));
        known.extend(new);
        self.maps
    }
}
