//! The variants' names, and the settings that each of them has.

use yew::prelude::*;

use crate::experiments::variants::{Variant, VariantSettings};
use crate::state::Named;
use crate::t;
use crate::ui::views::params::Params;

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

pub fn variant_title(variant: Variant) -> String {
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

/// Reads every variant's settings, and gives them with the sliders for those that this variant uses.
pub fn read_variant_settings(params: &Params, variant: Variant) -> (VariantSettings, Vec<Html>) {
    const DRAWS: [usize; 11] = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024];
    let default = VariantSettings::DEFAULT;
    let rank_label = if variant == Variant::Mixer { t!("tuning-hidden") } else { t!("tuning-rank") };
    let (radius, radius_slider) = params.one_of("reach", t!("reach"), &[1, 2, 4, 6, 9, 16, 32, 63], default.radius);
    let (shift, shift_slider) = params.one_of("shift", t!("tuning-shift"), &[0, 1, 2, 3], default.shift);
    let (draws, draws_slider) = params.one_of("draws", t!("tuning-draws"), &DRAWS, default.draws);
    let (buckets, buckets_slider) = params.one_of("buckets", t!("tuning-buckets"), &[2, 4, 8, 16], default.buckets);
    let (rounds, rounds_slider) = params.one_of("rounds", t!("tuning-rounds"), &[1, 2, 4, 8], default.rounds);
    let (rank, rank_slider) = params.one_of("rank", rank_label, &[2, 4, 8, 16, 32, 64], default.rank);
    let (kv_heads, kv_heads_slider) = params.one_of("groups", t!("tuning-groups"), &[1, 2, 4], default.kv_heads);
    let (block_size, block_slider) =
        params.one_of("block", t!("tuning-block"), &[1, 2, 4, 8, 16, 32, 64], default.block_size);
    let sliders = match variant {
        Variant::Global | Variant::Linear => Vec::new(),
        Variant::Sliding | Variant::Luong => vec![radius_slider],
        Variant::Swin => vec![shift_slider],
        Variant::Hard => vec![draws_slider],
        Variant::Reformer => vec![buckets_slider, rounds_slider],
        Variant::Linformer | Variant::Mixer => vec![rank_slider],
        Variant::Grouped => vec![kv_heads_slider],
        Variant::Online => vec![block_slider],
    };
    (VariantSettings { radius, shift, draws, buckets, rounds, rank, kv_heads, block_size }, sliders)
}
