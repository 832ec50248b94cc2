use super::{NonLocalEquivalence, NonLocalEquivalenceResult, NonLocalMeans, NonLocalWeights, NonLocalWeightsResult};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::data::pairwise::PairwiseFunction;
use crate::experiments::context::{Compute, ExperimentContext};
use crate::ml::attention::non_local::{NonLocal, project};
use crate::ml::attention::softmax;
use crate::ml::backend::image::Window;
use crate::ml::backend::{Backend, Mask, Matrix};

/// A pixel's features are the 27 colours around it and a constant, at a set length; and then its own colour, faintly.
const AROUND: usize = 27;
const LIKENESS: usize = AROUND + 1;
const FAINT: f32 = 1.0 / 1024.0;

/// The level at a pixel, or past the edge, at the nearest.
fn level(picture: &Tensor, channel: usize, place: [usize; 2], by: [isize; 2]) -> f32 {
    let side = picture.columns();
    let [row, column] = [0, 1].map(|axis| place[axis].saturating_add_signed(by[axis]).min(side - 1));
    picture.slice(channel)[row * side + column]
}

/// `[pixels, LIKENESS + 3]`. A dot product of two is close to `sharpness` times the cosine of their neighbourhoods.
fn features(picture: &Tensor, sharpness: f32) -> Tensor {
    let side = picture.columns();
    let mut rows = Vec::new();
    let means = [0, 1, 2].map(|channel| picture.slice(channel).iter().sum::<f32>() / (side * side) as f32);
    for place in (0..side * side).map(|pixel| [pixel / side, pixel % side]) {
        let around = (0..AROUND).map(|at| {
            level(picture, at / 9, place, [at % 9 / 3, at % 3].map(|step| step as isize - 1)) - means[at / 9]
        });
        let likeness: Vec<f32> = around.chain([1.5]).collect();
        let factor = (sharpness / likeness.iter().map(|x| x * x).sum::<f32>()).sqrt();
        rows.extend(
            likeness
                .iter()
                .map(|x| x * factor)
                .chain((0..3).map(|channel| FAINT * level(picture, channel, place, [0; 2]))),
        );
    }
    Tensor::new([side * side, LIKENESS + 3], rows)
}

/// `θ` and `φ` keep a neighbourhood's mean colour, `g` the pixel's own, and `w` asks how much brighter the key is.
fn hand_set() -> NonLocal {
    let mean_colour = Tensor::from_fn(4, LIKENESS + 3, |to, from| match from {
        ..AROUND => f32::from(from / 9 == to) / 3.0,
        _ => f32::from(from == AROUND && to == 3),
    });
    NonLocal {
        theta: mean_colour.clone(),
        phi: mean_colour,
        g: Tensor::from_fn(3, LIKENESS + 3, |to, from| f32::from(from == LIKENESS + to) / FAINT),
        w: Tensor::from_fn(2, 4, |side, at| if at < 3 { [-1.0, 1.0][side] } else { 0.0 }),
    }
}

async fn as_picture(backend: &dyn Backend, by_pixel: &Matrix) -> Result<Tensor> {
    let side = by_pixel.rows.isqrt();
    Ok(Tensor::new([3, side, side], backend.download_tensor(by_pixel).await?.transposed().into_data()))
}

/// The mean of each 3 × 3 neighbourhood, channel by channel. `padded` reads the image inside a border of one pixel.
async fn blurred(
    backend: &dyn Backend,
    [channels, side]: [usize; 2],
    padded: impl Fn(usize, [usize; 2]) -> f32,
) -> Result<Tensor> {
    let wide = side + 2;
    let image = backend
        .upload_tensor(&Tensor::from_fn(channels, wide * wide, |channel, at| padded(channel, [at / wide, at % wide])));
    let kernel =
        backend.upload_tensor(&Tensor::from_fn(channels, channels * 9, |to, from| f32::from(from / 9 == to) / 9.0));
    let output =
        backend.convolve(&image, &kernel, Window { height: wide, width: wide, size: 3, stride: 1, dilation: 1 });
    Ok(Tensor::new([channels, side, side], backend.download(&output).await?))
}

impl Compute for NonLocalWeights {
    async fn perform(
        &self,
        &ExperimentContext { backend, .. }: &ExperimentContext<'_>,
    ) -> Result<NonLocalWeightsResult> {
        let side = self.picture.columns();
        let x = backend.upload_tensor(&features(&self.picture, self.sharpness));
        let pixel = self.pixel[0] * side + self.pixel[1];
        let mut weights = Vec::new();
        for pairwise in PairwiseFunction::ALL {
            let row = hand_set().weights(backend, &backend.rows(&x, pixel..pixel + 1), &x, pairwise).await?;
            weights.push(Tensor::new([side, side], row.into_data()));
        }
        // A blur is symmetric, so what one pixel reads is where a point of light there would spread.
        let mut light = Tensor::from_fn(1, side * side, |_, at| f32::from(at == pixel));
        for _ in 0..self.layers {
            let inside = |place: [usize; 2]| place.iter().all(|at| (1..=side).contains(at));
            light = blurred(backend, [1, side], |_, place| {
                if inside(place) { light.data()[(place[0] - 1) * side + place[1] - 1] } else { 0.0 }
            })
            .await?;
        }
        Ok(NonLocalWeightsResult { convolved: Tensor::new([side, side], light.into_data()), weights })
    }
}

impl Compute for NonLocalMeans {
    async fn perform(&self, &ExperimentContext { backend, .. }: &ExperimentContext<'_>) -> Result<[Tensor; 3]> {
        let mut random = Random::seeded(1);
        let levels =
            self.picture.data().iter().map(|level| (level + self.noise * random.normal() as f32).clamp(0.0, 1.0));
        let noisy = Tensor::new(self.picture.shape(), levels.collect());
        let blur =
            blurred(backend, [3, noisy.columns()], |channel, place| level(&noisy, channel, place, [-1; 2])).await?;
        let x = backend.upload_tensor(&features(&noisy, self.sharpness));
        let block = hand_set();
        let mean = block.output(backend, &block.weights(backend, &x, &x, PairwiseFunction::Gaussian).await?, &x);
        Ok([noisy, blur, as_picture(backend, &mean).await?])
    }
}

impl Compute for NonLocalEquivalence {
    async fn perform(
        &self,
        &ExperimentContext { backend, .. }: &ExperimentContext<'_>,
    ) -> Result<NonLocalEquivalenceResult> {
        let x = backend.upload_tensor(&features(&self.picture, self.sharpness));
        let block = hand_set();
        let mut blocks = Vec::new();
        for pairwise in PairwiseFunction::ALL {
            blocks.push(
                as_picture(backend, &block.output(backend, &block.weights(backend, &x, &x, pairwise).await?, &x))
                    .await?,
            );
        }
        let [q, k, v] = [&block.theta, &block.phi, &block.g].map(|map| project(backend, &x, map).heads(1));
        let attended = backend.weighted_sum(&softmax::weights(backend, &q, &k, 1.0, &Mask::None, None), x.rows, &v);
        Ok(NonLocalEquivalenceResult { attended: as_picture(backend, &attended).await?, blocks })
    }
}
