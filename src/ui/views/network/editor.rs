//! Turns gestures on a drawing into a choice of node and into edits, which are kept as settings.

use yew::prelude::*;

use super::props::NetworkGesture;
use crate::data::graph::{GraphEdit, GraphEdits, Point};
use crate::state::{SettingsPatch, change, reset};
use crate::t;
use crate::ui::hooks::EmitSome;
use crate::ui::views::params::Params;

/// The buttons that edit a graph, and the handler for gestures on its drawing.
pub struct GraphEditor {
    pub toolbar: Html,
    pub on_gesture: Callback<NetworkGesture>,
}

/// What is needed to turn a gesture into a change of the `edits` and `node` settings.
struct EditorState {
    edits: GraphEdits,
    node_count: usize,
    selected: usize,
    /// In linking mode, a click on a node links it to the selected one, and a click on empty space adds a node.
    is_linking: bool,
}

impl EditorState {
    /// Appends some edits, and selects a node.
    fn edit(&self, new_edits: &[GraphEdit], select: usize) -> SettingsPatch {
        vec![change("edits", self.edits.followed_by(new_edits)), change("node", select)]
    }

    /// Adds a node, links it to the selected one, and selects it.
    fn add_node(&self, position: Point) -> SettingsPatch {
        let new_node = self.node_count;
        self.edit(&[GraphEdit::Add(position), GraphEdit::Link(new_node, self.selected)], new_node)
    }

    fn patch_for(&self, gesture: NetworkGesture) -> Option<SettingsPatch> {
        let &Self { node_count, selected, is_linking, .. } = self;
        match gesture {
            NetworkGesture::Node(node) if is_linking && node != selected => {
                Some(self.edit(&[GraphEdit::Link(node, selected)], selected))
            }
            NetworkGesture::Node(node) => Some(vec![change("node", node)]),
            NetworkGesture::Background(position) if is_linking && node_count > 0 => Some(self.add_node(position)),
            NetworkGesture::Move(node, position) => Some(self.edit(&[GraphEdit::Move(node, position)], node)),
            NetworkGesture::Remove(node) if node_count > 1 => {
                // The nodes after the removed one each move down by one.
                let select = if node <= selected { selected.saturating_sub(1) } else { selected };
                Some(self.edit(&[GraphEdit::Remove(node)], select))
            }
            NetworkGesture::Background(_) | NetworkGesture::Remove(_) => None,
        }
    }
}

/// An editor that changes the `edits` and `node` settings. `positions` are those of the nodes after the `edits`.
#[hook]
pub fn use_editor(params: &Params, edits: &GraphEdits, positions: &[Point], selected: usize) -> GraphEditor {
    let linking_mode = use_state(|| false);
    let is_linking = *linking_mode;
    let node_count = positions.len();
    let state = EditorState { edits: edits.clone(), node_count, selected, is_linking };

    // Each new node goes off at another angle, so that they do not pile up.
    let (sin, cos) = (2.4 * node_count as f32).sin_cos();
    let beside_selected = positions.get(selected).map(|&[x, y]| [x + 0.25 * cos, y + 0.25 * sin]).unwrap_or_default();
    let on_add = params.on_click_patch(state.add_node(beside_selected));
    let on_gesture = params.on_patch.emit_some(move |gesture| state.patch_for(gesture));
    let on_remove = on_gesture.reform(move |_| NetworkGesture::Remove(selected));
    let on_toggle_linking = move |_| linking_mode.set(!is_linking);
    let undone = edits.undone(node_count);
    let undo = if undone.is_empty() { reset("edits") } else { change("edits", undone) };

    let toolbar = html! {
        <div class="editor" part="control edits" role="group" aria-label={t!("edit-graph")}>
            <button aria-pressed={is_linking.to_string()} onclick={on_toggle_linking}>{ t!("edit-links") }</button>
            <button disabled={node_count == 0} onclick={on_add}>{ t!("add-node") }</button>
            <button disabled={node_count < 2} onclick={on_remove}>{ t!("remove-node") }</button>
            if !edits.is_empty() {
                <button onclick={params.on_click_patch(vec![undo])}>{ t!("undo") }</button>
                <button onclick={params.on_click_patch(vec![reset("edits")])}>{ t!("clear-edits") }</button>
            }
            if is_linking {
                <p class="note" role="status">{ t!("edit-links-hint") }</p>
            }
        </div>
    };
    GraphEditor { toolbar, on_gesture }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A graph of five nodes, of which node 2 is selected.
    fn state(is_linking: bool) -> EditorState {
        EditorState { edits: GraphEdits::default(), node_count: 5, selected: 2, is_linking }
    }

    fn selection_after(state: &EditorState, gesture: NetworkGesture) -> Option<String> {
        state.patch_for(gesture)?.into_iter().find(|(name, _)| name == "node").and_then(|(_, value)| value)
    }

    #[test]
    fn a_click_selects_a_node_but_in_linking_mode_it_edits() {
        assert_eq!(state(false).patch_for(NetworkGesture::Node(4)), Some(vec![change("node", 4)]));
        assert_eq!(state(false).patch_for(NetworkGesture::Background([0.0; 2])), None);
        assert_eq!(selection_after(&state(true), NetworkGesture::Node(4)).unwrap(), "2");
        assert_eq!(selection_after(&state(true), NetworkGesture::Background([0.0; 2])).unwrap(), "5");
    }

    #[test]
    fn the_selection_follows_its_node_when_another_is_removed() {
        assert_eq!(selection_after(&state(false), NetworkGesture::Remove(0)).unwrap(), "1");
        assert_eq!(selection_after(&state(false), NetworkGesture::Remove(3)).unwrap(), "2");
    }

    #[test]
    fn the_last_node_cannot_be_removed() {
        let state = EditorState { node_count: 1, selected: 0, ..state(false) };
        assert_eq!(state.patch_for(NetworkGesture::Remove(0)), None);
    }
}
