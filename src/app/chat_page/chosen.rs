//! Which of the conversation's tokens are chosen, and the job that fetches their weights.

use std::ops::Range;
use std::rc::Rc;

use yew::prelude::*;

use super::conversation::{self, QueryWeights};
use super::session::{ChatPhoto, ChatSession, use_weights};
use crate::app::page_props::PageProps;
use crate::data::chat::Transcript;
use crate::protocol::Job;
use crate::state::{Settings, change};
use crate::ui::hooks::{PtrEq, Status, use_latest};
use crate::ui::text_view::chosen_span;
use crate::ui::views::params::Params;

/// The parts of the figure that must change together.
#[derive(Clone)]
struct Snapshot {
    transcript: PtrEq<Transcript>,
    query: Option<QueryWeights>,
    photo: Option<ChatPhoto>,
}

/// The tokens that the settings choose, or else the reply's last word. While the reply grows, that is `None`.
fn chosen_tokens(params: &Params, transcript: &Transcript, is_finished: bool) -> Option<Range<usize>> {
    let count = transcript.tokens.len();
    match params.optional("query", |text| text.trim().parse::<usize>().ok()).filter(|&first| first < count) {
        Some(first) => Some(chosen_span(params, first, count)),
        None => is_finished.then(|| transcript.last_word()),
    }
}

/// Until the reader chooses heads, the page pools the layers from 60% to 85% of the way through the model. The mean of
/// all heads is ruled by early ones that attend to the same few tokens whatever the word.
fn with_opening_pool(settings: &Rc<Settings>, layers: usize) -> Rc<Settings> {
    const MIN_LAYERS: usize = 8;
    let mut settings = settings.clone();
    if settings.get("pool").is_none() && layers >= MIN_LAYERS {
        let pool = format!("{}-{}", layers * 60 / 100, layers * 85 / 100);
        Rc::make_mut(&mut settings).apply(vec![change("pool", pool)]);
    }
    settings
}

/// The conversation with the weights of its chosen tokens, or while those are on the way, as it last was.
#[hook]
pub fn use_conversation(
    session: &ChatSession,
    folds_template: bool,
    params: &Params,
    props: &PageProps,
) -> (Option<conversation::Props>, Status) {
    let reply = &session.reply;
    let transcript = reply.transcript.as_ref();
    let has_numbers = session.wanted_tokens > 0 || transcript.is_some_and(|transcript| !transcript.reply.is_empty());
    let is_through_model = reply.is_finished || reply.latest_weights.is_some();
    let chosen = transcript.filter(|_| has_numbers && is_through_model);
    let chosen = chosen.and_then(|transcript| chosen_tokens(params, transcript, reply.is_finished));
    let job = use_weights(session.run.zip(chosen.clone()).map(|(run, Range { start, end })| Job::QueryWeights {
        run,
        start,
        end,
    }));

    let of_latest = transcript.zip(reply.latest_weights.clone()).map(|(transcript, weights)| QueryWeights {
        tokens: transcript.tokens.len() - 1..transcript.tokens.len(),
        weights,
    });
    let is_awaited = chosen.is_some() && job.value.is_none();
    let query = chosen.zip(job.value).map(|(tokens, weights)| QueryWeights { tokens, weights }).or(of_latest);
    let awaits_weights =
        is_awaited || (query.is_none() && transcript.is_some_and(|transcript| !transcript.reply.is_empty()));
    let current = transcript.filter(|_| !awaits_weights).map(|transcript| Snapshot {
        transcript: transcript.clone(),
        query,
        photo: session.photo.clone(),
    });
    let (shown, _) = use_latest(current);
    let shown = shown.map(|Snapshot { transcript, query, photo }| conversation::Props {
        settings: with_opening_pool(&props.settings, query.as_ref().map_or(0, |query| query.weights.rows())),
        transcript,
        query,
        photo,
        folds_template,
        on_patch: props.on_patch.clone(),
    });
    let status = if is_awaited || !reply.is_finished { Status::Loading } else { Status::Ready };
    (shown, job.error.map_or(status, Status::Failed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deep_model_opens_on_its_later_layers_unless_the_reader_has_chosen() {
        let mut settings = Rc::new(Settings::default());
        assert_eq!(with_opening_pool(&settings, 30).get("pool"), Some("18-25"));
        assert_eq!(with_opening_pool(&settings, 3).get("pool"), None);
        Rc::make_mut(&mut settings).apply(vec![change("pool", "")]);
        assert_eq!(with_opening_pool(&settings, 30).get("pool"), Some(""));
    }
}
