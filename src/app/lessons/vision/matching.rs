//! The `matching` step: the reader's boxes, each paired with one of DETR's queries.

use std::rc::Rc;

use yew::prelude::*;

use crate::app::lessons::answers::use_answers;
use crate::app::lessons::photo::{use_backdrop, use_photo_choice};
use crate::app::lessons::step::{Shown, StepProps};
use crate::base::sort::StableSort;
use crate::base::tensor::Tensor;
use crate::data::analysis::matching::{BoxEdges, assign, cost};
use crate::data::analysis::patches::Overlay;
use crate::data::graph::Point;
use crate::data::prediction::Detection;
use crate::experiments::recorded::{DETR_PHOTOS, objects};
use crate::state::{change, reset};
use crate::t;
use crate::ui::views::figure::px;
use crate::ui::views::handles::{Handle, Handles};
use crate::ui::views::params::{Param, join, numbers};
use crate::ui::views::picture::{Placement, Plate, rectangle};
use crate::ui::views::text::{number, token};
use crate::ui::views::tiles::{controls, row, tile};

const NAMES: [&str; 2] = ["A", "B"];
const CLASSES: [&str; 2] = ["query", "key"];
const LEAST_SIDE: f32 = 0.05;

fn is_box(&[left, top, right, bottom]: &BoxEdges) -> bool {
    0.0 <= left && left < right && right <= 1.0 && 0.0 <= top && top < bottom && bottom <= 1.0
}

/// Within the image, and a little off the model's own, as a person's would be.
fn roughly(edges: BoxEdges, shift: f32) -> BoxEdges {
    let edges = edges.map(|edge| edge + shift);
    let [left, top] = [0, 1].map(|axis| ((edges[axis] * 20.0).floor() / 20.0).clamp(0.0, 1.0 - LEAST_SIDE));
    [
        left,
        top,
        ((edges[2] * 20.0).ceil() / 20.0).clamp(left + LEAST_SIDE, 1.0),
        ((edges[3] * 20.0).ceil() / 20.0).clamp(top + LEAST_SIDE, 1.0),
    ]
}

/// Grip 0 is the middle, which moves the box, and grip 1 the lower right corner.
fn moved(edges: BoxEdges, grip: usize, to: Point) -> BoxEdges {
    let mut edges = edges;
    for axis in 0..2 {
        let length = edges[axis + 2] - edges[axis];
        if grip == 0 {
            edges[axis] = (to[axis] - length / 2.0).min(1.0 - length).max(0.0);
        }
        edges[axis + 2] =
            if grip == 0 { edges[axis] + length } else { to[axis].max(edges[axis] + LEAST_SIDE) }.min(1.0);
    }
    edges.map(|edge| (edge * 1000.0).round() / 1000.0)
}

