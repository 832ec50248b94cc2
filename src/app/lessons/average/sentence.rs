//! The `masks` and `heads` steps: every word of a sentence as a query.

use yew::prelude::*;

use crate::app::lessons::parts::{cell_for, head_map, word_matrix};
use crate::app::lessons::sentence::{Sentence, chosen_word};
use crate::app::lessons::step::{Shown, StepProps};
use crate::base::tensor::Tensor;
use crate::experiments::average::{MultiHead, SingleHead};
use crate::experiments::words::{Qkv, WIDTH, embed};
use crate::state::Named;
use crate::t;
use crate::ui::hooks::use_noted_experiment;
use crate::ui::views::cells::Cells;
use crate::ui::views::text::{token, weight};
use crate::ui::views::tiles::{controls, row, share, tile, verdict};

#[derive(Clone, Copy, PartialEq)]
enum Hiding {
    Nothing,
    Future,
    Padding,
}

impl Named for Hiding {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::Nothing, "full"), (Self::Future, "causal"), (Self::Padding, "padding")];
}

#[component]
pub fn Masks(props: &StepProps) -> Html {
    const PADS: usize = 2;
    let params = props.params();
    let sentence = Sentence::read(&params);
    let hiding = params.choice("mask", Hiding::Nothing);
    let wanted = sentence.words.map(|mut words| {
        let real = words.len();
        words.resize(real + PADS, "[PAD]".to_owned());
        let allows = |query, key| match hiding.value {
            Hiding::Nothing => true,
            Hiding::Future => key <= query,
            Hiding::Padding => key < real,
        };
        let inputs = Qkv::of(&embed(&words, true));
        let allowed = Tensor::from_fn(words.len(), words.len(), |query, key| allows(query, key).into());
        Some((SingleHead { scale: inputs.scale(), inputs, allowed: Some(allowed) }, words))
    });
    let found = use_noted_experiment(&props.worker, wanted);
    let shown = found.latest.map(|trial| {
        let words = &trial.note;
        let allowed = trial.setup.allowed.as_ref();
        let query = params.index("query", words.len(), words.len() / 3).value;
        let map =
            head_map(&trial.weights, 0, |query, key| allowed.is_none_or(|allowed| allowed.slice(query)[key] > 0.0));
        let own = trial.weights.slice(query);
        let seen = (0..words.len()).filter_map(|key| map.get(query, key)).count();
        Shown::new([row([tile(
            "matrix query",
            t!("masks-matrix"),
            word_matrix(map, words, props.width, query, &params).with_legend(),
        )])])
        .value("word", token("query", &words[query]))
        .value("seen", seen)
        .value("padding", weight(own[words.len() - PADS..].iter().sum()))
        .value("total", weight(own.iter().sum()))
    });
    let names = vec![
        (Hiding::Nothing, t!("mask-full")),
        (Hiding::Padding, t!("masks-padding")),
        (Hiding::Future, t!("mask-causal")),
    ];
    props.show(&params, found.status, controls([sentence.text_box, hiding.buttons(t!("mask"), names)]), shown)
}

#[component]
pub fn Heads(props: &StepProps) -> Html {
    let params = props.params();
    let sentence = Sentence::read(&params);
    let (heads, slider) = params.among("heads", t!("head-count"), &[1, 2, 4], 2);
    let found = use_noted_experiment(
        &props.worker,
        sentence.words.map(|words| Some((MultiHead { x: embed(&words, true), heads }, words))),
    );
    let shown = found.latest.map(|trial| {
        let words = &trial.note;
        let heads = trial.setup.heads;
        let query = chosen_word(&params, words.len()).value;
        let half = share(props.width, 2);
        let parts = ["first heads", "second heads", "third heads", "fourth heads"];
        let maps = (0..heads).map(|head| {
            let width = half.min(if heads == 4 { 190.0 } else { 280.0 });
            tile(
                parts[head],
                t!("stepper-head", head = head),
                word_matrix(head_map(&trial.weights, head, |_, _| true), words, width, query, &params),
            )
        });
        let across = ((half - Cells::label_room(words)) / WIDTH as f32).min(22.0);
        let vectors = |x: &Tensor| {
            Cells::signed(x, x.largest_magnitude(), cell_for(words, 150.0).max(12.0)).cell_width(across).rows(words)
        };
        let size = [words.len(), WIDTH / heads].map(|length| length as f32);
        let joined = (0..heads)
            .fold(vectors(&trial.joined), |cells, head| cells.outline("value", [0.0, head as f32 * size[1]], size));
        Shown::new([
            row(maps),
            row([
                tile("joined", t!("heads-joined"), joined),
                tile("output", t!("heads-output"), vectors(&trial.output).row(query)),
            ]),
            verdict(t!("sides-heads"), trial.agreement),
        ])
        .value("heads", heads)
        .value("width", WIDTH)
        .value("each", WIDTH / heads)
    });
    props.show(&params, found.status, controls([sentence.text_box, slider]), shown)
}
