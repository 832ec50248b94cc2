//! Models, read from ordinary Hugging Face checkpoints. Each family's file lists its parts; `pass.rs` runs them.

mod bert;
pub(super) mod detr;
mod dinov2;
mod distilbert;
mod encoder;
mod gpt2;
pub(super) mod head;
mod llama;
pub(super) mod network;
mod patches;
mod resnet;
mod resnet_config;
mod roberta;
mod rope;
mod t5;
mod vit;
mod word_tables;

use self::network::Network;
use super::checkpoint::Scope;
use super::checkpoint::config::Config;
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::error;

type Build = fn(&Config, &Scope) -> Result<Network>;

/// With the processor that its checkpoints have unless they name another, if it reads images.
pub(super) fn family(model_type: &str) -> Result<(Build, Option<&'static str>)> {
    match model_type {
        "bert" => Ok((bert::build, None)),
        "distilbert" => Ok((distilbert::build, None)),
        "roberta" | "xlm-roberta" => Ok((roberta::build, None)),
        "gpt2" => Ok((gpt2::build, None)),
        "llama" => Ok((llama::build, None)),
        "t5" => Ok((t5::build, None)),
        "vit" => Ok((vit::build, Some("ViT"))),
        "dinov2" | "dinov2_with_registers" => Ok((dinov2::build, Some("Bit"))),
        "detr" => Ok((detr::build, Some("Detr"))),
        other => Err(error!(Unsupported, "error-architecture", name = excerpt(other))),
    }
}
