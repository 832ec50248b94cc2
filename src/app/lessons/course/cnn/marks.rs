//! Round marks to draw over `Cells`. Their positions and radii are measured in cells.

use yew::prelude::*;

pub fn dot(class: &'static str, [row, column]: [f32; 2], radius: f32) -> Html {
    html! { <circle {class} cx={column.to_string()} cy={row.to_string()} r={radius.to_string()} /> }
}

pub fn numbered_dot(class: &'static str, [row, column]: [f32; 2], radius: f32, number: usize) -> Html {
    let transform = format!("translate({column} {row}) scale({})", radius / 10.0);
    html! {
        <g>
            { dot(class, [row, column], radius) }
            <text {class} {transform}>{ number }</text>
        </g>
    }
}
