//! A stack of blocks, and which of their parameters must have been downloaded for each step of the forward pass.

use std::rc::Rc;

use super::attention::{Attention, QkNorms};
use super::block::{Block, NormPosition};
use super::mlp::{Mlp, MlpSublayer};
use super::norm::Norm;
use crate::data::site::Site;
use crate::ml::checkpoint::{LoadStage, Parameter};

/// An encoder or a decoder. A layer is one block, except in the decoder of an encoder-decoder model. There it is two:
/// a block of self-attention, and then a block of cross-attention with the MLP.
pub struct Stack {
    pub blocks: Vec<Block>,
}

impl Stack {
    pub fn blocks_per_layer(&self) -> usize {
        if self.blocks.get(1).is_some_and(|block| block.attention.is_cross_attention()) { 2 } else { 1 }
    }

    pub fn layers(&self) -> usize {
        self.blocks.len() / self.blocks_per_layer()
    }

    /// The self-attention of each layer.
    pub fn self_attentions(&self) -> impl Iterator<Item = &Attention> {
        self.blocks.iter().map(|block| &block.attention).filter(|attention| !attention.is_cross_attention())
    }

    /// Whether no token's activations depend on a later token, which is what makes a KV cache possible.
    pub fn is_causal(&self) -> bool {
        self.self_attentions().all(|attention| attention.mask().is_causal())
    }

    /// Tells each parameter which layer first needs it. `layers_before` counts those of an encoder before this stack.
    pub fn assign_load_stages(&self, layers_before: usize) {
        // Backwards, so that a parameter which several layers share is left with the first of them.
        for (index, block) in self.blocks.iter().enumerate().rev() {
            let stage = LoadStage::Layer(layers_before + index / self.blocks_per_layer());
            for parameter in block.parameters_up_to(Site::ResidPost) {
                parameter.set_load_stage(stage);
            }
        }
        if let (0, Some(first)) = (layers_before, self.blocks.first()) {
            for parameter in first.parameters_up_to(Site::Pattern) {
                parameter.set_load_stage(LoadStage::FirstMap);
            }
        }
    }
}

impl Block {
    /// The parameters that `forward` reads on its way to a site.
    ///
    /// The patterns below name every field, with no `..`, so a new field does not compile until it is listed here.
    pub fn parameters_up_to(&self, site: Site) -> Vec<Rc<Parameter>> {
        let Self { norm_position, attention_norm, attention, mlp } = self;
        #[rustfmt::skip]
        let Attention {
            q_proj, k_proj, v_proj, o_proj, positions, qk_norms, output_norm,
            heads: _, kv_heads: _, scale: _, attention_type: _,
        } = attention;

        let mut parameters = [q_proj.parameters(), k_proj.parameters()].concat();
        parameters.extend(positions.as_ref().and_then(|positions| positions.parameter()));
        if let Some(QkNorms { q_norm, k_norm }) = qk_norms {
            parameters.extend([q_norm, k_norm].into_iter().flat_map(Norm::parameters));
        }
        if *norm_position == NormPosition::Pre || site > Site::V {
            parameters.extend(attention_norm.iter().flat_map(Norm::parameters));
        }
        if site >= Site::V {
            parameters.extend(v_proj.parameters());
        }
        if site > Site::V {
            parameters.extend(o_proj.parameters());
            parameters.extend(output_norm.iter().flat_map(Norm::parameters));
        }
        if site > Site::ResidMid
            && let Some(MlpSublayer { norm, mlp, output_norm, is_parallel: _ }) = mlp
        {
            let Mlp { gate_proj, up_proj, down_proj, activation: _ } = mlp;
            parameters.extend([norm].into_iter().chain(output_norm).flat_map(Norm::parameters));
            parameters.extend(gate_proj.iter().chain([up_proj, down_proj]).flat_map(|linear| linear.parameters()));
        }
        parameters
    }
}
