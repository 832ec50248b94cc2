//! Turns gestures on a drawing into a choice of node and into edits, which are kept as settings.

use yew::prelude::*;

use super::Gesture;
use crate::browser::EmitSome;
use crate::graph::{Edit, Edits, Point};
use crate::state::{Patch, change, reset};
use crate::t;
use crate::views::knobs::Knobs;

pub struct Editor {
    pub toolbar: Html,
    pub on_gesture: Callback<Gesture>,
}

/// `places` are those after the edits. It sets `edits` and `node`.
#[hook]
pub fn use_editor(knobs: &Knobs, edits: &Edits, places: &[Point], selected: usize) -> Editor {
    let (is_linking, count) = (use_state(|| false), places.len());
    let edit = {
        let edits = edits.clone();
        move |more: &[Edit], node: usize| vec![change("edits", edits.with(more)), change("node", node)]
    };
    let add = {
        let edit = edit.clone();
        move |place: Point| edit(&[Edit::Add(place), Edit::Link(count, selected)], count)
    };
    // Each new node goes off at another angle, so that they do not pile up.
    let (sin, cos) = (2.4 * count as f32).sin_cos();
    let beside = places.get(selected).map(|&[x, y]| [x + 0.25 * cos, y + 0.25 * sin]).unwrap_or_default();
    let (on_add, linking) = (knobs.patching(add(beside)), *is_linking);
    let on_gesture = knobs.on_patch.emit_some(move |gesture| -> Option<Patch> {
        match gesture {
            Gesture::Node(node) if linking && node != selected => Some(edit(&[Edit::Link(node, selected)], selected)),
            Gesture::Node(node) => Some(vec![change("node", node)]),
            Gesture::Ground(place) => (linking && count > 0).then(|| add(place)),
            Gesture::Move(node, place) => Some(edit(&[Edit::Move(node, place)], node)),
            Gesture::Remove(node) => {
                (count > 1).then(|| edit(&[Edit::Remove(node)], selected.saturating_sub((node <= selected).into())))
            }
        }
    });
    let earlier = edits.undone(count);
    let undo = if earlier.is_empty() { reset("edits") } else { change("edits", earlier) };
    let toolbar = html! {
        <div class="editor" role="group" aria-label={t!("edit-graph")}>
            <button aria-pressed={linking.to_string()} onclick={move |_| is_linking.set(!linking)}>{ t!("edit-links") }</button>
            <button disabled={count == 0} onclick={on_add}>{ t!("add-node") }</button>
            <button disabled={count < 2} onclick={on_gesture.reform(move |_| Gesture::Remove(selected))}>{ t!("remove-node") }</button>
            if !edits.is_empty() {
                <button onclick={knobs.patching(vec![undo])}>{ t!("undo") }</button>
                <button onclick={knobs.patching(vec![reset("edits")])}>{ t!("clear-edits") }</button>
            }
            if linking { <p class="note" role="status">{ t!("edit-links-hint") }</p> }
        </div>
    };
    Editor { toolbar, on_gesture }
}
