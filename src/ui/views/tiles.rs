//! The parts of a figure, and the line that says whether two computations agree.

use yew::prelude::*;

use super::text::scientific;
use crate::experiments::Agreement;
use crate::{rich, t};

/// Between tiles, as in the stylesheet.
pub const GAP: f32 = 14.0;

/// Prose lights it by any word of `part`. Between steps it glides from the tile that had the same first word.
pub fn tile(part: &'static str, title: impl Into<Html>, content: impl Into<Html>) -> Html {
    html! { <div key={part} class="tile" data-part={part}><h4>{ title.into() }</h4>{ content.into() }</div> }
}

pub fn row(tiles: impl IntoIterator<Item = Html>) -> Html {
    html! { <div class="tiles">{ for tiles }</div> }
}

/// Keyed, because Yew matches a plain list from its end: a new last control would take the focus from the others.
pub fn controls(controls: impl IntoIterator<Item = Html>) -> Html {
    let controls = controls.into_iter().enumerate().map(|(index, control)| html! { <key={index}>{ control }</> });
    html! { <div class="controls">{ for controls }</div> }
}

pub fn caption(sentence: Html) -> Html {
    html! { <p class="caption">{ sentence }</p> }
}

/// The width of each of `count` tiles in a row.
pub fn share(width: f32, count: usize) -> f32 {
    ((width - GAP * (count - 1) as f32) / count as f32).floor()
}

/// `sides` names the two computations.
pub fn verdict(sides: String, agreement: Agreement) -> Html {
    const DECADES: f32 = 9.0;
    let relative = agreement.relative();
    let holds = agreement.holds();
    let along = |value: f32| format!("{:.1}%", 100.0 * (1.0 + value.log10() / DECADES).clamp(0.02, 1.0));
    let difference = html! { <b>{ scientific(relative.into()) }</b> };
    html! {
        <div class={classes!("verdict", if holds { "equal" } else { "unequal" })} data-part="difference" data-difference={format!("{relative:e}")}>
            <strong>{ if holds { t!("verdict-equal") } else { t!("verdict-unequal") } }</strong>
            <p>{ if relative == 0.0 { rich!("verdict-exact", sides = sides) } else { rich!("verdict", sides = sides, difference = difference) } }</p>
            <svg aria-hidden="true">
                <title>{ t!("verdict-meter") }</title>
                <rect class="track" y="4" width="100%" height="6" rx="3" />
                <rect y="4" width={along(relative)} height="6" rx="3" />
                <rect class="limit" x={along(Agreement::TOLERANCE)} width="1.5" height="14" />
            </svg>
        </div>
    }
}
