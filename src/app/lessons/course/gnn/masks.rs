//! The attention masks that the reader can choose or draw, and the edges that they allow.

use yew::prelude::*;

use crate::data::graph::Edges;
use crate::experiments::bitmap::Bitmap;
use crate::experiments::words::MAX_WORDS;
use crate::state::{Named, change};
use crate::t;
use crate::ui::views::params::{Param, Params, RangeParam};
use crate::ui::views::plot::{Axis, Plot, Series};

const MAX_PLOTTED_LENGTH: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum MaskPattern {
    Full,
    Causal,
    Window,
    Dilated,
    Global,
    Drawn,
}

impl Named for MaskPattern {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Full, "full"),
        (Self::Causal, "causal"),
        (Self::Window, "window"),
        (Self::Dilated, "dilated"),
        (Self::Global, "global"),
        (Self::Drawn, "drawn"),
    ];
}

/// An edge from key to query for each pair that `allows(query, key)` accepts.
pub fn edges_where(length: usize, allows: impl Fn(usize, usize) -> bool) -> Edges {
    let pairs = (0..length).flat_map(|query| (0..length).map(move |key| (query, key)));
    Edges::new(length, pairs.filter(|&(query, key)| allows(query, key)).map(|(query, key)| [key as u32, query as u32]))
}

/// The settings `mask`, `reach` and `drawn`.
#[derive(Clone)]
pub struct MaskInput {
    pattern: Param<MaskPattern>,
    reach: RangeParam<usize>,
    drawn: Bitmap<MAX_WORDS>,
}

impl MaskInput {
    pub fn read(params: &Params) -> Self {
        let drawn = params.parsed("drawn", || Bitmap::from_fn(|query, key| query == key)).value;
        Self { pattern: params.choice("mask", MaskPattern::Window), reach: params.number("reach", 1..=3, 2), drawn }
    }

    pub fn allows(&self, query: usize, key: usize) -> bool {
        let distance = query.abs_diff(key);
        let reach = self.reach.value;
        match self.pattern.value {
            MaskPattern::Full => true,
            MaskPattern::Causal => key <= query,
            MaskPattern::Window => distance <= reach,
            MaskPattern::Dilated => distance <= 2 * reach && distance.is_multiple_of(2),
            MaskPattern::Global => distance <= reach || query == 0 || key == 0,
            MaskPattern::Drawn => self.drawn.get(query, key),
        }
    }

    /// A callback that flips the cell `[query, key]`, which makes the mask a drawn one.
    pub fn on_flip(&self, params: &Params) -> Callback<[usize; 2]> {
        let mask = self.clone();
        params.on_patch.reform(move |cell| {
            let drawn = Bitmap::<MAX_WORDS>::from_fn(|query, key| mask.allows(query, key) != (cell == [query, key]));
            vec![change("drawn", drawn), change("mask", MaskPattern::Drawn.name())]
        })
    }

    fn choices() -> Vec<(MaskPattern, String)> {
        let names = [
            t!("mask-full"),
            t!("mask-causal"),
            t!("mask-window"),
            t!("mask-dilated"),
            t!("mask-global"),
            t!("mask-drawn"),
        ];
        MaskPattern::NAMES.iter().map(|&(pattern, _)| pattern).zip(names).collect()
    }

    pub fn picker(&self) -> Html {
        let has_reach = matches!(self.pattern.value, MaskPattern::Window | MaskPattern::Dilated | MaskPattern::Global);
        html! {
            <>
                { self.pattern.menu(t!("mask"), Self::choices()) }
                if has_reach {
                    { self.reach.buttons(t!("reach")) }
                }
            </>
        }
    }

    /// Plots the number of edges against the sentence's length, for this mask and for the complete graph.
    pub fn plot(&self, words: usize, size: [f32; 2]) -> Plot {
        let count =
            |length: usize| (0..length * length).filter(|cell| self.allows(cell / length, cell % length)).count();
        let longest = if self.pattern.value == MaskPattern::Drawn { words } else { MAX_PLOTTED_LENGTH };
        let (_, name) = Self::choices().swap_remove(self.pattern.value as usize);
        let masked = Series::line(name, (0..=longest).map(|length| (length as f64, count(length) as f64)));
        let full =
            Series::line(t!("series-all-pairs"), (0..=longest).map(|length| (length as f64, (length * length) as f64)));
        let x = Axis::Linear(0.0, longest as f64);
        let y = Axis::Linear(0.0, (longest * longest) as f64);
        Plot { size, x, y, x_title: t!("length"), series: vec![masked, full], vertical_line: Some(words as f64) }
    }
}
