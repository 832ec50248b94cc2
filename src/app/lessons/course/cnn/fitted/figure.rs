//! Draws the fitted convolutions: a map of all heads, one head beside its convolution, and the loss as heads are
//! replaced.

use yew::prelude::*;

use super::Measure;
use crate::app::lessons::framework::{ModelResult, StepFigure, StepProps};
use crate::app::lessons::widgets::{SelectedHead, head_grid, loss_plot, percent};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::head_id::HeadId;
use crate::experiments::model_query::fitted_convolutions::{
    FittedConvolutions, Replacement, TestResult, offsets_of, shown_patch,
};
use crate::ui::views::cells::Cells;
use crate::ui::views::params::Params;
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::text::{nats, token};
use crate::ui::views::tiles::{GAP, caption, row, tile};
use crate::{rich, t};

/// The tallest that the map of heads may be, in pixels.
const MAX_GRID_HEIGHT: f32 = 400.0;
/// A head's map is drawn for this many of a text's tokens, which is fewer than `MAP_TOKENS`.
const DRAWN_TOKENS: usize = 12;
/// In ViT, this head looks one patch to the left. The best explained head looks only at its own patch.
const LEFTWARD_HEAD: SelectedHead = SelectedHead { layer: 1, head: 3 };

pub struct FitView<'a> {
    pub result: &'a ModelResult,
    pub fit: &'a FittedConvolutions,
    pub measure: Measure,
    /// How many heads are replaced, from the best explained on.
    pub replaced: usize,
}

