//! Moves the pin with its tokens as the reader types.

use yew::prelude::*;

use super::session::Session;
use crate::data::analysis::focus::Selection;
use crate::data::model_info::AttentionKind;
use crate::data::token::Token;
use crate::state::{ExplorerAction, ExplorerState, carry_pin};
use crate::ui::hooks::PtrEq;

/// The figure on screen.
#[derive(Clone, PartialEq)]
struct Shown {
    kind: AttentionKind,
    /// The queries and the keys.
    tokens: [PtrEq<Vec<Token>>; 2],
    /// `ExplorerState::edits` of the text that they are from.
    edits: u32,
}

/// Where the reader put the pin. Each new text is matched against this one and not against the last, so that a pin
/// comes back after a half-typed word has run into its token.
struct Anchor {
    shown: Shown,
    pin: Selection,
    /// Where it has been moved since. Any other pin is the reader's new choice.
    moved_to: Selection,
}

/// A link or an attribute that gives a new text names its own pin, so only the reader's edits move it.
#[hook]
pub fn use_moving_pin(state: &ExplorerState, session: &Session, dispatch: &Callback<ExplorerAction>) {
    let anchor = use_mut_ref(|| None::<Anchor>);
    let shown_edits = use_mut_ref(|| state.edits);
    if session.is_current {
        shown_edits.replace(state.edits);
    }
    let shown = session.shown.as_ref().map(|run| Shown {
        kind: state.kind,
        tokens: run.axes(state.kind),
        edits: *shown_edits.borrow(),
    });
    let dispatch = dispatch.clone();
    use_effect_with((shown, state.pinned), move |(shown, pinned)| {
        let Some(shown) = shown else { return };
        let is_edit_of = |anchor: &Anchor| {
            anchor.moved_to == *pinned && anchor.shown.kind == shown.kind && anchor.shown.edits < shown.edits
        };
        let kept = anchor.take().filter(is_edit_of);
        let mut kept = kept.unwrap_or_else(|| Anchor { shown: shown.clone(), pin: *pinned, moved_to: *pinned });
        if kept.shown != *shown {
            let [old, new] = [&kept.shown, shown].map(|shown| shown.tokens.each_ref().map(|tokens| &tokens[..]));
            kept.moved_to = carry_pin(kept.pin, old, new);
        }
        let moved_to = kept.moved_to;
        anchor.replace(Some(kept));
        if moved_to != *pinned {
            dispatch.emit(ExplorerAction::Pin(moved_to));
        }
    });
}
