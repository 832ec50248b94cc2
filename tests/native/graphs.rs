//! The built-in graphs, the graphs that a page gives, and a reader's edits to them.

use std::collections::BTreeSet;

use attention_atlas::base::error::{Code, Result};
use attention_atlas::base::random::Random;
use attention_atlas::data::graph::samples::{GraphShape, generate, karate};
use attention_atlas::data::graph::{GivenGraph, Graph, GraphEdit, GraphEdits, Node, Split};
use serde_json::{Value, json};

use crate::support::{Reference, assert_refused};

#[test]
fn the_karate_club_is_networkx_s() {
    let index = Reference::read("operators/gcn-karate.safetensors").get("weights_edge_index").unwrap();
    let expected: BTreeSet<_> =
        index.slice(0).iter().zip(index.slice(1)).map(|(&a, &b)| [a as u32, b as u32]).collect();
    assert_eq!(karate().edges().ends().iter().copied().collect::<BTreeSet<_>>(), expected);
}

#[test]
fn the_random_numbers_are_splitmix64_s() {
    // The first output for this seed, from Vigna's reference code.
    assert_eq!(Random::seeded(1_234_567).uniform(), (6_457_827_717_110_365_317_u64 >> 11) as f64 / 2_f64.powi(53));
}

#[test]
fn generated_graphs_have_the_size_asked_for_or_every_pair() {
    for shape in [GraphShape::Communities, GraphShape::Hubs] {
        let cases = [(1, 5, 0), (2, 5, 1), (7, 100, 21), (316, 50_000, 49_770), (3000, 11_000, 11_000)];
        for (nodes, asked, links) in cases {
            let graph = generate(shape, nodes, asked, 1).unwrap();
            assert_eq!((graph.nodes.len(), graph.edges().len()), (nodes, 2 * links + nodes));
            assert!(!graph.labelled(Split::Train).is_empty());
        }
    }
    assert_eq!(
        generate(GraphShape::Grid, 6, 0, 1).unwrap().links,
        [[0, 1], [1, 2], [3, 4], [4, 5], [0, 3], [1, 4], [2, 5]]
    );
    assert_refused(generate(GraphShape::Hubs, usize::MAX, 1, 1), Code::Limit, &["10000 nodes"]);
    assert_refused(generate(GraphShape::Hubs, 10, 50_001, 1), Code::Limit, &["50001", "50000"]);
    assert_refused(generate(GraphShape::Grid, 0, 1, 1), Code::Input, &["no nodes"]);
}

fn given(value: Value) -> Result<Graph> {
    GivenGraph::from_json("graph.json", value.to_string().as_bytes()).map(|given| given.to_graph(false))
}

#[test]
fn edits_apply_in_order_and_survive_a_link() {
    let path = given(json!({ "nodes": ["a", "b", "c"], "edges": [[0, 1], [1, 2]] })).unwrap();
    let moves = [GraphEdit::Move(2, [9.0, 9.0]), GraphEdit::Move(2, [-0.5, 0.125])];
    let edits = GraphEdits::default()
        .followed_by(&[GraphEdit::Add([1.0, 2.0]), GraphEdit::Link(3, 2), GraphEdit::Link(2, 1), GraphEdit::Remove(0)])
        .followed_by(&moves);
    assert_eq!(edits.to_string(), "a1000_2000.l3_2.l2_1.r0.m2_-500_125");
    assert_eq!(edits.to_string().parse(), Ok(edits.clone()));

    let named = |made: usize| Node { name: made.to_string(), ..Node::default() };
    let graph = edits.apply_to_graph(&path, named).unwrap();
    assert_eq!(
        (graph.nodes.iter().map(|node| &*node.name).collect::<Vec<_>>(), graph.links),
        (vec!["b", "c", "3"], vec![[2, 1]])
    );
    assert_eq!(edits.apply_to_positions(&[[0.0; 2], [1.0; 2], [2.0; 2]]), [[1.0; 2], [2.0; 2], [-0.5, 0.125]]);

    assert!(["x1", "l1", "r-1", "é", "l1_2..r1"].iter().all(|text| text.parse::<GraphEdits>().is_err()));
    assert_refused("l0_3".parse::<GraphEdits>().unwrap().apply_to_graph(&path, named), Code::Input, &["node 3"]);
    assert_refused("r0.r0.r0".parse::<GraphEdits>().unwrap().apply_to_graph(&path, named), Code::Input, &["no nodes"]);
}

#[test]
fn a_given_graph_is_tidied_or_refused_by_name() {
    let with = |field: &str, value: Value| {
        let mut graph = json!({ "nodes": ["a", "b"], "edges": [[1, 0], [0, 1], [1, 1]] });
        graph[field] = value;
        given(graph)
    };
    assert_eq!(with("directed", json!(null)).unwrap().links, [[0, 1]]);
    assert_eq!(with("directed", json!(true)).unwrap().links, [[0, 1], [1, 0]]);
    assert_eq!(with("labels", json!([-1, 1])).unwrap().labelled(Split::Train), [(1, 1)]);
    assert_eq!(with("edges", json!([[1.0, 0.0]])).unwrap().links, [[0, 1]]);
    assert_refused(with("edges", json!([[0.5, 1]])), Code::Input, &["0.5"]);
    assert_refused(with("edges", json!([[0, 2]])), Code::Input, &["edges", "node 2"]);
    assert_refused(with("labels", json!([0])), Code::Input, &["1 labels for 2 nodes"]);
    assert_refused(with("labels", json!([0, 64])), Code::Limit, &["64"]);
    assert_refused(with("split", json!({ "train": [5] })), Code::Input, &["split", "node 5"]);
    assert_refused(with("features", json!({ "shape": [1, 2], "data": [1, 2] })), Code::Input, &["features", "[2, 2]"]);
}
