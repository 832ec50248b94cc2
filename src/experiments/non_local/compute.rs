//! Computes the experiments on non-local blocks, with features and projections that are set by hand.
//!
//! A pixel's feature vector has two parts. The first describes its neighbourhood, and decides the attention weights.
//! The second is its own colour, which is what the weights average.

use super::{NonLocalEquivalence, NonLocalEquivalenceResult, NonLocalMeans, NonLocalWeights, NonLocalWeightsResult};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::data::pairwise::PairwiseFunction;
use crate::experiments::context::ExperimentContext;
use crate::ml::attention::non_local::NonLocalBlock;
use crate::ml::attention::projection::project;
use crate::ml::backend::image::ConvGeometry;
use crate::ml::backend::{Backend, Mask, Matrix};

/// The numbers in a 3 × 3 patch of three channels.
const PATCH_FEATURES: usize = 27;
/// A neighbourhood is described by its patch and then by one constant.
const NEIGHBOURHOOD_FEATURES: usize = PATCH_FEATURES + 1;
/// That constant, which lets the direction of the vector tell a strong colour from a weak one.
const CONSTANT_FEATURE: f32 = 1.5;
/// The pixel's own three colour levels come last.
const FEATURES: usize = NEIGHBOURHOOD_FEATURES + 3;
/// The pixel's own colour is scaled down by this, so that it hardly changes a dot product.
const COLOUR_SCALE: f32 = 1.0 / 1024.0;

/// One channel's level at an offset from a pixel. Past the picture's edge, it is that of the nearest pixel.
fn level_at(picture: &Tensor, channel: usize, pixel: [usize; 2], offset: [isize; 2]) -> f32 {
    let side = picture.columns();
    let [row, column] = [0, 1].map(|axis| pixel[axis].saturating_add_signed(offset[axis]).min(side - 1));
    picture.slice(channel)[row * side + column]
}

/// `[pixels, FEATURES]`. The dot product of two rows is about `sharpness` times the cosine of their neighbourhoods.
fn pixel_features(picture: &Tensor, sharpness: f32) -> Tensor {
    let side = picture.columns();
    let means = [0, 1, 2].map(|channel| picture.slice(channel).iter().sum::<f32>() / (side * side) as f32);
    let mut features = Vec::new();
    for pixel in (0..side * side).map(|index| [index / side, index % side]) {
        let mut neighbourhood = Vec::with_capacity(NEIGHBOURHOOD_FEATURES);
        for (channel, mean) in means.iter().enumerate() {
            for tap in 0..9 {
                let offset = [tap / 3 - 1, tap % 3 - 1];
                neighbourhood.push(level_at(picture, channel, pixel, offset) - mean);
            }
        }
        neighbourhood.push(CONSTANT_FEATURE);

        let squared_norm: f32 = neighbourhood.iter().map(|x| x * x).sum();
        let factor = (sharpness / squared_norm).sqrt();
        features.extend(neighbourhood.iter().map(|x| x * factor));
        features.extend((0..3).map(|channel| COLOUR_SCALE * level_at(picture, channel, pixel, [0, 0])));
    }
    Tensor::new([side * side, FEATURES], features)
}

/// A block in which `θ` and `φ` give a neighbourhood's mean colour and the constant, `g` gives the pixel's own colour,
/// and `w` measures how much brighter the key is than the query.
fn hand_set_block() -> NonLocalBlock {
    let mean_colour = Tensor::from_fn(4, FEATURES, |output, input| {
        if input < PATCH_FEATURES {
            let channel = input / 9;
            f32::from(channel == output) / 3.0
        } else {
            f32::from(input == PATCH_FEATURES && output == 3)
        }
    });
    let own_colour = |output: usize, input: usize| f32::from(input == NEIGHBOURHOOD_FEATURES + output) / COLOUR_SCALE;
    NonLocalBlock {
        theta: mean_colour.clone(),
        phi: mean_colour,
        g: Tensor::from_fn(3, FEATURES, own_colour),
        w: Tensor::new([2, 4], vec![-1.0, -1.0, -1.0, 0.0, 1.0, 1.0, 1.0, 0.0]),
    }
}

/// From `[pixels, 3]` to `[3, side, side]`.
async fn download_picture(backend: &dyn Backend, by_pixel: &Matrix) -> Result<Tensor> {
    let side = by_pixel.rows.isqrt();
    let by_channel = backend.download_tensor(by_pixel).await?.transposed();
    Ok(Tensor::new([3, side, side], by_channel.into_data()))
}

