//! The component that draws a graph: a background of all its links, and a foreground of nodes and arrows.

use std::rc::Rc;

use yew::prelude::*;

use super::arrows::{edge_mark, incoming_arrows};
use super::background::{NetworkBackground, UNITS_PER_PIXEL};
use super::geometry::Transform;
use super::input::{Interaction, InteractionAction, NetworkInput, PointerState, ZOOM_STEP};
use super::labels::Labels;
use super::marks;
use super::props::{Props, Sender};
use super::scene::{Scene, nodes_by_degree};
use crate::t;
use crate::ui::export::use_export_table;
use crate::ui::hooks::PtrEq;
use crate::ui::views::controls::use_keys;
use crate::ui::views::figure::px;
use crate::ui::views::pointer::use_zoom_wheel;

/// With more edges, the background is not redrawn until a dragged node is dropped.
const MAX_LIVE_EDGES: usize = 2_000;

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
    let count = props.positions.len();
    // An edit may have removed the node since the pointer last moved.
    let hovered = hovered.filter(|&node| node < count);
    let dragged = dragged.filter(|&(node, _)| node < count);
    // This is the graph as it is drawn, in which a dragged node follows the pointer.
    let mut graph = Props { selected: props.selected.filter(|&node| node < count), ..props.clone() };
    if let Some((node, position)) = dragged {
        Rc::make_mut(&mut graph.positions)[node] = position;
    }
    let by_degree = use_memo(edges.clone(), |edges| nodes_by_degree(edges));
    let scene = use_memo((graph, camera), |(graph, camera)| Scene::new(graph.clone(), *camera, &by_degree));
    let labels_at_rest = use_memo(PtrEq::from(scene.clone()), |scene| Labels::at_rest(scene));
    let scene = &*scene;
    let Scene { graph, is_crowded, radius, .. } = scene;

    let subject = dragged.map(|(node, _)| node).or(hovered).or(graph.selected);
    let pointed = subject.filter(|_| subject != graph.selected);
    let pointed_labels = pointed.map(|node| labels_at_rest.pointing_at(scene, node));
    let labels = pointed_labels.as_ref().unwrap_or(&labels_at_rest);
    let arrows = subject.map(|node| incoming_arrows(scene, node));
    // The subject's own loop is among its arrows.
    let other_looped_nodes = scene.looped_nodes.iter().filter(|&&node| Some(node) != subject);
    let loops = other_looped_nodes.filter_map(|&node| Some(edge_mark(scene, edges.find(node, node)?, false)));

    let role = |node: usize| {
        if Some(node) == props.selected {
            Some("query")
        } else if Some(node) == subject {
            Some("pointed")
        } else {
            props.sender.is_some_and(|sender| sender.node == node).then_some("key")
        }
    };
    // The most important nodes are drawn last, so that they lie on top. The one that is pointed at is never a dot.
    let others = scene.full_nodes.iter().rev().copied().filter(|&node| Some(node) != pointed);
    let nodes = others.chain(pointed).map(|node| marks::node(node, scene.shape(node), &styles[node], role(node)));
    let message = match (props.sender, graph.selected) {
        (Some(Sender { node: sender, message_colour: Some(colour) }), Some(receiver)) => {
            Some(marks::message(scene.shape(sender).centre, scene.shape(receiver).centre, colour))
        }
        _ => None,
    };

    let input = Rc::new(NetworkInput {
        props: props.clone(),
        surface: surface.clone(),
        interaction: interaction.clone(),
        pointer,
        radius: *radius,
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
                    <g class="leader-lines">{ labels.leader_lines(scene) }</g>
                    <g>{ for nodes }</g>
                    <g class="graph-labels">{ labels.texts(graph.selected, pointed) }</g>
                </svg>
            </div>
            <span class="unseen" aria-live="polite">{ hovered.map(|node| props.describe(node)) }</span>
            if props.is_movable {
                { zoom_buttons(&input, camera) }
            }
        </div>
    }
}
