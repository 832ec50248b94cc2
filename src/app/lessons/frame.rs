//! What every lesson shares: loading its prose, and moving between its steps.

use std::cell::Cell;
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::assets::use_shelf;
use super::example::use_example_state;
use super::prose::{Prose, use_prose};
use super::step::StepProps;
use super::{LESSONS, Lesson};
use crate::base::strings::{Language, Message, excerpt};
use crate::state::{CourseProgress, Settings, SettingsPatch, change};
use crate::ui::hooks::{
    EmitSome, PartPositions, PtrEq, Status, recall, remember, use_clicker, use_in_turn, use_size, window,
};
use crate::ui::views::controls::arrow_step;
use crate::ui::views::params::Params;
use crate::ui::views::worker_status::{RecoveryActions, use_worker};
use crate::{error, t};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub name: AttrValue,
    pub settings: Rc<Settings>,
    pub notices: Vec<Message>,
    /// It then hears only the keys pressed inside it, and never scrolls the page.
    pub is_embedded: bool,
    pub on_patch: Callback<SettingsPatch>,
    pub on_status: Callback<Status>,
}

/// −1 or 1, for a left or right arrow that no control wants.
fn step_key(event: &KeyboardEvent) -> Option<isize> {
    let is_field = |target: Element| target.matches("input, select, textarea, dialog *").unwrap_or(false);
    let is_taken = event.default_prevented() || event.shift_key() || event.target_dyn_into().is_some_and(is_field);
    arrow_step(event).map(|[across, _]| across).filter(|&across| across != 0 && !is_taken)
}

fn stepper(prose: &Prose, current: usize, go: &Callback<usize>) -> Html {
    let last = prose.steps.len() - 1;
    let dots = prose.steps.iter().enumerate().map(|(index, step)| {
        let label = t!("step-label", number = index + 1, title = &step.title);
        html! {
            <li><button aria-current={(index == current).then_some("step")} aria-label={label.clone()} title={label} onclick={go.reform(move |_| index)}>
                { index + 1 }
            </button></li>
        }
    });
    html! {
        <nav class="stepper" aria-label={t!("steps")}>
            <button class="back" aria-label={t!("step-back")} aria-disabled={(current == 0).to_string()} onclick={go.reform(move |_| current.saturating_sub(1))} />
            <ol>{ for dots }</ol>
            <button class="forward" aria-label={t!("step-forward")} aria-disabled={(current == last).to_string()} onclick={go.reform(move |_| current + 1)} />
        </nav>
    }
}

fn neighbours(entry: &Lesson) -> Html {
    let link = |by: isize, rel: &'static str| {
        entry.neighbour(by).map(|other| html! { <a {rel} href={other.route()}>{ t!(other.title) }</a> })
    };
    html! { <nav class="neighbours" aria-label={t!("course-map")}>{ link(-1, "prev") }<a class="map" href="#/learn">{ t!("course-map") }</a>{ link(1, "next") }</nav> }
}

