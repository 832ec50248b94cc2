//! Chooses the arrays that hold a file's maps, and lines them up as one array.

use std::collections::BTreeMap;

use serde_json::json;

use super::Reader;
use super::arrays::{Array, Bundle, numbers_in, plain, stem};
use super::choices::{alternative, group_name, listed};
use super::tokens::is_about_tokens;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::analysis::given::MAX_HEADS;
use crate::data::model_info::AttentionKind;
use crate::data::reading::Switch;
use crate::{ensure, error, t};

/// Arrays whose names differ only in their numbers, such as `layer_0` and `layer_1`.
pub struct Stack<'a> {
    /// The axes that the names make: none, one for the layers, or the layers and the heads.
    outer: Vec<usize>,
    /// The shape of each array, with as many heads as the fullest has.
    inner: Vec<usize>,
    /// Row-major over `outer`. A layer or a head that the file lacks is `None`.
    slots: Vec<Option<&'a Array>>,
    /// The names count heads, and not layers.
    pub is_of_heads: bool,
}

impl Stack<'_> {
    pub fn shape(&self) -> Vec<usize> {
        [&self.outer[..], &self.inner].concat()
    }

    pub fn has_named_axes(&self) -> bool {
        !self.outer.is_empty()
    }

    /// The `[queries, keys]` at this row-major place among all the maps, unless its layer lacks that head.
    pub fn map(&self, index: usize) -> Option<&[f32]> {
        let (leading, sides) = self.inner.split_at(self.inner.len() - 2);
        let in_each: usize = leading.iter().product();
        let array = self.slots[index / in_each]?;
        let heads = leading.last().copied().unwrap_or(1);
        let own_heads = array.shape[..leading.len()].last().copied().unwrap_or(1);
        let head = Some(index % heads).filter(|&head| head < own_heads)?;
        let size = sides[0] * sides[1];
        Some(&array.numbers()[(index % in_each / heads * own_heads + head) * size..][..size])
    }
}

fn kind_of(stem: &str) -> AttentionKind {
    match stem {
        _ if stem.contains("cross") || stem.contains("encdec") => AttentionKind::Cross,
        // BART's and Marian's `decoder.layers.0.encoder_attn`.
        _ if stem.contains("decoder") && stem.contains("encoderatt") => AttentionKind::Cross,
        _ if stem.contains("decoder") => AttentionKind::Decoder,
        _ => AttentionKind::SelfAttention,
    }
}

fn says_attention(stem: &str) -> bool {
    (stem.contains("att") && !stem.contains("mask")) || ["self", "decoder", "cross", "data"].contains(&stem)
}

/// The layer first, also in a name such as `head_3_layer_0`.
fn position(array: &Array) -> Vec<usize> {
    let name = plain(&array.name);
    let mut numbers = numbers_in(&array.name);
    let before_number = name.split(|letter: char| letter.is_ascii_digit()).next().unwrap_or_default();
    if before_number.ends_with("head") {
        numbers.reverse();
    }
    numbers
}

/// With 0 for the heads, which may differ from layer to layer.
fn shape_but_heads(array: &Array) -> Vec<usize> {
    let mut shape = array.shape.clone();
    shape.iter_mut().rev().skip(2).take(1).for_each(|heads| *heads = 0);
    shape
}

