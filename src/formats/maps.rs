//! Makes attention maps of a file's arrays: says which axis is which, and takes one item of a batch.

use std::ops::Range;

use serde_json::json;

use super::Reader;
use super::arrays::Bundle;
use super::stack::Stack;
use super::tokens::{Axis, Selected, stated_batch};
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::base::strings::excerpt;
use crate::base::tensor::element_count;
use crate::data::analysis::given::{GivenMaps, MapsDescription};
use crate::data::model_info::AttentionKind;
use crate::data::patch_grid::PatchGrid;
use crate::{ensure, error};

/// What the axes before queries and keys may be, the likeliest first.
fn possible_axes(sizes: &[usize], stack: &Stack) -> &'static [&'static str] {
    match (sizes, stack.has_named_axes()) {
        ([], _) => &[""],
        ([_], true) if stack.is_of_heads => &["heads", "layers", "batch"],
        ([_], true) => &["layers", "heads", "batch"],
        ([_], false) => &["heads", "layers", "batch"],
        ([_, _], _) => &["layers-heads", "batch-heads", "layers-batch"],
        ([1, _, _], false) => &["batch-layers-heads", "layers-batch-heads"],
        ([_, _, _], _) => &["layers-batch-heads", "batch-layers-heads"],
        _ => &[],
    }
}

/// An axis's size, and how many maps lie between its steps.
#[derive(Clone, Copy)]
struct Stride {
    size: usize,
    step: usize,
}

fn stride(axes: &str, name: &str, sizes: &[usize]) -> Stride {
    let axis = axes.split('-').position(|axis| axis == name);
    axis.map_or(Stride { size: 1, step: 0 }, |axis| Stride {
        size: sizes[axis],
        step: sizes[axis + 1..].iter().product(),
    })
}

impl Reader<'_> {
    /// Records them in the reading, with the chosen order first.
    fn choose_axes(&mut self, bundle: &Bundle, stack: &Stack, sizes: &[usize]) -> Result<()> {
        let mut axes: Vec<String> = possible_axes(sizes, stack).iter().map(|&axes| axes.to_owned()).collect();
        if let Some(batch) = stated_batch(bundle) {
            axes.stable_sort_by_key(|axes| stride(axes, "batch", sizes).size != batch);
        }
        self.reading.axes.clone_from(&axes);
        if let Some(asked) = &self.options.axes {
            let place = axes.iter().position(|known| known == asked);
            let place = place
                .ok_or_else(|| error!(Input, "error-no-such-axes", asked = excerpt(asked), axes = axes.join(", ")))?;
            self.reading.axes[..=place].rotate_right(1);
        }
        Ok(())
    }

    /// Records the batch's size in the reading.
    pub(super) fn choose_item(&mut self, batch: usize) -> Result<usize> {
        self.reading.batch = batch;
        let item = self.options.batch_item.unwrap_or(0);
        ensure!(item < batch, Input, "error-no-such-item", item = item, last = batch - 1);
        Ok(item)
    }

    pub(super) fn maps_in(&mut self, bundle: &Bundle) -> Result<GivenMaps> {
        let stack = self.stack(bundle)?;
        let shape = stack.shape();
        let (sizes, &[queries, keys]) = shape.split_last_chunk().expect("maps have two axes");
        let is_valid = !possible_axes(sizes, &stack).is_empty() && element_count(&shape).is_some_and(|count| count > 0);
        ensure!(is_valid, Input, "error-map-axes", shape = excerpt(&format!("{shape:?}")));
        self.choose_axes(bundle, &stack, sizes)?;
        let [layers, batch, heads] =
            ["layers", "batch", "heads"].map(|name| stride(&self.reading.axes[0], name, sizes));
        let item = self.choose_item(batch.size)?;
        let [query_axis, key_axis] = self.axes_of(bundle, Selected { item, batch: batch.size, queries, keys })?;

        let rows = query_axis.kept.as_ref().map_or(queries, Vec::len);
        let columns = key_axis.kept.as_ref().map_or(keys, Vec::len);
        let size = rows * columns;
        let numbers = |range: Range<usize>| {
            let mut numbers = Vec::with_capacity(range.len());
            for index in range.start / size..range.end / size {
                match stack.map(index / heads.size * layers.step + item * batch.step + index % heads.size * heads.step)
                {
                    Some(map) => append_kept(&mut numbers, map, keys, &query_axis, &key_axis),
                    None => numbers.resize(numbers.len() + size, f32::NEG_INFINITY),
                }
            }
            numbers
        };
        let description = MapsDescription {
            query_tokens: query_axis.tokens.clone(),
            key_tokens: key_axis.tokens.clone(),
            ..description(bundle, self.reading.kinds[0])
        };
        GivenMaps::new(&[layers.size, heads.size, rows, columns], layers.size * heads.size * size, numbers, description)
    }
}

/// Copies a map of `width` columns, less its padding.
fn append_kept(numbers: &mut Vec<f32>, map: &[f32], width: usize, queries: &Axis, keys: &Axis) {
    let mut append_row = |row: &[f32]| match &keys.kept {
        Some(kept) => numbers.extend(kept.iter().map(|&key| row[key])),
        None => numbers.extend_from_slice(row),
    };
    match &queries.kept {
        Some(kept) => kept.iter().for_each(|&query| append_row(&map[query * width..][..width])),
        None => map.chunks_exact(width).for_each(append_row),
    }
}

/// All but the tokens.
fn description(bundle: &Bundle, kind: AttentionKind) -> MapsDescription {
    let said = |name: &str| bundle.metadata.get(name).cloned().or_else(|| bundle.take(&[name])?.texts().pop());
    let causal_kinds = bundle.take(&["causal"]).map(|kinds| kinds.texts()).unwrap_or_default();
    let grid = said("grid").and_then(|grid| serde_json::from_str::<PatchGrid>(&grid).ok());
    MapsDescription {
        causal: causal_kinds.iter().any(|name| json!(name) == json!(kind))
            || said("causal").is_some_and(|causal| causal.eq_ignore_ascii_case("true")),
        about: said("about").map(|about| excerpt(&about)).unwrap_or_default(),
        grid: grid.filter(|_| kind != AttentionKind::Decoder),
        ..MapsDescription::default()
    }
}
