//! What the views of an attention map share: the map with its labels, their props, and the gestures that they report.

use std::rc::Rc;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};
use yew::prelude::*;

use crate::data::analysis::focus::{Direction, Focus, Selection};
use crate::data::analysis::grouping::TokenGroup;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::analysis::scale::ColourScale;
use crate::data::token::TokenKind;
use crate::ui::export::ExportLook;
use crate::ui::hooks::{PtrEq, Size};

pub const FONT_SIZE: f32 = 13.0;
/// The width of one letter of the monospace font at `FONT_SIZE`.
pub const LETTER_WIDTH: f32 = 7.8;
/// Longer labels end in an ellipsis.
const MAX_LABEL_LETTERS: usize = 13;
/// How many of the strongest links get a number.
pub const NUMBERED_LINKS: usize = 3;

/// Cuts `text` short with an ellipsis, if it is wider than `max_letters`. A Chinese character counts as two.
pub fn shortened(text: &str, max_letters: usize) -> String {
    if text.width() <= max_letters {
        return text.to_owned();
    }
    let fitting = text.chars().scan(0, |used, letter| {
        *used += letter.width().unwrap_or(0);
        (*used < max_letters).then_some(letter)
    });
    fitting.chain(['…']).collect()
}

/// The width of `text` in pixels, in the monospace font at `FONT_SIZE`.
pub fn text_width(text: &str) -> f32 {
    text.width() as f32 * LETTER_WIDTH
}

/// The name of a row or a column of a map.
pub struct Label {
    pub text: AttrValue,
    /// The text as drawn on an axis: cut to length, and led by a dot if it continues a word.
    pub short: AttrValue,
    /// Whether it names a special token, such as `[CLS]`.
    pub is_special: bool,
}

impl Label {
    pub fn new(group: &TokenGroup) -> Self {
        let prefix = if group.continues { "·" } else { "" };
        let short = shortened(&format!("{prefix}{}", group.label), MAX_LABEL_LETTERS);
        Self { text: group.label.clone().into(), short: short.into(), is_special: group.kind == TokenKind::Special }
    }

    /// The label of a row or column in the difference of two maps, whose tokens there may differ.
    pub fn of_both(first: &Self, second: &Self) -> Self {
        let is_special = first.is_special;
        if first.text.to_lowercase() == second.text.to_lowercase() {
            return Self { text: first.text.clone(), short: first.short.clone(), is_special };
        }
        let text = format!("{}→{}", first.text, second.text);
        let short = shortened(&text, MAX_LABEL_LETTERS);
        Self { text: text.into(), short: short.into(), is_special }
    }

    /// The CSS classes of this label's `<text>`. `role` is `query` or `key`, if its token is highlighted.
    pub(super) fn classes(&self, role: Option<&'static str>) -> Classes {
        classes!("label", role, self.is_special.then_some("marker"))
    }

    pub fn width(&self) -> f32 {
        text_width(&self.short)
    }
}

/// An attention map, `[queries, keys]`, with its labels and colour scale.
pub struct MapFigure {
    pub map: MaskedMatrix,
    pub queries: Vec<Label>,
    pub keys: Vec<Label>,
    pub scale: ColourScale,
}

pub fn max_label_width(labels: &[Label]) -> f32 {
    labels.iter().map(Label::width).fold(0.0, f32::max)
}

impl MapFigure {
    /// Whether the queries and the keys are the same tokens, as in self-attention.
    pub fn is_one_text(&self) -> bool {
        self.queries.iter().map(|label| &label.text).eq(self.keys.iter().map(|label| &label.text))
    }

    pub fn max_key_width(&self) -> f32 {
        max_label_width(&self.keys)
    }
}

/// What the reader did to a view of a map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MapGesture {
    /// Hovered over a selection or reached it by keyboard. `None` ends the preview.
    Preview(Option<Selection>),
    /// Clicked on a selection, which then stays.
    Pin(Selection),
}

/// The props of every view of one map.
#[derive(Clone, PartialEq, Properties)]
pub struct ViewProps {
    pub figure: PtrEq<MapFigure>,
    pub focus: Rc<Focus>,
    /// What was last pinned or reached by keyboard. A view that scrolls brings it into sight.
    pub anchor: Selection,
    pub size: Size,
    pub look: ExportLook,
    pub on_gesture: Callback<MapGesture>,
}

/// The CSS classes of the focused token (the subject), and of the tokens that it is linked to (its partners).
pub fn role_classes(direction: Direction) -> (&'static str, &'static str) {
    direction.order("query", "key")
}

/// Whether this pointer can hover. A finger cannot, and would leave a preview behind.
pub fn can_hover(event: &PointerEvent) -> bool {
    event.pointer_type() != "touch"
}

/// The handlers of an element that stands for a selection. Hovering previews it, and a click or tap pins it.
pub struct PointerHandlers {
    pub enter: Callback<PointerEvent>,
    pub leave: Callback<PointerEvent>,
    pub click: Callback<MouseEvent>,
}

impl PointerHandlers {
    pub fn new(on_gesture: &Callback<MapGesture>, selection: Selection) -> Self {
        Self {
            enter: on_gesture.reform(move |event| MapGesture::Preview(can_hover(&event).then_some(selection))),
            leave: on_gesture.reform(|_| MapGesture::Preview(None)),
            click: on_gesture.reform(move |_| MapGesture::Pin(selection)),
        }
    }

    /// Wraps `shapes` in an SVG group that has these handlers.
    pub fn around(self, class: Classes, shapes: Html) -> Html {
        html! { <g {class} onpointerenter={self.enter} onpointerleave={self.leave} onclick={self.click}>{ shapes }</g> }
    }
}

/// Formats an SVG coordinate, to a tenth of a pixel.
pub fn px(value: f32) -> String {
    format!("{value:.1}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn label(text: &'static str) -> Label {
        Label { text: text.into(), short: text.into(), is_special: false }
    }

    #[test]
    fn a_shortened_text_fits_with_its_ellipsis() {
        assert_eq!(shortened("abcde", 5), "abcde");
        assert_eq!(shortened("abcdef", 5), "abcd…");
        assert_eq!(shortened("注意力机制", 6), "注意…");
    }

    #[test]
    fn a_label_of_two_tokens_names_both_unless_they_differ_only_in_case() {
        assert_eq!(Label::of_both(&label("The"), &label("the")).text, "The");
        let both = Label::of_both(&label("elephant"), &label("giraffe"));
        assert_eq!(both.text, "elephant→giraffe");
        assert_eq!(both.short, "elephant→gir…");
    }
}
