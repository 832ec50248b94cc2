//! A linear layer, as PyTorch's `nn.Linear`.

use std::rc::Rc;

use crate::base::error::Result;
use crate::data::architecture::Module;
use crate::ml::backend::{Activation, Backend, Matrix};
use crate::ml::checkpoint::{Parameter, Parts, Scope};

/// `x Wᵀ + bias`
pub struct Linear {
    weight: Rc<Parameter>,
    bias: Option<Rc<Parameter>>,
    /// DINOv2's LayerScale: a learned number that multiplies each output.
    layer_scale: Option<Rc<Parameter>>,
    /// Which layer this is, of several that one tensor stores side by side.
    part: usize,
    /// `[inputs, outputs]`
    pub shape: [usize; 2],
}

impl Linear {
    pub fn new(scope: &Scope, inputs: usize, outputs: usize) -> Result<Self> {
        let unbiased = Self::without_bias(scope, inputs, outputs)?;
        Ok(Self { bias: Some(scope.vector("bias", outputs)?), ..unbiased })
    }

    pub fn without_bias(scope: &Scope, inputs: usize, outputs: usize) -> Result<Self> {
        let weight = scope.weights("weight", inputs, outputs, Parts::One)?;
        Ok(Self { weight, bias: None, layer_scale: None, part: 0, shape: [inputs, outputs] })
    }

    pub fn with_bias_if(has_bias: bool, scope: &Scope, inputs: usize, outputs: usize) -> Result<Self> {
        if has_bias { Self::new(scope, inputs, outputs) } else { Self::without_bias(scope, inputs, outputs) }
    }

    pub fn with_layer_scale(self, layer_scale: Option<Rc<Parameter>>) -> Self {
        Self { layer_scale, ..self }
    }

    /// GPT-2's `Conv1D`, which stores `N` linear layers side by side as `[inputs, N * outputs]`.
    pub fn conv1d<const N: usize>(scope: &Scope, inputs: usize, outputs: usize) -> Result<[Self; N]> {
        let parts = Parts::Stacked { outputs };
        let weight = scope.transposed_weights("weight", inputs, outputs.saturating_mul(N), parts)?;
        let bias = scope.vector_in_parts("bias", N * outputs, parts)?;
        Ok(Self::each_part(&weight, Some(&bias), [inputs, outputs]))
    }

    /// `N` linear layers, each of this `shape`, that one `nn.Linear` stores as its `parts`.
    pub fn fused<const N: usize>(has_bias: bool, scope: &Scope, shape: [usize; 2], parts: Parts) -> Result<[Self; N]> {
        let [inputs, outputs] = shape;
        let weight = scope.weights("weight", inputs, outputs.saturating_mul(N), parts)?;
        let bias = has_bias.then(|| scope.vector_in_parts("bias", N * outputs, parts)).transpose()?;
        Ok(Self::each_part(&weight, bias.as_ref(), shape))
    }

    fn each_part<const N: usize>(weight: &Rc<Parameter>, bias: Option<&Rc<Parameter>>, shape: [usize; 2]) -> [Self; N] {
        std::array::from_fn(|part| Self { weight: weight.clone(), bias: bias.cloned(), layer_scale: None, part, shape })
    }

    pub fn parameters(&self) -> Vec<Rc<Parameter>> {
        let Self { weight, bias, layer_scale, part: _, shape: _ } = self;
        [weight].into_iter().chain(bias).chain(layer_scale).cloned().collect()
    }

    /// Of a tensor that stores several layers, it counts only this one's part.
    pub fn module(&self) -> Module {
        let [inputs, outputs] = self.shape;
        let vectors = self.parameters().len() - 1;
        let name = self.weight.module_name().to_owned();
        Module { name, shape: self.shape.into(), parameters: (inputs + vectors) * outputs }
    }

    /// `[outputs.len(), inputs]`: the weights that make each of these outputs.
    pub fn weights_of(&self, backend: &dyn Backend, outputs: &[usize]) -> Matrix {
        let weights = self.weight.weights(self.part);
        backend.gather(&outputs.iter().map(|&output| (weights.clone(), output)).collect::<Vec<_>>())
    }

    pub fn bias(&self) -> Option<&Matrix> {
        self.bias.as_ref().map(|bias| bias.vector(self.part))
    }

    pub fn layer_scale(&self) -> Option<&Matrix> {
        self.layer_scale.as_ref().map(|layer_scale| layer_scale.vector(0))
    }

    /// `[tokens, inputs]` to `[tokens, outputs]`.
    pub fn forward(&self, backend: &dyn Backend, x: &Matrix) -> Matrix {
        self.forward_with_activation(backend, x, Activation::Identity)
    }

    /// The layer and then an activation function, in one kernel.
    pub fn forward_with_activation(&self, backend: &dyn Backend, x: &Matrix, activation: Activation) -> Matrix {
        self.apply(backend, x, self.bias(), activation)
    }

    pub fn forward_without_bias(&self, backend: &dyn Backend, x: &Matrix) -> Matrix {
        self.apply(backend, x, None, Activation::Identity)
    }

    fn apply(&self, backend: &dyn Backend, x: &Matrix, bias: Option<&Matrix>, activation: Activation) -> Matrix {
        let y = backend.linear(x, self.weight.weights(self.part), bias, activation);
        match self.layer_scale() {
            Some(layer_scale) => backend.multiply(&y, layer_scale),
            None => y,
        }
    }
}
