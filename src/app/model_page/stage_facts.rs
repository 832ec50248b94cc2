//! What the picture says of each stage: its name, its shape, its parameter count and its PyTorch modules.

use std::ops::Range;

use super::scene::Scene;
use super::stage::{Stage, other_kind};
use crate::data::architecture::{AttentionArchitecture, InputKind, Module};
use crate::data::model_info::Task;
use crate::t;
use crate::ui::views::text::with_thousands;

/// Writes a shape as `6 × 768`.
pub fn shape_text(shape: &[usize]) -> String {
    shape.iter().map(|&size| with_thousands(size)).collect::<Vec<_>>().join(" × ")
}

/// Writes the modules' parameter count briefly, as `1.8M parameters`.
pub fn parameters_text(modules: &[&Module]) -> String {
    let count: usize = modules.iter().map(|module| module.parameters).sum();
    let count_text = match count {
        0 => return t!("model-no-parameters"),
        1..10_000 => with_thousands(count),
        10_000..999_500 => format!("{:.0}K", count as f64 / 1e3),
        _ => format!("{:.1}M", count as f64 / 1e6),
    };
    t!("model-parameters", count = count_text)
}

/// The name of the innermost module that holds all of these.
pub fn parent_name(modules: &[&Module]) -> String {
    let Some(first) = modules.first() else { return String::new() };
    let is_shared =
        |&(index, part): &(usize, &str)| modules.iter().all(|module| module.name.split('.').nth(index) == Some(part));
    first.name.split('.').enumerate().take_while(is_shared).map(|(_, part)| part).collect::<Vec<_>>().join(".")
}

impl Stage {
    /// The layers that a stack of them stands for.
    pub fn layers(self, scene: &Scene) -> Range<usize> {
        if self == Self::EarlierLayers { 0..scene.layer } else { scene.layer + 1..scene.stack().layers.len() }
    }

    pub fn title(self, scene: &Scene) -> String {
        let input = scene.stack().input;
        match self {
            Self::Tokens => match input {
                InputKind::Tokens { .. } => t!("model-stage-tokens"),
                InputKind::Patches { .. } | InputKind::Backbone => t!("model-stage-patches"),
                InputKind::ObjectQueries { .. } => t!("model-stage-object-queries"),
            },
            Self::Embedding if input == InputKind::Backbone => t!("model-stage-backbone"),
            Self::Embedding => t!("model-stage-embedding"),
            Self::EarlierLayers | Self::LaterLayers => {
                let layers = self.layers(scene);
                t!("model-stage-layers", count = layers.len(), first = layers.start, last = layers.end.max(1) - 1)
            }
            Self::OtherAttention if scene.is_cross() => t!("model-stage-self-attention"),
            Self::OtherAttention => t!("model-stage-cross-attention"),
            Self::Qkv => t!("model-stage-qkv"),
            Self::Scores => t!("model-stage-scores", head = scene.head),
            Self::WeightedSum => t!("model-stage-weighted-sum"),
            Self::Projection => t!("model-stage-projection"),
            Self::Mlp if scene.layer_architecture().mlp.gate_proj.is_some() => t!("model-stage-gated-mlp"),
            Self::Mlp => t!("model-stage-mlp"),
            Self::Output if scene.vision().is_some() => t!("model-stage-connector"),
            Self::Output if scene.feeds_decoder() => t!("model-stage-decoder"),
            Self::Output if scene.architecture().task.is_none() => t!("model-stage-hidden-state"),
            Self::Output if scene.architecture().task == Some(Task::ObjectDetection) => t!("model-stage-objects"),
            Self::Output => t!("model-stage-output"),
        }
    }

    /// The shape of what the stage gives for the whole input. Inside a head, that is one head's part.
    pub fn shape(self, scene: &Scene) -> Vec<usize> {
        let tokens = scene.tokens.len();
        let attention = scene.attention();
        if let (Self::Output, Some(vision)) = (self, scene.vision()) {
            return vec![
                tokens / vision.patches_per_token,
                scene.architecture().stacks[0].layers[0].self_attention.d_model(),
            ];
        }
        match (self, scene.architecture().head.last()) {
            (Self::Tokens, _) => vec![tokens],
            (Self::Qkv | Self::WeightedSum, _) => vec![tokens, attention.d_head()],
            (Self::Scores, _) => vec![tokens, scene.key_tokens.len()],
            (Self::Output, Some(output)) if !scene.feeds_decoder() => vec![1, output.shape[1]],
            _ => vec![tokens, attention.d_model()],
        }
    }

