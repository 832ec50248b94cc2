//! A chart of lines, and of points that can be chosen.

mod axis;
mod svg;

use std::rc::Rc;

use plotters::prelude::*;
use yew::prelude::*;

pub use self::axis::Axis;
use self::svg::{SvgBackend, UNITS_PER_PIXEL, class_colour};
use super::figure::px;
use crate::data::table::{ExportTable, TableCell};
use crate::t;
use crate::ui::export::use_export_table;

/// A line through some `(x, y)` points. If its name is empty, the legend leaves it out.
#[derive(Clone, PartialEq)]
pub struct Series {
    pub name: String,
    pub points: Vec<(f64, f64)>,
    /// Whether each point is a measurement, and so gets a dot.
    pub dots: bool,
}

impl Series {
    pub fn line(name: String, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { name, points: points.into_iter().collect(), dots: false }
    }

    pub fn dots(name: String, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { dots: true, ..Self::line(name, points) }
    }
}

/// A line chart, which converts into `Html`.
#[derive(Clone, PartialEq)]
pub struct Plot {
    /// The width and height, in pixels.
    pub size: [f32; 2],
    pub x: Axis,
    pub y: Axis,
    pub x_title: String,
    /// At most four series, each of which gets its own colour and dashes.
    pub series: Vec<Series>,
    /// The `x` of a vertical line, such as one that marks the current epoch.
    pub vertical_line: Option<f64>,
}

/// A named point on a plot, which can be clicked on.
#[derive(PartialEq)]
pub struct PlotPoint {
    pub at: (f64, f64),
    pub name: String,
    pub is_chosen: bool,
    pub on_click: Callback<()>,
}

impl Plot {
    pub fn with_points(self, points: Vec<PlotPoint>) -> Html {
        html! { <PlotView plot={Rc::new(self)} points={Rc::new(points)} /> }
    }

    /// Appends the axes and the series to `nodes`, and returns the pixel at which each of `points` falls.
    fn draw(&self, points: &[PlotPoint], nodes: &mut Vec<Html>) -> Option<Vec<[f32; 2]>> {
        let &Self { size: [width, height], x, y, .. } = self;
        let units = |pixels: f32| pixels as u32 * UNITS_PER_PIXEL;
        let size = (units(width.max(120.0)), units(height.max(80.0)));
        let area = SvgBackend { size, nodes }.into_drawing_area();
        let mut builder = ChartBuilder::on(&area);
        builder.margin_top(units(8.0)).margin_right(units(16.0));
        builder.x_label_area_size(units(36.0)).y_label_area_size(units(48.0));
        let mut chart = builder.build_cartesian_2d(x.range(), y.range()).ok()?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(class_colour("grid"))
            .axis_style(class_colour("axis"))
            .set_all_tick_mark_size(units(3.0))
            .x_labels(x.max_ticks(width / 50.0))
            .y_labels(y.max_ticks(height / 26.0))
            .x_label_formatter(&|&coordinate| x.tick_label(coordinate))
            .y_label_formatter(&|&coordinate| y.tick_label(coordinate))
            .x_desc(&self.x_title)
            .draw()
            .ok()?;

        let rule = self.vertical_line.map(|value| {
            let ends = [y.range().start, y.range().end].map(|end| (x.coordinate(value), end));
            PathElement::new(ends, class_colour("rule"))
        });
        chart.draw_series(rule).ok()?;

        let coordinates = |&(x_value, y_value): &(f64, f64)| (x.coordinate(x_value), y.coordinate(y_value));
        for (index, series) in self.series.iter().enumerate() {
            let vertices = series.points.iter().map(coordinates);
            let colour = class_colour(&format!("series-{index}"));
            chart.draw_series(LineSeries::new(vertices.clone(), colour)).ok()?;
            if series.dots {
                chart.draw_series(vertices.map(|vertex| Circle::new(vertex, units(3.0), colour))).ok()?;
            }
        }

        let pixel_of = |point: &PlotPoint| {
            let (x_units, y_units) = chart.backend_coord(&coordinates(&point.at));
            [x_units, y_units].map(|units| units as f32 / UNITS_PER_PIXEL as f32)
        };
        Some(points.iter().map(pixel_of).collect())
    }

    /// The numbers of the points and then of the series, for export.
    fn table(&self, points: &[PlotPoint]) -> ExportTable {
        let record = |name: &str, &(x, y): &(f64, f64)| {
            vec![TableCell::from(name), TableCell::Number(x as f32), TableCell::Number(y as f32)]
        };
        let mut records: Vec<_> = points.iter().map(|point| record(&point.name, &point.at)).collect();
        for series in &self.series {
            records.extend(series.points.iter().map(|point| record(&series.name, point)));
        }
        let columns = vec![t!("column-plot-series"), self.x_title.clone(), t!("column-plot-value")];
        ExportTable::from_records(columns, records.into_iter())
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    plot: Rc<Plot>,
    points: Rc<Vec<PlotPoint>>,
}

impl From<Plot> for Html {
    fn from(plot: Plot) -> Self {
        plot.with_points(Vec::new())
    }
}

fn point_mark(point: &PlotPoint, [x, y]: [f32; 2]) -> Html {
    let class = classes!("point", point.is_chosen.then_some("chosen"));
    let radius = if point.is_chosen { "7" } else { "5" };
    html! {
        <circle {class} cx={px(x)} cy={px(y)} r={radius} onclick={point.on_click.reform(drop)}>
            <title>{ &point.name }</title>
        </circle>
    }
}

fn legend_entry(index: usize, series: &Series) -> Html {
    html! {
        <li>
            <svg width="22" height="8" aria-hidden="true">
                <polyline class={format!("series-{index}")} points="1,4 21,4" />
            </svg>
            { &series.name }
        </li>
    }
}

#[component]
fn PlotView(Props { plot, points }: &Props) -> Html {
    let view = use_node_ref();
    use_export_table(&view, {
        let plot = plot.clone();
        let points = points.clone();
        move || plot.table(&points)
    });

    let mut nodes = Vec::new();
    let pixels = plot.draw(points, &mut nodes).unwrap_or_default();
    nodes.extend(points.iter().zip(pixels).map(|(point, pixel)| point_mark(point, pixel)));
    let named_series = plot.series.iter().enumerate().filter(|(_, series)| !series.name.is_empty());
    let [width, height] = plot.size;
    html! {
        <div ref={view} class="plot">
            <svg aria-hidden="true" width={px(width)} height={px(height)}>{ for nodes }</svg>
            <ul class="keys" part="legend">{ for named_series.map(|(index, series)| legend_entry(index, series)) }</ul>
        </div>
    }
}
