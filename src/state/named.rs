//! The words that stand for choices in links and attributes. Links are kept for years, so these never change.

use super::choices::{Theme, View, Weighting};
use crate::data::analysis::focus::Direction;
use crate::data::analysis::head_metrics::HeadMetric;
use crate::data::analysis::scale::ScaleKind;
use crate::data::backend::BackendChoice;
use crate::data::model_info::AttentionKind;
use crate::data::patch_grid::ImageSize;
use crate::data::photos::SamplePhoto;

/// A choice whose every value has a fixed word.
pub trait Named: Copy + PartialEq + 'static {
    const NAMES: &'static [(Self, &'static str)];

    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(value, _)| *value == self).map_or("", |(_, name)| name)
    }

    /// The value with this word, ignoring case and surrounding spaces.
    fn from_name(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(_, known)| known.eq_ignore_ascii_case(name.trim())).map(|(value, _)| *value)
    }
}

impl Named for Theme {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::Auto, "auto"), (Self::Light, "light"), (Self::Dark, "dark")];
}

impl Named for View {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Heatmap, "heatmap"),
        (Self::Arcs, "arcs"),
        (Self::Graph, "graph"),
        (Self::Text, "text"),
        (Self::Image, "image"),
        (Self::Gallery, "gallery"),
        (Self::Distance, "distance"),
        (Self::Sweep, "sweep"),
    ];
}

impl Named for Weighting {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::Raw, "raw"), (Self::Rollout, "rollout"), (Self::Norms, "norms")];
}

impl Named for HeadMetric {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Previous, "previous"),
        (Self::Next, "next"),
        (Self::Duplicate, "duplicate"),
        (Self::Induction, "induction"),
        (Self::Sink, "sink"),
        (Self::Entropy, "entropy"),
        (Self::Distance, "distance"),
        (Self::Link, "link"),
    ];
}

/// `None`, whose word is empty, means that the heads are not ranked but shown in a grid of layers.
impl Named for Option<HeadMetric> {
    const NAMES: &'static [(Self, &'static str)] = &[];

    fn name(self) -> &'static str {
        self.map_or("", HeadMetric::name)
    }

    fn from_name(name: &str) -> Option<Self> {
        if name.is_empty() { Some(None) } else { HeadMetric::from_name(name).map(Some) }
    }
}

impl Named for AttentionKind {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::SelfAttention, "self"), (Self::Decoder, "decoder"), (Self::Cross, "cross"), (Self::Vision, "vision")];
}

impl Named for ImageSize {
    const NAMES: &'static [(Self, &'static str)] = &[(Self::Full, "full"), (Self::Small, "small")];
}

impl Named for SamplePhoto {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::Cat, "cat"), (Self::Coffee, "coffee"), (Self::Astronaut, "astronaut"), (Self::Rocket, "rocket")];
}

impl Named for Direction {
    const NAMES: &'static [(Self, &'static str)] = &[(Self::LooksAt, "looks-at"), (Self::LookedAtBy, "looked-at-by")];
}

impl Named for ScaleKind {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::Linear, "linear"), (Self::Log, "log"), (Self::Clipped, "clipped")];
}

impl Named for BackendChoice {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::Auto, "auto"), (Self::WebGpu, "webgpu"), (Self::Cpu, "cpu")];
}

/// Parses the on/off setting called `name`. As in HTML, an empty value or the setting's own name means on.
pub fn parse_switch(name: &str, value: &str) -> Option<bool> {
    match value.trim().to_ascii_lowercase().as_str() {
        "" | "1" | "true" => Some(true),
        "0" | "false" => Some(false),
        other => (other == name).then_some(true),
    }
}
