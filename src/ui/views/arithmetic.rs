//! One cell's arithmetic, from its query and key to its share of the output.

use std::rc::Rc;

use yew::prelude::*;

use super::raster::Raster;
use super::text::{number, token};
use super::theme::Ramp;
use crate::data::analysis::arithmetic::{HeadVectors, WeightArithmetic};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::attention_mask::AttentionMask;
use crate::ui::hooks::PtrEq;
use crate::{rich, t};

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub vectors: PtrEq<HeadVectors>,
    pub mask: AttentionMask,
    /// Each a token's index and label.
    pub query: (usize, AttrValue),
    pub key_token: (usize, AttrValue),
}

/// A vector as a strip of colours, scaled to its own largest entry, which is stated.
fn strip(name: Html, values: &[f32]) -> Html {
    let largest = values.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    let positions = MaskedMatrix::from_fn(1, values.len(), |_, at| Some(0.5 + 0.5 * values[at] / largest));
    html! {
        <div class="strip" title={values.iter().map(|value| format!("{value:.2}")).collect::<Vec<_>>().join("  ")}>
            <dt>{ name }</dt>
            <dd><Raster positions={PtrEq::from(Rc::new(positions))} ramp={Ramp::Signed} /><small>{ format!("±{largest:.1}") }</small></dd>
        </div>
    }
}

fn step(name: &'static str, label: impl Into<Html>, value: String) -> Html {
    html! { <div class="step" data-step={name}><dt>{ label.into() }</dt><dd>{ value }</dd></div> }
}

#[component]
pub fn CellArithmetic(Props { vectors, mask, query, key_token: key }: &Props) -> Html {
    let cell = WeightArithmetic::new(vectors, *mask, query.0, key.0);
    let symbol = |role: &'static str, letter: &'static str| html! { <var class={role}>{ letter }</var> };
    let q = symbol("query", "q");
    let k = symbol("key", "k");
    let v = symbol("value", "v");
    let width = cell.products.len();
    let is_usual_scale = (vectors.scale * (width as f32).sqrt() - 1.0).abs() < 1e-5;
    let scale = if is_usual_scale { format!("1/√{width}") } else { number(vectors.scale.into()).replace(".000", "") };
    let exponent = if cell.masked { "−∞".to_owned() } else { number(cell.score) };
    let peak = if cell.peak < 0.0 { format!("+ {}", number(-cell.peak)) } else { format!("− {}", number(cell.peak)) };
    let steps = html! {
        <dl class="arithmetic">
            { strip(html! { <>{ q.clone() }{ " " }{ token("query", &query.1) }</> }, vectors.q.slice(query.0)) }
            { strip(html! { <>{ k.clone() }{ " " }{ token("key", &key.1) }</> }, vectors.k.slice(key.0)) }
            { strip(html! { <>{ q.clone() }{ " × " }{ k.clone() }</> }, &cell.products) }
            { step("dot", rich!("step-dot", q = q, k = k, count = width.to_string()), number(cell.dot)) }
            { step("score", t!("step-scale", scale = scale), number(cell.score - cell.bias.unwrap_or(0.0))) }
            { cell.bias.map(|bias| step("bias", t!("step-bias", bias = number(bias)), number(cell.score))).unwrap_or_default() }
            { step("mask", if cell.masked { t!("step-masked") } else { t!("step-visible") }, exponent.clone()) }
            { step("exponential", html! { <span title={t!("step-exponential-hint")}>{ format!("exp({exponent} {peak})") }</span> }, number(cell.exponential)) }
            { step("weight", t!("step-weight", total = number(cell.total)), number(cell.weight)) }
            { strip(html! { <>{ v }{ " " }{ token("value", &key.1) }</> }, vectors.v.slice(key.0)) }
            { strip(t!("step-output").into(), &cell.output) }
            { step("share", html! { <span title={t!("step-share-hint")}>{ t!("step-share") }</span> }, number(cell.share)) }
        </dl>
    };
    html! { <>{ steps }<p class="note signed-key">{ t!("legend-negative") }<i />{ t!("legend-positive") }</p></> }
}
