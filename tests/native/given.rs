//! Maps that were computed elsewhere: their masks, missing heads, tokens and patches.

use attention_atlas::base::error::Code;
use attention_atlas::base::labels::label_vocabulary_tokens;
use attention_atlas::base::tensor::Tensor;
use attention_atlas::data::analysis::focus::Selection;
use attention_atlas::data::analysis::given::GivenMaps;
use attention_atlas::data::analysis::grouping::{HeadChoice, head_weights};
use attention_atlas::data::analysis::head_metrics::{HeadMetric, HeadMetricContext};
use attention_atlas::data::analysis::masked_matrix::MaskedMatrix;
use attention_atlas::data::analysis::patches::likely_grids;
use attention_atlas::data::analysis::scale::{ColourScale, ScaleKind};
use attention_atlas::data::analysis::weighting::rollout;
use serde_json::{Value, json};

use crate::files::{floats, input, maps, npz, open};
use crate::support::{assert_close, assert_refused, block_on, maps_from_json, maps_to_json};

fn first_map(maps: GivenMaps) -> MaskedMatrix {
    let [_, _, queries, keys] = maps.shape();
    MaskedMatrix::from(&Tensor::new([queries, keys], maps.with_masks_marked().layers[0].slice(0).to_vec()))
}

#[test]
fn masked_scores_are_drawn_as_masked_and_do_not_stretch_the_scale() {
    for file in ["scores_minus_inf.npy", "scores_float_min.npy"] {
        let found = maps(input(&format!("reported/{file}")));
        assert!(found.description.warnings[1].starts_with("20 cells hold"), "{:?}", found.description.warnings);
        let map = first_map(found);
        assert!((0..25).all(|at| map.get(at / 5, at % 5).is_none() == (at % 5 > at / 5)), "{file}");
        assert!(ColourScale::fit(ScaleKind::Linear, &map).high < 3.7, "{file}");
    }
    for mask in [-1e4 + 3.0, -65504.0, -1e9] {
        let found = maps(floats("(2, 2)", &[2.5, mask, -1.0, 0.5]));
        assert_eq!(found.layers[0].data()[1], mask, "readFile gives the file's own numbers");
        assert_eq!(first_map(found).cells().collect::<Vec<_>>(), [Some(2.5), None, Some(-1.0), Some(0.5)]);
    }
    // Among scores of this size, −12,000 is a score.
    assert!(!first_map(maps(floats("(2, 2)", &[8000.5, -12000.0, -3000.0, 0.5]))).has_masked_cells());
    assert_refused(open(floats("(1, 2)", &[0.5, f32::INFINITY])), Code::Input, &["+∞"]);

    let linked = maps_to_json(&maps(input("reported/scores_minus_inf.npy")).with_masks_marked());
    assert_eq!(first_map(maps_from_json(&linked).unwrap()).get(0, 1), None);
}

#[test]
fn json_keeps_every_field_of_the_description() {
    let grid = json!({
        "rows": 1, "columns": 2, "leading": 0, "frame": [0.0, 0.0, 2.0, 1.0], "image": [2, 1],
        "input": [2, 1], "stride": 1,
    });
    let written = json!({
        "shape": [1, 1, 1, 2],
        "data": [0.25, 0.75],
        "tokens": ["a", "b"],
        "queryTokens": ["q"],
        "keyTokens": ["x", "y"],
        "causal": true,
        "about": "a test",
        "grid": grid,
        "warnings": ["Rounded."],
        "tokenization": ["t1 q", "t2 x", "t3 y"],
        "mergeWords": true,
        "hideSpecial": true,
    });
    let maps = maps_from_json(&written.to_string()).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&maps_to_json(&maps)).unwrap(), written);
}

#[test]
fn a_head_that_a_layer_lacks_counts_in_no_mean_ranking_or_rollout() {
    let layers = [
        ("layer_0", floats("(1, 2, 2, 2)", &[1.0, 0.0, 0.5, 0.5, 1.0, 0.0, 0.1, 0.9])),
        ("layer_1", floats("(1, 1, 2, 2)", &[0.2, 0.8, 0.6, 0.4])),
    ];
    let found = maps(npz(&layers)).with_masks_marked();
    assert_eq!(found.shape(), [2, 2, 2, 2]);
    assert_eq!(found.description.warnings.len(), 1);
    assert_close(&head_weights(&found.layers[1], HeadChoice::Mean), &[0.2, 0.8, 0.6, 0.4], 1e-7, "mean");

    let axes = HeadMetricContext { key_ids: vec![0, 1], is_square: true, grid: None, link: Selection::default() };
    let scores = [0, 1].map(|head| HeadMetric::Previous.score(found.layers[1].slice(head), &axes));
    assert_eq!(scores, [Some(0.6), None]);

    // [[0.6, 0.4], [0.3, 0.7]] times [[1, 0], [0.15, 0.85]]
    let rolled = block_on(rollout(&[&found.layers[0], &found.layers[1]], async || {}));
    assert_close(rolled[1].data(), &[0.66, 0.34, 0.405, 0.595], 1e-6, "rollout");
}

#[test]
fn a_vocabularys_spellings_read_as_the_explorer_writes_them() {
    assert_eq!(maps(input("reported/byte_tokens.npz")).keys, ["The", "café", "河[1/2]", "河[2/2]"]);
    let cases: [(&[&str], &[&str]); 6] = [
        (&["åĮ", "Ĺ", "äº", "¬"], &["北[1/2]", "北[2/2]", "京[1/2]", "京[2/2]"]),
        (&["<s>", "a", "Ċ", "Ġ", "Ġb", "æ²"], &["<s>", "a", "↵", "␣", "b", "<0xE6><0xB2>"]),
        (&["▁The", "▁", "<0xE6>", "<0xB2>", "<0xB3>", "s"], &["The", "␣", "河[1/3]", "河[2/3]", "河[3/3]", "s"]),
        (&["Größe", "zählt", "##ing"], &["Größe", "zählt", "##ing"]),
        (&["są", "tę", "café"], &["są", "tę", "café"]),
        (&["Ġużè", "ġie"], &["Ġużè", "ġie"]),
    ];
    for (tokens, labels) in cases {
        assert_eq!(label_vocabulary_tokens(&tokens.iter().map(|&token| token.to_owned()).collect::<Vec<_>>()), labels);
    }
}

#[test]
fn a_grid_is_guessed_from_the_keys_and_the_image() {
    let cases = [
        (145, [256, 144], [9, 16]),
        (145, [1920, 1080], [9, 16]),
        (145, [500, 500], [12, 12]),
        (101, [168, 112], [8, 12]),
        // ViT and CLIP squash or crop any photo, although 12 × 16 and 18 × 32 would fit these.
        (197, [640, 480], [14, 14]),
        (577, [1920, 1080], [24, 24]),
        (577, [448, 252], [18, 32]),
        (261, [500, 500], [16, 16]),
        (850, [640, 480], [25, 34]),
    ];
    for (keys, image, grid) in cases {
        assert_eq!(likely_grids(keys, image)[0], grid, "{keys} keys on {image:?}");
    }
    assert_eq!(likely_grids(145, [256, 144])[1], [12, 12]);
}
