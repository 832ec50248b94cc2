//! One token's strongest links, as arcs beside the text. The text is a row if it fits, and otherwise a column.

use yew::prelude::*;

use super::figure::{FONT_SIZE, Label, MapFigure, NUMBERED_LINKS, PointerHandlers, ViewProps, px, role_classes};
use super::link_marks::{LinkStroke, dot_radius, link_curve, link_ranks};
use super::maths::power;
use super::scrolling::{SCROLL_BAR_WIDTH, use_scrolling};
use super::text;
use crate::data::analysis::focus::{AttentionLink, Selection};
use crate::ui::export::ExportLook;
use crate::ui::hooks::Size;

/// To fit in a row, the tokens may shrink to this share of their natural width.
const MIN_STRETCH: f32 = 0.84;
const MAX_STRETCH: f32 = 1.8;
const MARGIN: f32 = 10.0;
/// The width kept beside a column of tokens for a link's rank and weight.
const NOTE_WIDTH: f32 = 60.0;

/// The stretch of the row or column that one token takes.
#[derive(Clone, Copy)]
struct Slot {
    centre: f32,
    length: f32,
}

/// Where the tokens and arcs go. Positions are measured `along` the text, and `out` from it towards the arcs.
struct ArcsLayout {
    is_horizontal: bool,
    slots: Vec<Slot>,
    /// Where the arcs land: a y if the text is horizontal, and otherwise an x.
    baseline: f32,
    /// How far out from the baseline an arc may go.
    max_arc_height: f32,
    font_size: f32,
    size: Size,
}

/// Where the parts of one token go, in pixels.
struct TokenLayout {
    dot: [f32; 2],
    /// The left, top, width and height of the area that answers to the pointer.
    area: [f32; 4],
    label: [f32; 2],
    rank: [f32; 2],
    weight: [f32; 2],
}

impl ArcsLayout {
    fn new(figure: &MapFigure, size: Size, ExportLook { is_on_paper, .. }: ExportLook) -> Self {
        let natural_widths: Vec<f32> = figure.keys.iter().map(|label| (label.width() + 9.0).max(30.0)).collect();
        let stretch = ((size.width - 2.0 * MARGIN) / natural_widths.iter().sum::<f32>()).min(MAX_STRETCH);
        let is_horizontal = stretch >= if is_on_paper { 1.0 } else { MIN_STRETCH };
        let row_height = ((size.height - 2.0 * MARGIN) / natural_widths.len() as f32).clamp(19.0, 36.0);
        let length_of = |width: &f32| if is_horizontal { width * stretch } else { row_height };
        let lengths: Vec<f32> = natural_widths.iter().map(length_of).collect();
        let total_length: f32 = lengths.iter().sum();

        let available = if is_horizontal { size.width } else { size.height };
        let mut edge = ((available - total_length) / 2.0).max(MARGIN);
        let next_slot = |length: f32| {
            edge += length;
            Slot { centre: edge - length / 2.0, length }
        };
        let slots = lengths.into_iter().map(next_slot).collect();

        if is_horizontal {
            let max_arc_height = (size.height - 100.0).min(0.45 * size.width);
            let baseline = (size.height + max_arc_height - 76.0) / 2.0;
            let font_size = if is_on_paper { FONT_SIZE } else { (FONT_SIZE * stretch).min(15.0) };
            return Self { is_horizontal, slots, baseline, max_arc_height, font_size, size };
        }
        let text_width = NOTE_WIDTH + figure.max_key_width() + 2.0 * MARGIN;
        let width = size.width - SCROLL_BAR_WIDTH;
        let max_arc_height = (width - text_width - MARGIN).min(300.0);
        let baseline = text_width + (width - text_width - max_arc_height) / 2.0;
        let size = Size { width, height: size.height.max(total_length + 2.0 * MARGIN) };
        Self { is_horizontal, slots, baseline, max_arc_height, font_size: FONT_SIZE, size }
    }

