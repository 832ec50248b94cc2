//! Attention maps read from a user's JSON, and the snippets and CSV that figures export.

use attention_atlas::base::error::Code;
use attention_atlas::base::markup::escape;
use attention_atlas::data::analysis::given::GivenMaps;
use attention_atlas::data::analysis::masked_matrix::MaskedMatrix;
use attention_atlas::data::analysis::scale::{ColourScale, ScaleKind};
use attention_atlas::data::table::{ExportTable, csv};
use attention_atlas::state::Link;

use crate::support::{assert_refused, maps_from_json as read, maps_to_json};

#[test]
fn json_of_two_to_five_axes_is_read_and_written_back() {
    for (attention, shape) in [
        ("[[1, 0.5]]", [1, 1, 1, 2]),
        ("[[[1]], [[0.5]]]", [1, 2, 1, 1]),
        ("[[[[1]]], [[[5e-1]]]]", [2, 1, 1, 1]),
        ("[[[[[1]]]], [[[[0.5]]]]]", [2, 1, 1, 1]),
        ("[[[[[1]]], [[[0.5]]]]]", [2, 1, 1, 1]),
    ] {
        let maps = read(&format!(r#"{{ "attention": {attention}, "queryTokens": [" \n"], "other": 1 }}"#)).unwrap();
        for maps in [read(&maps_to_json(&maps)).unwrap(), maps] {
            let numbers: Vec<f32> = maps.layers.iter().flat_map(|layer| layer.data()).copied().collect();
            assert_eq!(maps.shape(), shape);
            assert_eq!(numbers, [1.0, 0.5]);
            assert_eq!(&*maps.queries[0], "␣␊");
            assert_eq!(&*maps.keys[0], "0");
        }
    }
}

#[test]
fn json_that_is_no_map_is_refused() {
    for ragged in ["[[1, 2], [3]]", "[[1], 2]", "[1, [2]]", "[[1], [[2]]]", "[[], [1]]", "[[[]], [1]]"] {
        assert_refused(read(&format!(r#"{{ "attention": {ragged} }}"#)), Code::Input, &["same length and depth"]);
    }
    for (json, words) in [
        (r#"{ "attention": [[]] }"#, "[1, 0]"),
        (r#"{ "attention": [[true]] }"#, "a number or a list"),
        (r#"{ "attention": [[null]] }"#, "NaN or +∞ at index 0"),
        (r#"{ "attention": [[1e99]] }"#, "+∞"),
        (r#"{ "attention": [[1]], "tokens": [] }"#, "0 tokens"),
        (r#"{ "data": [1], "shape": [4294967295, 4294967295, 9, 9] }"#, "holds 1 numbers"),
        (r#"{ "attention": [[1, NaN]] }"#, "NaN or an infinity on line 1"),
        (r#"{ "attention": [[1, -Infinity]] }"#, "NaN or an infinity on line 1"),
        (r#"{ "attention": [[1"#, "cut off"),
    ] {
        assert_refused(read(json), Code::Input, &[words]);
    }
    let long = GivenMaps::new(&[1, 65_537], 65_537, |_| unreachable!(), Default::default());
    assert_refused(long, Code::Limit, &["65536"]);
    assert_refused(read(&format!(r#"{{ "attention": {} }}"#, "[".repeat(100_000))), Code::Input, &["recursion"]);
}

#[test]
fn negative_values_get_a_scale_with_zero_in_the_middle_and_survive_a_thumbnail() {
    let map = MaskedMatrix::from_fn(1, 2, |_, column| Some([1.0, -4.0][column]));
    let scale = ColourScale::fit(ScaleKind::Log, &map);
    assert_eq!([-4.0, 0.0, 1.0].map(|value| scale.position(value)), [0.0, 0.5, 0.625]);
    assert_eq!(map.thumbnail(1).get(0, 0), Some(-4.0));
}

#[test]
fn no_label_becomes_a_formula_and_numbers_stay_numbers() {
    let labels = ["=1+1", " +x", "-", "@a", "\t=b", "a=b;=c"];
    let values = [Some(-0.5), None, Some(1e-9), Some(0.0), Some(1.0), Some(0.1)];
    let map = MaskedMatrix::from_fn(1, 6, |_, column| values[column]);
    let table = ExportTable::from_map(&map, &["-2+3"], &labels);
    let written = String::from_utf8(csv(&[("=about".into(), table)])).unwrap();
    let header = "\"'=about\",\"'=1+1\",\"' +x\",\"'-\",\"'@a\",\"\t'=b\",\"a=b;'=c\"";
    assert_eq!(written, format!("\u{FEFF}{header}\r\n\"'-2+3\",-0.5,\"\",1e-9,0,1,0.1\r\n"));
}

#[test]
fn a_link_cannot_put_markup_or_a_handler_in_a_snippet() {
    assert_eq!(escape("<a b=\"c\">&\n\u{1}"), "&lt;a b=&quot;c&quot;&gt;&amp;&#10;\u{FFFD}");
    let link = Link::parse("#/learn/x\"><img?text=%22%3E&onfocus=1&x%20onblur=1&ONCUT=1&style=1&theme=dark");
    assert_eq!(
        link.element(None),
        r#"<attn-lesson name="x&quot;&gt;&lt;img" text="&quot;&gt;" theme="dark"></attn-lesson>"#
    );
    assert_eq!(link.iframe("https://a.example/", 0).matches('<').count(), 2);
}
