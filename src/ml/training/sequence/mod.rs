//! The tiny sequence model of the training page, with its backward pass.
//!
//! `model.rs` is the whole model, `block.rs` is one block, and **`attention.rs` is attention's gradient**. In each,
//! `backward` follows `forward`, and undoes its lines from the last to the first.
//!
//! In the shapes, `n` is the length of a sequence, and `rows` counts the tokens of all the sequences in a batch.

mod attention;
mod block;
mod layer_norm;
mod loss;
mod matrix;
mod model;
mod parameters;
mod recurrence;
mod trainer;

pub use self::loss::{Batch, cross_entropy};
pub use self::matrix::DenseMatrix;
pub use self::model::{Activations, Gradients, SequenceModel};
pub use self::parameters::Parameters;
pub use self::recurrence::{Recurrence, RecurrenceOutput};
pub use self::trainer::{SequenceTrainer, held_out_sequences};
