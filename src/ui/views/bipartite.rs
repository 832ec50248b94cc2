//! Links between two texts, such as a translation and its source: queries on the left, and keys on the right.

use yew::prelude::*;

use super::figure::{Label, MapFigure, NUMBERED_LINKS, PointerHandlers, ViewProps, max_label_width, px, role_classes};
use super::link_marks::{LinkStroke, dot_radius, link_curve, link_ranks};
use super::scrolling::{MAX_ROWS_DRAWN_WHOLE, SCROLL_BAR_WIDTH, use_scrolling};
use super::text;
use crate::data::analysis::focus::{AttentionLink, Direction, Selection, links};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::ui::hooks::Size;

const MARGIN: f32 = 10.0;
/// The width kept beside the partners' labels for their weights.
const NOTE_WIDTH: f32 = 50.0;
const MAX_COLUMN_GAP: f32 = 300.0;
/// Past this many queries, the faint links of the other queries would be a tangle.
const MAX_QUERIES_WITH_CONTEXT: usize = 64;

/// The two sides, as indices into the arrays that hold something for each.
const QUERIES: usize = 0;
const KEYS: usize = 1;

/// Where the two columns of tokens go.
struct BipartiteLayout {
    counts: [usize; 2],
    label_widths: [f32; 2],
    row_height: f32,
    /// The x of the queries' dots.
    left: f32,
    /// The distance from the queries' dots to the keys'.
    gap: f32,
    size: Size,
}

impl BipartiteLayout {
    fn new(sides: [&[Label]; 2], direction: Direction, available: Size) -> Self {
        let counts = sides.map(<[Label]>::len);
        let rows = counts[QUERIES].max(counts[KEYS]) as f32;
        let row_height = ((available.height - 2.0 * MARGIN) / rows).clamp(19.0, 36.0);
        let width = available.width - SCROLL_BAR_WIDTH;
        let height = available.height.max(row_height * rows + 2.0 * MARGIN);
        let label_widths = sides.map(|labels| max_label_width(labels) + 12.0);
        let (left_note_width, _) = direction.order(0.0, NOTE_WIDTH);
        let text_width = label_widths[QUERIES] + label_widths[KEYS] + NOTE_WIDTH;
        let gap = (width - text_width).clamp(40.0, MAX_COLUMN_GAP);
        let left = (width - text_width - gap) / 2.0 + label_widths[QUERIES] + left_note_width;
        Self { counts, label_widths, row_height, left, gap, size: Size { width, height } }
    }

    /// How far a token lies below the middle of its column.
    fn below_middle(&self, side: usize, index: usize) -> f32 {
        self.row_height * (index as f32 - (self.counts[side] - 1) as f32 / 2.0)
    }

    /// The SVG path from a query's dot to a key's.
    fn curve(&self, [x0, y0]: [f32; 2], [x1, y1]: [f32; 2]) -> String {
        let middle = px(self.left + self.gap / 2.0);
        format!("M{} {}C{middle} {1} {middle} {3} {} {}", px(x0), px(y0), px(x1), px(y1))
    }
}

/// One token, ready to be drawn.
struct TokenMark<'a> {
    side: usize,
    dot: [f32; 2],
    radius: &'static str,
    label: &'a Label,
    role: Option<&'static str>,
    /// The weight to print, if the token has one of the strongest links.
    weight: Option<f32>,
}

fn token_shapes(layout: &BipartiteLayout, token: TokenMark) -> Html {
    let TokenMark { side, dot: [x, y], radius, label, role, weight } = token;
    let label_width = layout.label_widths[side];
    let outwards = if side == QUERIES { -1.0 } else { 1.0 };
    let anchor = if side == QUERIES { "end" } else { "start" };
    let left = x - if side == QUERIES { label_width } else { 8.0 };
    let top = y - layout.row_height / 2.0;
    html! {
        <>
            <rect class="area" x={px(left)} y={px(top)} width={px(label_width + 8.0)} height={px(layout.row_height)} />
            <circle cx={px(x)} cy={px(y)} r={radius} />
            <text class={label.classes(role)} x={px(x + 12.0 * outwards)} y={px(y)} text-anchor={anchor}>
                { &label.short }
            </text>
            if let Some(weight) = weight {
                <text class="note" x={px(x + (label_width + 10.0) * outwards)} y={px(y)} text-anchor={anchor}>
                    { text::weight(weight) }
                </text>
            }
        </>
    }
}

/// Each query with its strongest key, as `(query, key)`. Drawn faintly, these show the shape of the whole head.
fn context_links(map: &MaskedMatrix) -> Vec<(usize, usize)> {
    if map.rows > MAX_QUERIES_WITH_CONTEXT {
        return Vec::new();
    }
    let strongest = |query: usize| Some((query, links(map, Direction::LooksAt, query).first()?.partner));
    (0..map.rows).filter_map(strongest).collect()
}