/// The picture that the hand-set block makes from the features `x`.
async fn apply_block(backend: &dyn Backend, x: &Matrix, pairwise: PairwiseFunction) -> Result<Tensor> {
    let block = hand_set_block();
    let weights = block.weights(backend, x, x, pairwise).await?;
    download_picture(backend, &block.output(backend, &weights, x)).await
}

/// The mean of each 3 × 3 neighbourhood, channel by channel: `[channels, side, side]`.
///
/// `padded_level(channel, [row, column])` reads the input, which has one pixel of padding on every side.
async fn box_blur(
    backend: &dyn Backend,
    channels: usize,
    side: usize,
    padded_level: impl Fn(usize, [usize; 2]) -> f32,
) -> Result<Tensor> {
    let padded_side = side + 2;
    let image = Tensor::from_fn(channels, padded_side * padded_side, |channel, index| {
        padded_level(channel, [index / padded_side, index % padded_side])
    });
    let kernel = Tensor::from_fn(channels, channels * 9, |output, tap| f32::from(tap / 9 == output) / 9.0);
    let window = ConvGeometry { height: padded_side, width: padded_side, kernel_size: 3, stride: 1, dilation: 1 };
    let output = backend.conv2d(&backend.upload_tensor(&image), &backend.upload_tensor(&kernel), window);
    Ok(Tensor::new([channels, side, side], backend.download(&output).await?))
}

impl NonLocalWeights {
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<NonLocalWeightsResult> {
        let backend = context.backend;
        let side = self.picture.columns();
        let [row, column] = self.query;
        let pixel = row * side + column;

        let x = backend.upload_tensor(&pixel_features(&self.picture, self.sharpness));
        let query = backend.slice_rows(&x, pixel..pixel + 1);
        let block = hand_set_block();
        let mut weights = Vec::new();
        for pairwise in PairwiseFunction::ALL {
            let query_weights = block.weights(backend, &query, &x, pairwise).await?;
            weights.push(Tensor::new([side, side], query_weights.into_data()));
        }

        // A blur is symmetric, so a pixel's receptive field is where an impulse at that pixel spreads to.
        let mut impulse = Tensor::from_fn(1, side * side, |_, index| f32::from(index == pixel));
        for _ in 0..self.layers {
            let zero_padded = |_, [row, column]: [usize; 2]| {
                let is_inside = (1..=side).contains(&row) && (1..=side).contains(&column);
                if is_inside { impulse.data()[(row - 1) * side + column - 1] } else { 0.0 }
            };
            impulse = box_blur(backend, 1, side, zero_padded).await?;
        }
        Ok(NonLocalWeightsResult { blur_weights: Tensor::new([side, side], impulse.into_data()), weights })
    }
}

impl NonLocalMeans {
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<[Tensor; 3]> {
        let backend = context.backend;
        let mut random = Random::seeded(1);
        let add_noise = |level: &f32| (level + self.noise * random.normal() as f32).clamp(0.0, 1.0);
        let noisy = Tensor::new(self.picture.shape(), self.picture.data().iter().map(add_noise).collect());

        let edge_padded = |channel, pixel| level_at(&noisy, channel, pixel, [-1, -1]);
        let blurred = box_blur(backend, 3, noisy.columns(), edge_padded).await?;

        let x = backend.upload_tensor(&pixel_features(&noisy, self.sharpness));
        let non_local_mean = apply_block(backend, &x, PairwiseFunction::Gaussian).await?;
        Ok([noisy, blurred, non_local_mean])
    }
}

impl NonLocalEquivalence {
    /// Both sides use the kernels `linear`, `scores` and `weighted_sum`. Only the normalisation is separate: attention
    /// uses the `softmax` kernel, and the block uses plain Rust.
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<NonLocalEquivalenceResult> {
        let backend = context.backend;
        let x = backend.upload_tensor(&pixel_features(&self.picture, self.sharpness));
        let mut block_outputs = Vec::new();
        for pairwise in PairwiseFunction::ALL {
            block_outputs.push(apply_block(backend, &x, pairwise).await?);
        }

        let NonLocalBlock { theta, phi, g, .. } = hand_set_block();
        let [q, k, v] = [&theta, &phi, &g].map(|projection| project(backend, &x, projection).split_heads(1));
        let attend = |q, k| backend.weighted_sum(&backend.pattern(q, k, 1.0, &Mask::None, None), x.rows, &v);
        let unprojected = x.clone().split_heads(1);
        let attention_output = download_picture(backend, &attend(&q, &k)).await?;
        let unprojected_attention_output = download_picture(backend, &attend(&unprojected, &unprojected)).await?;
        Ok(NonLocalEquivalenceResult { attention_output, unprojected_attention_output, block_outputs })
    }
}
