//! A graph with the weights that came with it. Nothing is trained.

use std::rc::Rc;

use yew::prelude::*;

use crate::browser::{EmitSome, Same, use_size};
use crate::graph::{GivenGraph, Point};
use crate::order::Arrange;
use crate::t;
use crate::views::controls::bar_of;
use crate::views::knobs::Dial;
use crate::views::network::{Frame, Gesture, Look, Network, Tone};
use crate::views::text::{number, token, whole};
use crate::views::tiles::controls;

const LISTED: usize = 24;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub given: Same<GivenGraph>,
    pub is_directed: bool,
    pub name: String,
    pub places: Rc<Vec<Point>>,
    pub picker: Html,
    pub head: Dial<usize>,
    pub node: Dial<usize>,
}

#[component]
pub fn Recorded(Props { given, is_directed, name, places, picker, head, node }: &Props) -> Html {
    let area = use_node_ref();
    let size = use_size(&area);
    let drawn = use_memo((given.clone(), head.value, *is_directed), |(given, head, is_directed)| {
        let (edges, weights) = given.weighted(*head, *is_directed)?;
        let largest = weights.iter().fold(f32::MIN_POSITIVE, |largest, weight| largest.max(weight.abs()));
        let divisor = weights.iter().any(|weight| !(0.0..=1.0).contains(weight)).then_some(largest);
        let shares: Vec<f32> = weights.iter().map(|weight| weight.abs() / divisor.unwrap_or(1.0)).collect();
        let class = |index: usize| usize::try_from(given.labels.as_ref()?[index]).ok();
        let look = |(index, name): (usize, &String)| Look {
            label: name.clone().into(),
            tone: class(index).map_or(Tone::Plain, Tone::Class),
            ..Look::default()
        };
        Some((
            Rc::new(edges),
            weights,
            Rc::new(shares),
            divisor,
            Rc::new(given.nodes.iter().enumerate().map(look).collect::<Vec<_>>()),
        ))
    });
    let Some((edges, weights, shares, divisor, looks)) = &*drawn else { return Html::default() };

    let mut arriving: Vec<usize> = edges.arriving(node.value).collect();
    arriving.arrange(|&a, &b| weights[b].total_cmp(&weights[a]));
    let rows = arriving.iter().take(LISTED).map(|&edge| {
        let source = edges.source(edge);
        html! { <li><button class="bar-row" onclick={node.set.reform(move |_| source)}>{ bar_of(token("key", &given.nodes[source]), shares[edge], number(weights[edge].into())) }</button></li> }
    });
    let sum = number(arriving.iter().map(|&edge| f64::from(weights[edge])).sum());
    let on_gesture = node.set.emit_some(Gesture::node);
    html! {
        <>
            <section class="panel canvas recorded" data-about={t!("about-given-weights", name = name, head = head.value, node = node.value)}>
                { controls([picker.clone()]) }
                <div ref={area} class="drawing">
                    if size.width > 0.0 && places.len() == looks.len() {
                        <Network {places} {looks} {edges} weights={shares} recorded={Rc::new(weights.clone())} weighs_all=true frame={Frame::around(places, size, 28.0)} {size}
                            selected={node.value} is_movable=true is_fixed=true {on_gesture} />
                    }
                </div>
                <p class="note">
                    <b>{ t!("graph-size", nodes = whole(given.nodes.len()), edges = whole(given.edges.len())) }</b>{ ". " }
                    { divisor.map_or_else(|| t!("given-weights-note"), |largest| t!("given-weights-scaled", largest = number(largest.into()))) }
                </p>
            </section>
            <section class="panel opened">
                if *head.range.end() > 0 { { controls([head.slider(t!("head"), 1)]) } }
                <p class="standing"><strong>{ t!("node") }{ " " }{ token("query", &given.nodes[node.value]) }</strong></p>
                <ol>{ for rows }</ol>
                <p class="note">
                    if arriving.len() > LISTED { { t!("ledger-more", count = arriving.len() - LISTED) }{ ". " } }
                    { if arriving.is_empty() { t!("given-none") } else { t!("given-sum", sum = sum) } }
                </p>
            </section>
        </>
    }
}
