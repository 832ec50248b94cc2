//! The way back to a step's own example, and from there to the reader's changes.
//!
//! Some settings last from step to step, but each step's text and question are written for its example. So the
//! reader's changes can be set aside: by a button, by a question, or because the step cannot draw them.

use std::rc::Rc;

use yew::prelude::*;

use super::Lesson;
use crate::base::error::{Code, Error};
use crate::state::{Settings, SettingsPatch, change, reset};
use crate::t;

/// These say where and how a lesson runs, and are no part of any example.
const ENVIRONMENT: [&str; 6] = ["name", "step", "backend", "hub", "autoload", "read-rows"];
/// What the reader made. It has no effect until `image` or `mask` chooses it, so a reset leaves it there to choose.
const CREATIONS: [&str; 3] = ["photo", "drawing", "drawn"];
/// These choose what to look at, and no step's text depends on them.
const POINTERS: [&str; 2] = ["pixel", "node"];

#[derive(Clone, PartialEq)]
pub enum Reason {
    Reset,
    Question,
    /// The step failed on what it was handed by the step before.
    Unsuited(Error),
}

#[derive(PartialEq)]
struct SetAside {
    step: String,
    changes: SettingsPatch,
    reason: Reason,
}

/// It belongs to the lesson, since a step's figure goes when the step does.
#[derive(Clone, PartialEq)]
pub struct ExampleState {
    set_aside: UseStateHandle<Option<Rc<SetAside>>>,
    /// The step that the reader has just gone on to, until its figure is drawn or fails.
    on_trial: UseStateHandle<Option<String>>,
}

#[hook]
pub fn use_example_state() -> ExampleState {
    ExampleState { set_aside: use_state(|| None), on_trial: use_state_eq(|| None) }
}

impl ExampleState {
    fn set_aside_in(&self, step: &str) -> Option<Rc<SetAside>> {
        (*self.set_aside).clone().filter(|set_aside| set_aside.step == step)
    }

    pub fn is_on_trial(&self, step: &str) -> bool {
        self.on_trial.as_deref() == Some(step)
    }

    /// The patch that goes from one step to another. It brings back the lasting changes that the reader did not put
    /// away themselves, unless they have made others since.
    pub fn move_on(
        &self,
        entry: &Lesson,
        settings: &Settings,
        from: &str,
        to: &str,
        is_forward: bool,
    ) -> SettingsPatch {
        let borrowed = self.set_aside_in(from).filter(|set_aside| set_aside.reason != Reason::Reset);
        let returned = borrowed.iter().flat_map(|set_aside| &set_aside.changes).filter(|(name, value)| {
            settings.get(name).is_none() && value.as_ref().is_some_and(|value| entry.carries(name, value))
        });
        let dropped = settings.iter().filter(|(name, value)| !entry.carries(name, value));
        let patch = dropped.map(|(name, _)| reset(name)).chain(returned.cloned()).chain([change("step", to)]).collect();
        self.set_aside.set(None);
        // Going back shows a mistake where it was typed, so that it can be mended.
        self.on_trial.set(is_forward.then(|| to.to_owned()));
        patch
    }
}

/// How one step's figure differs from its example.
#[derive(Clone, PartialEq)]
pub struct Example {
    step: String,
    /// The settings that a reset clears, with their values.
    changes: SettingsPatch,
    /// Some of them were there when the step opened.
    is_inherited: bool,
    state: ExampleState,
    on_patch: Callback<SettingsPatch>,
}

/// What a step's `Example` is worked out from.
pub struct Sources<'a> {
    pub entry: &'a Lesson,
    pub step: &'a str,
    pub settings: &'a Settings,
    /// The settings as they were when the step opened.
    pub opening: &'a Settings,
    /// The names that the figure reads. A lasting setting that it does not read belongs to other steps.
    pub read: &'a [String],
}

