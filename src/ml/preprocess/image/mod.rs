//! An image to the numbers that a model reads, as its `preprocessor_config.json` says.

mod resize;
pub mod taps;

use std::num::NonZeroU16;

use serde::Deserialize;
use serde_json::Value;

pub use self::resize::{Photo, Rgb, resize};
use self::taps::Filter;
use crate::base::decode::parse_json;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::ml::backend::Pause;
use crate::ml::checkpoint::CheckpointReader;
use crate::{ensure, error};

const FILE: &str = "preprocessor_config.json";
/// Of what a model is given. DETR's usual largest is 800 × 1333.
const MAX_INPUT_PIXELS: usize = 1 << 21;

#[derive(Clone, Debug)]
pub struct PreparedImage {
    /// `[height * width, 3]`
    pub pixels: Vec<f32>,
    /// Width and height, as all sizes here are.
    pub size: [usize; 2],
    pub original: [usize; 2],
    /// Left, top, right and bottom of what the crop kept, in the original's pixels.
    pub frame: [f32; 4],
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged)]
enum Size {
    /// A square's side or the shortest edge, by the processor's class.
    Bare(NonZeroU16),
    Exact {
        width: NonZeroU16,
        height: NonZeroU16,
    },
    Edges {
        shortest_edge: NonZeroU16,
        longest_edge: Option<NonZeroU16>,
    },
    Within {
        max_width: NonZeroU16,
        max_height: NonZeroU16,
    },
    HeightAndWidth([NonZeroU16; 2]),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ByChannel {
    Shared(f32),
    Each([f32; 3]),
}

#[derive(Deserialize)]
struct Settings {
    image_processor_type: Option<String>,
    feature_extractor_type: Option<String>,
    do_resize: Option<bool>,
    size: Option<Size>,
    max_size: Option<NonZeroU16>,
    default_to_square: Option<bool>,
    resample: Option<u8>,
    do_center_crop: Option<bool>,
    crop_size: Option<Size>,
    do_rescale: Option<bool>,
    rescale_factor: Option<f64>,
    do_normalize: Option<bool>,
    image_mean: Option<ByChannel>,
    image_std: Option<ByChannel>,
    do_pad: Option<bool>,
    pad_size: Option<Value>,
}

#[derive(Clone, Copy)]
enum Resizing {
    None,
    Exact([usize; 2]),
    /// The shortest edge becomes the first, unless the longest would then pass the second.
    Edges(usize, usize),
    /// As large as fits in this width and height.
    Within([usize; 2]),
}

pub struct ImageProcessor {
    resizing: Resizing,
    filter: Filter,
    crop: Option<[usize; 2]>,
    scale: f64,
    mean: [f32; 3],
    deviation: [f32; 3],
}

impl ImageProcessor {
    /// What each class of transformers does where the file is silent.
    fn defaults(class: &str) -> Option<Self> {
        let resizing = Resizing::Exact([224; 2]);
        let filter = Filter::Bilinear;
        let crop = None;
        let vit = Self { resizing, filter, crop, scale: 1.0 / 255.0, mean: [0.5; 3], deviation: [0.5; 3] };
        let cropping = Self { filter: Filter::Bicubic, crop: Some([224; 2]), ..vit };
        match class.split("ImageProcessor").next()?.trim_end_matches("FeatureExtractor") {
            "ViT" => Some(vit),
            "DeiT" => Some(Self { resizing: Resizing::Exact([256; 2]), ..cropping }),
            "Bit" => Some(Self {
                resizing: Resizing::Edges(224, usize::MAX),
                mean: [0.481_454_66, 0.457_827_5, 0.408_210_73],
                deviation: [0.268_629_54, 0.261_302_6, 0.275_777_1],
                ..cropping
            }),
            "Detr" => Some(Self {
                resizing: Resizing::Edges(800, 1333),
                mean: [0.485, 0.456, 0.406],
                deviation: [0.229, 0.224, 0.225],
                ..vit
            }),
            _ => None,
        }
    }

