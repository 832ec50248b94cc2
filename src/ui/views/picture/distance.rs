//! Plots each head's mean attention distance by layer, with those of a convolution and of uniform attention.

use std::rc::Rc;

use yew::prelude::*;

use crate::data::analysis::grouping::HeadSelection;
use crate::data::analysis::patches::{convolution_distance, mean_distance};
use crate::data::patch_grid::PatchGrid;
use crate::ui::hooks::use_size;
use crate::ui::views::map_view::head_description;
use crate::ui::views::plot::{Axis, Plot, PlotPoint, Series};
use crate::{rich, t};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub grid: PatchGrid,
    /// The mean attention distances, by layer and then by head, of the layers that have arrived.
    pub distances: Rc<Vec<Vec<f32>>>,
    pub layer_count: usize,
    pub chosen: HeadSelection,
    pub on_choose: Callback<HeadSelection>,
}

/// The mean attention distance of one head.
#[derive(Clone, Copy)]
struct HeadDistance {
    layer: usize,
    head: usize,
    distance: f32,
}

fn each_head(distances: &[Vec<f32>]) -> impl Iterator<Item = HeadDistance> {
    distances.iter().enumerate().flat_map(|(layer, heads)| {
        heads.iter().enumerate().map(move |(head, &distance)| HeadDistance { layer, head, distance })
    })
}

fn format_distance(distance: f32) -> String {
    format!("{distance:.1}")
}

/// Names the most local head, and counts the heads that look at most twice as far as a convolution.
fn locality_note(distances: &[Vec<f32>], convolution: f32) -> Option<String> {
    let nearest = each_head(distances).min_by(|a, b| a.distance.total_cmp(&b.distance))?;
    let local_heads = each_head(distances).filter(|head| head.distance <= 2.0 * convolution).count();
    Some(t!(
        "caption-nearest",
        layer = nearest.layer,
        head = nearest.head,
        distance = format_distance(nearest.distance),
        local = local_heads,
        near = format_distance(convolution)
    ))
}

/// The distance view, in which each head is a point that can be chosen.
#[component]
pub fn DistancePlot(Props { grid, distances, layer_count, chosen, on_choose }: &Props) -> Html {
    let HeadSelection { layer: chosen_layer, head: chosen_head } = *chosen;
    let area = use_node_ref();
    let size = use_size(&area);
    let uniform = *use_memo(*grid, |&grid| {
        let weights = vec![1.0; grid.rows * grid.columns];
        mean_distance(grid, |_| &weights)
    });
    let convolution = convolution_distance(*grid);
    // Maps from a file do not say how many pixels a patch has.
    let unit = if grid.stride == 1 { t!("unit-patches") } else { t!("unit-pixels") };

    let points = each_head(distances).map(|HeadDistance { layer, head, distance }| PlotPoint {
        at: (layer as f64, distance.into()),
        name: t!("head-name", layer = layer, head = head),
        is_chosen: chosen_layer == layer && chosen_head.index().is_none_or(|chosen| chosen == head),
        on_click: on_choose.reform(move |()| HeadSelection::one(layer, head)),
    });
    let x_ends = [-0.5, *layer_count as f64 - 0.5];
    let level_line = |name: String, distance: f32| Series::line(name, x_ends.map(|x| (x, distance.into())));
    let max_distance = each_head(distances).map(|head| head.distance).fold(uniform.max(convolution), f32::max);
    let title_and_legend_height = if size.width < 480.0 { 66.0 } else { 46.0 };
    let plot = Plot {
        size: [size.width, size.height - title_and_legend_height],
        x: Axis::Count(*layer_count),
        y: Axis::Linear(0.0, 1.08 * f64::from(max_distance)),
        x_title: t!("layer"),
        series: vec![level_line(t!("distance-even"), uniform), level_line(t!("distance-convolution"), convolution)],
        vertical_line: None,
    };

    let chosen_distance = chosen_head.index().and_then(|head| distances.get(chosen_layer)?.get(head));
    let caption = chosen_distance.map(|&distance| {
        let distance = html! { <b class="share">{ format_distance(distance) }</b> };
        rich!(
            "caption-distance",
            place = head_description(chosen_layer, chosen_head),
            unit = unit.clone(),
            distance = distance
        )
    });
    let [input_width, input_height] = grid.input;
    html! {
        <figure class="stage distances">
            <div ref={area} class="drawing">
                if size.width > 0.0 {
                    <div>
                        <h4>{ t!("distance-title", unit = unit, width = input_width, height = input_height) }</h4>
                        { plot.with_points(points.collect()) }
                    </div>
                }
            </div>
            <figcaption>
                <p class="caption" part="caption" aria-live="polite">
                    { caption }
                    { " " }
                    <small>{ locality_note(distances, convolution) }</small>
                </p>
            </figcaption>
        </figure>
    }
}
