//! Trains our GAT on Cora with the recipe of Veličković et al. (2018), and prints its test accuracy.
//!
//! `cargo run --release --example cora -- path/to/cora.npz`

use std::error::Error;

use attention_atlas::data::graph::{Graph, HeadMerge, Mechanism, NetworkDesign, Node, Split};
use attention_atlas::ml::training::graph_network::{GraphTrainer, Recipe};
use npyz::npz::NpzArchive;

const SEEDS: u64 = 5;
const PATIENCE: usize = 100;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Row by row, however it was stored.
fn array<T: npyz::Deserialize + Copy>(path: &str, name: &str) -> Result<Vec<T>> {
    let mut archive = NpzArchive::open(path).map_err(|cause| format!("{path} is not a readable .npz file: {cause}"))?;
    let array = archive.by_name(name)?.ok_or(format!("{path} has no array named {name}"))?;
    let columns = if array.order() == npyz::Order::Fortran { array.shape().get(1).copied().unwrap_or(1) } else { 1 };
    let stored: Vec<T> = array.into_vec().map_err(|cause| format!("{name}: {cause}"))?;
    let (columns, rows) = (columns as usize, stored.len() / columns.max(1) as usize);
    Ok((0..stored.len()).map(|index| stored[index % columns * rows + index / columns]).collect())
}

/// From arrays under PyTorch Geometric's names. Each node's features are scaled to sum to 1.
fn read(path: &str) -> Result<Graph> {
    let x = array::<f32>(path, "x")?;
    let y = array::<i64>(path, "y")?;
    let ends = array::<i64>(path, "edge_index")?;
    let is_index = |index: &i64| (0..y.len() as i64).contains(index);
    if x.is_empty() || !x.len().is_multiple_of(y.len()) || !ends.iter().chain(&y).all(is_index) {
        return Err("x, y and edge_index do not describe one graph".into());
    }
    let node = |(row, &class): (&[f32], &i64)| {
        let total = row.iter().sum::<f32>();
        let present = (0..).zip(row).filter(|(_, value)| **value != 0.0);
        let features = present.map(|(index, value)| (index, value / total)).collect();
        Node { features, class: Some(class as usize), ..Node::default() }
    };
    let mut nodes: Vec<Node> = x.chunks(x.len() / y.len()).zip(&y).map(node).collect();
    for (name, split) in [("train_mask", Split::Train), ("val_mask", Split::Validation), ("test_mask", Split::Test)] {
        let members = nodes.iter_mut().zip(array::<bool>(path, name)?).filter(|(_, is_member)| *is_member);
        members.for_each(|(node, _)| node.split = Some(split));
    }
    let (sources, targets) = ends.split_at(ends.len() / 2);
    let links = sources.iter().zip(targets).map(|(&source, &target)| [source as u32, target as u32]).collect();
    Ok(Graph { nodes, links, directed: true })
}

/// The epochs, and the test accuracy of the last one that was best in both validation loss and validation accuracy.
fn train(graph: &Graph, seed: u64) -> Result<(usize, f64)> {
    let design = NetworkDesign { mechanism: Mechanism::Gat, heads: 8, merge: HeadMerge::Concatenate };
    let mut trainer = GraphTrainer::new(graph, design, Recipe::CORA, seed);
    let mut best_loss = f64::INFINITY;
    let mut best_accuracy = 0.0;
    let mut kept = 0.0;
    let mut epochs = 0;
    let mut waited = 0;
    while waited < PATIENCE {
        trainer.step();
        let [_, Some(validation), Some(test)] = trainer.evaluate() else { return Err("a mask is empty".into()) };
        let improved = [validation.loss <= best_loss, validation.accuracy >= best_accuracy];
        if improved == [true; 2] {
            kept = test.accuracy;
        }
        (best_loss, best_accuracy) = (validation.loss.min(best_loss), validation.accuracy.max(best_accuracy));
        (epochs, waited) = (epochs + 1, if improved.contains(&true) { 0 } else { waited + 1 });
    }
    Ok((epochs, 100.0 * kept))
}

fn main() -> Result<()> {
    let graph = read(&std::env::args().nth(1).ok_or("give the path of cora.npz")?)?;
    let mut accuracies = Vec::new();
    for seed in 0..SEEDS {
        let (epochs, accuracy) = train(&graph, seed)?;
        println!("seed {seed}: {accuracy:.1}% after {epochs} epochs");
        accuracies.push(accuracy);
    }
    let mean = accuracies.iter().sum::<f64>() / SEEDS as f64;
    let variance = accuracies.iter().map(|accuracy| (accuracy - mean).powi(2)).sum::<f64>() / (SEEDS - 1) as f64;
    println!("mean {mean:.1}%, standard deviation {:.1}", variance.sqrt());
    Ok(())
}
