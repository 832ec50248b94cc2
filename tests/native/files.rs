//! Users' files: the right result for each, however it was saved, and no panic on a damaged one.

use std::io::Write;

use attention_atlas::base::error::{Code, Error, Result};
use attention_atlas::data::analysis::given::GivenMaps;
use attention_atlas::data::graph::GivenGraph;
use attention_atlas::data::model_info::AttentionKind;
use attention_atlas::data::reading::{DataKind, ReadOptions, Reading};
use attention_atlas::formats::{Content, read};
use fastrand::Rng;
use regex::RegexBuilder;
use serde_json::{Value, json};

use crate::support::{assert_close, assert_refused, project};

/// The bytes of a file in `tests/inputs`.
pub fn input(file: &str) -> Vec<u8> {
    std::fs::read(project("tests/inputs").join(file)).unwrap()
}

/// The entries of both `expected.json` files, other than the images.
fn entries() -> Vec<Value> {
    let listed = |folder: &'static str| {
        let all: Vec<Value> = serde_json::from_slice(&input(&format!("{folder}expected.json"))).unwrap();
        all.into_iter().map(move |mut entry| {
            entry["file"] = format!("{folder}{}", entry["file"].as_str().unwrap()).into();
            entry
        })
    };
    listed("").chain(listed("reported/")).filter(|entry| entry["type"] != "image").collect()
}

pub fn open(bytes: impl Into<Vec<u8>>) -> Result<(Content, Reading)> {
    read("file", bytes.into(), &ReadOptions::default())
}

#[track_caller]
pub fn maps_with(bytes: impl Into<Vec<u8>>, options: ReadOptions) -> (GivenMaps, Reading) {
    let (Content::Maps(maps), reading) = read("file", bytes.into(), &options).unwrap() else {
        panic!("read as a graph")
    };
    (maps, reading)
}

#[track_caller]
pub fn maps(bytes: impl Into<Vec<u8>>) -> GivenMaps {
    let (maps, _) = maps_with(bytes, ReadOptions::default());
    maps
}

#[track_caller]
pub fn graph(bytes: impl Into<Vec<u8>>) -> GivenGraph {
    let (Content::Graph(graph), _) = open(bytes).unwrap() else { panic!("read as maps") };
    graph
}

