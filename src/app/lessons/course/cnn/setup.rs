//! The construction by which attention computes a convolution, and how its pictures are sized and shown.

use crate::base::tensor::Tensor;
use crate::data::photos::PICTURE_SIDE;
use crate::experiments::cnn::{ConstructionFaults, ConvolutionByAttention};
use crate::ui::views::cells::Cells;
use crate::ui::views::tiles::tile_width;

/// The paper's α. Each head is then so sharp that float32 cannot tell attention from the convolution.
pub const EXACT_ALPHA: f64 = 46.0;

/// The construction as the theorem has it, with an output of the same size as the image.
pub fn exact_construction(image: Tensor, kernel: Tensor) -> ConvolutionByAttention {
    ConvolutionByAttention {
        padding: kernel.rows() / 2,
        image,
        kernel,
        stride: 1,
        dilation: 1,
        alpha: EXACT_ALPHA,
        faults: ConstructionFaults::default(),
    }
}

/// The size on screen of one pixel, when `count` pictures share a row of this width.
pub fn pixel_size(width: f32, count: usize, max_size: f32) -> f32 {
    (tile_width(width, count) / PICTURE_SIDE as f32).min(max_size)
}

/// An output as a picture. A kernel that sums to about 0 gives signed outputs, so their 0 is drawn as grey.
pub fn output_picture(setup: &ConvolutionByAttention, output: &Tensor, cell: f32) -> Cells {
    let zero_level = if setup.kernel.data().iter().sum::<f32>().abs() < 0.5 { 0.5 } else { 0.0 };
    Cells::picture(output.map(|level| level + zero_level), cell)
}
