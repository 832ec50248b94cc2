//! Finds the arrays that hold a weight for each edge and head, such as a GAT layer's `alpha`.

use std::collections::BTreeMap;

use super::FileReader;
use super::arrays::{ArrayBundle, NamedArray, are_indices, find_preferred, numbers_in, stem};
use super::choices::alternative;
use super::edge_arrays::{EdgeArrays, NODE_ARRAY_NAMES};
use super::edge_records::{EdgeField, SURE_WEIGHT_NAMES};
use super::graph_builder::GraphBuilder;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::graph::MAX_EDGE_HEADS;
use crate::data::reading::Switch;
use crate::{ensure, error, t};

/// One layer's weights: `[edges, heads]`, or its transpose.
struct LayerWeights<'a> {
    numbers: &'a [f32],
    heads: usize,
    edge_stride: usize,
    head_stride: usize,
}

impl LayerWeights<'_> {
    fn weight(&self, edge: usize, head: usize) -> f32 {
        self.numbers[edge * self.edge_stride + head * self.head_stride]
    }
}

/// The layers of weights that an array holds, if its shape fits this many edges: `[edges]`, `[edges, heads]`, DGL's
/// `[edges, heads, 1]`, `[heads, edges]` or `[layers, edges, heads]`.
fn layers_in(array: &NamedArray, edges: usize) -> Option<Vec<LayerWeights<'_>>> {
    let numbers = Some(array.numbers()).filter(|numbers| !numbers.is_empty())?;
    let by_edge = |numbers, heads| LayerWeights { numbers, heads, edge_stride: heads, head_stride: 1 };
    match array.shape[..] {
        [count] if count == edges => Some(vec![by_edge(numbers, 1)]),
        [count, heads] | [count, heads, 1] if count == edges => Some(vec![by_edge(numbers, heads)]),
        [heads, count] if count == edges => {
            Some(vec![LayerWeights { numbers, heads, edge_stride: 1, head_stride: edges }])
        }
        [_, count, heads] if count == edges => {
            Some(numbers.chunks_exact(edges * heads).map(|layer| by_edge(layer, heads)).collect())
        }
        _ => None,
    }
}

/// Describes a group of arrays as a candidate for the weight. An array with several numbers for each edge may as well
/// be features or a layer's parameters, so it can be the guess only if its name says attention or weights.
fn weight_candidate(group: &[&NamedArray]) -> EdgeField {
    let first = group[0];
    let stem = stem(&first.name);
    let says_attention = stem != "edgeattr" && ["alpha", "attn", "attention"].iter().any(|word| stem.contains(word));
    let label = match group {
        [first, .., last] => format!("{} … {}", first.name, last.name),
        _ => first.name.clone(),
    };
    let is_likely = first.shape.len() == 1 || says_attention || SURE_WEIGHT_NAMES.contains(&&*stem);
    EdgeField {
        option: alternative(&first.name, excerpt(&label)),
        number_count: usize::from(is_likely),
        has_fractions: !are_indices(first.numbers()),
        ..EdgeField::named(&first.name)
    }
}

impl FileReader<'_> {
    /// The arrays of the chosen weights, one for each layer. They have the same name but for its numbers.
    fn weight_arrays<'a>(&mut self, bundle: &'a ArrayBundle, edges: usize) -> Result<Vec<&'a NamedArray>> {
        let mut groups: BTreeMap<String, Vec<&NamedArray>> = BTreeMap::new();
        let mut misfits = Vec::new();
        let unused = || bundle.arrays.iter().filter(|array| !array.is_used.get());
        // `alpha_1` belongs to `edge_index_1`, so if that index was not chosen, its weights are left out with it.
        let other_indices = unused().filter(|array| stem(&array.name) == "edgeindex");
        let other_layers: Vec<_> =
            other_indices.map(|index| numbers_in(&index.name)).filter(|numbers| !numbers.is_empty()).collect();
        for array in unused().filter(|array| !other_layers.contains(&numbers_in(&array.name))) {
            let stem = stem(&array.name);
            let is_other_data = NODE_ARRAY_NAMES.contains(&&*stem) || stem.ends_with("mask") || stem == "edgeindex";
            if !is_other_data && layers_in(array, edges).is_some() {
                groups.entry(stem).or_default().push(array);
            } else {
                misfits.push((stem, array));
            }
        }
        let mut groups: Vec<Vec<&NamedArray>> = groups.into_values().collect();
        for group in &mut groups {
            group.sort_by_cached_key(|array| numbers_in(&array.name));
        }
        let fields: Vec<EdgeField> = groups.iter().map(|group| weight_candidate(group)).collect();
        let taken = self.choose_weight_quietly(&fields, None)?;

        // An array that is surely the weights but has the wrong shape is an error, and not a graph without weights.
        let misfit = find_preferred(SURE_WEIGHT_NAMES, misfits.iter().map(|(stem, array)| (&**stem, *array)));
        let is_sure = |taken: usize| SURE_WEIGHT_NAMES.contains(&&*stem(&fields[taken].name));
        let is_settled = self.options.requested(Switch::Weight).is_some() || taken.is_some_and(is_sure);
        if let Some(array) = misfit
            && !is_settled
            && !array.numbers().is_empty()
        {
            let shape = excerpt(&format!("{:?}", array.shape));
            for choice in self.reading.choices.iter_mut().filter(|choice| choice.name == Switch::Weight) {
                choice.value.clone_from(&array.name);
                choice.options.insert(0, alternative(&array.name, excerpt(&array.name_and_shape())));
            }
            return Err(error!(Input, "error-edge-weights", shape = shape, edges = edges, most = MAX_EDGE_HEADS));
        }
        Ok(taken.map(|taken| groups.swap_remove(taken)).unwrap_or_default())
    }

    /// Adds the edges to the graph, each with its weight in every head of every layer.
    pub(super) fn add_edge_arrays(
        &mut self,
        builder: &mut GraphBuilder,
        edges: &EdgeArrays,
        bundle: &ArrayBundle,
    ) -> Result<()> {
        let count = edges.ends.len();
        let layers: Vec<LayerWeights> = match &edges.inline_weights {
            Some(numbers) => vec![LayerWeights { numbers, heads: 1, edge_stride: 1, head_stride: 1 }],
            None => {
                let arrays = self.weight_arrays(bundle, count)?;
                if arrays.len() > 1 && numbers_in(&arrays[0].name) != [0] {
                    let last = excerpt(&arrays[arrays.len() - 1].name);
                    self.note(t!("note-renumbered", first = excerpt(&arrays[0].name), last = last));
                }
                arrays.into_iter().flat_map(|array| layers_in(array.mark_used(), count)).flatten().collect()
            }
        };
        let heads: usize = layers.iter().map(|layer| layer.heads).sum();
        ensure!(heads <= MAX_EDGE_HEADS, Limit, "error-too-many-edge-heads", count = heads, most = MAX_EDGE_HEADS);
        builder.layer_heads = Some(layers.iter().map(|layer| layer.heads).collect());
        for (edge, [source, target]) in edges.ends.iter().enumerate() {
            let weights = layers.iter().flat_map(|layer| (0..layer.heads).map(move |head| layer.weight(edge, head)));
            builder.add_edge(source, target, &weights.collect::<Vec<_>>())?;
        }
        Ok(())
    }
}
