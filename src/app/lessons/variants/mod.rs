//! The family: one input through each variant of attention.

mod mixing;
mod race;

use yew::prelude::*;

use super::step::StepProps;
use crate::experiments::variants::Variant;
use crate::state::Named;
use crate::t;

pub const KEPT: &[&str] = &["image", "photo", "pixel"];

impl Named for Variant {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Global, "global"),
        (Self::Luong, "luong"),
        (Self::Sliding, "sliding"),
        (Self::Swin, "swin"),
        (Self::Hard, "hard"),
        (Self::Reformer, "reformer"),
        (Self::Linformer, "linformer"),
        (Self::Linear, "linear"),
        (Self::Mixer, "mixer"),
        (Self::Grouped, "grouped"),
        (Self::Online, "online"),
    ];
}

fn name(variant: Variant) -> String {
    match variant {
        Variant::Global => t!("variant-global"),
        Variant::Luong => t!("variant-luong"),
        Variant::Sliding => t!("variant-sliding"),
        Variant::Swin => t!("variant-swin"),
        Variant::Hard => t!("variant-hard"),
        Variant::Reformer => t!("variant-reformer"),
        Variant::Linformer => t!("variant-linformer"),
        Variant::Linear => t!("variant-linear"),
        Variant::Mixer => t!("variant-mixer"),
        Variant::Grouped => t!("variant-grouped"),
        Variant::Online => t!("variant-online"),
    }
}

pub fn figure(props: StepProps) -> Html {
    match props.id() {
        "cost" => html! { <race::Race ..props /> },
        _ => html! { <mixing::Mix ..props /> },
    }
}
