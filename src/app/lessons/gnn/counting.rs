//! The `limits` step: two stars with alike neighbours, which only a sum can tell apart.

use std::f32::consts::TAU;
use std::rc::Rc;

use yew::prelude::*;

use super::messages::{aggregation_names, swatch};
use super::toy::{COLOURS, colour};
use crate::app::lessons::step::{Shown, StepProps};
use crate::base::tensor::Tensor;
use crate::data::graph::{Edges, Point};
use crate::experiments::gnn::{Aggregation, MessagePassing};
use crate::t;
use crate::ui::hooks::{Size, use_experiment};
use crate::ui::views::network::{Frame, Network, NodeFill, NodeStyle};
use crate::ui::views::tiles::{controls, row, share, tile};

/// Node 0 hears from all the others.
fn star(neighbours: usize, aggregation: Aggregation) -> MessagePassing {
    let edges = Edges::new(neighbours + 1, (1..=neighbours as u32).map(|node| [node, 0]));
    let features =
        Tensor::from_fn(neighbours + 1, 3, |node, at| if node == 0 { COLOURS[0][at] } else { COLOURS[2][at] });
    MessagePassing { edges, features, aggregation, sharpness: 6.0 }
}

#[component]
pub fn Counting(props: &StepProps) -> Html {
    let params = props.params();
    let count = params.number("neighbours", 2..=8, 5);
    let aggregation = params.choice("aggregation", Aggregation::Attention);
    let one = use_experiment(&props.worker, star(1, aggregation.value));
    let many = use_experiment(&props.worker, star(count.value, aggregation.value));
    let shown = one.latest.zip(many.latest).map(|(one, many)| {
        let side = share(props.width, 2).min(300.0);
        let stars = [("one stars", one), ("many stars", many)].map(|(part, trial)| {
            let neighbours = trial.setup.edges.len();
            let result = colour(&trial.output, 0);
            let place = |node: usize| if node == 0 { [0.0; 2] } else { <Point>::from((TAU * node as f32 / neighbours as f32).sin_cos()) };
            let look = |node: usize| NodeStyle { tone: NodeFill::Colour(if node == 0 { result } else { colour(&trial.setup.features, node) }), ..NodeStyle::default() };
            let network = html! {
                <Network places={Rc::new((0..=neighbours).map(place).collect::<Vec<_>>())} looks={Rc::new((0..=neighbours).map(look).collect::<Vec<_>>())}
                    edges={Rc::new(trial.setup.edges.clone())} weights={Rc::new(trial.weights.clone())} frame={Frame { offset: [side / 2.0; 2], scale: [24.0 - side / 2.0; 2] }}
                    size={Size { width: side, height: side }} selected={0} largest_radius={side / 16.0} on_gesture={Callback::noop()} />
            };
            tile(part, t!("tile-star", count = neighbours), html! { <>{ network }<p>{ swatch(result) }</p></> })
        });
        Shown::new([row(stars)])
    });
    let dials =
        controls([aggregation.buttons(t!("aggregation"), aggregation_names()), count.slider(t!("neighbours"), 1)]);
    props.show(&params, one.status.and(many.status), dials, shown)
}
