//! What a model has generated, as plain text after its prompt.

use yew::prelude::*;

use super::session::Session;
use crate::state::ExplorerState;
use crate::t;

/// Draws nothing unless the model is generating. The box is there before the first token, so that the figure does not
/// jump.
pub fn generated_text(state: &ExplorerState, session: &Session) -> Html {
    let Some(info) = session.info.as_ref().filter(|info| state.is_generating(info)) else { return Html::default() };
    // An encoder-decoder continues its target, and any other model continues its text.
    let prompt = match info.decoder {
        Some(_) if state.target.trim().is_empty() => String::new(),
        Some(_) => state.target.clone(),
        None if state.is_chat(info) => format!("{}\n", state.text),
        None => format!("{}{}", state.text, state.pair_for(info).unwrap_or_default()),
    };
    html! {
        <div class="generated-text" part="panel generated" role="group" aria-label={t!("generated-text")} tabindex="0">
            <p dir="auto">
                <span class="given">{ prompt }</span>
                <samp>{ &session.generation.text }</samp>
            </p>
        </div>
    }
}
