//! Known maps and graphs, saved in each of the ways that NumPy, pandas, networkx and SciPy do, must come back whole.

use std::collections::BTreeSet;

use attention_atlas::data::analysis::given::GivenMaps;
use attention_atlas::data::graph::GivenGraph;
use attention_atlas::data::reading::{DataKind, ReadOptions};
use attention_atlas::formats::{Content, read_with_outcome};
use base64::Engine;
use serde_json::{Value, json};

use crate::files::{input, maps_with};
use crate::support::maps_to_json;

/// These graphs could also be a map of scores. They open as one, with a warning and a way to read them as a graph.
const AMBIGUOUS: [&str; 2] =
    ["trees: adjacency with its columns in another order", "numbered: adjacency with its columns in another order"];

fn maps_match(maps: &GivenMaps, entry: &Value) -> bool {
    let expected: Vec<Vec<Option<f32>>> = serde_json::from_value(entry["values"].clone()).unwrap();
    let is_close = |(found, expected): (&f32, Option<f32>)| match expected {
        Some(expected) => (found - expected).abs() < 1e-6,
        None => *found == f32::NEG_INFINITY,
    };
    let tokens = json!([maps.description.query_tokens, maps.description.key_tokens]);
    maps.shape() == [1, 1, expected.len(), expected[0].len()]
        && maps.layers[0].data().iter().zip(expected.concat()).all(is_close)
        && tokens == json!([entry["queryTokens"], entry["keyTokens"]])
}

fn graph_matches(graph: &GivenGraph, entry: &Value) -> bool {
    let is_directed = entry["directed"] == true;
    let in_words = |mut ends: [&str; 2], weight: Option<f32>| {
        if !is_directed {
            ends.sort_unstable();
        }
        format!("{ends:?} {weight:?}")
    };
    let found = graph.edges.iter().enumerate().map(|(index, ends)| {
        in_words(ends.map(|end| &*graph.nodes[end as usize]), graph.weights.as_ref().map(|weights| weights.data[index]))
    });
    let listed: Vec<(String, String, Option<f32>)> = serde_json::from_value(entry["edges"].clone()).unwrap();
    let expected = listed.iter().map(|(source, target, weight)| in_words([source, target], *weight));
    let nodes: BTreeSet<&String> = listed.iter().flat_map(|(source, target, _)| [source, target]).collect();
    found.collect::<BTreeSet<_>>() == expected.collect()
        && graph.nodes.len() == nodes.len()
        && graph.directed.is_none_or(|said| said == is_directed)
}

#[test]
fn a_known_map_or_graph_comes_back_whole_however_it_was_saved() {
    let entries: Vec<Value> = serde_json::from_slice(&input("habits.json")).unwrap();
    assert!(entries.len() > 300);
    let mut misread = Vec::new();
    for entry in &entries {
        let name = entry["name"].as_str().unwrap();
        let bytes = match entry["text"].as_str() {
            Some(text) => text.as_bytes().to_vec(),
            None => base64::engine::general_purpose::STANDARD.decode(entry["base64"].as_str().unwrap()).unwrap(),
        };
        let data_kind = if entry["edges"].is_null() { DataKind::Map } else { DataKind::Graph };
        let is_ambiguous = AMBIGUOUS.contains(&name);
        if is_ambiguous {
            let (guessed, reading) = maps_with(bytes.clone(), ReadOptions::default());
            assert!(!guessed.description.warnings.is_empty() && reading.other == Some(data_kind), "{name}");
        }
        // An element asks for its own form, whereas the site leaves the form to be guessed.
        let data_kinds = if is_ambiguous { vec![Some(data_kind)] } else { vec![None, Some(data_kind)] };
        for data_kind in data_kinds {
            let options = ReadOptions { data_kind, ..ReadOptions::default() };
            let found = match read_with_outcome("file", bytes.clone(), &options).content {
                Ok(Content::Maps(maps)) if entry["edges"].is_null() && maps_match(&maps, entry) => continue,
                Ok(Content::Graph(graph)) if !entry["edges"].is_null() && graph_matches(&graph, entry) => continue,
                Ok(Content::Maps(maps)) => maps_to_json(&maps),
                Ok(Content::Graph(graph)) => json!(graph).to_string(),
                Err(error) => error.to_string(),
            };
            misread.push(format!("{name}, as {data_kind:?}: {found:.300}"));
            break;
        }
    }
    assert!(misread.is_empty(), "{}", misread.join("\n"));
}
