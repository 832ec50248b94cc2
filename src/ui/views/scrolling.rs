//! A column of tokens that scrolls. A long one has elements only for the rows near the screen.

use std::ops::Range;

use web_sys::Element;
use yew::prelude::*;

use crate::data::analysis::focus::{AttentionLink, Selection};
use crate::t;

/// Up to this many rows are all drawn, wherever the reader has scrolled to.
pub const MOST_ROWS: usize = 1024;

pub struct Scrolling {
    pub scroller: NodeRef,
    pub on_scroll: Callback<Event>,
    /// How far a long column has scrolled. A short one is not followed, and has `None`.
    top: Option<f32>,
    height: f32,
}

impl Scrolling {
    /// The y in the middle of what is on screen, if the column is long.
    pub fn middle(&self) -> Option<f32> {
        self.top.map(|top| top + self.height / 2.0)
    }

    /// An export shows the whole column, with a gap for each row that has no element.
    pub fn note(&self) -> Html {
        let note = self.top.map(|_| html! { <p class="note far-rows">{ t!("arcs-far-rows") }</p> });
        note.unwrap_or_default()
    }

    /// The rows that need elements, in order: those within a screen's height of the screen, and the `marked` ones.
    /// Row 0 has its middle at `first`, and the others follow every `pitch`.
    pub fn rows(&self, count: usize, first: f32, pitch: f32, marked: impl Iterator<Item = usize>) -> Vec<usize> {
        let row_at = |y: f32| (((y - first) / pitch) as usize).min(count);
        let near: Range<usize> = match self.top {
            Some(top) if count > MOST_ROWS => row_at(top - self.height)..row_at(top + 2.0 * self.height),
            _ => 0..count,
        };
        let mut is_drawn = vec![false; count];
        near.chain(marked).for_each(|row| is_drawn[row] = true);
        (0..count).filter(|&row| is_drawn[row]).collect()
    }
}

/// The scroller is `height` tall and holds `rows` rows. Each new `anchor` brings the y of `wanted` into sight.
#[hook]
pub fn use_scrolling(rows: usize, height: f32, anchor: Selection, wanted: f32) -> Scrolling {
    let scroller = use_node_ref();
    let top = use_state_eq(|| 0.0);
    let is_long = rows > MOST_ROWS;

    let node = scroller.clone();
    let setter = top.setter();
    use_effect_with((anchor, rows), move |_| {
        let Some(scroller) = node.cast::<Element>() else { return };
        if !(0.0..height).contains(&(wanted - scroller.scroll_top() as f32)) {
            scroller.set_scroll_top((wanted - height / 2.0) as i32);
        }
        if is_long {
            setter.set(scroller.scroll_top() as f32);
        }
    });

    let setter = top.setter();
    let on_scroll = Callback::from(move |event: Event| {
        if is_long {
            setter.set(event.target_unchecked_into::<Element>().scroll_top() as f32);
        }
    });
    Scrolling { scroller, on_scroll, top: is_long.then_some(*top), height }
}

/// For each of `count` partners, its place among the links.
pub fn ranks(links: &[AttentionLink], count: usize) -> Vec<Option<usize>> {
    let mut ranks = vec![None; count];
    for (rank, link) in links.iter().enumerate() {
        ranks[link.partner] = Some(rank);
    }
    ranks
}
