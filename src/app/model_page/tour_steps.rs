//! The steps of the guided tour.

use super::stage::Stage;

pub struct TourStep {
    /// The Fluent keys of its title and its text.
    pub title: &'static str,
    pub text: &'static str,
    /// The stages that it is about. The others are dimmed.
    pub spotlight: &'static [Stage],
    /// Whether it opens the first of those.
    opens: bool,
}

impl TourStep {
    const fn new(title: &'static str, text: &'static str, spotlight: &'static [Stage], opens: bool) -> Self {
        Self { title, text, spotlight, opens }
    }

    pub fn open_stage(&self) -> Option<Stage> {
        self.spotlight.first().copied().filter(|_| self.opens)
    }
}

/// Links name a step by its number, so new steps go at the end.
pub const TOUR: [TourStep; 9] = [
    TourStep::new("tour-lanes-title", "tour-lanes", &[], false),
    TourStep::new("tour-embedding-title", "tour-embedding", &[Stage::Embedding], false),
    TourStep::new("tour-qkv-title", "tour-qkv", &[Stage::Qkv], false),
    TourStep::new("tour-product-title", "tour-product", &[Stage::Qkv], true),
    TourStep::new("tour-match-title", "tour-match", &[Stage::Scores, Stage::Qkv], false),
    TourStep::new("tour-softmax-title", "tour-softmax", &[Stage::Scores], true),
    TourStep::new("tour-mix-title", "tour-mix", &[Stage::WeightedSum, Stage::Scores], false),
    TourStep::new("tour-mlp-title", "tour-mlp", &[Stage::Mlp, Stage::Projection, Stage::LaterLayers], false),
    TourStep::new("tour-output-title", "tour-output", &[Stage::Output], false),
];
