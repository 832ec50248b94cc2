//! The `limits` step: softmax and linear attention on the same inputs.

use yew::prelude::*;

use crate::app::lessons::sentence::Sentence;
use crate::app::lessons::step::{Shown, StepProps};
use crate::experiments::rnn::LinearAttentionForms;
use crate::experiments::words::{Qkv, embed};
use crate::t;
use crate::ui::hooks::{use_latest, use_noted_experiment};
use crate::ui::views::cells::Cells;
use crate::ui::views::text::weight;
use crate::ui::views::tiles::{caption, controls, row, share, tile};

#[component]
pub fn Contrast(props: &StepProps) -> Html {
    let params = props.params();
    let sentence = Sentence::read(&params);
    let gain = params.number("gain", 0.0..=8.0, 3.0_f32);
    let wanted = |softmax: bool| {
        sentence.words.clone().map(|words| {
            let inputs = Qkv::of(&embed(&words, true));
            Some((
                LinearAttentionForms {
                    inputs: Qkv { q: inputs.q.map(|number| gain.value * number), ..inputs },
                    chunk: words.len(),
                    softmax,
                    causal: true,
                },
                words,
            ))
        })
    };
    let sharp = use_noted_experiment(&props.worker, wanted(true));
    let linear = use_noted_experiment(&props.worker, wanted(false));
    let (both, _) = use_latest(sharp.latest.zip(linear.latest).filter(|(sharp, linear)| sharp.note == linear.note));
    let shown = both.map(|(sharp, linear)| {
        let words = &sharp.note;
        let count = sharp.note.len();
        let cell = ((share(props.width, if props.is_narrow() { 1 } else { 2 }) - Cells::label_room(words))
            / count as f32)
            .min(36.0);
        let sides = [("softmax", t!("tile-softmax"), &sharp), ("matrix linear", t!("tile-linear"), &linear)];
        let [softmax, features] = [&sharp, &linear].map(|run| {
            let largest = |query: usize| (0..count).filter_map(|key| run.weights.get(query, key)).fold(0.0, f32::max);
            weight((0..count).map(largest).sum::<f32>() / count as f32)
        });
        Shown::new([
            row(sides.map(|(part, title, run)| {
                tile(
                    part,
                    title,
                    Cells::weights_up_to(run.weights.clone(), 1.0, cell).rows(words).columns(words).with_values(),
                )
            })),
            caption(t!("caption-contrast", softmax = softmax, linear = features).into()),
        ])
    });
    props.show(
        &params,
        sharp.status.and(linear.status),
        controls([sentence.text_box, gain.slider(t!("query-gain"), 0.1)]),
        shown,
    )
}
