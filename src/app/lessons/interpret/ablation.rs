//! The `ablation` step: each head's largest weight, against what switching it off does.

use yew::prelude::*;

use crate::app::lessons::answers::use_answers;
use crate::app::lessons::parts::text_with_examples;
use crate::app::lessons::step::{Shown, StepProps};
use crate::experiments::recorded::sweep;
use crate::state::change;
use crate::ui::views::plot::{Axis, Plot, Point};
use crate::ui::views::text::{number, token, weight};
use crate::ui::views::tiles::{caption, controls, row, tile};
use crate::{rich, t};

/// A head matters if switching it off moves the probability by this share of itself.
const MATTERS: f32 = 0.1;

#[component]
pub fn Ablation(props: &StepProps) -> Html {
    let params = props.params();
    let (text, text_box) = text_with_examples(&params, "text", t!("example-names"), &[]);
    let reveal = params.switch("effects", false);
    let answers = use_answers(props, &params, vec![sweep(&text)]);
    let shown = answers.first().map(|heard| {
        let words = heard.labels();
        let heads = heard.maps[0].rows();
        let (guess, intact) = &heard.guesses[0][0];
        let n = words.len();
        let all = 0..heard.without.len();
        // The first token is the sink, so it is left out unless it is the only one.
        let looks = |index: usize| {
            let last_row = &heard.maps[index / heads].slice(index % heads)[(n - 1) * n..];
            last_row.iter().copied().enumerate().skip(usize::from(n > 1)).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
        };
        let effect = |index: usize| heard.without[index] - intact;
        let sharp: Vec<usize> = all.clone().filter(|&index| looks(index).1 > 0.5).collect();
        let mattering = sharp.iter().filter(|&&index| effect(index).abs() > MATTERS * intact).count();
        let sharpest = all.clone().max_by(|&a, &b| looks(a).1.total_cmp(&looks(b).1)).unwrap_or(0);
        let layer = params.index("layer", heard.maps.len(), sharpest / heads);
        let head = params.index("head", heads, sharpest % heads);
        let chosen = layer.value * heads + head.value;

        let point = |index: usize| Point {
            at: (looks(index).1.into(), if reveal.value { effect(index).into() } else { 0.0 }),
            name: t!("head-name", layer = index / heads, head = index % heads),
            is_chosen: index == chosen,
            on_click: params.on_patch.reform(move |()| vec![change("layer", index / heads), change("head", index % heads)]),
        };
        let reach = 1.1 * f64::from(all.clone().map(|index| effect(index).abs()).fold(0.01, f32::max));
        let plot = Plot { size: [props.width.min(620.0), 300.0], x: Axis::Linear(0.0, 1.0), y: Axis::Linear(-reach, reach), x_title: t!("ablation-weight"), series: Vec::new(), rule: None };
        let plot = plot.with_points(all.clone().filter(|&index| index != chosen).chain([chosen]).map(point).collect());
        let (key, share) = looks(chosen);
        let bold = |text: String| html! { <b>{ text }</b> };
        let sentence = html! {
            <>
                { rich!("ablation-looks", share = bold(weight(share)), key = token("key", &words[key])) }{ " " }
                if reveal.value { { rich!("ablation-effect", before = bold(number((*intact).into())), after = bold(number(heard.without[chosen].into()))) } }
            </>
        };
        let outcome = if mattering == sharp.len() { "all" } else if 4 * mattering > 3 * sharp.len() { "nearly-all" } else { "some" };
        let shown = Shown::new([controls([layer.slider(t!("layer"), 1), head.slider(t!("head"), 1)]), row([tile("plot", t!("ablation-title", guess = guess), plot)]), caption(sentence)]);
        Shown { outcome: Some(outcome), ..shown }
            .value("guess", token("plain", guess))
            .value("probability", weight(*intact))
            .value("sharp", sharp.len())
            .value("mattering", mattering)
    });
    answers.show(props, &params, controls([text_box, reveal.checkbox(t!("ablation-reveal"))]), shown)
}
