//! Attention that convolves, against PyTorch and against dense f64 attention over every pixel.

mod counting;

use attention_atlas::base::error::Code;
use attention_atlas::base::tensor::Tensor;
use attention_atlas::ml::attention::convolution::{Convolution, DEFAULT_ALPHA, PositionalAttention};
use attention_atlas::ml::backend::NoPause;
use fastrand::Rng;

use self::counting::CountingCpu;
use crate::support::{Reference, assert_near, assert_refused, backends, block_on, random_tensor};

const REFERENCES: [&str; 8] =
    ["3x3", "5x5", "3x3-padded", "5x5-padded", "stride-2", "dilation-2", "multi-channel", "combined"];

#[test]
fn both_sides_match_pytorch() {
    for backend in backends() {
        for name in REFERENCES {
            let reference = Reference::read(&format!("operators/conv2d-{name}.safetensors"));
            let [image, kernel, bias, expected] =
                ["input", "weight", "bias", "output"].map(|name| reference.get(name).unwrap());
            let [stride, dilation, padding] =
                ["stride", "dilation", "padding"].map(|name| reference.settings()[name].as_u64().unwrap() as usize);
            let convolution = Convolution::new(image, kernel, Some(bias), [stride, dilation], Some(padding)).unwrap();
            let attended =
                block_on(convolution.by_attention(&convolution.attention_layer(DEFAULT_ALPHA), &*backend, &NoPause));
            for found in [attended.unwrap(), block_on(convolution.by_sliding(&*backend)).unwrap()] {
                assert_eq!(found.shape(), expected.shape());
                assert_near(found.data(), expected.data(), &format!("{:?} {name}", backend.kind()));
            }
        }
    }
}

/// A convolution with no bias, whose parts stay visible so that the test can compute it by itself.
struct ConvolutionCase {
    image: Tensor,
    kernel: Tensor,
    stride: usize,
    dilation: usize,
    padding: usize,
}

impl ConvolutionCase {
    fn random(rng: &mut Rng) -> Self {
        let size = 2 * rng.usize(0..3) + 1;
        let dilation = rng.usize(1..3);
        let padding = rng.usize(0..4);
        let in_channels = rng.usize(1..4);
        let min_side = (dilation * (size - 1) + 1).saturating_sub(2 * padding).max(1);
        let height = min_side + rng.usize(0..5);
        let width = min_side + rng.usize(0..9);
        let out_channels = rng.usize(1..4);
        let image = random_tensor(rng, &[in_channels, height, width], 1.0);
        let kernel = random_tensor(rng, &[out_channels, in_channels, size, size], 1.0);
        Self { image, kernel, stride: rng.usize(1..4), dilation, padding }
    }

    fn convolution(&self) -> Convolution {
        let steps = [self.stride, self.dilation];
        Convolution::new(self.image.clone(), self.kernel.clone(), None, steps, Some(self.padding)).unwrap()
    }