impl Example {
    pub fn new(sources: &Sources, state: &ExampleState, on_patch: &Callback<SettingsPatch>) -> Self {
        let Sources { entry, step, settings, opening, read } = sources;
        let is_change = |&(name, value): &(&str, &str)| {
            let is_for_others = entry.carries(name, value) && !read.iter().any(|known| known == name);
            !ENVIRONMENT.contains(&name) && !CREATIONS.contains(&name) && !is_for_others
        };
        let is_inherited = |(name, value): (&str, &str)| {
            entry.carries(name, value) && !POINTERS.contains(&name) && opening.get(name) == Some(value)
        };
        Self {
            step: (*step).to_owned(),
            changes: settings.iter().filter(is_change).map(|(name, value)| change(name, value)).collect(),
            is_inherited: settings.iter().filter(is_change).any(is_inherited),
            state: state.clone(),
            on_patch: on_patch.clone(),
        }
    }

    /// Whether the figure is the example with just these changes.
    pub fn is_only(&self, wanted: &SettingsPatch) -> bool {
        self.changes.len() == wanted.len() && wanted.iter().all(|setting| self.changes.contains(setting))
    }

    /// Goes back to the example, and then makes the `wanted` changes.
    pub fn restore(&self, reason: Reason, wanted: &SettingsPatch) {
        let is_wanted = |name: &str| wanted.iter().any(|(other, _)| other == name);
        let changes: SettingsPatch = self.changes.iter().filter(|(name, _)| !is_wanted(name)).cloned().collect();
        let patch = changes.iter().map(|(name, _)| reset(name)).chain(wanted.iter().cloned()).collect();
        if !changes.is_empty() {
            // What was set aside before is kept too, so that a question after a fallback loses nothing.
            let earlier = self.state.set_aside_in(&self.step).filter(|earlier| earlier.reason != Reason::Reset);
            let earlier = earlier.map(|earlier| earlier.changes.clone()).unwrap_or_default();
            let set_aside = SetAside { step: self.step.clone(), changes: [earlier, changes].concat(), reason };
            self.state.set_aside.set(Some(Rc::new(set_aside)));
        }
        self.on_patch.emit(patch);
    }

    /// Whether this failure is the step's first result, and comes of an input that an earlier step handed on.
    pub fn falls_back_on(&self, error: &Error) -> bool {
        self.state.is_on_trial(&self.step) && self.is_inherited && matches!(error.code, Code::Input | Code::Limit)
    }

    /// From here on, a failure is the reader's to see.
    pub fn end_trial(&self) {
        if self.state.is_on_trial(&self.step) {
            self.state.on_trial.set(None);
        }
    }

    /// Says why the figure is the example, where the reader did not ask for that.
    pub fn notice(&self) -> Html {
        let set_aside = self.state.set_aside_in(&self.step);
        let Some(Reason::Unsuited(error)) = set_aside.as_ref().map(|set_aside| &set_aside.reason) else {
            return Html::default();
        };
        html! {
            <div class="banner notice" role="status"><p>{ t!("changes-unsuited", cause = error.to_string()) }</p></div>
        }
    }

    pub fn controls(&self) -> Html {
        let example = self.clone();
        let on_reset = move |_| {
            if !example.changes.is_empty() {
                example.restore(Reason::Reset, &SettingsPatch::new());
            }
        };
        let bring_back = self.state.set_aside_in(&self.step).map(|set_aside| {
            let setter = self.state.set_aside.setter();
            let onclick = self.on_patch.reform(move |_| {
                setter.set(None);
                set_aside.changes.clone()
            });
            html! { <button {onclick}>{ t!("changes-bring-back") }</button> }
        });
        html! {
            <div class="controls example">
                <p class="note">if self.is_inherited { { t!("changes-inherited") } }</p>
                { bring_back.unwrap_or_default() }
                <button aria-disabled={self.changes.is_empty().to_string()} onclick={on_reset}>
                    { t!("changes-reset") }
                </button>
            </div>
        }
    }
}