/// An `.npy` file. `descr` is NumPy's name of the type, and `shape` is a Python tuple.
pub fn npy(descr: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

/// An `.npy` file of float32.
pub fn floats(shape: &str, values: &[f32]) -> Vec<u8> {
    npy("<f4", shape, bytemuck::cast_slice(values))
}

pub fn npz(arrays: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in arrays {
        archive.start_file(format!("{name}.npy"), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn gzipped(text: &str) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text.as_bytes()).unwrap();
    gzip.finish().unwrap()
}

fn assert_maps_as_stated(file: &str, entry: &Value, maps: &GivenMaps, reading: &Reading) {
    let description = &maps.description;
    assert_eq!(
        json!([maps.shape(), description.query_tokens, description.key_tokens]),
        json!([entry["shape"], entry["queryTokens"], entry["keyTokens"]]),
        "{file}"
    );
    assert_eq!(
        (reading.batch as u64, description.warnings.is_empty()),
        (entry["batch"].as_u64().unwrap_or(1), entry["warning"].is_null()),
        "{file}"
    );
    let cells: Vec<(usize, usize, usize, usize, f64)> = serde_json::from_value(entry["probes"].clone()).unwrap();
    for (layer, head, query, key, expected) in cells {
        let found = maps.layers[layer].slice(head)[query * maps.keys.len() + key];
        assert_close(&[found], &[expected], entry["tolerance"].as_f64().unwrap(), file);
    }
}

fn assert_graph_as_stated(file: &str, entry: &Value, graph: &GivenGraph) {
    assert_eq!(
        json!([graph.nodes.len(), graph.edges.len(), graph.directed]),
        json!([entry["nodes"], entry["edges"], entry["directed"]]),
        "{file}"
    );
    let named: Vec<_> = graph.edges.iter().map(|ends| json!(ends.map(|end| &graph.nodes[end as usize]))).collect();
    for edge in entry["hasEdge"].as_array().unwrap() {
        let has_reverse = graph.directed != Some(true) && named.contains(&json!([edge[1], edge[0]]));
        assert!(named.contains(edge) || has_reverse, "{file}: {edge}");
    }
}

fn assert_error_matches(file: &str, error: &Error, pattern: &str) {
    let pattern = RegexBuilder::new(pattern).case_insensitive(true).build().unwrap();
    assert!(pattern.is_match(&error.to_string()), "{file}: {error}");
}

#[test]
fn every_sample_gives_its_stated_result() {
    assert_eq!(entries().len(), 79);
    for entry in entries() {
        let file = entry["file"].as_str().unwrap();
        match (entry["type"].as_str().unwrap(), open(input(file))) {
            ("map", Ok((Content::Maps(maps), reading))) => assert_maps_as_stated(file, &entry, &maps, &reading),
            ("graph", Ok((Content::Graph(graph), _))) => assert_graph_as_stated(file, &entry, &graph),
            ("refused", Err(error)) => {
                // The regex crate has no look-ahead. The one pattern that uses it asks for three things in any order.
                let pattern = entry["mentions"].as_str().unwrap();
                let parts = if pattern.starts_with("(?=") { vec!["token", r"\b4\b", r"\b5\b"] } else { vec![pattern] };
                for part in parts {
                    assert_error_matches(file, &error, part);
                }
            }
            (_, Err(error)) if entry["orRefused"].is_string() => {
                assert_error_matches(file, &error, entry["orRefused"].as_str().unwrap());
            }
            (expected, found) => panic!("{file} is no {expected}: {:?}", found.err().map(|error| error.to_string())),
        }
    }
}

#[test]
fn a_header_whose_length_begins_as_a_pickle_does_is_still_safetensors() {
    let header = format!("{:640}", r#"{"attention":{"dtype":"F32","shape":[1,1],"data_offsets":[0,4]}}"#);
    assert_eq!(maps([&640_u64.to_le_bytes(), header.as_bytes(), &1_f32.to_le_bytes()].concat()).shape(), [1; 4]);
}

#[test]
fn a_table_reads_alike_however_it_was_saved() {
    let clean = ",Größe,##ing\nGröße,0.25,0.75\n##ing,1,0\n";
    let tables = [
        clean.replace('\n', "\r"),
        clean.replace(',', ";").replace('.', ",").replace('\n', "\r\n\r\n"),
        format!("sep=|\n{}", clean.replace(',', "|")),
        format!("My map, from 2024\n\n# saved today\n{clean},,\nSource: me\n"),
        format!("Layer,3,\n{clean}"),
        "```\n|  | Größe | ##ing |\n|--|--:|--:|\n| Größe | 0.25 | 0.75 |\n| ##ing | 1 | 0 |\n```".into(),
        ",Größe,##ing,Sum,Remarks\nGröße,0.25,0.75,1,fine\n##ing,1,0,1,\nTotal,1.25,0.75,2,".into(),
        clean.lines().map(|line| format!(",{line},,\n")).collect(),
        clean.replace(',', ", "),
        clean.replace("0.25", "25%").replace("0.75", "\"0,75\""),
        clean.replacen(',', "token,", 1),
        "\"Größe\",\"##ing\"\n\"Größe\",2.5E-1,.75\n\"##ing\",1,0".into(),
        "      Größe  ##ing\nGröße  0.25   0.75\n##ing  1.00   0.00\n".into(),
        "Größe\t##ing\n0.25\t0.75\n1\t0\n".into(),
    ];
    let utf16 = format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let windows = clean.chars().map(|letter| letter as u8).collect();
    for bytes in tables.into_iter().map(String::into_bytes).chain([gzipped(clean), utf16, windows]) {
        let what = String::from_utf8_lossy(&bytes).into_owned();
        let found = open(bytes);
        let Ok((Content::Maps(maps), _)) = found else {
            panic!("{what}: {:?}", found.err().map(|error| error.to_string()))
        };
        assert_eq!(
            (maps.layers[0].data(), json!([maps.queries, maps.keys])),
            (&[0.25, 0.75, 1.0, 0.0][..], json!([["Größe", "##ing"], ["Größe", "##ing"]])),
            "{what}"
        );
    }
    let exported = maps(concat!(
        "\u{FEFF}\"gpt2, layer 0\",\"'=1\",\"to\",\"from\"\r\n",
        "\"'=1\",1,\"\",\"\"\r\n",
        "\"to\",0.5,0.5,\"\"\r\n",
        "\"from\",0.5,0.25,0.25\r\n",
    ));
    assert_eq!((exported.description.causal, json!(exported.keys)), (true, json!(["=1", "to", "from"])));
    assert_eq!(maps("0,1,2\n0.5,0.5,0\n0,1,0\n0,0,1").shape(), [1, 1, 3, 3]);
}

#[test]
fn utf16_without_a_byte_order_mark_is_refused() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = "source,target\nAl,Bo".encode_utf16().flat_map(order).collect();
        assert_refused(open(bytes), Code::Unsupported, &["known format", "UTF-8"]);
    }
}

#[test]
fn an_edge_list_reads_alike_however_it_was_saved() {
    let lists = [
        "Ana María,b,0.5\nb,c,2\n",
        "My edges\n\nWEIGHT; Target ;Source\r\n0,5;b;Ana María\r\n;;\r\n2;c;b\r\n",
        "% a comment\nAna María\tb\t0.5\nb\tc\t2\nAna María\tb\t9",
        "wer,wen,wie oft\nAna María,b,0.5\nb,c,2\n",
        ",source,target,weight\n0,Ana María,b,0.5\n1,b,c,2\n",
        concat!(
            r#"{"Nodes": [{"name": "Ana María"}, {"name": "b"}, {"name": "c"}], "#,
            r#""Links": [{"source": 0, "target": 1, "value": 0.5}, {"source": 1, "target": 2, "value": 2}]}"#,
        ),
        concat!(
            r#"{"nodes": ["Ana María", "b", "c"], "edges": [[0, 1], [1, 2]], "#,
            r#""weights": {"shape": [2, 1], "data": [0.5, 2]}}"#,
        ),
    ];
    for list in lists {
        let found = graph(list);
        assert_eq!(
            json!([found.nodes, found.edges, found.weights.unwrap().data]),
            json!([["Ana María", "b", "c"], [[0, 1], [1, 2]], [0.5, 2.0]]),
            "{list}"
        );
    }
    assert_eq!(graph(input("graphs/karate_attributes.edgelist")).weights.unwrap().data[..3], [4.0, 5.0, 3.0]);
    assert_eq!(graph(input("graphs/karate.graphml")).weights.unwrap().data[..3], [4.0, 5.0, 3.0]);
    assert_eq!(graph(input("graphs/gat_attention.npz")).weights.unwrap().shape, [11, 3]);
    assert_eq!(graph("0.000e+00 1.000e+00\n1.0 2\n007 2").nodes, ["0", "1", "2", "007"]);
    let mixed = graph("Source,Target,Type\na,b,Directed\nb,c,Undirected");
    assert_eq!(json!([mixed.directed, mixed.edges]), json!([true, [[0, 1], [1, 2], [2, 1]]]));
}

#[test]
fn a_token_that_looks_like_a_comment_is_kept() {
    let edges = |text: &str| {
        let found = graph(text);
        found.edges.iter().map(|ends| ends.map(|end| &*found.nodes[end as usize]).join(">")).collect::<Vec<_>>()
    };
    assert_eq!(edges("query,key,weight\nplay,##ing,0.7\n##ing,play,0.3"), ["play>##ing", "##ing>play"]);
    assert_eq!(edges("# tags\n#rust,#wasm\n#wasm,web\nweb,#rust"), ["#rust>#wasm", "#wasm>web", "web>#rust"]);
    assert_eq!(edges("# 34 78\n0 1 2\n1 2 5\n2 0 5"), ["0>1", "1>2", "2>0"]);
    assert_eq!(edges("# 34 78\na b\nb c"), ["a>b", "b>c"]);
    assert_eq!(maps("// code\n,x,//,```\nx,1,0,0\n//,0.2,0.8,0\n```,0,0.5,0.5").queries, ["x", "//", "```"]);

    let doubtful = "a,b,1\n#c,a,2\nb,d,3";
    assert_eq!(edges(doubtful), ["a>b", "b>d"]);
    let (_, reading) = open(doubtful).unwrap();
    assert!(reading.notes[0].contains("#c a 2"));
}

#[test]
fn a_node_may_be_named_like_a_number() {
    assert_eq!(graph("source,target\n1706.03762,1409.0473").nodes, ["1706.03762", "1409.0473"]);
    assert_eq!(graph("source,target\nAl,Nan\nNan,Inf").nodes, ["Al", "Nan", "Inf"]);
    assert_refused(open("source,target\n0,1\nNaN,2"), Code::Input, &["line 3", "column 1", "NaN"]);
    let bare = "1706.03762,1409.0473\n1810.04805,1706.03762\n1710.10903,1706.03762\n1710.10903,1409.0473";
    let (_, reading) = maps_with(bare, ReadOptions::default());
    assert_eq!(reading.other, Some(DataKind::Graph));
    let as_graph = ReadOptions { data_kind: Some(DataKind::Graph), ..ReadOptions::default() };
    assert!(matches!(read("f", bare.into(), &as_graph), Ok((Content::Graph(graph), _)) if graph.edges.len() == 4));
}

#[test]
fn every_format_takes_the_same_weights() {
    let graphml = |fields: &[(&str, f32)]| {
        let keys = fields.iter().map(|(name, _)| format!(r#"<key id="{name}" for="edge" attr.name="{name}"/>"#));
        let keys: String = keys.collect();
        let data: String = fields.iter().map(|(name, value)| format!(r#"<data key="{name}">{value}</data>"#)).collect();
        format!(r#"<graphml>{keys}<graph><edge source="0" target="1">{data}</edge></graph></graphml>"#)
    };
    let cases: [&[(&str, f32)]; 4] =
        [&[("weight", 3.0), ("attention", 0.5)], &[("weight", 0.5)], &[("value", 0.5)], &[("edge_weight", 0.5)]];
    for fields in cases {
        let joined = |each: fn(&(&str, f32)) -> String| fields.iter().map(each).collect::<String>();
        let csv_names = joined(|(name, _)| format!(",{name}"));
        let csv_values = joined(|(_, value)| format!(",{value}"));
        let gml_fields = joined(|(name, value)| format!("{name} {value} "));
        let json_fields = joined(|(name, value)| format!(r#", "{name}": {value}"#));
        let arrays = fields.iter().map(|&(name, value)| (name, floats("(1,)", &[value])));
        let files = [
            format!("source,target{csv_names}\n0,1{csv_values}").into_bytes(),
            format!("graph [ edge [ source 0 target 1 {gml_fields} ] ]").into(),
            format!(r#"{{"links": [{{"source": 0, "target": 1{json_fields}}}]}}"#).into(),
            graphml(fields).into(),
            npz(&arrays.chain([("edge_index", floats("(2, 1)", &[0.0, 1.0]))]).collect::<Vec<_>>()),
        ];
        for (index, file) in files.into_iter().enumerate() {
            assert_eq!(graph(file).weights.map(|weights| weights.data), Some(vec![0.5]), "{fields:?} in file {index}");
        }
    }

    let link = |source, target, alpha| json!({ "source": source, "target": target, "alpha": alpha });
    let links = [link(0, 1, 0.75), link(1, 0, 0.25), link(1, 2, 0.5), link(2, 1, 0.5)];
    let undirected = graph(json!({ "directed": false, "links": links }).to_string());
    assert_eq!(
        json!([undirected.edges, undirected.weights.unwrap().data]),
        json!([[[0, 1], [1, 0], [1, 2]], [0.75, 0.25, 0.5]])
    );
}

#[test]
fn settings_and_parameters_beside_the_data_are_passed_over() {
    let settings = json!({
        "tokens": ["a\u{202E}"],
        "attention": [[1]],
        "attn_implementation": "eager",
        "attention_scaled": true,
    });
    assert_eq!(maps(settings.to_string()).keys, ["aU+202E"]);
    let molecule = graph(npz(&[
        ("edge_index", floats("(2, 3)", &[0.0, 1.0, 2.0, 1.0, 2.0, 0.0])),
        ("y", floats("(1,)", &[1.0])),
        ("weight", floats("(2, 2)", &[1.0; 4])),
    ]));
    assert_eq!((molecule.nodes.len(), molecule.labels, molecule.weights), (3, None, None));
}

#[test]
fn pytorch_geometrics_arrays_give_a_graph_to_train_on() {
    let found = graph(npz(&[
        ("x", floats("(3, 2)", &[1.0, 0.0, 0.0, 1.0, 2.0, 2.0])),
        ("edge_index", npy("<i8", "(2, 2)", bytemuck::cast_slice(&[0_i64, 1, 1, 0]))),
        ("y", npy("|i1", "(3,)", &[1, 0, 255])),
        ("train_mask", npy("|b1", "(3,)", &[1, 0, 0])),
        ("val_mask", npy("|b1", "(3,)", &[0, 1, 0])),
    ]));
    let split = json!({ "train": [0], "validation": [1], "test": [] });
    assert_eq!(
        json!([found.nodes, found.directed, found.labels, found.split]),
        json!([["0", "1", "2"], null, [1, 0, -1], split])
    );
    assert_eq!(found.to_graph(false).nodes[2].features, [(0, 2.0), (1, 2.0)]);
}

#[test]
fn what_could_be_read_two_ways_says_so_and_can_be_switched() {
    let counting: Vec<f32> = (0..24).map(|value| value as f32 + 0.5).collect();
    let file = floats("(2, 3, 2, 1, 2)", &counting);
    let first = |maps: &GivenMaps| maps.layers.iter().map(|layer| layer.data()[0]).collect::<Vec<_>>();
    let (by_layer, reading) = maps_with(file.clone(), ReadOptions { batch_item: Some(2), ..ReadOptions::default() });
    assert_eq!((first(&by_layer), reading.batch, &*reading.axes[0]), (vec![8.5, 20.5], 3, "layers-batch-heads"));
    let switched = ReadOptions { axes: Some(reading.axes[1].clone()), batch_item: Some(1), ..ReadOptions::default() };
    let (by_batch, _) = maps_with(file.clone(), switched);
    assert_eq!(first(&by_batch), [12.5, 16.5, 20.5]);
    assert_refused(
        read("f", file, &ReadOptions { batch_item: Some(3), ..ReadOptions::default() }),
        Code::Input,
        &["0 to 2"],
    );

    let as_form = |form| ReadOptions { data_kind: Some(form), ..ReadOptions::default() };
    let (as_map, reading) = maps_with(input("graphs/adjacency_directed.csv"), as_form(DataKind::Map));
    assert_eq!((as_map.shape(), reading.other), ([1, 1, 5, 5], Some(DataKind::Graph)));
    let as_graph = read("f", input("maps/title_line.csv"), &as_form(DataKind::Graph));
    assert!(matches!(as_graph, Ok((Content::Graph(graph), _)) if graph.edges.len() == 25));
    assert_refused(read("f", input("graphs/gephi.csv"), &as_form(DataKind::Map)), Code::Input, &["holds a graph"]);

    let named = json!({
        "Layer10_head0": [[3, 0]],
        "layer2_head1": [[2, 0]],
        "layer2_head0": [[1, 0]],
        "layer10_head1": [[4, 0]],
    });
    let found = maps(named.to_string());
    assert_eq!((found.shape(), first(&found)), ([2, 2, 1, 2], vec![1.0, 3.0]));
    let stacks = json!({
        "encoder_attentions": [[1]],
        "cross_attentions": [[1], [1]],
        "tokens": ["a"],
        "decoder_tokens": ["b", "c"],
    });
    let (cross, reading) =
        maps_with(stacks.to_string(), ReadOptions { kind: Some(AttentionKind::Cross), ..ReadOptions::default() });
    assert_eq!(
        (json!([cross.queries, cross.keys]), reading.kinds),
        (json!([["b", "c"], ["a"]]), vec![AttentionKind::Cross, AttentionKind::SelfAttention])
    );
    assert!(maps("[[0.9, 0.5], [0.1, 0.5]]").description.warnings[1].contains("transposed"));
}

#[test]
fn faults_and_limits_are_named() {
    assert_refused(open(",a,b\r\n\r\na,0.5,0.5\r\nb,0.5,oops\r\n"), Code::Input, &["line 4", "column 3", "oops"]);
    assert_refused(open(",a,b\na,,1.5\nb,0.5,0.5\n"), Code::Input, &["line 2", "NaN"]);
    assert_refused(open("0.1 0.2 0.3 0.4\n0.5 0.25 0.25\n0.1 0.2 0.3 0.4"), Code::Input, &["Line 2", "3 cells"]);
    assert_refused(open("a b\nAna María Zoë\nc d"), Code::Input, &["line 2", "Zoë"]);
    assert_refused(
        open("This is a letter and no table.\nIt has words on every line."),
        Code::Unsupported,
        &["known format"],
    );
    assert_refused(open(json!({ "q": [[0.5]], "k": [[0.5]] }).to_string()), Code::Input, &["several arrays"]);
    assert_refused(open(b"\x80\x04\x95"), Code::Unsupported, &["numpy.savez("]);
    assert_refused(open("[".repeat(100_000)), Code::Input, &["recursion limit"]);
    assert_refused(open(format!("<graphml>{}", "<a>".repeat(100_000))), Code::Limit, &["128 levels"]);
    assert_refused(open(format!("graph [ {}", "a [ ".repeat(100_000))), Code::Limit, &["128 levels"]);
    assert_refused(open(npy("<f4", "(4294967296, 4294967296)", &[])), Code::Limit, &["too large"]);
    assert_refused(open(npy("<i8", "(2, 1)", bytemuck::cast_slice(&[0_i64, 1 << 40]))), Code::Limit, &["10000 nodes"]);

    // An archive whose central directory claims a false unpacked size, first too large and then too small.
    let honest = npz(&[("a", floats("(100, 100)", &[0.01; 10_000]))]);
    let at = honest.windows(4).rposition(|start| start == b"PK\x01\x02").unwrap() + 24;
    let claiming = |size: u32| [&honest[..at], &size.to_le_bytes(), &honest[at + 4..]].concat();
    assert_refused(open(claiming(4_000_000_000)), Code::Limit, &["unpack to 4000 MB"]);
    assert_refused(open(claiming(1000)), Code::Input, &["damaged"]);
}

/// Damages a file in one random place. `round` chooses how: by cutting, overwriting, splicing or changing a byte.
fn mutate(bytes: &mut Vec<u8>, round: usize, rng: &mut Rng) {
    const FRAGMENTS: [&[u8]; 14] =
        [b"0", b"9999999999", b"-", b",", b"\n", b"\"", b"[", b"]", b"{", b"<", b" ", b"\xFF", "é".as_bytes(), b"\0"];
    // Half of the changes fall on the first bytes, where headers state their sizes.
    let limit = if rng.bool() { bytes.len().min(140) } else { bytes.len() };
    let at = rng.usize(..=limit);
    let fragment = FRAGMENTS[rng.usize(..FRAGMENTS.len())];
    match round % 4 {
        0 => bytes.truncate(at),
        1 => _ = bytes.splice(at..bytes.len().min(at + fragment.len()), fragment.iter().copied()),
        2 => _ = bytes.splice(at..bytes.len().min(at + rng.usize(..9)), fragment.iter().copied()),
        _ => {
            if let Some(byte) = bytes.get_mut(at) {
                *byte = rng.u8(..);
            }
        }
    }
}

#[test]
fn no_cut_or_mutation_panics() {
    const SWITCHES: [(&str, &str); 12] = [
        ("header", "true"),
        ("header", "false"),
        ("labels", "true"),
        ("labels", "false"),
        ("layout", "list"),
        ("layout", "matrix"),
        ("source", "1"),
        ("target", "2"),
        ("weight", "0"),
        ("separator", "space"),
        ("decimal", ","),
        ("comments", "false"),
    ];
    let rng = &mut Rng::with_seed(6);
    let mut outcomes = [0; 2];
    let rounds = std::env::var("ATLAS_MUTATIONS").map_or(120, |rounds| rounds.parse().unwrap());
    let folders = ["maps", "graphs", "refused", "reported"];
    let mut files: Vec<_> =
        folders.iter().flat_map(|folder| project("tests/inputs").join(folder).read_dir().unwrap()).collect();
    files.sort_by_key(|file| file.as_ref().unwrap().path());
    for file in files.into_iter().map(|file| file.unwrap().path()) {
        let original = std::fs::read(&file).unwrap();
        for round in 0..rounds {
            let mut bytes = original.clone();
            for _ in 0..rng.usize(1..5) {
                mutate(&mut bytes, round, rng);
            }
            let switches = SWITCHES.iter().filter(|_| rng.u8(..) < 16);
            let options = ReadOptions {
                data_kind: [None, Some(DataKind::Map), Some(DataKind::Graph)][round % 3],
                switches: switches.map(|&(name, value)| (name.to_owned(), value.to_owned())).collect(),
                ..ReadOptions::default()
            };
            let outcome = std::panic::catch_unwind(|| match read("file", bytes.clone(), &options) {
                Ok((Content::Graph(graph), _)) => graph.to_graph(false).edges().nodes() == graph.nodes.len(),
                Ok((Content::Maps(maps), _)) => !maps.shape().contains(&0),
                Err(error) => {
                    assert!(!error.to_string().contains("{$") && !error.to_string().starts_with("error-"), "{error}");
                    false
                }
            });
            let is_read = outcome.unwrap_or_else(|_| {
                panic!("{file:?} {options:?}: {:?}", String::from_utf8_lossy(&bytes[..bytes.len().min(600)]))
            });
            outcomes[usize::from(is_read)] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 500), "both refusals and readings are tried: {outcomes:?}");
}
