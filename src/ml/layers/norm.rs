//! LayerNorm and RMSNorm, which normalise each token's vector independently of the others.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::base::error::Result;
use crate::data::architecture::Module;
use crate::ml::backend::{Backend, Matrix};
use crate::ml::checkpoint::{Parameter, Scope};

pub struct Norm {
    weight: Rc<Parameter>,
    kind: NormKind,
    epsilon: f32,
}

enum NormKind {
    Layer {
        bias: Rc<Parameter>,
    },
    /// The kernel takes a bias all the same, so it is given zeros.
    LayerWithoutBias {
        zeros: OnceCell<Matrix>,
    },
    /// It neither subtracts the mean nor adds a bias.
    Rms,
}

impl Norm {
    pub fn layer(scope: &Scope, d_model: usize, epsilon: f32) -> Result<Self> {
        // The first BERT checkpoints keep TensorFlow's names.
        let weight = scope.vector(scope.first_stored(["weight", "gamma"]), d_model)?;
        let bias = scope.vector(scope.first_stored(["bias", "beta"]), d_model)?;
        Ok(Self { weight, kind: NormKind::Layer { bias }, epsilon })
    }

    pub fn layer_without_bias(scope: &Scope, d_model: usize, epsilon: f32) -> Result<Self> {
        let kind = NormKind::LayerWithoutBias { zeros: OnceCell::new() };
        Ok(Self { weight: scope.vector("weight", d_model)?, kind, epsilon })
    }

    pub fn rms(scope: &Scope, d_model: usize, epsilon: f32) -> Result<Self> {
        Ok(Self { weight: scope.vector("weight", d_model)?, kind: NormKind::Rms, epsilon })
    }

    /// Gemma's RMSNorm, which multiplies by 1 plus its stored weight.
    pub fn rms_with_gain_plus_one(scope: &Scope, d_model: usize, epsilon: f32) -> Result<Self> {
        Ok(Self { weight: scope.vector_plus_one("weight", d_model)?, kind: NormKind::Rms, epsilon })
    }

    pub fn parameters(&self) -> Vec<Rc<Parameter>> {
        match &self.kind {
            NormKind::Layer { bias } => vec![self.weight.clone(), bias.clone()],
            NormKind::LayerWithoutBias { .. } | NormKind::Rms => vec![self.weight.clone()],
        }
    }

    pub fn is_rms(&self) -> bool {
        matches!(self.kind, NormKind::Rms)
    }

    /// What multiplies each dimension of the normalised vector.
    pub fn gain(&self) -> &Matrix {
        self.weight.vector(0)
    }

    /// `None` for an RMSNorm.
    fn bias(&self, backend: &dyn Backend) -> Option<&Matrix> {
        let width = self.weight.count();
        match &self.kind {
            NormKind::Layer { bias } => Some(bias.vector(0)),
            NormKind::LayerWithoutBias { zeros } => {
                Some(zeros.get_or_init(|| backend.upload(1, width, vec![0.0; width])))
            }
            NormKind::Rms => None,
        }
    }

    pub fn module(&self) -> Module {
        let parameters = self.parameters().iter().map(|parameter| parameter.count()).sum();
        Module { name: self.weight.module_name().to_owned(), shape: vec![self.weight.count()], parameters }
    }

    pub fn forward(&self, backend: &dyn Backend, x: &Matrix) -> Matrix {
        match self.bias(backend) {
            Some(bias) => backend.layer_norm(x, self.gain(), bias, self.epsilon),
            None => backend.rms_norm(x, self.gain(), self.epsilon),
        }
    }

    /// For a norm that only some models have. Without it, `x` stays as it is.
    pub fn forward_if_any(norm: Option<&Self>, backend: &dyn Backend, x: Matrix) -> Matrix {
        match norm {
            Some(norm) => norm.forward(backend, &x),
            None => x,
        }
    }

    /// Normalises each head of `[tokens, heads * d_head]` by itself.
    pub fn forward_on_heads(&self, backend: &dyn Backend, x: Matrix) -> Matrix {
        let Matrix { rows, columns, .. } = x;
        let d_head = self.weight.count();
        self.forward(backend, &x.reshaped(rows * columns / d_head, d_head)).reshaped(rows, columns)
    }

    /// `norm(a + b)`, which for a LayerNorm on the GPU is one kernel.
    pub fn forward_on_sum(&self, backend: &dyn Backend, a: &Matrix, b: &Matrix) -> Matrix {
        match self.bias(backend) {
            Some(bias) => backend.layer_norm_of_sum([a, b], self.gain(), bias, self.epsilon),
            None => self.forward(backend, &backend.add(a, b)),
        }
    }

    /// This norm with its scale held at the one that it gives the vector `x`.
    pub async fn frozen_at(&self, backend: &dyn Backend, x: &[f32]) -> Result<FrozenNorm> {
        let centres = !self.is_rms();
        let centre = if centres { mean(x.iter().copied()) } else { 0.0 };
        let scale = (mean(x.iter().map(|value| (value - centre).powi(2))) + self.epsilon).sqrt();
        let gain = backend.download(self.gain()).await?;
        let bias = match self.bias(backend) {
            Some(bias) => backend.download(bias).await?,
            None => vec![0.0; x.len()],
        };
        Ok(FrozenNorm { scaled_gain: gain.iter().map(|gain| gain / scale).collect(), bias, centres })
    }
}

/// A norm whose scale no longer depends on its input. But for its bias it is linear, so it can be applied to each part
/// of a sum.
pub struct FrozenNorm {
    /// The gain, divided by the scale.
    pub scaled_gain: Vec<f32>,
    pub bias: Vec<f32>,
    centres: bool,
}

impl FrozenNorm {
    pub fn apply_without_bias(&self, x: &[f32]) -> Vec<f32> {
        let centre = if self.centres { mean(x.iter().copied()) } else { 0.0 };
        x.iter().zip(&self.scaled_gain).map(|(value, gain)| (value - centre) * gain).collect()
    }
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len() as f64;
    (values.map(f64::from).sum::<f64>() / count) as f32
}
