//! The line above the conversation, which says what the model is doing.

use yew::prelude::*;

use super::session::ChatSession;
use super::state::REPLY_TOKENS;
use crate::app::explorer::catalogue::display_name;
use crate::app::explorer::session::StepCount;
use crate::app::explorer::session::model::ModelStatus;
use crate::data::chat::Transcript;
use crate::state::{ExplorerState, Link, MAX_GENERATED_TOKENS, change};
use crate::t;
use crate::ui::views::params::Params;

/// The model's state, with the button that stops its reply or lets it go on.
pub fn progress(state: &ExplorerState, session: &ChatSession, model: &ModelStatus, params: &Params) -> Html {
    let name = display_name(&state.model);
    let written = session.reply.transcript.as_ref().map_or(0, |transcript| transcript.reply.len());
    let is_writing = session.wanted_tokens > 0 && !session.reply.is_finished && session.error.is_none();
    let is_cut_off = model.is_downloaded
        && session.reply.is_finished
        && !state.text.trim().is_empty()
        && written == session.wanted_tokens;
    let text = match session.reply.encoding {
        _ if !model.is_downloaded => t!("analysis-not-live", name = name),
        Some(StepCount { done, total }) if is_writing => t!("work-backbone", step = done + 1, total = total),
        _ if is_writing => t!("chat-writing", name = name),
        _ if is_cut_off => t!("chat-cut-off", count = written),
        _ => t!("source-live", name = name),
    };
    let button = |label: String, tokens: usize| {
        let onclick = params.on_click_patch(vec![change("generate", tokens)]);
        html! { <button part="control generation" {onclick}>{ label }</button> }
    };
    html! {
        <div class="provenance" part="recording" data-state="live">
            <p role="status">{ text }</p>
            if is_writing {
                { button(t!("work-stop"), written) }
            } else if is_cut_off && written < MAX_GENERATED_TOKENS {
                { button(t!("chat-continue"), MAX_GENERATED_TOKENS.min(written + REPLY_TOKENS)) }
            }
        </div>
    }
}

/// A link to every map of the same conversation and reply.
pub fn explorer_link(state: &ExplorerState, transcript: &Transcript) -> Html {
    let max_new_tokens = Some(transcript.reply.len()).filter(|&count| count > 0);
    let href = Link::to_explorer(ExplorerState { max_new_tokens, ..state.clone() }).fragment();
    html! { <a class="button advice" {href}>{ t!("chat-explore") }</a> }
}