    fn point(&self, along: f32, out: f32) -> [f32; 2] {
        if self.is_horizontal { [along, self.baseline - out] } else { [self.baseline + out, along] }
    }

    /// The SVG path of the arc between two tokens. The further apart they are, the higher it rises.
    fn arc_path(&self, from: usize, to: usize) -> String {
        let start = self.slots[from].centre;
        let end = self.slots[to].centre;
        let text_length = (self.slots[self.slots.len() - 1].centre - self.slots[0].centre).clamp(1.0, 900.0);
        let share_of_text = ((end - start).abs() / text_length).min(1.0);
        let height = 34.0_f32.max(self.max_arc_height * power(share_of_text, 0.7));
        // A cubic curve rises three quarters of the way to its control points.
        let out = height / 0.75;
        // Spreading the control points opens a token's link to itself into a loop.
        let spread = if from == to { 26.0 } else { 0.0 };
        let points = [(start, 0.0), (start - spread, out), (end + spread, out), (end, 0.0)];
        let [a, b, c, d] = points.map(|(along, out)| self.point(along, out).map(px).join(" "));
        format!("M{a}C{b} {c} {d}")
    }

    fn token(&self, index: usize, max_label_width: f32) -> TokenLayout {
        let Slot { centre, length } = self.slots[index];
        let dot @ [x, y] = self.point(centre, 0.0);
        if self.is_horizontal {
            let area = [x - length / 2.0, y - 8.0, length, 40.0];
            return TokenLayout { dot, area, label: [x, y + 19.0], rank: [x, y + 44.0], weight: [x, y + 65.0] };
        }
        let left = x - max_label_width;
        let area = [left - 12.0, y - length / 2.0, max_label_width + 20.0, length];
        TokenLayout { dot, area, label: [x - 12.0, y], rank: [left - 66.0, y], weight: [left - 38.0, y] }
    }

    fn label(&self, label: &Label, role: Option<&'static str>, [x, y]: [f32; 2]) -> Html {
        let anchor = if self.is_horizontal { "middle" } else { "end" };
        html! {
            <text class={label.classes(role)} x={px(x)} y={px(y)} font-size={px(self.font_size)} text-anchor={anchor}>
                { &label.short }
            </text>
        }
    }
}

/// The numbered badge and the weight beside one of the strongest links' tokens.
fn rank_note(token: &TokenLayout, rank: usize, weight: f32) -> Html {
    let [rank_x, rank_y] = token.rank;
    let [weight_x, weight_y] = token.weight;
    html! {
        <g class="rank">
            <circle cx={px(rank_x)} cy={px(rank_y)} r="8.5" />
            <text class="number" x={px(rank_x)} y={px(rank_y)}>{ rank + 1 }</text>
            <text x={px(weight_x)} y={px(weight_y)}>{ text::weight(weight) }</text>
        </g>
    }
}

fn token_shapes(token: &TokenLayout, radius: &'static str, label: Html, note: Option<Html>) -> Html {
    let [left, top, width, height] = token.area;
    let [x, y] = token.dot;
    html! {
        <>
            <rect class="area" x={px(left)} y={px(top)} width={px(width)} height={px(height)} rx="6" />
            <circle cx={px(x)} cy={px(y)} r={radius} />
            { label }
            { note }
        </>
    }
}

