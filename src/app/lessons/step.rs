//! One step: its prose, beside a figure that supplies the prose's numbers.

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::Lesson;
use super::assets::LessonAssets;
use super::example::{Example, ExampleState, Reason, Sources};
use super::prose::{Reader, Step};
use super::question::Question;
use crate::base::strings::Message;
use crate::state::{Settings, SettingsPatch};
use crate::t;
use crate::ui::hooks::{PartPositions, PtrEq, Status, WorkerContext, select_all};
use crate::ui::views::params::Params;
use crate::ui::views::worker_status::{RecoveryActions, notices};

/// Below this, a figure stacks its parts.
const NARROW: f32 = 520.0;
/// An export does not record a setting that is longer, such as a photo.
const LONGEST_RECORDED: usize = 200;

/// What a lesson's figure is given.
#[derive(Clone, PartialEq, Properties)]
pub struct StepProps {
    pub(super) lesson: &'static str,
    pub step: Rc<Step>,
    pub settings: Rc<Settings>,
    pub on_patch: Callback<SettingsPatch>,
    pub worker: WorkerContext,
    /// Inside the figure's panel, in pixels.
    pub width: f32,
    pub(super) shelf: LessonAssets,
    pub(super) example: ExampleState,
    pub(super) remedies: RecoveryActions,
    pub(super) notices: Vec<Message>,
    pub(super) is_embedded: bool,
    /// Of the step before, until this one's figure has grown out of it.
    pub(super) previous: PtrEq<Cell<Option<PartPositions>>>,
    pub(super) on_status: Callback<Status>,
}

/// What is drawn from a finding.
#[derive(Clone, Default, PartialEq)]
pub struct Shown {
    pub figure: Html,
    /// For the prose's `` `=name` ``.
    pub values: Vec<(&'static str, Html)>,
    /// For an export to record, if the settings do not say it.
    pub source: Option<String>,
    /// The id of the question's choice that this finding bears out.
    pub outcome: Option<&'static str>,
}

impl Shown {
    pub fn new(parts: impl IntoIterator<Item = Html>) -> Self {
        Self { figure: parts.into_iter().collect(), ..Self::default() }
    }

    pub fn value(mut self, name: &'static str, value: impl Into<Html>) -> Self {
        self.values.push((name, value.into()));
        self
    }
}

impl StepProps {
    pub fn id(&self) -> &str {
        &self.step.id
    }

    pub fn is_narrow(&self) -> bool {
        self.width < NARROW
    }

    pub fn params(&self) -> Params {
        Params::new(&self.settings, &self.on_patch)
    }

