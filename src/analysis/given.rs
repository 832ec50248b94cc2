//! Attention maps that a page gives: an `AttentionMap`, or JSON of `tokens` and `attention`.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::nested::Nested;
use crate::decode::parse_json;
use crate::error::Result;
use crate::facts::Grid;
use crate::markup::{code_point, is_formatting};
use crate::reading::MAX_FILE_BYTES;
use crate::tensor::{Tensor, element_count, first_non_finite};
use crate::{ensure, error, t};

/// As many as a file of float32 can hold, so that every saved run opens.
pub const MAX_NUMBERS: usize = MAX_FILE_BYTES as usize / 4;
/// Each is drawn as a thumbnail.
const MAX_HEADS: usize = 4_096;
/// Each has a label.
const MAX_TOKENS: usize = 65_536;
const MAX_AXES: usize = 5;
/// Half-precision weights, or four decimals of them, miss a sum of 1 by less than this.
const SUM_TOLERANCE: f32 = 0.01;

/// All but the numbers.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Description {
    /// For both axes.
    pub tokens: Option<Vec<String>>,
    pub query_tokens: Option<Vec<String>>,
    pub key_tokens: Option<Vec<String>>,
    /// Cells past the diagonal are masked.
    pub causal: bool,
    /// Where the maps came from.
    pub about: String,
    /// If the keys are an image's tokens.
    pub grid: Option<Grid>,
    pub warnings: Vec<String>,
}

pub struct Maps {
    /// Each `[heads, queries, keys]`.
    pub layers: Vec<Rc<Tensor>>,
    pub description: Description,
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

impl Maps {
    /// `numbers` gives part of the `length` that there are, so that a refusal copies none of them.
    pub fn new(
        shape: &[usize],
        length: usize,
        numbers: impl Fn(Range<usize>) -> Vec<f32>,
        description: Description,
    ) -> Result<Self> {
        let mut filling = Filling::new(shape, length, description)?;
        while let Some(range) = filling.next_range() {
            filling.push(numbers(range))?;
        }
        Ok(filling.finish())
    }

    pub fn from_json(file: &str, bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Numbers {
            #[serde(alias = "attentions", alias = "data")]
            attention: Nested,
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
            description: &'a Description,
            shape: [usize; 4],
            data: Vec<f32>,
        }
        let data = self.layers.iter().flat_map(|layer| layer.data()).copied().collect();
        serde_json::to_string(&Flat { description: &self.description, shape: self.shape(), data })
            .expect("maps serialise")
    }

    pub fn shape(&self) -> [usize; 4] {
        [self.layers.len(), self.layers[0].rows(), self.queries.len(), self.keys.len()]
    }
}

/// Maps that are taken in a layer at a time, so that a page can pause between layers.
pub struct Filling {
    maps: Maps,
    shape: [usize; 4],
    oddities: Oddities,
}

impl Filling {
    pub fn new(shape: &[usize], length: usize, mut description: Description) -> Result<Self> {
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
            Some(tokens) if tokens.len() == count => Ok(tokens.iter().map(|token| visible(token)).collect()),
            Some(tokens) => Err(error!(Input, "error-token-count", tokens = tokens.len(), count = count, name = name)),
        };
        let (query_labels, key_labels) = (
            labels(&description.query_tokens, "queryTokens", queries)?,
            labels(&description.key_tokens, "keyTokens", keys)?,
        );
        description.grid.take_if(|grid| !grid.fits(keys));
        let maps = Maps { layers: Vec::new(), queries: query_labels, keys: key_labels, description };
        Ok(Self { maps, shape: [layers, heads, queries, keys], oddities: Oddities::default() })
    }

    /// Where the next layer lies among all the numbers.
    pub fn next_range(&self) -> Option<Range<usize>> {
        let (layer, size) = (self.maps.layers.len(), self.shape[1..].iter().product::<usize>());
        (layer < self.shape[0]).then_some(layer * size..(layer + 1) * size)
    }

    pub fn push(&mut self, numbers: Vec<f32>) -> Result<()> {
        let (layer, [_, heads, queries, keys]) = (self.maps.layers.len(), self.shape);
        if let Some(at) = first_non_finite(&numbers) {
            let (index, head, query) = (layer * numbers.len() + at, at / keys / queries, at / keys % queries);
            return Err(error!(
                Input,
                "error-map-not-finite",
                index = index,
                layer = layer,
                head = head,
                query = query
            ));
        }
        numbers.chunks_exact(keys).for_each(|row| self.oddities.count(row));
        self.maps.layers.push(Rc::new(Tensor::new([heads, queries, keys], numbers)));
        Ok(())
    }

    pub fn finish(mut self) -> Maps {
        let (Oddities { rows, negative, empty, off, farthest }, keys) = (self.oddities, self.shape[3]);
        let first = self.maps.layers[0].slice(0);
        let is_transposed =
            || (0..keys).all(|key| (first[key..].iter().step_by(keys).sum::<f32>() - 1.0).abs() < SUM_TOLERANCE);
        let warnings = [
            negative.then(|| t!("warning-negative")),
            (empty > 0).then(|| t!("warning-empty-rows", count = empty, rows = rows)),
            (off > 0 && !negative)
                .then(|| t!("warning-sums", count = off, rows = rows, sum = format!("{:.3}", 1.0 + farthest))),
            (off > 0 && is_transposed()).then(|| t!("warning-transposed")),
        ];
        let known = &mut self.maps.description.warnings;
        let new: Vec<_> = warnings.into_iter().flatten().filter(|warning| !known.contains(warning)).collect();
        known.extend(new);
        self.maps
    }
}

/// The ways in which rows differ from a softmax's.
#[derive(Clone, Copy, Default)]
struct Oddities {
    rows: usize,
    negative: bool,
    empty: usize,
    off: usize,
    /// The sum that is farthest from 1, less 1.
    farthest: f32,
}

impl Oddities {
    fn count(&mut self, row: &[f32]) {
        let (sum, is_negative) =
            row.iter().fold((0.0, false), |(sum, any), &weight| (sum + weight, any | (weight < 0.0)));
        (self.rows, self.negative) = (self.rows + 1, self.negative || is_negative);
        if sum == 0.0 && !is_negative {
            self.empty += 1;
        } else if (sum - 1.0_f32).abs() > SUM_TOLERANCE {
            self.off += 1;
            self.farthest = if (sum - 1.0).abs() > self.farthest.abs() { sum - 1.0 } else { self.farthest };
        }
    }
}

/// With a picture for each control character, and for a token that is only spaces.
fn visible(token: &str) -> String {
    let picture = |letter: char| match letter {
        ' ' if token.trim().is_empty() => '␣'.into(),
        '\0'..' ' => char::from_u32(0x2400 + u32::from(letter)).unwrap_or(letter).into(),
        _ if is_formatting(letter) => code_point(letter),
        _ => letter.into(),
    };
    token.chars().map(picture).collect()
}
