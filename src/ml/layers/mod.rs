//! The parts that architectures are built from. Each names its own parameters and runs itself.

mod attention;
mod convolution;
mod dense;
mod embeddings;
mod positions;

pub use self::attention::{Attention, AttentionType, Gaze, Seen, Setting, Source};
pub use self::convolution::{Conv2d, FeatureMap};
pub use self::dense::{Linear, Mlp, Norm};
pub use self::embeddings::Embeddings;
pub use self::positions::{Placed, Positions, RelativePositionBias};
use super::backend::{Backend, Matrix};

/// Blocks in order. A decoder with an encoder has two to a layer: its own attention, and then cross-attention.
pub struct Stack {
    pub blocks: Vec<Block>,
    pub positions: Positions,
}

impl Stack {
    /// For a model whose positions are already in its embeddings.
    pub fn new(blocks: Vec<Block>) -> Self {
        Self { blocks, positions: Positions::None }
    }
}

/// Where the norms stand.
#[derive(Clone, Copy)]
pub enum NormPosition {
    /// `x + f(norm(x))`
    Pre,
    /// `norm(x + f(x))`, as in the first Transformer.
    Post,
}

/// Attention and then a feed-forward layer, each added to the stream. It is cut in two where a run stops to show
/// attention. `x` is always `[tokens, width]`.
pub struct Block {
    pub order: NormPosition,
    pub attention: Attention,
    pub attention_norm: Norm,
    pub feed_forward: Option<(Mlp, Norm)>,
}

impl Block {
    pub fn before_attention(&self, backend: &dyn Backend, x: &Matrix) -> Matrix {
        self.order.read(backend, &self.attention_norm, x)
    }

    pub fn after_attention(&self, backend: &dyn Backend, x: &Matrix, attended: &Matrix) -> Matrix {
        let x = self.order.write(backend, &self.attention_norm, x, attended);
        let Some((feed_forward, norm)) = &self.feed_forward else { return x };
        let transformed = feed_forward.forward(backend, &self.order.read(backend, norm, &x));
        self.order.write(backend, norm, &x, &transformed)
    }
}

impl NormPosition {
    fn read(self, backend: &dyn Backend, norm: &Norm, x: &Matrix) -> Matrix {
        match self {
            Self::Pre => norm.forward(backend, x),
            Self::Post => x.clone(),
        }
    }

    fn write(self, backend: &dyn Backend, norm: &Norm, x: &Matrix, change: &Matrix) -> Matrix {
        match self {
            Self::Pre => backend.add(x, change),
            Self::Post => norm.of_sum(backend, [x, change]),
        }
    }
}
