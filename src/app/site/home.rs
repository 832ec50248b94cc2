//! The home page: a live figure, and links to the lessons and the models.

use std::rc::Rc;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::learn::course_cards;
use crate::app::explorer::catalogue::{CATALOGUE, CatalogueEntry};
use crate::app::explorer::pin::use_moving_pin;
use crate::app::explorer::session::use_session;
use crate::state::{ExplorerAction, ExplorerState, Link, View};
use crate::ui::attention_panel::toolbar::view_switch;
use crate::ui::attention_panel::{AttentionPanel, use_attention_panel};
use crate::ui::figure_bar::FigureShell;
use crate::ui::hooks::Status;
use crate::{rich, t};

const VIEWS: [View; 3] = [View::Heatmap, View::Arcs, View::Graph];
const BERT_MODEL: &str = "google-bert/bert-base-uncased";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub on_status: Callback<Status>,
}

impl Reducible for ExplorerState {
    type Action = ExplorerAction;

    fn reduce(mut self: Rc<Self>, action: ExplorerAction) -> Rc<Self> {
        Rc::make_mut(&mut self).apply(action);
        self
    }
}

fn figure_or_placeholder(panel: Option<&AttentionPanel>) -> Html {
    match panel {
        Some(panel) => panel.main_figure(t!("placeholder-model")),
        None => html! { <p class="placeholder">{ t!("placeholder-model") }</p> },
    }
}

/// A small explorer on the built-in model. It keeps its own state, which is not in the address bar.
#[component]
fn LiveFigure(Props { on_status }: &Props) -> Html {
    let state = use_reducer(ExplorerState::opening);
    let dispatch = use_callback(state.dispatcher(), |action, dispatcher| dispatcher.dispatch(action));
    let session = use_session(&state, None, 0);
    use_moving_pin(&state, &session, &dispatch);
    let panel = use_attention_panel(&state, session.shown_run.map(|run| run.attention_maps(&state)), &dispatch);
    use_effect_with((session.status.clone(), on_status.clone()), |(status, on_status)| on_status.emit(status.clone()));

    let oninput = dispatch.reform(|event: InputEvent| {
        let input: HtmlInputElement = event.target_unchecked_into();
        ExplorerAction::Text(input.value())
    });
    let link = Link::to_explorer((*state).clone());
    let explorer_link = html! { <a href={link.fragment()}>{ t!("home-figure-link") }</a> };
    let class = classes!("live-figure", (!session.is_current).then_some("stale"));
    html! {
        <div class="panel showcase">
            <FigureShell {link}>
                <section {class} data-about={panel.as_ref().map(AttentionPanel::about)}>
                    <input
                        aria-label={t!("text-label")}
                        placeholder={t!("text-label")}
                        dir="auto"
                        spellcheck="false"
                        value={state.text.clone()}
                        {oninput}
                    />
                    { view_switch(state.view.unwrap_or(View::Heatmap), &VIEWS, &dispatch) }
                    if let Status::Failed(error) = &session.status {
                        <p class="placeholder" role="alert">{ error.to_string() }</p>
                    } else {
                        { figure_or_placeholder(panel.as_ref()) }
                    }
                    <p class="note">{ rich!("home-figure-note", link = explorer_link) }</p>
                </section>
            </FigureShell>
        </div>
    }
}

/// The address that opens a model of the catalogue in the explorer.
fn model_address(entry: &CatalogueEntry) -> String {
    let mut state = ExplorerState::default();
    for action in entry.pick_actions(&state) {
        state.apply(action);
    }
    Link::to_explorer(state).fragment()
}

fn model_card(entry: &CatalogueEntry) -> Html {
    html! { <a class="card" href={model_address(entry)}>{ entry.card() }</a> }
}

fn feature(title: String, text: String) -> Html {
    html! { <li><strong>{ title }</strong>{ " " }{ text }</li> }
}

#[component]
pub fn HomePage(Props { on_status }: &Props) -> Html {
    let bert_address = CatalogueEntry::find(BERT_MODEL).map(model_address);
    html! {
        <div class="home">
            <div class="hero">
                <div class="pitch">
                    <h1>{ t!("home-title") }</h1>
                    <p class="lead">{ t!("home-lead") }</p>
                    <p class="actions">
                        <a class="button primary" href="#/explore">{ t!("home-explore") }</a>
                        <a class="button" href={bert_address}>{ t!("home-bert") }</a>
                    </p>
                </div>
                <LiveFigure {on_status} />
                <ul class="points">
                    { feature(t!("home-read-title"), t!("home-read")) }
                    { feature(t!("home-open-title"), t!("home-open")) }
                    { feature(t!("home-device-title"), t!("home-device")) }
                </ul>
            </div>
            <h2>{ t!("course-title") }</h2>
            <p class="note">{ t!("course-lead") }</p>
            { course_cards() }
            <h2>{ t!("home-models") }</h2>
            <p class="note">{ t!("home-models-note") }</p>
            <div class="cards">{ for CATALOGUE.iter().map(model_card) }</div>
        </div>
    }
}
