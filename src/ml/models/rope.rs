//! RoPE's frequencies, from `rope_parameters` or the older `rope_scaling` and `rope_theta`.

use std::f32::consts::TAU;

use crate::base::error::Result;
use crate::ml::attention::positions::rope_frequencies;
use crate::ml::checkpoint::config::ModelConfig;

/// The angle by which each pair of a head's dimensions rotates from one position to the next.
pub fn frequencies(config: &ModelConfig, d_head: usize, max_positions: usize) -> Result<Vec<f32>> {
    // As in transformers, `rope_scaling` replaces the whole of `rope_parameters`, even its `rope_theta`.
    let rope = config.section("rope_scaling")?.or(config.section("rope_parameters")?);
    let section_with = |field: &str| rope.iter().chain([config]).find(|section| section.has(field));
    let theta = section_with("rope_theta").map_or(Ok(10_000.0), |section| section.positive("rope_theta"))?;
    let unscaled = rope_frequencies(d_head, theta);
    let Some(rope) = &rope else { return Ok(unscaled) };

    let type_field = if rope.has("rope_type") { "rope_type" } else { "type" };
    let rope_type = rope.get_or(type_field, "default".to_owned())?;
    // The default type ignores this factor, and with any other transformers' Llama cannot run.
    if let Some(section) = section_with("partial_rotary_factor").filter(|_| rope_type != "default")
        && section.positive("partial_rotary_factor")? != 1.0
    {
        return Err(section.unsupported("partial_rotary_factor"));
    }
    match &*rope_type {
        // Dynamic scaling begins only past `max_position_embeddings`, and longer texts are refused.
        "default" | "dynamic" => Ok(unscaled),
        "linear" => {
            let factor = rope.positive("factor")?;
            Ok(unscaled.into_iter().map(|frequency| frequency / factor).collect())
        }
        "llama3" => {
            let scaling = Llama3Scaling::read(config, rope, max_positions)?;
            Ok(unscaled.into_iter().map(|frequency| scaling.apply(frequency)).collect())
        }
        _ => Err(rope.unsupported(type_field)),
    }
}

struct Llama3Scaling {
    factor: f32,
    low_freq_factor: f32,
    high_freq_factor: f32,
    original_max_positions: f32,
}

impl Llama3Scaling {
    fn read(config: &ModelConfig, rope: &ModelConfig, max_positions: usize) -> Result<Self> {
        const ORIGINAL: &str = "original_max_position_embeddings";
        Ok(Self {
            factor: rope.positive("factor")?,
            low_freq_factor: rope.positive("low_freq_factor")?,
            high_freq_factor: rope.positive("high_freq_factor")?,
            original_max_positions: config.size(ORIGINAL, rope.size(ORIGINAL, max_positions)?)? as f32,
        })
    }

    /// Llama 3 reaches further by lowering its low frequencies. High ones stay, and those between are blended.
    fn apply(&self, frequency: f32) -> f32 {
        let rotations = self.original_max_positions * frequency / TAU;
        let unscaled_share =
            ((rotations - self.low_freq_factor) / (self.high_freq_factor - self.low_freq_factor)).clamp(0.0, 1.0);
        (1.0 - unscaled_share) * frequency / self.factor + unscaled_share * frequency
    }
}
