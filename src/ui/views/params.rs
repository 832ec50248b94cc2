//! Typed values over `Settings`, and the controls that turn them.

use std::cell::RefCell;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::str::FromStr;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::controls::{checkbox, segmented, select};
use crate::base::strings::Message;
use crate::state::{Named, Settings, SettingsPatch, change, switch, unreadable};
use crate::ui::hooks::EmitSome;

pub struct Params {
    settings: Rc<Settings>,
    pub on_patch: Callback<SettingsPatch>,
    problems: RefCell<Vec<Message>>,
    read: RefCell<Vec<String>>,
}

#[derive(Clone, PartialEq)]
pub struct Param<T> {
    pub value: T,
    pub set: Callback<T>,
}

/// A knob for a number in a range.
#[derive(Clone, PartialEq)]
pub struct RangeParam<T> {
    pub value: T,
    pub set: Callback<T>,
    pub range: RangeInclusive<T>,
}

impl Params {
    pub fn new(settings: &Rc<Settings>, on_patch: &Callback<SettingsPatch>) -> Self {
        Self {
            settings: settings.clone(),
            on_patch: on_patch.clone(),
            problems: RefCell::default(),
            read: RefCell::default(),
        }
    }

    /// The values that were asked for and could not be read.
    pub fn problems(&self) -> Vec<Message> {
        self.problems.borrow().clone()
    }

    /// The names that were asked for and have a value.
    pub fn read(&self) -> Vec<String> {
        self.read.borrow().clone()
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.settings.get(name).inspect(|_| self.read.borrow_mut().push(name.to_owned()))
    }

    pub fn optional<T>(&self, name: &str, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        let text = self.text(name)?;
        let value = parse(text);
        self.problems.borrow_mut().extend(value.is_none().then(|| unreadable(name, text)));
        value
    }

    pub fn parsed<T: FromStr + Display + 'static>(&self, name: &'static str, default: impl FnOnce() -> T) -> Param<T> {
        let value = self.optional(name, |text| text.parse().ok()).unwrap_or_else(default);
        Param { value, set: self.on_patch.reform(move |value| vec![change(name, value)]) }
    }

    pub fn number<T>(&self, name: &'static str, range: RangeInclusive<T>, default: T) -> RangeParam<T>
    where
        T: FromStr + Display + PartialOrd + 'static,
    {
        let value = self.optional(name, |text| text.trim().parse().ok().filter(|value| range.contains(value)));
        RangeParam {
            value: value.unwrap_or(default),
            set: self.on_patch.reform(move |value| vec![change(name, value)]),
            range,
        }
    }

    /// One of `count` things, whose number the reader may change. Past the end, it is the last.
    pub fn index(&self, name: &'static str, count: usize, default: usize) -> RangeParam<usize> {
        let Param { value, set } = self.parsed(name, || default);
        let last = count.saturating_sub(1);
        RangeParam { value: value.min(last), set, range: 0..=last }
    }

    /// One of some numbers, with a slider that steps through them.
    pub fn among(&self, name: &'static str, label: String, values: &'static [usize], default: usize) -> (usize, Html) {
        let value = self
            .optional(name, |text| text.trim().parse().ok().filter(|value| values.contains(value)))
            .unwrap_or(default);
        let set = self.on_patch.reform(move |index: usize| vec![change(name, values[index])]);
        let dial =
            RangeParam { value: values.partition_point(|&other| other < value), set, range: 0..=values.len() - 1 };
        (
            value,
            html! { <label class="field slider"><span>{ &label }</span>{ dial.track_saying(label, 1, Some(value.to_string())) }<b>{ value }</b></label> },
        )
    }

    pub fn choice<T: Named>(&self, name: &'static str, default: T) -> Param<T> {
        let set = self.on_patch.reform(move |value: T| vec![change(name, value.name())]);
        Param { value: self.optional(name, T::named).unwrap_or(default), set }
    }

    pub fn switch(&self, name: &'static str, default: bool) -> Param<bool> {
        let value = self.optional(name, |text| switch(name, text)).unwrap_or(default);
        Param { value, set: self.on_patch.reform(move |value| vec![change(name, value)]) }
    }

    /// A click handler.
    pub fn patching(&self, patch: SettingsPatch) -> Callback<MouseEvent> {
        self.on_patch.reform(move |_| patch.clone())
    }
}

/// `a_b_c`, which a URL leaves as it is.
pub fn join(numbers: &[impl ToString]) -> String {
    numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join("_")
}

pub fn numbers<T: FromStr>(text: &str) -> Option<Vec<T>> {
    text.split(['_', ',']).map(|number| number.trim().parse().ok()).collect()
}

pub fn pair<T: FromStr>(text: &str) -> Option<[T; 2]> {
    numbers(text)?.try_into().ok()
}

pub fn field(label: String, control: Html) -> Html {
    html! { <div class="field"><span>{ label }</span>{ control }</div> }
}

impl<T: Named> Param<T> {
    pub fn buttons(&self, label: String, choices: Vec<(T, String)>) -> Html {
        segmented(label, self.value, choices, self.set.clone())
    }

    pub fn menu(&self, label: String, choices: Vec<(T, String)>) -> Html {
        field(label.clone(), select(label, self.value, choices, self.set.clone()))
    }
}

impl Param<bool> {
    pub fn checkbox(&self, label: String) -> Html {
        checkbox(label, String::new(), self.value, self.set.clone())
    }
}

impl Param<String> {
    pub fn text_box(&self, label: String) -> Html {
        let oninput = self.set.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
        html! {
            <input class="sentence" dir="auto" spellcheck="false" autocapitalize="off" aria-label={label.clone()} placeholder={label}
                value={self.value.clone()} {oninput} />
        }
    }
}

impl<T: FromStr + Display + PartialOrd + Copy + 'static> RangeParam<T> {
    fn on_number<E: TargetCast + 'static>(&self) -> Callback<E> {
        self.set.emit_some(|event: E| event.target_unchecked_into::<HtmlInputElement>().value().parse().ok())
    }

    pub fn track(&self, label: String, step: T) -> Html {
        self.track_saying(label, step, None)
    }

    /// `spoken` is read out in place of its number.
    fn track_saying(&self, label: String, step: T, spoken: Option<String>) -> Html {
        let min = self.range.start().to_string();
        let max = self.range.end().to_string();
        html! { <input type="range" aria-label={label} aria-valuetext={spoken} {min} {max} step={step.to_string()} value={self.value.to_string()} oninput={self.on_number()} /> }
    }

    pub fn slider(&self, label: String, step: T) -> Html {
        let shown = self.value.to_string().replace('-', "−");
        html! { <label class="field slider"><span>{ &label }</span>{ self.track(label, step) }<b>{ shown }</b></label> }
    }
}

impl RangeParam<usize> {
    /// A button for each number.
    pub fn buttons(&self, label: String) -> Html {
        let button = |number: usize| {
            html! { <button aria-pressed={(number == self.value).to_string()} onclick={self.set.reform(move |_| number)}>{ number }</button> }
        };
        field(
            label.clone(),
            html! { <div class="segmented" role="group" aria-label={label}>{ for self.range.clone().map(button) }</div> },
        )
    }
}
