//! The `order` step: the same words in two orders, with and without positions.

use yew::prelude::*;

use super::masks::edges_where;
use super::pair::WordGraph;
use crate::app::lessons::sentence::{Sentence, chosen_word};
use crate::app::lessons::step::{Shown, StepProps};
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::experiments::Agreement;
use crate::experiments::gnn::MaskedAttention;
use crate::experiments::words::{Qkv, WIDTH, embed};
use crate::t;
use crate::ui::hooks::{Size, use_latest, use_noted_experiment};
use crate::ui::views::cells::Cells;
use crate::ui::views::tiles::{caption, controls, row, share, tile, verdict};

/// Each word's new place. Shuffle 0 leaves them, and every other one moves some.
fn ranks(count: usize, shuffle: u64) -> Vec<usize> {
    let mut random = Random::seeded(shuffle);
    let moving = std::iter::repeat_with(|| random.permutation(count)).find(|order| count < 2 || !order.is_sorted());
    moving.filter(|_| shuffle > 0).unwrap_or_else(|| (0..count).collect())
}

fn in_order(words: &[String], ranks: &[usize]) -> Vec<String> {
    let mut shuffled = words.to_vec();
    words.iter().zip(ranks).for_each(|(word, &rank)| shuffled[rank] = word.clone());
    shuffled
}

#[component]
pub fn Order(props: &StepProps) -> Html {
    let params = props.params();
    let sentence = Sentence::read(&params);
    let positions = params.switch("positions", false);
    let shuffle = params.parsed("shuffle", || 0_u64);
    let wanted = |shuffle: u64| {
        sentence.words.clone().map(|words| {
            let ranks = ranks(words.len(), shuffle);
            let inputs = Qkv::of(&embed(&in_order(&words, &ranks), positions.value));
            let allowed = edges_where(words.len(), |_, _| true);
            Some((
                MaskedAttention { scale: inputs.scale(), inputs, allowed, cut: None, multiplies: false },
                ((words, positions.value), ranks),
            ))
        })
    };
    let first = use_noted_experiment(&props.worker, wanted(0));
    let second = use_noted_experiment(&props.worker, wanted(shuffle.value));
    let (both, _) = use_latest(first.latest.zip(second.latest).filter(|(first, second)| first.note.0 == second.note.0));

    let shown = both.map(|(first, second)| {
        let ((words, _), ranks) = &second.note;
        let count = second.note.1.len();
        let query = chosen_word(&params, count);
        let width = props.width.min(400.0);
        let unshuffled = Tensor::from_fn(count, WIDTH, |word, at| second.edge_output.slice(ranks[word])[at]);
        let weights = first.edges.ends().iter().filter_map(|&[key, query]| second.matrix.get(ranks[query as usize], ranks[key as usize]));
        let graph = html! {
            <WordGraph words={words.clone()} edges={&first.edges} weights={std::rc::Rc::new(weights.collect::<Vec<_>>())} ranks={ranks.clone()}
                size={Size { width, height: (13.0 * count as f32 + 30.0).max(240.0) }} query={query.value} on_word={query.set} />
        };
        let agreement = Agreement::between(first.edge_output.data(), unshuffled.data());
        let across = (share(props.width, 2) - Cells::label_room(words)) / WIDTH as f32;
        let output = |tensor| Cells::signed(tensor, agreement.scale, 15.0).cell_width(across.min(24.0)).rows(words).row(query.value);
        let shown = Shown::new([
            row([tile("graph query", t!("tile-ring"), graph)]),
            caption(html! { <bdi class="token">{ in_order(words, ranks).join(" ") }</bdi> }),
            row([tile("edge-output outputs", t!("tile-output-before"), output(&first.edge_output)), tile("matrix-output outputs", t!("tile-output-after"), output(&unshuffled))]),
            verdict(t!("sides-orders"), agreement),
        ]);
        Shown { outcome: Some(if agreement.holds() { "same" } else { "all" }), ..shown }
    });
    let next = shuffle.value.wrapping_add(1);
    let button =
        html! { <button class="primary" onclick={shuffle.set.reform(move |_| next)}>{ t!("shuffle") }</button> };
    props.show(
        &params,
        first.status.and(second.status),
        controls([sentence.text_box, button, positions.checkbox(t!("add-positions"))]),
        shown,
    )
}
