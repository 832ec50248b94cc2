//! Reads `preprocessor_config.json` into an `ImageProcessor`, with the defaults of its transformers class.

use std::num::NonZeroU16;

use serde::Deserialize;
use serde_json::Value;

use super::ImageProcessor;
use super::resize_rule::ResizeRule;
use super::taps::Filter;
use crate::base::decode::parse_json;
use crate::base::error::{Error, Result};
use crate::base::strings::excerpt;
use crate::error;
use crate::ml::checkpoint::CheckpointReader;

const FILE: &str = "preprocessor_config.json";
/// transformers 5 writes the settings here, under `image_processor`, if the model has a tokenizer too.
const PROCESSOR_FILE: &str = "processor_config.json";
const IDEFICS3_MAX_EDGE: usize = 4096;
const DETR_LONGEST_EDGE: usize = 1333;
/// ConvNeXt's default size. At this size or more, it stretches the photo to a square and crops nothing.
const CONVNEXT_UNCROPPED_SIDE: usize = 384;
const CONVNEXT_CROP_PCT: f64 = 0.875;

/// The fields of the file, under transformers' names.
#[derive(Deserialize)]
struct PreprocessorConfig {
    image_processor_type: Option<String>,
    /// The older name of `image_processor_type`.
    feature_extractor_type: Option<String>,
    do_resize: Option<bool>,
    size: Option<Size>,
    max_size: Option<NonZeroU16>,
    /// The side of one of Idefics3's tiles.
    max_image_size: Option<LongestEdge>,
    default_to_square: Option<bool>,
    resample: Option<u8>,
    do_center_crop: Option<bool>,
    crop_size: Option<Size>,
    /// The fraction of the shortest edge that ConvNeXt's crop keeps.
    crop_pct: Option<f64>,
    do_rescale: Option<bool>,
    rescale_factor: Option<f64>,
    do_normalize: Option<bool>,
    image_mean: Option<ByChannel>,
    image_std: Option<ByChannel>,
    do_pad: Option<bool>,
    pad_size: Option<Value>,
}

#[derive(Deserialize)]
struct ProcessorConfig {
    image_processor: Option<PreprocessorConfig>,
}

#[derive(Clone, Copy, Deserialize)]
struct LongestEdge {
    longest_edge: NonZeroU16,
}

/// The ways in which `size` and `crop_size` may be written.
#[derive(Clone, Copy, Deserialize)]
#[serde(untagged)]
enum Size {
    /// One number. The processor's class decides whether it is the side of a square or the shortest edge.
    Number(NonZeroU16),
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
    Longest(LongestEdge),
}

/// A mean or a standard deviation: one number for all three channels, or one for each.
#[derive(Deserialize)]
#[serde(untagged)]
enum ByChannel {
    Shared(f32),
    Each([f32; 3]),
}

impl ImageProcessor {
    /// Reads the checkpoint's image processor. If the file names no class, it is taken to be `default_class`.
    pub async fn read(reader: &CheckpointReader, default_class: &str) -> Result<Self> {
        let config = reader.read_small_file(FILE, |bytes| parse_json(FILE, bytes)).await?;
        Self::from_config(config.ok_or_else(|| error!(Input, "error-missing-file", file = FILE))?, default_class)
    }

    /// The image processor of a vision-language model.
    pub async fn read_beside_tokenizer(reader: &CheckpointReader) -> Result<Self> {
        let processor = reader.read_optional_json::<ProcessorConfig>(PROCESSOR_FILE).await?;
        match processor.and_then(|processor| processor.image_processor) {
            Some(config) => Self::from_config(config, "Idefics3"),
            None => Self::read(reader, "Idefics3").await,
        }
    }

