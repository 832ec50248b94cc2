//! Draws the two stages in which lanes meet.
//!
//! In the first, each query's line runs along its lane and each key's line runs across the lanes. A dot where two cross
//! has the area of their attention weight. In the second, a ribbon of that thickness carries the key's value over.

use super::super::scene::Scene;
use super::layout::Tracks;
use super::pen::{Ink, Pen, Point, Role};
use crate::t;
use crate::ui::views::figure::shortened;
use crate::ui::views::text::in_cell;

const LABEL_WIDTH: usize = 9;
/// A dot with this radius has room for its number.
const MIN_LABELLED_RADIUS: f32 = 9.5;
/// Ribbons below this weight are left out, but for those of the lit token.
const MIN_UNLIT_WEIGHT: f32 = 0.05;
/// A key and its value are part of the lit path from this weight on.
const MIN_LIT_WEIGHT: f32 = 0.15;

/// The keys that have a line, and last `None` for all the others together.
fn columns(scene: &Scene) -> Vec<Option<usize>> {
    scene.keys.iter().copied().map(Some).chain(scene.has_other_keys().then_some(None)).collect()
}

fn has_lane(scene: &Scene, key: usize) -> bool {
    !scene.is_cross() && scene.lanes.contains(&key)
}

fn column_pitch(pen: &Pen, scene: &Scene) -> f32 {
    ((pen.length - 20.0) / columns(scene).len() as f32).min(44.0)
}

fn column_at(pen: &Pen, scene: &Scene, column: usize) -> f32 {
    8.0 + column_pitch(pen, scene) * (column as f32 + 0.5)
}

fn sees(scene: &Scene, query: usize, column: Option<usize>) -> bool {
    match column {
        Some(key) => scene.visible_keys(query).contains(&key),
        None => scene.visible_keys(query).any(|key| !scene.keys.contains(&key)),
    }
}

fn weight(scene: &Scene, query: usize, column: Option<usize>) -> Option<f32> {
    let weight = column.map_or_else(|| scene.weight_on_others(query), |key| scene.weight(query, key));
    weight.filter(|_| sees(scene, query, column))
}

fn key_label(scene: &Scene, column: Option<usize>) -> String {
    column.map_or_else(|| t!("model-other-keys"), |key| shortened(&scene.key_tokens[key].label, LABEL_WIDTH))
}

/// A key's line comes along its own lane, or from the margin, and then crosses the lanes of these queries.
fn draw_key(pen: &mut Pen, scene: &Scene, index: usize, column: Option<usize>, queries: &[usize]) {
    let along = column_at(pen, scene, index);
    let mut origin = pen.layout.margin - 4.0;
    if let Some(key) = column.filter(|&key| has_lane(scene, key)) {
        origin = pen.layout.tracks(key).key;
        pen.flow(Ink::Line(Role::Key), &[[pen.start(), origin], [along, origin]]);
        pen.circle(Ink::Junction, [along, origin], 2.2);
    }
    let crossings = queries.iter().map(|&query| pen.layout.tracks(query).query);
    let [near, far] = crossings.fold([origin; 2], |[near, far], across| [near.min(across), far.max(across)]);
    pen.flow(Ink::Line(Role::Key), &[[along, near], [along, far]]);
}

/// Every key's line and label.
pub fn draw_keys(pen: &mut Pen, scene: &Scene) {
    for (index, column) in columns(scene).into_iter().enumerate() {
        let queries: Vec<usize> = scene.lanes.clone().filter(|&query| sees(scene, query, column)).collect();
        draw_key(pen, scene, index, column, &queries);
        let along = column_at(pen, scene, index);
        let label = key_label(scene, column);
        let classes = ["token", "key", "haloed", "from-start"];
        match column.filter(|&key| has_lane(scene, key)) {
            _ if !pen.layout.is_vertical && column_pitch(pen, scene) < 22.0 => {
                pen.turned_label(classes, [along, pen.layout.margin - 6.0], -70, shortened(&label, 6));
            }
            _ if !pen.layout.is_vertical => {
                pen.turned_label(classes, [along - 2.0, pen.layout.margin - 7.0], -40, label);
            }
            Some(key) => pen.label(&classes[..3], [along - 10.0, pen.layout.tracks(key).value], shortened(&label, 7)),
            None => pen.label(classes, [along - 10.0, 3.0], label),
        }
    }
}

