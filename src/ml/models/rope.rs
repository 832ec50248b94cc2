//! RoPE's frequencies, from `rope_parameters` or the older `rope_scaling` and `rope_theta`.

use std::f32::consts::TAU;
use std::rc::Rc;

use crate::base::error::Result;
use crate::ml::attention::positions::rope_frequencies;
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::layers::{Block, PositionEncoding, Rope};
use crate::{ensure, error};

const DEFAULT_THETA: f32 = 10_000.0;
const PARTIAL: &str = "partial_rotary_factor";

/// The RoPE settings of a model, or of one type of its layers.
pub struct RopeConfig<'a> {
    config: &'a ModelConfig,
    /// The object that names the scaling, if there is one.
    parameters: Option<ModelConfig>,
    theta: f32,
}

/// Where transformers 4 kept the `rope_theta` of a model or a layer type, and its value if that field is absent too.
#[derive(Clone, Copy)]
pub struct OlderTheta {
    pub field: &'static str,
    pub default: f32,
}

/// One of the two types of layer in a model that gives each its own RoPE.
#[derive(Clone, Copy)]
pub struct LayerRope {
    pub older_theta: OlderTheta,
    /// Whether the older `rope_scaling` applies to this type.
    pub takes_rope_scaling: bool,
}

/// Gives every block the model's one RoPE. Call it only when the blocks' tensors have confirmed `d_head`, so that a
/// wrong one allocates nothing.
pub fn add_to_all(blocks: &mut [Block], config: &ModelConfig, d_head: usize, max_positions: usize) -> Result<()> {
    let older_theta = OlderTheta { field: "rope_theta", default: DEFAULT_THETA };
    let rope = RopeConfig::read(config, older_theta)?.on_whole_heads(d_head, max_positions)?;
    blocks.iter_mut().for_each(|block| block.attention.positions = Some(rope.clone()));
    Ok(())
}

/// The same, for a model whose layers with a sliding window have another RoPE than those without.
pub fn add_by_layer_type(
    blocks: &mut [Block],
    config: &ModelConfig,
    [full, sliding]: [LayerRope; 2],
    d_head: usize,
    max_positions: usize,
) -> Result<()> {
    let full = RopeConfig::of_layer_type(config, "full_attention", full)?.on_whole_heads(d_head, max_positions)?;
    let sliding = RopeConfig::of_layer_type(config, "sliding_attention", sliding)?;
    let sliding = sliding.on_whole_heads(d_head, max_positions)?;
    for Block { attention, .. } in blocks {
        attention.positions = Some(if attention.mask().window().is_some() { sliding.clone() } else { full.clone() });
    }
    Ok(())
}

impl<'a> RopeConfig<'a> {
    pub fn read(config: &'a ModelConfig, older_theta: OlderTheta) -> Result<Self> {
        // As in transformers, `rope_scaling` replaces the whole of `rope_parameters`, even its `rope_theta`.
        Self::new(config, config.section("rope_scaling")?.or(config.section("rope_parameters")?), older_theta)
    }

    fn of_layer_type(config: &'a ModelConfig, layer_type: &str, layer: LayerRope) -> Result<Self> {
        let mut parameters = config.section("rope_parameters")?.map_or(Ok(None), |all| all.section(layer_type))?;
        if let Some(scaling) = config.section("rope_scaling")?.filter(|_| layer.takes_rope_scaling) {
            // Here transformers 4 read the field's older name, `type`, and transformers 5 ignores it.
            if !scaling.has("rope_type") {
                return Err(config.unsupported("rope_scaling"));
            }
            parameters = Some(scaling.with_defaults_from(parameters));
        }
        Self::new(config, parameters, layer.older_theta)
    }

    fn new(config: &'a ModelConfig, parameters: Option<ModelConfig>, older_theta: OlderTheta) -> Result<Self> {
        let theta = match &parameters {
            Some(parameters) if parameters.has("rope_theta") => parameters.positive("rope_theta")?,
            _ => config.positive_or(older_theta.field, older_theta.default)?,
        };
        Ok(Self { config, parameters, theta })
    }

    /// Partial RoPE, as in GPT-NeoX. It rotates the fraction of each head that `partial_rotary_factor` gives, or else
    /// `older_field`, or else `default`.
    pub fn on_part_of_heads(
        &self,
        older_field: &str,
        default: f64,
        d_head: usize,
        max_positions: usize,
    ) -> Result<Rc<PositionEncoding>> {
        let (section, field) = match &self.parameters {
            Some(parameters) if parameters.has(PARTIAL) => (parameters, PARTIAL),
            _ => (self.config, older_field),
        };
        let dimensions = (d_head as f64 * section.get_or(field, default)?) as usize;
        if !(2..=d_head).contains(&dimensions) || !dimensions.is_multiple_of(2) {
            return Err(section.unsupported(field));
        }
        self.encoding(dimensions, max_positions)
    }

