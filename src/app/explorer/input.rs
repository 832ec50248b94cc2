//! Where the reader types: one text, a pair for an encoder, or a text and its target for an encoder-decoder.

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::generation::TOKENS_A_PRESS;
use crate::data::model_info::{ModelInfo, Task};
use crate::state::{ExplorerAction, change, reset};
use crate::t;
use crate::ui::attention_panel::toolbar::setter;
use crate::ui::hooks::PtrEq;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub text: AttrValue,
    pub pair: Option<String>,
    pub target: AttrValue,
    pub info: Option<PtrEq<ModelInfo>>,
    pub offers_generation: bool,
    pub dispatch: Callback<ExplorerAction>,
}

/// Puts the mask in place of the selected text, or at the caret, with spaces where it meets a word.
fn insert_mask(field: &HtmlTextAreaElement, mask: &str, was_focused: bool) -> String {
    let text: Vec<u16> = field.value().encode_utf16().collect();
    let caret = |at: Result<Option<u32>, _>| {
        at.ok().flatten().filter(|_| was_focused).map_or(text.len(), |at| at as usize).min(text.len())
    };
    let start = caret(field.selection_start());
    let end = caret(field.selection_end());
    let space = |beside: Option<&u16>| {
        let is_letter =
            beside.and_then(|&unit| u8::try_from(unit).ok()).is_some_and(|letter| letter.is_ascii_alphanumeric());
        if is_letter { " " } else { "" }
    };
    let before = format!("{}{}{mask}", String::from_utf16_lossy(&text[..start]), space(text[..start].last()));
    let whole = format!("{before}{}{}", space(text.get(end)), String::from_utf16_lossy(&text[end..]));
    let caret = before.encode_utf16().count() as u32;
    field.set_value(&whole);
    _ = field.focus().and_then(|()| field.set_selection_range(caret, caret));
    whole
}

#[component]
pub fn TextInput(Props { text, pair, target, info, offers_generation, dispatch }: &Props) -> Html {
    let fields = [use_node_ref(), use_node_ref(), use_node_ref()];
    let last_focused = use_mut_ref(|| None);
    let actions: [fn(String) -> ExplorerAction; 3] = [
        ExplorerAction::Text,
        |text| ExplorerAction::TextPair(Some(text)),
        |text| ExplorerAction::Set(vec![change("target", text), reset("generate")]),
    ];
    let has_target = info.as_ref().is_some_and(|info| info.takes_target());
    let field = |index: usize, value: AttrValue, label: String| {
        let oninput = dispatch.reform(move |event: InputEvent| {
            actions[index](event.target_unchecked_into::<HtmlTextAreaElement>().value())
        });
        let last_focused = last_focused.clone();
        html! {
            <textarea ref={&fields[index]} rows="1" dir="auto" spellcheck="false" autocapitalize="off" aria-label={label.clone()}
                placeholder={label} {value} {oninput} onfocus={move |_| _ = last_focused.replace(Some(index))} />
        }
    };
    let mask = info.as_ref().filter(|info| info.task == Some(Task::MaskedLm)).and_then(|info| info.mask_token.clone());
    let mask_button = mask.map(|mask| {
        let fields = fields.clone();
        let last_focused = last_focused.clone();
        let dispatch = dispatch.clone();
        let label = mask.clone();
        let onclick = move |_| {
            let focused = last_focused.borrow().filter(|&index| fields[index].get().is_some());
            let index = focused.unwrap_or(0);
            if let Some(field) = fields[index].cast() {
                dispatch.emit(actions[index](insert_mask(&field, &mask, focused.is_some())));
            }
        };
        html! { <button class="token" title={t!("insert-mask")} aria-label={t!("insert-mask")} {onclick}>{ label }</button> }
    });
    let toggled = if pair.is_some() { None } else { Some(String::new()) };
    let translates = info.as_ref().is_none_or(|info| info.translates());
    let target_label = if translates { t!("target-label") } else { t!("target-label-given") };
    html! {
        <div class="text-input">
            { field(0, text.clone(), t!("text-label")) }
            if let Some(pair) = pair {
                { field(1, pair.clone().into(), t!("pair-label")) }
            }
            if has_target { { field(2, target.clone(), target_label) } }
            { mask_button }
            if info.as_ref().is_some_and(|info| info.generates) && *offers_generation {
                <button title={t!("generate-hint")} onclick={setter(dispatch, "generate").reform(|_| TOKENS_A_PRESS)}>{ t!("generate") }</button>
            }
            if pair.is_some() || info.as_ref().is_some_and(|info| info.takes_pair()) {
                <button aria-pressed={pair.is_some().to_string()} title={t!("pair-hint")}
                    onclick={dispatch.reform(move |_| ExplorerAction::TextPair(toggled.clone()))}>{ t!("pair") }</button>
            }
        </div>
    }
}
