//! The `matching` step: each of the reader's two target boxes is paired with one of DETR's object queries.

use std::rc::Rc;

use yew::prelude::*;

use super::boxes::{BoxGrip, dragged, parse_boxes, roughened};
use crate::app::lessons::framework::{StepFigure, StepProps, use_model_queries};
use crate::app::lessons::widgets::{table_head, use_patched_photo, use_photo_choice};
use crate::base::sort::StableSort;
use crate::base::tensor::Tensor;
use crate::data::analysis::matching::{BoxEdges, cost, hungarian_match};
use crate::data::analysis::patches::Overlay;
use crate::data::graph::Point;
use crate::data::prediction::Detection;
use crate::experiments::recorded::{DETR_PHOTOS, objects};
use crate::state::{change, reset};
use crate::t;
use crate::ui::views::figure::px;
use crate::ui::views::handles::{Handle, Handles};
use crate::ui::views::params::{Param, Params, join_numbers};
use crate::ui::views::picture::{PatchedPhoto, PhotoOverlay, PhotoPlacement, rectangle};
use crate::ui::views::text::{number, token};
use crate::ui::views::tiles::{controls, row, tile};

const TARGET_NAMES: [&str; 2] = ["A", "B"];
/// The CSS classes that colour the two targets.
const TARGET_STYLES: [&str; 2] = ["query", "key"];
/// A box that covers more of the photo than this could hardly be dragged, so it is a last resort as a target.
const MAX_TARGET_AREA: f32 = 0.7;

/// A detection's box, in fractions of the photo's size.
fn relative_box(detection: &Detection, patched_photo: &PatchedPhoto) -> BoxEdges {
    [0, 1, 2, 3].map(|edge| detection.bounding_box[edge] / patched_photo.grid.image[edge % 2] as f32)
}

/// The objects that the targets stand for: the two most confident detections, or for `twins`, the first one twice.
fn target_objects<'a>(detections: &'a [Detection], patched_photo: &PatchedPhoto, twins: bool) -> [&'a Detection; 2] {
    let priority = |detection: &Detection| {
        let [left, top, right, bottom] = relative_box(detection, patched_photo);
        let is_too_large = (right - left) * (bottom - top) > MAX_TARGET_AREA;
        detection.score - f32::from(is_too_large)
    };
    let mut ranked: Vec<&Detection> = detections.iter().collect();
    ranked.stable_sort_by(|a, b| priority(b).total_cmp(&priority(a)));
    [ranked[0], if twins { ranked[0] } else { ranked[1] }]
}

/// A box as the left, top, width and height of a rectangle on a photo of this size.
fn in_pixels([left, top, right, bottom]: BoxEdges, [width, height]: [f32; 2]) -> [f32; 4] {
    [left * width, top * height, (right - left) * width, (bottom - top) * height]
}

/// The cheapest one-to-one assignment of the two targets to object queries.
struct Assignment<'a> {
    /// A detection for each query.
    detections: &'a [Detection],
    patched_photo: &'a PatchedPhoto,
    /// The detections that give the targets their classes.
    objects: [&'a Detection; 2],
    targets: [BoxEdges; 2],
    /// `[targets, queries]`
    costs: Tensor,
    /// The query that each target gets.
    matched: Vec<usize>,
}

impl<'a> Assignment<'a> {
    /// `class_probabilities` is `[queries, classes]`. Without `boxes`, the targets lie roughly over their objects.
    fn new(
        detections: &'a [Detection],
        class_probabilities: &Tensor,
        patched_photo: &'a PatchedPhoto,
        boxes: Option<[BoxEdges; 2]>,
        twins: bool,
    ) -> Self {
        let objects = target_objects(detections, patched_photo, twins);
        let targets = boxes.unwrap_or([
            roughened(relative_box(objects[0], patched_photo), 0.0),
            roughened(relative_box(objects[1], patched_photo), if twins { 0.05 } else { 0.0 }),
        ]);
        let costs = Tensor::from_fn(2, detections.len(), |target, query| {
            let probability = class_probabilities.slice(query)[objects[target].id as usize];
            cost(probability, relative_box(&detections[query], patched_photo), targets[target])
        });
        let matched = hungarian_match(&costs);
        Self { detections, patched_photo, objects, targets, costs, matched }
    }

    fn handle(&self, target: usize, grip: BoxGrip, size: [f32; 2], params: &Params) -> Handle {
        let targets = self.targets;
        let on_move = params.on_patch.reform(move |[x, y]: Point| {
            let mut boxes = targets;
            boxes[target] = dragged(boxes[target], grip, [x / size[0], y / size[1]]);
            vec![change("boxes", join_numbers(boxes.as_flattened()))]
        });
        let [x, y, width, height] = in_pixels(targets[target], size);
        let class = TARGET_STYLES[target];
        let letter = TARGET_NAMES[target];
        match grip {
            BoxGrip::Centre => {
                let name = t!("matching-move", name = letter);
                Handle { position: [x + 0.5 * width, y + 0.5 * height], class, label: letter.to_owned(), name, on_move }
            }
            BoxGrip::Corner => {
                let name = t!("matching-resize", name = letter);
                Handle { position: [x + width, y + height], class, label: String::new(), name, on_move }
            }
        }
    }

