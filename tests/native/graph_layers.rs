//! Graph layers against PyTorch Geometric and a plain f64 definition.

use std::collections::BTreeSet;

use attention_atlas::base::error::Code;
use attention_atlas::base::tensor::Tensor;
use attention_atlas::data::graph::{Edges, HeadMerge};
use attention_atlas::ml::attention::graph::{EdgeWeighting, GraphAttention, GraphLayer, NodeFeatures, Projection};
use attention_atlas::ml::backend::cpu::Cpu;
use fastrand::Rng;

use crate::support::{Reference, assert_close, assert_near, assert_refused, backends, block_on, random_tensor};

/// From PyTorch Geometric's `edge_index: [2, edges]` to pairs of source and target.
fn edge_pairs(index: &Tensor) -> Vec<[u32; 2]> {
    index.slice(0).iter().zip(index.slice(1)).map(|(&source, &target)| [source as u32, target as u32]).collect()
}

/// The layer that a reference file describes, with the weights under PyTorch Geometric's names.
fn layer_of(name: &str, reference: &Reference) -> GraphLayer {
    let get = |name: &str| reference.get(name).unwrap();
    let projection =
        |name| Projection { weight: get(&format!("{name}.weight")), bias: reference.get(&format!("{name}.bias")) };
    let rows =
        |names: &[&str]| Tensor::new([names.len(), 12], names.iter().flat_map(|name| get(name).into_data()).collect());
    let (heads, value, weighting) = match name.split('-').next().unwrap() {
        "gat" => (3, projection("lin"), EdgeWeighting::Gat(rows(&["att_dst", "att_src"]))),
        "gatv2" => {
            (3, projection("lin_l"), EdgeWeighting::Gatv2 { query: projection("lin_r"), attention: rows(&["att"]) })
        }
        _ => (1, projection("lin"), EdgeWeighting::Gcn),
    };
    let merge = if name.contains("mean") { HeadMerge::Average } else { HeadMerge::Concatenate };
    GraphLayer { heads, value, weighting, merge, bias: Some(get("bias")) }
}

#[test]
fn layers_match_pytorch_geometric() {
    for backend in backends() {
        for kind in ["gat-concat", "gat-mean", "gatv2-concat", "gatv2-mean", "gcn"] {
            for graph in ["karate", "directed"] {
                let name = format!("{kind}-{graph}");
                let reference = Reference::read(&format!("operators/{name}.safetensors"));
                let [x, index, output, weights, weights_index] =
                    ["x", "edge_index", "output", "weights", "weights_edge_index"]
                        .map(|name| reference.get(name).unwrap());
                let edges = Edges::with_self_loops(x.rows(), edge_pairs(&index));
                let x = NodeFeatures::Dense(backend.upload_tensor(&x));
                let activations = layer_of(&name, &reference).forward(&*backend, &edges, &x);

                let what = format!("{:?} {name}", backend.kind());
                assert_near(&block_on(backend.download(&activations.output)).unwrap(), output.data(), &what);
                let found = block_on(backend.download_tensor(&activations.weights)).unwrap();
                assert_eq!(found.rows(), weights.rows());
                for (row, [source, target]) in edge_pairs(&weights_index).into_iter().enumerate() {
                    let edge = edges.find(source as usize, target as usize).unwrap();
                    assert_close(found.slice(edge), weights.slice(row), 1e-5, &what);
                }
            }
        }
    }
}

fn random_layer(rng: &mut Rng, nodes: usize, edges: Vec<[u32; 2]>) -> GraphAttention {
    let feature_count = rng.usize(1..9);
    let heads = rng.usize(1..4);
    let d_head = rng.usize(1..10);
    let [features, weight, att_source, att_target] =
        [[nodes, feature_count], [heads * d_head, feature_count], [heads, d_head], [heads, d_head]]
            .map(|shape| random_tensor(rng, &shape, 1.5));
    GraphAttention { features, edges, weight, att_source, att_target }
}

/// A GAT layer's output, computed directly in f64.
fn definition(layer: &GraphAttention) -> Vec<f64> {
    let nodes = layer.features.rows();
    let heads = layer.att_source.rows();
    let d_head = layer.att_source.columns();
    let z = |node: usize, column: usize| -> f64 {
        layer
            .features
            .slice(node)
            .iter()
            .zip(layer.weight.slice(column))
            .map(|(&x, &w)| f64::from(x) * f64::from(w))
            .sum()
    };
    let mut neighbours: Vec<_> = (0..nodes).map(|node| BTreeSet::from([node])).collect();
    for &[source, target] in &layer.edges {
        neighbours[target as usize].insert(source as usize);
    }
    let mut output = Vec::new();
    for (node, neighbours) in neighbours.iter().enumerate() {
        for head in 0..heads {
            let term = |a: &Tensor, node| {
                (0..d_head)
                    .map(|dimension| f64::from(a.slice(head)[dimension]) * z(node, head * d_head + dimension))
                    .sum::<f64>()
            };
            let sums =
                neighbours.iter().map(|&neighbour| term(&layer.att_target, node) + term(&layer.att_source, neighbour));
            let exponentials: Vec<f64> = sums.map(|sum| sum.max(0.2 * sum).exp()).collect();
            let weighted_sum = |dimension| {
                neighbours
                    .iter()
                    .zip(&exponentials)
                    .map(|(&neighbour, exponential)| exponential * z(neighbour, head * d_head + dimension))
                    .sum::<f64>()
            };
            output.extend((0..d_head).map(|dimension| weighted_sum(dimension) / exponentials.iter().sum::<f64>()));
        }
    }
    output
}

#[test]
fn gat_holds_with_isolated_nodes_duplicates_loops_and_a_hub() {
    for backend in backends() {
        let rng = &mut Rng::with_seed(1);
        for case in 0..25 {
            let nodes = if case == 0 { 3000 } else { rng.usize(1..40) };
            let edges = match case {
                0 => (0..3000).map(|node| [node, 7]).collect(),
                _ => (0..rng.usize(0..3 * nodes)).map(|_| [rng.u32(..nodes as u32), rng.u32(..nodes as u32)]).collect(),
            };
            let layer = random_layer(rng, nodes, edges);
            let expected = definition(&layer);
            let output = block_on(layer.run(&*backend)).unwrap().output;
            assert_near(output.data(), &expected, &format!("{:?} case {case}", backend.kind()));
        }
    }
}

#[test]
fn a_graph_too_large_for_a_matrix_runs_on_its_edges() {
    const NODES: usize = 200_000;
    for backend in backends() {
        let one = || Tensor::new([1, 1], vec![1.0]);
        let features = Tensor::from_fn(NODES, 1, |node, _| (node % 7) as f32);
        let edges = (1..NODES as u32).map(|node| [node - 1, node]).collect();
        let layer = GraphAttention { features, edges, weight: one(), att_source: one(), att_target: one() };
        let expected = definition(&layer);
        let output = block_on(layer.run(&*backend)).unwrap().output;
        assert_near(output.data(), &expected, "a long path");
    }
}

#[test]
fn an_edge_to_no_node_is_refused() {
    let layer = random_layer(&mut Rng::with_seed(2), 3, vec![[0, 3]]);
    assert_refused(block_on(layer.run(&Cpu)), Code::Input, &["node 3", "3 nodes"]);
}
