//! Runs the reader's own sentence through the first layer of BERT, or else through the built-in model.

use gloo_timers::future::TimeoutFuture;
use unicode_width::UnicodeWidthChar;
use yew::prelude::*;

use super::head_choice::{BUILTIN_HEADS, Reason, choose_builtin, choose_trained};
use super::model_layers::{LayersState, ModelLayers, use_model_layers};
use super::word_head::WordHead;
use crate::app::explorer::catalogue::display_name;
use crate::base::error::Error;
use crate::data::analysis::grouping::HeadChoice;
use crate::data::head_id::HeadId;
use crate::experiments::recorded::bert_for;
use crate::state::{BUILTIN, ExplorerState};
use crate::ui::hooks::{PtrEq, Status, use_latest, use_loaded};
use crate::ui::views::text::weight;
use crate::{rich, t};

/// The figure has a row for each word. Punctuation marks and Chinese characters count as words.
const MAX_WORDS: usize = 22;
/// The built-in model reads 256 tokens, and may need one for each byte.
const MAX_BYTES: usize = 200;
/// Half-typed words would each cost a request to the hub, so a text is run only once it has rested for this long.
const TYPING_PAUSE_MS: u32 = 300;
/// After this long, the built-in model stands in until the hub has answered.
const PATIENCE_MS: u32 = 3000;

/// As much of the beginning of a text as the figure has room for.
fn first_words(text: &str) -> &str {
    let mut words = 0;
    let mut is_in_word = false;
    for (at, letter) in text.char_indices() {
        let is_word_letter = letter.is_alphanumeric() && letter.width() != Some(2);
        let continues_word = is_in_word && (is_word_letter || matches!(letter, '\'' | '’'));
        words += usize::from(!continues_word && !letter.is_whitespace());
        is_in_word = is_word_letter || continues_word;
        if words > MAX_WORDS || at + letter.len_utf8() > MAX_BYTES {
            return text[..at].trim_end();
        }
    }
    text
}

/// Whether `value` has been the same, and not `None`, for this long.
#[hook]
fn use_has_lasted(value: Option<&str>, milliseconds: u32) -> bool {
    let source = value.map(|value| (value.to_owned(), milliseconds));
    use_loaded(source, async |(_, milliseconds): (String, u32)| TimeoutFuture::new(milliseconds).await).is_some()
}

/// Why the built-in model stands in for BERT.
enum Fallback {
    Chosen,
    Slow,
    NeedsDownload,
    Failed(Error),
}

fn choose(layers: &ModelLayers) -> (PtrEq<WordHead>, Reason) {
    let heads = |ids: &[HeadId]| ids.iter().map(|&id| layers.head(id)).collect::<Vec<_>>();
    let (head, reason) = if layers.model == BUILTIN {
        choose_builtin(&heads(&BUILTIN_HEADS))
    } else {
        let first_layer: Vec<_> = (0..layers.info.heads).map(|head| HeadId { layer: 0, head }).collect();
        choose_trained(&heads(&first_layer))
    };
    (PtrEq::new(head), reason)
}

/// What has become of the reader's sentence.
pub struct LiveHead {
    /// The head on the sentence as it stands, or `None` while that is on the way.
    pub head: Option<PtrEq<WordHead>>,
    pub status: Status,
    /// The last head that was chosen, and why. It stays while the reader types.
    latest: Option<(PtrEq<WordHead>, Reason)>,
    text: String,
    fallback: Option<Fallback>,
    on_retry: Callback<MouseEvent>,
}

/// Nothing is fetched or started while `text` is blank, and nothing is asked of the hub if the reader `avoids_hub`.
#[hook]
pub fn use_live_head(text: &str, avoids_hub: bool) -> LiveHead {
    let attempt = use_state(|| 0);
    let text = text.trim();
    let typed = first_words(text);
    let is_at_rest = use_has_lasted(Some(typed), TYPING_PAUSE_MS);
    let (rested, _) = use_latest((is_at_rest || typed.is_empty()).then(|| typed.to_owned()));
    let rested = rested.unwrap_or_default();
    let has_text = !rested.is_empty();

    let hub_model = (has_text && !avoids_hub).then(|| bert_for(&rested));
    let from_hub = use_model_layers(hub_model, &rested, 1, *attempt);
    let is_slow = use_has_lasted(hub_model.filter(|_| matches!(from_hub, LayersState::Waiting)), PATIENCE_MS);
    let fallback = match &from_hub {
        _ if avoids_hub => Some(Fallback::Chosen),
        LayersState::Ready(_) => None,
        LayersState::Waiting => is_slow.then_some(Fallback::Slow),
        LayersState::NeedsDownload => Some(Fallback::NeedsDownload),
        LayersState::Failed(error) => Some(Fallback::Failed(error.clone())),
    };
    let builtin = use_model_layers((has_text && fallback.is_some()).then_some(BUILTIN), &rested, 2, *attempt);

    let (layers, status) = match if fallback.is_some() { builtin } else { from_hub } {
        _ if rested != typed => (None, Status::Loading),
        LayersState::Ready(layers) => (Some(layers), Status::Ready),
        LayersState::Failed(error) => (None, Status::Failed(error)),
        LayersState::Waiting | LayersState::NeedsDownload => (None, Status::Loading),
    };
    let choice = use_memo(layers, |layers| layers.as_ref().map(choose));
    let head = choice.as_ref().as_ref().map(|(head, _)| head.clone());
    // A blank text forgets the last choice.
    let (latest, _) = use_latest(if has_text { (*choice).clone().map(Some) } else { Some(None) });
    let on_retry = Callback::from(move |_| attempt.set(*attempt + 1));
    LiveHead { head, status, latest: latest.flatten(), text: text.to_owned(), fallback, on_retry }
}