/// A query's line, with a dot on each key that it may attend to.
pub fn draw_query(pen: &mut Pen, scene: &Scene, query: usize, tracks: Tracks) {
    let largest_radius = 0.5 * column_pitch(pen, scene).min(0.7 * pen.layout.pitch).min(34.0);
    let mut end = 0.0;
    for (index, column) in columns(scene).into_iter().enumerate().filter(|&(_, column)| sees(scene, query, column)) {
        end = column_at(pen, scene, index);
        let Some(weight) = weight(scene, query, column) else { continue };
        if pen.is_lit && weight >= MIN_LIT_WEIGHT {
            draw_key(pen, scene, index, column, &[query]);
            if let Some(key) = column.filter(|&key| has_lane(scene, key)) {
                let across = pen.layout.tracks(key).value;
                pen.flow(Ink::Line(Role::Value), &[[pen.start(), across], [pen.length, across]]);
            }
        }
        let radius = largest_radius * weight.sqrt();
        pen.circle(Ink::Weight, [end, tracks.query], radius.max(0.8));
        if pen.is_lit && radius >= MIN_LABELLED_RADIUS {
            pen.label("on-weight", [end, tracks.query], in_cell(weight));
        }
    }
    pen.flow(Ink::Line(Role::Query), &[[pen.start(), tracks.query], [end, tracks.query]]);
    if !scene.is_cross() && !pen.is_lit {
        pen.flow(Ink::Line(Role::Value), &[[pen.start(), tracks.value], [pen.length, tracks.value]]);
    }
}

/// Where a value's ribbons begin. In self-attention, `None` stands for every key that has no lane.
fn value_source(pen: &Pen, scene: &Scene, column: Option<usize>) -> Point {
    let layout = pen.layout;
    if !scene.is_cross() {
        return column.map_or([4.0, (layout.margin - 12.0).max(7.0)], |key| [4.0, layout.tracks(key).value]);
    }
    let columns = columns(scene);
    let index = columns.iter().position(|&other| other == column).unwrap_or_default();
    let pitch = (layout.breadth() - layout.margin) / columns.len() as f32;
    [if layout.is_vertical { 52.0 } else { 56.0 }, layout.margin + pitch * (index as f32 + 0.5)]
}

/// The values that come from no lane: the encoder's in cross-attention, or those outside the window.
pub fn draw_outside_values(pen: &mut Pen, scene: &Scene) {
    let is_vertical = pen.layout.is_vertical;
    if scene.is_cross() {
        for column in columns(scene) {
            let [along, across] = value_source(pen, scene, column);
            pen.rectangle(Ink::Capsule(Role::Value), 2.0..along, across - 9.0..across + 9.0, 3.0);
            let label = shortened(&key_label(scene, column), 7);
            pen.turned_label(["token", "value"], [1.0 + along / 2.0, across], if is_vertical { 90 } else { 0 }, label);
        }
    } else if scene.lanes.len() < scene.tokens.len() && !is_vertical {
        let [along, across] = value_source(pen, scene, None);
        pen.label(["value", "from-start"], [along, across - 22.0], t!("model-outside-window"));
    }
}

/// The ribbons that bring a query its values, and their sum.
pub fn draw_weighted_sum(pen: &mut Pen, scene: &Scene, query: usize, tracks: Tracks) {
    let chart = pen.length - if scene.is_cross() { 36.0 } else { 50.0 }..pen.length - 4.0;
    let thickness = (1.5 * tracks.gap).min(22.0);
    let mut sources: Vec<(Option<usize>, f32)> = Vec::new();
    for column in columns(scene) {
        let Some(weight) = weight(scene, query, column) else { continue };
        let source = column.filter(|&key| scene.is_cross() || has_lane(scene, key));
        match sources.iter_mut().find(|(known, _)| *known == source) {
            Some((_, total)) => *total += weight,
            None => {
                // The values from outside the window come from the margin, and so arrive first.
                let is_from_margin = source.is_none() && !scene.is_cross();
                sources.insert(if is_from_margin { 0 } else { sources.len() }, (source, weight));
            }
        }
    }

    // The ribbons arrive side by side, and fill the sum's chart exactly, since the weights add up to 1.
    let mut filled = tracks.key - thickness / 2.0;
    for (source, weight) in sources {
        let from = value_source(pen, scene, source);
        let to = [chart.start, filled + thickness * weight / 2.0];
        filled += thickness * weight;
        if pen.is_lit || weight >= MIN_UNLIT_WEIGHT {
            pen.ribbon(Ink::Ribbon, from, to, (thickness * weight).max(0.6));
        }
        if pen.is_lit && weight >= if scene.is_cross() { MIN_UNLIT_WEIGHT } else { 0.005 } {
            // The number stands on the side that the ribbon bends away from, if there is room there.
            let beside = thickness * weight / 2.0 + if pen.layout.is_vertical { 12.0 } else { 7.0 };
            let at = match source {
                None if !scene.is_cross() => [from[0] + 36.0, from[1] + 6.0],
                _ if from[1] > to[1] && from[1] + beside + 8.0 < pen.layout.breadth() => {
                    [from[0] + 12.0, from[1] + beside]
                }
                _ => [from[0] + 12.0, from[1] - beside],
            };
            pen.label(["value", "haloed", "amount"], at, in_cell(weight));
        }
    }
    if !scene.is_cross() && !pen.is_lit {
        pen.flow(Ink::Line(Role::Value), &[[pen.start(), tracks.value], [4.0, tracks.value]]);
    }
    pen.vector(Role::Value, chart.clone(), tracks.key, thickness, scene.head_output(query));
    pen.flow(Ink::Line(Role::Value), &[[chart.end, tracks.key], [pen.length, tracks.key]]);
}
