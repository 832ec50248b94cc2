//! A chart of lines, and of points that can be chosen.

mod svg;

use std::rc::Rc;

use plotters::prelude::*;
use yew::prelude::*;

use self::svg::{Nodes, UNITS, styled};
use super::figure::px;
use super::text::{power_of_ten, whole};
use crate::data::table::{ExportTable, TableCell};
use crate::t;
use crate::ui::export::use_table;

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Linear(f64, f64),
    /// Between two powers of ten, given by their exponents.
    Log(f64, f64),
    /// Whole numbers from 0, this many.
    Count(usize),
    /// From 0 to 1.
    Percent,
}

impl Axis {
    /// The powers of ten around some positive values.
    pub fn log_around(values: impl Iterator<Item = f64> + Clone) -> Self {
        let exponents = values.filter(|&value| value > 0.0).map(f64::log10);
        let low = exponents.clone().reduce(f64::min).map_or(0.0, f64::floor);
        Self::Log(low, exponents.fold(low + 1.0, f64::max).ceil())
    }

    fn range(self) -> std::ops::Range<f64> {
        match self {
            Self::Linear(low, high) | Self::Log(low, high) => low..high.max(low + 1e-6),
            Self::Count(count) => -0.5..count as f64 - 0.5,
            Self::Percent => 0.0..1.0,
        }
    }

    /// Values past either end are drawn at that end.
    fn place(self, value: f64) -> f64 {
        let place = if let Self::Log(..) = self { value.log10() } else { value };
        place.max(self.range().start).min(self.range().end)
    }

    fn most_ticks(self, room: f32) -> usize {
        let whole_ticks = match self {
            Self::Log(low, high) => (high - low) as usize + 1,
            Self::Count(count) => count + 1,
            _ => usize::MAX,
        };
        (room as usize).max(3).min(whole_ticks)
    }

    fn tick(self, place: f64) -> String {
        match self {
            Self::Linear(..) if place.abs() >= 1000.0 => whole(place as usize),
            Self::Linear(..) => ((place * 1000.0).round() / 1000.0 + 0.0).to_string().replace('-', "−"),
            Self::Log(..) if (place - place.round()).abs() < 1e-6 => power_of_ten(place.round() as i32),
            Self::Count(_) if (place - place.round()).abs() < 1e-6 => whole(place.round() as usize),
            Self::Log(..) | Self::Count(_) => String::new(),
            Self::Percent => format!("{:.0}%", 100.0 * place),
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct Series {
    pub name: String,
    pub points: Vec<(f64, f64)>,
    /// Each point is a measurement, and gets a dot.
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

#[derive(Clone, PartialEq)]
pub struct Plot {
    /// Width and height.
    pub size: [f32; 2],
    pub x: Axis,
    pub y: Axis,
    pub x_title: String,
    /// At most four. Each has its own colour and its own dashes.
    pub series: Vec<Series>,
    /// An upright line at this `x`.
    pub rule: Option<f64>,
}

#[derive(PartialEq)]
pub struct Point {
    pub at: (f64, f64),
    pub name: String,
    pub is_chosen: bool,
    pub on_click: Callback<()>,
}

impl Plot {
    pub fn with_points(self, points: Vec<Point>) -> Html {
        html! { <PlotView plot={Rc::new(self)} points={Rc::new(points)} /> }
    }

    /// Gives where each of `points` falls, in pixels.
    fn draw(&self, points: &[Point], drawn: &mut Vec<Html>) -> Option<Vec<[f32; 2]>> {
        let &Self { size: [width, height], x, y, .. } = self;
        let units = |pixels: f32| pixels as u32 * UNITS;
        let area = Nodes { size: (units(width.max(120.0)), units(height.max(80.0))), drawn }.into_drawing_area();
        let mut frame = ChartBuilder::on(&area);
        frame
            .margin_top(units(8.0))
            .margin_right(units(16.0))
            .x_label_area_size(units(36.0))
            .y_label_area_size(units(48.0));
        let mut chart = frame.build_cartesian_2d(x.range(), y.range()).ok()?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(styled("grid"))
            .axis_style(styled("axis"))
            .set_all_tick_mark_size(units(3.0))
            .x_labels(x.most_ticks(width / 50.0))
            .y_labels(y.most_ticks(height / 26.0))
            .x_label_formatter(&|&place| x.tick(place))
            .y_label_formatter(&|&place| y.tick(place))
            .x_desc(&self.x_title)
            .draw()
            .ok()?;
        let rule = self
            .rule
            .map(|at| PathElement::new([y.range().start, y.range().end].map(|end| (x.place(at), end)), styled("rule")));
        chart.draw_series(rule).ok()?;
        for (index, series) in self.series.iter().enumerate() {
            let points = series.points.iter().map(|&(across, up)| (x.place(across), y.place(up)));
            let colour = styled(&format!("series-{index}"));
            chart.draw_series(LineSeries::new(points.clone(), colour)).ok()?;
            chart
                .draw_series(points.filter(|_| series.dots).map(|point| Circle::new(point, units(3.0), colour)))
                .ok()?;
        }
        let places = points.iter().map(|point| chart.backend_coord(&(x.place(point.at.0), y.place(point.at.1))));
        Some(places.map(|place| <[i32; 2]>::from(place).map(|units| units as f32 / UNITS as f32)).collect())
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    plot: Rc<Plot>,
    points: Rc<Vec<Point>>,
}

impl From<Plot> for Html {
    fn from(plot: Plot) -> Self {
        plot.with_points(Vec::new())
    }
}

#[component]
fn PlotView(Props { plot, points }: &Props) -> Html {
    let view = use_node_ref();
    let shown = plot.clone();
    let marked = points.clone();
    let mut drawn = Vec::new();
    use_table(&view, move || {
        let lines = shown.series.iter().flat_map(|Series { name, points, .. }| points.iter().map(move |at| (name, at)));
        let records = marked.iter().map(|point| (&point.name, &point.at)).chain(lines);
        let records = records.map(|(name, &(x, y))| {
            vec![TableCell::Text(name.clone()), TableCell::Number(x as f32), TableCell::Number(y as f32)]
        });
        let mut table = ExportTable::of_records(&t!("columns-plot"), records);
        table.columns.insert(1, shown.x_title.clone());
        table
    });
    let places = plot.draw(points, &mut drawn).unwrap_or_default();
    drawn.extend(points.iter().zip(places).map(|(point, [x, y])| html! {
        <circle class={classes!("point", point.is_chosen.then_some("chosen"))} cx={px(x)} cy={px(y)} r={if point.is_chosen { "7" } else { "5" }}
            onclick={point.on_click.reform(drop)}><title>{ &point.name }</title></circle>
    }));
    let keys = plot.series.iter().enumerate().filter(|(_, series)| !series.name.is_empty()).map(|(index, series)| {
        html! { <li><svg width="22" height="8" aria-hidden="true"><polyline class={format!("series-{index}")} points="1,4 21,4" /></svg>{ &series.name }</li> }
    });
    html! {
        <div ref={view} class="plot">
            <svg aria-hidden="true" width={px(plot.size[0])} height={px(plot.size[1])}>{ for drawn }</svg>
            <ul class="keys">{ for keys }</ul>
        </div>
    }
}
