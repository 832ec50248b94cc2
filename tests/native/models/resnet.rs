//! Tiny ResNets against transformers, and with `alpha`, against dense attention in PyTorch. The browser tests add
//! ResNet-50.

use std::convert::identity;
use std::rc::Rc;

use attention_atlas::base::error::{Code, Result};
use attention_atlas::data::head_id::HeadId;
use attention_atlas::data::model_info::AttentionKind::SelfAttention;
use attention_atlas::data::site::Site;
use attention_atlas::data::trace::TraceRequest;
use attention_atlas::experiments::model_query::{ModelQuery, Output, Recording, ResNetRequest};
use attention_atlas::experiments::{Agreement, decode, recorded};
use attention_atlas::formats::save_run;
use attention_atlas::ml::backend::NoPause;
use attention_atlas::ml::checkpoint::MemoryFiles;
use attention_atlas::ml::inference::{Input, Model, Run, Tracer};
use attention_atlas::ml::preprocess::image::Pixels;
use serde::Deserialize;
use serde_json::{Value, json};

use super::read_json;
use crate::support::{
    JINJA, Reference, assert_close, assert_near, assert_refused, backends, block_on, edited, open, open_on, project,
    read_photo, run, start, tiny,
};

const CAT: &str = "www/samples/photos/cat.png";

#[derive(Deserialize)]
struct Case {
    model: String,
    name: String,
    image: String,
    alphas: Vec<f64>,
}

fn input(model: &Model, photo: &Pixels) -> Input {
    Input { image: Some(block_on(model.preprocess_image(photo, false, &NoPause)).unwrap()), ..Input::default() }
}

fn run_on_photo(model: &Rc<Model>, photo: &Pixels, alpha: Option<f64>) -> Result<Run> {
    start(model, input(model, photo))?.with_alpha(alpha)
}

fn logits(model: &Rc<Model>, photo: &Pixels, alpha: Option<f64>) -> Result<Vec<f32>> {
    block_on(run_on_photo(model, photo, alpha)?.logits(None))
}

fn with_processor(patch: Value) -> MemoryFiles {
    edited(tiny("resnet"), "preprocessor_config.json", &patch)
}

#[test]
fn logits_match_transformers_when_heads_are_sharp_and_dense_attention_when_they_are_not() {
    let cases: Vec<Case> = read_json("resnet/cases.json");
    let cases: Vec<_> = cases.iter().filter_map(|case| Some((case.model.strip_prefix("tiny/")?, case))).collect();
    assert_eq!(cases.len(), 2);
    for backend in backends() {
        for (checkpoint, Case { name, image, alphas, .. }) in &cases {
            let model = open_on(tiny(checkpoint), backend.clone()).unwrap();
            let photo = read_photo(&format!("tests/reference/{image}"));
            let reference = Reference::read(&format!("resnet/{name}.safetensors"));
            let plain = reference.get("logits").unwrap();
            let what = |alpha: Option<f64>| format!("{:?} {name} at {alpha:?}", backend.kind());
            for alpha in [None, Some(46.0), Some(f64::MAX)] {
                assert_near(&logits(&model, &photo, alpha).unwrap(), plain.data(), &what(alpha));
            }
            for &alpha in alphas {
                let dense = reference.get(&format!("logits.{alpha}")).unwrap();
                assert!(Agreement::between(dense.data(), plain.data()).relative() > 1e-3, "α must matter");
                assert_near(&logits(&model, &photo, Some(alpha)).unwrap(), dense.data(), &what(Some(alpha)));
            }
            let heads = run_on_photo(&model, &photo, None).unwrap().convolution_heads();
            let heads: Vec<f32> = heads.into_iter().map(|count| count as f32).collect();
            assert_eq!(heads, reference.get("heads").unwrap().data());
        }
    }
}

#[test]
fn a_large_image_is_attended_to_in_bands_of_rows_that_join_up() {
    // The stem's 49 heads take three bands for its 192 × 192 queries.
    let photo = read_photo(CAT);
    for backend in backends() {
        let model = open_on(with_processor(json!({ "size": 384 })), backend).unwrap();
        let [convolved, attended] = [None, Some(46.0)]
            .map(|alpha| block_on(run_on_photo(&model, &photo, alpha).unwrap().stage_outputs()).unwrap());
        assert_near(attended[0].data(), convolved[0].data(), "the first stage");
    }
}

#[test]
fn a_lessons_feature_maps_are_transformers_hidden_states_and_its_head_is_a_gaussian() {
    let outputs_at = |alpha: f64| {
        let request = ResNetRequest { alpha: Some(alpha), channels: vec![3, 1] };
        let query = ModelQuery { outputs: vec![Output::ResNet(request)], ..ModelQuery::default() };
        let model = open(tiny("resnet")).unwrap();
        block_on(query.run_on(model, &[&read_photo(CAT)], Rc::new(NoPause), &JINJA, &mut |_| {}))
            .unwrap()
            .resnet
            .unwrap()
    };
    let reference = Reference::read("resnet/tiny.safetensors");
    let stages = outputs_at(46.0).stages;
    assert_eq!(stages.len(), 4);
    for (index, stage) in stages.iter().enumerate() {
        let expected = reference.get(&format!("stage.{index}")).unwrap();
        // Rounding to 16 bits moves a number by at most 2⁻¹¹ of itself.
        let tolerance = f64::from(expected.largest_magnitude()) / 2048.0;
        for (found, channel) in stage.feature_maps.iter().zip([3, 1]) {
            assert_eq!(found.shape(), &expected.shape()[1..]);
            assert_close(found.data(), expected.slice(channel), tolerance, "a feature map");
        }
    }

    let along_axis = |offset: i32| (-0.5 * f64::from(offset + 1).powi(2)).exp();
    let total: f64 = (-12..=12).map(along_axis).sum();
    let expected: Vec<f64> =
        (0..49).map(|at| along_axis(at / 7 - 3) * along_axis(at % 7 - 3) / total.powi(2)).collect();
    assert_near(outputs_at(0.5).stages[0].head_weights.as_ref().unwrap().data(), &expected, "head 0");
}

