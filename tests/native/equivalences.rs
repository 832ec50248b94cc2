//! The recording behind the home page's pictures of the equivalences is what the walkthroughs' experiments compute.
//!
//! `ATLAS_RECORD=1 cargo test --test native equivalences` writes it again.

use attention_atlas::base::tensor::Tensor;
use attention_atlas::data::analysis::masked_matrix::MaskedMatrix;
use attention_atlas::data::graph::Edges;
use attention_atlas::data::photos::SamplePhoto;
use attention_atlas::experiments::cnn::{ConstructionFaults, ConvolutionByAttention, HeadWeights};
use attention_atlas::experiments::equivalences::{
    ConvolutionSides, Equivalences, GraphSides, RecurrenceSides, WORDS, WeightedEdge,
};
use attention_atlas::experiments::gnn::MaskedAttention;
use attention_atlas::experiments::rnn::LinearAttentionForms;
use attention_atlas::experiments::words::{D_MODEL, Qkv, embed};
use attention_atlas::experiments::{Agreement, decode, encode};

use crate::experiments::run;
use crate::support::project;

/// The pixels of an output `[3, side, side]`.
fn pixels(output: &Tensor) -> Vec<[u8; 3]> {
    let level = |channel: usize, pixel: usize| (255.0 * output.slice(channel)[pixel]).round() as u8;
    (0..output.slice(0).len()).map(|pixel| [0, 1, 2].map(|channel| level(channel, pixel))).collect()
}

/// The emboss kernel on the coffee cup, which is how the walkthrough opens.
fn convolution() -> ConvolutionSides {
    const QUERY: usize = 20;
    let kernel = Tensor::new([3, 3], vec![-2.0, -1.0, 0.0, -1.0, 1.0, 1.0, 0.0, 1.0, 2.0]);
    let image = SamplePhoto::Coffee.picture().tensor();
    let faults = ConstructionFaults::default();
    let result =
        run(&ConvolutionByAttention { image, kernel, stride: 1, dilation: 1, padding: 1, alpha: 46.0, faults });
    // The keys include the padding, so key `QUERY` is the one before the query's own pixel.
    let around_query = |HeadWeights { factors: [down, across], .. }: &HeadWeights| {
        let weight = |row, column| down.slice(QUERY)[QUERY + row] * across.slice(QUERY)[QUERY + column];
        MaskedMatrix::from(&Tensor::from_fn(3, 3, weight))
    };
    ConvolutionSides {
        heads: result.heads.iter().map(around_query).collect(),
        by_attention: pixels(&result.by_attention),
        by_sliding: pixels(&result.by_sliding),
        agreement: Agreement::between(result.by_attention.data(), result.by_sliding.data()),
    }
}

fn inputs() -> Qkv {
    Qkv::project(&embed(&WORDS.map(str::to_owned), true))
}

/// A window of two words to either side.
fn message_passing() -> GraphSides {
    let n = WORDS.len() as u32;
    let pairs = (0..n).flat_map(|key| (0..n).map(move |query| [key, query]));
    let allowed = Edges::new(WORDS.len(), pairs.filter(|[key, query]| key.abs_diff(*query) <= 2));
    let inputs = inputs();
    let scale = inputs.scale();
    let result = run(&MaskedAttention { inputs, scale, allowed, removed_edge: None, multiplies_by_mask: false });
    let edge = |(edge, &weight): (usize, &f32)| WeightedEdge {
        source: result.edges.source(edge),
        target: result.edges.target(edge),
        weight,
    };
    GraphSides {
        edges: result.edge_weights.iter().enumerate().map(edge).collect(),
        agreement: Agreement::between(result.matrix_output.data(), result.edge_output.data()),
        weights: result.matrix_weights,
    }
}

fn recurrence() -> RecurrenceSides {
    let result = run(&LinearAttentionForms { inputs: inputs(), chunk_size: 3, uses_softmax: false, is_causal: true });
    let without_normaliser = |state: &Tensor| Tensor::from_fn(D_MODEL, D_MODEL, |row, column| state.slice(row)[column]);
    RecurrenceSides {
        states: result.states.iter().map(without_normaliser).collect(),
        agreement: Agreement::between(result.parallel.data(), result.recurrent.data()),
        weights: result.weights,
    }
}

/// Every number that the home page draws, with −1 for a masked cell.
fn drawn_numbers(Equivalences { convolution, message_passing, recurrence }: &Equivalences) -> Vec<f32> {
    let matrices = convolution.heads.iter().chain([&message_passing.weights, &recurrence.weights]);
    let cells = matrices.flat_map(|matrix| matrix.cells().map(|cell| cell.unwrap_or(-1.0)));
    let pixels = [&convolution.by_attention, &convolution.by_sliding].into_iter().flatten().flatten();
    let edges = message_passing.edges.iter().flat_map(|edge| [edge.source as f32, edge.target as f32, edge.weight]);
    let states = recurrence.states.iter().flat_map(|state| state.data()).copied();
    cells.chain(pixels.map(|&level| f32::from(level) / 255.0)).chain(edges).chain(states).collect()
}

#[test]
fn the_home_pages_recording_is_what_the_experiments_compute() {
    let computed =
        Equivalences { convolution: convolution(), message_passing: message_passing(), recurrence: recurrence() };
    let path = project(&format!("www/{}", Equivalences::RECORDING));
    if std::env::var_os("ATLAS_RECORD").is_some() {
        std::fs::write(&path, encode(&computed)).unwrap();
    }
    let recorded: Equivalences = decode(&std::fs::read(&path).unwrap());
    assert!(Agreement::between(&drawn_numbers(&recorded), &drawn_numbers(&computed)).holds());
    for agreement in [recorded.convolution.agreement, recorded.message_passing.agreement, recorded.recurrence.agreement]
    {
        assert!(agreement.holds(), "{agreement:?}");
    }
    // Each head has all its weight on the pixel of its own tap.
    for (tap, head) in recorded.convolution.heads.iter().enumerate() {
        assert!((head.get(tap / 3, tap % 3).unwrap() - 1.0).abs() < 1e-6, "head {tap}");
    }
}
