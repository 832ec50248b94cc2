//! The conversation in the text view, shaded by what a chosen word attends to, and beside it any photo.

use std::ops::Range;
use std::rc::Rc;

use yew::prelude::*;

use super::session::ChatPhoto;
use crate::base::tensor::Tensor;
use crate::data::analysis::folding::Folds;
use crate::data::analysis::pooling::HeadPool;
use crate::data::chat::Transcript;
use crate::data::token::{TokenKind, image_token_range};
use crate::state::{Settings, SettingsPatch, change, reset};
use crate::ui::hooks::{PtrEq, use_size};
use crate::ui::text_view::{RunningText, TextView, TextWeights};
use crate::ui::views::figure::shortened;
use crate::ui::views::picture::{LitPhoto, PatchedPhoto, shares_plot};
use crate::ui::views::text::{token, weight};
use crate::ui::views::tiles::tile;
use crate::{rich, t};

/// Some tokens of the conversation, and what they attend to.
#[derive(Clone, PartialEq)]
pub struct QueryWeights {
    pub tokens: Range<usize>,
    /// `[layers, heads, keys]`. The conversation may have grown since, by tokens that these cannot attend to.
    pub weights: PtrEq<Tensor>,
}

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub transcript: PtrEq<Transcript>,
    /// `None` until there are weights.
    pub query: Option<QueryWeights>,
    pub photo: Option<ChatPhoto>,
    pub folds_template: bool,
    pub settings: Rc<Settings>,
    pub on_patch: Callback<SettingsPatch>,
}

/// The text view chooses among folds, but a link names tokens, so that it means the same word folded or not.
fn with_token_indices(mut patch: SettingsPatch, folds: &Folds) -> SettingsPatch {
    let number = |name: &str| patch.iter().find(|(known, _)| known == name)?.1.as_ref()?.parse::<usize>().ok();
    if let Some(first) = number("query") {
        let tokens = folds.unfold(first..first + number("span").unwrap_or(1));
        patch.push(change("query", tokens.start));
        patch.push(if tokens.len() > 1 { change("span", tokens.len()) } else { reset("span") });
    }
    patch
}

/// The photo, lit by the pooled heads.
fn lit_photo(Props { transcript, query, settings, .. }: &Props, photo: &ChatPhoto, word: &str) -> Html {
    let photo = PatchedPhoto { grid: photo.image_token_grid, ..photo.by_patch.clone() };
    let Some((QueryWeights { weights, .. }, image)) = query.as_ref().zip(image_token_range(&transcript.tokens)) else {
        return html! { <LitPhoto {photo} weights={Rc::new(Vec::new())} /> };
    };
    let counts = [weights.rows(), weights.shape()[1]];
    let pool = settings.get("pool").and_then(|list| HeadPool::parse(list, counts)).unwrap_or(HeadPool::all(counts));
    let pooled = pool.mean(weights);
    let on_photo = pooled.weights[image].to_vec();
    let caption = rich!(
        "answer-caption",
        heads = t!("text-heads", count = pooled.heads),
        query = token("query", &shortened(word.trim(), 40)),
        share = html! { <b class="share">{ weight(on_photo.iter().sum()) }</b> }
    );
    // The page opens on the reply's last word, which seldom names anything in the photo.
    let advice = if settings.get("query").is_none() { t!("chat-choose-word") } else { String::new() };
    let caption = html! { <>{ caption }{ " " }<small class="advice">{ advice }</small></> };
    html! { <LitPhoto {photo} weights={Rc::new(on_photo)} caption={Some(caption)} /> }
}

/// How each layer's weight divides between the photo, the text and the template.
fn shares(transcript: &Transcript, QueryWeights { weights, .. }: &QueryWeights, width: f32) -> Html {
    let sources: Vec<TokenKind> = (0..transcript.tokens.len()).map(|position| transcript.source_of(position)).collect();
    tile("shares", t!("answer-shares"), shares_plot(weights, &sources, width))
}

#[component]
pub fn Conversation(props: &Props) -> Html {
    let Props { transcript, query, photo, folds_template, settings, on_patch } = props;
    let side = use_node_ref();
    let side_width = use_size(&side).width;
    let folded = use_memo((transcript.clone(), *folds_template), |(transcript, folds_template)| {
        let folds = Folds::new(transcript, *folds_template);
        (PtrEq::new(folds.prose(transcript, *folds_template)), folds)
    });
    let (prose, folds) = (*folded).clone();
    let text = query.as_ref().map(|QueryWeights { tokens, weights }| TextWeights {
        queries: prose.clone(),
        keys: prose.clone(),
        query: folds.fold(tokens),
        weights: PtrEq::new(folds.sum(weights)),
        hidden: Vec::new(),
    });
    let word = text.as_ref().map(|text| prose.text(text.query.clone())).unwrap_or_default();
    let shares = query.as_ref().filter(|_| photo.is_some()).map(|query| shares(transcript, query, side_width));
    let on_patch = on_patch.reform(move |patch| with_token_indices(patch, &folds));
    html! {
        <div class={classes!("conversation", photo.is_some().then_some("with-photo"))}>
            if let Some(text) = text {
                <TextView {text} {settings} {on_patch} />
            } else {
                <div class="text-view">
                    <figure><RunningText {prose} query={0..0} extends=false on_select={Callback::noop()} /></figure>
                </div>
            }
            if let Some(photo) = photo {
                <div class="conversation-photo" part="panel photo">
                    { tile("photo", t!("answer-looks"), lit_photo(props, photo, &word)) }
                </div>
            }
            <div ref={side} class="conversation-shares" part={photo.is_some().then_some("panel photo")}>
                { shares.unwrap_or_default() }
            </div>
        </div>
    }
}