#[test]
fn the_recording_of_resnet_50_matches_pytorch_and_bears_out_the_lesson() {
    let recording: Recording = decode(&std::fs::read(project("www/recordings/cnn.bin")).unwrap());
    let at = |alpha: Option<f64>| {
        let query = recorded::resnet(recorded::RESNET_PHOTO, alpha);
        &recording.iter().find(|(recorded, _)| *recorded == query).unwrap().1
    };
    let reference = Reference::read("resnet/resnet-50.safetensors");
    for (alpha, name) in [(None, "logits"), (Some(46.0), "logits"), (Some(2.0), "logits.2")] {
        let outputs = at(alpha).resnet.as_ref().unwrap();
        assert_near(&outputs.logits, reference.get(name).unwrap().data(), name);
        assert_eq!([outputs.convolution_heads.len(), outputs.convolution_heads.iter().sum()], [17, 193]);
    }
    let [sharp, blunt, blurred] = [46.0, 2.0, 1.0].map(|alpha| &at(Some(alpha)).predictions[0][0]);
    assert_eq!([&sharp.0, &blunt.0, &blurred.0], ["Egyptian cat", "Egyptian cat", "window screen"]);
    assert!(blunt.1 > sharp.1 + 0.2);
}

#[test]
fn a_bad_alpha_or_one_for_another_family_is_named() {
    let photo = read_photo(CAT);
    let model = open(tiny("resnet")).unwrap();
    for alpha in [-1.0, f64::NAN, f64::INFINITY] {
        assert_refused(run_on_photo(&model, &photo, Some(alpha)), Code::Input, &["alpha", "finite"]);
    }
    for name in ["vit", "detr"] {
        assert_refused(run_on_photo(&open(tiny(name)).unwrap(), &photo, Some(2.0)), Code::Input, &["Only a ResNet"]);
    }
    assert_refused(run(&open(tiny("bert")).unwrap(), "a").with_alpha(Some(2.0)), Code::Input, &["Only a ResNet"]);

    let unresized = open(with_processor(json!({ "do_resize": false }))).unwrap();
    let strip = |width: usize| Pixels { width, pixels: vec![[200, 100, 50]; width] };
    assert_refused(logits(&unresized, &strip(2043), Some(2.0)), Code::Limit, &["7 × 2049", "2048"]);
    for photo in [strip(1), strip(2042)] {
        let [convolved, attended] = [None, Some(46.0)].map(|alpha| logits(&unresized, &photo, alpha).unwrap());
        assert_near(&attended, &convolved, "one row of pixels");
    }
}

#[test]
fn whatever_needs_an_attention_layer_says_that_there_is_none() {
    let model = open(tiny("resnet")).unwrap();
    let photo = read_photo(CAT);
    let run = run_on_photo(&model, &photo, Some(2.0)).unwrap();
    assert_eq!([model.info().layers, model.info().heads], [0, 0]);
    assert!(run.peak_bytes() > run.held_bytes() && run.map_bytes(Default::default()) == 0);

    let words = ["ResNet", "no attention layers"];
    let ablated = Input { ablate: vec![HeadId { layer: 0, head: 0 }], ..input(&model, &photo) };
    let outline = TraceRequest::Outline { kept: 0, sampled: Vec::new() };
    assert_refused(start(&model, ablated), Code::Input, &words);
    assert_refused(block_on(run.attention(SelfAttention, 0)), Code::Input, &words);
    assert_refused(block_on(run.activation(Site::ResidPost, SelfAttention, 0)), Code::Input, &words);
    assert_refused(block_on(run.last_hidden_state()), Code::Input, &words);
    assert_refused(block_on(run.head_vectors(SelfAttention, 0, 0)), Code::Input, &words);
    assert_refused(block_on(run.value_norms(SelfAttention, 0)), Code::Input, &words);
    assert_refused(block_on(Tracer { run: &run, round: identity }.trace(&outline)), Code::Input, &words);
    assert_refused(block_on(save_run(&run, "", None)), Code::Input, &words);
    assert_refused(block_on(run.logits(Some(0))), Code::Input, &["whole image", "position"]);
    assert_refused(start(&model, Input::text("a cat")), Code::Input, &["only an image"]);
}

#[test]
fn settings_that_are_not_obeyed_are_refused_by_name() {
    let in_config = [
        ("layer_type", json!("preactivation")),
        ("num_channels", json!(1)),
        ("hidden_act", json!("mish")),
        ("depths", json!([])),
        ("hidden_sizes", json!([])),
    ];
    for (field, value) in in_config {
        let files = edited(tiny("resnet"), "config.json", &json!({ field: value }));
        assert_refused(open(files), Code::Unsupported, &[field]);
    }
    let in_processor = [
        ("crop_pct", json!(1.2)),
        ("crop_pct", json!(0)),
        ("crop_pct", json!(-0.5)),
        ("do_center_crop", json!(true)),
        ("size", json!([64, 48])),
    ];
    for (field, value) in in_processor {
        assert_refused(open(with_processor(json!({ field: value }))), Code::Unsupported, &[field]);
    }
}
