use fjadra::{Collide, Link, ManyBody, Node, PositionX, PositionY, Simulation, SimulationBuilder};

use super::{GraphLayout, GraphLayoutResult};
use crate::base::error::Result;
use crate::data::graph::{Graph, Point};
use crate::experiments::context::{Compute, ExperimentContext};
use crate::experiments::encode;

/// Keeps unlinked parts from drifting away.
const GRAVITY: f64 = 0.06;

fn simulation(graph: &Graph) -> Simulation {
    let ticks: f64 = if graph.nodes.len() > 1_000 { 100.0 } else { 300.0 };
    SimulationBuilder::default()
        .with_alpha_decay(1.0 - 0.001_f64.powf(ticks.recip()))
        .build(graph.nodes.iter().map(|_| Node::default()))
        .add_force("links", Link::new(graph.links.iter().map(|&[source, target]| (source as usize, target as usize))))
        .add_force("repulsion", ManyBody::new().strength(-120.0))
        .add_force("bodies", Collide::new().radius(|_| 19.0))
        .add_force("x", PositionX::new().strength(GRAVITY))
        .add_force("y", PositionY::new().strength(GRAVITY))
}

/// Centred, turned so that its long axis lies across the page, and scaled to within 1 of the origin.
fn framed(places: &[[f64; 2]]) -> Vec<Point> {
    let [cx, cy] = [0, 1].map(|axis| places.iter().map(|place| place[axis]).sum::<f64>() / places.len() as f64);
    let centred = || places.iter().map(|[x, y]| [x - cx, y - cy]);
    let (skew, stretch) =
        centred().fold((0.0, 0.0), |(skew, stretch), [x, y]| (skew + 2.0 * x * y, stretch + x * x - y * y));
    let (sin, cos) = (f64::atan2(skew, stretch) / 2.0).sin_cos();
    let reach = centred().map(|[x, y]| x.hypot(y)).fold(1.0, f64::max);
    centred().map(|[x, y]| [x * cos + y * sin, y * cos - x * sin].map(|at| (at / reach) as f32)).collect()
}

impl Compute for GraphLayout {
    async fn perform(&self, lab: &ExperimentContext<'_>) -> Result<GraphLayoutResult> {
        let key = encode(&(self.0.nodes.len(), &self.0.links));
        let mut forces = lab.memory.take(&key, |_| true).unwrap_or_else(|| simulation(&self.0));
        lab.take_turn(|| {
            forces.tick((!forces.is_finished()).into());
            !forces.is_finished()
        });
        let arranged = GraphLayoutResult {
            places: framed(&forces.positions().collect::<Vec<_>>()),
            is_at_rest: forces.is_finished(),
        };
        lab.memory.keep(key, forces);
        Ok(arranged)
    }
}