#[component]
pub fn LessonView(Props { name, settings, notices, is_embedded, on_patch, on_status }: &Props) -> Html {
    let root = use_node_ref();
    let ruler = use_node_ref();
    let params = Params::new(settings, on_patch);
    let entry = Lesson::find(name);
    let (worker, remedies, backend_switch) = use_worker(&params);
    let width = use_size(&ruler).width;
    let loaded = use_prose(entry.map(|entry| format!("lessons/{}", entry.name)), worker.attempt);
    let shelf = use_shelf(entry, &worker);
    let prose = loaded.clone().and_then(Result::ok);
    let current = prose.as_ref().and_then(|prose| params.optional("step", |step| prose.find(step))).unwrap_or(0);
    let step = prose.as_ref().map(|prose| prose.steps[current].clone());

    let waiting = match loaded {
        _ if entry.is_none() => {
            let names = LESSONS.each_ref().map(|entry| entry.name).join(", ");
            Some(Status::Failed(error!(Input, "error-no-lesson", name = excerpt(name), names = names)))
        }
        None => Some(Status::Loading),
        Some(loaded) => loaded.err().map(Status::Failed),
    };
    use_effect_with((waiting.clone(), on_status.clone()), |(waiting, on_status)| {
        waiting.iter().for_each(|status| on_status.emit(status.clone()));
    });

    // The page still shows the step before, so this is when to measure it.
    let previous = use_memo(step.clone(), |_| {
        let figure = root.cast::<Element>().and_then(|root| root.query_selector(".exhibit").ok()?);
        Cell::new(figure.as_ref().map(PartPositions::of))
    });
    use_effect_with((current, *is_embedded), |(_, is_embedded)| {
        _ = (!is_embedded).then(|| window().scroll_to_with_x_and_y(0.0, 0.0));
    });
    let example = use_example_state();
    let go = use_callback(
        (prose.clone(), settings.clone(), on_patch.clone(), current, example.clone()),
        move |index: usize, (prose, settings, on_patch, current, example)| {
            let Some((prose, entry)) = prose.as_ref().zip(entry) else { return };
            if let Some(step) = prose.steps.get(index).filter(|_| index != *current) {
                let from = &prose.steps[*current].id;
                on_patch.emit(example.move_on(entry, settings, from, &step.id, index > *current));
            }
        },
    );
    let step_by = go.emit_some(move |by| current.checked_add_signed(by));
    use_clicker(step_by.clone());
    let step_by = use_in_turn(step_by);
    let on_key = use_callback(step_by, |event: KeyboardEvent, step_by| {
        if let Some(by) = step_key(&event) {
            event.prevent_default();
            step_by.emit(by);
        }
    });
    use_effect_with((!is_embedded).then(|| on_key.clone()), |on_key| {
        let listener = on_key.clone().map(|on_key| {
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&window(), "keydown", options, move |event| {
                on_key.emit(event.clone().unchecked_into());
            })
        });
        move || drop(listener)
    });
    // A setting means something only in its step, so a link that has one also names the step by its id.
    let on_patch = use_callback((on_patch.clone(), step.clone()), |patch: SettingsPatch, (on_patch, step)| {
        on_patch.emit(step.iter().map(|step| change("step", &step.id)).chain(patch).collect());
    });

    let visit = entry.zip(step.as_ref()).zip(prose.as_ref()).filter(|_| !is_embedded);
    use_effect_with(visit.map(|((entry, step), prose)| (entry.name, step.id.clone(), prose.steps.len())), |visit| {
        if let Some((lesson, step, steps)) = visit {
            let mut progress = CourseProgress::read(recall(CourseProgress::NAME));
            progress.visit(lesson, step, *steps);
            remember(CourseProgress::NAME, &progress.write());
        }
    });

    let step_id = step.as_ref().map(|step| step.id.clone());
    let figure = step.zip(entry).filter(|_| width > 0.0).map(|(step, entry)| {
        let notices = [notices.clone(), params.problems()].concat();
        let previous = PtrEq::from(previous);
        let settings = settings.clone();
        let remedies = remedies.clone();
        let on_status = on_status.clone();
        (entry.figure)(StepProps {
            lesson: entry.name,
            step,
            settings,
            on_patch,
            worker,
            width,
            shelf,
            example,
            remedies,
            notices,
            is_embedded: *is_embedded,
            previous,
            on_status,
        })
    });
    let next = prose.as_ref().and_then(|prose| prose.steps.get(current + 1));
    html! {
        <div ref={root} class="lesson" data-step-id={step_id} tabindex={is_embedded.then_some("-1")} onkeydown={is_embedded.then_some(on_key)}>
            if let Some(prose) = &prose {
                <header><h1>{ &prose.title }</h1>{ stepper(prose, current, &go) }{ backend_switch }</header>
            }
            { RecoveryActions { notice: None, ..remedies }.banner(&waiting.unwrap_or_default(), Html::default()) }
            <div class="spread">
                <div ref={ruler} class="ruler" />
                { figure.unwrap_or_default() }
                if let Some(next) = next {
                    <button class="onward" onclick={go.reform(move |_| current + 1)}><small>{ t!("step-next") }</small>{ &next.title }</button>
                } else if let Some(next) = entry.filter(|_| prose.is_some() && !is_embedded).and_then(|entry| entry.neighbour(1)) {
                    <a class="button onward" href={next.route()}><small>{ t!("lesson-next") }</small>{ t!(next.title) }</a>
                }
            </div>
            { entry.filter(|_| prose.is_some() && !is_embedded).map(neighbours).unwrap_or_default() }
            if prose.is_some() && Language::current() != Language::English { <p class="note translated">{ t!("translation-note") }</p> }
        </div>
    }
}
