//! The settings, names and sizes that this lesson's figures have in common.

use crate::base::tensor::Tensor;
use crate::data::pairwise::PairwiseFunction;
use crate::state::Named;
use crate::t;
use crate::ui::views::params::{Params, RangeParam};
use crate::ui::views::tiles::tile_width;

impl Named for PairwiseFunction {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Gaussian, "gaussian"),
        (Self::Embedded, "embedded"),
        (Self::Dot, "dot"),
        (Self::Concatenation, "concatenation"),
    ];
}

pub fn pairwise_title(pairwise: PairwiseFunction) -> String {
    match pairwise {
        PairwiseFunction::Gaussian => t!("pairwise-gaussian"),
        PairwiseFunction::Embedded => t!("pairwise-embedded"),
        PairwiseFunction::Dot => t!("pairwise-dot"),
        PairwiseFunction::Concatenation => t!("pairwise-concatenation"),
    }
}

/// The setting `sharpness`, which scales the scores between pixels.
pub fn read_sharpness(params: &Params, default: f32) -> RangeParam<f32> {
    params.number("sharpness", 0.0..=100.0, default)
}

/// The size on screen of one pixel of `picture`, when `count` such pictures share a row of this width.
pub fn picture_cell_size(picture: &Tensor, width: f32, count: usize) -> f32 {
    tile_width(width, count).min(288.0) / picture.columns() as f32
}
