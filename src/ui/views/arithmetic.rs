//! One cell's arithmetic, from its query and key to its share of the output.

use std::rc::Rc;

use yew::prelude::*;

use super::raster::Raster;
use super::text::{number, token};
use super::theme::Ramp;
use crate::data::analysis::arithmetic::{HeadVectors, WeightArithmetic};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::attention_mask::AttentionMask;
use crate::data::swap::Rule;
use crate::ui::hooks::PtrEq;
use crate::{rich, t};

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub vectors: PtrEq<HeadVectors>,
    pub mask: AttentionMask,
    /// The head's swapped rule, if it has one.
    pub rule: Option<Rule>,
    pub query: IndexedToken,
    /// Yew reserves the name `key`.
    pub key_token: IndexedToken,
}

#[derive(Clone, PartialEq)]
pub struct IndexedToken {
    pub index: usize,
    pub label: AttrValue,
}

/// A vector as a strip of colours, scaled to its own largest magnitude, which is printed beside it.
fn vector_strip(name: Html, values: &[f32]) -> Html {
    let largest = values.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    let positions = MaskedMatrix::from_fn(1, values.len(), |_, index| Some(0.5 + 0.5 * values[index] / largest));
    let title = values.iter().map(|value| format!("{value:.2}")).collect::<Vec<_>>().join("  ");
    html! {
        <div class="strip" {title}>
            <dt>{ name }</dt>
            <dd>
                <Raster positions={PtrEq::from(Rc::new(positions))} ramp={Ramp::Signed} />
                <small>{ format!("±{largest:.1}") }</small>
            </dd>
        </div>
    }
}

/// One line of the calculation, with its result.
fn step(name: &'static str, label: impl Into<Html>, value: String) -> Html {
    html! {
        <div class="step" data-step={name}>
            <dt>{ label.into() }</dt>
            <dd>{ value }</dd>
        </div>
    }
}

fn symbol(role: &'static str, letter: &'static str) -> Html {
    html! { <var class={role}>{ letter }</var> }
}

fn joined(left: Html, separator: &'static str, right: Html) -> Html {
    html! { <>{ left }{ separator }{ right }</> }
}

fn with_hint(text: String, hint: String) -> Html {
    html! { <span title={hint}>{ text }</span> }
}

/// The factor that scales the scores, written as `1/√d_head` if that is what it is.
fn scale_text(scale: f32, d_head: usize) -> String {
    let is_usual = (scale * (d_head as f32).sqrt() - 1.0).abs() < 1e-5;
    if is_usual { format!("1/√{d_head}") } else { number(scale.into()).replace(".000", "") }
}

/// The softmax's numerator. The row's largest score is subtracted for numerical stability.
fn exponential_text(score: &str, max_score: f64) -> String {
    if max_score < 0.0 {
        format!("exp({score} + {})", number(-max_score))
    } else {
        format!("exp({score} − {})", number(max_score))
    }
}

/// The steps from the dot product to the softmax's numerator.
fn softmax_steps(cell: &WeightArithmetic, scale: f32, window: Option<usize>) -> Html {
    let scale_label = t!("step-scale", scale = scale_text(scale, cell.products.len()));
    let bias_step = cell.bias.map(|bias| step("bias", t!("step-bias", bias = number(bias)), number(cell.score)));
    let mask_label = match (cell.masked, cell.dropped, window) {
        (true, _, Some(size)) => t!("step-outside-window", size = size),
        (true, _, None) => t!("step-masked"),
        (_, true, _) => t!("step-dropped"),
        (_, _, Some(size)) => t!("step-inside-window", size = size),
        _ => t!("step-visible"),
    };
    let masked_score = if cell.masked || cell.dropped { "−∞".to_owned() } else { number(cell.score) };
    let exponential_label = with_hint(exponential_text(&masked_score, cell.peak), t!("step-exponential-hint"));
    html! {
        <>
            { step("score", scale_label, number(cell.score - cell.bias.unwrap_or(0.0))) }
            { bias_step.unwrap_or_default() }
            { step("mask", mask_label, masked_score) }
            { step("exponential", exponential_label, number(cell.numerator)) }
        </>
    }
}

/// Works through one attention weight: dot product, scale, bias, mask, softmax and weighted value.
#[component]
pub fn CellArithmetic(props: &Props) -> Html {
    let Props { vectors, mask, rule, query, key_token } = props;
    let IndexedToken { index: query, label: query_label } = query;
    let IndexedToken { index: key, label: key_label } = key_token;
    let cell = WeightArithmetic::new(vectors, *mask, *rule, *query, *key);
    let d_head = cell.products.len();
    let q = symbol("query", "q");
    let k = symbol("key", "k");
    let v = symbol("value", "v");
    let [q_factor, k_factor] = [&q, &k].map(|x| {
        if *rule == Some(Rule::Linear) {
            html! { <>{ "φ(" }{ x.clone() }{ ")" }</> }
        } else {
            x.clone()
        }
    });

    let numerator_step = |label: String| {
        step("numerator", if cell.masked { t!("step-masked-zero") } else { label }, number(cell.numerator))
    };
    let middle_steps = match rule {
        Some(Rule::Linear) => numerator_step(t!("step-linear")),
        Some(Rule::Uniform) => numerator_step(t!("step-uniform")),
        _ => softmax_steps(&cell, vectors.scale, mask.window()),
    };
    let dot_label = rich!("step-dot", q = q_factor.clone(), k = k_factor.clone(), count = d_head.to_string());
    html! {
        <>
            <dl class="arithmetic">
                { vector_strip(joined(q, " ", token("query", query_label)), vectors.q.slice(*query)) }
                { vector_strip(joined(k, " ", token("key", key_label)), vectors.k.slice(*key)) }
                { vector_strip(joined(q_factor, " × ", k_factor), &cell.products) }
                { step("dot", dot_label, number(cell.dot)) }
                { middle_steps }
                { step("weight", t!("step-weight", total = number(cell.total)), number(cell.weight)) }
                { vector_strip(joined(v, " ", token("value", key_label)), vectors.v.slice(*key)) }
                { vector_strip(t!("step-output").into(), &cell.output) }
                { step("share", with_hint(t!("step-share"), t!("step-share-hint")), number(cell.share)) }
            </dl>
            <p class="note signed-key">
                { t!("legend-negative") }
                <i />
                { t!("legend-positive") }
            </p>
        </>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_usual_scale_is_written_as_a_root() {
        assert_eq!(scale_text(0.125, 64), "1/√64");
        assert_eq!(scale_text(1.0, 64), "1");
        assert_eq!(scale_text(0.25, 64), "0.250");
    }

    #[test]
    fn subtracting_a_negative_maximum_is_written_as_adding() {
        assert_eq!(exponential_text("1", 2.5), "exp(1 − 2.500)");
        assert_eq!(exponential_text("1", -2.5), "exp(1 + 2.500)");
    }
}