/// The arcs view of a map whose queries and keys are the same tokens.
#[component]
pub fn Arcs(ViewProps { figure, focus, anchor, size, look, on_gesture }: &ViewProps) -> Html {
    let layout = use_memo((figure.clone(), *size, *look), |(figure, size, look)| ArcsLayout::new(figure, *size, *look));
    let (anchored_subject, _) = focus.direction.order(anchor.query, anchor.key);
    let anchor_y = layout.slots.get(anchored_subject.unwrap_or(focus.subject)).map_or(0.0, |slot| slot.centre);
    let scroller = use_scrolling(layout.slots.len(), size.height, *anchor, anchor_y);

    let links = focus.strongest_links();
    // The strongest link is drawn last, so that it lies on top.
    let arcs = links.iter().rev().map(|&AttentionLink { partner, weight }| {
        let stroke = LinkStroke {
            path: layout.arc_path(focus.subject, partner),
            width: 1.0 + weight * if partner == focus.subject { 5.0 } else { 11.0 },
            strength: figure.scale.position(weight),
        };
        link_curve(focus, partner, stroke, on_gesture)
    });

    let (subject_role, partner_role) = role_classes(focus.direction);
    let max_label_width = figure.max_key_width();
    let ranks = link_ranks(&links, figure.keys.len());
    let first = layout.slots[0];
    let linked = links.iter().map(|link| link.partner).chain([focus.subject]);
    let tokens =
        scroller.rows_to_draw(figure.keys.len(), first.centre, first.length, linked).into_iter().map(|index| {
            let token = layout.token(index, max_label_width);
            let rank = ranks[index];
            let is_subject = index == focus.subject;
            let role = if is_subject { Some(subject_role) } else { rank.map(|_| partner_role) };
            // The chosen partner is drawn however weak it is, so its index in `links` may not be its true rank.
            let numbered_rank = rank.filter(|&rank| rank < NUMBERED_LINKS && focus.links[rank].partner == index);
            let note = numbered_rank.map(|rank| rank_note(&token, rank, links[rank].weight));
            let label = layout.label(&figure.keys[index], role, token.label);
            let shapes = token_shapes(&token, dot_radius(is_subject, rank.is_some()), label, note);
            let selection = Selection::subject(focus.direction, index);
            PointerHandlers::new(on_gesture, selection).around(classes!("node", role), shapes)
        });

    html! {
        <div ref={&scroller.node} class="arcs" onscroll={&scroller.on_scroll}>
            { scroller.export_note() }
            <svg aria-hidden="true" width={px(layout.size.width)} height={px(layout.size.height)}>
                <g>{ for arcs }</g>
                <g>{ for tokens }</g>
            </svg>
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::analysis::masked_matrix::MaskedMatrix;
    use crate::data::analysis::scale::{ColourScale, ScaleKind};

    /// Lays out one-letter tokens, whose natural width is the minimum of 30 pixels.
    fn layout(tokens: usize, width: f32) -> ArcsLayout {
        let labels = || (0..tokens).map(|_| Label { text: "a".into(), short: "a".into(), is_special: false }).collect();
        let map = MaskedMatrix::from_fn(tokens, tokens, |_, _| Some(0.0));
        let scale = ColourScale { kind: ScaleKind::Linear, low: 0.0, high: 1.0 };
        let figure = MapFigure { map, queries: labels(), keys: labels(), scale };
        ArcsLayout::new(&figure, Size { width, height: 400.0 }, ExportLook::default())
    }

    #[test]
    fn a_text_that_fits_is_stretched_between_the_margins() {
        let layout = layout(4, 200.0);
        assert!(layout.is_horizontal);
        assert_eq!(layout.slots.iter().map(|slot| slot.centre).collect::<Vec<_>>(), [32.5, 77.5, 122.5, 167.5]);
        // The longest arc is 90 pixels high, above a baseline at (400 + 90 − 76) / 2.
        assert_eq!(layout.arc_path(0, 3), "M32.5 207.0C32.5 87.0 167.5 87.0 167.5 207.0");
    }

    #[test]
    fn a_long_text_is_a_column_that_scrolls() {
        let layout = layout(100, 400.0);
        assert!(!layout.is_horizontal);
        assert_eq!(layout.size, Size { width: 384.0, height: 100.0 * 19.0 + 20.0 });
        assert_eq!(layout.slots[0].centre, 19.5);
    }
}
