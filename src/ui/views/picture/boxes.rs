//! Detected objects, as labelled boxes that can be chosen.

use yew::prelude::*;

use super::placement::{PhotoPlacement, Rect, rectangle};
use crate::data::prediction::Detection;
use crate::ui::views::figure::{px, shortened, text_width};

const LABEL_HEIGHT: f32 = 22.0;
const MAX_LABEL_LETTERS: usize = 16;

fn overlap([x, y, width, height]: Rect, [other_x, other_y, other_width, other_height]: Rect) -> bool {
    x < other_x + other_width && other_x < x + width && y < other_y + other_height && other_y < y + height
}

/// Where a box's label goes: above its top left corner, but inside the photo, and below any label that is in the way.
fn label_rect(photo: Rect, [box_left, box_top, ..]: Rect, width: f32, earlier_labels: &[Rect]) -> Rect {
    let [photo_left, photo_top, photo_width, _] = photo;
    let left = box_left.min(photo_left + photo_width - width).max(photo_left);
    let mut top = (box_top - LABEL_HEIGHT).max(photo_top);
    while earlier_labels.iter().any(|&other| overlap([left, top, width, LABEL_HEIGHT], other)) {
        top += LABEL_HEIGHT;
    }
    [left, top, width, LABEL_HEIGHT]
}

/// A box for each detection. It takes clicks on its edge and its label, and leaves its inside to the patches.
/// `chosen` and `on_choose` name a detection by its object query.
pub fn detection_boxes(
    placement: &PhotoPlacement,
    detections: &[Detection],
    chosen: Option<usize>,
    on_choose: &Callback<usize>,
) -> Html {
    let mut label_rects = Vec::new();
    let mut outlines = Vec::new();
    let mut labels = Vec::new();
    for &Detection { query, ref label, score, bounding_box, .. } in detections {
        let rect = placement.rect_of(bounding_box);
        let text = format!("{} {score:.2}", shortened(label, MAX_LABEL_LETTERS));
        let tag @ [left, top, ..] = label_rect(placement.photo, rect, text_width(&text) + 10.0, &label_rects);
        label_rects.push(tag);

        let class = classes!("box", (chosen == Some(query)).then_some("chosen"));
        let onclick = on_choose.reform(move |_| query);
        outlines.push(html! {
            <g class={class.clone()} onclick={&onclick}>
                { rectangle("halo", rect) }
                { rectangle("edge", rect) }
                { rectangle("reach", rect) }
            </g>
        });
        labels.push(html! {
            <g {class} {onclick}>
                { rectangle("tag", tag) }
                <text class="label" x={px(left + 5.0)} y={px(top + LABEL_HEIGHT / 2.0)}>{ text }</text>
            </g>
        });
    }
    html! {
        <>
            { for outlines }
            { for labels }
        </>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PHOTO: Rect = [0.0, 0.0, 200.0, 200.0];

    #[test]
    fn a_label_stands_on_its_box_but_stays_inside_the_photo() {
        assert_eq!(label_rect(PHOTO, [30.0, 50.0, 10.0, 10.0], 60.0, &[]), [30.0, 28.0, 60.0, 22.0]);
        assert_eq!(label_rect(PHOTO, [190.0, 5.0, 10.0, 10.0], 60.0, &[]), [140.0, 0.0, 60.0, 22.0]);
    }

    #[test]
    fn a_label_moves_below_one_that_is_in_its_way() {
        let earlier = [[80.0, 28.0, 60.0, 22.0]];
        assert_eq!(label_rect(PHOTO, [30.0, 50.0, 10.0, 10.0], 60.0, &earlier), [30.0, 50.0, 60.0, 22.0]);
    }
}
