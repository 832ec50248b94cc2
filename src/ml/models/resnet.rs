//! ResNet (He et al., 2015) as a model of its own: a backbone, global average pooling and a linear classifier. It has
//! no attention layers, so its stack of Transformer blocks is empty.

use super::network::{InputEmbedding, Network};
use super::prediction_head::{OutputLayer, PredictionHead};
use super::resnet_backbone::ResNet;
use super::resnet_config::ResNetConfig;
use crate::base::error::Result;
use crate::data::model_info::Task;
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::checkpoint::{LoadStage, Scope};
use crate::ml::layers::Linear;

pub fn build(config: &ModelConfig, root: &Scope) -> Result<Network> {
    let backbone = ResNet::new(&ResNetConfig::of_resnet(config)?, &root.at_if_present("resnet"))?;
    let channels = backbone.out_channels;
    let mut network = Network::new(InputEmbedding::Backbone(backbone), Vec::new(), channels);

    // Module 0 of transformers' classifier only flattens its input.
    let classifier = root.at("classifier.1").loaded_at(LoadStage::Head);
    if config.task(classifier.exists().then_some(Task::ImageClassification))? == Some(Task::ImageClassification) {
        let classes = OutputLayer::classes(config, &classifier, channels, Linear::new)?;
        network.prediction_head = Some(PredictionHead::new(Task::ImageClassification, classes));
    }
    Ok(network)
}
