//! The page `#/learn`: the list of lessons with the reader's progress, and the glossary.

use yew::prelude::*;

use super::navigation::{MODEL_TOUR, TRAINED_GRAPH, TRAINING, WORKSHEET};
use super::walkthrough_playlist::walkthrough_playlist;
use crate::app::lessons::prose::{Reader, use_prose};
use crate::app::lessons::{CHAPTERS, LESSONS, Lesson};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::state::{CourseProgress, Link, Page, Settings, change};
use crate::t;
use crate::ui::hooks::{Status, load_preference, store_preference};
use crate::ui::views::cells::Cells;

fn stored_progress() -> CourseProgress {
    CourseProgress::from_json(load_preference(CourseProgress::STORAGE_KEY))
}

/// A card that links to a page. Its icon is a 7 × 7 heatmap, and `is_filled` says which of its cells are dark.
fn card(href: String, heading: Html, summary: String, is_filled: fn(usize, usize) -> bool, footer: Html) -> Html {
    let pattern = MaskedMatrix::from_fn(7, 7, |row, column| Some(is_filled(row, column).into()));
    let icon = Cells::weights_up_to(pattern, 1.4, 8.0);
    html! {
        <li>
            <a class="card" {href}>
                { Html::from(icon) }
                <strong>{ heading }</strong>
                <span class="about">{ summary }</span>
                { footer }
            </a>
        </li>
    }
}

fn progress_bar(seen: usize, steps: usize) -> Html {
    let label = if seen == steps { t!("progress-done") } else { t!("progress-steps", seen = seen, steps = steps) };
    html! {
        <span class="seen">
            <progress aria-hidden="true" max={steps.to_string()} value={seen.to_string()} />
            { label }
        </span>
    }
}

fn lesson_card(index: usize, progress: &CourseProgress) -> Html {
    let lesson = &LESSONS[index];
    let visits = progress.lessons.get(lesson.name);
    // The lesson may have gained steps since the reader's progress was stored.
    let steps = lesson.step_count();
    let progress_bar = visits.map(|visits| progress_bar(visits.seen.len().min(steps), steps));
    let heading = html! {
        <>
            if index < CHAPTERS {
                <span class="number">{ index + 1 }</span>
            }
            { t!(lesson.title) }
        </>
    };
    card(lesson.route(), heading, t!(lesson.about), lesson.emblem, progress_bar.unwrap_or_default())
}

/// The cards of the pages that are not lessons.
fn page_cards() -> Html {
    // The icons are lanes that meet in the middle, a table of numbers, an induction head's stripes, and the adjacency
    // matrix of two communities.
    let is_lane = |row: usize, column: usize| row % 2 == 1 || (column == 3 && (1..6).contains(&row));
    let is_number = |row: usize, column: usize| row % 2 == 1 && column % 2 == 1;
    let is_stripe = |row: usize, column: usize| row > column && (row - column) % 3 == 2;
    let is_edge = |row: usize, column: usize| (row < 4) == (column < 4) || row + column == 7;
    let cards = [
        card(MODEL_TOUR.into(), t!("model-title").into(), t!("home-tour-about"), is_lane, Html::default()),
        card(WORKSHEET.into(), t!("worksheet-title").into(), t!("course-worksheet"), is_number, Html::default()),
        card(TRAINING.into(), t!("train-title").into(), t!("train-card"), is_stripe, Html::default()),
        card(TRAINED_GRAPH.into(), t!("graph-card").into(), t!("about-graph"), is_edge, Html::default()),
    ];
    cards.into_iter().collect()
}

/// The cards of the course's numbered chapters, and then those of the other lessons and pages.
fn course_cards() -> Html {
    let progress = stored_progress();
    let lesson_card = |index| lesson_card(index, &progress);
    html! {
        <>
            <ol class="cards lessons chapters">{ for (0..CHAPTERS).map(lesson_card) }</ol>
            <h2>{ t!("learn-title") }</h2>
            <p class="note">{ t!("learn-lead") }{ " " }<a href={walkthrough_playlist()}>{ t!("lecture-link") }</a></p>
            <ul class="cards lessons">{ for (CHAPTERS..LESSONS.len()).map(lesson_card) }</ul>
            <h2>{ t!("course-practice") }</h2>
            <p class="note">{ t!("course-practice-lead") }</p>
            <ul class="cards lessons">{ page_cards() }</ul>
        </>
    }
}

/// The button that returns to the step that the reader saw last, if there is one.
fn continue_button() -> Option<Html> {
    let [name, step] = stored_progress().latest?;
    let lesson = Lesson::find(&name)?;
    let mut settings = Settings::default();
    settings.apply(vec![change("step", step)]);
    let href = Link::to_page(Page::Lesson(name), settings.into()).fragment();
    Some(html! { <a class="button primary" {href}>{ t!("progress-continue", lesson = t!(lesson.title)) }</a> })
}

fn glossary_entry(term: &str, definition: Html) -> Html {
    html! {
        <div>
            <dt>{ term }</dt>
            <dd>{ definition }</dd>
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub on_status: Callback<Status>,
}

#[component]
pub fn CoursePage(Props { on_status }: &Props) -> Html {
    let glossary = use_prose(Some("glossary".into()), 0);
    let redraw = use_force_update();
    let status = match &glossary {
        None => Status::Loading,
        Some(Ok(_)) => Status::Ready,
        Some(Err(error)) => Status::Failed(error.clone()),
    };
    use_effect_with((status, on_status.clone()), |(status, on_status)| on_status.emit(status.clone()));

    let clear_progress = move |_| {
        store_preference(CourseProgress::STORAGE_KEY, &CourseProgress::default().to_json());
        redraw.force_update();
    };
    let glossary = match glossary {
        Some(Ok(glossary)) => {
            // The glossary is written like a lesson, with one step for each term.
            let renderer = Reader { values: Vec::new(), is_embedded: false };
            let entries = glossary.steps.iter().map(|term| glossary_entry(&term.title, renderer.one(&term.lead)));
            html! {
                <>
                    <h2>{ &glossary.title }</h2>
                    <dl class="glossary prose">{ for entries }</dl>
                </>
            }
        }
        Some(Err(error)) => html! { <p class="note" role="alert">{ error.to_string() }</p> },
        None => Html::default(),
    };
    html! {
        <div class="home">
            <h1>{ t!("course-title") }</h1>
            <p class="lead">{ t!("course-lead") }</p>
            <p class="actions course">
                if let Some(continue_button) = continue_button() {
                    { continue_button }
                    <button onclick={clear_progress}>{ t!("progress-forget") }</button>
                } else {
                    <a class="button primary" href={LESSONS[0].route()}>{ t!("progress-begin") }</a>
                }
                <a class="button" href={MODEL_TOUR}>{ t!("home-tour") }</a>
            </p>
            { course_cards() }
            { glossary }
        </div>
    }
}
