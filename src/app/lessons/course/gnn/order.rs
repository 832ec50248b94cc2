//! The `order` step: the same words in two orders, with and without positions.

use std::rc::Rc;

use yew::prelude::*;

use super::masks::edges_where;
use super::word_graph::WordGraph;
use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::app::lessons::widgets::{Sentence, selected_word};
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::experiments::Agreement;
use crate::experiments::gnn::MaskedAttention;
use crate::experiments::words::{D_MODEL, Qkv, embed};
use crate::t;
use crate::ui::hooks::{ExperimentResult, Size, use_experiment_with_note, use_latest};
use crate::ui::views::cells::Cells;
use crate::ui::views::params::Params;
use crate::ui::views::tiles::{caption, controls, row, tile, tile_width, verdict};

/// The sentence that a result is about, and the order that its words were given in.
#[derive(Clone, PartialEq)]
struct WordOrder {
    /// The words as they were typed.
    words: Vec<String>,
    has_positions: bool,
    /// Each word's place after the shuffle.
    ranks: Vec<usize>,
}

type OrderResult = ExperimentResult<MaskedAttention, WordOrder>;

/// Each word's place after a shuffle. Seed 0 keeps the order, and every other seed moves some words.
fn shuffled_ranks(count: usize, seed: u64) -> Vec<usize> {
    if seed == 0 {
        return (0..count).collect();
    }
    let mut random = Random::seeded(seed);
    loop {
        let ranks = random.permutation(count);
        if count < 2 || !ranks.is_sorted() {
            return ranks;
        }
    }
}

fn reordered(words: &[String], ranks: &[usize]) -> Vec<String> {
    let mut shuffled = words.to_vec();
    for (word, &rank) in words.iter().zip(ranks) {
        shuffled[rank].clone_from(word);
    }
    shuffled
}

/// Unmasked attention over the shuffled words.
fn shuffled_attention(words: Vec<String>, has_positions: bool, seed: u64) -> (MaskedAttention, WordOrder) {
    let ranks = shuffled_ranks(words.len(), seed);
    let inputs = Qkv::project(&embed(&reordered(&words, &ranks), has_positions));
    let allowed = edges_where(words.len(), |_, _| true);
    let setup =
        MaskedAttention { scale: inputs.scale(), inputs, allowed, removed_edge: None, multiplies_by_mask: false };
    (setup, WordOrder { words, has_positions, ranks })
}

fn draw(props: &StepProps, params: &Params, original: &OrderResult, shuffled: &OrderResult) -> StepFigure {
    let WordOrder { words, ranks, .. } = &shuffled.note;
    let count = ranks.len();
    let query = selected_word(params, count);

    // The shuffled weights and outputs are put back in the original order, so that they compare word by word.
    let shuffled_weight =
        |&[key, query]: &[u32; 2]| shuffled.matrix_weights.get(ranks[query as usize], ranks[key as usize]);
    let weights: Vec<f32> = original.edges.ends().iter().filter_map(shuffled_weight).collect();
    let unshuffled =
        Tensor::from_fn(count, D_MODEL, |word, dimension| shuffled.edge_output.slice(ranks[word])[dimension]);
    let agreement = Agreement::between(original.edge_output.data(), unshuffled.data());

    let size = Size { width: props.width.min(400.0), height: (13.0 * count as f32 + 30.0).max(240.0) };
    let graph = html! {
        <WordGraph words={words.clone()} edges={&original.edges} weights={Rc::new(weights)} ranks={ranks.clone()}
            {size} query={query.value} on_word={query.set} />
    };
    let cell_width = ((tile_width(props.width, 2) - Cells::label_width(words)) / D_MODEL as f32).min(24.0);
    let output = |tensor: &Tensor| {
        Cells::signed(tensor, agreement.scale, 15.0).cell_width(cell_width).row_labels(words).outline_row(query.value)
    };
    StepFigure::new([
        row([tile("graph query", t!("tile-ring"), graph)]),
        caption(html! { <bdi class="token">{ reordered(words, ranks).join(" ") }</bdi> }),
        row([
            tile("edge-output outputs", t!("tile-output-before"), output(&original.edge_output)),
            tile("matrix-output outputs", t!("tile-output-after"), output(&unshuffled)),
        ]),
        verdict(t!("sides-orders"), agreement),
    ])
    .outcome(if agreement.holds() { "same" } else { "all" })
}

#[component]
pub fn Order(props: &StepProps) -> Html {
    let params = props.params();
    let sentence = Sentence::read(&params);
    let positions = params.switch("positions", false);
    let seed = params.parsed("shuffle", || 0_u64);
    let request =
        |seed: u64| sentence.words.clone().map(|words| Some(shuffled_attention(words, positions.value, seed)));
    let original = use_experiment_with_note(&props.worker, request(0));
    let shuffled = use_experiment_with_note(&props.worker, request(seed.value));
    // The two results arrive separately, and can be compared only when they are about the same input.
    let comparable = original.latest.zip(shuffled.latest).filter(|(original, shuffled)| {
        original.note.words == shuffled.note.words && original.note.has_positions == shuffled.note.has_positions
    });
    let (latest, _) = use_latest(comparable);
    let figure = latest.map(|(original, shuffled)| draw(props, &params, &original, &shuffled));

    let next_seed = seed.value.wrapping_add(1);
    let onclick = seed.set.reform(move |_: MouseEvent| next_seed);
    let button = html! { <button class="primary" part="control shuffle" {onclick}>{ t!("shuffle") }</button> };
    let inputs = controls([sentence.text_box, button, positions.checkbox(t!("add-positions"))]);
    props.render(&params, original.status.and(shuffled.status), inputs, figure)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_seed_zero_keeps_the_order() {
        assert_eq!(shuffled_ranks(3, 0), [0, 1, 2]);
        assert!((1..20).all(|seed| shuffled_ranks(2, seed) == [1, 0]));
    }

    #[test]
    fn each_word_moves_to_its_rank() {
        assert_eq!(reordered(&["a", "b", "c"].map(str::to_owned), &[2, 0, 1]), ["b", "c", "a"]);
    }
}
