//! The parts that treat each token alone.

use std::rc::Rc;

use crate::base::error::Result;
use crate::ml::backend::{Activation, Backend, Combine, Matrix};
use crate::ml::checkpoint::{Parameter, Scope};

/// `x Wᵀ + bias`
pub struct Linear {
    weight: Rc<Parameter>,
    bias: Option<Rc<Parameter>>,
    /// Multiplies each output, as DINOv2's layer scale does.
    gain: Option<Rc<Parameter>>,
    /// Which of several layers stored side by side this is.
    part: usize,
}

impl Linear {
    pub fn new(scope: &Scope, inputs: usize, outputs: usize) -> Result<Self> {
        let unbiased = Self::without_bias(scope, inputs, outputs)?;
        Ok(Self { bias: Some(scope.vector("bias", outputs)?), ..unbiased })
    }

    pub fn without_bias(scope: &Scope, inputs: usize, outputs: usize) -> Result<Self> {
        Ok(Self { weight: scope.weights("weight", inputs, outputs)?, bias: None, gain: None, part: 0 })
    }

    pub fn with_bias_if(has_bias: bool, scope: &Scope, inputs: usize, outputs: usize) -> Result<Self> {
        if has_bias { Self::new(scope, inputs, outputs) } else { Self::without_bias(scope, inputs, outputs) }
    }

    pub fn scaled_by(self, gain: Option<Rc<Parameter>>) -> Self {
        Self { gain, ..self }
    }

    /// GPT-2's `Conv1D`, which stores `N` layers side by side as `[inputs, N * outputs]`.
    pub fn conv1d<const N: usize>(scope: &Scope, inputs: usize, outputs: usize) -> Result<[Self; N]> {
        let weight = scope.transposed_weights("weight", inputs, outputs, N)?;
        let bias = scope.vector_in_parts("bias", N * outputs, outputs)?;
        Ok(std::array::from_fn(|part| Self { weight: weight.clone(), bias: Some(bias.clone()), gain: None, part }))
    }

    pub fn parameters(&self) -> Vec<Rc<Parameter>> {
        [self.weight.clone()].into_iter().chain(self.bias.clone()).chain(self.gain.clone()).collect()
    }

    pub fn forward(&self, backend: &dyn Backend, x: &Matrix) -> Matrix {
        self.forward_then(backend, x, Activation::Identity)
    }

    pub fn forward_then(&self, backend: &dyn Backend, x: &Matrix, activation: Activation) -> Matrix {
        self.apply(backend, x, self.bias.as_ref().map(|bias| bias.vector(self.part)), activation)
    }

    pub fn forward_without_bias(&self, backend: &dyn Backend, x: &Matrix) -> Matrix {
        self.apply(backend, x, None, Activation::Identity)
    }

    fn apply(&self, backend: &dyn Backend, x: &Matrix, bias: Option<&Matrix>, activation: Activation) -> Matrix {
        let y = backend.linear(x, self.weight.weights(self.part), bias, activation);
        self.gain.as_ref().map(|gain| backend.combine(&y, Combine::Multiply, gain.vector(0))).unwrap_or(y)
    }
}

/// Layer norm, or without a bias, RMS norm.
pub struct Norm {
    gain: Rc<Parameter>,
    bias: Option<Rc<Parameter>>,
    epsilon: f32,
}

impl Norm {
    pub fn layer(scope: &Scope, width: usize, epsilon: f32) -> Result<Self> {
        // The first BERT checkpoints keep TensorFlow's names.
        let gain = scope.vector(scope.spelling(["weight", "gamma"]), width)?;
        let bias = scope.vector(scope.spelling(["bias", "beta"]), width)?;
        Ok(Self { gain, bias: Some(bias), epsilon })
    }

    pub fn rms(scope: &Scope, width: usize, epsilon: f32) -> Result<Self> {
        Ok(Self { gain: scope.vector("weight", width)?, bias: None, epsilon })
    }

    pub fn forward(&self, backend: &dyn Backend, x: &Matrix) -> Matrix {
        match &self.bias {
            Some(bias) => backend.layer_norm(x, self.gain.vector(0), bias.vector(0), self.epsilon),
            None => backend.rms_norm(x, self.gain.vector(0), self.epsilon),
        }
    }

    pub fn of_sum(&self, backend: &dyn Backend, [a, b]: [&Matrix; 2]) -> Matrix {
        match &self.bias {
            Some(bias) => backend.layer_norm_of_sum([a, b], self.gain.vector(0), bias.vector(0), self.epsilon),
            None => self.forward(backend, &backend.add(a, b)),
        }
    }
}

/// `down(activation(up(x)))`, or gated, `down(activation(up(x)) ⊙ gated(x))`.
pub struct Mlp {
    pub up: Linear,
    pub activation: Activation,
    pub gated: Option<Linear>,
    pub down: Linear,
}

impl Mlp {
    pub fn plain(up: Linear, activation: Activation, down: Linear) -> Self {
        Self { up, activation, gated: None, down }
    }

    /// `[tokens, inner]`
    pub fn hidden(&self, backend: &dyn Backend, x: &Matrix) -> Matrix {
        let hidden = self.up.forward_then(backend, x, self.activation);
        self.gated
            .as_ref()
            .map(|gated| backend.combine(&hidden, Combine::Multiply, &gated.forward(backend, x)))
            .unwrap_or(hidden)
    }

    pub fn forward(&self, backend: &dyn Backend, x: &Matrix) -> Matrix {
        self.down.forward(backend, &self.hidden(backend, x)) // [tokens, width]
    }
}
