//! Masks, as the edges that they allow.

use yew::prelude::*;

use crate::data::graph::Edges;
use crate::experiments::bitmap::Bitmap;
use crate::experiments::words::MAX_WORDS;
use crate::state::{Named, change};
use crate::t;
use crate::ui::views::params::{Param, Params, RangeParam};
use crate::ui::views::plot::{Axis, Plot, Series};

const LONGEST_PLOTTED: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Pattern {
    Full,
    Causal,
    Window,
    Dilated,
    Global,
    Drawn,
}

impl Named for Pattern {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Full, "full"),
        (Self::Causal, "causal"),
        (Self::Window, "window"),
        (Self::Dilated, "dilated"),
        (Self::Global, "global"),
        (Self::Drawn, "drawn"),
    ];
}

pub fn edges_where(length: usize, allows: impl Fn(usize, usize) -> bool) -> Edges {
    let pairs = (0..length).flat_map(|query| (0..length).map(move |key| (query, key)));
    Edges::new(length, pairs.filter(|&(query, key)| allows(query, key)).map(|(query, key)| [key as u32, query as u32]))
}

#[derive(Clone)]
pub struct Mask {
    pattern: Param<Pattern>,
    reach: RangeParam<usize>,
    drawn: Bitmap<MAX_WORDS>,
}

impl Mask {
    pub fn read(params: &Params) -> Self {
        let drawn = params.parsed("drawn", || Bitmap::from_fn(|query, key| query == key)).value;
        Self { pattern: params.choice("mask", Pattern::Window), reach: params.number("reach", 1..=3, 2), drawn }
    }

    pub fn allows(&self, query: usize, key: usize) -> bool {
        let distance = query.abs_diff(key);
        let reach = self.reach.value;
        match self.pattern.value {
            Pattern::Full => true,
            Pattern::Causal => key <= query,
            Pattern::Window => distance <= reach,
            Pattern::Dilated => distance <= 2 * reach && distance % 2 == 0,
            Pattern::Global => distance <= reach || query == 0 || key == 0,
            Pattern::Drawn => self.drawn.get(query, key),
        }
    }

    /// Flips a cell, which makes the mask a drawn one.
    pub fn flipping(&self, params: &Params) -> Callback<[usize; 2]> {
        let mask = self.clone();
        params.on_patch.reform(move |cell| {
            let drawn = Bitmap::<MAX_WORDS>::from_fn(|query, key| mask.allows(query, key) != (cell == [query, key]));
            vec![change("drawn", drawn), change("mask", Pattern::Drawn.name())]
        })
    }

    fn names() -> Vec<(Pattern, String)> {
        let names = [
            t!("mask-full"),
            t!("mask-causal"),
            t!("mask-window"),
            t!("mask-dilated"),
            t!("mask-global"),
            t!("mask-drawn"),
        ];
        Pattern::NAMES.iter().map(|&(pattern, _)| pattern).zip(names).collect()
    }

    pub fn picker(&self) -> Html {
        let has_reach = matches!(self.pattern.value, Pattern::Window | Pattern::Dilated | Pattern::Global);
        html! { <>{ self.pattern.menu(t!("mask"), Self::names()) }if has_reach { { self.reach.buttons(t!("reach")) } }</> }
    }

    /// Edges against length, beside the complete graph's.
    pub fn plot(&self, words: usize, size: [f32; 2]) -> Plot {
        let count = |length: usize| (0..length * length).filter(|at| self.allows(at / length, at % length)).count();
        let longest = if self.pattern.value == Pattern::Drawn { words } else { LONGEST_PLOTTED };
        let name = Self::names().swap_remove(self.pattern.value as usize).1;
        let own = Series::line(name, (0..=longest).map(|length| (length as f64, count(length) as f64)));
        let full =
            Series::line(t!("series-all-pairs"), (0..=longest).map(|length| (length as f64, (length * length) as f64)));
        let x = Axis::Linear(0.0, longest as f64);
        let y = Axis::Linear(0.0, (longest * longest) as f64);
        Plot { size, x, y, x_title: t!("length"), series: vec![own, full], rule: Some(words as f64) }
    }
}
