//! A text as prose, in which each token may be shaded, and a word or a span can be chosen by pointer or keyboard.

use std::ops::Range;
use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use crate::data::analysis::prose::Prose;
use crate::t;
use crate::ui::hooks::{EmitSome, PtrEq};
use crate::ui::views::controls::{Key, scroll_to_child, use_keys};
use crate::ui::views::text::weight;

/// The stylesheet has a colour for each shade from 1 to this, and none for 0.
const MAX_SHADE: f32 = 8.0;
/// A text of more tokens is set smaller, so that more of it is in sight at once.
const MAX_TOKENS_AT_FULL_SIZE: usize = 250;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub prose: PtrEq<Prose>,
    /// Each token's weight, or `None` if it is set aside. It is empty in a text that is not shaded.
    #[prop_or_default]
    pub shades: Rc<[Option<f32>]>,
    /// The weight that gets the strongest shade.
    #[prop_or(1.0)]
    pub high: f32,
    /// Empty in a text whose tokens are not queries, and so cannot be chosen.
    pub query: Range<usize>,
    #[prop_or_default]
    pub removed: Range<usize>,
    /// Whether a click extends the query, as it does with Shift held.
    pub extends: bool,
    pub on_select: Callback<Range<usize>>,
}

/// The tokens at which a drag began, and which it has reached.
#[derive(Clone, Copy, PartialEq)]
struct Drag {
    from: usize,
    to: usize,
}

impl Drag {
    /// The whole words from one end to the other.
    fn span(self, prose: &Prose) -> Range<usize> {
        prose.word_at(self.from.min(self.to)).start..prose.word_at(self.from.max(self.to)).end
    }
}

/// An arrow moves to the next word. With Shift, the right arrow adds a word at the end, and the left one at the start.
fn span_after_arrow(prose: &Prose, query: &Range<usize>, is_forward: bool, extends: bool) -> Range<usize> {
    let next = if is_forward { query.end.min(prose.tokens.len() - 1) } else { query.start.saturating_sub(1) };
    let anchor = if is_forward { query.start } else { query.end - 1 };
    Drag { from: if extends { anchor } else { next }, to: next }.span(prose)
}

fn token_under(event: &PointerEvent) -> Option<usize> {
    event.target_dyn_into::<Element>()?.get_attribute("data-token")?.parse().ok()
}

/// One token, with the space before it and the line break after it.
fn token_span(props: &Props, index: usize, query: &Range<usize>) -> Html {
    let token = &props.prose.tokens[index];
    let shade = props.shades.get(index).copied();
    let class = classes!(
        query.contains(&index).then_some("chosen"),
        props.removed.contains(&index).then_some("removed"),
        token.starts_turn.then_some("speaker"),
        (shade == Some(None)).then_some("aside"),
    );
    let level = shade.flatten().map(|weight| (MAX_SHADE * weight / props.high).round().clamp(0.0, MAX_SHADE) as u8);
    html! {
        <span {class} data-token={index.to_string()} data-shade={level.map(|level| level.to_string())}
            title={shade.flatten().map(weight)}>
            { &token.label }
        </span>
    }
}

/// The text in pieces that a line must not break inside: a word, with any punctuation that touches it.
fn unbreakable_pieces(prose: &Prose) -> Vec<Range<usize>> {
    /// Chinese has no spaces, and a long address has none either.
    const MAX_TOKENS: usize = 4;
    let mut pieces: Vec<Range<usize>> = Vec::new();
    for (index, token) in prose.tokens.iter().enumerate() {
        match pieces.last_mut() {
            Some(piece)
                if !token.has_space_before
                    && !token.starts_turn
                    && piece.len() < MAX_TOKENS
                    && !prose.tokens[index - 1].ends_line() =>
            {
                piece.end += 1;
            }
            _ => pieces.push(index..index + 1),
        }
    }
    pieces
}

