//! The entries of a graph's legend. They are drawn with the drawing's own marks, so that the two always match.

use yew::prelude::*;

use super::geometry::NodeShape;
use super::marks;
use super::props::{NodeFill, NodeStyle};

fn node_sample(style: &NodeStyle) -> Html {
    let shape = NodeShape { centre: [8.0; 2], half_size: [5.5; 2] };
    html! { <svg aria-hidden="true" width="16" height="16">{ marks::node_sample(shape, style) }</svg> }
}

/// An entry for nodes of this style. The stylesheet hides it while the nodes are only dots.
pub fn node_key(style: &NodeStyle, meaning: String) -> Html {
    html! { <li class="of-full-nodes">{ node_sample(style) }{ meaning }</li> }
}

/// An entry with the symbol and the number of each of `count` classes. Further classes repeat the same symbols.
pub fn class_key(count: usize, meaning: String) -> Html {
    let sample = |class: usize| {
        let style = NodeStyle { fill: NodeFill::Class(class), ..NodeStyle::default() };
        html! { <span>{ node_sample(&style) }{ class }</span> }
    };
    html! {
        <li class="classes">
            { meaning }
            { for (0..count.min(NodeFill::CLASSES)).map(sample) }
            { if count > NodeFill::CLASSES { "…" } else { "" } }
        </li>
    }
}

/// An entry for the half of an edge that shows a positive or a negative weight.
pub fn weight_key(is_negative: bool, meaning: String) -> Html {
    html! {
        <li>
            <svg aria-hidden="true" width="22" height="16">
                <path class={classes!("halves", "level-4", is_negative.then_some("negative"))} d="M0 8h22" />
            </svg>
            { meaning }
        </li>
    }
}
