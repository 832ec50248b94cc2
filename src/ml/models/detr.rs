//! DETR (Carion et al., 2020): an encoder on a ResNet's features, and a decoder whose queries each find one object.

use std::rc::Rc;

use super::head::softmax;
use super::network::{Decoder, DecoderInput, InputEmbedding, Network};
use super::resnet::ResNet;
use super::resnet_config::ResNetConfig;
use crate::base::error::Result;
use crate::base::tensor::{Tensor, first_non_finite};
use crate::data::prediction::Detection;
use crate::ensure;
use crate::ml::backend::{Activation, Backend, Matrix};
use crate::ml::checkpoint::config::Config;
use crate::ml::checkpoint::{LoadStage, Scope};
use crate::ml::layers::{Attention, AttentionType, Block, Linear, Mlp, Norm, NormPosition, Positions, Stack};

const EPSILON: f32 = 1e-5;
const MAX_QUERIES: usize = 1024;

#[derive(Clone, Copy)]
struct Settings {
    width: usize,
    heads: usize,
    inner_width: usize,
    activation: Activation,
}

pub fn build(config: &Config, root: &Scope) -> Result<Network> {
    config.require("dilation", false.into())?;
    config.require("is_causal", false.into())?;
    config.require("num_channels", 3.into())?;
    config.require("position_embedding_type", "sine".into())?;
    let body = root.at_if_present("detr").at_if_present("model");
    let width = config.size("d_model", 256)?;
    ensure!(width.is_multiple_of(4), Input, "error-config-field", field = "d_model", cause = width);
    let backbone = body.at("backbone").at_if_present("conv_encoder").at("model");
    let backbone = ResNet::new(&ResNetConfig::read(config)?, &backbone, &body.at("input_projection"), width)?;

    let encoding = Settings::read(config, "encoder", width)?;
    let layers = config.size("encoder_layers", 6)?;
    let blocks = (0..layers).map(|index| {
        encoding.block(&body.at("encoder.layers").at(index).needed_for(LoadStage::Layer(index)), "self_attn", true)
    });
    let encoder = Stack { blocks: blocks.collect::<Result<_>>()?, positions: Positions::Sines(width) };

    let decoding = Settings::read(config, "decoder", width)?;
    let queries = config.size("num_queries", 100)?;
    ensure!(queries <= MAX_QUERIES, Unsupported, "error-config-setting", field = "num_queries", value = queries);
    let blocks = (0..config.size("decoder_layers", 6)?).flat_map(|index| {
        let layer = body.at("decoder.layers").at(index).needed_for(LoadStage::Layer(layers + index));
        [decoding.block(&layer, "self_attn", false), decoding.block(&layer, "encoder_attn", true)]
    });
    let learned = body.at("query_position_embeddings").needed_for(LoadStage::Layer(layers));
    let positions = Positions::Learned(learned.numbers("weight", &[queries, width])?);
    let stack = Rc::new(Stack { blocks: blocks.collect::<Result<_>>()?, positions });

    let top = root.at_if_present("detr").needed_for(LoadStage::Head);
    let final_norm = body.at("decoder.layernorm").needed_for(LoadStage::Head);
    Ok(Network {
        decoder: Some(Decoder { start: DecoderInput::Queries([queries, width]), stack, source_norm: None }),
        detector: top
            .at("bbox_predictor")
            .exists()
            .then(|| Detector::new(config, &top, &final_norm, width))
            .transpose()?,
        ..Network::new(
            InputEmbedding::Backbone(backbone),
            encoder,
            None,
            encoding.inner_width.max(decoding.inner_width),
        )
    })
}

impl Settings {
    fn read(config: &Config, stack: &str, width: usize) -> Result<Self> {
        Ok(Self {
            width,
            heads: config.heads(&format!("{stack}_attention_heads"), 8, width)?,
            inner_width: config.size(&format!("{stack}_ffn_dim"), 2048)?,
            activation: config.activation("activation_function", "relu")?,
        })
    }

