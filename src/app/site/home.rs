//! The first page: a live figure, and the ways in.

use std::rc::Rc;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::app::explorer::catalogue::{CATALOGUE, CatalogueEntry};
use crate::app::explorer::pin::use_moving_pin;
use crate::app::explorer::session::use_session;
use crate::state::{ExplorerAction, ExplorerState, Link, View};
use crate::ui::attention_panel::toolbar::view_switch;
use crate::ui::attention_panel::{AttentionPanel, use_attention_panel};
use crate::ui::figure_bar::Shell;
use crate::ui::hooks::Status;
use crate::{rich, t};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub on_status: Callback<Status>,
}

fn link_to(state: ExplorerState) -> String {
    Link::to_explorer(state).fragment()
}

#[component]
fn LiveFigure(Props { on_status }: &Props) -> Html {
    let state = use_reducer(ExplorerState::opening);
    let dispatch = use_callback(state.dispatcher(), |action, dispatcher| dispatcher.dispatch(action));
    let session = use_session(&state, None, 0);
    use_moving_pin(&state, &session, &dispatch);
    let panel = use_attention_panel(&state, session.shown.map(|run| run.attentions(&state)), &dispatch);
    use_effect_with((session.status.clone(), on_status.clone()), |(status, on_status)| on_status.emit(status.clone()));

    let oninput = dispatch
        .reform(|event: InputEvent| ExplorerAction::Text(event.target_unchecked_into::<HtmlInputElement>().value()));
    let onwards = html! { <a href={link_to((*state).clone())}>{ t!("home-figure-link") }</a> };
    let recorded = panel.as_ref().map(AttentionPanel::about);
    html! {
        <div class="panel showcase"><Shell link={Link::to_explorer((*state).clone())}>
        <section class={classes!("live-figure", (!session.is_current).then_some("stale"))} data-about={recorded}>
            <input aria-label={t!("text-label")} placeholder={t!("text-label")} dir="auto" spellcheck="false" value={state.text.clone()} {oninput} />
            { view_switch(state.view.unwrap_or(View::Heatmap), &[View::Heatmap, View::Arcs, View::Graph], &dispatch) }
            if let Status::Failed(error) = &session.status {
                <p class="placeholder" role="alert">{ error.to_string() }</p>
            } else {
                { panel.map(|panel| panel.stage(t!("placeholder-model"))).unwrap_or_else(|| html! { <p class="placeholder">{ t!("placeholder-model") }</p> }) }
            }
            <p class="note">{ rich!("home-figure-note", link = onwards) }</p>
        </section>
        </Shell></div>
    }
}

impl Reducible for ExplorerState {
    type Action = ExplorerAction;

    fn reduce(mut self: Rc<Self>, action: ExplorerAction) -> Rc<Self> {
        Rc::make_mut(&mut self).apply(action);
        self
    }
}

#[component]
pub fn Home(Props { on_status }: &Props) -> Html {
    let open = |entry: &CatalogueEntry| {
        let mut state = ExplorerState::default();
        entry.actions(&state).into_iter().for_each(|action| state.apply(action));
        link_to(state)
    };
    let point = |title: String, text: String| html! { <li><strong>{ title }</strong>{ " " }{ text }</li> };
    html! {
        <div class="home">
            <div class="hero">
                <div class="pitch">
                    <h1>{ t!("home-title") }</h1>
                    <p class="lead">{ t!("home-lead") }</p>
                    <p class="actions">
                        <a class="button primary" href="#/explore">{ t!("home-explore") }</a>
                        <a class="button" href={CatalogueEntry::find("google-bert/bert-base-uncased").map(open)}>{ t!("home-bert") }</a>
                    </p>
                </div>
                <LiveFigure {on_status} />
                <ul class="points">
                    { point(t!("home-read-title"), t!("home-read")) }
                    { point(t!("home-open-title"), t!("home-open")) }
                    { point(t!("home-device-title"), t!("home-device")) }
                </ul>
            </div>
            <h2>{ t!("course-title") }</h2>
            <p class="note">{ t!("course-lead") }</p>
            { super::learn::course() }
            <h2>{ t!("home-models") }</h2>
            <p class="note">{ t!("home-models-note") }</p>
            <div class="cards">{ for CATALOGUE.iter().map(|entry| html! { <a class="card" href={open(entry)}>{ entry.card() }</a> }) }</div>
        </div>
    }
}
