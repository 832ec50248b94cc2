//! One token's attention over the photo, in one head. Tokens that are not patches, such as `[CLS]`, are buttons.

use std::rc::Rc;

use yew::prelude::*;

use super::boxes::detection_boxes;
use super::legend::overlay_legend;
use super::overlay::PhotoOverlay;
use super::patched_photo::PatchedPhoto;
use super::placement::{PhotoPlacement, rectangle};
use crate::data::analysis::focus::{Focus, Selection};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::analysis::patches::Overlay;
use crate::data::patch_grid::PatchGrid;
use crate::data::prediction::Detection;
use crate::data::table::ExportTable;
use crate::t;
use crate::ui::export::use_export_table;
use crate::ui::hooks::{EmitSome, PtrEq, use_size};
use crate::ui::views::controls::{Key, use_keys};
use crate::ui::views::figure::{Label, MapFigure, MapGesture, can_hover, px, role_classes};
use crate::ui::views::pointer::point_in;
use crate::ui::views::text::weight;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub patched_photo: PatchedPhoto,
    pub overlay: Overlay,
    /// `None` shows the photo alone.
    pub figure: Option<PtrEq<MapFigure>>,
    pub focus: Rc<Focus>,
    pub pinned: Selection,
    pub caption: Html,
    pub on_gesture: Callback<MapGesture>,
    /// Whether this is a detector's cross-attention, whose queries stand for objects and not for patches.
    pub is_cross: bool,
    /// The objects that a detector found.
    pub detections: Vec<Detection>,
    /// Called with the object query of a box that is clicked on.
    pub on_object: Callback<usize>,
    /// Called with the token of a patch that is clicked on.
    pub on_patch: Callback<usize>,
}

/// The token that an arrow key reaches from `token`. From a token that is not a patch, that is the first patch.
fn token_after_arrow(grid: PatchGrid, token: usize, [across, down]: [isize; 2]) -> usize {
    let Some([row, column]) = grid.row_and_column(token) else { return grid.leading };
    let row = row.saturating_add_signed(down).min(grid.rows - 1);
    let column = column.saturating_add_signed(across).min(grid.columns - 1);
    grid.leading + row * grid.columns + column
}

/// The selection that makes `token` the partner of the current subject, or else the new subject.
fn select_token(focus: &Focus, token: usize, as_partner: bool) -> Selection {
    if as_partner { focus.with_partner(token) } else { Selection::subject(focus.direction, token) }
}

fn on_key(props: &Props) -> Callback<Key> {
    let grid = props.patched_photo.grid;
    let is_cross = props.is_cross;
    let focus = props.focus.clone();
    let on_gesture = props.on_gesture.clone();
    let on_patch = props.on_patch.clone();
    Callback::from(move |key| match key {
        Key::Press => on_patch.emit(if is_cross { focus.partner } else { focus.subject }),
        Key::Other(_) => on_gesture.emit(MapGesture::Pin(Selection::default())),
        Key::Arrow { step, shift } => {
            let moves_partner = shift || is_cross;
            let next = token_after_arrow(grid, if moves_partner { focus.partner } else { focus.subject }, step);
            on_gesture.emit(MapGesture::Preview(Some(select_token(&focus, next, moves_partner))));
        }
    })
}

/// The button of a token that comes before the patches, with the subject's weight on it.
fn leading_token(props: &Props, token: usize, label: &Label, token_weight: f32) -> Html {
    let (subject_role, _) = role_classes(props.focus.direction);
    let is_subject = !props.is_cross && token == props.focus.subject;
    let class = classes!("chip", is_subject.then_some(subject_role));
    let selection = Selection::subject(props.focus.direction, token);
    let onclick = props.on_gesture.reform(move |_| MapGesture::Pin(selection));
    html! {
        <button {class} aria-pressed={is_subject.to_string()} {onclick}>
            <span>{ &label.text }</span>
            <small>{ weight(token_weight) }</small>
        </button>
    }
}

/// The outline of a token's patch, if it has one.
fn patch_outline(placement: &PhotoPlacement, role: &'static str, token: usize) -> Option<Html> {
    let rect = placement.patch(placement.grid.row_and_column(token)?);
    Some(html! {
        <>
            { rectangle("halo", rect) }
            { rectangle(classes!("patch", role), rect) }
        </>
    })
}