    /// A target's box, and the box that its query predicts.
    fn box_pair(&self, target: usize, size: [f32; 2]) -> Html {
        let query = self.matched[target];
        let predicted = relative_box(&self.detections[query], self.patched_photo).map(|edge| edge.clamp(0.0, 1.0));
        let predicted = in_pixels(predicted, size);
        let [x, y, ..] = predicted;
        let target_box = in_pixels(self.targets[target], size);
        html! {
            <g class={TARGET_STYLES[target]}>
                { rectangle("halo", predicted) }
                { rectangle("predicted", predicted) }
                { rectangle("halo", target_box) }
                { rectangle("target", target_box) }
                <text class="haloed" x={px(x + 20.0)} y={px(y + 12.0 + 16.0 * target as f32)}>
                    { format!("#{query}") }
                </text>
            </g>
        }
    }

    fn photo(&self, available_width: f32, params: &Params) -> Html {
        let grid = self.patched_photo.grid;
        let [_, _, width, height] = PhotoPlacement::fitting(grid, [0.0, 0.0, available_width, 380.0]).photo;
        let size = [width, height];
        // The centres come last, so that they lie on top of the corners.
        let handles = vec![
            self.handle(0, BoxGrip::Corner, size, params),
            self.handle(1, BoxGrip::Corner, size, params),
            self.handle(0, BoxGrip::Centre, size, params),
            self.handle(1, BoxGrip::Centre, size, params),
        ];
        let placement = PhotoPlacement { grid, photo: [0.0, 0.0, width, height] };
        let patched_photo = html! {
            <PhotoOverlay photo={self.patched_photo.photo.clone()} {placement} weights={Rc::new(Vec::new())}
                overlay={Overlay::default()} />
        };
        html! {
            <Handles {size} {handles} {patched_photo}>
                { for (0..2).map(|target| self.box_pair(target, size)) }
            </Handles>
        }
    }

    fn cost_cell(&self, target: usize, query: usize) -> Html {
        html! { <td>{ format!("#{query}") }{ " · " }{ number(self.costs.slice(target)[query].into()) }</td> }
    }

    /// For each target, its cheapest query and the query that it is matched with.
    fn table(&self) -> Html {
        let negated_costs = self.costs.map(|cost| -cost);
        let rows = (0..2).map(|target| {
            let title = format!("{} {}", TARGET_NAMES[target], self.objects[target].label);
            html! {
                <tr>
                    <th scope="row">{ token(TARGET_STYLES[target], &title) }</th>
                    { self.cost_cell(target, negated_costs.argmax(target)) }
                    { self.cost_cell(target, self.matched[target]) }
                </tr>
            }
        });
        html! {
            <table class="ledger wrapping">
                { table_head(&[t!("matching-box"), t!("matching-cheapest"), t!("matching-matched")]) }
                <tbody>{ for rows }</tbody>
            </table>
        }
    }

    fn figure(&self, width: f32, params: &Params) -> StepFigure {
        let total_cost = (0..2).map(|target| f64::from(self.costs.slice(target)[self.matched[target]])).sum();
        StepFigure::new([
            row([tile("photo", t!("matching-key"), self.photo(width, params))]),
            row([tile("table", "", self.table())]),
        ])
        .outcome(if self.matched[0] == self.matched[1] { "shared" } else { "apart" })
        .value("total", number(total_cost))
        .value("rest", self.detections.len() - 2)
    }
}

#[component]
pub fn Matching(props: &StepProps) -> Html {
    let params = props.params();
    let photo = use_photo_choice(&params, DETR_PHOTOS[0]);
    let twins = params.switch("twins", false).value;
    let boxes = params.optional("boxes", parse_boxes);
    let model = use_model_queries(props, &params, vec![objects(&photo.name)]);
    let (patched_photo, photo_status) = use_patched_photo(model.first(), props.worker.attempt);
    let objects = model.first().and_then(|result| result.objects.as_ref());
    let figure = objects.zip(patched_photo).map(|(objects, patched_photo)| {
        Assignment::new(&objects.detections, &objects.probabilities, &patched_photo, boxes, twins)
            .figure(props.width, &params)
    });

    // The switch changes the second object, so it also puts the boxes back.
    let set = params.on_patch.reform(|twins| vec![change("twins", twins), reset("boxes")]);
    let twins_checkbox = Param { name: "twins", value: twins, set }.checkbox(t!("matching-twins"));
    model.and_status(photo_status).render(props, &params, controls([photo.picker, twins_checkbox]), figure)
}
