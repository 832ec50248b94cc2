//! How a tensor is laid out for the kernels once its bytes have arrived. A 16-bit weight matrix stays 16-bit. The
//! small tensors, such as biases, become float32.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use super::copies::{Copies, Slab};
use super::float::FloatDtype;
use crate::base::tensor::{first_non_finite, swap_outer_axes};
use crate::ml::backend::{Backend, Matrix, Weights};

pub(super) enum ParameterFormat {
    /// Stays on the host, to be worked on before any kernel reads it.
    Numbers,
    /// A bias or a norm's weight.
    Vector(Parts),
    /// The weight of a Gemma norm, which multiplies by 1 plus the stored number.
    VectorPlusOne,
    /// `[outputs, inputs]`
    Weights { inputs: usize, parts: Parts },
    /// `[inputs, outputs]`
    TransposedWeights { inputs: usize, parts: Parts },
    /// `[rows, inputs]`: a slab of a table that the checkpoint may also hold under another name.
    PossibleCopy { inputs: usize, copies: Rc<Copies> },
}

/// How the outputs of one tensor divide among the layers that it stores.
#[derive(Clone, Copy)]
pub enum Parts {
    One,
    /// One part after the other, each with this many outputs. The last may have fewer.
    Stacked {
        outputs: usize,
    },
    /// Each head has a share of each part in turn. GPT-NeoX stores head 0's Q, K and V, then head 1's, and so on.
    ByHead {
        count: usize,
        heads: usize,
    },
}

pub(super) enum Value {
    Numbers(RefCell<Vec<f32>>),
    Vectors(Vec<Matrix>),
    Weights(Vec<Weights>),
    Slab(Slab),
}

impl Parts {
    /// Gives `upload` each part of `[outputs, width]` numbers.
    fn split<T: Copy + Default, Part>(self, numbers: &[T], width: usize, upload: impl Fn(&[T]) -> Part) -> Vec<Part> {
        match self {
            Self::One => vec![upload(numbers)],
            Self::Stacked { outputs } => numbers.chunks(outputs * width).map(upload).collect(),
            Self::ByHead { count, heads } => {
                let part_size = numbers.len() / count;
                swap_outer_axes(numbers, [heads, count, part_size / heads]).chunks(part_size).map(upload).collect()
            }
        }
    }
}

impl ParameterFormat {
    /// The bytes that each number takes on the backend.
    pub fn element_size(&self, float: FloatDtype) -> u64 {
        let is_matrix = !matches!(self, Self::Numbers | Self::Vector(_) | Self::VectorPlusOne);
        if is_matrix && float.half_format().is_some() { 2 } else { 4 }
    }

    /// `None` if a number is not finite.
    pub fn upload(&self, backend: &dyn Backend, float: FloatDtype, bytes: &[u8]) -> Option<Value> {
        let vector = |numbers: &[f32]| backend.upload(1, numbers.len(), numbers.to_vec());
        let weights = |layout: MatrixLayout| layout.upload(backend, float, bytes);
        Some(match *self {
            Self::Numbers => Value::Numbers(decode_finite(float, bytes)?.into()),
            Self::Vector(parts) => Value::Vectors(parts.split(&decode_finite(float, bytes)?, 1, vector)),
            Self::VectorPlusOne => {
                let gains: Vec<f32> = decode_finite(float, bytes)?.iter().map(|weight| 1.0 + weight).collect();
                Value::Vectors(vec![vector(&gains)])
            }
            Self::Weights { inputs, parts } => {
                Value::Weights(weights(MatrixLayout { inputs, parts, is_transposed: false })?)
            }
            Self::TransposedWeights { inputs, parts } => {
                Value::Weights(weights(MatrixLayout { inputs, parts, is_transposed: true })?)
            }
            Self::PossibleCopy { inputs, ref copies } => {
                Value::Slab(copies.find_or_upload(float, bytes, || upload_rows(backend, float, bytes, inputs))?)
            }
        })
    }
}

/// Some rows of a table, each of `d_model` numbers. `None` if a number is not finite.
pub(super) fn upload_rows(backend: &dyn Backend, float: FloatDtype, bytes: &[u8], d_model: usize) -> Option<Weights> {
    MatrixLayout { inputs: d_model, parts: Parts::One, is_transposed: false }.upload(backend, float, bytes)?.pop()
}

fn decode_finite(float: FloatDtype, bytes: &[u8]) -> Option<Vec<f32>> {
    Some(float.decode(bytes)).filter(|numbers| first_non_finite(numbers).is_none())
}

struct MatrixLayout {
    inputs: usize,
    parts: Parts,
    is_transposed: bool,
}

impl MatrixLayout {
    fn upload(&self, backend: &dyn Backend, float: FloatDtype, bytes: &[u8]) -> Option<Vec<Weights>> {
        let inputs = self.inputs;
        let Some(format) = float.half_format() else {
            let numbers = decode_finite(float, bytes)?;
            return Some(self.split(&numbers, |part| backend.upload_weights(part.len() / inputs, inputs, part)));
        };
        let halves: Vec<u16> = bytemuck::pod_collect_to_vec(bytes);
        let upload = |part: &[u16]| backend.upload_half_weights(part.len() / inputs, inputs, format, part);
        format.all_finite(&halves).then(|| self.split(&halves, upload))
    }

    /// Gives `upload` each part, as `[outputs, inputs]`.
    fn split<T: Copy + Default>(&self, numbers: &[T], upload: impl Fn(&[T]) -> Weights) -> Vec<Weights> {
        let by_output = match self.is_transposed {
            true => Cow::Owned(swap_outer_axes(numbers, [self.inputs, numbers.len() / self.inputs, 1])),
            false => Cow::Borrowed(numbers),
        };
        self.parts.split(&by_output, self.inputs, upload)
    }
}
