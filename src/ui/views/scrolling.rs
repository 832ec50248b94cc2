//! A column of tokens that scrolls. A long one has elements only for the rows near the screen.

use std::ops::Range;

use web_sys::Element;
use yew::prelude::*;

use crate::data::analysis::focus::Selection;
use crate::t;

/// A column of up to this many rows is drawn whole, wherever the reader has scrolled to.
pub const MAX_ROWS_DRAWN_WHOLE: usize = 1024;
/// The width to leave free, in case the browser shows a scroll bar.
pub const SCROLL_BAR_WIDTH: f32 = 16.0;

/// A scrolling element, and the part of its content that is on screen.
pub struct Scroller {
    pub node: NodeRef,
    pub on_scroll: Callback<Event>,
    /// How far a long column has scrolled. A short one does not track this, and has `None`.
    top: Option<f32>,
    height: f32,
}

impl Scroller {
    /// The y in the middle of what is on screen, if the column is long.
    pub fn middle(&self) -> Option<f32> {
        self.top.map(|top| top + self.height / 2.0)
    }

    /// A note that explains the gaps in an export of a long column, where far rows have no elements.
    pub fn export_note(&self) -> Html {
        let note = self.top.map(|_| html! { <p class="note far-rows">{ t!("arcs-far-rows") }</p> });
        note.unwrap_or_default()
    }

    /// The rows that need elements, in order: those within a screen's height of the screen, and the `required` ones.
    /// Row 0 has its middle at `first_y`.
    pub fn rows_to_draw(
        &self,
        count: usize,
        first_y: f32,
        row_height: f32,
        required: impl Iterator<Item = usize>,
    ) -> Vec<usize> {
        let row_at = |y: f32| (((y - first_y) / row_height) as usize).min(count);
        let near: Range<usize> = match self.top {
            Some(top) if count > MAX_ROWS_DRAWN_WHOLE => row_at(top - self.height)..row_at(top + 2.0 * self.height),
            _ => 0..count,
        };
        let mut is_drawn = vec![false; count];
        for row in near.chain(required) {
            is_drawn[row] = true;
        }
        (0..count).filter(|&row| is_drawn[row]).collect()
    }
}

/// Tracks an element that is `height` tall and holds `rows` rows. Each new `anchor` scrolls `anchor_y` into sight.
#[hook]
pub fn use_scrolling(rows: usize, height: f32, anchor: Selection, anchor_y: f32) -> Scroller {
    let scroller = use_node_ref();
    let top = use_state_eq(|| 0.0);
    let is_long = rows > MAX_ROWS_DRAWN_WHOLE;

    let node = scroller.clone();
    let setter = top.setter();
    use_effect_with((anchor, rows), move |_| {
        let Some(scroller) = node.cast::<Element>() else { return };
        if !(0.0..height).contains(&(anchor_y - scroller.scroll_top() as f32)) {
            scroller.set_scroll_top((anchor_y - height / 2.0) as i32);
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
    Scroller { node: scroller, on_scroll, top: is_long.then_some(*top), height }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scrolled_to(top: f32) -> Scroller {
        Scroller { node: NodeRef::default(), on_scroll: Callback::noop(), top: Some(top), height: 40.0 }
    }

    #[test]
    fn a_long_column_draws_three_screens_and_the_required_rows() {
        let rows = scrolled_to(1000.0).rows_to_draw(2000, 0.0, 20.0, [1999, 3, 50].into_iter());
        assert_eq!(rows, [3, 48, 49, 50, 51, 52, 53, 1999]);
    }

    #[test]
    fn the_drawn_rows_stop_at_both_ends() {
        assert_eq!(scrolled_to(0.0).rows_to_draw(2000, 0.0, 20.0, [].into_iter()), [0, 1, 2, 3]);
        assert_eq!(scrolled_to(39_960.0).rows_to_draw(2000, 0.0, 20.0, [].into_iter()), [1996, 1997, 1998, 1999]);
    }

    #[test]
    fn a_short_column_beside_a_long_one_is_drawn_whole() {
        assert_eq!(scrolled_to(1000.0).rows_to_draw(3, 0.0, 20.0, [].into_iter()), [0, 1, 2]);
    }
}
