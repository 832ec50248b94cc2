//! What a model predicts.

use serde::{Deserialize, Serialize};

use crate::base::tensor::Tensor;

/// The object that one of DETR's object queries finds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detection {
    pub query: usize,
    pub id: u32,
    pub label: String,
    pub score: f32,
    /// Left, top, right and bottom, in the image's pixels.
    #[serde(rename = "box")]
    pub bounding_box: [f32; 4],
}

/// A token or a class, with its probability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    pub id: u32,
    pub label: String,
    pub probability: f32,
    /// The probability that it would have if no head were ablated. It is given only when a caller asks to compare.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<f32>,
}

/// How a classifier does on some examples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    pub loss: f64,
    pub accuracy: f64,
}

/// What DETR finds in an image.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DetectedObjects {
    /// Each object query's likeliest object, however unlikely that is.
    pub detections: Vec<Detection>,
    /// `[object queries, classes]`
    pub probabilities: Tensor,
}