fn describe_reason(head: &WordHead, reason: Reason) -> Html {
    let query = head.quote("query", head.query);
    match reason {
        Reason::StandsOut { key, usual } => {
            rich!("home-why-stands-out", query = query, key = head.quote("key", key), usual = weight(usual))
        }
        Reason::Repeat => rich!("home-why-repeat", query = query),
        Reason::LooksBack => t!("home-why-looks-back").into(),
        Reason::TooShort => t!("home-why-too-short").into(),
    }
}

impl LiveHead {
    /// The model that the sentence is on its way through.
    fn awaited_model(&self) -> &'static str {
        if self.fallback.is_some() { BUILTIN } else { bert_for(first_words(&self.text)) }
    }

    /// The explorer on the whole sentence, with the model and the head that are shown, and this word as the query.
    pub fn explorer_state(&self, query: usize) -> ExplorerState {
        let model = self.awaited_model();
        let mut state = ExplorerState {
            model: model.to_owned(),
            text: self.text.clone(),
            merge_words: true,
            // A reader who has kept their words from the hub still does so if they pick a model there.
            read_rows: !matches!(self.fallback, Some(Fallback::Chosen)),
            ..ExplorerState::default()
        };
        if let Some((head, _)) = self.latest.as_ref().filter(|(head, _)| head.model == model) {
            state.layer = head.id.layer;
            state.head = HeadChoice::One(head.id.head);
        }
        state.pinned.query = self.head.as_ref().map(|head| head.words[query].tokens.start);
        state
    }

    /// Says which model and head are shown and why, or what is awaited.
    pub fn explanation(&self) -> Html {
        let name = display_name(bert_for(first_words(&self.text)));
        let choice = match &self.latest {
            Some((head, reason)) if head.model == self.awaited_model() => {
                let source = t!("source-live", name = display_name(&head.model));
                let HeadId { layer, head: index } = head.id;
                let source = t!("home-live", source = source, layer = layer, head = index);
                html! { <>{ source }{ " " }{ describe_reason(head, *reason) }</> }
            }
            _ if self.fallback.is_some() => t!("placeholder-model").into(),
            _ => t!("home-fetching", name = name).into(),
        };
        let fallback = match &self.fallback {
            None | Some(Fallback::Chosen) => String::new(),
            Some(Fallback::Slow) => t!("home-fallback-slow", name = name),
            Some(Fallback::NeedsDownload) => t!("home-fallback-large", name = name),
            Some(Fallback::Failed(error)) => t!("home-fallback-failed", name = name, cause = error.to_string()),
        };
        let cut = if first_words(&self.text) == self.text { String::new() } else { t!("home-cut") };
        let has_failed = matches!(self.fallback, Some(Fallback::Failed(_))) || matches!(self.status, Status::Failed(_));
        html! {
            <>
                <p>{ fallback }{ " " }{ choice }{ " " }{ cut }</p>
                if has_failed {
                    <button onclick={&self.on_retry}>{ t!("retry") }</button>
                }
            </>
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_is_cut_after_a_whole_word_or_character() {
        assert_eq!(first_words("It didn't rain."), "It didn't rain.");
        assert_eq!(first_words(&"didn't ".repeat(40)), "didn't ".repeat(MAX_WORDS).trim_end());
        assert_eq!(first_words(&"猫".repeat(40)), "猫".repeat(MAX_WORDS));
        assert_eq!(first_words(&"!".repeat(40)).len(), MAX_WORDS);
        assert_eq!(first_words(&"é".repeat(400)).len(), MAX_BYTES);
    }
}
