//! The building blocks of a lesson's figure: tiles, controls, a caption, and a verdict on two computations.

use yew::prelude::*;

use super::text::scientific;
use crate::experiments::Agreement;
use crate::{rich, t};

/// The gap between tiles, which must match the stylesheet.
pub const GAP: f32 = 14.0;

/// One titled part of a figure. `part` is a list of words, by any of which the lesson's prose can highlight the tile.
/// When the step changes, the tile glides from where the tile with the same first word was.
pub fn tile(part: &'static str, title: impl Into<Html>, content: impl Into<Html>) -> Html {
    html! {
        <div key={part} class="tile" data-part={part}>
            <h4>{ title.into() }</h4>
            { content.into() }
        </div>
    }
}

pub fn row(tiles: impl IntoIterator<Item = Html>) -> Html {
    html! { <div class="tiles">{ for tiles }</div> }
}

/// A row of controls. They are keyed because Yew matches a plain list from its end, so that a new last control would
/// otherwise take the focus from the others.
pub fn controls(controls: impl IntoIterator<Item = Html>) -> Html {
    let controls = controls.into_iter().enumerate().map(|(index, control)| html! { <key={index}>{ control }</> });
    html! { <div class="controls">{ for controls }</div> }
}

pub fn caption(sentence: Html) -> Html {
    html! { <p class="caption" part="caption">{ sentence }</p> }
}

/// The width of each of `count` tiles in a row that is `width` wide.
pub fn tile_width(width: f32, count: usize) -> f32 {
    ((width - GAP * (count - 1) as f32) / count as f32).floor()
}

/// How far along the verdict's meter a relative difference lies. The meter is logarithmic, from 10⁻⁹ to 1.
fn meter_position(difference: f32) -> String {
    const DECADES: f32 = 9.0;
    format!("{:.1}%", 100.0 * (1.0 + difference.log10() / DECADES).clamp(0.02, 1.0))
}

/// Says whether two computations agree, and shows their difference against the tolerance. `sides` names the two.
pub fn verdict(sides: String, agreement: Agreement) -> Html {
    let relative = agreement.relative();
    let is_equal = agreement.holds();
    let class = classes!("verdict", if is_equal { "equal" } else { "unequal" });
    let heading = if is_equal { t!("verdict-equal") } else { t!("verdict-unequal") };
    let sentence = if relative == 0.0 {
        rich!("verdict-exact", sides = sides)
    } else {
        let difference = html! { <b>{ scientific(relative.into()) }</b> };
        rich!("verdict", sides = sides, difference = difference)
    };
    html! {
        <div {class} part="verdict" data-part="difference" data-difference={format!("{relative:e}")}>
            <strong>{ heading }</strong>
            <p>{ sentence }</p>
            <svg aria-hidden="true">
                <title>{ t!("verdict-meter") }</title>
                <rect class="track" y="4" width="100%" height="6" rx="3" />
                <rect y="4" width={meter_position(relative)} height="6" rx="3" />
                <rect class="limit" x={meter_position(Agreement::TOLERANCE)} width="1.5" height="14" />
            </svg>
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_share_a_row_in_whole_pixels_after_the_gaps() {
        assert_eq!([1, 2, 3].map(|count| tile_width(330.0, count)), [330.0, 158.0, 100.0]);
    }

    #[test]
    fn the_meter_is_logarithmic_and_never_empty_or_overfull() {
        assert_eq!([0.0, 1e-6, 1.0, 50.0].map(meter_position), ["2.0%", "33.3%", "100.0%", "100.0%"]);
    }
}
