//! Runs a whole layer's top-k attention as message passing on a graph.
//!
//! The model computes it with `scores`, `keep_top_k`, `softmax` and `weighted_sum`. Here a sort picks the edges, and
//! `edge_scores`, `edge_softmax` and `edge_sum` do the rest. The two sides share the layer's Q, K and V, and its W_O.

use super::EdgeListLayer;
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::base::tensor::{Tensor, swap_outer_axes};
use crate::data::graph::Edges;
use crate::data::model_info::AttentionKind::SelfAttention;
use crate::data::site::Site;
use crate::experiments::Agreement;
use crate::ml::backend::Heads;
use crate::ml::backend::graph::{EdgeList, EdgeScoring};
use crate::ml::inference::Run;

/// `run` has the rule top-`k` in this layer.
pub async fn run_on_edge_list(run: &Run, layer: usize, k: usize) -> Result<EdgeListLayer> {
    let read = async |site| run.activation(site, SelfAttention, layer).await;
    let scores = read(Site::Scores).await?; // [heads, tokens, tokens]
    let heads = scores.rows();
    let tokens = scores.columns();
    let by_matrices = read(Site::AttnOut).await?;

    // Each head keeps its own edges, so the layer is one graph with a node for each head and token.
    let backend = &**run.model().store().backend();
    let as_nodes = |x: Tensor| -> Heads {
        let by_head = (0..heads).flat_map(|head| x.slice(head / (heads / x.rows()))).copied().collect();
        backend.upload(heads * tokens, x.columns(), by_head).split_heads(1)
    };
    let queries = as_nodes(read(Site::Q).await?);
    let keys = as_nodes(read(Site::K).await?);
    let values = as_nodes(read(Site::V).await?);
    let scoring = EdgeScoring::Dot(run.score_scale(layer)?);

    let compare = async |edges: &[[u32; 2]]| -> Result<Agreement> {
        let edge_list = EdgeList::upload(backend, &Edges::new(heads * tokens, edges.iter().copied()));
        let weights = backend.edge_softmax(&edge_list, &backend.edge_scores(&edge_list, &queries, &keys, scoring));
        let z = backend.download(&backend.edge_sum(&edge_list, &weights, &values)).await?; // [heads, tokens, d_head]
        let z = Tensor::new([tokens, heads * values.d_head], swap_outer_axes(&z, [heads, tokens, values.d_head]));
        let by_edges = run.with_z(layer, &z).activation(Site::AttnOut, SelfAttention, layer).await?;
        Ok(Agreement::between(by_matrices.data(), by_edges.data()))
    };
    let edges = strongest_edges(&scores, k);
    // The last edge is the strongest into the last token of the last head.
    let without_last = &edges[..edges.len() - 1];
    Ok(EdgeListLayer {
        edges: edges.len(),
        agreement: compare(&edges).await?,
        agreement_with_cut: compare(without_last).await?,
    })
}

/// The `[key, query]` nodes of each query's `k` highest scores, weakest first. A masked score is −∞.
fn strongest_edges(scores: &Tensor, k: usize) -> Vec<[u32; 2]> {
    let tokens = scores.columns();
    let mut edges = Vec::new();
    for (query_node, row) in scores.data().chunks_exact(tokens).enumerate() {
        let first_node_of_head = query_node - query_node % tokens;
        let mut keys: Vec<usize> = (0..tokens).filter(|&key| row[key].is_finite()).collect();
        keys.stable_sort_by(|&a, &b| row[a].total_cmp(&row[b]));
        let lowest_kept = row[keys[keys.len().saturating_sub(k)]];
        let kept = keys.into_iter().filter(|&key| row[key] >= lowest_kept);
        edges.extend(kept.map(|key| [(first_node_of_head + key) as u32, query_node as u32]));
    }
    edges
}
