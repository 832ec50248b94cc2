//! LayerNorm and RMSNorm, which normalise each token's vector independently of the others.

use std::rc::Rc;

use crate::base::error::Result;
use crate::data::architecture::Module;
use crate::ml::backend::{Backend, Matrix};
use crate::ml::checkpoint::{Parameter, Scope};

/// A LayerNorm if it has a bias, and otherwise an RMSNorm, which does not subtract the mean either.
pub struct Norm {
    weight: Rc<Parameter>,
    bias: Option<Rc<Parameter>>,
    epsilon: f32,
}

impl Norm {
    pub fn layer(scope: &Scope, d_model: usize, epsilon: f32) -> Result<Self> {
        // The first BERT checkpoints keep TensorFlow's names.
        let weight = scope.vector(scope.first_stored(["weight", "gamma"]), d_model)?;
        let bias = scope.vector(scope.first_stored(["bias", "beta"]), d_model)?;
        Ok(Self { weight, bias: Some(bias), epsilon })
    }

    pub fn rms(scope: &Scope, d_model: usize, epsilon: f32) -> Result<Self> {
        Ok(Self { weight: scope.vector("weight", d_model)?, bias: None, epsilon })
    }

    pub fn parameters(&self) -> Vec<Rc<Parameter>> {
        let Self { weight, bias, epsilon: _ } = self;
        [weight].into_iter().chain(bias).cloned().collect()
    }

    pub fn is_rms(&self) -> bool {
        self.bias.is_none()
    }

    pub fn module(&self) -> Module {
        let parameters = self.parameters().iter().map(|parameter| parameter.count()).sum();
        Module { name: self.weight.module_name().to_owned(), shape: vec![self.weight.count()], parameters }
    }

    pub fn forward(&self, backend: &dyn Backend, x: &Matrix) -> Matrix {
        match &self.bias {
            Some(bias) => backend.layer_norm(x, self.weight.vector(0), bias.vector(0), self.epsilon),
            None => backend.rms_norm(x, self.weight.vector(0), self.epsilon),
        }
    }

    /// `norm(a + b)`, which for a LayerNorm on the GPU is one kernel.
    pub fn forward_on_sum(&self, backend: &dyn Backend, a: &Matrix, b: &Matrix) -> Matrix {
        match &self.bias {
            Some(bias) => backend.layer_norm_of_sum([a, b], self.weight.vector(0), bias.vector(0), self.epsilon),
            None => self.forward(backend, &backend.add(a, b)),
        }
    }
}