    fn from_config(config: PreprocessorConfig, default_class: &str) -> Result<Self> {
        let named_class = config.image_processor_type.as_deref().or(config.feature_extractor_type.as_deref());
        let class = named_class.unwrap_or(default_class);
        let defaults = Self::defaults(class).ok_or_else(|| unsupported("image_processor_type", excerpt(class)))?;

        // DETR's class pads by default, never crops, and is the only one that reads `max_size`.
        let is_detr = class.starts_with("Detr");
        // Padding to the size of the batch does nothing to one image, but `pad_size` would add masked patches.
        if let Some(pad_size) = &config.pad_size
            && config.do_pad.unwrap_or(is_detr)
        {
            return Err(unsupported("pad_size", excerpt(&pad_size.to_string())));
        }

        let resize_rule = config.resize_rule(defaults.resize_rule, is_detr);
        let tile_side =
            defaults.tile_side.map(|side| config.max_image_size.map_or(side, |size| pixels(size.longest_edge)));
        // A tile's processor sets the long side, and no other does.
        let fits_class = match resize_rule {
            ResizeRule::LongestEdge(edge) => tile_side.is_some() && edge <= IDEFICS3_MAX_EDGE,
            _ => tile_side.is_none(),
        };
        if !fits_class {
            return Err(unsupported("size", excerpt(class)));
        }
        let (resize_rule, crop_size) = match class {
            _ if is_detr || tile_side.is_some() => (resize_rule, None),
            _ if class.starts_with("ConvNext") => config.convnext_resize_and_crop(resize_rule)?,
            _ => (resize_rule, config.crop_size(defaults.crop_size)?),
        };
        let resample = config.resample(defaults.resample)?;

        let mut rescale_factor = 1.0;
        if config.do_rescale.unwrap_or(true) {
            rescale_factor = config.rescale_factor.unwrap_or(defaults.rescale_factor);
        }
        let mut image_mean = [0.0; 3];
        let mut image_std = [1.0; 3];
        if config.do_normalize.unwrap_or(true) {
            image_mean = config.image_mean.map_or(defaults.image_mean, ByChannel::values);
            image_std = config.image_std.map_or(defaults.image_std, ByChannel::values);
        }
        if image_std.contains(&0.0) {
            return Err(unsupported("image_std", "0".into()));
        }
        Ok(Self { resize_rule, resample, crop_size, tile_side, rescale_factor, image_mean, image_std })
    }

    /// What a class of transformers does where the file is silent, or `None` if the class is not supported.
    fn defaults(class: &str) -> Option<Self> {
        let vit = Self {
            resize_rule: ResizeRule::Exact([224; 2]),
            resample: Filter::Bilinear,
            crop_size: None,
            tile_side: None,
            rescale_factor: 1.0 / 255.0,
            image_mean: [0.5; 3],
            image_std: [0.5; 3],
        };
        let with_crop = Self { resample: Filter::Bicubic, crop_size: Some([224; 2]), ..vit };
        let family = class.split("ImageProcessor").next()?.trim_end_matches("FeatureExtractor");
        match family {
            "ViT" => Some(vit),
            "DeiT" => Some(Self { resize_rule: ResizeRule::Exact([256; 2]), ..with_crop }),
            "Bit" => Some(Self {
                resize_rule: ResizeRule::shortest_edge(224),
                image_mean: [0.481_454_66, 0.457_827_5, 0.408_210_73],
                image_std: [0.268_629_54, 0.261_302_6, 0.275_777_1],
                ..with_crop
            }),
            "ConvNext" => Some(Self {
                resize_rule: ResizeRule::shortest_edge(CONVNEXT_UNCROPPED_SIDE),
                resample: Filter::Bicubic,
                ..vit
            }),
            "Detr" => Some(Self {
                resize_rule: ResizeRule::Edges { shortest_edge: 800, longest_edge: DETR_LONGEST_EDGE },
                image_mean: [0.485, 0.456, 0.406],
                image_std: [0.229, 0.224, 0.225],
                ..vit
            }),
            "Idefics3" => Some(Self {
                resize_rule: ResizeRule::LongestEdge(1456),
                resample: Filter::Lanczos,
                tile_side: Some(364),
                ..vit
            }),
            _ => None,
        }
    }
}

