//! One token's strongest links, as arcs beside the text. The text runs across if it fits, and otherwise down.

use yew::prelude::*;

use super::figure::{FONT_SIZE, MapFigure, NUMBERED_LINKS, PointerHandlers, ViewProps, px, roles};
use super::scrolling::{ranks, use_scrolling};
use super::text;
use crate::data::analysis::focus::{AttentionLink, Selection};
use crate::ui::hooks::Size;

/// Across, the words may shrink this far to fit.
const LEAST_SHRINK: f32 = 0.84;
const MARGIN: f32 = 10.0;
/// For a rank and a weight.
const NOTE_ROOM: f32 = 60.0;

/// Positions are `along` the text and `out` from it towards the arcs.
struct Layout {
    across: bool,
    /// The centre and length of each token's slot.
    slots: Vec<(f32, f32)>,
    /// Where the arcs land: a y if the text runs across, and otherwise an x.
    baseline: f32,
    /// How far out an arc may go.
    reach: f32,
    font_size: f32,
    size: Size,
}

impl Layout {
    fn new(figure: &MapFigure, size: Size) -> Self {
        let natural: Vec<f32> = figure.keys.iter().map(|label| (label.width() + 9.0).max(30.0)).collect();
        let stretch = ((size.width - 2.0 * MARGIN) / natural.iter().sum::<f32>()).min(1.8);
        let across = stretch >= LEAST_SHRINK;
        let row = ((size.height - 2.0 * MARGIN) / natural.len() as f32).clamp(19.0, 36.0);
        let lengths: Vec<f32> = natural.iter().map(|length| if across { length * stretch } else { row }).collect();
        let total: f32 = lengths.iter().sum();
        let mut edge = ((if across { size.width } else { size.height } - total) / 2.0).max(MARGIN);
        let mut slot = |length: f32| {
            edge += length;
            (edge - length / 2.0, length)
        };
        let slots = lengths.into_iter().map(&mut slot).collect();

        if across {
            let reach = (size.height - 100.0).min(0.45 * size.width);
            let baseline = (size.height + reach - 76.0) / 2.0;
            return Self { across, slots, baseline, reach, font_size: (FONT_SIZE * stretch).min(15.0), size };
        }
        // A scroll bar may take some of the width.
        let words = NOTE_ROOM + figure.widest_label() + 2.0 * MARGIN;
        let width = size.width - 16.0;
        let reach = (width - words - MARGIN).min(300.0);
        let size = Size { width, height: size.height.max(total + 2.0 * MARGIN) };
        Self { across, slots, baseline: words + (width - words - reach) / 2.0, reach, font_size: FONT_SIZE, size }
    }

    fn point(&self, along: f32, out: f32) -> [f32; 2] {
        if self.across { [along, self.baseline - out] } else { [self.baseline + out, along] }
    }

    fn arc(&self, from: usize, to: usize) -> String {
        let start = self.slots[from].0;
        let end = self.slots[to].0;
        let whole = (self.slots[self.slots.len() - 1].0 - self.slots[0].0).clamp(1.0, 900.0);
        // A cubic curve rises three quarters of the way to its control points.
        let out = 34.0_f32.max(self.reach * ((end - start).abs() / whole).min(1.0).powf(0.7)) / 0.75;
        let spread = if from == to { 26.0 } else { 0.0 };
        let points = [(start, 0.0), (start - spread, out), (end + spread, out), (end, 0.0)];
        let [a, b, c, d] = points.map(|(along, out)| self.point(along, out).map(px).join(" "));
        format!("M{a}C{b} {c} {d}")
    }
}

#[component]
pub fn Arcs(ViewProps { figure, focus, anchor, size, on_gesture }: &ViewProps) -> Html {
    let layout = use_memo((figure.clone(), *size), |(figure, size)| Layout::new(figure, *size));
    let wanted =
        focus.direction.order(anchor.query, anchor.key).0.or(Some(focus.subject)).and_then(|at| layout.slots.get(at));
    let scrolling = use_scrolling(layout.slots.len(), size.height, *anchor, wanted.map_or(0.0, |slot| slot.0));

    let links = focus.strongest_links();
    let (subject_role, partner_role) = roles(focus.direction);
    let arcs = links.iter().rev().map(|&AttentionLink { partner, weight }| {
        let d = layout.arc(focus.subject, partner);
        let width = 1.0 + weight * if partner == focus.subject { 5.0 } else { 11.0 };
        let strength = px(0.4 + 0.6 * figure.scale.position(weight));
        PointerHandlers::new(on_gesture, focus.with_partner(partner)).around(
            classes!("link", (partner == focus.partner).then_some("chosen")),
            html! { <><path class="line" d={d.clone()} stroke-width={px(width)} opacity={strength} /><path class="reach" {d} /></> },
        )
    });
    let widest = figure.widest_label();
    let ranks = ranks(&links, figure.keys.len());
    let (first, pitch) = layout.slots[0];
    let ends = links.iter().map(|link| link.partner).chain([focus.subject]);
    let tokens = scrolling.rows(figure.keys.len(), first, pitch, ends).into_iter().map(|index| {
        let label = &figure.keys[index];
        let (along, length) = layout.slots[index];
        let rank = ranks[index];
        let role = if index == focus.subject { Some(subject_role) } else { rank.map(|_| partner_role) };
        let [x, y] = layout.point(along, 0.0);
        let room = widest;
        let (area, words, number, value) = match layout.across {
            true => ([x - length / 2.0, y - 8.0, length, 40.0], [x, y + 19.0], [x, y + 44.0], [x, y + 65.0]),
            false => ([x - room - 12.0, y - length / 2.0, room + 20.0, length], [x - 12.0, y], [x - room - 66.0, y], [x - room - 38.0, y]),
        };
        let note = rank.filter(|&rank| rank < NUMBERED_LINKS && focus.links[rank].partner == index).map(|rank| html! {
            <g class="rank">
                <circle cx={px(number[0])} cy={px(number[1])} r="8.5" />
                <text class="number" x={px(number[0])} y={px(number[1])}>{ rank + 1 }</text>
                <text x={px(value[0])} y={px(value[1])}>{ text::weight(links[rank].weight) }</text>
            </g>
        });
        PointerHandlers::new(on_gesture, Selection::subject(focus.direction, index)).around(classes!("node", role), html! {
            <>
                <rect class="area" x={px(area[0])} y={px(area[1])} width={px(area[2])} height={px(area[3])} rx="6" />
                <circle cx={px(x)} cy={px(y)} r={if index == focus.subject { "7" } else if role.is_some() { "4.5" } else { "2.5" }} />
                <text class={classes!("label", role, label.is_marker.then_some("marker"))} x={px(words[0])} y={px(words[1])}
                    font-size={px(layout.font_size)} text-anchor={if layout.across { "middle" } else { "end" }}>{ &label.short }</text>
                { note }
            </>
        })
    });
    html! {
        <div ref={&scrolling.scroller} class="arcs" onscroll={&scrolling.on_scroll}>
            { scrolling.note() }
            <svg aria-hidden="true" width={px(layout.size.width)} height={px(layout.size.height)}>
                <g>{ for arcs }</g>
                <g>{ for tokens }</g>
            </svg>
        </div>
    }
}
