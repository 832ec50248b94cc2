//! Several heads as one figure for an export: small heatmaps that share their labels, colour scale and colour bar.

use yew::Renderer;
use yew::prelude::*;

use super::AttentionPanel;
use super::head_panel_layout::{HeadPanelLayout, LABEL_GAP, LABEL_PITCH};
use crate::base::error::Result;
use crate::data::analysis::grouping::{HeadChoice, TokenGroup, is_missing_head};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::analysis::scale::ColourScale;
use crate::data::head_id::HeadId;
use crate::ui::export::{MAX_PAGE_WEIGHTS, Mount};
use crate::ui::hooks::PtrEq;
use crate::ui::views::figure::{FONT_SIZE, Label, MapFigure, max_label_width, px};
use crate::ui::views::heatmap::{PAPER_OVERSAMPLING, axis_label};
use crate::ui::views::legend::ColourBar;
use crate::ui::views::raster::Raster;
use crate::ui::views::theme::{self, Ramp, Themed};
use crate::{ensure, t};

const MAX_HEADS: usize = 144;

/// The labels along a side of this `length`: as many as fit, each at the transform that `place` gives for its offset.
fn push_labels(marks: &mut Vec<Html>, labels: &[Label], length: f32, place: &dyn Fn(f32) -> String) {
    let cell = length / labels.len() as f32;
    let step = (LABEL_PITCH / cell).ceil() as usize;
    for (index, label) in labels.iter().enumerate() {
        if index.is_multiple_of(step) {
            marks.push(axis_label(label, FONT_SIZE, None, "end", place((index as f32 + 0.5) * cell)));
        }
    }
}

impl AttentionPanel {
    fn check_heads(&self, heads: &[HeadId]) -> Result<()> {
        let most = (MAX_PAGE_WEIGHTS / (self.grouping.queries.len() * self.grouping.keys.len()).max(1)).min(MAX_HEADS);
        ensure!((1..=most).contains(&heads.len()), Input, "error-export-head-count", most = most);
        let [layer_count, head_count] = self.maps.counts;
        for &HeadId { layer, head } in heads {
            ensure!(
                layer < layer_count && head < head_count,
                Input,
                "error-export-head-range",
                layer = layer,
                head = head,
                layers = layer_count,
                heads = head_count
            );
            ensure!(layer < self.maps.layers.len(), Input, "error-export-head-awaited", layer = layer);
            let is_missing = is_missing_head(self.maps.layers[layer].slice(head));
            ensure!(!is_missing, Input, "error-export-head-missing", layer = layer, head = head);
        }
        Ok(())
    }

    /// The maps of `heads`, one beneath another, so that one colour scale is fitted to them all.
    fn stacked_figure(&self, heads: &[HeadId]) -> MapFigure {
        let Self { maps, grouping, state, .. } = self;
        let mut cells = Vec::new();
        for &HeadId { layer, head } in heads {
            for cell in grouping.map(&maps.layers[layer], HeadChoice::One(head), maps.masks[layer]).cells() {
                cells.push(cell.unwrap_or(f32::NAN));
            }
        }
        let columns = grouping.keys.len();
        let map = MaskedMatrix::from_rows(cells, columns, |_| 0..columns);
        let labels = |groups: &[TokenGroup]| groups.iter().map(Label::new).collect();
        let scale = ColourScale::fit(state.scale, &map);
        MapFigure { map, queries: labels(&grouping.queries), keys: labels(&grouping.keys), scale }
    }

    /// The raw weights of `heads` as a figure that is `width` pixels wide, with the tokens grouped as they are here.
    pub fn head_panel(&self, heads: &[HeadId], width: f32) -> Result<Mount> {
        self.check_heads(heads)?;
        let figure = PtrEq::new(self.stacked_figure(heads));
        let MapFigure { map, queries, keys, scale } = &*figure;
        let label_widths = [max_label_width(keys), max_label_width(queries)];
        let layout = HeadPanelLayout::new(width, heads.len(), [keys.len(), queries.len()], label_widths);

        let mut rasters = Vec::new();
        let mut marks = Vec::new();
        for (index, &HeadId { layer, head }) in heads.iter().enumerate() {
            let frame @ [left, top, map_width, map_height] = layout.frame(index);
            let rows = index * queries.len()..(index + 1) * queries.len();
            let weights = map.window(rows, 0..keys.len(), (PAPER_OVERSAMPLING * map_width.max(map_height)) as usize);
            let positions = PtrEq::new(weights.map(|weight| scale.position(weight)));
            rasters.push(html! { <Raster {positions} ramp={Ramp::of(*scale)} {frame} /> });

            let title = t!("export-head-title", layer = layer, head = head);
            marks.push(html! { <text x={px(left + map_width / 2.0)} y={px(top - 10.0)}>{ title }</text> });
            if index.is_multiple_of(layout.columns) {
                let place = |down: f32| format!("translate({} {})", left - LABEL_GAP, top + down);
                push_labels(&mut marks, queries, map_height, &place);
            }
            // The keys are named beneath the lowest map of each column.
            if index + layout.columns >= heads.len() {
                let y = top + map_height + LABEL_GAP;
                push_labels(&mut marks, keys, map_width, &|across| {
                    format!("translate({} {y}) rotate(-90)", left + across)
                });
            }
        }
        let renormalised = if self.grouping.renormalised { t!("caption-renormalised") } else { String::new() };
        let children = html! {
            <figure class="stage head-panel">
                <div class="drawing">
                    { for rasters }
                    <svg width={px(width)} height={px(layout.height)} text-anchor="middle">{ for marks }</svg>
                </div>
                <figcaption>
                    <p class="caption">{ format!("{} {renormalised}", t!("export-heads-caption")) }</p>
                    <ColourBar figure={figure.clone()} />
                </figcaption>
            </figure>
        };
        Ok(Box::new(move |host, dark| {
            let app = Renderer::<Themed>::with_root_and_props(host, theme::Props { dark, children }).render();
            Box::new(move || app.destroy())
        }))
    }
}
