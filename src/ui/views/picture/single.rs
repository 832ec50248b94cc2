//! One token's attention over the photo, with the tokens that are no patches apart from it.

use std::rc::Rc;

use yew::prelude::*;

use super::boxes::boxes;
use super::plate::{Placement, Plate, rectangle};
use super::{Backdrop, legend};
use crate::data::analysis::focus::{Focus, Selection};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::analysis::patches::Overlay;
use crate::data::prediction::Detection;
use crate::data::table::ExportTable;
use crate::t;
use crate::ui::export::use_table;
use crate::ui::hooks::{EmitSome, PtrEq, use_size};
use crate::ui::views::controls::{Key, use_keys};
use crate::ui::views::figure::{MapFigure, MapGesture, PointerHandlers, can_hover, px, roles};
use crate::ui::views::pointer::point_in;
use crate::ui::views::text::weight;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub backdrop: Backdrop,
    pub overlay: Overlay,
    /// `None` shows the photo alone.
    pub figure: Option<PtrEq<MapFigure>>,
    pub focus: Rc<Focus>,
    pub pinned: Selection,
    pub caption: Html,
    pub on_gesture: Callback<MapGesture>,
    /// The queries are those of objects, and not the image's own tokens.
    pub is_cross: bool,
    pub found: Vec<Detection>,
    pub on_object: Callback<usize>,
    pub on_patch: Callback<usize>,
}

#[component]
pub fn Picture(props: &Props) -> Html {
    let Props { backdrop, overlay, figure, focus, pinned, caption, on_gesture, is_cross, found, on_object, on_patch } =
        props;
    let area = use_node_ref();
    let grid = backdrop.grid;
    let is_cross = *is_cross;
    let size = use_size(&area);
    let placement = Placement::fitting(grid, [0.0, 0.0, size.width, size.height]);
    let mut weights = vec![0.0; if figure.is_some() { grid.tokens() } else { 0 }];
    focus.links.iter().for_each(|link| weights[link.partner] = link.weight);
    let on_patches = Rc::new(weights.get(grid.leading..).unwrap_or_default().to_vec());
    let shown = on_patches.clone();
    use_table(&area, move || {
        let map = MaskedMatrix::from_fn(grid.rows, grid.columns, |row, column| {
            shown.get(row * grid.columns + column).copied()
        });
        ExportTable::of_map(&map, &[""; 0], &[""; 0])
    });

    // Once a subject is pinned, the pointer reads its weights. Until then, it is the subject.
    let has_subject = is_cross || focus.direction.order(pinned.query, pinned.key).0.is_some();
    let surface = area.clone();
    let chosen = focus.clone();
    let token_at = move |event: &MouseEvent| placement.token_at(point_in(&surface.cast()?, event));
    let onclick = on_patch.emit_some({
        let token_at = token_at.clone();
        move |event| token_at(&event)
    });
    let onpointermove = on_gesture.reform(move |event: PointerEvent| {
        let select =
            |token| if has_subject { chosen.with_partner(token) } else { Selection::subject(chosen.direction, token) };
        MapGesture::Preview(token_at(&event).filter(|_| can_hover(&event)).map(select))
    });
    let chosen = focus.clone();
    let gesture = on_gesture.clone();
    let pick = on_patch.clone();
    let on_key = Callback::from(move |key| match key {
        Key::Press => pick.emit(if is_cross { chosen.partner } else { chosen.subject }),
        Key::Other(_) => gesture.emit(MapGesture::Pin(Selection::default())),
        Key::Arrow([across, down], shift) => {
            let moves_partner = shift || is_cross;
            let moved = |at: usize, by: isize, count: usize| at.saturating_add_signed(by).min(count - 1);
            let next =
                grid.place(if moves_partner { chosen.partner } else { chosen.subject }).map_or(0, |[row, column]| {
                    moved(row, down, grid.rows) * grid.columns + moved(column, across, grid.columns)
                });
            let next = grid.leading + next;
            gesture.emit(MapGesture::Preview(Some(if moves_partner {
                chosen.with_partner(next)
            } else {
                Selection::subject(chosen.direction, next)
            })));
        }
    });
    let onkeydown = use_keys(&["Escape"], on_key);

    let (subject_role, partner_role) = roles(focus.direction);
    let leading = figure.iter().flat_map(|figure| &figure.keys[..grid.leading]).enumerate().map(|(token, label)| {
        let pointing = PointerHandlers::new(on_gesture, Selection::subject(focus.direction, token));
        let is_subject = token == focus.subject;
        html! {
            <button class={classes!("chip", is_subject.then_some(subject_role))} aria-pressed={is_subject.to_string()} onclick={pointing.click}>
                <span>{ &label.text }</span><small>{ weight(weights[token]) }</small>
            </button>
        }
    });
    let mark = |role: &'static str, token: usize| {
        let frame = placement.patch(grid.place(token).filter(|_| figure.is_some())?);
        Some(html! { <>{ rectangle("halo", frame) }{ rectangle(classes!("patch", role), frame) }</> })
    };
    let scale = (!on_patches.is_empty()).then(|| overlay.scale(&on_patches));
    html! {
        <figure class="stage picture">
            if figure.is_some() && grid.leading > 0 {
                <div class="leading" role="group" aria-label={t!("leading-tokens")} title={t!("leading-tokens")}>{ for leading }</div>
            }
            if !found.is_empty() { <p class="note advice">{ t!("caption-boxes") }</p> }
            <div ref={area} class="drawing" tabindex="0" role="application" aria-label={t!("keys-picture")} {onkeydown}
                onblur={on_gesture.reform(|_| MapGesture::Preview(None))} onpointerleave={on_gesture.reform(|_| MapGesture::Preview(None))}>
                if size.width > 0.0 {
                    <Plate photo={backdrop.photo.clone()} {placement} weights={on_patches} overlay={*overlay} />
                    <div class="surface" {onpointermove} {onclick} />
                    <svg class="marks" aria-hidden="true" width={px(size.width)} height={px(size.height)}>
                        { mark(partner_role, focus.partner) }
                        if !is_cross { { mark(subject_role, focus.subject) } }
                        { boxes(&placement, found, is_cross.then_some(focus.subject), on_object) }
                    </svg>
                }
            </div>
            <figcaption>
                <p class="caption" aria-live="polite">{ caption.clone() }</p>
                if scale.is_some() { { legend(*overlay, scale, Some(placement)) } }
            </figcaption>
        </figure>
    }
}