    fn block(self, layer: &Scope, name: &str, ends_layer: bool) -> Result<Block> {
        let Self { width, heads, inner_width, activation } = self;
        let attention = layer.at(name);
        let projections = [
            Linear::new(&attention.at("q_proj").needed_for_map(), width, width)?,
            Linear::new(&attention.at("k_proj").needed_for_map(), width, width)?,
            Linear::new(&attention.at("v_proj"), width, width)?,
            Linear::new(&attention.at("out_proj"), width, width)?,
        ];
        let feed_forward = || -> Result<_> {
            let up = Linear::new(&layer.at("fc1"), width, inner_width)?;
            let down = Linear::new(&layer.at("fc2"), inner_width, width)?;
            Ok((Mlp::plain(up, activation, down), Norm::layer(&layer.at("final_layer_norm"), width, EPSILON)?))
        };
        let sees = if name == "self_attn" { AttentionType::All } else { AttentionType::Source };
        Ok(Block {
            order: NormPosition::Post,
            attention: Attention::new(projections, heads, width / heads, sees),
            attention_norm: Norm::layer(&layer.at(format!("{name}_layer_norm")), width, EPSILON)?,
            feed_forward: ends_layer.then(feed_forward).transpose()?,
        })
    }
}

/// From each query's last state to a class and a box.
pub struct Detector {
    norm: Norm,
    /// The last class is "no object".
    classes: Linear,
    labels: Vec<String>,
    boxes: [Linear; 3],
}

impl Detector {
    fn new(config: &Config, top: &Scope, norm: &Scope, width: usize) -> Result<Self> {
        let classes = top.at("class_labels_classifier");
        let boxes = top.at("bbox_predictor.layers");
        let count = classes.shape("weight").and_then(<[usize]>::first).map_or(2, |&count| count.max(2));
        let layer = |index: usize, outputs: usize| Linear::new(&boxes.at(index), width, outputs);
        Ok(Self {
            norm: Norm::layer(norm, width, EPSILON)?,
            classes: Linear::new(&classes, width, count)?,
            labels: config.class_labels(count - 1)?,
            boxes: [layer(0, width)?, layer(1, width)?, layer(2, 4)?],
        })
    }

    /// Every query's likeliest object, in an image of this width and height, and the probabilities `[queries, classes]`.
    pub async fn detect(
        &self,
        backend: &dyn Backend,
        x: &Matrix,
        image: [usize; 2],
    ) -> Result<(Vec<Detection>, Tensor)> {
        let x = self.norm.forward(backend, x); // [queries, width]
        let hidden =
            self.boxes[..2].iter().fold(x.clone(), |x, layer| layer.forward_then(backend, &x, Activation::Relu));
        let logits = self.classes.forward(backend, &x);
        let boxes = self.boxes[2].forward(backend, &hidden);
        let (logits, boxes) = futures::try_join!(backend.download(&logits), backend.download(&boxes))?;
        ensure!(first_non_finite(&logits).or(first_non_finite(&boxes)).is_none(), Input, "error-overflow");

        let queries = logits.chunks_exact(self.labels.len() + 1).zip(boxes.as_chunks::<4>().0).enumerate();
        let detections = queries.map(|(query, (logits, outputs))| {
            let id = (0..self.labels.len()).max_by(|&a, &b| logits[a].total_cmp(&logits[b])).unwrap_or(0);
            let [x, y, across, down] = outputs.map(|output| 1.0 / (1.0 + (-output).exp()));
            let [width, height] = image.map(|side| side as f32);
            let frame = [
                (x - across / 2.0) * width,
                (y - down / 2.0) * height,
                (x + across / 2.0) * width,
                (y + down / 2.0) * height,
            ];
            Detection { query, id: id as u32, label: self.labels[id].clone(), score: softmax(logits)[id], frame }
        });
        let probabilities = logits.chunks_exact(self.labels.len() + 1).flat_map(softmax).collect();
        Ok((detections.collect(), Tensor::new([x.rows, self.labels.len() + 1], probabilities)))
    }
}
