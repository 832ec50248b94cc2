//! One view of a map, filling its container, with keyboard control, a caption and a legend.

use std::rc::Rc;

use yew::prelude::*;

use super::arcs::Arcs;
use super::bipartite::Bipartite;
use super::controls::{Key, use_keys};
use super::figure::{MapFigure, MapGesture, ViewProps};
use super::heatmap::Heatmap;
use super::legend::{ColourBar, links_note};
use super::ring::RingGraph;
use super::text::{token, weight};
use crate::data::analysis::focus::{Direction, Focus, Selection};
use crate::data::analysis::grouping::HeadChoice;
use crate::data::table::ExportTable;
use crate::state::View;
use crate::ui::export::use_export_table;
use crate::ui::hooks::{PtrEq, use_size};
use crate::{rich, t};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub view: View,
    pub figure: PtrEq<MapFigure>,
    pub focus: Rc<Focus>,
    pub pinned: Selection,
    pub caption: Html,
    pub on_gesture: Callback<MapGesture>,
}

/// The selection after an arrow key. In a heatmap the arrows move from cell to cell. Elsewhere they move from token
/// to token, or with Shift, along that token's partners.
fn selection_after_arrow(view: View, focus: &Focus, shape: [usize; 2], step: [isize; 2], shift: bool) -> Selection {
    let [rows, columns] = shape;
    let [across, down] = step;
    let shifted = |index: usize, by: isize, count: usize| index.saturating_add_signed(by).min(count - 1);
    let (query, key) = focus.cell();
    let (subjects, partners) = focus.direction.order(rows, columns);
    match view {
        View::Heatmap => Selection::cell(shifted(query, down, rows), shifted(key, across, columns)),
        _ if shift => focus.with_partner(shifted(focus.partner, across + down, partners)),
        _ => Selection::subject(focus.direction, shifted(focus.subject, across + down, subjects)),
    }
}

/// Names a layer and head in words, for a caption.
pub fn head_description(layer: usize, head: HeadChoice) -> String {
    head.index().map_or_else(|| t!("place-mean", layer = layer), |head| t!("place-head", layer = layer, head = head))
}

/// One sentence about the focused cell. `place` names its layer and head.
pub fn caption(figure: &MapFigure, focus: &Focus, place: String) -> Html {
    let (row, column) = focus.cell();
    let query = token("query", &figure.queries[row].text);
    let key = token("key", &figure.keys[column].text);
    let Some(share) = figure.map.get(row, column) else {
        // A causal mask hides even the next token. Any other hidden key is outside a window, or a file's own mask.
        let comes_later = column > row && figure.map.get(row, row + 1).is_none();
        return match comes_later {
            true => rich!("caption-masked", place = place, query = query, key = key),
            false => rich!("caption-outside-mask", place = place, query = query, key = key),
        };
    };
    let share = html! { <b class="share">{ weight(share) }</b> };
    let attends_to_itself = row == column && figure.is_one_text();
    match focus.direction {
        _ if figure.scale.is_signed() => {
            rich!("caption-signed", place = place, query = query, key = key, share = share)
        }
        Direction::LooksAt if attends_to_itself => rich!("caption-self", place = place, query = query, share = share),
        Direction::LooksAt => rich!("caption-looks-at", place = place, query = query, key = key, share = share),
        Direction::LookedAtBy => rich!("caption-looked-at-by", place = place, query = query, key = key, share = share),
    }
}

/// Describes a figure for an export: its source, layer, head and pinned tokens.
pub fn export_description(source: &str, layer: usize, head: HeadChoice, pinned: Selection) -> String {
    let head = head.index().map_or_else(|| t!("about-mean"), |head| t!("about-head", head = head));
    let mut parts = vec![source.to_owned(), t!("about-layer", layer = layer), head];
    if let Some(query) = pinned.query {
        parts.push(t!("about-query", index = query));
    }
    if let Some(key) = pinned.key {
        parts.push(t!("about-key", index = key));
    }
    parts.join(", ")
}

