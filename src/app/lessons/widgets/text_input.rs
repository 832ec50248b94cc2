//! The controls that choose a model's text, and one token of it.

use yew::prelude::*;

use crate::experiments::recorded::examples;
use crate::state::{change, reset};
use crate::t;
use crate::ui::hooks::FrameContext;
use crate::ui::views::params::{Param, Params};
use crate::ui::views::tiles::controls;

/// A text setting, with its text box and a button for each named example.
pub struct TextInput {
    pub text: String,
    pub controls: Html,
}

impl TextInput {
    /// Reads the setting `text`. Its default is the first example of `example_list`, in which `|` separates them.
    /// `names` has a button label for each example, or is empty if there is only one.
    pub fn read(params: &Params, example_list: String, names: &[String]) -> Self {
        Self::read_setting(params, "text", examples(example_list), 0, names)
    }

    /// Reads any setting, whose default is `examples[default]`.
    pub fn read_setting(
        params: &Params,
        setting: &'static str,
        examples: Vec<String>,
        default: usize,
        names: &[String],
    ) -> Self {
        // A new text has other tokens, so it clears the selected query and key.
        let set = params.on_patch.reform(move |text: String| vec![change(setting, text), reset("query"), reset("key")]);
        let text = Param { name: setting, value: params.parsed(setting, || examples[default].clone()).value, set };
        let buttons = examples.into_iter().zip(names).map(|(example, name)| {
            let is_pressed = example == text.value;
            let onclick = text.set.reform(move |_| example.clone());
            html! { <button aria-pressed={is_pressed.to_string()} {onclick}>{ name }</button> }
        });
        let buttons = html! {
            if !names.is_empty() {
                <div class="segmented" part="control examples" role="group" aria-label={t!("examples")}>
                    { for buttons }
                </div>
            }
        };
        let controls = controls([text.text_box(t!("text-label")), buttons]);
        Self { text: text.value, controls }
    }
}

/// A button for each token, which selects it as the query.
pub fn token_buttons(labels: &[String], selected: usize, on_select: &Callback<usize>) -> Html {
    let buttons = labels.iter().enumerate().map(|(index, label)| {
        let is_selected = index == selected;
        let class = classes!("chip", is_selected.then_some("query"), (index > selected).then_some("later"));
        let onclick = on_select.reform(move |_| index);
        html! { <button {class} aria-pressed={is_selected.to_string()} {onclick}>{ label }</button> }
    });
    html! { <div class="chips" role="group" aria-label={t!("tokens")}>{ for buttons }</div> }
}

#[derive(PartialEq, Properties)]
pub struct HiddenInputProps {
    /// The name of the text box's control.
    pub name: &'static str,
    pub text: String,
}

/// Quotes an input that the figure does not itself show, if `controls` has left its text box out.
#[component]
pub fn HiddenInput(HiddenInputProps { name, text }: &HiddenInputProps) -> Html {
    let is_hidden = use_context::<FrameContext>().is_some_and(|frame| !frame.controls.shows(name));
    html! {
        if is_hidden {
            <p class="hidden-input" dir="auto"><q>{ text }</q></p>
        }
    }
}