impl Reader<'_> {
    /// The kinds that the file has, with the chosen one first.
    fn choose_kind(&self, groups: &BTreeMap<String, Vec<&Array>>) -> Result<Vec<AttentionKind>> {
        let is_present = |&kind: &AttentionKind| groups.keys().any(|stem| kind_of(stem) == kind);
        let mut kinds: Vec<AttentionKind> =
            [AttentionKind::SelfAttention, AttentionKind::Decoder, AttentionKind::Cross]
                .into_iter()
                .filter(is_present)
                .collect();
        if let Some(kind) = self.options.kind {
            let place = kinds.iter().position(|known| *known == kind).ok_or_else(|| {
                error!(Input, "error-no-such-kind", file = self.file, kind = json!(kind).as_str().unwrap_or_default())
            })?;
            kinds[..=place].rotate_right(1);
        }
        Ok(kinds)
    }

    /// The arrays of one stack, in natural order.
    fn choose_arrays<'a>(&mut self, bundle: &'a Bundle) -> Result<Vec<&'a Array>> {
        let mut groups: BTreeMap<String, Vec<&Array>> = BTreeMap::new();
        let could_be_maps = |array: &&Array| array.shape.len() >= 2 && array.is_numeric() && !is_about_tokens(array);
        for array in bundle.arrays.iter().filter(could_be_maps) {
            groups.entry(stem(&array.name)).or_default().push(array);
        }
        let all = || listed(bundle.arrays.iter().map(Array::described));
        ensure!(!groups.is_empty(), Input, "error-no-maps", file = self.file, arrays = all());
        self.reading.kinds = self.choose_kind(&groups)?;
        let kind = self.reading.kinds[0];
        // The other kinds' maps are a switch away, so they are not left out.
        let of_other_kinds = groups.iter().filter(|(stem, _)| kind_of(stem) != kind && says_attention(stem));
        of_other_kinds.flat_map(|(_, arrays)| arrays).for_each(|array| array.is_used.set(true));

        let mut groups: Vec<_> = groups.into_iter().filter(|(stem, _)| kind_of(stem) == kind).collect();
        groups.iter_mut().for_each(|(_, arrays)| arrays.sort_by_cached_key(|array| position(array)));
        // `numpy.savez` numbers the arrays that it is given without names, whatever they hold.
        let is_mixed =
            |arrays: &[&Array]| arrays.iter().any(|array| shape_but_heads(array) != shape_but_heads(arrays[0]));
        let mut candidates: Vec<Vec<&Array>> = Vec::new();
        for (_, arrays) in groups {
            if is_mixed(&arrays) {
                candidates.extend(arrays.into_iter().map(|array| vec![array]));
            } else {
                candidates.push(arrays);
            }
        }
        if candidates.len() == 1 && self.options.asked(Switch::Array).is_none() {
            return Ok(candidates.remove(0));
        }

        let is_likely = |place: &usize| says_attention(&stem(&candidates[*place][0].name));
        let likely: Vec<usize> = (0..candidates.len()).filter(is_likely).collect();
        let options = candidates.iter().map(|arrays| alternative(&arrays[0].name, excerpt(&group_name(arrays))));
        let taken = self.choose(Switch::Array, options.collect(), likely.first().copied().unwrap_or(0))?;
        if likely.len() != 1 && self.options.asked(Switch::Array).is_none() {
            // Nothing was taken, so that any of the options is a change.
            self.reading
                .choices
                .iter_mut()
                .filter(|choice| choice.name == Switch::Array)
                .for_each(|choice| choice.value.clear());
            let arrays = listed(candidates.iter().map(|arrays| group_name(arrays)));
            return Err(error!(Input, "error-which-maps", file = self.file, arrays = arrays));
        }
        Ok(candidates.swap_remove(taken))
    }

    pub(super) fn stack<'a>(&mut self, bundle: &'a Bundle) -> Result<Stack<'a>> {
        let arrays = self.choose_arrays(bundle)?;
        arrays.iter().for_each(|array| array.is_used.set(true));
        let first = arrays[0];
        let last = arrays[arrays.len() - 1];
        let inner = arrays.iter().map(|array| array.shape.clone()).max().unwrap_or_default();
        let layer_of = |array: &Array| position(array).first().copied();
        let is_named_layer = layer_of(first).is_some() && !first.name.starts_with("arr_") && first.shape.len() < 5;
        if arrays.len() == 1 && !is_named_layer {
            return Ok(Stack { outer: Vec::new(), inner, slots: vec![Some(first)], is_of_heads: false });
        }

        // In a name such as `gpt2_layer_0`, the first number is the same throughout.
        let is_shared =
            |place: &usize| arrays.iter().all(|array| position(array).get(*place) == position(first).get(*place));
        let name = plain(&first.name);
        let names_both = name.contains("head") && position(first).len() > 1;
        let skipped =
            (0..position(first).len().saturating_sub(1 + usize::from(names_both))).take_while(is_shared).count();
        let layer_of = |array: &Array| position(array).get(skipped).copied().unwrap_or(0);
        let mut layers: Vec<&[&Array]> = arrays.chunk_by(|a, b| layer_of(a) == layer_of(b)).collect();
        let is_numbered_from_zero = layers.iter().enumerate().all(|(place, layer)| layer_of(layer[0]) == place);
        let head_of = |array: &Array| position(array).get(skipped + 1).copied();
        let mut places = layers.iter().flat_map(|layer| layer.iter().enumerate());
        if let Some((head, array)) = places.find(|&(head, array)| head_of(array).is_some_and(|own| own != head)) {
            self.note(t!("note-head-renumbered", name = excerpt(&array.name), head = head));
        }
        if bundle.metadata.contains_key("attentionatlas") && layer_of(last) < MAX_HEADS {
            // A saved run leaves out the layers that gave no weights, and the others keep their numbers.
            let saved = std::mem::replace(&mut layers, vec![&[]; layer_of(last) + 1]);
            saved.into_iter().for_each(|layer| layers[layer_of(layer[0])] = layer);
        } else if !is_numbered_from_zero {
            self.note(t!("note-renumbered", first = excerpt(&first.name), last = excerpt(&last.name)));
        }
        let heads = layers.iter().map(|layer| layer.len()).max().unwrap_or(1);
        let count = layers.len() * heads;
        ensure!(count <= MAX_HEADS, Limit, "error-too-many-heads", count = count, most = MAX_HEADS);
        let slots = layers.iter().flat_map(|layer| (0..heads).map(|head| layer.get(head).copied())).collect();
        let outer = if heads > 1 { vec![layers.len(), heads] } else { vec![layers.len()] };
        Ok(Stack { outer, inner, slots, is_of_heads: name.contains("head") && !names_both && !name.contains("layer") })
    }
}
