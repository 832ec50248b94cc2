//! The component that draws a graph: a background of all its links, and a foreground of nodes and arrows.

use std::rc::Rc;

use yew::prelude::*;

use super::arrows::{IncomingArrows, edge_mark, incoming_arrows};
use super::background::{NetworkBackground, UNITS_PER_PIXEL};
use super::geometry::Transform;
use super::input::{Interaction, InteractionAction, NetworkInput, PointerState, ZOOM_STEP};
use super::marks;
use super::props::{NodeFill, Props, Sender};
use crate::t;
use crate::ui::export::use_export_table;
use crate::ui::views::controls::use_keys;
use crate::ui::views::figure::px;
use crate::ui::views::pointer::use_zoom_wheel;

/// With more nodes in sight, they are drawn as dots in the background.
const MAX_FULL_NODES: usize = 250;
/// With more edges, the background is not redrawn until a dragged node is dropped.
const MAX_LIVE_EDGES: usize = 2_000;
/// With more nodes in sight, a label that does not fit inside its node is left out.
const MAX_NAMED_NODES: usize = 20;
const MIN_RADIUS_FOR_LOOPS: f32 = 9.0;

/// The nodes' radius, which grows with the space between them.
fn node_radius(props: &Props, camera: Transform) -> f32 {
    if props.styles[0].fill == NodeFill::Word {
        return props.max_radius;
    }
    let spacing = camera.scale[0] * (props.size.width * props.size.height / props.positions.len() as f32).sqrt();
    (0.135 * spacing).min(props.max_radius).max(3.0)
}

/// An event handler that calls a method of `input`.
fn handler<E>(input: &Rc<NetworkInput>, method: fn(&NetworkInput, E)) -> impl Fn(E) + use<E> {
    let input = input.clone();
    move |event| method(&input, event)
}

fn zoom_buttons(input: &Rc<NetworkInput>, camera: Transform) -> Html {
    let zoom_in = handler(input, |input, _| input.zoom(ZOOM_STEP));
    let zoom_out = handler(input, |input, _| input.zoom(ZOOM_STEP.recip()));
    let show_all = handler(input, |input, _| input.interaction.dispatch(InteractionAction::ResetCamera));
    html! {
        <div class="zoom">
            <button aria-label={t!("zoom-in")} title={t!("zoom-in-hint")} onclick={zoom_in}>{ "+" }</button>
            <button aria-label={t!("zoom-out")} onclick={zoom_out}>{ "−" }</button>
            if camera != Transform::IDENTITY {
                <button class="show-all" onclick={show_all}>{ t!("show-all") }</button>
            }
        </div>
    }
}