#[component]
pub fn MapView(Props { view, figure, focus, pinned, caption, on_gesture }: &Props) -> Html {
    let area = use_node_ref();
    let anchor = use_state_eq(|| *pinned);
    let size = use_size(&area);
    let exported = figure.clone();
    let look = use_export_table(&area, move || {
        let labels = [&exported.queries, &exported.keys];
        let [queries, keys] = labels.map(|labels| labels.iter().map(|label| &*label.text).collect::<Vec<_>>());
        ExportTable::from_map(&exported.map, &queries, &keys)
    });
    let setter = anchor.setter();
    use_effect_with(*pinned, move |&pinned| setter.set(pinned));

    let on_key = {
        let view = *view;
        let shape = [figure.map.rows, figure.map.columns];
        let focus = focus.clone();
        let anchor = anchor.setter();
        on_gesture.reform(move |key| match key {
            Key::Press => MapGesture::Pin(focus.with_partner(focus.partner)),
            Key::Other(_) => MapGesture::Pin(Selection::default()),
            Key::Arrow { step, shift } => {
                let selection = selection_after_arrow(view, &focus, shape, step, shift);
                anchor.set(selection);
                MapGesture::Preview(Some(selection))
            }
        })
    };
    let onkeydown = use_keys(&["Escape"], on_key);

    let props = ViewProps {
        figure: figure.clone(),
        focus: focus.clone(),
        anchor: *anchor,
        size,
        look,
        on_gesture: on_gesture.clone(),
    };
    let (drawing, legend) = match view {
        View::Arcs if figure.is_one_text() => (html! { <Arcs ..props /> }, links_note(focus, None)),
        View::Arcs => (html! { <Bipartite ..props /> }, links_note(focus, Some(t!("legend-bridges")))),
        View::Graph => (html! { <RingGraph ..props /> }, links_note(focus, Some(t!("legend-arrows")))),
        _ => (html! { <Heatmap ..props /> }, html! { <ColourBar figure={figure.clone()} /> }),
    };
    let keyboard_hint = if matches!(view, View::Arcs | View::Graph) { t!("keys-links") } else { t!("keys-heatmap") };
    html! {
        <figure class="stage">
            <div ref={area} class="drawing" tabindex="0" role="application" aria-label={keyboard_hint} {onkeydown}
                onblur={on_gesture.reform(|_| MapGesture::Preview(None))}>
                if size.width > 0.0 {
                    { drawing }
                }
            </div>
            <figcaption>
                <p class="caption" part="caption" aria-live="polite">{ caption.clone() }</p>
                { legend }
            </figcaption>
        </figure>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Moves from query 1 and key 2, in a map of 3 queries and 5 keys.
    fn after(view: View, direction: Direction, step: [isize; 2], shift: bool) -> Selection {
        let focus = Focus::new(None, Selection::cell(1, 2), direction, 0);
        selection_after_arrow(view, &focus, [3, 5], step, shift)
    }

    #[test]
    fn arrows_move_from_cell_to_cell_in_a_heatmap_and_stop_at_its_edges() {
        assert_eq!(after(View::Heatmap, Direction::LooksAt, [1, 0], false), Selection::cell(1, 3));
        assert_eq!(after(View::Heatmap, Direction::LookedAtBy, [0, -1], false), Selection::cell(0, 2));
        assert_eq!(after(View::Heatmap, Direction::LooksAt, [-9, 9], false), Selection::cell(2, 0));
    }

    #[test]
    fn elsewhere_arrows_move_the_subject_and_with_shift_its_partner() {
        assert_eq!(after(View::Arcs, Direction::LooksAt, [1, 0], false), Selection { query: Some(2), key: None });
        assert_eq!(after(View::Arcs, Direction::LookedAtBy, [1, 0], false), Selection { query: None, key: Some(3) });
        assert_eq!(after(View::Arcs, Direction::LooksAt, [0, 1], true), Selection::cell(1, 3));
    }
}