    /// The controls stay while there is nothing to show, so that the reader can mend a bad input.
    pub fn show(&self, params: &Params, status: Status, controls: Html, shown: Option<Shown>) -> Html {
        let problems = params.problems();
        html! { <StepView given={self.clone()} {problems} read={params.read()} {status} {controls} {shown} /> }
    }
}

#[derive(PartialEq, Properties)]
struct ViewProps {
    given: StepProps,
    problems: Vec<Message>,
    /// The settings that the figure reads.
    read: Vec<String>,
    status: Status,
    controls: Html,
    shown: Option<Shown>,
}

/// Lights the parts of the figure that the term under `event` names.
fn light(figure: &NodeRef, event: Option<&Event>) -> Option<()> {
    let target = event.and_then(Event::target).and_then(|target| target.dyn_into::<Element>().ok());
    let term = target.and_then(|target| target.closest("[data-term]").ok()??.get_attribute("data-term"));
    for part in select_all(&figure.cast()?, "[data-part]") {
        let is_named = part.get_attribute("data-part")?.split(' ').any(|name| Some(name) == term.as_deref());
        _ = part.toggle_attribute_with_force("data-lit", is_named);
    }
    Some(())
}

/// Escape closes a term's definition.
fn dismiss(event: KeyboardEvent) {
    let term = event.target_dyn_into::<HtmlElement>().filter(|target| target.class_name() == "gloss");
    _ = term.filter(|_| event.key() == "Escape").map(|term| term.blur());
}

/// Also gives the status to show. A step that fails on what it was handed is still loading, since it falls back.
#[hook]
fn use_example(given: &StepProps, read: &[String], status: &Status) -> (Example, Status) {
    let opening = use_memo(given.step.clone(), |_| given.settings.clone());
    let entry = Lesson::find(given.lesson).expect("a step belongs to a lesson");
    let sources = Sources { entry, step: given.id(), settings: &given.settings, opening: &opening, read };
    let example = Example::new(&sources, &given.example, &given.on_patch);
    let unsuited = match status {
        Status::Failed(error) if example.falls_back_on(error) => Some(error.clone()),
        _ => None,
    };

    let own = example.clone();
    let has_result = *status != Status::Loading;
    use_effect_with((given.step.clone(), has_result, unsuited.clone()), move |(_, has_result, unsuited)| {
        if let Some(error) = unsuited {
            own.restore(Reason::Unsuited(error.clone()), &SettingsPatch::new());
        } else if *has_result {
            own.end_trial();
        }
    });
    (example, if unsuited.is_some() { Status::Loading } else { status.clone() })
}

#[component]
fn StepView(ViewProps { given, problems, read, status, controls, shown }: &ViewProps) -> Html {
    let figure = use_node_ref();
    let step = &given.step;
    let (example, status) = &use_example(given, read, status);
    use_effect_with((status.clone(), given.on_status.clone(), step.clone()), |(status, on_status, _)| {
        on_status.emit(status.clone());
    });
    let node = figure.clone();
    let previous = given.previous.clone();
    use_effect_with((step.clone(), shown.is_some()), move |&(_, is_drawn)| {
        if let Some((figure, before)) =
            node.cast().filter(|_| is_drawn).and_then(|figure| Some((figure, previous.take()?)))
        {
            before.turn_into(&figure);
        }
    });

    let Shown { figure: drawing, values, source, outcome } = shown.clone().unwrap_or_default();
    let settings = given
        .settings
        .iter()
        .filter(|(name, value)| !["name", "step"].contains(name) && value.len() <= LONGEST_RECORDED);
    let facts = settings.map(|(name, value)| format!("{name}={value}")).chain(source);
    let about =
        facts.fold(t!("about-step", lesson = given.lesson, step = &step.id), |about, fact| format!("{about}, {fact}"));
    let reader = Reader { values, is_embedded: given.is_embedded };
    let words = |class: &'static str, content: Html| {
        let [over, out, focus, blur] = [(); 4].map(|()| figure.clone());
        html! {
            <div key={format!("{class} {}", step.id)} class={classes!("prose", class)}
                onpointerover={move |event: PointerEvent| _ = light(&over, Some(&event))} onpointerleave={move |_| _ = light(&out, None)}
                onfocusin={move |event: FocusEvent| _ = light(&focus, Some(&event))} onfocusout={move |_| _ = light(&blur, None)} onkeydown={dismiss}>
                { content }
            </div>
        }
    };
    let body = html! {
        <>
            { reader.all(&step.body) }
            <Question {step} reader={reader.clone()} example={example.clone()}
                outcome={outcome.filter(|_| *status == Status::Ready)} />
            { reader.all(&step.sources) }
        </>
    };
    html! {
        <>
            { words("opening", html! { <><h2>{ &step.title }</h2>{ reader.one(&step.lead) }</> }) }
            <figure key="figure" ref={&figure} class="panel exhibit" data-about={about} aria-busy={(*status == Status::Loading).to_string()}>
                <div class="banners">
                    { notices(given.notices.iter().chain(problems)) }
                    { example.notice() }
                    { given.remedies.banner(status, Html::default()) }
                </div>
                { controls.clone() }
                if shown.is_some() {
                    { drawing }
                } else if *status == Status::Loading {
                    <p class="placeholder">{ t!("placeholder-computing") }</p>
                }
                { example.controls() }
            </figure>
            { words("rest", body) }
        </>
    }
}