    /// The modules whose parameters the stage uses, in order.
    pub fn modules(self, scene: &Scene) -> Vec<&Module> {
        let layer = scene.layer_architecture();
        let AttentionArchitecture { norm, q_proj, k_proj, v_proj, o_proj, qk_norms, output_norm, .. } =
            scene.attention();
        let norm_if = |is_here: bool| norm.iter().filter(move |_| is_here);
        match self {
            Self::Scores if !scene.is_cross() => layer.position_bias.iter().collect(),
            Self::Tokens | Self::Scores | Self::WeightedSum => Vec::new(),
            Self::Embedding => scene.stack().embedding.iter().collect(),
            Self::EarlierLayers | Self::LaterLayers => {
                scene.stack().layers[self.layers(scene)].iter().flat_map(|layer| layer.modules()).collect()
            }
            Self::OtherAttention => {
                let position_bias = layer.position_bias.iter().filter(|_| scene.is_cross());
                layer.attention(other_kind(scene.kind)).modules().into_iter().chain(position_bias).collect()
            }
            Self::Qkv => {
                norm_if(layer.is_pre_norm).chain([q_proj, k_proj, v_proj]).chain(qk_norms.iter().flatten()).collect()
            }
            Self::Projection => [o_proj].into_iter().chain(output_norm).chain(norm_if(!layer.is_pre_norm)).collect(),
            Self::Mlp => {
                let mut modules = layer.mlp.modules();
                modules.rotate_left(usize::from(!layer.is_pre_norm));
                modules
            }
            Self::Output if scene.vision().is_some() => {
                scene.vision().iter().flat_map(|vision| &vision.connector).collect()
            }
            Self::Output if scene.feeds_decoder() => {
                let decoder = scene.architecture().stacks[1].layers.iter().flat_map(|layer| layer.modules());
                scene.architecture().encoder_final_norm.iter().chain(decoder).collect()
            }
            Self::Output => scene.architecture().head.iter().collect(),
        }
    }

    /// The stage's PyTorch modules, as briefly as they can be named. Inside the layer, names begin after the layer's.
    pub fn module_names(self, scene: &Scene) -> String {
        let layer_prefix = format!("{}.", parent_name(&scene.layer_architecture().modules()));
        let in_layer = |name: String| name.strip_prefix(&layer_prefix).unwrap_or(&name).to_owned();
        let attention = scene.attention();
        let modules = self.modules(scene);
        match self {
            Self::Scores | Self::WeightedSum => in_layer(parent_name(&[&attention.q_proj, &attention.o_proj])),
            // As a slice of the list of layers, such as `h[0:4]`.
            Self::EarlierLayers | Self::LaterLayers => {
                let Range { start, end } = self.layers(scene);
                let before_index = layer_prefix.split('.').take_while(|part| part.parse::<usize>().is_err());
                format!("{} [{start}:{end}]", before_index.last().unwrap_or_default())
            }
            Self::OtherAttention => in_layer(parent_name(&modules[1..])),
            Self::Output if scene.feeds_decoder() && scene.vision().is_none() => {
                let is_norm = |module: &&Module| module.shape.len() == 1;
                parent_name(&modules.into_iter().filter(|module| !is_norm(module)).collect::<Vec<_>>())
            }
            _ => {
                // The picture has a mark for each norm, and an open stage names those too.
                let mut modules: Vec<&Module> = modules.into_iter().filter(|module| module.shape.len() != 1).collect();
                modules.dedup_by_key(|module| &module.name);
                let parent = if modules.len() > 1 { format!("{}.", parent_name(&modules)) } else { String::new() };
                let short =
                    |module: &&Module| in_layer(module.name.strip_prefix(&parent).unwrap_or(&module.name).into());
                modules.iter().map(short).collect::<Vec<_>>().join(", ")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parent_is_made_of_whole_parts_of_the_names() {
        let module = |name: &str| Module { name: name.to_owned(), shape: Vec::new(), parameters: 0 };
        assert_eq!(parent_name(&[&module("h.1.attn.c_attn"), &module("h.1.attn.c_proj")]), "h.1.attn");
        assert_eq!(parent_name(&[&module("h.1.ln_1"), &module("h.10.ln_1")]), "h");
        assert_eq!(parent_name(&[&module("wte"), &module("wpe")]), "");
    }
}
