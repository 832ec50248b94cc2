//! A grid in which the reader chooses any number of heads, a layer to a row.

use yew::prelude::*;

use super::controls::move_focus;
use super::head_grid::head_name;
use crate::data::head_id::HeadId;
use crate::t;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub layers: usize,
    pub heads: usize,
    /// The chosen heads, in the model's order.
    pub chosen: Vec<HeadId>,
    pub on_change: Callback<Vec<HeadId>>,
}

/// The chosen heads after a press on the button for `pressed`. It chooses them all, or if they already are, none.
fn toggled(all: impl Iterator<Item = HeadId>, chosen: &[HeadId], pressed: &[HeadId]) -> Vec<HeadId> {
    let is_adding = !pressed.iter().all(|head| chosen.contains(head));
    all.filter(|head| if pressed.contains(head) { is_adding } else { chosen.contains(head) }).collect()
}

/// Each row begins with a button for its whole layer. The grid is one tab stop, and arrow keys move within it.
#[component]
pub fn HeadPicker(&Props { layers, heads, ref chosen, ref on_change }: &Props) -> Html {
    let grid = use_node_ref();
    let in_layer = move |layer| (0..heads).map(move |head| HeadId { layer, head });
    let button = |text: usize, label: String, pressed: Vec<HeadId>, is_tab_stop: bool| {
        let is_pressed = pressed.iter().all(|head| chosen.contains(head));
        let chosen = chosen.clone();
        let onclick = on_change.reform(move |_| toggled((0..layers).flat_map(in_layer), &chosen, &pressed));
        html! {
            <button aria-label={label.clone()} title={label} aria-pressed={is_pressed.to_string()}
                tabindex={if is_tab_stop { "0" } else { "-1" }} {onclick}>
                { text }
            </button>
        }
    };
    let rows = (0..layers).map(|layer| {
        let head_button = |id: HeadId| button(id.head, head_name(layer, id.head, false), vec![id], false);
        html! {
            <div>
                { button(layer, t!("heads-whole-layer", layer = layer), in_layer(layer).collect(), layer == 0) }
                { for in_layer(layer).map(head_button) }
            </div>
        }
    });
    let onkeydown = {
        let grid = grid.clone();
        let columns = heads + 1;
        move |event| {
            move_focus(&grid, &event, |from, [across, down]| {
                let row = (from / columns).saturating_add_signed(down).min(layers - 1);
                (row * columns + (from % columns).saturating_add_signed(across).min(heads), ())
            });
        }
    };
    html! {
        <div ref={grid} class="head-picker" role="group" aria-label={t!("heads-title")} {onkeydown}>{ for rows }</div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_layers_button_completes_the_layer_and_then_clears_it() {
        let all = [[0, 0], [0, 1], [1, 0], [1, 1]].map(|[layer, head]| HeadId { layer, head });
        let completed = toggled(all.into_iter(), &[all[1], all[3]], &all[..2]);
        assert_eq!(completed, [all[0], all[1], all[3]]);
        assert_eq!(toggled(all.into_iter(), &completed, &all[..2]), [all[3]]);
    }
}