    pub async fn read(reader: &CheckpointReader, usual_class: &str) -> Result<Self> {
        let settings = reader.small_file(FILE, |bytes| parse_json::<Settings>(FILE, bytes)).await?;
        let settings = settings.ok_or_else(|| error!(Input, "error-missing-file", file = FILE))?;
        let unsupported =
            |field: &str, value: String| error!(Unsupported, "error-processor-setting", field = field, value = value);
        let class = settings.image_processor_type.or(settings.feature_extractor_type).unwrap_or(usual_class.to_owned());
        let usual = Self::defaults(&class).ok_or_else(|| unsupported("image_processor_type", excerpt(&class)))?;

        // DETR's class pads by default, never crops, and alone reads `max_size`.
        let is_detr = class.starts_with("Detr");
        // Padding to the size of the batch does nothing to one image, but `pad_size` would add masked patches.
        if let Some(pad_size) = settings.pad_size.filter(|_| settings.do_pad.unwrap_or(is_detr)) {
            return Err(unsupported("pad_size", excerpt(&pad_size.to_string())));
        }

        let length = |length: NonZeroU16| usize::from(length.get());
        let bare_size_is_square = settings.default_to_square.unwrap_or(matches!(usual.resizing, Resizing::Exact(_)));
        let resizing = match settings.size {
            _ if settings.do_resize == Some(false) => Resizing::None,
            None => usual.resizing,
            Some(Size::Bare(edge)) if is_detr => Resizing::Edges(length(edge), settings.max_size.map_or(1333, length)),
            Some(Size::Bare(side)) if bare_size_is_square => Resizing::Exact([length(side); 2]),
            Some(Size::Bare(edge)) => Resizing::Edges(length(edge), usize::MAX),
            Some(Size::Exact { width, height } | Size::HeightAndWidth([height, width])) => {
                Resizing::Exact([width, height].map(length))
            }
            Some(Size::Edges { shortest_edge, longest_edge }) => {
                Resizing::Edges(length(shortest_edge), longest_edge.map_or(usize::MAX, length))
            }
            Some(Size::Within { max_width, max_height }) => Resizing::Within([max_width, max_height].map(length)),
        };
        let crop = match settings.crop_size {
            _ if is_detr || !settings.do_center_crop.unwrap_or(usual.crop.is_some()) => None,
            Some(Size::Bare(side) | Size::Edges { shortest_edge: side, .. }) => Some([length(side); 2]),
            Some(Size::Exact { width, height } | Size::HeightAndWidth([height, width])) => {
                Some([width, height].map(length))
            }
            Some(Size::Within { .. }) => return Err(unsupported("crop_size", "max_height, max_width".into())),
            None => Some(usual.crop.ok_or_else(|| unsupported("crop_size", "null".into()))?),
        };
        let filter = match settings.resample {
            None => usual.filter,
            Some(1) => Filter::Lanczos,
            Some(2) => Filter::Bilinear,
            Some(3) => Filter::Bicubic,
            Some(other) => return Err(unsupported("resample", other.to_string())),
        };
        let by_channel = |given: Option<ByChannel>, usual: [f32; 3], neutral: f32| match given {
            _ if settings.do_normalize == Some(false) => [neutral; 3],
            Some(ByChannel::Shared(value)) => [value; 3],
            Some(ByChannel::Each(values)) => values,
            None => usual,
        };
        let mean = by_channel(settings.image_mean, usual.mean, 0.0);
        let deviation = by_channel(settings.image_std, usual.deviation, 1.0);
        if deviation.contains(&0.0) {
            return Err(unsupported("image_std", "0".into()));
        }
        let scale =
            if settings.do_rescale == Some(false) { 1.0 } else { settings.rescale_factor.unwrap_or(usual.scale) };
        Ok(Self { resizing, filter, crop, scale, mean, deviation })
    }

    pub async fn prepare(&self, photo: &dyn Photo, is_halved: bool, pause: &dyn Pause) -> Result<PreparedImage> {
        let original = photo.size();
        let resized = self.resizing.size_for(original).map(|side| if is_halved { side.div_ceil(2) } else { side });
        let size @ [width, height] = self.crop.unwrap_or(resized);
        let text = format!("{} × {}", resized[0], resized[1]);
        ensure!(
            width * height > 0 && width <= resized[0] && height <= resized[1],
            Input,
            "error-image-thin",
            size = text
        );
        ensure!(
            width.saturating_mul(height) <= MAX_INPUT_PIXELS,
            Limit,
            "error-image-input",
            size = text,
            most = MAX_INPUT_PIXELS
        );

        let [left, top] = [0, 1].map(|axis| (resized[axis] - size[axis]) / 2);
        let pixels = resize(photo, resized, [left..left + width, top..top + height], self.filter, pause).await?;
        let level = |pixel: &Rgb, channel: usize| {
            ((f64::from(pixel[channel]) * self.scale) as f32 - self.mean[channel]) / self.deviation[channel]
        };
        let frame = [(left, 0), (top, 1), (left + width, 0), (top + height, 1)]
            .map(|(edge, axis)| (edge as f64 * original[axis] as f64 / resized[axis] as f64) as f32);
        let pixels = pixels.iter().flat_map(|pixel| [0, 1, 2].map(|channel| level(pixel, channel))).collect();
        Ok(PreparedImage { pixels, size, original, frame })
    }
}

impl Resizing {
    /// Rounded as transformers rounds.
    fn size_for(self, original @ [width, height]: [usize; 2]) -> [usize; 2] {
        let (shortest, longest) = match self {
            Self::None => return original,
            Self::Exact(size) => return size,
            Self::Within([max_width, max_height]) => {
                let scale = (max_width as f64 / width as f64).min(max_height as f64 / height as f64);
                return original.map(|side| (side as f64 * scale) as usize);
            }
            Self::Edges(shortest, longest) => (shortest as f64, longest as f64),
        };
        let short = width.min(height) as f64;
        let long = width.max(height) as f64;
        let edge = if long / short * shortest > longest { longest * short / long } else { shortest };
        let new_short = edge.round_ties_even() as usize;
        let new_long = (edge * long / short) as usize;
        match original {
            _ if new_short == width.min(height) => original,
            _ if width < height => [new_short, new_long],
            _ => [new_long, new_short],
        }
    }
}