/// Draws a graph, with arrows into the node that is dragged, hovered over or selected.
#[component]
pub fn Network(props: &Props) -> Html {
    let surface = use_node_ref();
    let pointer = use_mut_ref(PointerState::default);
    let interaction = use_reducer_eq(|| Interaction { camera: Transform::IDENTITY, hovered: None, dragged: None });
    let exported = props.clone();
    use_export_table(&surface, move || exported.table());
    let dispatcher = interaction.dispatcher();
    use_zoom_wheel(&surface, props.is_movable, move |zoom, pivot| {
        dispatcher.dispatch(InteractionAction::MoveCamera { by: [0.0; 2], zoom, pivot });
    });

    let Props { edges, styles, size, .. } = props;
    let Interaction { camera, hovered, dragged } = *interaction;
    let transform = props.transform.through(camera);
    let count = props.positions.len();
    // An edit may have removed the node since the pointer last moved.
    let hovered = hovered.filter(|&node| node < count);
    let dragged = dragged.filter(|&(node, _)| node < count);
    // This is the graph as it is drawn, in which a dragged node follows the pointer.
    let mut graph = props.clone();
    if let Some((node, position)) = dragged {
        Rc::make_mut(&mut graph.positions)[node] = position;
    }
    let in_sight: Vec<usize> =
        (0..count).filter(|&node| props.is_in_sight(transform.pixel(graph.positions[node]))).collect();
    let is_crowded = in_sight.len() > MAX_FULL_NODES;
    let radius = node_radius(props, camera);
    let shape_of = |node: usize| graph.node_shape(node, transform, radius);

    let subject = dragged.map(|(node, _)| node).or(hovered).or(props.selected);
    let IncomingArrows { arrows, weight_labels } =
        subject.map(|node| incoming_arrows(&graph, node, shape_of)).unwrap_or_default();
    // The subject's own loop is among its arrows.
    let looped_nodes: &[usize] = if radius >= MIN_RADIUS_FOR_LOOPS && !is_crowded { &in_sight } else { &[] };
    let loop_edges =
        looped_nodes.iter().filter(|&&node| Some(node) != subject).filter_map(|&node| edges.find(node, node));
    let loops = loop_edges.map(|edge| edge_mark(&graph, edge, shape_of).shapes);

    let role = |node: usize| {
        if Some(node) == props.selected {
            Some("query")
        } else if Some(node) == subject {
            Some("pointed")
        } else {
            props.sender.is_some_and(|sender| sender.node == node).then_some("key")
        }
    };
    // Highlighted nodes are drawn last, and in full even among dots.
    let full_nodes: &[usize] = if is_crowded { &[] } else { &in_sight };
    let plain = full_nodes.iter().filter(|&&node| role(node).is_none());
    let highlighted = in_sight.iter().filter(|&&node| role(node).is_some());
    let are_named = in_sight.len() <= MAX_NAMED_NODES;
    let nodes = plain.chain(highlighted).map(|&node| marks::node(shape_of(node), &styles[node], role(node), are_named));
    let message = match (props.sender, props.selected) {
        (Some(Sender { node: sender, message_colour: Some(colour) }), Some(receiver)) => {
            Some(marks::message(shape_of(sender).centre, shape_of(receiver).centre, colour))
        }
        _ => None,
    };

    let input = Rc::new(NetworkInput {
        props: props.clone(),
        surface: surface.clone(),
        interaction: interaction.clone(),
        pointer,
        radius,
    });
    let (more_keys, keyboard_hint): (&[&str], _) = match (props.is_movable, props.has_fixed_nodes) {
        (false, _) => (&[], t!("keys-network")),
        (true, true) => (&["+", "=", "-"], t!("keys-network-fixed")),
        (true, false) => (&["Delete", "Backspace", "+", "=", "-"], t!("keys-network-movable")),
    };
    let onkeydown = use_keys(more_keys, handler(&input, NetworkInput::key).into());

    let [offset_x, offset_y] = camera.offset;
    let camera_transform = format!("translate({offset_x} {offset_y}) scale({})", camera.scale[0] / UNITS_PER_PIXEL);
    let positions = if edges.len() <= MAX_LIVE_EDGES { &graph.positions } else { &props.positions };
    let weights = if props.shows_all_weights { props.weights.clone() } else { None };
    let dot_styles = is_crowded.then(|| styles.clone());
    html! {
        <div class={classes!("network", props.is_movable.then_some("movable"), is_crowded.then_some("crowded"))}>
            <div ref={surface} class={classes!(hovered.map(|_| "over-node"))} tabindex="0" role="application"
                aria-label={keyboard_hint} {onkeydown}
                onpointerdown={handler(&input, NetworkInput::press)}
                onpointermove={handler(&input, NetworkInput::drag)}
                onpointerup={handler(&input, NetworkInput::release)}
                onpointercancel={handler(&input, NetworkInput::release)}
                onpointerleave={handler(&input, |input, _| input.leave())}
                onblur={handler(&input, |input, _| input.leave())}>
                <svg class="backdrop" aria-hidden="true" width={px(size.width)} height={px(size.height)}>
                    <g transform={camera_transform}>
                        <NetworkBackground {positions} transform={props.transform} {edges} {weights} {dot_styles} />
                    </g>
                </svg>
                <svg class="foreground" aria-hidden="true" width={px(size.width)} height={px(size.height)}>
                    <g class="loops">{ for loops }</g>
                    <g>{ arrows }</g>
                    <g>{ message }</g>
                    <g>{ for nodes }</g>
                    <g>{ weight_labels }</g>
                </svg>
            </div>
            <span class="unseen" aria-live="polite">{ hovered.map(|node| props.describe(node)) }</span>
            if props.is_movable {
                { zoom_buttons(&input, camera) }
            }
        </div>
    }
}
