//! Files that look like another kind of file, or hold more than they seem to.

use attention_atlas::base::error::Code;
use serde_json::json;

use crate::files::{floats, graph, gzipped, maps, npy, npz, open};
use crate::readings::{edges, notes};
use crate::support::assert_refused;

#[test]
fn a_token_that_looks_like_a_quote_a_comment_or_a_position_is_a_token() {
    let quoted = maps("\tsaid\t\"\thi\nsaid\t1\t0\t0\n\"\t0.5\t0.5\t0\nhi\t0.2\t0.3\t0.5\n");
    assert_eq!(json!([quoted.queries, quoted.keys]), json!([["said", "\"", "hi"], ["said", "\"", "hi"]]));
    assert_eq!(edges("said\t\"\t0.5\nhi\t\"\t0.25\n\"\thi\t2"), "said>\" 0.5, hi>\" 0.25, \">hi 2");
    assert_eq!(edges("\",\",a,0.5\n\",\",b,2"), ",>a 0.5, ,>b 2");

    let weights = "\n1,0,0\n0.5,0.5,0\n0.2,0.3,0.5";
    assert_eq!(maps(format!("##ing,a,b{weights}")).keys, ["##ing", "a", "b"]);
    assert_eq!(maps(format!("%,a,b{weights}")).keys, ["%", "a", "b"]);
    assert_eq!(maps(format!("# layer 3, head 2, bert{weights}")).description.key_tokens, None);
    assert_eq!(maps("query,key,weight\nten,ten,1\n%,ten,0.25\n%,%,0.75").keys, ["ten", "%"]);
    let digits = maps("query,key,weight\n7,7,1\n3,7,0.4\n3,3,0.6");
    assert_eq!(json!([digits.keys, digits.description.causal]), json!([["7", "3"], true]));
}

#[test]
fn a_column_of_weights_is_never_guessed_to_be_an_end() {
    for header in ["user_id,item_id,rating", "id,friend,weight", "head,dependent,weight"] {
        assert_eq!(
            edges(format!("{header}\n1,101,5\n2,102,3\n3,101,4\n4,103,1")),
            "1>101 5, 2>102 3, 3>101 4, 4>103 1"
        );
    }
    let numbered = "edge_id,a,b,weight\n1,7,8,0.5\n2,8,9,2\n3,9,7,1\n4,7,5,1\n5,5,8,1\n6,5,9,1";
    assert!(edges(numbered).starts_with("7>8 0.5, 8>9 2"));
    assert_eq!(edges(json!({ "source": [1001, 1002], "target": [1002, 1003] }).to_string()), "1001>1002, 1002>1003");
    let by_id = json!({ "nodes": [{ "id": "1" }, { "id": "2" }], "links": [{ "source": 1, "target": 2 }] });
    assert_eq!(edges(by_id.to_string()), "1>2");
    assert_eq!(
        graph(json!({ "edges": [[0, 1], [1, 2], [2, 3]], "directed": false }).to_string()).directed,
        Some(false)
    );
}

#[test]
fn a_translations_tokens_go_to_their_own_axes() {
    let square = [[0.25, 0.75], [0.5, 0.5]];
    let axes = |file: serde_json::Value| {
        let found = maps(file.to_string());
        [found.queries.concat(), found.keys.concat()]
    };
    assert_eq!(axes(json!({ "weights": square, "source": ["a", "b"], "target": ["x", "y"] })), ["xy", "ab"]);
    assert_eq!(axes(json!({ "attention": square, "tokens": ["a", "b"], "target_tokens": ["x", "y"] })), ["ab", "ab"]);
    let marian = json!({ "decoder.layers.0.encoder_attn": square, "src_tokens": ["a", "b"], "tgt_tokens": ["x", "y"] });
    assert_eq!(axes(marian), ["xy", "ab"]);
}

#[test]
fn what_was_appended_to_a_file_is_read_too() {
    assert_eq!(maps([floats("(2, 1, 2)", &[0.5; 4]), floats("(2, 1, 2)", &[0.5; 4])].concat()).shape(), [2, 2, 1, 2]);
    assert_eq!(
        edges([gzipped("source,target\na,b\nb,c\n"), gzipped("source,target\nc,d\n")].concat()),
        "a>b, b>c, c>d"
    );
}

#[test]
fn weights_stay_with_their_own_edges_and_heads() {
    let layers = npz(&[
        ("edge_index_0", floats("(2, 3)", &[0.0, 1.0, 2.0, 1.0, 2.0, 0.0])),
        ("edge_index_1", floats("(2, 3)", &[2.0, 1.0, 0.0, 0.0, 2.0, 1.0])),
        ("alpha_0", floats("(3,)", &[0.25, 0.5, 0.75])),
        ("alpha_1", floats("(3,)", &[1.0, 2.0, 3.0])),
    ]);
    assert_eq!(edges(layers.clone()), "0>1 0.25, 1>2 0.5, 2>0 0.75");
    assert!(notes(layers).contains("alpha_1"));
    let pruned = json!({ "layer_0_head_0": [[1, 0]], "layer_0_head_2": [[0, 1]] });
    assert!(notes(pruned.to_string()).contains("“layer_0_head_2” is head 1"));
}

#[test]
fn what_would_be_misread_is_refused() {
    let records = json!([{ "to": 1, "from": 0 }, { "to": 0.25, "from": 0.75 }]);
    assert_refused(open(records.to_string()), Code::Unsupported, &["list of records"]);
    assert_refused(open("(0, 0) (1, 0) {}\n(0, 0) (0, 1) {}"), Code::Unsupported, &["tuples"]);
    assert_eq!(edges("(0, 0)\t(1, 0)\t{}\n(0, 0)\t(0, 1)\t{}"), "(0, 0)>(1, 0), (0, 0)>(0, 1)");
    assert_refused(
        open("#save.py\n# GMT Sat Dec 26\n# \n0 1 2\n1 3 4\n2\n3\n4"),
        Code::Unsupported,
        &["adjacency list"],
    );
    let blocks = npz(&[("format", npy("|S3", "()", b"bsr")), ("data", floats("(1, 2, 2)", &[1.0; 4]))]);
    assert_refused(open(blocks), Code::Unsupported, &["BSR"]);
    let names = npy("|S1", "(600000,)", &[b'a'; 600_000]);
    assert_refused(open(npz(&[("a", names.clone()), ("b", names)])), Code::Limit, &["too large"]);
}
