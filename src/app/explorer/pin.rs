//! Keeps the pin, which is the selection that the reader clicked, on the same tokens as the reader edits the text.

use yew::prelude::*;

use super::session::Session;
use crate::data::analysis::focus::Selection;
use crate::data::model_info::AttentionKind;
use crate::data::token::Token;
use crate::state::{ExplorerAction, ExplorerState, carry_pin};
use crate::ui::hooks::PtrEq;

/// The tokens of the figure on screen.
#[derive(Clone, PartialEq)]
struct ShownTokens {
    kind: AttentionKind,
    /// The queries and the keys.
    tokens: [PtrEq<Vec<Token>>; 2],
    /// The value of `ExplorerState::edit_count` for the text that they are from.
    edits: u32,
}

impl ShownTokens {
    fn slices(&self) -> [&[Token]; 2] {
        self.tokens.each_ref().map(|tokens| &tokens[..])
    }
}

/// Where the reader put the pin. Each new text is matched against this one and not against the last, so that a pin
/// comes back after a half-typed word has run into its token.
struct PinAnchor {
    /// The tokens among which the reader put it.
    tokens: ShownTokens,
    pin: Selection,
    /// Where it has been moved since. Any other pin is the reader's new choice.
    moved_to: Selection,
}

impl PinAnchor {
    /// The anchor once `shown` is on screen with the state's pin at `pinned`. Its `moved_to` is where the pin belongs.
    fn update(previous: Option<Self>, shown: &ShownTokens, pinned: Selection) -> Self {
        match previous {
            Some(anchor) if anchor.is_edited_into(shown, pinned) => {
                let moved_to = carry_pin(anchor.pin, anchor.tokens.slices(), shown.slices());
                Self { moved_to, ..anchor }
            }
            _ => Self { tokens: shown.clone(), pin: pinned, moved_to: pinned },
        }
    }

    /// Whether the reader has since edited the text, and has changed neither the pin nor the kind of attention.
    fn is_edited_into(&self, shown: &ShownTokens, pinned: Selection) -> bool {
        self.moved_to == pinned && self.tokens.kind == shown.kind && self.tokens.edits < shown.edits
    }
}

/// Moves the pin after the reader's edits. A link or an attribute that gives a new text names its own pin, which stays.
#[hook]
pub fn use_moving_pin(state: &ExplorerState, session: &Session, dispatch: &Callback<ExplorerAction>) {
    let anchor = use_mut_ref(|| None::<PinAnchor>);
    let shown_edits = use_mut_ref(|| state.edit_count);
    if session.is_current {
        shown_edits.replace(state.edit_count);
    }
    let shown = session.shown_run.as_ref().map(|run| ShownTokens {
        kind: state.kind,
        tokens: run.queries_and_keys(state.kind),
        edits: *shown_edits.borrow(),
    });
    let dispatch = dispatch.clone();
    use_effect_with((shown, state.pinned), move |(shown, pinned)| {
        let Some(shown) = shown else { return };
        let updated = PinAnchor::update(anchor.take(), shown, *pinned);
        let moved_to = updated.moved_to;
        anchor.replace(Some(updated));
        if moved_to != *pinned {
            dispatch.emit(ExplorerAction::Pin(moved_to));
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::token::TokenKind;

    fn shown(text: &str, edits: u32) -> ShownTokens {
        let token =
            |word: &str| Token::whole_word(word.bytes().map(usize::from).sum(), word.to_owned(), TokenKind::Text);
        let tokens = PtrEq::new(text.split(' ').map(token).collect::<Vec<_>>());
        ShownTokens { kind: AttentionKind::SelfAttention, tokens: [tokens.clone(), tokens], edits }
    }

    /// The pin is on "sat" and "cat".
    fn anchor() -> Option<PinAnchor> {
        Some(PinAnchor::update(None, &shown("the cat sat", 0), Selection::cell(2, 1)))
    }

    #[test]
    fn the_pin_follows_its_tokens_through_an_edit() {
        let updated = PinAnchor::update(anchor(), &shown("the black cat sat", 1), Selection::cell(2, 1));
        assert_eq!(updated.moved_to, Selection::cell(3, 2));
    }

    #[test]
    fn the_pin_stays_if_the_new_text_is_not_an_edit() {
        let updated = PinAnchor::update(anchor(), &shown("the black cat sat", 0), Selection::cell(2, 1));
        assert_eq!(updated.moved_to, Selection::cell(2, 1));
    }

    #[test]
    fn a_new_pin_replaces_the_anchor() {
        let updated = PinAnchor::update(anchor(), &shown("the black cat sat", 1), Selection::cell(1, 0));
        assert_eq!(updated.pin, Selection::cell(1, 0));
        assert_eq!(updated.moved_to, Selection::cell(1, 0));
    }
}
