//! The home page: one head at work on a sentence, a way in for each kind of reader, and the three equivalences.

mod equivalences;
mod example;
mod figure;
mod head_choice;
mod live;
mod mixing;
mod model_layers;
mod word_head;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use self::equivalences::{equivalence_cards, use_equivalences};
use self::example::use_example;
use self::figure::{HeadFigure, head_figure};
use self::live::use_live_head;
use super::navigation::{ANALYSIS, CHAT, EXPLORER, FIRST_LESSON, MODEL_TOUR, WORKSHEET};
use crate::state::Link;
use crate::ui::hooks::{Status, load_preference, store_preference, use_latest, window};
use crate::ui::views::controls::checkbox;
use crate::{rich, t};

/// The key of the reader's sentence in `sessionStorage`, so that it outlasts another page and a change of language.
const SENTENCE_KEY: &str = "attention-atlas-sentence";
/// The preference that keeps the home page away from the hub.
const NO_HUB_PREFERENCE: &str = "home-no-hub";

fn session_storage() -> Option<web_sys::Storage> {
    window().session_storage().ok().flatten()
}

fn stored_sentence() -> String {
    session_storage().and_then(|storage| storage.get_item(SENTENCE_KEY).ok()?).unwrap_or_default()
}

fn way_in(href: &str, reader: String, action: String, about: String) -> Html {
    html! {
        <li>
            <a class="way" href={href.to_owned()}>
                <span class="reader">{ reader }</span>
                <strong>{ action }</strong>
                <span class="note">{ about }</span>
            </a>
        </li>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub on_status: Callback<Status>,
    /// Receives the address that opens the reader's sentence in the explorer, or `None` while there is no sentence.
    pub on_explorer_address: Callback<Option<String>>,
}

#[component]
pub fn HomePage(Props { on_status, on_explorer_address }: &Props) -> Html {
    let text = use_state(stored_sentence);
    let avoids_hub = use_state(|| load_preference(NO_HUB_PREFERENCE).is_some_and(|value| value == "true"));
    let picked_query = use_state(|| None::<usize>);
    let on_text = {
        let set_text = text.setter();
        let set_query = picked_query.setter();
        Callback::from(move |text: String| {
            _ = session_storage().map(|storage| storage.set_item(SENTENCE_KEY, &text));
            set_text.set(text);
            set_query.set(None);
        })
    };
    let on_avoid_hub = {
        let avoids_hub = avoids_hub.setter();
        Callback::from(move |avoids: bool| {
            store_preference(NO_HUB_PREFERENCE, &avoids.to_string());
            avoids_hub.set(avoids);
        })
    };

    let example = use_example();
    let live = use_live_head(&text, *avoids_hub);
    let (equivalences, equivalences_status) = use_equivalences();
    let has_sentence = !text.trim().is_empty();
    let (head, is_stale) = use_latest(if has_sentence { live.head.clone() } else { example.head.clone() });
    let figure_status = if has_sentence { live.status.clone() } else { example.status.clone() };
    let query = head.as_ref().map_or(0, |head| picked_query.unwrap_or(head.query).min(head.words.len() - 1));

    let own_link = has_sentence.then(|| Link::to_explorer(live.explorer_state(query)));
    let own_address = own_link.as_ref().map(Link::fragment);
    let explorer_address = own_address.clone().unwrap_or_else(|| EXPLORER.to_owned());
    use_effect_with((own_address, on_explorer_address.clone()), |(address, report)| report.emit(address.clone()));
    let status = figure_status.clone().and(equivalences_status);
    use_effect_with((status, on_status.clone()), |(status, on_status)| on_status.emit(status.clone()));

    let (heading, explanation) = if has_sentence {
        let heading = html! {
            <>
                <a class="button primary" href={explorer_address.clone()}>{ t!("home-all-heads") }</a>
                <button onclick={on_text.reform(|_| String::new())}>{ t!("home-back") }</button>
            </>
        };
        (heading, live.explanation())
    } else {
        (example.sentence(), example.explanation())
    };
    let remark = if has_sentence { Html::default() } else { example.contrast(query) };
    let link = own_link.unwrap_or_else(|| example.link(query));
    let on_query = Callback::from(move |query| picked_query.set(Some(query)));
    let figure =
        HeadFigure { head, is_stale, status: figure_status, query, on_query, link, heading, remark, explanation };
    let oninput = on_text.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
    let link_to = |href: &'static str, text: String| html! { <a {href}>{ text }</a> };
    let course = link_to("#/learn", t!("home-course-link"));
    let other_ways = rich!(
        "home-other-ways",
        lesson = link_to(FIRST_LESSON, t!("home-first-lesson")),
        chat = link_to(CHAT, t!("home-chat")),
        analysis = link_to(ANALYSIS, t!("home-analysis"))
    );
    html! {
        <div class="home front">
            <div class="hero">
                <div class="pitch">
                    <h1>{ t!("home-title") }</h1>
                    <p class="lead">{ t!("home-lead") }</p>
                    <input class="own-sentence" aria-label={t!("home-type")} placeholder={t!("home-type")}
                        aria-describedby="hub-disclosure" dir="auto" spellcheck="false" value={(*text).clone()}
                        {oninput} />
                    <p class="note" id="hub-disclosure">{ t!("home-disclosure") }</p>
                    { checkbox(t!("home-no-hub"), String::new(), *avoids_hub, on_avoid_hub) }
                </div>
                { head_figure(figure) }
                <ul class="ways">
                    { way_in(MODEL_TOUR, t!("home-student"), t!("home-tour"), t!("home-tour-about")) }
                    { way_in(WORKSHEET, t!("home-teacher"), t!("home-worksheet"), t!("home-worksheet-about")) }
                    { way_in(&explorer_address, t!("home-researcher"), t!("home-explore"), t!("home-explore-about")) }
                </ul>
            </div>
            <p class="note other-ways">{ other_ways }</p>
            <h2>{ t!("learn-title") }</h2>
            <p class="note">{ t!("learn-lead") }</p>
            { equivalence_cards(equivalences.as_deref()) }
            <p class="note">{ rich!("home-course", link = course) }</p>
        </div>
    }
}
