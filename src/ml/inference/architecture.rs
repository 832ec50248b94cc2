//! Describes a model's modules and their shapes, for the model page.

use std::rc::Rc;

use super::model::Model;
use crate::data::architecture::{
    Architecture, AttentionArchitecture, AttentionPositions, InputKind, LayerArchitecture, MlpArchitecture, Module,
    StackArchitecture, VisionArchitecture,
};
use crate::data::site::Site;
use crate::ml::backend::Activation;
use crate::ml::checkpoint::{LoadStage, Parameter};
use crate::ml::layers::{Block, Embeddings, Linear, MlpSublayer, Norm, NormPosition, PositionEncoding, Rope, Stack};
use crate::ml::models::{DecoderInput, InputEmbedding};

impl Model {
    pub fn architecture(&self) -> Architecture {
        let network = &self.network;
        let main = match &network.input_embedding {
            InputEmbedding::Tokens(embeddings) => text_stack(embeddings, &network.stack),
            InputEmbedding::Patches(patches) => stack(
                InputKind::Patches { size: patches.patch_size },
                self.image_modules(&network.stack, usize::MAX),
                &network.stack,
            ),
            // A ResNet has too many modules to list, so it is named as a whole, as `model.backbone`.
            InputEmbedding::Backbone(_) => {
                stack(InputKind::Backbone, self.image_modules(&network.stack, 2), &network.stack)
            }
        };
        let decoder = network.decoder.as_ref().map(|decoder| match &decoder.input {
            DecoderInput::Tokens { embeddings, .. } => text_stack(embeddings, &decoder.stack),
            &DecoderInput::ObjectQueries { count, .. } => {
                let positions = decoder.stack.blocks[0].attention.positions.as_ref();
                let table = positions.and_then(|positions| positions.parameter());
                stack(InputKind::ObjectQueries { count }, grouped(table.as_slice(), usize::MAX), &decoder.stack)
            }
        });
        let head = match (&network.prediction_head, &network.detection_head) {
            (Some(head), _) => head.modules(),
            (None, Some(head)) => head.modules(),
            (None, None) => Vec::new(),
        };
        let vision = network.vision.as_ref().map(|vision| VisionArchitecture {
            stack: stack(
                InputKind::Patches { size: vision.patch_size },
                self.image_modules(&vision.stack, usize::MAX),
                &vision.stack,
            ),
            connector: vec![vision.final_norm.module(), vision.connector.module()],
            patches_per_token: vision.scale_factor.pow(2),
        });
        Architecture {
            stacks: [main].into_iter().chain(decoder).collect(),
            head,
            encoder_final_norm: network
                .decoder
                .as_ref()
                .and_then(|decoder| decoder.encoder_final_norm.as_ref())
                .map(Norm::module),
            vision,
            pools_by_mean: network.prediction_head.as_ref().is_some_and(|head| head.pools_by_mean()),
            task: self.info().task,
            generates: self.info().generates,
            eos_token_ids: network.eos_token_ids.clone().unwrap_or_default(),
            max_tokens: self.info().max_tokens,
        }
    }

    /// What an image goes through before the first block: all that the first map needs, but for that block's own part.
    fn image_modules(&self, stack: &Stack, name_parts: usize) -> Vec<Module> {
        let of_block = stack.blocks[0].parameters_up_to(Site::Pattern);
        let mut parameters = self.store().select(|stage| stage == LoadStage::FirstMap);
        parameters.retain(|parameter| !of_block.iter().any(|other| Rc::ptr_eq(other, parameter)));
        grouped(&parameters, name_parts)
    }
}

/// One module for each distinct name, once the names are cut to their first `name_parts` parts.
fn grouped(parameters: &[Rc<Parameter>], name_parts: usize) -> Vec<Module> {
    let mut modules: Vec<Module> = Vec::new();
    for parameter in parameters {
        let name = parameter.module_name().split('.').take(name_parts).collect::<Vec<_>>().join(".");
        match modules.iter_mut().find(|module| module.name == name) {
            Some(module) => module.parameters += parameter.count(),
            None => modules.push(Module { name, shape: Vec::new(), parameters: parameter.count() }),
        }
    }
    modules
}

