//! The reader's sequence, with the right answer and the model's output under each token.

use yew::prelude::*;

use super::moment::Moment;
use crate::ui::views::text::{token, weight};
use crate::ui::views::tiles::caption;
use crate::{rich, t};

/// The width of a token's column and that of the rows' names, which must match the stylesheet.
const COLUMN_WIDTH: f32 = 21.0;
const NAMES_WIDTH: f32 = 56.0;

/// Tables of three rows. A sequence that is too long for `width` is cut into equal parts.
pub fn output_tables(moment: &Moment, width: f32) -> Html {
    let n = moment.labels.len();
    let most_columns = (((width - NAMES_WIDTH) / COLUMN_WIDTH) as usize).max(1);
    let columns = n.div_ceil(n.div_ceil(most_columns));
    let cell = |position: usize, class: Option<&'static str>, symbol: &str| {
        let class = classes!(class, (position == moment.query.value).then_some("chosen"));
        html! { <td {class} onclick={moment.query.set.reform(move |_| position)}>{ symbol }</td> }
    };
    let input = |position: usize| cell(position, None, &moment.labels[position]);
    let answer = |position: usize| cell(position, None, moment.targets[position].map_or("·", |t| moment.symbol(t)));
    let output = |position: usize| {
        let output = moment.result.probabilities.argmax(position);
        let class = match moment.targets[position] {
            Some(target) if target == output => "right",
            Some(_) => "wrong",
            None => "unscored",
        };
        cell(position, Some(class), moment.symbol(output))
    };
    let table = |first: usize| {
        let positions = || first..n.min(first + columns);
        html! {
            <table>
                <tr><th scope="row">{ t!("train-row-input") }</th>{ for positions().map(input) }</tr>
                <tr><th scope="row">{ t!("train-row-answer") }</th>{ for positions().map(answer) }</tr>
                <tr><th scope="row">{ t!("train-row-output") }</th>{ for positions().map(output) }</tr>
            </table>
        }
    };
    html! { <div class="train-outputs">{ for (0..n).step_by(columns).map(table) }</div> }
}

/// Says what the model does at the chosen position.
pub fn output_caption(moment: &Moment) -> Html {
    let position = moment.query.value;
    let likeliest = moment.result.probabilities.argmax(position);
    let probability = html! { <b>{ weight(moment.result.probabilities.slice(position)[likeliest]) }</b> };
    let input = token("query", &moment.labels[position]);
    let output = token("plain", moment.symbol(likeliest));
    caption(match moment.targets[position] {
        Some(target) => rich!(
            "train-caption",
            position = position,
            input = input,
            output = output,
            probability = probability,
            answer = token("value", moment.symbol(target))
        ),
        None => {
            rich!(
                "train-caption-unknown",
                position = position,
                input = input,
                output = output,
                probability = probability
            )
        }
    })
}
