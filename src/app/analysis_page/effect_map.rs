//! A layer-by-head or layer-by-position map of attribution, patching, ablation or a score, with its ranking.

use std::rc::Rc;

use yew::prelude::*;

use super::bars::{BarRow, signed_bars, with_table};
use super::findings::{Findings, bold, mean_and_spread, signed};
use super::method::{score_label, site_label};
use crate::base::sort::StableSort;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::head_id::HeadId;
use crate::data::site::Site;
use crate::data::statistics::{EXTREMES_PER_END, PromptValue, Statistics};
use crate::data::table::{ExportTable, TableCell};
use crate::experiments::analysis::{Method, PatchDirection, PromptResult};
use crate::state::{SettingsPatch, change};
use crate::ui::hooks::Size;
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::params::{Param, Params};
use crate::ui::views::text::token;
use crate::ui::views::tiles::tile;
use crate::{rich, t};

const RANKED_ROWS: usize = 6;
/// The room for the layers' numbers and their title, in CSS pixels.
const LABEL_WIDTH: f32 = 24.0 + Cells::AXIS_TITLE_ROOM;
/// A map of more columns than this has no room for their labels.
const MAX_LABELLED_COLUMNS: usize = 48;
/// Below this share of the metric, the gap between two texts is rounding, and no share of it means anything.
const MIN_RELATIVE_GAP: f32 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapCell {
    pub layer: usize,
    pub column: usize,
}

pub struct EffectMap<'a> {
    findings: &'a Findings,
    layers: usize,
    columns: usize,
    /// The cells so far, layer by layer. For patching, each is a share of the gap between the two texts' metrics.
    cells: Rc<[Statistics]>,
}

/// A position's label, which names both tokens where the texts differ.
fn position_label(result: &PromptResult, position: usize) -> String {
    let clean = &result.tokens[position];
    match result.corrupted_tokens.get(position) {
        Some(corrupted) if corrupted.id != clean.id => format!("{}/{}", clean.label, corrupted.label),
        _ => clean.label.clone(),
    }
}

impl<'a> EffectMap<'a> {
    /// `None` for patching between texts whose metrics are the same, since there is then no gap to recover.
    ///
    /// In a set, each change is divided by the mean gap. A prompt's own gap may be near 0, and would swamp the mean.
    pub fn new(findings: &'a Findings) -> Option<Self> {
        let summary = &findings.summary;
        let factor = match findings.analysis.method {
            Method::Patching { direction, .. } => {
                let clean = summary.metric.mean();
                let corrupted = summary.altered_metric.mean();
                let gap = Some(clean - corrupted)
                    .filter(|gap| gap.abs() > MIN_RELATIVE_GAP * clean.abs().max(corrupted.abs()))?;
                if direction == PatchDirection::Denoising { 1.0 / gap } else { -1.0 / gap }
            }
            _ => 1.0,
        };
        let [layers, columns] = summary.first.shape;
        Some(Self { findings, layers, columns, cells: summary.cells.iter().map(|cell| cell.scaled(factor)).collect() })
    }

    fn method(&self) -> &Method {
        &self.findings.analysis.method
    }

    pub fn get(&self, MapCell { layer, column }: MapCell) -> Option<&Statistics> {
        self.cells.get(layer * self.columns + column)
    }

    fn is_mlp(&self, column: usize) -> bool {
        *self.method() == Method::Attribution && column + 1 == self.columns
    }

    /// Whether its columns are KV heads, each of which may serve several query heads.
    pub fn is_by_kv_head(&self) -> bool {
        matches!(self.method(), Method::Patching { site: Site::K | Site::V, .. })
    }

    /// The head or KV head that a cell stands for.
    pub fn head_at(&self, MapCell { layer, column }: MapCell) -> Option<HeadId> {
        let is_other = self.method().is_by_position() || self.is_mlp(column);
        (!is_other).then_some(HeadId { layer, head: column })
    }

    /// The cells so far, from the highest mean to the lowest. Attribution ranks only its heads.
    pub fn ranked(&self) -> Vec<MapCell> {
        let mut indices: Vec<usize> =
            (0..self.cells.len()).filter(|index| !self.is_mlp(index % self.columns)).collect();
        indices.stable_sort_by(|&a, &b| self.cells[b].mean().total_cmp(&self.cells[a].mean()));
        indices.into_iter().map(|index| MapCell { layer: index / self.columns, column: index % self.columns }).collect()
    }

    /// An ablated head matters if the metric falls, so that list begins at the bottom.
    pub fn lowest_first(&self, params: &Params) -> Param<bool> {
        params.switch("lowest-first", matches!(self.method(), Method::Ablation(_)))
    }

