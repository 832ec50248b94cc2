//! The built-in graphs. A link names one by its kind, size and seed, so what each generates must never change.

use std::collections::BTreeSet;

use super::{Graph, Node, Point, Split, check_size};
use crate::base::error::Result;
use crate::base::random::Random;

/// Zachary, "An information flow model for conflict and fission in small groups" (1977): each member's
/// friends among the members before.
#[rustfmt::skip]
const KARATE_FRIENDS: [&[u32]; 34] = [
    &[], &[0], &[0, 1], &[0, 1, 2], &[0], &[0], &[0, 4, 5], &[0, 1, 2, 3], &[0, 2], &[2], &[0, 4, 5], &[0], &[0, 3],
    &[0, 1, 2, 3], &[], &[], &[5, 6], &[0, 1], &[], &[0, 1], &[], &[0, 1], &[], &[], &[], &[23, 24], &[], &[2, 23, 24],
    &[2], &[23, 26], &[1, 8], &[0, 24, 25, 28], &[2, 8, 14, 15, 18, 20, 22, 23, 29, 30, 31],
    &[8, 9, 13, 14, 15, 18, 19, 20, 22, 23, 26, 27, 28, 29, 30, 31, 32],
];
const KARATE_OFFICERS_CLUB: [usize; 17] = [9, 14, 15, 18, 20, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33];

const CLASSES: usize = 4;
const FEATURES: usize = 8;
const FEATURE_NOISE: f64 = 0.7;
/// The share of links that stay within a class.
const HOMOPHILY: f64 = 0.93;

/// Zachary's karate club. Each member's feature is a one-hot identity, and only the two leaders are for training.
pub fn karate() -> Graph {
    let member = |index: usize| Node {
        name: index.to_string(),
        features: vec![(index as u32, 1.0)],
        class: Some(KARATE_OFFICERS_CLUB.contains(&index).into()),
        split: Some(if matches!(index, 0 | 33) { Split::Train } else { Split::Test }),
    };
    let links =
        (0..).zip(KARATE_FRIENDS).flat_map(|(member, friends)| friends.iter().map(move |&friend| [friend, member]));
    Graph { nodes: (0..KARATE_FRIENDS.len()).map(member).collect(), links: links.collect(), directed: false }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphShape {
    /// Links fall evenly, mostly within a class.
    Communities,
    /// The same, but a few nodes draw many links.
    Hubs,
    /// A lattice, whose size settles its links.
    Grid,
}

/// A random graph in four classes. A node's features are its one-hot class plus noise.
pub fn generate(shape: GraphShape, nodes: usize, links: usize, seed: u64) -> Result<Graph> {
    check_size(nodes, if shape == GraphShape::Grid { 0 } else { links })?;
    let random = &mut Random::seeded(seed);
    let classes: Vec<usize> = match shape {
        GraphShape::Grid => {
            grid_positions(nodes).iter().map(|[x, y]| usize::from(*x > 0.0) + 2 * usize::from(*y > 0.0)).collect()
        }
        _ => (0..nodes).map(|node| node % CLASSES).collect(),
    };
    let links = match shape {
        GraphShape::Communities => random_links(nodes, links, 1, random),
        GraphShape::Hubs => random_links(nodes, links, 4, random),
        GraphShape::Grid => grid_links(nodes),
    };
    let mut generated = vec![Node::default(); nodes];
    let mut class_sizes = [0; CLASSES];
    for index in random.permutation(nodes) {
        let class = classes[index];
        let feature = |at: usize| (at as u32, (f64::from(at == class) + FEATURE_NOISE * random.normal()) as f32);
        let split = Split::by_default(class_sizes[class]);
        let features = (0..FEATURES).map(feature).collect();
        generated[index] = Node { name: index.to_string(), features, class: Some(class), split: Some(split) };
        class_sizes[class] += 1;
    }
    Ok(Graph { nodes: generated, links, directed: false })
}

/// Draws `wanted` distinct links, or every pair if there are fewer. A `skew` above 1 favours the first nodes.
fn random_links(nodes: usize, wanted: usize, skew: i32, random: &mut Random) -> Vec<[u32; 2]> {
    let wanted = wanted.min(nodes * (nodes - 1) / 2);
    let mut links = BTreeSet::new();
    // Taking the nodes in turn leaves none of them out.
    for (attempt, node) in (0..nodes).cycle().enumerate() {
        if links.len() == wanted {
            break;
        }
        // After many attempts the likely pairs are used up, so any pair will do.
        let is_crowded = attempt > 4 * wanted;
        let mut other = ((0..skew).map(|_| random.uniform()).product::<f64>() * nodes as f64) as usize;
        if is_crowded {
            other = random.index_below(nodes);
        } else if random.uniform() < HOMOPHILY {
            other = other - other % CLASSES + node % CLASSES;
        }
        if other != node && other < nodes {
            links.insert([node.min(other) as u32, node.max(other) as u32]);
        }
    }
    links.into_iter().collect()
}

fn grid_columns(nodes: usize) -> usize {
    (nodes * 3 / 2).isqrt()
}

fn grid_links(nodes: usize) -> Vec<[u32; 2]> {
    let columns = grid_columns(nodes);
    let across = (1..nodes).filter(|node| node % columns != 0).map(|node| [node - 1, node]);
    let down = (columns..nodes).map(|node| [node - columns, node]);
    across.chain(down).map(|link| link.map(|node| node as u32)).collect()
}

/// The position of each node of a grid graph.
pub fn grid_positions(nodes: usize) -> Vec<Point> {
    let columns = grid_columns(nodes);
    let place = |index: usize, count: usize| (2.0 * index as f32 + 1.0 - count as f32) / columns as f32;
    (0..nodes).map(|node| [place(node % columns, columns), place(node / columns, nodes.div_ceil(columns))]).collect()
}
