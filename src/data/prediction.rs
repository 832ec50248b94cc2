//! What a model predicts, and how a token is sampled from that.

use serde::{Deserialize, Serialize};

/// How the next token is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sampling {
    /// 0 takes the likeliest.
    pub temperature: f32,
    /// 0 keeps all.
    pub top_k: usize,
    pub seed: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detection {
    pub query: usize,
    pub id: u32,
    pub label: String,
    pub score: f32,
    /// Left, top, right and bottom, in the image's pixels.
    #[serde(rename = "box")]
    pub frame: [f32; 4],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    pub id: u32,
    pub label: String,
    pub probability: f32,
    /// With no head switched off, where some are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<f32>,
}

/// How a classifier does on some examples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    pub loss: f64,
    pub accuracy: f64,
}
