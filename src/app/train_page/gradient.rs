//! The gradient of the loss on each score of the chosen head.

use yew::prelude::*;

use super::maps::sequence_cells;
use super::moment::Moment;
use crate::data::analysis::scale::{ColourScale, ScaleKind};
use crate::data::sequence_training::Mixer;
use crate::ui::views::cells::Cells;
use crate::ui::views::legend::colour_bar;
use crate::ui::views::text::{number, token};
use crate::ui::views::tiles::{caption, controls, tile};
use crate::{rich, t};

/// The contents of the panel, whose map is at most `width` wide.
pub fn score_gradients(moment: &Moment, width: f32) -> Html {
    let gradients = &moment.maps(moment.chosen_head()).score_gradients;
    let high = gradients.largest_magnitude();
    let mut cells = sequence_cells(&moment.labels, width, |side| Cells::signed(gradients.clone(), high, side));
    // A trained model's gradients are too small for the cells' own legend, which is made for weights.
    let scale = ColourScale { kind: ScaleKind::Linear, low: -high, high };
    let has_gradient = gradients.cells().flatten().any(|gradient| gradient != 0.0);
    let legend = html! {
        if has_gradient {
            { colour_bar(Html::default(), scale, [-high, 0.0, high].map(|tick| number(tick.into()))) }
        }
    };

    let negatives = gradients.cells().enumerate().filter_map(|(index, cell)| Some((index, cell.filter(|&g| g < 0.0)?)));
    let sentence = match negatives.min_by(|(_, a), (_, b)| a.total_cmp(b)) {
        Some((index, gradient)) => {
            let row = index / gradients.columns;
            let column = index % gradients.columns;
            cells = cells.cursor("key", [row, column]);
            rich!(
                "train-gradient-largest",
                query = token("query", &moment.labels[row]),
                row = row,
                key = token("key", &moment.labels[column]),
                column = column,
                gradient = html! { <b>{ number(gradient.into()) }</b> }
            )
        }
        None => t!("train-gradient-none").into(),
    };
    let rule = match moment.result.setup.config.mixer {
        Mixer::Attention | Mixer::Graph => t!("train-gradient-softmax"),
        Mixer::Convolution => t!("train-gradient-convolution"),
        Mixer::Recurrent => t!("train-gradient-recurrent"),
    };
    let title = t!("train-tile-gradient", layer = moment.layer.value, head = moment.head.value);
    html! {
        <div class="train-gradient">
            { tile("gradient", title, html! { <>{ Html::from(cells) }{ legend }</> }) }
            <div>
                { controls([moment.layer.buttons(t!("layer")), moment.head.buttons(t!("head"))]) }
                <p>{ t!("train-gradient-is") }</p>
                <p class="note">{ rule }</p>
                { caption(sentence) }
            </div>
        </div>
    }
}
