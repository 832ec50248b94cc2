//! The sentence beneath the picture, which reads out the lit token's path, and the key to the picture's marks.

use yew::prelude::*;

use super::scene::Scene;
use crate::ui::views::text::{token, weight};
use crate::{rich, t};

fn mark(class: &'static str, label: String) -> Html {
    let shape = match class {
        "ink-residual" | "ink-bypass" => "M0 7H20",
        "ink-norm" => "M8 0H12V14H8Z",
        "ink-linear" => "M4 5L16 0V14L4 9Z",
        _ => "M2 7V2M5.5 7V10M9 7V4M12.5 7V13M16 7V3",
    };
    html! {
        <li>
            <svg width="20" height="14" aria-hidden="true">
                <path {class} d={shape} />
            </svg>
            <span>{ label }</span>
        </li>
    }
}

pub fn caption(scene: &Scene, query: usize) -> Html {
    let key = scene.strongest_key(query);
    let key_label = &scene.key_tokens[key].label;
    let sentence = match scene.weight(query, key) {
        None => t!("model-caption-no-numbers").into(),
        Some(_) if scene.is_ablated => t!("model-caption-ablated").into(),
        Some(amount) => rich!(
            "model-caption",
            query = token("query", &scene.tokens[query].label),
            key = token("key", key_label),
            value = token("value", key_label),
            weight = html! { <b>{ weight(amount) }</b> }
        ),
    };
    let norm = if scene.layer_architecture().is_rms_norm { "RMSNorm" } else { "LayerNorm" };
    html! {
        <div class="model-caption">
            <p class="caption">{ sentence }</p>
            <ul class="model-key" part="legend">
                { mark("ink-residual", t!("model-key-residual")) }
                if scene.layer_architecture().mlp.is_parallel {
                    { mark("ink-bypass", t!("model-key-bypass")) }
                }
                { mark("ink-bars", t!("model-key-vector")) }
                { mark("ink-linear", t!("model-key-linear")) }
                { mark("ink-norm", norm.to_owned()) }
            </ul>
        </div>
    }
}