impl PreprocessorConfig {
    fn resize_rule(&self, default: ResizeRule, is_detr: bool) -> ResizeRule {
        if self.do_resize == Some(false) {
            return ResizeRule::None;
        }
        let Some(size) = self.size else { return default };
        let default_to_square = self.default_to_square.unwrap_or(matches!(default, ResizeRule::Exact(_)));
        match size {
            Size::Number(edge) if is_detr => ResizeRule::Edges {
                shortest_edge: pixels(edge),
                longest_edge: self.max_size.map_or(DETR_LONGEST_EDGE, pixels),
            },
            Size::Number(side) if default_to_square => ResizeRule::Exact([pixels(side); 2]),
            Size::Number(edge) => ResizeRule::shortest_edge(pixels(edge)),
            Size::Exact { width, height } | Size::HeightAndWidth([height, width]) => {
                ResizeRule::Exact([pixels(width), pixels(height)])
            }
            Size::Edges { shortest_edge, longest_edge } => ResizeRule::Edges {
                shortest_edge: pixels(shortest_edge),
                longest_edge: longest_edge.map_or(usize::MAX, pixels),
            },
            Size::Within { max_width, max_height } => ResizeRule::Within([pixels(max_width), pixels(max_height)]),
            Size::Longest(size) => ResizeRule::LongestEdge(pixels(size.longest_edge)),
        }
    }

    /// The width and height of the centre crop, or `None` if the photo is not cropped.
    fn crop_size(&self, default: Option<[usize; 2]>) -> Result<Option<[usize; 2]>> {
        if !self.do_center_crop.unwrap_or(default.is_some()) {
            return Ok(None);
        }
        let size = match self.crop_size {
            Some(Size::Number(side) | Size::Edges { shortest_edge: side, .. }) => [pixels(side); 2],
            Some(Size::Exact { width, height } | Size::HeightAndWidth([height, width])) => {
                [pixels(width), pixels(height)]
            }
            Some(Size::Longest(_)) => return Err(unsupported("crop_size", "longest_edge".into())),
            Some(Size::Within { .. }) => return Err(unsupported("crop_size", "max_height, max_width".into())),
            None => default.ok_or_else(|| unsupported("crop_size", "null".into()))?,
        };
        Ok(Some(size))
    }

    /// ConvNeXt's `size` is the side of the square that it ends with. It first resizes to `size / crop_pct`.
    fn convnext_resize_and_crop(&self, size: ResizeRule) -> Result<(ResizeRule, Option<[usize; 2]>)> {
        if self.do_center_crop == Some(true) {
            return Err(unsupported("do_center_crop", "true".into()));
        }
        let side = match size {
            ResizeRule::None | ResizeRule::LongestEdge(_) => return Ok((size, None)),
            ResizeRule::Edges { shortest_edge, .. } => shortest_edge,
            ResizeRule::Exact([width, height]) | ResizeRule::Within([width, height]) => {
                return Err(unsupported("size", format!("{width} × {height}")));
            }
        };
        if side >= CONVNEXT_UNCROPPED_SIDE {
            return Ok((ResizeRule::Exact([side; 2]), None));
        }
        let crop_pct = self.crop_pct.unwrap_or(CONVNEXT_CROP_PCT);
        let shortest_edge = (side as f64 / crop_pct) as usize;
        // A crop that is larger than the photo would need padding.
        if !(side..=u16::MAX.into()).contains(&shortest_edge) {
            return Err(unsupported("crop_pct", excerpt(&crop_pct.to_string())));
        }
        Ok((ResizeRule::shortest_edge(shortest_edge), Some([side; 2])))
    }

    /// The file gives the filter by its number in Pillow's `Image.Resampling`.
    fn resample(&self, default: Filter) -> Result<Filter> {
        match self.resample {
            None => Ok(default),
            Some(1) => Ok(Filter::Lanczos),
            Some(2) => Ok(Filter::Bilinear),
            Some(3) => Ok(Filter::Bicubic),
            Some(other) => Err(unsupported("resample", other.to_string())),
        }
    }
}

impl ByChannel {
    fn values(self) -> [f32; 3] {
        match self {
            Self::Shared(value) => [value; 3],
            Self::Each(values) => values,
        }
    }
}

fn pixels(length: NonZeroU16) -> usize {
    usize::from(length.get())
}

fn unsupported(field: &str, value: String) -> Error {
    error!(Unsupported, "error-processor-setting", field = field, value = value)
}