    fn on_whole_heads(&self, d_head: usize, max_positions: usize) -> Result<Rc<PositionEncoding>> {
        // RoPE rotates pairs of dimensions.
        ensure!(d_head.is_multiple_of(2), Input, "error-config-field", field = "head_dim", cause = d_head);
        // In these families the default type ignores this factor, and with any other transformers cannot run.
        if self.rope_type()? != "default"
            && let Some(section) = self.parameters.iter().chain([self.config]).find(|section| section.has(PARTIAL))
            && section.positive(PARTIAL)? != 1.0
        {
            return Err(section.unsupported(PARTIAL));
        }
        self.encoding(d_head, max_positions)
    }

    fn rope_type(&self) -> Result<String> {
        let default = "default".to_owned();
        self.parameters.as_ref().map_or(Ok(default.clone()), |rope| rope.get_or(type_field(rope), default))
    }

    fn encoding(&self, dimensions: usize, max_positions: usize) -> Result<Rc<PositionEncoding>> {
        let mut rope = Rope { frequencies: rope_frequencies(dimensions, self.theta), attention_factor: 1.0 };
        if let Some(parameters) = &self.parameters {
            const ORIGINAL: &str = "original_max_position_embeddings";
            let original_positions = || self.config.size(ORIGINAL, parameters.size(ORIGINAL, max_positions)?);
            match &*self.rope_type()? {
                // Dynamic scaling begins only past `max_position_embeddings`, and longer texts are refused.
                "default" | "dynamic" => {}
                "linear" => interpolate(&mut rope, parameters.positive("factor")?, |_, _| 0.0),
                "llama3" => scale_as_llama3(&mut rope, parameters, original_positions()?)?,
                "yarn" => scale_as_yarn(&mut rope, parameters, self.theta, [original_positions()?, max_positions])?,
                _ => return Err(parameters.unsupported(type_field(parameters))),
            }
        }
        let is_finite = rope.frequencies.iter().chain([&rope.attention_factor]).all(|number| number.is_finite());
        is_finite.then(|| Rc::new(PositionEncoding::Rope(rope))).ok_or_else(|| error!(Input, "error-rope-scaling"))
    }
}

fn type_field(parameters: &ModelConfig) -> &'static str {
    if parameters.has("rope_type") { "rope_type" } else { "type" }
}

/// Every scaling reaches further by dividing frequencies by a `factor`. They differ in the share of each pair's own
/// frequency that they keep, which `kept_share` gives from the pair's index and frequency.
fn interpolate(rope: &mut Rope, factor: f32, kept_share: impl Fn(usize, f32) -> f32) {
    for (pair, frequency) in rope.frequencies.iter_mut().enumerate() {
        let kept = kept_share(pair, *frequency).clamp(0.0, 1.0);
        *frequency = (1.0 - kept) * *frequency / factor + kept * *frequency;
    }
}

/// Llama 3 lowers the low frequencies. High ones stay, and those between are blended.
fn scale_as_llama3(rope: &mut Rope, parameters: &ModelConfig, original_positions: usize) -> Result<()> {
    let factor = parameters.positive("factor")?;
    let low = parameters.positive("low_freq_factor")?;
    let high = parameters.positive("high_freq_factor")?;
    interpolate(rope, factor, |_, frequency| (original_positions as f32 * frequency / TAU - low) / (high - low));
    Ok(())
}

/// YaRN (Peng et al., 2023) blends likewise, along a ramp over the pairs' indices. It also makes the queries and keys
/// longer, which sharpens the softmax.
fn scale_as_yarn(rope: &mut Rope, parameters: &ModelConfig, theta: f32, positions: [usize; 2]) -> Result<()> {
    let [original_positions, max_positions] = positions.map(|count| count as f32);
    let factor = parameters.positive_or("factor", max_positions / original_positions)?;
    let pairs = rope.frequencies.len() as f32;
    // The index of the pair that makes this many rotations over the original context.
    let pair_with = |rotations: f32| pairs * (original_positions / (rotations * TAU)).ln() / theta.ln();
    let mut first = pair_with(parameters.positive_or("beta_fast", 32.0)?);
    let mut last = pair_with(parameters.positive_or("beta_slow", 1.0)?);
    if parameters.get_or("truncate", true)? {
        first = first.floor();
        last = last.ceil();
    }
    let first = first.max(0.0);
    let last = last.min(2.0 * pairs - 1.0);
    let ramp_length = if first == last { 0.001 } else { last - first };
    interpolate(rope, factor, |pair, _| 1.0 - (pair as f32 - first) / ramp_length);

    let magnitude = |mscale: f32| 1.0 + 0.1 * mscale * factor.max(1.0).ln();
    let attention_factor = match [parameters.get_or("mscale", 0.0)?, parameters.get_or("mscale_all_dim", 0.0)?] {
        [0.0, _] | [_, 0.0] => magnitude(1.0),
        [mscale, mscale_all_dim] => magnitude(mscale) / magnitude(mscale_all_dim),
    };
    rope.attention_factor = parameters.positive_or("attention_factor", attention_factor)?;
    Ok(())
}
