//! Chooses the arrays that hold a file's maps, and stacks them so that they can be indexed as one array.

use std::collections::BTreeMap;

use serde_json::json;

use super::FileReader;
use super::arrays::{ArrayBundle, NamedArray, normalise, numbers_in, stem};
use super::choices::{alternative, group_name, join_names};
use super::tokens::is_about_tokens;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::analysis::given::MAX_HEADS;
use crate::data::model_info::AttentionKind;
use crate::data::reading::Switch;
use crate::{ensure, error, t};

/// Arrays whose names differ only in their numbers, such as `layer_0` and `layer_1`, seen as one array.
pub struct ArrayStack<'a> {
    /// The sizes of the axes that the names make: none, `[layers]` or `[layers, heads]`.
    outer: Vec<usize>,
    /// The shape of each array, with the largest number of heads that any has.
    inner: Vec<usize>,
    /// Row-major over `outer`. A layer or a head that the file lacks is `None`.
    slots: Vec<Option<&'a NamedArray>>,
    /// Whether the numbers in the names count heads, and not layers.
    pub is_of_heads: bool,
}

impl ArrayStack<'_> {
    pub fn shape(&self) -> Vec<usize> {
        [&self.outer[..], &self.inner].concat()
    }

    pub fn has_named_axes(&self) -> bool {
        !self.outer.is_empty()
    }

    /// The `[queries, keys]` at this row-major index among all the maps, or `None` if its layer lacks that head.
    pub fn map(&self, index: usize) -> Option<&[f32]> {
        let (leading, sides) = self.inner.split_at(self.inner.len() - 2);
        let maps_per_array: usize = leading.iter().product();
        let array = self.slots[index / maps_per_array]?;
        let max_heads = leading.last().copied().unwrap_or(1);
        let own_heads = array.shape[..leading.len()].last().copied().unwrap_or(1);
        let head = Some(index % max_heads).filter(|&head| head < own_heads)?;
        let index_in_array = index % maps_per_array / max_heads * own_heads + head;
        let size = sides[0] * sides[1];
        Some(&array.numbers()[index_in_array * size..][..size])
    }
}

/// The kind of attention that an array's name suggests.
fn kind_of(stem: &str) -> AttentionKind {
    match stem {
        _ if stem.contains("cross") || stem.contains("encdec") => AttentionKind::Cross,
        // BART and Marian call their cross-attention `decoder.layers.0.encoder_attn`.
        _ if stem.contains("decoder") && stem.contains("encoderatt") => AttentionKind::Cross,
        _ if stem.contains("decoder") => AttentionKind::Decoder,
        _ => AttentionKind::SelfAttention,
    }
}

fn says_attention(stem: &str) -> bool {
    (stem.contains("att") && !stem.contains("mask")) || ["self", "decoder", "cross", "data"].contains(&stem)
}

/// The numbers in an array's name, with the layer first, even in a name such as `head_3_layer_0`.
fn name_numbers(array: &NamedArray) -> Vec<usize> {
    let name = normalise(&array.name);
    let mut numbers = numbers_in(&array.name);
    let before_number = name.split(|letter: char| letter.is_ascii_digit()).next().unwrap_or_default();
    if before_number.ends_with("head") {
        numbers.reverse();
    }
    numbers
}

/// An array's shape with 0 for the number of heads, which may differ from layer to layer.
fn shape_ignoring_heads(array: &NamedArray) -> Vec<usize> {
    let mut shape = array.shape.clone();
    if let [.., heads, _, _] = &mut shape[..] {
        *heads = 0;
    }
    shape
}

