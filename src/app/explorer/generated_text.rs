//! What a model has written, as plain text after the text that it was given.

use yew::prelude::*;

use super::session::Session;
use crate::state::ExplorerState;
use crate::t;

/// Empty unless the model is generating. It is there before the first token, so that the figure does not jump.
pub fn generated_text(state: &ExplorerState, session: &Session) -> Html {
    let Some(info) = session.info.as_ref().filter(|info| state.is_generating(info)) else { return Html::default() };
    let given = match info.decoder {
        Some(_) if state.target.trim().is_empty() => String::new(),
        Some(_) => state.target.clone(),
        None => format!("{}{}", state.text, state.pair_for(info).unwrap_or_default()),
    };
    html! {
        <div class="generated-text" role="group" aria-label={t!("generated-text")} tabindex="0">
            <p dir="auto"><span class="given">{ given }</span><samp>{ &session.growth.text }</samp></p>
        </div>
    }
}
