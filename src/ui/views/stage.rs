//! One view of a map, filling its container, with keyboard control, a caption and a legend.

use std::rc::Rc;

use yew::prelude::*;

use super::arcs::Arcs;
use super::bridges::Bridges;
use super::controls::{Key, use_keys};
use super::figure::{MapFigure, MapGesture, ViewProps};
use super::graph::Graph;
use super::heatmap::Heatmap;
use super::legend::{ColourBar, links_note};
use super::text::{token, weight};
use crate::data::analysis::focus::{Direction, Focus, Selection};
use crate::data::analysis::grouping::HeadChoice;
use crate::data::table::ExportTable;
use crate::state::View;
use crate::ui::export::use_table;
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

/// In a heatmap the arrows move from cell to cell. Elsewhere they move from token to token, and with Shift,
/// along that token's partners.
fn moved(view: View, focus: &Focus, [rows, columns]: [usize; 2], [across, down]: [isize; 2], shift: bool) -> Selection {
    let shifted = |index: usize, by: isize, count: usize| index.saturating_add_signed(by).min(count - 1);
    let (query, key) = focus.cell();
    let (subjects, partners) = focus.direction.order(rows, columns);
    match view {
        View::Heatmap => Selection::cell(shifted(query, down, rows), shifted(key, across, columns)),
        _ if shift => focus.with_partner(shifted(focus.partner, across + down, partners)),
        _ => Selection::subject(focus.direction, shifted(focus.subject, across + down, subjects)),
    }
}

pub fn place(layer: usize, head: HeadChoice) -> String {
    head.index().map_or_else(|| t!("place-mean", layer = layer), |head| t!("place-head", layer = layer, head = head))
}

/// One sentence on the chosen cell.
pub fn caption(figure: &MapFigure, focus: &Focus, place: String) -> Html {
    let (row, column) = focus.cell();
    let query = token("query", &figure.queries[row].text);
    let key = token("key", &figure.keys[column].text);
    let Some(share) = figure.map.get(row, column) else {
        return rich!("caption-masked", place = place, query = query, key = key);
    };
    let share = html! { <b class="share">{ weight(share) }</b> };
    let is_own = row == column && figure.is_one_text();
    match focus.direction {
        _ if figure.scale.is_signed() => {
            rich!("caption-signed", place = place, query = query, key = key, share = share)
        }
        Direction::LooksAt if is_own => rich!("caption-self", place = place, query = query, share = share),
        Direction::LooksAt => rich!("caption-looks-at", place = place, query = query, key = key, share = share),
        Direction::LookedAtBy => rich!("caption-looked-at-by", place = place, query = query, key = key, share = share),
    }
}

/// What an export records.
pub fn about(source: &str, layer: usize, head: HeadChoice, pinned: Selection) -> String {
    let head = head.index().map_or_else(|| t!("about-mean"), |head| t!("about-head", head = head));
    let pinned = [
        pinned.query.map(|query| t!("about-query", index = query)),
        pinned.key.map(|key| t!("about-key", index = key)),
    ];
    [source.to_owned(), t!("about-layer", layer = layer), head]
        .into_iter()
        .chain(pinned.into_iter().flatten())
        .collect::<Vec<_>>()
        .join(", ")
}

#[component]
pub fn Stage(Props { view, figure, focus, pinned, caption, on_gesture }: &Props) -> Html {
    let area = use_node_ref();
    let anchor = use_state_eq(|| *pinned);
    let size = use_size(&area);
    let shown = figure.clone();
    use_table(&area, move || {
        let [queries, keys] =
            [&shown.queries, &shown.keys].map(|labels| labels.iter().map(|label| &*label.text).collect::<Vec<_>>());
        ExportTable::of_map(&shown.map, &queries, &keys)
    });
    let setter = anchor.setter();
    use_effect_with(*pinned, move |&pinned| setter.set(pinned));

    let shape = (*view, [figure.map.rows, figure.map.columns]);
    let chosen = focus.clone();
    let follow = anchor.setter();
    let onkeydown = use_keys(
        &["Escape"],
        on_gesture.reform(move |key| match key {
            Key::Press => MapGesture::Pin(chosen.with_partner(chosen.partner)),
            Key::Other(_) => MapGesture::Pin(Selection::default()),
            Key::Arrow(step, shift) => {
                let selection = moved(shape.0, &chosen, shape.1, step, shift);
                follow.set(selection);
                MapGesture::Preview(Some(selection))
            }
        }),
    );
    let props = ViewProps {
        figure: figure.clone(),
        focus: focus.clone(),
        anchor: *anchor,
        size,
        on_gesture: on_gesture.clone(),
    };
    let (drawing, legend, keys) = match view {
        View::Arcs if figure.is_one_text() => (html! { <Arcs ..props /> }, links_note(focus, None), t!("keys-links")),
        View::Arcs => (html! { <Bridges ..props /> }, links_note(focus, Some(t!("legend-bridges"))), t!("keys-links")),
        View::Graph => (html! { <Graph ..props /> }, links_note(focus, Some(t!("legend-arrows"))), t!("keys-links")),
        _ => (html! { <Heatmap ..props /> }, html! { <ColourBar figure={figure.clone()} /> }, t!("keys-heatmap")),
    };
    html! {
        <figure class="stage">
            <div ref={area} class="drawing" tabindex="0" role="application" aria-label={keys} {onkeydown}
                onblur={on_gesture.reform(|_| MapGesture::Preview(None))}>
                if size.width > 0.0 { { drawing } }
            </div>
            <figcaption>
                <p class="caption" aria-live="polite">{ caption.clone() }</p>
                { legend }
            </figcaption>
        </figure>
    }
}
