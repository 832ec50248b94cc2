//! Which ResNet a `config.json` asks for. A DETR's may be transformers' own, or one of timm's by name.

use crate::base::error::Result;
use crate::ml::backend::Activation;
use crate::ml::checkpoint::config::ModelConfig;

/// These differ only in depths and widths, which the weights show. timm's other ResNets have other strides or layers.
const PLAIN_BACKBONES: [&str; 14] = [
    "resnet26",
    "resnet50",
    "resnet101",
    "resnet152",
    "resnet200",
    "tv_resnet50",
    "tv_resnet101",
    "tv_resnet152",
    "wide_resnet50_2",
    "wide_resnet101_2",
    "microsoft/resnet-26",
    "microsoft/resnet-50",
    "microsoft/resnet-101",
    "microsoft/resnet-152",
];
const DEFAULT_STAGES: usize = 4;
/// Those of ResNet-50.
const DEFAULT_DEPTHS: [usize; DEFAULT_STAGES] = [3, 4, 6, 3];

pub struct ResNetConfig {
    /// The number of blocks in each stage, up to the one whose output is used. `None` is as many as are stored.
    pub depths: Vec<Option<usize>>,
    /// Otherwise its blocks are basic ones, as in ResNet-18.
    pub is_bottleneck: bool,
    /// After the stem and after each block's sum. Inside a block it is always ReLU.
    pub activation: Activation,
    pub downsample_in_first_stage: bool,
    /// A bottleneck's stride is in its first convolution, and not in its 3 × 3 one.
    pub downsample_in_bottleneck: bool,
}

impl ResNetConfig {
    /// A checkpoint that is a ResNet and nothing else.
    pub fn of_resnet(config: &ModelConfig) -> Result<Self> {
        let is_bottleneck = match &*config.get_or("layer_type", "bottleneck".to_owned())? {
            "bottleneck" => true,
            "basic" => false,
            _ => return Err(config.unsupported("layer_type")),
        };
        let depths: Vec<usize> = config.get_or("depths", DEFAULT_DEPTHS.into())?;
        let widths = config.get::<Vec<usize>>("hidden_sizes")?.map_or(DEFAULT_STAGES, |widths| widths.len());
        // transformers builds only the stages that have both a depth and a width.
        match depths.len().min(widths) {
            0 => Err(config.unsupported(if depths.is_empty() { "depths" } else { "hidden_sizes" })),
            stages => Self::new(config, depths[..stages].iter().copied().map(Some).collect(), is_bottleneck),
        }
    }

    /// The backbone of a DETR.
    pub fn of_detr(config: &ModelConfig) -> Result<Self> {
        let Some(backbone) = config.section("backbone_config")? else {
            require_plain_name(config)?;
            return config.section("backbone_kwargs")?.map_or(Ok(Self::plain()), |kwargs| Self::from_fields(&kwargs));
        };
        match &*backbone.get_or("model_type", String::new())? {
            "resnet" => {}
            "timm_backbone" => require_plain_name(&backbone)?,
            _ => return Err(backbone.unsupported("model_type")),
        }
        Self::from_fields(&backbone)
    }

    fn plain() -> Self {
        Self {
            depths: vec![None; DEFAULT_STAGES],
            is_bottleneck: true,
            activation: Activation::Relu,
            downsample_in_first_stage: false,
            downsample_in_bottleneck: false,
        }
    }

    fn from_fields(fields: &ModelConfig) -> Result<Self> {
        fields.require("layer_type", "bottleneck".into())?;
        fields.require("output_stride", 32.into())?;
        let mut depths: Vec<Option<usize>> = fields.get_or("depths", vec![None; DEFAULT_STAGES])?;
        depths.truncate(last_stage(fields, depths.len())?);
        Self::new(fields, depths, true)
    }

    fn new(fields: &ModelConfig, depths: Vec<Option<usize>>, is_bottleneck: bool) -> Result<Self> {
        fields.require("num_channels", 3.into())?;
        Ok(Self {
            depths,
            is_bottleneck,
            activation: fields.activation("hidden_act", "relu")?,
            downsample_in_first_stage: fields.get_or("downsample_in_first_stage", false)?,
            downsample_in_bottleneck: fields.get_or("downsample_in_bottleneck", false)?,
        })
    }
}

fn require_plain_name(config: &ModelConfig) -> Result<()> {
    let name = config.get_or("backbone", "resnet50".to_owned())?;
    // timm writes the name of the weights after a dot, as in "resnet50.a1_in1k".
    let architecture = name.split('.').next().unwrap_or_default();
    if PLAIN_BACKBONES.contains(&architecture) { Ok(()) } else { Err(config.unsupported("backbone")) }
}

/// DETR reads the last of the backbone's outputs. Stages count from 1, and the stem is 0.
fn last_stage(fields: &ModelConfig, stages: usize) -> Result<usize> {
    let field = if fields.has("out_features") { "out_features" } else { "out_indices" };
    let last = match fields.get::<Vec<String>>("out_features")? {
        Some(names) => names.last().and_then(|name| name.strip_prefix("stage")?.parse().ok()),
        None => fields.get_or::<Vec<isize>>("out_indices", vec![-1])?.last().and_then(|&index| {
            if index < 0 { (stages + 1).checked_add_signed(index) } else { Some(index.unsigned_abs()) }
        }),
    };
    last.filter(|last| (1..=stages).contains(last)).ok_or_else(|| fields.unsupported(field))
}
