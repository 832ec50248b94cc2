//! Trains our GAT on Cora with the recipe of Veličković et al. (2018), and prints its test accuracy.
//!
//! `cargo run --release --example cora -- path/to/cora.npz`

use std::error::Error;

use attention_atlas::data::graph::{Graph, HeadMerge, Mechanism, NetworkDesign, Node, Split};
use attention_atlas::ml::training::graph_network::{GraphTrainer, Hyperparameters};
use npyz::npz::NpzArchive;

const SEEDS: u64 = 5;
/// Training stops after this many epochs in which neither the validation loss nor the validation accuracy improves.
const PATIENCE: usize = 100;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Reads one array of an .npz file in row-major order, whichever order it was stored in.
fn read_array<T: npyz::Deserialize + Copy>(path: &str, name: &str) -> Result<Vec<T>> {
    let mut archive = NpzArchive::open(path).map_err(|cause| format!("{path} is not a readable .npz file: {cause}"))?;
    let array = archive.by_name(name)?.ok_or(format!("{path} has no array named {name}"))?;
    // A row-major array is read as a single column, which leaves its order as it is.
    let columns = if array.order() == npyz::Order::Fortran { array.shape().get(1).copied().unwrap_or(1) } else { 1 };
    let stored: Vec<T> = array.into_vec().map_err(|cause| format!("{name}: {cause}"))?;
    let columns = columns as usize;
    let rows = stored.len() / columns.max(1);
    Ok((0..stored.len()).map(|index| stored[index % columns * rows + index / columns]).collect())
}

/// Reads a graph from arrays that have PyTorch Geometric's names. Each node's features are scaled to sum to 1.
fn read_graph(path: &str) -> Result<Graph> {
    let x = read_array::<f32>(path, "x")?;
    let y = read_array::<i64>(path, "y")?;
    let edge_index = read_array::<i64>(path, "edge_index")?;
    let is_index = |index: &i64| (0..y.len() as i64).contains(index);
    if x.is_empty() || !x.len().is_multiple_of(y.len()) || !edge_index.iter().chain(&y).all(is_index) {
        return Err("x, y and edge_index do not describe one graph".into());
    }
    let node = |(row, &class): (&[f32], &i64)| {
        let total = row.iter().sum::<f32>();
        let non_zero = (0..).zip(row).filter(|(_, value)| **value != 0.0);
        let features = non_zero.map(|(index, value)| (index, value / total)).collect();
        Node { features, class: Some(class as usize), ..Node::default() }
    };
    let mut nodes: Vec<Node> = x.chunks(x.len() / y.len()).zip(&y).map(node).collect();
    for (name, split) in [("train_mask", Split::Train), ("val_mask", Split::Validation), ("test_mask", Split::Test)] {
        for (node, is_member) in nodes.iter_mut().zip(read_array::<bool>(path, name)?) {
            if is_member {
                node.split = Some(split);
            }
        }
    }
    let (sources, targets) = edge_index.split_at(edge_index.len() / 2);
    let links = sources.iter().zip(targets).map(|(&source, &target)| [source as u32, target as u32]).collect();
    Ok(Graph { nodes, links, directed: true })
}

/// How one training ended.
struct TrainingOutcome {
    epochs: usize,
    /// The test accuracy of the last epoch that was the best in both validation loss and validation accuracy.
    test_percent: f64,
}

fn train(graph: &Graph, seed: u64) -> Result<TrainingOutcome> {
    let design = NetworkDesign { mechanism: Mechanism::Gat, heads: 8, merge: HeadMerge::Concatenate };
    let mut trainer = GraphTrainer::new(graph, design, Hyperparameters::CORA, seed);
    let mut best_loss = f64::INFINITY;
    let mut best_accuracy = 0.0;
    let mut test_accuracy = 0.0;
    let mut epochs = 0;
    let mut epochs_without_gain = 0;
    while epochs_without_gain < PATIENCE {
        trainer.step();
        let [_, Some(validation), Some(test)] = trainer.evaluate() else { return Err("a mask is empty".into()) };
        let loss_improved = validation.loss <= best_loss;
        let accuracy_improved = validation.accuracy >= best_accuracy;
        if loss_improved && accuracy_improved {
            test_accuracy = test.accuracy;
        }
        best_loss = validation.loss.min(best_loss);
        best_accuracy = validation.accuracy.max(best_accuracy);
        epochs += 1;
        epochs_without_gain = if loss_improved || accuracy_improved { 0 } else { epochs_without_gain + 1 };
    }
    Ok(TrainingOutcome { epochs, test_percent: 100.0 * test_accuracy })
}

fn main() -> Result<()> {
    let graph = read_graph(&std::env::args().nth(1).ok_or("give the path of cora.npz")?)?;
    let mut accuracies = Vec::new();
    for seed in 0..SEEDS {
        let TrainingOutcome { epochs, test_percent } = train(&graph, seed)?;
        println!("seed {seed}: {test_percent:.1}% after {epochs} epochs");
        accuracies.push(test_percent);
    }
    let mean = accuracies.iter().sum::<f64>() / SEEDS as f64;
    let variance = accuracies.iter().map(|accuracy| (accuracy - mean).powi(2)).sum::<f64>() / (SEEDS - 1) as f64;
    println!("mean {mean:.1}%, standard deviation {:.1}", variance.sqrt());
    Ok(())
}
