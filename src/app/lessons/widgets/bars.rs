//! Weights and probabilities, shown as bars or as percentages.

use yew::prelude::*;

use crate::ui::views::controls::{bar, bar_with_text};
use crate::ui::views::text::token;

/// Formats a fraction as a whole percentage.
pub fn percent(fraction: f32) -> String {
    format!("{:.0}%", 100.0 * fraction)
}

/// A list with a bar for each label and its probability.
pub fn probability_bars(predictions: &[(String, f32)]) -> Html {
    let rows = predictions.iter().map(|(label, probability)| {
        html! { <li class="bar-row">{ bar(token("plain", label), *probability) }</li> }
    });
    html! { <ol class="bars">{ for rows }</ol> }
}

/// An attention weight as a bar and a number, to go in a table's cell.
pub fn weight_bar(weight: f32) -> Html {
    html! { <div class="weighed">{ bar_with_text(Html::default(), weight, format!("{weight:.2}")) }</div> }
}