    /// The cell that `layer` and `head` or `position` choose. It defaults to the first in the ranking.
    pub fn chosen(&self, params: &Params) -> MapCell {
        let ranked = self.ranked();
        let first = if self.lowest_first(params).value { ranked.last() } else { ranked.first() };
        let default = first.copied().unwrap_or(MapCell { layer: 0, column: 0 });
        let column = params.optional(self.column_setting(), |text| match text.trim() {
            "mlp" => Some(usize::MAX),
            number => number.parse().ok(),
        });
        MapCell {
            layer: params.index("layer", self.layers, default.layer).value,
            column: column.unwrap_or(default.column).min(self.columns - 1),
        }
    }

    fn column_setting(&self) -> &'static str {
        if self.method().is_by_position() { "position" } else { "head" }
    }

    /// The patch that chooses a cell, as a function that outlives the map.
    fn chooser(&self) -> impl Fn(MapCell) -> SettingsPatch + use<> {
        let name = self.column_setting();
        let mlp_column = Some(self.columns - 1).filter(|&last| self.is_mlp(last));
        move |MapCell { layer, column }| {
            vec![
                change("layer", layer),
                if Some(column) == mlp_column { change(name, "mlp") } else { change(name, column) },
            ]
        }
    }

    /// The patch that keeps this cell chosen, whatever the ranking becomes.
    pub fn choose(&self, cell: MapCell) -> SettingsPatch {
        self.chooser()(cell)
    }

    /// What the columns are.
    fn column_name(&self) -> String {
        match self.method() {
            method if method.is_by_position() => t!("map-column-position"),
            _ if self.is_by_kv_head() => t!("map-column-kv-head"),
            _ => t!("ranking-column-head"),
        }
    }

    fn column_label(&self, column: usize) -> String {
        match column {
            _ if self.method().is_by_position() => position_label(&self.findings.summary.first, column),
            _ if self.is_mlp(column) => t!("map-mlp"),
            _ => column.to_string(),
        }
    }

    /// A cell's short name, such as `9.6`, or `5 · John` for a position.
    pub fn name(&self, cell: MapCell) -> String {
        self.head_at(cell)
            .map_or_else(|| format!("{} · {}", cell.layer, self.column_label(cell.column)), |head| head.to_string())
    }

    fn title(&self) -> String {
        let metric = self.findings.metric_name();
        match *self.method() {
            Method::Patching { site, direction: PatchDirection::Denoising } => {
                t!("map-recovered", metric = metric, site = site_label(site))
            }
            Method::Patching { site, .. } => t!("map-lost", metric = metric, site = site_label(site)),
            Method::Ablation(_) => t!("map-ablation", metric = metric),
            Method::HeadScores(score) => score_label(score),
            _ => t!("map-attribution", metric = metric),
        }
    }

    /// The map of the means, or with `shows_spread`, of the standard deviations.
    pub fn map_tile(&self, params: &Params, chosen: MapCell, shows_spread: bool, room: Size) -> Html {
        let map = MaskedMatrix::from_fn(self.layers, self.columns, |layer, column| {
            let cell = self.get(MapCell { layer, column })?;
            if shows_spread { cell.standard_deviation() } else { Some(cell.mean()) }
        });
        let height = (room.height / self.layers as f32).clamp(14.0, 44.0).floor();
        let largest = map.largest_magnitude();
        let cells = match self.method() {
            _ if shows_spread => Cells::weights(map, height),
            Method::HeadScores(_) => Cells::weights(map, height),
            _ => Cells::signed(map, largest, height),
        };
        let labelled_columns = if self.columns <= MAX_LABELLED_COLUMNS { self.columns } else { 0 };
        let choose = self.chooser();
        let on_point =
            params.on_patch.reform(move |PointedCell { cell: [layer, column], .. }| choose(MapCell { layer, column }));
        let cells = cells
            .cell_width(((room.width - LABEL_WIDTH) / self.columns as f32).min(56.0))
            .row_labels(&(0..self.layers).map(|layer| layer.to_string()).collect::<Vec<_>>())
            .column_labels(&(0..labelled_columns).map(|column| self.column_label(column)).collect::<Vec<_>>())
            .axis_titles(t!("ranking-column-layer"), self.column_name())
            .cursor("cursor", [chosen.layer, chosen.column])
            .with_values()
            .with_legend()
            .on_point(t!("map-keys"), on_point);
        let title = if shows_spread { t!("map-spread", title = self.title()) } else { self.title() };
        tile("map", title, cells)
    }

    /// The strongest few cells as bars. Its table has them all.
    pub fn ranking_tile(&self, params: &Params, chosen: MapCell) -> Html {
        let lowest_first = self.lowest_first(params).value;
        let mut ranked = self.ranked();
        if lowest_first {
            ranked.reverse();
        }
        let rows = ranked.iter().take(RANKED_ROWS).filter_map(|&cell| {
            let statistics = self.get(cell)?;
            Some(BarRow {
                is_chosen: cell == chosen,
                onclick: Some(params.on_click_patch(self.choose(cell))),
                ..BarRow::plain(token("plain", &self.name(cell)), statistics.mean(), mean_and_spread(statistics))
            })
        });
        let full = ranked.iter().filter_map(|&cell| self.get(cell)).map(|cell| cell.mean().abs()).fold(0.0, f32::max);
        let bars = signed_bars(rows, full);

        let column_name = self.column_name();
        let cells = self.cells.clone();
        let columns = self.columns;
        let table = move || {
            let record = |&MapCell { layer, column }: &MapCell| {
                let cell = &cells[layer * columns + column];
                let mut record = Vec::from([layer as f32, column as f32, cell.mean()].map(TableCell::Number));
                record.push(cell.standard_deviation().map_or(TableCell::Blank, TableCell::Number));
                record.push(TableCell::Number(cell.count() as f32));
                record
            };
            let names = [
                t!("ranking-column-layer"),
                column_name.clone(),
                t!("map-column-mean"),
                t!("map-column-spread"),
                t!("map-column-prompts"),
            ];
            ExportTable::from_records(names.into(), ranked.iter().map(record))
        };
        tile("ranking", if lowest_first { t!("map-lowest") } else { t!("map-highest") }, with_table(bars, table))
    }

    /// One sentence on the chosen cell, once it has been computed.
    pub fn sentence(&self, cell: MapCell) -> Html {
        let Some(statistics) = self.get(cell) else { return t!("map-cell-pending").into() };
        let value = bold(mean_and_spread(statistics));
        let metric = self.findings.metric_name();
        let layer = cell.layer.to_string();
        let place = match self.head_at(cell) {
            Some(head) if self.is_by_kv_head() => rich!("map-place-kv-head", head = bold(head.to_string())),
            Some(head) => rich!("map-place-head", head = bold(head.to_string())),
            None if self.is_mlp(cell.column) => rich!("map-place-mlp", layer = layer),
            None => {
                let token = token("plain", &self.column_label(cell.column));
                rich!("map-place-position", layer = layer, position = cell.column.to_string(), token = token)
            }
        };
        match self.method() {
            Method::Patching { direction: PatchDirection::Denoising, .. } => {
                rich!("map-cell-recovered", place = place, value = value)
            }
            Method::Patching { .. } => rich!("map-cell-lost", place = place, value = value),
            Method::Ablation(_) => rich!("map-cell-ablation", place = place, metric = metric, value = value),
            Method::HeadScores(_) => rich!("map-cell-score", place = place, value = value),
            _ => rich!("map-cell-attribution", place = place, metric = metric, value = value),
        }
    }

    /// The prompts on which a cell is highest and lowest. `on_click` gives the handler for the prompt at an index.
    pub fn prompts_tile(&self, cell: MapCell, on_click: impl Fn(usize) -> Option<Callback<MouseEvent>>) -> Html {
        let Some(statistics) = self.get(cell) else { return Html::default() };
        let prompts = &self.findings.analysis.prompts;
        let extremes = statistics.extremes();
        let full = extremes.iter().map(|extreme| extreme.value.abs()).fold(0.0, f32::max);
        let bars = |extremes: &[PromptValue]| {
            let row = |&PromptValue { prompt, value }: &PromptValue| {
                let text = &prompts[prompt].text;
                let label = html! { <bdi class="prompt-text" title={text.clone()}>{ text }</bdi> };
                BarRow { onclick: on_click(prompt), ..BarRow::plain(label, value, signed(value)) }
            };
            signed_bars(extremes.iter().map(row), full)
        };
        let (highest, lowest) = extremes.split_at(extremes.len().min(EXTREMES_PER_END));
        let between = statistics.count() - extremes.len();
        let lists = html! {
            <>
                { bars(highest) }
                if between > 0 {
                    <p class="note">{ t!("map-prompts-between", count = between) }</p>
                }
                { bars(lowest) }
                if matches!(self.method(), Method::Patching { .. }) {
                    <p class="note">{ t!("map-prompts-shares") }</p>
                }
            </>
        };
        let records: Vec<_> = extremes
            .iter()
            .map(|extreme| vec![TableCell::from(&*prompts[extreme.prompt].text), TableCell::Number(extreme.value)])
            .collect();
        let table = move || {
            ExportTable::from_records(vec![t!("prompt-text"), t!("column-plot-value")], records.iter().cloned())
        };
        tile("prompts", t!("map-prompts", cell = self.name(cell)), with_table(lists, table))
    }
}