fn text_stack(embeddings: &Embeddings, blocks: &Stack) -> StackArchitecture {
    let Embeddings { tokens, scale, positions, token_types, norm, padding_id: _ } = embeddings;
    let tables = [tokens].into_iter().chain(token_types).chain(positions).map(|table| table.module());
    let modules = tables.chain(norm.as_ref().map(Norm::module)).collect();
    let input =
        InputKind::Tokens { vocab_size: tokens.rows, has_position_embeddings: positions.is_some(), scale: *scale };
    StackArchitecture { has_embedding_norm: norm.is_some(), ..stack(input, modules, blocks) }
}

fn stack(input: InputKind, embedding: Vec<Module>, stack: &Stack) -> StackArchitecture {
    let mut layers: Vec<_> = stack.blocks.chunks(stack.blocks_per_layer()).map(layer).collect();
    let attention = &stack.blocks[0].attention;
    if let Some(PositionEncoding::RelativeBias(bias)) = attention.positions.as_deref() {
        let name = bias.table.module_name().to_owned();
        let shape = vec![bias.buckets, attention.heads];
        layers[0].position_bias = Some(Module { name, shape, parameters: bias.table.count() });
    }
    StackArchitecture { input, embedding, has_embedding_norm: false, layers }
}

fn layer(blocks: &[Block]) -> LayerArchitecture {
    let MlpSublayer { norm, mlp, output_norm, is_parallel } =
        blocks[blocks.len() - 1].mlp.as_ref().expect("a layer ends with an MLP");
    let activation = match mlp.activation {
        Activation::Identity => "identity",
        Activation::Relu => "ReLU",
        Activation::GeluErf | Activation::GeluTanh => "GELU",
        Activation::Silu => "SiLU",
        Activation::Tanh => "tanh",
        Activation::Elu => "ELU",
        Activation::EluPlusOne => "1 + ELU",
    };
    LayerArchitecture {
        is_pre_norm: blocks[0].norm_position == NormPosition::Pre,
        is_rms_norm: norm.is_rms(),
        position_bias: None,
        self_attention: attention(&blocks[0]),
        cross_attention: blocks.get(1).map(attention),
        mlp: MlpArchitecture {
            norm: norm.module(),
            gate_proj: mlp.gate_proj.as_ref().map(Linear::module),
            up_proj: mlp.up_proj.module(),
            down_proj: mlp.down_proj.module(),
            output_norm: output_norm.as_ref().map(Norm::module),
            is_parallel: *is_parallel,
            activation: activation.to_owned(),
        },
    }
}

fn attention(Block { attention_norm, attention, .. }: &Block) -> AttentionArchitecture {
    AttentionArchitecture {
        norm: attention_norm.as_ref().map(Norm::module),
        q_proj: attention.q_proj.module(),
        k_proj: attention.k_proj.module(),
        v_proj: attention.v_proj.module(),
        o_proj: attention.o_proj.module(),
        qk_norms: attention.qk_norms.as_ref().map(|norms| [norms.q_norm.module(), norms.k_norm.module()]),
        output_norm: attention.output_norm.as_ref().map(Norm::module),
        heads: attention.heads,
        kv_heads: attention.kv_heads,
        scale: attention.scale,
        mask: attention.mask(),
        positions: match attention.positions.as_deref() {
            None => AttentionPositions::None,
            Some(PositionEncoding::Rope(Rope { frequencies, attention_factor })) => AttentionPositions::Rope {
                first_frequency: frequencies[0],
                dimensions: 2 * frequencies.len(),
                attention_factor: *attention_factor,
            },
            Some(PositionEncoding::RelativeBias(_)) => AttentionPositions::RelativeBias,
            Some(PositionEncoding::Sinusoidal2d { .. } | PositionEncoding::Learned(_)) => {
                AttentionPositions::AddedToInput
            }
        },
    }
}