/// The arcs view of a map whose queries and keys are different tokens, as in cross-attention.
#[component]
pub fn Bipartite(ViewProps { figure, focus, anchor, size, on_gesture, .. }: &ViewProps) -> Html {
    let MapFigure { map, queries, keys, scale } = &**figure;
    let sides: [&[Label]; 2] = [queries, keys];
    let layout = BipartiteLayout::new(sides, focus.direction, *size);
    let fits_on_screen = layout.counts.map(|count| layout.row_height * count as f32 <= size.height);
    let (subject_side, partner_side) = focus.direction.order(QUERIES, KEYS);

    // The view scrolls to the subject, or to its partner if the subject stays on screen anyway.
    let rows = queries.len().max(keys.len());
    let is_subject_fixed = rows > MAX_ROWS_DRAWN_WHOLE && fits_on_screen[subject_side];
    let followed_side = if is_subject_fixed { partner_side } else { subject_side };
    let (query, key) = focus.cell();
    let followed = [anchor.query.unwrap_or(query), anchor.key.unwrap_or(key)][followed_side];
    let middle = layout.size.height / 2.0;
    let scroller = use_scrolling(rows, size.height, *anchor, middle + layout.below_middle(followed_side, followed));

    let dot = |side: usize, index: usize| {
        // Beside a long column, a short one stays on screen.
        let column_middle = if fits_on_screen[side] { scroller.middle().unwrap_or(middle) } else { middle };
        [layout.left + layout.gap * side as f32, column_middle + layout.below_middle(side, index)]
    };
    let curve = |(query, key): (usize, usize)| layout.curve(dot(QUERIES, query), dot(KEYS, key));
    let context = use_memo(figure.clone(), |_| context_links(map));
    let context_path: String = context.iter().copied().map(curve).collect();

    let links = focus.strongest_links();
    let curves = links.iter().rev().map(|&AttentionLink { partner, weight }| {
        let path = curve(focus.direction.order(focus.subject, partner));
        let stroke = LinkStroke { path, width: 1.0 + 11.0 * weight, strength: scale.position(weight) };
        link_curve(focus, partner, stroke, on_gesture)
    });

    let (subject_role, partner_role) = role_classes(focus.direction);
    let ranks = link_ranks(&links, layout.counts[partner_side]);
    let token = |side: usize, index: usize| {
        let is_subject_side = side == subject_side;
        let is_subject = is_subject_side && index == focus.subject;
        let rank = if is_subject_side { None } else { ranks[index] };
        let role = if is_subject { Some(subject_role) } else { rank.map(|_| partner_role) };
        let mark = TokenMark {
            side,
            dot: dot(side, index),
            radius: dot_radius(is_subject, rank.is_some()),
            label: &sides[side][index],
            role,
            weight: rank.filter(|&rank| rank < NUMBERED_LINKS).map(|rank| links[rank].weight),
        };
        let selection =
            if is_subject_side { Selection::subject(focus.direction, index) } else { focus.with_partner(index) };
        PointerHandlers::new(on_gesture, selection).around(classes!("node", role), token_shapes(&layout, mark))
    };
    let mut tokens = Vec::new();
    for side in [QUERIES, KEYS] {
        let count = layout.counts[side];
        let [_, first_y] = dot(side, 0);
        let drawn = if side == subject_side {
            scroller.rows_to_draw(count, first_y, layout.row_height, [focus.subject].into_iter())
        } else {
            scroller.rows_to_draw(count, first_y, layout.row_height, links.iter().map(|link| link.partner))
        };
        for index in drawn {
            tokens.push(token(side, index));
        }
    }

    html! {
        <div ref={&scroller.node} class="arcs bridges" onscroll={&scroller.on_scroll}>
            { scroller.export_note() }
            <svg aria-hidden="true" width={px(layout.size.width)} height={px(layout.size.height)}>
                <g class="context">
                    <path class="line" d={context_path} />
                </g>
                <g>{ for curves }</g>
                <g>{ for tokens }</g>
            </svg>
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_context_is_each_querys_strongest_unmasked_key() {
        let weights = [[Some(0.2), Some(0.8)], [None, None], [Some(0.1), None]];
        assert_eq!(context_links(&MaskedMatrix::from_fn(3, 2, |query, key| weights[query][key])), [(0, 1), (2, 0)]);
        assert!(context_links(&MaskedMatrix::from_fn(65, 1, |_, _| Some(1.0))).is_empty());
    }
}
