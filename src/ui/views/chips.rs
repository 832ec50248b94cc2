//! The text as the model reads it, one button for each token, tinted by the chosen token's weights.

use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use super::controls::{move_focus, scroll_to_child};
use super::figure::{MapGesture, can_hover, role_classes};
use crate::data::analysis::focus::{AttentionLink, Focus, Selection};
use crate::data::analysis::grouping::Grouping;
use crate::data::token::TokenKind;
use crate::t;
use crate::ui::hooks::{EmitSome, PtrEq, next_paint, select_all};

/// The strongest `data-tint` that the stylesheet has a colour for.
const MAX_TINT: f32 = 6.0;

/// One of the two texts of a map whose queries and keys differ.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Queries,
    Keys,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub grouping: PtrEq<Grouping>,
    /// Which text to show. `None` means that the queries and the keys are the same text.
    pub side: Option<Side>,
    pub focus: Rc<Focus>,
    pub pinned: Selection,
    pub on_gesture: Callback<MapGesture>,
    /// Whether tokens are being generated, in which case the newest is kept in sight.
    #[prop_or_default]
    pub is_generating: bool,
}

/// What the pointer did to a chip.
enum ChipEvent {
    /// The pointer is over this chip, or over none.
    Hover(Option<usize>),
    Click(usize),
}

/// The tint of each of `count` tokens, from 0 to `MAX_TINT`. The square root keeps small weights visible.
fn tint_levels(links: &[AttentionLink], count: usize) -> Vec<u8> {
    let mut tints = vec![0; count];
    for link in links {
        tints[link.partner] = (link.weight.sqrt() * MAX_TINT).round() as u8;
    }
    tints
}

/// A row of buttons, one for each token, that is a single tab stop.
#[component]
pub fn Chips(Props { grouping, side, focus, pinned, on_gesture, is_generating }: &Props) -> Html {
    let container = use_node_ref();
    let is_queries = *side == Some(Side::Queries);
    let count = if is_queries { grouping.queries.len() } else { grouping.keys.len() };
    let (subject_side, partner_side) = focus.direction.order(Side::Queries, Side::Keys);
    let has_subject = *side != Some(partner_side);
    let has_partners = *side != Some(subject_side);
    let tints = tint_levels(if has_partners { &focus.links } else { &[] }, count);
    let (pinned_subject, pinned_partner) = focus.direction.order(pinned.query, pinned.key);
    let pinned_chip = if has_subject { pinned_subject } else { pinned_partner };
    let current_chip = if has_subject { focus.subject } else { focus.partner };

    use_effect_with((container.clone(), is_generating.then_some(count)), |(container, growing_count)| {
        let Some(container) = growing_count.and(container.cast::<Element>()) else { return };
        // Measuring before the frame is drawn would lay the page out once more for every token.
        yew::platform::spawn_local(async move {
            next_paint().await;
            if let Some(newest) = container.last_element_child() {
                scroll_to_child(&container, &newest);
            }
        });
    });
    use_effect_with((container.clone(), pinned_chip), |(container, pinned_chip)| {
        if let Some(container) = container.cast()
            && let Some(index) = *pinned_chip
            && let Some(button) = select_all(&container, "button").nth(index)
        {
            scroll_to_child(&container, &button);
        }
    });

    let selection_of = {
        let focus = focus.clone();
        move |index| if has_subject { Selection::subject(focus.direction, index) } else { focus.with_partner(index) }
    };
    // The chips get a callback that never changes, so that only those whose look changes are drawn again. It forwards
    // each event to the handler from the latest render.
    let latest_handler = use_mut_ref(Callback::noop);
    latest_handler.replace(on_gesture.reform({
        let selection_of = selection_of.clone();
        move |event| match event {
            ChipEvent::Hover(index) => MapGesture::Preview(index.map(&selection_of)),
            ChipEvent::Click(index) => MapGesture::Pin(selection_of(index)),
        }
    }));
    let on_event = use_callback((), move |event, ()| {
        let handler = latest_handler.borrow().clone();
        handler.emit(event);
    });

    let (subject_role, _) = role_classes(focus.direction);
    let chips = tints.into_iter().enumerate().map(|(index, tint)| {
        let is_current = index == current_chip;
        let is_pinned = pinned_chip == Some(index);
        let role = (has_subject && is_current).then_some(subject_role);
        html! {
            <Chip grouping={grouping.clone()} {is_queries} {index} {tint} {role} {is_current} {is_pinned}
                on_event={&on_event} />
        }
    });

    let onkeydown = {
        let container = container.clone();
        let last = count - 1;
        on_gesture.emit_some(move |event| {
            move_focus(&container, &event, |from, [across, down]| {
                let next = from.saturating_add_signed(across + down).min(last);
                (next, MapGesture::Preview(Some(selection_of(next))))
            })
        })
    };
    let onfocusout = on_gesture.reform(|_| MapGesture::Preview(None));
    html! {
        <div ref={container} class="chips" role="group" aria-label={t!("tokens")} {onkeydown} {onfocusout}>
            { for chips }
        </div>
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
    on_event: Callback<ChipEvent>,
}

#[component]
fn Chip(props: &ChipProps) -> Html {
    let &ChipProps { ref grouping, is_queries, index, tint, role, is_current, is_pinned, ref on_event } = props;
    let token = if is_queries { &grouping.queries[index] } else { &grouping.keys[index] };
    let kind_class = match token.kind {
        TokenKind::Special | TokenKind::Mask | TokenKind::Image => Some("marker"),
        TokenKind::Unknown => Some("unknown"),
        TokenKind::Text => None,
    };
    let class = classes!("chip", kind_class, token.continues.then_some("continues"), role);
    let title = (token.kind == TokenKind::Unknown).then(|| t!("token-unknown"));
    let tabindex = if is_current { "0" } else { "-1" };
    let onpointerenter = on_event.reform(move |event| ChipEvent::Hover(can_hover(&event).then_some(index)));
    let onpointerleave = on_event.reform(|_| ChipEvent::Hover(None));
    let onclick = on_event.reform(move |_| ChipEvent::Click(index));
    html! {
        <button {class} {title} data-tint={tint.to_string()} {tabindex} aria-pressed={is_pinned.to_string()}
            {onpointerenter} {onpointerleave} {onclick}>
            { &token.label }
        </button>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tint_grows_with_the_square_root_of_the_weight() {
        let links = [AttentionLink { partner: 2, weight: 1.0 }, AttentionLink { partner: 0, weight: 0.25 }];
        assert_eq!(tint_levels(&links, 3), [3, 0, 6]);
    }
}
