//! The `break` step: four ways to depart from the construction.

use yew::prelude::*;

use super::tiles::{View, dot, numbered_dot, pixel_size};
use crate::app::lessons::step::{Shown, StepProps};
use crate::experiments::cnn::ConstructionFaults;
use crate::state::{change, reset};
use crate::t;
use crate::ui::hooks::EmitSome;
use crate::ui::views::cells::{CellEvent, Cells, PointedCell};
use crate::ui::views::params::{Params, join, pair};
use crate::ui::views::tiles::{row, tile};

/// The board shows this many pixels on each side of the query.
const REACH: usize = 3;
const SETTINGS: [&str; 4] = ["remove-head", "centre", "absolute", "no-padding"];

pub struct Breaker {
    pub faults: ConstructionFaults,
    head: usize,
    /// Where each head belongs, and where it is.
    centres: Vec<[[f64; 2]; 2]>,
    switches: Html,
    on_point: Callback<PointedCell>,
}

fn on_board(offset: [f64; 2]) -> [f32; 2] {
    offset.map(|at| at as f32 + REACH as f32 + 0.5)
}

impl Breaker {
    pub fn read(params: &Params, size: usize) -> Self {
        let head = params.index("head", size * size, 0).value;
        let reach = REACH as f64;
        let [removed, absolute, unpadded] =
            ["remove-head", "absolute", "no-padding"].map(|name| params.switch(name, false));
        let moved = params.optional("centre", |text| {
            pair(text).filter(|centre: &[f64; 2]| centre.iter().all(|at| at.abs() <= reach))
        });
        let faults = ConstructionFaults {
            removed_head: removed.value.then_some(head),
            moved_head: moved.map(|centre| (head, centre)),
            absolute: absolute.value,
            unpadded: unpadded.value,
        };
        let home = |tap: usize| [tap / size, tap % size].map(|at| at as f64 - (size / 2) as f64);
        let centres: Vec<_> =
            (0..size * size).map(|tap| [home(tap), moved.filter(|_| tap == head).unwrap_or(home(tap))]).collect();

        let places = centres.clone();
        let on_point = params.on_patch.emit_some(move |PointedCell { exact, touch, .. }| {
            let offset = exact.map(|at| ((f64::from(at) - 0.5 - reach).clamp(-reach, reach) * 20.0).round() / 20.0);
            let distance = |tap: &usize| (places[*tap][1][0] - offset[0]).hypot(places[*tap][1][1] - offset[1]);
            let nearest =
                std::iter::once(head).chain(0..places.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            match touch {
                CellEvent::Press => (nearest != head).then(|| vec![change("head", nearest), reset("centre")]),
                CellEvent::Drag | CellEvent::Arrow => Some(vec![change("centre", join(&offset))]),
            }
        });
        let switches = html! {
            <div class="switches">
                { removed.checkbox(t!("fault-remove", head = head)) }
                { absolute.checkbox(t!("fault-absolute")) }
                { unpadded.checkbox(t!("fault-unpadded")) }
                <button disabled={faults == ConstructionFaults::default()} onclick={params.patching(SETTINGS.map(reset).to_vec())}>{ t!("mend") }</button>
            </div>
        };
        Self { faults, head, centres, switches, on_point }
    }

    fn board(&self, view: &View, width: f32) -> Cells {
        let marks = self.centres.iter().enumerate().map(|(tap, &[home, centre])| {
            let class = match tap == self.head {
                true if self.faults.removed_head.is_some() => "head removed",
                true => "head chosen",
                false => "head",
            };
            html! { <g>{ dot("home", on_board(home), 0.2) }{ numbered_dot(class, on_board(centre), 0.4, tap) }</g> }
        });
        Cells::picture(view.surroundings(REACH), width / (2 * REACH + 1) as f32)
            .keys_from(on_board(self.centres[self.head][1]).map(|at| at as usize))
            .mark(marks.collect())
            .on_drag(t!("hint-centres"), self.on_point.clone())
    }

    pub fn figure(&self, props: &StepProps, view: &View) -> Shown {
        let cell = pixel_size(props.width, 3, 4.5);
        let differences = view.differences();
        let threshold = 1e-4 * view.agreement().scale;
        let side = differences.columns;
        let border = view.size() / 2;
        let wrong: Vec<usize> =
            (0..side * side).filter(|&at| differences.get(at / side, at % side) > Some(threshold)).collect();
        let is_inside = |&at: &usize| [at / side, at % side].iter().all(|at| (border..side - border).contains(at));
        let outcome = if wrong.is_empty() {
            "none"
        } else if wrong.iter().any(is_inside) {
            "all"
        } else {
            "border"
        };
        let shown = Shown::new([
            row([view.convolution(cell), view.attention(cell), view.difference(cell)]),
            row([
                tile("heads key", t!("tile-centres"), self.board(view, 210.0)),
                tile("faults", t!("tile-faults"), self.switches.clone()),
            ]),
            view.verdict(),
        ]);
        Shown { outcome: Some(outcome), ..shown.value("wrong", wrong.len()).value("pixels", side * side) }
    }
}