impl FitView<'_> {
    pub fn draw(&self, props: &StepProps, params: &Params) -> StepFigure {
        let explained = self.by_head(|id| Some(self.fit.layers[id.layer].explained[id.head]));
        let selected = match self.result.run_tokens.grid {
            Some(_) => LEFTWARD_HEAD.or_chosen(&explained, params),
            None => SelectedHead::read(&explained, params),
        };
        let id = HeadId { layer: selected.layer, head: selected.head };
        let grid_width = props.width.min(if props.is_narrow() { 300.0 } else { 0.44 * props.width });
        let rest_width = if props.is_narrow() { props.width } else { props.width - grid_width - GAP };
        let count_over = |share: f32| explained.cells().flatten().filter(|&explained| explained > share).count();
        let beside_grid = html! {
            <div key="stack" class="stack">
                { row(self.head_and_convolution(id, rest_width)) }
                <p class="note beneath">{ self.describe_head(id) }</p>
                { self.curve(rest_width) }
            </div>
        };
        let mut figure = StepFigure::new([
            row([self.heads(explained.clone(), selected, grid_width, params), beside_grid]),
            caption(self.describe_replaced()),
        ])
        .value("heads", self.fit.head_count())
        .value("half", count_over(0.5))
        .value("close", count_over(0.9))
        .value("intact", nats(self.fit.intact.loss));
        if let Some(photo) = self.result.query.images().nth(1) {
            figure = figure.value("fitted-on", token("plain", photo));
        }
        for (name, count) in [("after-half", count_over(0.5)), ("after-all", self.fit.head_count())] {
            if let Some(evaluation) = self.after(count) {
                figure = figure.value(name, nats(evaluation.loss));
            }
        }
        figure
    }

    /// `[layers, heads]`
    fn by_head(&self, value: impl Fn(HeadId) -> Option<f32>) -> MaskedMatrix {
        let layers = &self.fit.layers;
        MaskedMatrix::from_fn(layers.len(), layers[0].explained.len(), |layer, head| value(HeadId { layer, head }))
    }

    /// `None` until it has been measured.
    fn loss_change(&self, id: HeadId) -> Option<f32> {
        let replacement = self.fit.replacements.iter().find(|replacement| replacement.head == id)?;
        Some(replacement.loss_alone - self.fit.intact.loss)
    }

    /// The model with the first `count` heads replaced, or `None` until that has been measured.
    fn after(&self, count: usize) -> Option<&TestResult> {
        match count.checked_sub(1) {
            None => Some(&self.fit.intact),
            Some(last) => self.fit.replacements.get(last).map(|replacement| &replacement.with_earlier),
        }
    }

    /// The layer-by-head map, with a frame inside each head that is replaced.
    fn heads(&self, explained: MaskedMatrix, selected: SelectedHead, width: f32, params: &Params) -> Html {
        let width = width.min(MAX_GRID_HEIGHT * explained.columns as f32 / explained.rows as f32 + 20.0);
        let (title, mut cells) = match self.measure {
            Measure::Explained => {
                let paint = |scores, cell| Cells::weights_up_to(scores, 1.0, cell);
                (t!("tile-explained"), head_grid(explained, paint, selected, width, params))
            }
            Measure::LossChange => {
                let changes = self.by_head(|id| self.loss_change(id));
                let largest = changes.largest_magnitude();
                let paint = |changes, cell| Cells::signed(changes, largest, cell);
                (t!("tile-loss-change"), head_grid(changes, paint, selected, width, params))
            }
        };
        for &Replacement { head: HeadId { layer, head }, .. } in self.fit.replacements.iter().take(self.replaced) {
            cells = cells.outline("value", [layer as f32 + 0.1, head as f32 + 0.1], [0.8; 2]);
        }
        tile("heads", title, cells)
    }

    fn curve(&self, width: f32) -> Html {
        let count = self.fit.head_count();
        let points = (0..=count).filter_map(|replaced| Some((replaced as f64, self.after(replaced)?.loss.into())));
        let series = vec![Series::line(t!("fit-curve"), points)];
        let x = Axis::Linear(0.0, count as f64);
        let plot = loss_plot(series, self.fit.intact.loss, x, t!("fit-replaced"), self.replaced, width);
        tile("curve", t!("tile-nats"), Plot { size: [width, 160.0], ..plot })
    }

    /// A head's own weights and its convolution's, on one colour scale. They are those of a text's first tokens, or of
    /// an image's middle patch.
    fn head_and_convolution(&self, id: HeadId, width: f32) -> [Html; 2] {
        let layer = &self.fit.layers[id.layer];
        let tokens = &self.result.run_tokens;
        let own = layer.maps.slice(id.head);
        let fitted = offsets_of(tokens, layer.mask).pattern(&layer.kernels[id.head]);
        let labels: Vec<String> = self.result.labels().into_iter().take(DRAWN_TOKENS).collect();
        let maps = match tokens.grid {
            Some(grid) => [own, fitted.slice(shown_patch(grid))].map(|weights| {
                let patches = &weights[grid.leading..];
                MaskedMatrix::from_fn(grid.rows, grid.columns, |row, column| Some(patches[row * grid.columns + column]))
            }),
            None => [own, fitted.data()].map(|weights| {
                let n = labels.len();
                let stride = weights.len().isqrt();
                let is_visible = |query, key| layer.mask.visible_keys(query, n, n).contains(&key);
                MaskedMatrix::from_fn(n, n, |query, key| is_visible(query, key).then(|| weights[query * stride + key]))
            }),
        };
        let highest = maps.iter().map(MaskedMatrix::largest_magnitude).fold(0.0, f32::max);
        // Only the first of a text's two maps has labels.
        let labels = if tokens.grid.is_some() { Vec::new() } else { labels };
        let side = ((width - GAP - Cells::label_width(&labels)) / 2.0).min(150.0);
        let [own, fitted] = maps.map(|map| {
            let cell = (side / map.columns as f32).floor();
            let cells = Cells::weights_up_to(map, highest, cell);
            match tokens.grid.and_then(|grid| grid.row_and_column(shown_patch(grid))) {
                Some(middle) => cells.cursor("query", middle),
                None => cells,
            }
        });
        let own = own.row_labels(&labels);
        let fitted = fitted.with_legend();
        [tile("own", t!("head-name", layer = id.layer, head = id.head), own), tile("fitted", t!("tile-fitted"), fitted)]
    }

    fn describe_head(&self, id: HeadId) -> Html {
        let share = html! { <b>{ percent(self.fit.layers[id.layer].explained[id.head]) }</b> };
        let change = self.loss_change(id).map(|change| {
            let signed = format!("{change:+.4}").replace('-', "−");
            rich!("fit-caption-loss", change = html! { <b>{ signed }</b> })
        });
        html! { <>{ rich!("fit-caption", share = share) }{ " " }{ change.unwrap_or_default() }</> }
    }

    fn describe_replaced(&self) -> Html {
        let total = self.fit.head_count();
        let Some(TestResult { loss, prediction }) = self.after(self.replaced) else {
            return t!("fit-measuring", done = self.fit.replacements.len(), total = total).into();
        };
        let loss = html! { <b>{ nats(*loss) }</b> };
        let predicts = prediction.as_ref().map(|label| rich!("fit-caption-predicts", label = token("plain", label)));
        let replaced = match self.replaced {
            0 => rich!("fit-caption-intact", loss = loss),
            count => rich!("fit-caption-replaced", count = count, loss = loss),
        };
        html! { <>{ replaced }{ " " }{ predicts.unwrap_or_default() }</> }
    }
}
