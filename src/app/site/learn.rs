//! The course's map, with the reader's progress, and its glossary.

use yew::prelude::*;

use crate::app::lessons::prose::{Reader, use_prose};
use crate::app::lessons::{CHAPTERS, LESSONS, Lesson};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::state::{CourseProgress, Link, Page, Settings, change};
use crate::t;
use crate::ui::hooks::{Status, recall, remember};
use crate::ui::views::cells::Cells;

fn card(href: String, heading: Html, about: String, emblem: fn(usize, usize) -> bool, more: Html) -> Html {
    let emblem =
        Cells::weights_up_to(MaskedMatrix::from_fn(7, 7, |row, column| Some(emblem(row, column).into())), 1.4, 8.0);
    html! { <li><a class="card" {href}>{ Html::from(emblem) }<strong>{ heading }</strong><span class="about">{ about }</span>{ more }</a></li> }
}

/// The chapters, and then the walkthroughs.
pub fn course() -> Html {
    let progress = CourseProgress::read(recall(CourseProgress::NAME));
    let lesson = |(index, entry): (usize, &Lesson)| {
        let seen = progress.lessons.get(entry.name).map(|visits| {
            let seen = visits.seen.len().min(visits.steps);
            let steps = visits.steps;
            let words = if seen == steps { t!("progress-done") } else { t!("progress-steps", seen = seen, steps = steps) };
            html! { <span class="seen"><progress aria-hidden="true" max={steps.to_string()} value={seen.to_string()} />{ words }</span> }
        });
        let heading =
            html! { <>if index < CHAPTERS { <span class="number">{ index + 1 }</span> }{ t!(entry.title) }</> };
        card(entry.route(), heading, t!(entry.about), entry.emblem, seen.unwrap_or_default())
    };
    let graph = card(
        "#/graph".into(),
        t!("graph-card").into(),
        t!("about-graph"),
        |row, column| (row < 4) == (column < 4) || row + column == 7,
        Html::default(),
    );
    html! {
        <>
            <ol class="cards lessons chapters">{ for LESSONS.iter().enumerate().take(CHAPTERS).map(lesson) }</ol>
            <h2>{ t!("learn-title") }</h2>
            <p class="note">{ t!("learn-lead") }</p>
            <ul class="cards lessons">{ for LESSONS.iter().enumerate().skip(CHAPTERS).map(lesson) }{ graph }</ul>
        </>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub on_status: Callback<Status>,
}

#[component]
pub fn Learn(Props { on_status }: &Props) -> Html {
    let glossary = use_prose(Some("glossary".into()), 0);
    let redraw = use_force_update();
    let status =
        glossary.clone().map_or(Status::Loading, |loaded| loaded.map_or_else(Status::Failed, |_| Status::Ready));
    use_effect_with((status, on_status.clone()), |(status, on_status)| on_status.emit(status.clone()));

    let latest = CourseProgress::read(recall(CourseProgress::NAME)).latest.and_then(|[lesson, step]| {
        let entry = Lesson::find(&lesson)?;
        let mut settings = Settings::default();
        settings.apply(vec![change("step", step)]);
        Some((Link::to_page(Page::Lesson(lesson), settings.into()).fragment(), t!(entry.title)))
    });
    let forget = move |_| {
        remember(CourseProgress::NAME, &CourseProgress::default().write());
        redraw.force_update();
    };
    let reader = Reader { values: Vec::new(), is_embedded: false };
    html! {
        <div class="home">
            <h1>{ t!("course-title") }</h1>
            <p class="lead">{ t!("course-lead") }</p>
            <p class="actions course">
                if let Some((href, title)) = latest {
                    <a class="button primary" {href}>{ t!("progress-continue", lesson = title) }</a>
                    <button onclick={forget}>{ t!("progress-forget") }</button>
                } else {
                    <a class="button primary" href={LESSONS[0].route()}>{ t!("progress-begin") }</a>
                }
            </p>
            { course() }
            { match glossary {
                Some(Ok(glossary)) => html! {
                    <>
                        <h2>{ &glossary.title }</h2>
                        <dl class="glossary prose">{ for glossary.steps.iter().map(|term| html! { <div><dt>{ &term.title }</dt><dd>{ reader.one(&term.lead) }</dd></div> }) }</dl>
                    </>
                },
                Some(Err(error)) => html! { <p class="note" role="alert">{ error.to_string() }</p> },
                None => Html::default(),
            } }
        </div>
    }
}