#[component]
pub fn Matching(props: &StepProps) -> Html {
    let params = props.params();
    let (image, picker) = use_photo_choice(&params, DETR_PHOTOS[0]);
    let twins = params.switch("twins", false);
    let given = params.optional("boxes", |text| {
        <[BoxEdges; 2]>::try_from(numbers::<f32>(text)?.as_chunks().0).ok().filter(|boxes| boxes.iter().all(is_box))
    });
    let answers = use_answers(props, &params, vec![objects(&image)]);
    let (backdrop, status) = use_backdrop(answers.first(), props.worker.attempt);
    let shown = answers.first().and_then(|heard| heard.objects.as_ref()).zip(backdrop).map(|((all, classes), backdrop)| {
        let share = |object: &Detection| -> BoxEdges { [0, 1, 2, 3].map(|edge| object.frame[edge] / backdrop.grid.image[edge % 2] as f32) };
        let mut surest: Vec<&Detection> = all.iter().collect();
        // A box that fills the photo could not be dragged.
        let rank = |object: &Detection| object.score - f32::from(matches!(share(object), [left, top, right, bottom] if (right - left) * (bottom - top) > 0.7));
        surest.stable_sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let objects = [surest[0], surest[usize::from(!twins.value)]];
        let targets = given.unwrap_or([roughly(share(objects[0]), 0.0), roughly(share(objects[1]), if twins.value { 0.05 } else { 0.0 })]);
        let costs = Tensor::from_fn(2, all.len(), |target, query| cost(classes.slice(query)[objects[target].id as usize], share(&all[query]), targets[target]));
        let matched = assign(&costs);
        let gains = costs.map(|cost| -cost);

        let [_, _, width, height] = Placement::fitting(backdrop.grid, [0.0, 0.0, props.width, 380.0]).photo;
        let frame = |[left, top, right, bottom]: BoxEdges| [left * width, top * height, (right - left) * width, (bottom - top) * height];
        let handles = [(0, 1), (1, 1), (0, 0), (1, 0)].map(|(target, grip)| {
            let [x, y, across, down] = frame(targets[target]);
            let on_move = params.on_patch.reform(move |[x, y]: Point| {
                let mut boxes = targets;
                boxes[target] = moved(boxes[target], grip, [x / width, y / height]);
                vec![change("boxes", join(boxes.as_flattened()))]
            });
            let (reach, label, name) = if grip == 0 { (0.5, NAMES[target], t!("matching-move", name = NAMES[target])) } else { (1.0, "", t!("matching-resize", name = NAMES[target])) };
            Handle { at: [x + reach * across, y + reach * down], class: CLASSES[target], label: label.to_owned(), name, on_move }
        });
        let boxes = (0..2).map(|target| {
            let own = frame(share(&all[matched[target]]).map(|edge| edge.clamp(0.0, 1.0)));
            html! {
                <g class={CLASSES[target]}>
                    { rectangle("halo", own) }{ rectangle("predicted", own) }{ rectangle("halo", frame(targets[target])) }{ rectangle("target", frame(targets[target])) }
                    <text class="haloed" x={px(own[0] + 20.0)} y={px(own[1] + 12.0 + 16.0 * target as f32)}>{ format!("#{}", matched[target]) }</text>
                </g>
            }
        });
        let placement = Placement { grid: backdrop.grid, photo: [0.0, 0.0, width, height] };
        let plate = html! { <Plate photo={backdrop.photo.clone()} {placement} weights={Rc::new(Vec::new())} overlay={Overlay::default()} /> };
        let drawing = html! { <Handles size={[width, height]} handles={handles.to_vec()} backdrop={plate}>{ for boxes }</Handles> };

        let choice = |target: usize, query: usize| html! { <td>{ format!("#{query}") }{ " · " }{ number(costs.slice(target)[query].into()) }</td> };
        let rows = (0..2).map(|target| html! {
            <tr><th scope="row">{ token(CLASSES[target], &format!("{} {}", NAMES[target], objects[target].label)) }</th>{ choice(target, gains.largest_in(target)) }{ choice(target, matched[target]) }</tr>
        });
        let table = html! {
            <table class="ledger wrapping">
                <thead><tr><th>{ t!("matching-box") }</th><th>{ t!("matching-cheapest") }</th><th>{ t!("matching-matched") }</th></tr></thead>
                <tbody>{ for rows }</tbody>
            </table>
        };
        let shown = Shown::new([row([tile("photo", t!("matching-key"), drawing)]), row([tile("table", "", table)])]);
        Shown { outcome: Some(if matched[0] == matched[1] { "shared" } else { "apart" }), ..shown }
            .value("total", number((0..2).map(|target| f64::from(costs.slice(target)[matched[target]])).sum()))
            .value("rest", all.len() - 2)
    });
    let twins =
        Param { value: twins.value, set: params.on_patch.reform(|twins| vec![change("twins", twins), reset("boxes")]) };
    answers.and(status).show(props, &params, controls([picker, twins.checkbox(t!("matching-twins"))]), shown)
}