impl FileReader<'_> {
    /// The kinds of attention that the file has, with the chosen one first.
    fn choose_kind(&self, groups: &BTreeMap<String, Vec<&NamedArray>>) -> Result<Vec<AttentionKind>> {
        let is_present = |&kind: &AttentionKind| groups.keys().any(|stem| kind_of(stem) == kind);
        let mut kinds: Vec<AttentionKind> =
            [AttentionKind::SelfAttention, AttentionKind::Decoder, AttentionKind::Cross]
                .into_iter()
                .filter(is_present)
                .collect();
        if let Some(kind) = self.options.kind {
            let index = kinds.iter().position(|known| *known == kind).ok_or_else(|| {
                error!(Input, "error-no-such-kind", file = self.file, kind = json!(kind).as_str().unwrap_or_default())
            })?;
            kinds[..=index].rotate_right(1);
        }
        Ok(kinds)
    }

    /// Chooses the arrays of one stack, and orders them by the numbers in their names.
    fn choose_arrays<'a>(&mut self, bundle: &'a ArrayBundle) -> Result<Vec<&'a NamedArray>> {
        let mut groups: BTreeMap<String, Vec<&NamedArray>> = BTreeMap::new();
        let could_be_maps =
            |array: &&NamedArray| array.shape.len() >= 2 && array.is_numeric() && !is_about_tokens(array);
        for array in bundle.arrays.iter().filter(could_be_maps) {
            groups.entry(stem(&array.name)).or_default().push(array);
        }
        let all = || join_names(bundle.arrays.iter().map(NamedArray::name_and_shape));
        ensure!(!groups.is_empty(), Input, "error-no-maps", file = self.file, arrays = all());
        self.reading.kinds = self.choose_kind(&groups)?;
        let kind = self.reading.kinds[0];
        // The other kinds' maps can be switched to, so they do not count as left out.
        let of_other_kinds = groups.iter().filter(|(stem, _)| kind_of(stem) != kind && says_attention(stem));
        for array in of_other_kinds.flat_map(|(_, arrays)| arrays) {
            array.mark_used();
        }

        let mut candidates: Vec<Vec<&NamedArray>> = Vec::new();
        for (_, mut arrays) in groups.into_iter().filter(|(stem, _)| kind_of(stem) == kind) {
            arrays.sort_by_cached_key(|array| name_numbers(array));
            // `numpy.savez` numbers the arrays that it is given without names, so one stem may hold unrelated ones.
            let is_mixed = arrays.iter().any(|array| shape_ignoring_heads(array) != shape_ignoring_heads(arrays[0]));
            if is_mixed {
                candidates.extend(arrays.into_iter().map(|array| vec![array]));
            } else {
                candidates.push(arrays);
            }
        }
        if candidates.len() == 1 && self.options.requested(Switch::Array).is_none() {
            return Ok(candidates.remove(0));
        }

        let is_likely = |&index: &usize| says_attention(&stem(&candidates[index][0].name));
        let likely: Vec<usize> = (0..candidates.len()).filter(is_likely).collect();
        let options = candidates.iter().map(|arrays| alternative(&arrays[0].name, excerpt(&group_name(arrays))));
        let taken = self.choose(Switch::Array, options.collect(), likely.first().copied().unwrap_or(0))?;
        if likely.len() != 1 && self.options.requested(Switch::Array).is_none() {
            // The choice is cleared, so that picking any of the options counts as a change.
            for choice in self.reading.choices.iter_mut().filter(|choice| choice.name == Switch::Array) {
                choice.value.clear();
            }
            let arrays = join_names(candidates.iter().map(|arrays| group_name(arrays)));
            return Err(error!(Input, "error-which-maps", file = self.file, arrays = arrays));
        }
        Ok(candidates.swap_remove(taken))
    }

    pub(super) fn stack_arrays<'a>(&mut self, bundle: &'a ArrayBundle) -> Result<ArrayStack<'a>> {
        let arrays = self.choose_arrays(bundle)?;
        for array in &arrays {
            array.mark_used();
        }
        let first = arrays[0];
        let last = arrays[arrays.len() - 1];
        let inner = arrays.iter().map(|array| array.shape.clone()).max().unwrap_or_default();
        let first_numbers = name_numbers(first);
        let is_named_layer = !first_numbers.is_empty() && !first.name.starts_with("arr_") && first.shape.len() < 5;
        if arrays.len() == 1 && !is_named_layer {
            return Ok(ArrayStack { outer: Vec::new(), inner, slots: vec![Some(first)], is_of_heads: false });
        }

        // Leading numbers that all names share, such as the 2 in `gpt2_layer_0`, are neither a layer nor a head.
        let is_shared =
            |&index: &usize| arrays.iter().all(|array| name_numbers(array).get(index) == first_numbers.get(index));
        let name = normalise(&first.name);
        let names_layer_and_head = name.contains("head") && first_numbers.len() > 1;
        let spare_numbers = first_numbers.len().saturating_sub(1 + usize::from(names_layer_and_head));
        let skipped = (0..spare_numbers).take_while(is_shared).count();
        let layer_of = |array: &NamedArray| name_numbers(array).get(skipped).copied().unwrap_or(0);
        let head_of = |array: &NamedArray| name_numbers(array).get(skipped + 1).copied();

        let mut layers: Vec<&[&NamedArray]> = arrays.chunk_by(|a, b| layer_of(a) == layer_of(b)).collect();
        let is_numbered_from_zero = layers.iter().enumerate().all(|(index, layer)| layer_of(layer[0]) == index);
        let mut heads = layers.iter().flat_map(|layer| layer.iter().enumerate());
        if let Some((head, array)) = heads.find(|&(head, array)| head_of(array).is_some_and(|named| named != head)) {
            self.note(t!("note-head-renumbered", name = excerpt(&array.name), head = head));
        }
        if bundle.metadata.contains_key("attentionatlas") && layer_of(last) < MAX_HEADS {
            // A saved run leaves out the layers that gave no weights, and the others keep their numbers.
            let saved = std::mem::replace(&mut layers, vec![&[]; layer_of(last) + 1]);
            for layer in saved {
                layers[layer_of(layer[0])] = layer;
            }
        } else if !is_numbered_from_zero {
            self.note(t!("note-renumbered", first = excerpt(&first.name), last = excerpt(&last.name)));
        }

        let heads = layers.iter().map(|layer| layer.len()).max().unwrap_or(1);
        let count = layers.len() * heads;
        ensure!(count <= MAX_HEADS, Limit, "error-too-many-heads", count = count, most = MAX_HEADS);
        let slots = layers.iter().flat_map(|layer| (0..heads).map(|head| layer.get(head).copied())).collect();
        let outer = if heads > 1 { vec![layers.len(), heads] } else { vec![layers.len()] };
        let is_of_heads = name.contains("head") && !names_layer_and_head && !name.contains("layer");
        Ok(ArrayStack { outer, inner, slots, is_of_heads })
    }
}
