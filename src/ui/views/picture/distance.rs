//! Each head's mean attention distance, by layer, between that of a convolution and that of looking everywhere.

use std::rc::Rc;

use yew::prelude::*;

use crate::data::analysis::grouping::HeadChoice;
use crate::data::analysis::patches::{convolution_distance, mean_distance};
use crate::data::patch_grid::PatchGrid;
use crate::ui::hooks::use_size;
use crate::ui::views::plot::{Axis, Plot, Point, Series};
use crate::ui::views::stage::place;
use crate::{rich, t};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub grid: PatchGrid,
    /// By layer and head, as far as they are known.
    pub distances: Rc<Vec<Vec<f32>>>,
    pub layer_count: usize,
    pub chosen: (usize, HeadChoice),
    pub on_choose: Callback<(usize, HeadChoice)>,
}

#[component]
pub fn Distances(Props { grid, distances, layer_count, chosen, on_choose }: &Props) -> Html {
    let area = use_node_ref();
    let size = use_size(&area);
    let even = *use_memo(*grid, |&grid| {
        let weights = vec![1.0; grid.rows * grid.columns];
        mean_distance(grid, |_| &weights)
    });

    let heads = || {
        distances
            .iter()
            .enumerate()
            .flat_map(|(layer, heads)| heads.iter().enumerate().map(move |(head, &far)| (layer, head, far)))
    };
    // Given maps do not say how large a patch is.
    let unit = if grid.stride == 1 { t!("unit-patches") } else { t!("unit-pixels") };
    let pixels = |distance: f32| format!("{distance:.1}");
    let points = heads().map(|(layer, head, distance)| Point {
        at: (layer as f64, distance.into()),
        name: t!("head-name", layer = layer, head = head),
        is_chosen: chosen.0 == layer && chosen.1.index().is_none_or(|chosen| chosen == head),
        on_click: on_choose.reform(move |()| (layer, HeadChoice::One(head))),
    });
    let ends = [-0.5, *layer_count as f64 - 0.5];
    let near = convolution_distance(*grid);
    let level = |name: String, distance: f32| Series::line(name, ends.map(|end| (end, distance.into())));
    let plot = Plot {
        size: [size.width, size.height - if size.width < 480.0 { 66.0 } else { 46.0 }],
        x: Axis::Count(*layer_count),
        y: Axis::Linear(0.0, 1.08 * f64::from(heads().map(|(.., distance)| distance).fold(even.max(near), f32::max))),
        x_title: t!("layer"),
        series: vec![level(t!("distance-even"), even), level(t!("distance-convolution"), near)],
        rule: None,
    };
    let own = distances.get(chosen.0).zip(chosen.1.index()).and_then(|(heads, head)| heads.get(head));
    let own = own.map(|&distance| {
        let place = place(chosen.0, chosen.1);
        rich!(
            "caption-distance",
            place = place,
            unit = unit.clone(),
            distance = html! { <b class="share">{ pixels(distance) }</b> }
        )
    });
    let local = heads().filter(|&(.., distance)| distance <= 2.0 * near).count();
    let nearest = heads().min_by(|a, b| a.2.total_cmp(&b.2)).map(|(layer, head, distance)| {
        t!(
            "caption-nearest",
            layer = layer,
            head = head,
            distance = pixels(distance),
            local = local,
            near = pixels(near)
        )
    });
    html! {
        <figure class="stage distances">
            <div ref={area} class="drawing">
                if size.width > 0.0 {
                    <div><h4>{ t!("distance-title", unit = unit, width = grid.input[0], height = grid.input[1]) }</h4>{ plot.with_points(points.collect()) }</div>
                }
            </div>
            <figcaption><p class="caption" aria-live="polite">{ own }{ " " }<small>{ nearest }</small></p></figcaption>
        </figure>
    }
}
