//! What every view of a map is given.

use std::rc::Rc;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};
use yew::prelude::*;

use crate::data::analysis::focus::{Direction, Focus, Selection};
use crate::data::analysis::grouping::TokenGroup;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::analysis::scale::ColourScale;
use crate::data::token::TokenKind;
use crate::ui::hooks::{PtrEq, Size};

pub const FONT_SIZE: f32 = 13.0;
/// Of the monospace font at `FONT_SIZE`.
pub const LETTER_WIDTH: f32 = 7.8;
/// Longer labels end in an ellipsis.
const MOST_LETTERS: usize = 13;
/// How many of the strongest links get a number.
pub const NUMBERED_LINKS: usize = 3;

/// With an ellipsis, if it is wider than `most` letters.
pub fn shortened(text: &str, most: usize) -> String {
    if text.width() <= most {
        return text.to_owned();
    }
    let fitting = text.chars().scan(0, |used, letter| {
        *used += letter.width().unwrap_or(0);
        (*used < most).then_some(letter)
    });
    fitting.chain(['…']).collect()
}

/// In the monospace font at `FONT_SIZE`.
pub fn width_of(text: &str) -> f32 {
    text.width() as f32 * LETTER_WIDTH
}

pub struct Label {
    pub text: AttrValue,
    /// As drawn on an axis: cut to length, and led by a dot if it continues a word.
    pub short: AttrValue,
    pub is_marker: bool,
}

impl Label {
    pub fn new(unit: &TokenGroup) -> Self {
        let short = shortened(&format!("{}{}", if unit.continues { "·" } else { "" }, unit.label), MOST_LETTERS);
        Self { text: unit.label.clone().into(), short: short.into(), is_marker: unit.kind == TokenKind::Special }
    }

    /// For a row or column that stands for one of each of two figures.
    pub fn of_both(first: &Self, second: &Self) -> Self {
        let is_one = first.text.to_lowercase() == second.text.to_lowercase();
        let text = if is_one { first.text.clone() } else { format!("{}→{}", first.text, second.text).into() };
        Self {
            short: if is_one { first.short.clone() } else { shortened(&text, MOST_LETTERS).into() },
            text,
            is_marker: first.is_marker,
        }
    }

    pub fn width(&self) -> f32 {
        width_of(&self.short)
    }
}

/// A map with its labels and colour scale. The graph needs its queries and keys to be the same.
pub struct MapFigure {
    pub map: MaskedMatrix,
    pub queries: Vec<Label>,
    pub keys: Vec<Label>,
    pub scale: ColourScale,
}

pub fn widest(labels: &[Label]) -> f32 {
    labels.iter().map(Label::width).fold(0.0, f32::max)
}

impl MapFigure {
    /// Its queries are its keys.
    pub fn is_one_text(&self) -> bool {
        self.queries.iter().map(|label| &label.text).eq(self.keys.iter().map(|label| &label.text))
    }

    pub fn widest_label(&self) -> f32 {
        widest(&self.keys)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MapGesture {
    Preview(Option<Selection>),
    Pin(Selection),
}

#[derive(Clone, PartialEq, Properties)]
pub struct ViewProps {
    pub figure: PtrEq<MapFigure>,
    pub focus: Rc<Focus>,
    /// What was last pinned or reached by keyboard. A view that scrolls brings it into sight.
    pub anchor: Selection,
    pub size: Size,
    pub on_gesture: Callback<MapGesture>,
}

/// The CSS classes of a focus's subject and of its partners.
pub fn roles(direction: Direction) -> (&'static str, &'static str) {
    direction.order("query", "key")
}

/// A finger cannot hover: it would leave a preview behind.
pub fn can_hover(event: &PointerEvent) -> bool {
    event.pointer_type() != "touch"
}

/// Hovering previews the selection, and a click or tap pins it.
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

    /// Makes some SVG answer to the pointer.
    pub fn around(self, class: Classes, shapes: Html) -> Html {
        html! { <g {class} onpointerenter={self.enter} onpointerleave={self.leave} onclick={self.click}>{ shapes }</g> }
    }
}

/// An SVG coordinate.
pub fn px(value: f32) -> String {
    format!("{value:.1}")
}
