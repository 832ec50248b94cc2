//! Renders the overview of every head, as a grid of thumbnails or as a ranked list.

use yew::prelude::*;

use super::AttentionPanel;
use super::ranking::{HeadRanking, metric_name};
use super::toolbar::setting_callback;
use crate::data::analysis::grouping::{HeadChoice, HeadSelection};
use crate::data::analysis::head_metrics::HeadMetric;
use crate::data::head_id::HeadId;
use crate::data::model_info::AttentionKind;
use crate::state::{Named, View};
use crate::t;
use crate::ui::views::controls::{checkbox, select};
use crate::ui::views::head_grid::{HeadGrid, HeadMapSource, Thumbnail, head_name};

impl AttentionPanel {
    /// The overview of the heads, with `footer` beneath it.
    pub fn head_overview(&self, footer: Html) -> Html {
        let Self { maps, state, .. } = self;
        let HeadSelection { layer, head } = self.chosen();
        let on_mean = self.on_head().reform(move |is_mean| {
            let head = if is_mean { HeadChoice::Mean } else { HeadChoice::One(0) };
            HeadSelection { layer, head }
        });
        let map_source = match &maps.patched_photo {
            Some(patched_photo) if self.view != View::Heatmap => {
                HeadMapSource::Patches(patched_photo.grid, state.direction, self.subject)
            }
            _ => HeadMapSource::Grouped(self.grouping.clone()),
        };
        let ablated_heads =
            if maps.kind == AttentionKind::SelfAttention { state.ablated_heads.clone() } else { Vec::new() };
        html! {
            <section class="panel heads" part="panel heads">
                <header>
                    <h2>{ t!("heads-title") }</h2>
                    if maps.has_all_heads() {
                        { self.metric_menu() }
                    }
                    if maps.has_whole_layers() {
                        { checkbox(t!("mean"), t!("mean-hint"), head == HeadChoice::Mean, on_mean) }
                    }
                </header>
                if let Some(heads) = maps.recorded_heads.as_ref().filter(|_| !maps.has_all_heads()) {
                    <div class="recorded-heads">{ for heads.iter().map(|&id| self.head_button(id, &map_source)) }</div>
                } else if let Some(metric) = state.rank {
                    <HeadRanking panel={self.clone()} {metric} {map_source} {ablated_heads} />
                } else {
                    <HeadGrid
                        key={maps.kind.name()}
                        layers={maps.layer_count()}
                        heads={maps.head_count()}
                        kv_heads={maps.kv_heads}
                        masks={maps.masks.clone()}
                        weights={maps.layers.clone()}
                        {map_source}
                        scale={state.scale}
                        {ablated_heads}
                        chosen={self.chosen()}
                        on_choose={self.on_head()}
                    />
                }
                { footer }
            </section>
        }
    }

    /// A thumbnail that chooses one of a recording's heads.
    fn head_button(&self, id @ HeadId { layer, head }: HeadId, map_source: &HeadMapSource) -> Html {
        let choice = HeadSelection::one(layer, head);
        html! {
            <button title={head_name(layer, head, false)} aria-pressed={(choice == self.chosen()).to_string()}
                onclick={self.on_head().reform(move |_| choice)}>
                <Thumbnail weights={self.maps.layers[layer].clone()} {head} mask={self.maps.masks[layer]}
                    map_source={map_source.clone()} scale={self.state.scale} pixels=56 />
                { id.to_string() }
            </button>
        }
    }

    /// The menu of the metrics by which these heads can be ranked.
    fn metric_menu(&self) -> Html {
        let mut options = vec![(None, t!("rank-none"))];
        for &(metric, _) in HeadMetric::NAMES {
            if metric.applies_to(self.maps.is_square(), self.maps.patched_photo.is_some()) {
                options.push((Some(metric), metric_name(metric)));
            }
        }
        select(t!("rank"), self.state.rank, options, setting_callback(&self.dispatch, "rank").reform(Named::name))
    }
}
