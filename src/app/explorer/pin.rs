//! Keeps the pin, which is the selection that the reader clicked, and the hidden tokens on their words during an edit.

use yew::prelude::*;

use super::session::Session;
use crate::data::analysis::focus::Selection;
use crate::data::model_info::AttentionKind;
use crate::data::token::Token;
use crate::protocol::JobId;
use crate::state::{ExplorerAction, ExplorerState, carry_pin, change, index_list};
use crate::ui::hooks::PtrEq;

/// The tokens of the figure on screen.
#[derive(Clone, PartialEq)]
struct ShownTokens {
    model_id: JobId,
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

/// What the reader has chosen among the tokens, by their indices.
#[derive(Clone, Debug, PartialEq)]
struct TokenChoices {
    pin: Selection,
    hidden: Vec<usize>,
}

impl TokenChoices {
    fn carried(&self, from: &ShownTokens, to: &ShownTokens) -> Self {
        let carry = |pin| carry_pin(pin, from.slices(), to.slices());
        let hidden = self.hidden.iter().filter_map(|&key| carry(Selection { query: None, key: Some(key) }).key);
        Self { pin: carry(self.pin), hidden: hidden.collect() }
    }
}

/// Where the reader made their choices. Each new text is matched against this one and not against the last, so that a
/// pin comes back after a half-typed word has run into its token.
struct PinAnchor {
    /// The tokens among which the reader made them.
    tokens: ShownTokens,
    choices: TokenChoices,
    /// Where they have been moved since. Anything else is the reader's new choice.
    moved_to: TokenChoices,
}

impl PinAnchor {
    /// The anchor once `shown` is on screen with the state's `current` choices. Its `moved_to` is where they belong.
    fn update(previous: Option<Self>, shown: &ShownTokens, current: &TokenChoices) -> Self {
        match previous {
            Some(anchor) if anchor.is_edited_into(shown, current) => {
                Self { moved_to: anchor.choices.carried(&anchor.tokens, shown), ..anchor }
            }
            _ => Self { tokens: shown.clone(), choices: current.clone(), moved_to: current.clone() },
        }
    }

    /// Whether the reader has since edited the text, and has kept their choices, the model and the kind of attention.
    fn is_edited_into(&self, shown: &ShownTokens, current: &TokenChoices) -> bool {
        let is_same_map = self.tokens.model_id == shown.model_id && self.tokens.kind == shown.kind;
        self.moved_to == *current && is_same_map && self.tokens.edits < shown.edits
    }
}

/// Moves the pin and the hidden tokens after the reader's edits. A link or an attribute that gives a new text names its
/// own, which stay.
#[hook]
pub fn use_moving_pin(state: &ExplorerState, session: &Session, dispatch: &Callback<ExplorerAction>) {
    let anchor = use_mut_ref(|| None::<PinAnchor>);
    let shown_edits = use_mut_ref(|| state.edit_count);
    if session.is_current {
        shown_edits.replace(state.edit_count);
    }
    let shown = session.shown_run.as_ref().map(|run| ShownTokens {
        model_id: run.model_id,
        kind: state.kind,
        tokens: run.queries_and_keys(state.kind),
        edits: *shown_edits.borrow(),
    });
    let current = TokenChoices { pin: state.pinned, hidden: state.hidden_tokens.clone() };
    let dispatch = dispatch.clone();
    use_effect_with((shown, current), move |(shown, current)| {
        let Some(shown) = shown else { return };
        let updated = PinAnchor::update(anchor.take(), shown, current);
        let TokenChoices { pin, hidden } = updated.moved_to.clone();
        anchor.replace(Some(updated));
        if hidden != current.hidden {
            // One action moves both, since a state with only one of them moved would look like a new choice.
            let index = |name: &str, index: Option<usize>| (name.to_owned(), index.map(|index| index.to_string()));
            let patch = vec![index("query", pin.query), index("key", pin.key), change("hide", index_list(&hidden))];
            dispatch.emit(ExplorerAction::Set(patch));
        } else if pin != current.pin {
            dispatch.emit(ExplorerAction::Pin(pin));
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
        ShownTokens { model_id: 0, kind: AttentionKind::SelfAttention, tokens: [tokens.clone(), tokens], edits }
    }

    fn choices(query: usize, key: usize, hidden: usize) -> TokenChoices {
        TokenChoices { pin: Selection::cell(query, key), hidden: vec![hidden] }
    }

    /// The pin is on "sat" and "cat", and "the" is hidden.
    fn anchor() -> Option<PinAnchor> {
        Some(PinAnchor::update(None, &shown("the cat sat", 0), &choices(2, 1, 0)))
    }

    #[test]
    fn the_choices_follow_their_tokens_through_an_edit() {
        let updated = PinAnchor::update(anchor(), &shown("so the black cat sat", 1), &choices(2, 1, 0));
        assert_eq!(updated.moved_to, choices(4, 3, 1));
    }

    #[test]
    fn the_choices_stay_if_the_new_text_is_not_an_edit() {
        let updated = PinAnchor::update(anchor(), &shown("the black cat sat", 0), &choices(2, 1, 0));
        assert_eq!(updated.moved_to, choices(2, 1, 0));
    }

    #[test]
    fn a_pin_that_came_with_another_model_and_its_text_stays() {
        let other_model = ShownTokens { model_id: 1, ..shown("so the black cat sat", 1) };
        assert_eq!(PinAnchor::update(anchor(), &other_model, &choices(2, 1, 0)).moved_to, choices(2, 1, 0));
    }

    #[test]
    fn a_new_pin_replaces_the_anchor() {
        let updated = PinAnchor::update(anchor(), &shown("the black cat sat", 1), &choices(1, 0, 0));
        assert_eq!(updated.choices, choices(1, 0, 0));
        assert_eq!(updated.moved_to, choices(1, 0, 0));
    }
}
