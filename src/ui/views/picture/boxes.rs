//! Detected objects, as labelled boxes that can be chosen.

use yew::prelude::*;

use super::plate::{Frame, Placement, rectangle};
use crate::data::prediction::Detection;
use crate::ui::views::figure::{px, shortened, width_of};

const TAG_HEIGHT: f32 = 22.0;

fn overlap([x, y, width, height]: Frame, [left, top, across, down]: Frame) -> bool {
    x < left + across && left < x + width && y < top + down && top < y + height
}

/// A box takes clicks on its edge and its label, and leaves its inside to the patches.
pub fn boxes(placement: &Placement, found: &[Detection], chosen: Option<usize>, on_choose: &Callback<usize>) -> Html {
    let [left, top, width, _] = placement.photo;
    let mut tags = Vec::<Frame>::new();
    let mut edges = Vec::new();
    let mut labels = Vec::new();
    for &Detection { query, ref label, score, frame, .. } in found {
        let frame = placement.frame_of(frame);
        let text = format!("{} {score:.2}", shortened(label, 16));
        let length = width_of(&text) + 10.0;
        let mut tag =
            [frame[0].min(left + width - length).max(left), (frame[1] - TAG_HEIGHT).max(top), length, TAG_HEIGHT];
        while tags.iter().any(|&other| overlap(tag, other)) {
            tag[1] += TAG_HEIGHT;
        }
        tags.push(tag);
        let class = classes!("box", (chosen == Some(query)).then_some("chosen"));
        let onclick = on_choose.reform(move |_| query);
        edges.push(html! {
            <g class={class.clone()} onclick={&onclick}>{ rectangle("halo", frame) }{ rectangle("edge", frame) }{ rectangle("reach", frame) }</g>
        });
        labels.push(html! {
            <g {class} {onclick}>{ rectangle("tag", tag) }<text class="label" x={px(tag[0] + 5.0)} y={px(tag[1] + TAG_HEIGHT / 2.0)}>{ text }</text></g>
        });
    }
    html! { <>{ for edges }{ for labels }</> }
}
