//! Links between two texts, such as a translation and its source: queries on the left, and keys on the right.

use yew::prelude::*;

use super::figure::{MapFigure, NUMBERED_LINKS, PointerHandlers, ViewProps, px, roles};
use super::scrolling::{MOST_ROWS, ranks, use_scrolling};
use super::text;
use crate::data::analysis::focus::{AttentionLink, Direction, Selection, links};

const MARGIN: f32 = 10.0;
/// For a weight.
const NOTE_ROOM: f32 = 50.0;
const WIDEST_SPAN: f32 = 300.0;
/// Past this many queries, the other queries' links would be a tangle.
const MOST_WITH_CONTEXT: usize = 64;

#[component]
pub fn Bridges(ViewProps { figure, focus, anchor, size, on_gesture }: &ViewProps) -> Html {
    let MapFigure { map, queries, keys, scale } = &**figure;
    let sides = [queries, keys];
    let longest = queries.len().max(keys.len()) as f32;
    let row = ((size.height - 2.0 * MARGIN) / longest).clamp(19.0, 36.0);
    let width = size.width - 16.0;
    let height = size.height.max(row * longest + 2.0 * MARGIN);
    let words = sides.map(|labels| super::figure::widest(labels) + 12.0);
    let notes = <[f32; 2]>::from(focus.direction.order(0.0, NOTE_ROOM));
    let taken = words[0] + words[1] + NOTE_ROOM;
    let span = (width - taken).clamp(40.0, WIDEST_SPAN);
    let left = (width - taken - span) / 2.0 + words[0] + notes[0];
    let from_middle = |side: usize, index: usize| row * (index as f32 - (sides[side].len() - 1) as f32 / 2.0);
    let fits = sides.map(|labels| row * labels.len() as f32 <= size.height);

    // The view follows the subject, or its partner if the subject stays on screen anyway.
    let subject_side = focus.direction.order(0, 1).0;
    let rows = queries.len().max(keys.len());
    let followed = if rows > MOST_ROWS && fits[subject_side] { 1 - subject_side } else { subject_side };
    let (query, key) = focus.cell();
    let wanted = [anchor.query.unwrap_or(query), anchor.key.unwrap_or(key)][followed];
    let scrolling = use_scrolling(rows, size.height, *anchor, height / 2.0 + from_middle(followed, wanted));
    let point = |side: usize, index: usize| {
        // Beside a long column, a short one stays on screen.
        let middle = scrolling.middle().filter(|_| fits[side]).unwrap_or(height / 2.0);
        [left + span * side as f32, middle + from_middle(side, index)]
    };
    let curve = |(query, key): (usize, usize)| {
        let [x0, y0] = point(0, query);
        let [x1, y1] = point(1, key);
        let middle = px(left + span / 2.0);
        format!("M{} {}C{middle} {1} {middle} {3} {} {}", px(x0), px(y0), px(x1), px(y1))
    };

    let context = use_memo(figure.clone(), |_| {
        let strongest = |query: usize| Some((query, links(map, Direction::LooksAt, query).first()?.partner));
        (0..map.rows).filter(|_| map.rows <= MOST_WITH_CONTEXT).filter_map(strongest).collect::<Vec<_>>()
    });
    let drawn = focus.strongest_links();
    let (subject_role, partner_role) = roles(focus.direction);
    let lines = drawn.iter().rev().map(|&AttentionLink { partner, weight }| {
        let d = curve(focus.direction.order(focus.subject, partner));
        let strength = px(0.4 + 0.6 * scale.position(weight));
        PointerHandlers::new(on_gesture, focus.with_partner(partner)).around(
            classes!("link", (partner == focus.partner).then_some("chosen")),
            html! { <><path class="line" d={d.clone()} stroke-width={px(1.0 + 11.0 * weight)} opacity={strength} /><path class="reach" {d} /></> },
        )
    });
    let ranks = ranks(&drawn, sides[1 - subject_side].len());
    let nodes = (0..2).flat_map(|side| {
        let partners = drawn.iter().map(|link| link.partner).filter(move |_| side != subject_side);
        let ends = partners.chain((side == subject_side).then_some(focus.subject));
        let rows = scrolling.rows(sides[side].len(), point(side, 0)[1], row, ends);
        rows.into_iter().map(move |index| (side, index, &sides[side][index]))
    });
    let nodes = nodes.map(|(side, index, label)| {
        let rank = if side == subject_side { None } else { ranks[index] };
        let is_subject = side == subject_side && index == focus.subject;
        let role = if is_subject { Some(subject_role) } else { rank.map(|_| partner_role) };
        let selection = if side == subject_side { Selection::subject(focus.direction, index) } else { focus.with_partner(index) };
        let [x, y] = point(side, index);
        let outwards = [-1.0, 1.0][side];
        let anchor = ["end", "start"][side];
        PointerHandlers::new(on_gesture, selection).around(classes!("node", role), html! {
            <>
                <rect class="area" x={px(x - [words[0], 8.0][side])} y={px(y - row / 2.0)} width={px(words[side] + 8.0)} height={px(row)} />
                <circle cx={px(x)} cy={px(y)} r={if is_subject { "7" } else if role.is_some() { "4.5" } else { "2.5" }} />
                <text class={classes!("label", role, label.is_marker.then_some("marker"))} x={px(x + 12.0 * outwards)} y={px(y)} text-anchor={anchor}>{ &label.short }</text>
                if let Some(rank) = rank.filter(|&rank| rank < NUMBERED_LINKS) {
                    <text class="note" x={px(x + (words[side] + 10.0) * outwards)} y={px(y)} text-anchor={anchor}>{ text::weight(drawn[rank].weight) }</text>
                }
            </>
        })
    });
    html! {
        <div ref={&scrolling.scroller} class="arcs bridges" onscroll={&scrolling.on_scroll}>
            { scrolling.note() }
            <svg aria-hidden="true" width={px(width)} height={px(height)}>
                <g class="context"><path class="line" d={context.iter().copied().map(curve).collect::<String>()} /></g>
                <g>{ for lines }</g>
                <g>{ for nodes }</g>
            </svg>
        </div>
    }
}
