//! Where the reader types: one text, a pair for an encoder, or a text and its target for an encoder-decoder.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::generation_controls::TOKENS_PER_PRESS;
use crate::data::model_info::{ModelInfo, Task};
use crate::state::{ExplorerAction, change, reset};
use crate::t;
use crate::ui::attention_panel::toolbar::setting_callback;
use crate::ui::hooks::{PtrEq, focus_after_render};

/// One of the text boxes.
#[derive(Clone, Copy)]
enum TextField {
    Text,
    Pair,
    Target,
}

impl TextField {
    /// The action that stores what was typed in this box.
    fn action(self, text: String) -> ExplorerAction {
        match self {
            Self::Text => ExplorerAction::Text(text),
            Self::Pair => ExplorerAction::TextPair(Some(text)),
            Self::Target => ExplorerAction::Set(vec![change("target", text), reset("generate")]),
        }
    }
}

/// The text boxes' elements, and the one that the reader was last in.
#[derive(Clone)]
struct TextFields {
    /// Indexed by `TextField`.
    nodes: [NodeRef; 3],
    last_focused: Rc<RefCell<Option<TextField>>>,
    dispatch: Callback<ExplorerAction>,
}

impl TextFields {
    fn text_box(&self, field: TextField, value: AttrValue, label: String) -> Html {
        let oninput = self.dispatch.reform(move |event: InputEvent| {
            field.action(event.target_unchecked_into::<HtmlTextAreaElement>().value())
        });
        let last_focused = self.last_focused.clone();
        let onfocus = move |_| _ = last_focused.replace(Some(field));
        html! {
            <textarea ref={&self.nodes[field as usize]} part="control text" rows="1" dir="auto" spellcheck="false"
                autocapitalize="off" aria-label={label.clone()} placeholder={label} {value} {oninput} {onfocus} />
        }
    }

    fn mask_button(&self, mask_token: String) -> Html {
        let fields = self.clone();
        let label = mask_token.clone();
        let onclick = move |_| fields.insert_mask(&mask_token);
        html! {
            <button class="token" part="control text" title={t!("insert-mask")} aria-label={t!("insert-mask")}
                {onclick}>
                { label }
            </button>
        }
    }

    /// Puts the mask token at the selection in the box that the reader was last in, or else at the end of the first.
    fn insert_mask(&self, mask_token: &str) {
        let focused = self.last_focused.borrow().filter(|&field| self.nodes[field as usize].get().is_some());
        let field = focused.unwrap_or(TextField::Text);
        let Some(element) = self.nodes[field as usize].cast::<HtmlTextAreaElement>() else { return };
        let text: Vec<u16> = element.value().encode_utf16().collect();
        let offset = |reported: Result<Option<u32>, _>| match reported {
            Ok(Some(offset)) if focused.is_some() => (offset as usize).min(text.len()),
            _ => text.len(),
        };
        let selection = offset(element.selection_start())..offset(element.selection_end());
        let MaskedText { text, caret } = replace_with_mask(&text, selection, mask_token);
        element.set_value(&text);
        _ = element.focus().and_then(|()| element.set_selection_range(caret, caret));
        self.dispatch.emit(field.action(text));
    }
}

struct MaskedText {
    text: String,
    /// The offset just after the mask token, in UTF-16 units as the DOM counts them.
    caret: u32,
}

/// Replaces `selection` of a UTF-16 text with the mask token, and adds a space on each side where that touches a word.
fn replace_with_mask(text: &[u16], selection: Range<usize>, mask_token: &str) -> MaskedText {
    let space_beside = |unit: Option<&u16>| {
        let byte = unit.and_then(|&unit| u8::try_from(unit).ok());
        if byte.is_some_and(|byte| byte.is_ascii_alphanumeric()) { " " } else { "" }
    };
    let before = &text[..selection.start];
    let after = &text[selection.end..];
    let through_mask = format!("{}{}{mask_token}", String::from_utf16_lossy(before), space_beside(before.last()));
    MaskedText {
        text: format!("{through_mask}{}{}", space_beside(after.first()), String::from_utf16_lossy(after)),
        caret: through_mask.encode_utf16().count() as u32,
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub text: AttrValue,
    /// The second text of a pair, if its box is shown.
    pub pair: Option<String>,
    pub target: AttrValue,
    pub info: Option<PtrEq<ModelInfo>>,
    /// Whether to show the button that starts generation, for a model that can generate.
    pub offers_generation: bool,
    pub dispatch: Callback<ExplorerAction>,
    /// Further buttons.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn TextInput(Props { text, pair, target, info, offers_generation, dispatch, children }: &Props) -> Html {
    let nodes = [use_node_ref(), use_node_ref(), use_node_ref()];
    let last_focused = use_mut_ref(|| None);
    let fields = TextFields { nodes, last_focused, dispatch: dispatch.clone() };

    let info = info.as_deref();
    let mask_token = info.filter(|info| info.task == Some(Task::MaskedLm)).and_then(|info| info.mask_token.clone());
    let mask_button = mask_token.map(|mask_token| fields.mask_button(mask_token));
    let target_label =
        if info.is_none_or(ModelInfo::translates) { t!("target-label") } else { t!("target-label-given") };
    let on_generate = setting_callback(dispatch, "generate").reform(|event: MouseEvent| {
        // This button is about to give way to the controls of generation.
        focus_after_render(&event, ".generation button");
        TOKENS_PER_PRESS
    });
    let toggled_pair = if pair.is_some() { None } else { Some(String::new()) };
    let on_toggle_pair = dispatch.reform(move |_: MouseEvent| ExplorerAction::TextPair(toggled_pair.clone()));
    html! {
        <div class="text-input optional">
            { fields.text_box(TextField::Text, text.clone(), t!("text-label")) }
            if let Some(pair) = pair {
                { fields.text_box(TextField::Pair, pair.clone().into(), t!("pair-label")) }
            }
            if info.is_some_and(ModelInfo::takes_target) {
                { fields.text_box(TextField::Target, target.clone(), target_label) }
            }
            { mask_button }
            if info.is_some_and(|info| info.generates) && *offers_generation {
                <button class="generate" part="control generation" title={t!("generate-hint")} onclick={on_generate}>
                    { t!("generate") }
                </button>
            }
            if pair.is_some() || info.is_some_and(ModelInfo::takes_pair) {
                <button part="control text" aria-pressed={pair.is_some().to_string()} title={t!("pair-hint")}
                    onclick={on_toggle_pair}>
                    { t!("pair") }
                </button>
            }
            { children.clone() }
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(text: &str, selection: Range<usize>) -> MaskedText {
        replace_with_mask(&text.encode_utf16().collect::<Vec<_>>(), selection, "[MASK]")
    }

    #[test]
    fn the_mask_replaces_the_selection() {
        let result = masked("the cat sat", 4..7);
        assert_eq!(result.text, "the [MASK] sat");
        assert_eq!(result.caret, 10);
    }

    #[test]
    fn spaces_part_the_mask_from_words_but_not_from_punctuation() {
        assert_eq!(masked("ab", 1..1).text, "a [MASK] b");
        assert_eq!(masked("It is.", 5..5).text, "It is [MASK].");
        assert_eq!(masked("", 0..0).text, "[MASK]");
    }

    #[test]
    fn the_caret_counts_utf16_units() {
        let result = masked("😀猫", 2..2);
        assert_eq!(result.text, "😀[MASK]猫");
        assert_eq!(result.caret, 8);
    }
}
