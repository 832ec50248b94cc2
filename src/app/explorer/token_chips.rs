//! The run's tokens, as rows of chips that the reader can point at.

use yew::prelude::*;

use super::session::Session;
use crate::data::model_info::AttentionKind;
use crate::ui::attention_panel::AttentionPanel;
use crate::ui::views::chips::{Chips, Side};

/// One row where the queries are the keys, and otherwise a row of keys and then a row of queries.
pub fn token_chips(panel: &AttentionPanel, session: &Session) -> Html {
    let has_decoder = session.info.as_ref().is_some_and(|info| info.decoder.is_some());
    let shows_encoder = panel.maps.kind == AttentionKind::SelfAttention && has_decoder;
    // Generated tokens never join an encoder's text, which is also what cross-attention's keys are.
    let has_generated_tokens = session.generation.token_count > 0 && !shows_encoder;
    let sides = if panel.maps.is_square() { &[None][..] } else { &[Some(Side::Keys), Some(Side::Queries)] };
    let row = |&side: &Option<Side>| {
        html! {
            <Chips grouping={panel.grouping.clone()} {side} focus={&panel.focus} pinned={panel.pinned}
                on_gesture={&panel.on_gesture} is_generating={has_generated_tokens && side != Some(Side::Keys)} />
        }
    };
    sides.iter().map(row).collect()
}