    /// The layer's output in f64, from one softmax over the whole grid for each query and head.
    fn dense_attention(&self, layer: &PositionalAttention) -> Vec<f64> {
        let &[in_channels, height, width] = self.image.shape() else { panic!("an image has three axes") };
        let &[out_channels, _, size, _] = self.kernel.shape() else { panic!("a kernel has four axes") };
        let padding = self.padding as i64;
        let radius = (self.dilation * (size / 2)) as i64;
        let key_margin = if layer.attends_to_padding { padding } else { 0 };
        let grid = |margin: i64, step: usize| -> Vec<[i64; 2]> {
            let axis = move |side: usize| (-margin..side as i64 + margin).step_by(step);
            axis(height).flat_map(|y| axis(width).map(move |x| [y, x])).collect()
        };
        let keys = grid(key_margin, 1);
        let queries = grid(padding - radius, self.stride);
        let pixel = |channel: usize, [y, x]: [i64; 2]| {
            let inside = (0..height as i64).contains(&y) && (0..width as i64).contains(&x);
            if inside { f64::from(self.image.slice(channel)[y as usize * width + x as usize]) } else { 0.0 }
        };
        let mut result = vec![0.0; out_channels * queries.len()];
        for (place, &query) in queries.iter().enumerate() {
            let origin = if layer.is_relative { query } else { [height as i64 / 2, width as i64 / 2] };
            for head in &layer.heads {
                let offset = |key: [i64; 2], axis: usize| (key[axis] - origin[axis]) as f64 - head.centre[axis];
                let scores: Vec<f64> =
                    keys.iter().map(|&key| -layer.alpha * (offset(key, 0).powi(2) + offset(key, 1).powi(2))).collect();
                let best = scores.iter().copied().fold(f64::MIN, f64::max);
                let total: f64 = scores.iter().map(|score| (score - best).exp()).sum();
                for channel in 0..in_channels {
                    let weighted_sum: f64 =
                        keys.iter().zip(&scores).map(|(&key, score)| (score - best).exp() * pixel(channel, key)).sum();
                    for output in 0..out_channels {
                        let tap = self.kernel.slice(output)[channel * size * size + head.tap];
                        result[output * queries.len() + place] += f64::from(tap) * weighted_sum / total;
                    }
                }
            }
        }
        result
    }
}

#[test]
fn it_is_dense_attention_at_every_alpha_and_the_convolution_in_the_limit() {
    for backend in backends() {
        let rng = &mut Rng::with_seed(1);
        for index in 0..20 {
            let case = ConvolutionCase::random(rng);
            let convolution = case.convolution();
            for alpha in [0.0, 1.0, 4.0, 46.0, 1e300] {
                let layer = convolution.attention_layer(alpha);
                let found = block_on(convolution.by_attention(&layer, &*backend, &NoPause)).unwrap();
                let what = format!("{:?} case {index} at {alpha}", backend.kind());
                assert_near(found.data(), &case.dense_attention(&layer), &what);
            }
            let direct = block_on(convolution.by_sliding(&*backend)).unwrap();
            assert_near(
                direct.data(),
                &case.dense_attention(&convolution.attention_layer(1e3)),
                &format!("direct case {index}"),
            );
        }
    }
}

#[test]
fn a_broken_layer_is_still_dense_attention() {
    for backend in backends() {
        let rng = &mut Rng::with_seed(2);
        for index in 0..12 {
            let case = ConvolutionCase::random(rng);
            let convolution = case.convolution();
            let mut layer = PositionalAttention {
                is_relative: index % 2 == 0,
                attends_to_padding: index % 3 == 0,
                ..convolution.attention_layer(3.0)
            };
            layer.heads[0].centre = [0.4, -2.7];
            let found = block_on(convolution.by_attention(&layer, &*backend, &NoPause)).unwrap();
            assert_near(found.data(), &case.dense_attention(&layer), &format!("{:?} case {index}", backend.kind()));
        }
    }
}

#[test]
fn it_is_dense_attention_along_a_long_side() {
    for backend in backends() {
        let rng = &mut Rng::with_seed(3);
        for shape in [[2, 2, 150], [1, 131, 2]] {
            let image = random_tensor(rng, &shape, 1.0);
            let kernel = random_tensor(rng, &[1, shape[0], 3, 3], 1.0);
            let case = ConvolutionCase { image, kernel, stride: 2, dilation: 2, padding: 2 };
            let convolution = case.convolution();
            for alpha in [0.0, 1e-320, 1e-9, 1e-4, 3e-3, 0.03, 0.04, 0.5, 46.0] {
                let mut broken =
                    PositionalAttention { attends_to_padding: false, ..convolution.attention_layer(alpha) };
                broken.heads[0].centre = [-70.3, 90.6];
                for layer in [convolution.attention_layer(alpha), broken] {
                    let found = block_on(convolution.by_attention(&layer, &*backend, &NoPause)).unwrap();
                    assert_near(
                        found.data(),
                        &case.dense_attention(&layer),
                        &format!("{:?} at {alpha}", backend.kind()),
                    );
                }
            }
        }
    }
}

