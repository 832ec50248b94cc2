//! Turns gestures on a drawing into a choice of node and into edits, which are kept as settings.

use yew::prelude::*;

use super::NetworkGesture;
use crate::data::graph::{GraphEdit, GraphEdits, Point};
use crate::state::{SettingsPatch, change, reset};
use crate::t;
use crate::ui::hooks::EmitSome;
use crate::ui::views::params::Params;

pub struct Editor {
    pub toolbar: Html,
    pub on_gesture: Callback<NetworkGesture>,
}

/// `places` are those after the edits. It sets `edits` and `node`.
#[hook]
pub fn use_editor(params: &Params, edits: &GraphEdits, places: &[Point], selected: usize) -> Editor {
    let is_linking = use_state(|| false);
    let count = places.len();
    let edit = {
        let edits = edits.clone();
        move |more: &[GraphEdit], node: usize| vec![change("edits", edits.with(more)), change("node", node)]
    };
    let add = {
        let edit = edit.clone();
        move |place: Point| edit(&[GraphEdit::Add(place), GraphEdit::Link(count, selected)], count)
    };
    // Each new node goes off at another angle, so that they do not pile up.
    let (sin, cos) = (2.4 * count as f32).sin_cos();
    let beside = places.get(selected).map(|&[x, y]| [x + 0.25 * cos, y + 0.25 * sin]).unwrap_or_default();
    let on_add = params.patching(add(beside));
    let linking = *is_linking;
    let on_gesture = params.on_patch.emit_some(move |gesture| -> Option<SettingsPatch> {
        match gesture {
            NetworkGesture::Node(node) if linking && node != selected => {
                Some(edit(&[GraphEdit::Link(node, selected)], selected))
            }
            NetworkGesture::Node(node) => Some(vec![change("node", node)]),
            NetworkGesture::Ground(place) => (linking && count > 0).then(|| add(place)),
            NetworkGesture::Move(node, place) => Some(edit(&[GraphEdit::Move(node, place)], node)),
            NetworkGesture::Remove(node) => (count > 1)
                .then(|| edit(&[GraphEdit::Remove(node)], selected.saturating_sub((node <= selected).into()))),
        }
    });
    let earlier = edits.undone(count);
    let undo = if earlier.is_empty() { reset("edits") } else { change("edits", earlier) };
    let toolbar = html! {
        <div class="editor" role="group" aria-label={t!("edit-graph")}>
            <button aria-pressed={linking.to_string()} onclick={move |_| is_linking.set(!linking)}>{ t!("edit-links") }</button>
            <button disabled={count == 0} onclick={on_add}>{ t!("add-node") }</button>
            <button disabled={count < 2} onclick={on_gesture.reform(move |_| NetworkGesture::Remove(selected))}>{ t!("remove-node") }</button>
            if !edits.is_empty() {
                <button onclick={params.patching(vec![undo])}>{ t!("undo") }</button>
                <button onclick={params.patching(vec![reset("edits")])}>{ t!("clear-edits") }</button>
            }
            if linking { <p class="note" role="status">{ t!("edit-links-hint") }</p> }
        </div>
    };
    Editor { toolbar, on_gesture }
}