#[component]
pub fn RunningText(props: &Props) -> Html {
    let Props { prose, query, extends, on_select, .. } = props;
    let container = use_node_ref();
    let drag = use_state_eq(|| None::<Drag>);
    // A quick click may end before the next render, so the handlers keep the drag in a cell too.
    let latest_drag = use_mut_ref(|| None::<Drag>);
    use_effect_with((container.clone(), query.clone()), |(container, _)| {
        if let Some(container) = container.cast::<Element>()
            && let Ok(Some(chosen)) = container.query_selector(".chosen")
        {
            scroll_to_child(&container, &chosen);
        }
    });

    let can_choose = !query.is_empty();
    let on_pointer = {
        let prose = prose.clone();
        let query = query.clone();
        let extends = *extends;
        let set_drag = drag.setter();
        on_select.emit_some(move |event: PointerEvent| {
            let token = token_under(&event).filter(|&token| can_choose && token < prose.tokens.len());
            let before = latest_drag.take();
            let after = match (&*event.type_(), token) {
                ("pointerdown", Some(to)) if event.button() == 0 => {
                    let far_end = if to < query.start { query.end - 1 } else { query.start };
                    Some(Drag { from: if extends || event.shift_key() { far_end } else { to }, to })
                }
                ("pointerover", _) => before.map(|drag| Drag { to: token.unwrap_or(drag.to), ..drag }),
                _ => None,
            };
            latest_drag.replace(after);
            set_drag.set(after);
            // A finger that scrolls the text cancels its pointer, and chooses nothing.
            let ends_drag = matches!(&*event.type_(), "pointerup" | "pointerleave");
            before.filter(|_| ends_drag).map(|drag| drag.span(&prose))
        })
    };
    let on_key = {
        let prose = prose.clone();
        let query = query.clone();
        on_select.emit_some(move |key| {
            let Key::Arrow { step: [across, down], shift } = key else { return None };
            Some(span_after_arrow(&prose, &query, across + down > 0, shift))
        })
    };
    let onkeydown = use_keys(&[], on_key);

    let dragged = drag.filter(|drag| drag.from.max(drag.to) < prose.tokens.len());
    let shown_query = dragged.map_or(query.clone(), |drag| drag.span(prose));
    let pieces = unbreakable_pieces(prose).into_iter().map(|piece| {
        let space = if prose.tokens[piece.start].has_space_before { " " } else { "" };
        let line_break = if prose.tokens[piece.end - 1].ends_line()
            || prose.tokens.get(piece.end).is_some_and(|next| next.starts_turn)
        {
            html! { <br /> }
        } else {
            Html::default()
        };
        let tokens = piece.map(|index| token_span(props, index, &shown_query));
        html! { <>{ space }<span class="piece">{ for tokens }</span>{ line_break }</> }
    });
    let class = classes!("running-text", (prose.tokens.len() > MAX_TOKENS_AT_FULL_SIZE).then_some("long"));
    let label = if can_choose { t!("text-keys") } else { t!("text-source") };
    html! {
        <div ref={container} {class} dir="auto" tabindex="0" role={if can_choose { "application" } else { "group" }}
            aria-label={label} onkeydown={can_choose.then_some(onkeydown)} onpointerdown={&on_pointer}
            onpointerover={&on_pointer} onpointerup={&on_pointer} onpointerleave={&on_pointer}
            onpointercancel={&on_pointer}>
            { for pieces }
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::token::{Token, TokenKind};

    #[test]
    fn arrows_move_by_whole_words_and_shift_extends() {
        let spellings = ["the", "light", "##house", "stood"].map(str::to_owned);
        let tokens = spellings.clone().map(|label| Token::whole_word(0, label, TokenKind::Text));
        let prose = Prose::new(&tokens, Some(&spellings));
        assert_eq!(span_after_arrow(&prose, &(0..1), true, false), 1..3);
        assert_eq!(span_after_arrow(&prose, &(3..4), false, true), 1..4);
        assert_eq!(span_after_arrow(&prose, &(3..4), true, false), 3..4);
        assert_eq!(unbreakable_pieces(&prose), [0..1, 1..3, 3..4]);
    }
}