/// The image view of one head.
#[component]
pub fn Picture(props: &Props) -> Html {
    let Props { patched_photo, overlay, figure, focus, pinned, caption, on_gesture, detections, .. } = props;
    let area = use_node_ref();
    let grid = patched_photo.grid;
    let is_cross = props.is_cross;
    let size = use_size(&area);
    let placement = PhotoPlacement::fitting(grid, [0.0, 0.0, size.width, size.height]);

    let mut weights = vec![0.0; if figure.is_some() { grid.token_count() } else { 0 }];
    for link in &focus.links {
        weights[link.partner] = link.weight;
    }
    let patch_weights = Rc::new(weights.get(grid.leading..).unwrap_or_default().to_vec());
    let exported = patch_weights.clone();
    use_export_table(&area, move || {
        let weight_at = |row: usize, column: usize| exported.get(row * grid.columns + column).copied();
        ExportTable::from_map(&MaskedMatrix::from_fn(grid.rows, grid.columns, weight_at), &[""; 0], &[""; 0])
    });

    let token_under = {
        let area = area.clone();
        move |event: &MouseEvent| placement.token_at(point_in(&area.cast()?, event))
    };
    let onclick = props.on_patch.emit_some({
        let token_under = token_under.clone();
        move |event| token_under(&event)
    });
    let onpointermove = {
        // Until a subject is pinned, the patch under the pointer is the subject. After that, it is the partner.
        let (pinned_subject, _) = focus.direction.order(pinned.query, pinned.key);
        let has_subject = is_cross || pinned_subject.is_some();
        let focus = focus.clone();
        on_gesture.reform(move |event: PointerEvent| {
            let hovered = if can_hover(&event) { token_under(&event) } else { None };
            MapGesture::Preview(hovered.map(|token| select_token(&focus, token, has_subject)))
        })
    };
    let onkeydown = use_keys(&["Escape"], on_key(props));

    let leading_labels = figure.as_ref().map_or(&[][..], |figure| &figure.keys[..grid.leading]);
    let leading_tokens =
        leading_labels.iter().enumerate().map(|(token, label)| leading_token(props, token, label, weights[token]));
    let (subject_role, partner_role) = role_classes(focus.direction);
    let outline = |role, token| if figure.is_some() { patch_outline(&placement, role, token) } else { None };
    let scale = (!patch_weights.is_empty()).then(|| overlay.scale(&patch_weights));
    html! {
        <figure class="stage picture">
            if !leading_labels.is_empty() {
                <div class="leading" role="group" aria-label={t!("leading-tokens")} title={t!("leading-tokens")}>
                    { for leading_tokens }
                </div>
            }
            if !detections.is_empty() {
                <p class="note advice">{ t!("caption-boxes") }</p>
            }
            <div ref={area} class="drawing" tabindex="0" role="application" aria-label={t!("keys-picture")} {onkeydown}
                onblur={on_gesture.reform(|_| MapGesture::Preview(None))}
                onpointerleave={on_gesture.reform(|_| MapGesture::Preview(None))}>
                if size.width > 0.0 {
                    <PhotoOverlay photo={patched_photo.photo.clone()} {placement} weights={patch_weights}
                        overlay={*overlay} />
                    <div class="surface" {onpointermove} {onclick} />
                    <svg class="marks" aria-hidden="true" width={px(size.width)} height={px(size.height)}>
                        { outline(partner_role, focus.partner) }
                        if !is_cross {
                            { outline(subject_role, focus.subject) }
                        }
                        { detection_boxes(&placement, detections, is_cross.then_some(focus.subject), &props.on_object) }
                    </svg>
                }
            </div>
            <figcaption>
                <p class="caption" part="caption" aria-live="polite">{ caption.clone() }</p>
                if scale.is_some() {
                    { overlay_legend(*overlay, scale, placement) }
                }
            </figcaption>
        </figure>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_move_between_patches_without_wrapping() {
        let frame = [0.0, 0.0, 3.0, 2.0];
        let grid = PatchGrid { rows: 2, columns: 3, leading: 1, frame, image: [3, 2], input: [3, 2], stride: 1 };
        assert_eq!(token_after_arrow(grid, 0, [0, 1]), 1);
        assert_eq!(token_after_arrow(grid, 2, [0, 1]), 5);
        assert_eq!(token_after_arrow(grid, 3, [1, 0]), 3);
        assert_eq!(token_after_arrow(grid, 4, [-1, 0]), 4);
    }
}
