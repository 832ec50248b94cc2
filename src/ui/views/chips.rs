//! The text as the model reads it, one button for each token, tinted by the chosen token's weights.

use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use super::controls::{move_focus, reveal};
use super::figure::{MapGesture, can_hover, roles};
use crate::data::analysis::focus::{Focus, Selection};
use crate::data::analysis::grouping::Grouping;
use crate::data::token::TokenKind;
use crate::t;
use crate::ui::hooks::{EmitSome, PtrEq, painted, select_all};

/// As many as the stylesheet has.
const TINTS: f32 = 6.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Queries,
    Keys,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub grouping: PtrEq<Grouping>,
    /// Which tokens these are, where the queries and the keys are two texts.
    pub side: Option<Side>,
    pub focus: Rc<Focus>,
    pub pinned: Selection,
    pub on_gesture: Callback<MapGesture>,
    /// Tokens are being added, and the newest is kept in sight.
    #[prop_or_default]
    pub is_growing: bool,
}

#[component]
pub fn Chips(Props { grouping, side, focus, pinned, on_gesture, is_growing }: &Props) -> Html {
    let group = use_node_ref();
    let is_queries = *side == Some(Side::Queries);
    let units = if is_queries { &grouping.queries } else { &grouping.keys };
    let (subjects, partners) = focus.direction.order(Side::Queries, Side::Keys);
    let has_subject = *side != Some(partners);
    let has_partners = *side != Some(subjects);
    let mut tints = vec![0; units.len()];
    for link in focus.links.iter().filter(|_| has_partners) {
        tints[link.partner] = (link.weight.sqrt() * TINTS).round() as u8;
    }
    let (pinned_subject, pinned_partner) = focus.direction.order(pinned.query, pinned.key);
    let (pinned_own, current) =
        if has_subject { (pinned_subject, focus.subject) } else { (pinned_partner, focus.partner) };
    use_effect_with((group.clone(), is_growing.then_some(units.len())), |(group, count)| {
        let Some(group) = count.and(group.cast::<Element>()) else { return };
        // Measuring before the frame is drawn would lay the page out once more for every token.
        yew::platform::spawn_local(async move {
            painted().await;
            _ = group.last_element_child().and_then(|newest| reveal(&group, &newest));
        });
    });
    use_effect_with((group.clone(), pinned_own), |(group, pinned)| {
        _ = group
            .cast()
            .zip(*pinned)
            .and_then(|(group, pinned)| reveal(&group, &select_all(&group, "button").nth(pinned)?));
    });
    let chosen = focus.clone();
    let select =
        move |index| if has_subject { Selection::subject(chosen.direction, index) } else { chosen.with_partner(index) };
    let role = roles(focus.direction).0;
    let latest_pointing = use_mut_ref(Callback::noop);
    // Through a cell, so that the chips' own callback stays the same, and only those that change are drawn again.
    let selecting = select.clone();
    latest_pointing.replace(on_gesture.reform(
        move |(index, pins): (Option<usize>, bool)| match index.map(&selecting) {
            Some(selection) if pins => MapGesture::Pin(selection),
            selection => MapGesture::Preview(selection),
        },
    ));
    let on_point = use_callback((), move |pointed, ()| {
        let latest = latest_pointing.borrow().clone();
        latest.emit(pointed);
    });
    let chips = tints.into_iter().enumerate().map(|(index, tint)| {
        let is_current = index == current;
        let is_pinned = pinned_own == Some(index);
        html! { <Chip grouping={grouping.clone()} {is_queries} {index} {tint} role={(has_subject && is_current).then_some(role)} {is_current} {is_pinned} on_point={&on_point} /> }
    });
    let buttons = group.clone();
    let select = select.clone();
    let last = units.len() - 1;
    let onkeydown = on_gesture.emit_some(move |event| {
        move_focus(&buttons, &event, |from, [across, down]| {
            let next = from.saturating_add_signed(across + down).min(last);
            (next, MapGesture::Preview(Some(select(next))))
        })
    });
    html! {
        <div ref={group} class="chips" role="group" aria-label={t!("tokens")} {onkeydown}
            onfocusout={on_gesture.reform(|_| MapGesture::Preview(None))}>{ for chips }</div>
    }
}

#[derive(PartialEq, Properties)]
struct ChipProps {
    grouping: PtrEq<Grouping>,
    is_queries: bool,
    index: usize,
    tint: u8,
    role: Option<&'static str>,
    is_current: bool,
    is_pinned: bool,
    /// With the chip that is pointed at, and whether it was pressed.
    on_point: Callback<(Option<usize>, bool)>,
}

#[component]
fn Chip(
    &ChipProps { ref grouping, is_queries, index, tint, role, is_current, is_pinned, ref on_point }: &ChipProps,
) -> Html {
    let unit = &(if is_queries { &grouping.queries } else { &grouping.keys })[index];
    let (kind, hint) = match unit.kind {
        TokenKind::Special | TokenKind::Mask => (Some("marker"), None),
        TokenKind::Unknown => (Some("unknown"), Some(t!("token-unknown"))),
        TokenKind::Text => (None, None),
    };
    html! {
        <button class={classes!("chip", kind, unit.continues.then_some("continues"), role)} title={hint} data-tint={tint.to_string()}
            tabindex={if is_current { "0" } else { "-1" }} aria-pressed={is_pinned.to_string()}
            onpointerenter={on_point.reform(move |event| (can_hover(&event).then_some(index), false))}
            onpointerleave={on_point.reform(|_| (None, false))} onclick={on_point.reform(move |_| (Some(index), true))}>
            { &unit.label }
        </button>
    }
}
