//! Makes attention maps of a file's arrays: decides which axis is which.

use std::ops::Range;

use serde_json::json;

use super::FileReader;
use super::arrays::ArrayBundle;
use super::stack::ArrayStack;
use super::tokens::{MapSelection, TokenAxis, stated_batch};
use crate::base::decode::parse_json_text;
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::base::strings::excerpt;
use crate::base::tensor::element_count;
use crate::data::analysis::given::{GivenMaps, MapsDescription};
use crate::data::model_info::AttentionKind;
use crate::data::patch_grid::PatchGrid;
use crate::{ensure, error};

/// The possible meanings of the leading axes, those before queries and keys, with the likeliest first.
fn possible_axes(sizes: &[usize], stack: &ArrayStack) -> &'static [&'static str] {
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

/// One leading axis. One that the file lacks has size 1.
#[derive(Clone, Copy)]
struct LeadingAxis {
    size: usize,
    /// How many maps lie between one of its indices and the next.
    stride: usize,
}

/// Finds the axis called `name` in an order such as `layers-batch-heads`, whose sizes are `sizes`.
fn leading_axis(order: &str, name: &str, sizes: &[usize]) -> LeadingAxis {
    match order.split('-').position(|axis| axis == name) {
        Some(axis) => LeadingAxis { size: sizes[axis], stride: sizes[axis + 1..].iter().product() },
        None => LeadingAxis { size: 1, stride: 0 },
    }
}

impl FileReader<'_> {
    /// Records the possible orders of the leading axes in the reading, with the chosen one first.
    fn choose_axes(&mut self, bundle: &ArrayBundle, stack: &ArrayStack, sizes: &[usize]) -> Result<()> {
        let mut axes: Vec<String> = possible_axes(sizes, stack).iter().map(|&axes| axes.to_owned()).collect();
        if let Some(batch) = stated_batch(bundle) {
            axes.stable_sort_by_key(|order| leading_axis(order, "batch", sizes).size != batch);
        }
        self.reading.axes.clone_from(&axes);
        if let Some(asked) = &self.options.axes {
            let unknown = || error!(Input, "error-no-such-axes", asked = excerpt(asked), axes = axes.join(", "));
            let index = axes.iter().position(|known| known == asked).ok_or_else(unknown)?;
            self.reading.axes[..=index].rotate_right(1);
        }
        Ok(())
    }

    pub(super) fn read_maps(&mut self, bundle: &ArrayBundle) -> Result<GivenMaps> {
        let stack = self.stack_arrays(bundle)?;
        let shape = stack.shape();
        let (sizes, &[queries, keys]) = shape.split_last_chunk().expect("maps have two axes");
        let is_valid = !possible_axes(sizes, &stack).is_empty() && element_count(&shape).is_some_and(|count| count > 0);
        ensure!(is_valid, Input, "error-map-axes", shape = excerpt(&format!("{shape:?}")));
        self.choose_axes(bundle, &stack, sizes)?;
        let [layers, batch, heads] =
            ["layers", "batch", "heads"].map(|name| leading_axis(&self.reading.axes[0], name, sizes));
        let maps = self.read_batch(batch.size, |reader, item| {
            let selection = MapSelection { item, batch: batch.size, queries, keys };
            reader.read_item(bundle, &stack, [layers, batch, heads], selection).map(Some)
        })?;
        Ok(maps.expect("every item of an array has maps"))
    }

    fn read_item(
        &mut self,
        bundle: &ArrayBundle,
        stack: &ArrayStack,
        [layers, batch, heads]: [LeadingAxis; 3],
        selection: MapSelection,
    ) -> Result<GivenMaps> {
        let MapSelection { item, queries, keys, .. } = selection;
        let [query_axis, key_axis] = self.token_axes(bundle, selection)?;

        let rows = query_axis.kept.as_ref().map_or(queries, Vec::len);
        let columns = key_axis.kept.as_ref().map_or(keys, Vec::len);
        let size = rows * columns;
        // This copies whole maps of the result, which is `[layers, heads, rows, columns]`.
        let numbers = |range: Range<usize>| {
            let mut numbers = Vec::with_capacity(range.len());
            for index in range.start / size..range.end / size {
                let layer = index / heads.size;
                let head = index % heads.size;
                match stack.map(layer * layers.stride + item * batch.stride + head * heads.stride) {
                    Some(map) => append_kept(&mut numbers, map, keys, &query_axis, &key_axis),
                    // A head that the file lacks is wholly masked.
                    None => numbers.resize(numbers.len() + size, f32::NEG_INFINITY),
                }
            }
            numbers
        };
        let description = MapsDescription {
            query_tokens: query_axis.tokens.clone(),
            key_tokens: key_axis.tokens.clone(),
            ..description(bundle, self.reading.kinds[0])?
        };
        GivenMaps::new(&[layers.size, heads.size, rows, columns], layers.size * heads.size * size, numbers, description)
    }
}

/// Appends a map of `width` columns to `numbers`, without the rows and columns that are padding.
fn append_kept(numbers: &mut Vec<f32>, map: &[f32], width: usize, queries: &TokenAxis, keys: &TokenAxis) {
    let mut append_row = |row: &[f32]| match &keys.kept {
        Some(kept) => numbers.extend(kept.iter().map(|&key| row[key])),
        None => numbers.extend_from_slice(row),
    };
    match &queries.kept {
        Some(kept) => kept.iter().for_each(|&query| append_row(&map[query * width..][..width])),
        None => map.chunks_exact(width).for_each(append_row),
    }
}

/// What the file says about its maps, other than their tokens.
fn description(bundle: &ArrayBundle, kind: AttentionKind) -> Result<MapsDescription> {
    let stated =
        |name: &str| bundle.metadata.get(name).cloned().or_else(|| bundle.find_and_mark(&[name])?.texts().pop());
    // A saved run lists the kinds of attention that are causal. Other files say true or false.
    let causal_kinds = bundle.find_and_mark(&["causal"]).map(|kinds| kinds.texts()).unwrap_or_default();
    let grid = stated("grid").and_then(|grid| serde_json::from_str::<PatchGrid>(&grid).ok());
    // A safetensors file has the list as a text in its metadata.
    let listed = bundle.find_and_mark(&["slidingwindows"]).map(|sizes| format!("[{}]", sizes.texts().join(",")));
    let windows = bundle.metadata.get("slidingwindows").cloned().or(listed);
    let windows = windows.map(|sizes| parse_json_text("slidingWindows", &sizes)).transpose()?;
    Ok(MapsDescription {
        sliding_windows: windows.filter(|_| kind == AttentionKind::SelfAttention).unwrap_or_default(),
        causal: causal_kinds.iter().any(|name| json!(name) == json!(kind))
            || stated("causal").is_some_and(|causal| causal.eq_ignore_ascii_case("true")),
        about: stated("about").map(|about| excerpt(&about)).unwrap_or_default(),
        grid: if kind == AttentionKind::Decoder { None } else { grid },
        ..MapsDescription::default()
    })
}
