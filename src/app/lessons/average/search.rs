//! The `search` step: a search box whose answer is a blend of colours.

use std::collections::BTreeSet;

use unicode_width::UnicodeWidthChar;
use yew::prelude::*;

use crate::app::lessons::parts::weighed;
use crate::app::lessons::step::{Shown, StepProps};
use crate::base::tensor::Tensor;
use crate::experiments::average::SingleHead;
use crate::experiments::recorded::examples;
use crate::experiments::words::Qkv;
use crate::t;
use crate::ui::hooks::use_noted_experiment;
use crate::ui::views::network::css_colour;
use crate::ui::views::params::Param;
use crate::ui::views::text::{number, token, weight};
use crate::ui::views::tiles::{controls, row, tile};

/// In the order of `search-colours`.
const COLOURS: [[f32; 3]; 8] = [
    [0.55, 0.05, 0.1],
    [1.0, 0.25, 0.2],
    [0.05, 0.15, 0.5],
    [0.5, 0.78, 1.0],
    [0.05, 0.35, 0.15],
    [0.6, 0.9, 0.5],
    [1.0, 0.85, 0.15],
    [0.15, 0.65, 0.65],
];
const SHARPNESS: f32 = 8.0;

/// Each pair of neighbouring letters, or in Chinese, each character.
fn pieces(text: &str) -> BTreeSet<[char; 2]> {
    let letters: Vec<char> =
        [' '].into_iter().chain(text.chars().take(200).flat_map(char::to_lowercase)).chain([' ']).collect();
    let piece = |pair: &[char]| {
        if pair[1].width() == Some(2) {
            Some([pair[1]; 2])
        } else {
            (pair[0].width() != Some(2)).then_some([pair[0], pair[1]])
        }
    };
    letters.windows(2).filter(|pair| pair != &[' '; 2]).filter_map(piece).collect()
}

/// Vectors of length 1, with a place for each piece that any of them has.
fn vectors(query: &str, names: &[String]) -> Qkv {
    let query = pieces(query);
    let keys = names.iter().map(|name| pieces(name)).collect::<Vec<_>>();
    let all: Vec<_> = keys.iter().chain([&query]).flatten().collect::<BTreeSet<_>>().into_iter().collect();
    let entry = |own: &BTreeSet<[char; 2]>, at: usize| {
        if own.contains(all[at]) { (own.len() as f32).sqrt().recip() } else { 0.0 }
    };
    Qkv {
        q: Tensor::from_fn(1, all.len(), |_, at| entry(&query, at)),
        k: Tensor::from_fn(keys.len(), all.len(), |key, at| entry(&keys[key], at)),
        v: Tensor::new([COLOURS.len(), 3], COLOURS.as_flattened().to_vec()),
    }
}

fn swatch(colour: [f32; 3], [width, height]: [u32; 2]) -> Html {
    html! { <svg class="colour" width={width.to_string()} height={height.to_string()} role="img" aria-label={css_colour(colour)}><rect width="100%" height="100%" rx="5" fill={css_colour(colour)} /></svg> }
}

#[component]
pub fn Search(props: &StepProps) -> Html {
    let params = props.params();
    let names = examples(t!("search-colours"));
    let text: Param<String> = params.parsed("search", || t!("example-search"));
    let found = use_noted_experiment(
        &props.worker,
        Ok(Some((SingleHead { inputs: vectors(&text.value, &names), scale: SHARPNESS, allowed: None }, ()))),
    );
    let shown = found.latest.map(|trial| {
        let rows = names.iter().enumerate().map(|(key, name)| html! {
            <tr>
                <th scope="row" data-part="key">{ token("key", name) }</th><td>{ number(trial.scores.data()[key].into()) }</td>
                <td data-part="weights">{ weighed(trial.weights.data()[key]) }</td>
                <td data-part="value">{ swatch(COLOURS[key], [40, 18]) }</td>
            </tr>
        });
        let table = html! {
            <table class="ledger">
                <thead><tr><th>{ t!("search-key") }</th><th>{ t!("ledger-score") }</th><th>{ t!("ledger-weight") }</th><th>{ t!("search-value") }</th></tr></thead>
                <tbody>{ for rows }</tbody>
            </table>
        };
        let best = trial.weights.largest_in(0);
        let blend = [0, 1, 2].map(|channel| trial.output.data()[channel]);
        Shown::new([row([tile("table", t!("search-table"), table), tile("output", t!("search-output"), swatch(blend, [200, 64]))])])
            .value("best", token("key", &names[best]))
            .value("weight", weight(trial.weights.data()[best]))
    });
    props.show(
        &params,
        found.status,
        html! { <div data-part="query">{ controls([text.text_box(t!("search-label"))]) }</div> },
        shown,
    )
}
