//! Which layers of a model have a sliding window, from `layer_types`.

use serde::Deserialize;

use crate::base::error::Result;
use crate::data::attention_mask::AttentionMask;
use crate::ml::checkpoint::config::ModelConfig;

const FIELD: &str = "layer_types";

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum LayerType {
    FullAttention,
    SlidingAttention,
}

/// The mask of each layer of a model in which some layers may have a window.
pub struct LayerMasks {
    /// `None` in a checkpoint from before transformers wrote this list.
    layer_types: Option<Vec<LayerType>>,
    /// transformers' `sliding_window`.
    window: Option<usize>,
    is_causal: bool,
}

impl LayerMasks {
    pub fn read(config: &ModelConfig, layers: usize, window: Option<usize>, is_causal: bool) -> Result<Self> {
        let layer_types: Option<Vec<LayerType>> = config.get(FIELD)?;
        if let Some(types) = &layer_types
            && (types.len() != layers || (window.is_none() && types.contains(&LayerType::SlidingAttention)))
        {
            return Err(config.unsupported(FIELD));
        }
        Ok(Self { layer_types, window, is_causal })
    }

    /// `slides_by_default` is the family's own rule for this layer, which holds unless there is a list.
    pub fn of_layer(&self, layer: usize, slides_by_default: bool) -> AttentionMask {
        let listed = self.layer_types.as_ref().map(|types| types[layer] == LayerType::SlidingAttention);
        match self.window.filter(|_| listed.unwrap_or(slides_by_default)) {
            None => AttentionMask::causal_if(self.is_causal),
            // transformers counts the query itself in a causal window, and leaves it out of a bidirectional one.
            Some(size) if self.is_causal => AttentionMask::Window { size, causal: true },
            Some(reach) => AttentionMask::Window { size: reach.saturating_add(1), causal: false },
        }
    }
}
