//! What a ResNet computes on a photo, with its own convolutions or with attention heads in their place.

use serde::{Deserialize, Serialize};

use crate::base::tensor::Tensor;
use crate::data::trace::Values;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResNetRequest {
    /// The sharpness of the heads that compute the convolutions. `None` leaves the convolutions as they are.
    pub alpha: Option<f64>,
    /// The channels whose feature maps are kept, in every stage.
    pub channels: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResNetOutputs {
    pub request: ResNetRequest,
    pub logits: Vec<f32>,
    pub stages: Vec<StageOutput>,
    /// For each convolution that is wider than 1 × 1, the number of heads that it takes.
    pub convolution_heads: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StageOutput {
    /// `[height, width]` for each kept channel, rounded to 16 bits, which halves the size of a recording.
    pub feature_maps: Vec<Values>,
    /// Head 0 of a 3 × 3 convolution in this stage: its weights on the keys within `HEAD_RADIUS` of the middle query.
    /// `None` without an `alpha`.
    pub head_weights: Option<Tensor>,
}

impl StageOutput {
    pub const HEAD_RADIUS: usize = 3;
}
