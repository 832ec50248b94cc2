//! Lays a graph out by simulating forces on its nodes, as d3-force does.

use fjadra::{Collide, Link, ManyBody, Node, PositionX, PositionY, Simulation, SimulationBuilder};

use super::{GraphLayout, GraphLayoutResult};
use crate::base::error::Result;
use crate::data::graph::{Graph, Point};
use crate::experiments::context::ExperimentContext;
use crate::experiments::encode;

/// A pull towards the origin, which keeps unlinked parts of the graph from drifting away.
const GRAVITY: f64 = 0.06;

fn new_simulation(graph: &Graph) -> Simulation {
    // The simulation ends when its temperature, which it calls alpha, has decayed to 0.001. That takes this many ticks.
    let ticks: f64 = if graph.nodes.len() > 1_000 { 100.0 } else { 300.0 };
    let links = graph.links.iter().map(|&[source, target]| (source as usize, target as usize));
    SimulationBuilder::default()
        .with_alpha_decay(1.0 - 0.001_f64.powf(ticks.recip()))
        .build(graph.nodes.iter().map(|_| Node::default()))
        .add_force("links", Link::new(links))
        .add_force("repulsion", ManyBody::new().strength(-120.0))
        .add_force("bodies", Collide::new().radius(|_| 19.0))
        .add_force("x", PositionX::new().strength(GRAVITY))
        .add_force("y", PositionY::new().strength(GRAVITY))
}

/// Centres the positions, rotates them so that their principal axis is horizontal, and scales them into the unit disc.
fn fit_to_unit_disc(positions: &[[f64; 2]]) -> Vec<Point> {
    let mean = |axis: usize| positions.iter().map(|position| position[axis]).sum::<f64>() / positions.len() as f64;
    let mean_x = mean(0);
    let mean_y = mean(1);
    let centred = || positions.iter().map(|[x, y]| [x - mean_x, y - mean_y]);

    // The principal axis lies at the angle θ for which `tan 2θ = 2 Σxy / (Σx² − Σy²)`.
    let mut numerator = 0.0;
    let mut denominator = 0.0;
    for [x, y] in centred() {
        numerator += 2.0 * x * y;
        denominator = denominator + x * x - y * y;
    }
    let (sin, cos) = (f64::atan2(numerator, denominator) / 2.0).sin_cos();

    let radius = centred().map(|[x, y]| x.hypot(y)).fold(1.0, f64::max);
    let rotated = centred().map(|[x, y]| [x * cos + y * sin, y * cos - x * sin]);
    rotated.map(|position| position.map(|coordinate| (coordinate / radius) as f32)).collect()
}

impl GraphLayout {
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<GraphLayoutResult> {
        let Self(graph) = self;
        let cache_key = encode(&(graph.nodes.len(), &graph.links));
        let mut simulation = context.cache.take(&cache_key, |_| true).unwrap_or_else(|| new_simulation(graph));
        context.run_time_slice(|| {
            if !simulation.is_finished() {
                simulation.tick(1);
            }
            !simulation.is_finished()
        });
        let positions: Vec<_> = simulation.positions().collect();
        let result =
            GraphLayoutResult { positions: fit_to_unit_disc(&positions), is_at_rest: simulation.is_finished() };
        context.cache.insert(cache_key, simulation);
        Ok(result)
    }
}
