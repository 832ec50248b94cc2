//! Where the lanes and the stages lie. Data flows to the right on a wide screen, and downwards on a narrow one.
//!
//! All drawing is in the coordinates `along`, which follows the flow, and `across`, which goes from lane to lane.

use super::super::scene::Scene;
use super::super::stage::{AFTER_LAYER, BEFORE_LAYER, Stage, stages_of_layer};

/// Below this width, the picture flows downwards.
const MIN_HORIZONTAL_WIDTH: f32 = 1000.0;
const MAX_LANES: usize = 10;
const MIN_VERTICAL_PITCH: f32 = 50.0;
/// The room for lanes in a picture that flows to the right.
const LANES_HEIGHT: f32 = 390.0;
const MAX_PITCH: f32 = 72.0;
/// The length of a closed stage while another is open.
const SQUEEZED_LENGTH: f32 = 24.0;
/// In a picture that flows downwards, the lanes run on for this long behind each stage's heading.
const HEADING_LENGTH: f32 = 58.0;

pub fn flows_down(width: f32) -> bool {
    width < MIN_HORIZONTAL_WIDTH
}

/// How many lanes fit a picture of this width. It is 0 for one that has yet to be measured.
pub fn max_lanes(width: f32) -> usize {
    if width == 0.0 { 0 } else { ((width / MIN_VERTICAL_PITCH) as usize).clamp(3, MAX_LANES) }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    pub is_vertical: bool,
    pub width: f32,
    /// The room before the first lane, for labels and for keys that have no lane.
    pub margin: f32,
    /// From one lane to the next.
    pub pitch: f32,
    first_lane: usize,
    lane_count: usize,
}

/// Where one lane's lines lie, across the flow.
#[derive(Clone, Copy)]
pub struct Tracks {
    pub query: f32,
    /// Whatever leaves the residual stream runs here too.
    pub key: f32,
    pub value: f32,
    pub residual: f32,
    /// From one track to the next.
    pub gap: f32,
}

impl Layout {
    pub fn new(width: f32, scene: &Scene) -> Self {
        let is_vertical = flows_down(width);
        let lane_count = scene.lanes.len();
        let has_outside_keys = scene.is_cross() || lane_count < scene.tokens.len();
        let margin = match (is_vertical, has_outside_keys) {
            (false, _) => 46.0,
            (true, true) => 14.0,
            (true, false) => 6.0,
        };
        let room = if is_vertical { width - margin } else { LANES_HEIGHT };
        let pitch = room / lane_count as f32;
        Self { is_vertical, width, margin, pitch, first_lane: scene.lanes.start, lane_count }
    }

    /// The size of the picture across the flow.
    pub fn breadth(self) -> f32 {
        self.margin + self.pitch * self.lane_count as f32
    }

    /// Where a token's lane begins, across the flow.
    pub fn lane_edge(self, token: usize) -> f32 {
        self.margin + self.pitch * (token - self.first_lane) as f32
    }

    pub fn tracks(self, token: usize) -> Tracks {
        let centre = self.lane_edge(token) + self.pitch / 2.0;
        let gap = 0.225 * self.pitch.min(MAX_PITCH);
        let [query, key, value, residual] = [-1.45, -0.45, 0.55, 1.55].map(|track| centre + track * gap);
        Tracks { query, key, value, residual, gap }
    }

    /// How far a stage's lanes run before its drawing begins.
    pub fn lead(self) -> f32 {
        if self.is_vertical { HEADING_LENGTH } else { 0.0 }
    }

    /// The length of a stage's drawing while no stage is open.
    pub fn length(self, stage: Stage, scene: &Scene) -> f32 {
        if self.is_vertical {
            return match stage {
                Stage::Scores => 30.0 * (scene.keys.len() + usize::from(scene.has_other_keys())) as f32 + 24.0,
                Stage::EarlierLayers | Stage::LaterLayers | Stage::OtherAttention | Stage::Output => 36.0,
                _ => 0.9 * share(stage, scene),
            };
        }
        // Whole pixels leave no seam between two stages.
        (self.width * share(stage, scene) / all_stages(scene).map(|other| share(other, scene)).sum::<f32>()).floor()
    }

    /// The room that a stage takes in a picture that flows to the right. The tokens always keep theirs.
    pub fn room(self, stage: Stage, open_stage: Option<Stage>, scene: &Scene) -> f32 {
        let closed = |stage| if stage == Stage::Tokens { self.length(stage, scene) } else { SQUEEZED_LENGTH };
        match open_stage {
            None => self.length(stage, scene),
            Some(open) if open != stage => closed(stage),
            Some(_) => self.width - all_stages(scene).filter(|&other| other != stage).map(closed).sum::<f32>(),
        }
    }
}

fn all_stages(scene: &Scene) -> impl Iterator<Item = Stage> {
    BEFORE_LAYER.into_iter().chain(stages_of_layer(scene.kind)).chain(AFTER_LAYER)
}

/// A stage's length in a picture about 1,250 px wide.
fn share(stage: Stage, scene: &Scene) -> f32 {
    match stage {
        Stage::Tokens => 84.0,
        Stage::Embedding => 100.0,
        Stage::EarlierLayers | Stage::LaterLayers | Stage::OtherAttention => 66.0,
        Stage::Qkv => 134.0,
        Stage::Scores => 200.0,
        Stage::WeightedSum if scene.is_cross() => 190.0,
        Stage::WeightedSum => 156.0,
        Stage::Projection => 98.0,
        Stage::Mlp => 124.0,
        Stage::Output => 220.0,
    }
}
