//! The controls that leave chosen tokens out of a figure, such as a first token that is an attention sink.

use yew::prelude::*;

use super::AttentionPanel;
use super::toolbar::setting_callback;
use crate::state::{ExplorerAction, index_list, reset};
use crate::t;
use crate::ui::hooks::{BarDialog, use_dialog_slot};
use crate::ui::views::controls::move_focus;

/// A file may have far more tokens than anyone would search by eye. The setting `hide` reaches them all.
const MAX_LISTED_TOKENS: usize = 2_048;

impl AttentionPanel {
    /// The button that brings hidden tokens back, while there are any.
    pub(super) fn unhide_button(&self) -> Html {
        let count = self.state.hidden_tokens.len();
        let onclick = self.dispatch.reform(|_| ExplorerAction::Set(vec![reset("hide")]));
        html! {
            if count > 0 {
                <button part="control hide" {onclick}>{ t!("hide-undo", count = count) }</button>
            }
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub panel: AttentionPanel,
}

/// A section of the Export dialog, with a chip for each key that hides it or shows it again.
#[component]
pub fn TokenHider(Props { panel }: &Props) -> Html {
    let group = use_node_ref();
    let slot = use_dialog_slot(BarDialog::Export);
    let Some(slot) = slot.filter(|_| panel.maps.patched_photo.is_none()) else { return Html::default() };
    let hidden = &panel.state.hidden_tokens;
    let chips = panel.maps.key_tokens().iter().take(MAX_LISTED_TOKENS).enumerate().map(|(index, token)| {
        let is_hidden = hidden.contains(&index);
        let mut toggled: Vec<_> = hidden.iter().copied().filter(|&other| other != index).collect();
        if !is_hidden {
            toggled.push(index);
        }
        let onclick = setting_callback(&panel.dispatch, "hide").reform(move |_| index_list(&toggled));
        html! {
            <button class="chip" aria-pressed={is_hidden.to_string()} tabindex={if index == 0 { "0" } else { "-1" }}
                {onclick}>
                { &token.label }
            </button>
        }
    });
    let onkeydown = {
        let group = group.clone();
        move |event| _ = move_focus(&group, &event, |from, [across, _]| (from.saturating_add_signed(across), ()))
    };
    slot.fill(html! {
        <details class="section hider">
            <summary>{ t!("hide-title") }</summary>
            <p class="note">{ t!("hide-hint") }</p>
            <div ref={group} class="chips" role="group" aria-label={t!("hide-title")} {onkeydown}>{ for chips }</div>
        </details>
    })
}