/// The output for an impulse is each query's weight on that pixel, so even tiny weights are compared by their ratio.
#[test]
fn small_weights_are_right_too() {
    const KEYS: usize = 2048;
    for backend in backends() {
        for (alpha, impulse) in [(1e-7, 0), (1e-5, 2047), (1e-3, 1000), (0.03, 7), (0.04, 7), (2.0, 1000)] {
            let image = Tensor::new([1, 1, KEYS], (0..KEYS).map(|key| f32::from(key == impulse)).collect());
            let convolution = Convolution::new(image, Tensor::new([1; 4], vec![1.0]), None, [1, 1], None).unwrap();
            let found =
                block_on(convolution.by_attention(&convolution.attention_layer(alpha), &*backend, &NoPause)).unwrap();
            for (query, &found) in found.data().iter().enumerate() {
                let exponential = |key: usize| (-alpha * (key.abs_diff(query) as f64).powi(2)).exp();
                let weight = exponential(impulse) / (0..KEYS).map(exponential).sum::<f64>();
                let error = (f64::from(found) - weight).abs();
                assert!(error <= 1e-5 * weight + 1e-28, "{:?} at {alpha}: {found} for {weight}", backend.kind());
            }
        }
    }
}

#[test]
fn the_work_is_linear_in_the_pixels_at_every_alpha() {
    let work = |side: usize, alpha: f64| {
        let image = Tensor::new([1, side, side], vec![1.0; side * side]);
        let convolution = Convolution::new(image, Tensor::new([1; 4], vec![1.0]), None, [1, 1], None).unwrap();
        let backend = CountingCpu::default();
        block_on(convolution.by_attention(&convolution.attention_layer(alpha), &backend, &NoPause)).unwrap();
        backend.work() as f64 / (side * side) as f64
    };
    for alpha in [0.0, 1e-6, 1e-4, 1e-3, 0.01, 0.03, 0.04, 1.0, DEFAULT_ALPHA, 1e300] {
        // One bound serves every size. Whole rows of weights would take 2 × side products for each pixel.
        for side in [200, 640] {
            let per_pixel = work(side, alpha);
            assert!(per_pixel <= 240.0, "{per_pixel} for each of {side} × {side} pixels, at {alpha}");
        }
    }
}

#[test]
fn bad_shapes_and_sizes_are_refused() {
    let filled = |shape: &[usize], value| Tensor::new(shape, vec![value; shape.iter().product()]);
    let make = |image: &[usize], kernel: &[usize], steps, padding| {
        Convolution::new(filled(image, 1.0), filled(kernel, 1.0), None, steps, padding)
    };
    assert_refused(make(&[1, 4, 4], &[1, 1, 2, 2], [1, 1], None), Code::Input, &["odd"]);
    assert_refused(make(&[2, 4, 4], &[1, 1, 3, 3], [1, 1], None), Code::Input, &["kernel", "[1, 2, 3, 3]"]);
    assert_refused(make(&[1, 2, 4], &[1, 1, 3, 3], [1, 1], Some(0)), Code::Input, &["spans 3", "2 × 4"]);
    assert_refused(make(&[1, 4, 4], &[1, 1, 3, 3], [0, 1], None), Code::Input, &["stride"]);
    assert_refused(make(&[1, 1, 2047], &[1, 1, 3, 3], [1, 1], None), Code::Limit, &["2049", "2048"]);
    assert_refused(make(&[1, 4, 4], &[1, 1, 3, 3], [1, usize::MAX], None), Code::Limit, &["2048"]);
    let huge = Convolution::new(filled(&[1, 1, 1], 1e30), filled(&[1, 1, 1, 1], 1e30), None, [1, 1], None);
    assert_refused(huge, Code::Input, &["overflow"]);
}
