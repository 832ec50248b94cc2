//! Draws the stages in which each lane keeps to itself.

use super::super::scene::Scene;
use super::super::stage::Stage;
use super::attention;
use super::layout::Tracks;
use super::pen::{Ink, Pen, Role};
use crate::data::architecture::{AttentionPositions, InputKind, Projection};
use crate::t;

const BRANCH: Ink = Ink::Line(Role::Plain);
/// The output stage's lanes end here, and its bars take the rest of its room.
pub const OUTPUT_LENGTH: f32 = 36.0;

/// Draws what a stage has only once, whichever token is lit.
pub fn draw_shared(pen: &mut Pen, scene: &Scene, stage: Stage) {
    let layout = pen.layout;
    let lanes = layout.margin + 4.0..layout.breadth() - 4.0;
    let cards = match stage {
        Stage::EarlierLayers | Stage::LaterLayers => stage.layers(scene).len(),
        Stage::OtherAttention => 1,
        Stage::Scores => return attention::draw_keys(pen, scene),
        Stage::WeightedSum => return attention::draw_outside_values(pen, scene),
        _ => 0,
    };
    // One slab for each layer.
    let pitch = ((pen.length - 20.0) / cards.max(1) as f32).min(12.0);
    let first = (pen.length - pitch * cards as f32) / 2.0;
    for card in 0..cards {
        let start = first + pitch * card as f32;
        pen.rectangle(Ink::Card, start + 0.15 * pitch..start + 0.85 * pitch, lanes.clone(), 0.3 * pitch);
    }
}

/// Draws one token's way through a stage.
pub fn draw_lane(pen: &mut Pen, scene: &Scene, stage: Stage, token: usize) {
    let tracks = pen.layout.tracks(token);
    if !matches!(stage, Stage::Tokens | Stage::Embedding | Stage::Output) {
        pen.flow(Ink::Residual, &[[pen.start(), tracks.residual], [pen.length, tracks.residual]]);
    }
    // A parallel MLP's input leaves the residual stream before attention, and runs beside it as far as the MLP.
    if scene.layer_architecture().mlp.is_parallel {
        let beside = bypass_track(tracks);
        match stage {
            Stage::Qkv => pen.flow(Ink::Bypass, &[[0.0, tracks.residual], [12.0, beside], [pen.length, beside]]),
            Stage::Scores | Stage::WeightedSum | Stage::Projection => {
                pen.flow(Ink::Bypass, &[[pen.start(), beside], [pen.length, beside]]);
            }
            Stage::Mlp => pen.flow(Ink::Bypass, &[[pen.start(), beside], [0.0, beside]]),
            _ => {}
        }
    }
    match stage {
        Stage::Tokens | Stage::EarlierLayers | Stage::LaterLayers | Stage::OtherAttention => {}
        Stage::Embedding => embedding(pen, scene, token, tracks),
        Stage::Qkv => qkv(pen, scene, token, tracks),
        Stage::Scores => attention::draw_query(pen, scene, token, tracks),
        Stage::WeightedSum => attention::draw_weighted_sum(pen, scene, token, tracks),
        Stage::Projection => projection(pen, scene, token, tracks),
        Stage::Mlp => mlp(pen, scene, token, tracks),
        Stage::Output => output(pen, scene, token, tracks),
    }
}

fn bypass_track(tracks: Tracks) -> f32 {
    tracks.residual + 0.55 * tracks.gap
}

fn embedding(pen: &mut Pen, scene: &Scene, token: usize, tracks: Tracks) {
    let Tracks { query, key, value, residual, gap } = tracks;
    let stack = scene.traces.as_ref().map(|traces| &traces.stack);
    let has_positions = matches!(
        scene.stack().input,
        InputKind::Tokens { has_position_embeddings: true, .. } | InputKind::Patches { .. }
    );
    let terms: Vec<Option<&[f32]>> = match stack {
        Some(stack) if stack.embeddings.is_empty() => vec![Some(stack.resid_pre.slice(token - stack.window.start))],
        Some(stack) => stack.embeddings.iter().map(|(_, term)| Some(term.slice(token - stack.window.start))).collect(),
        None => vec![None; 1 + usize::from(has_positions)],
    };
    let places = match terms.len() {
        1 => vec![key],
        2 => vec![query + 0.4 * gap, value - 0.4 * gap],
        _ => vec![query, key, value],
    };
    let chart = 12.0..pen.length - 46.0;
    let sum = [pen.length - 18.0, residual];
    pen.flow(BRANCH, &[[pen.start(), key + 0.45 * gap], [0.0, key + 0.45 * gap], [chart.start, places[0]]]);
    for (values, across) in terms.into_iter().zip(&places) {
        pen.vector(Role::Plain, chart.clone(), *across, gap - 1.5, values);
        pen.flow(BRANCH, &[[chart.end, *across], [sum[0] - 4.0, residual]]);
    }
    pen.flow(Ink::Residual, &[[sum[0] - 4.0, residual], [pen.length, residual]]);
    if places.len() > 1 {
        pen.add(sum);
    }
    if scene.stack().has_embedding_norm {
        pen.norm([pen.length - 5.0, residual]);
    }
}

/// Leads a line off the track `from`, through any norm, and gives where it ends.
fn leave_residual(pen: &mut Pen, from: f32, has_norm: bool, Tracks { key, .. }: Tracks) -> f32 {
    let end = 30.0;
    pen.flow(BRANCH, &[[0.0, from], [22.0, key], [end, key]]);
    if has_norm {
        pen.norm([25.0, key]);
    }
    end
}

/// Leads a line from `from` back to the residual stream, and adds it there before any norm.
fn join_residual(pen: &mut Pen, scene: &Scene, from: f32, Tracks { key, residual, .. }: Tracks) {
    let is_pre_norm = scene.layer_architecture().is_pre_norm;
    let sum = [pen.length - if is_pre_norm { 9.0 } else { 16.0 }, residual];
    pen.flow(BRANCH, &[[from, key], [from + 2.0, key], sum]);
    pen.add(sum);
    if scene.attention().output_norm.is_some() {
        pen.norm([from + 4.0, key]);
    }
    if !is_pre_norm {
        pen.norm([pen.length - 4.0, residual]);
    }
}

fn qkv(pen: &mut Pen, scene: &Scene, token: usize, tracks: Tracks) {
    let Tracks { query, key, value, gap, .. } = tracks;
    let has_norm = scene.layer_architecture().is_pre_norm && scene.attention().norm.is_some();
    let fork = leave_residual(pen, tracks.residual, has_norm, tracks);
    let rope = match scene.attention().positions {
        AttentionPositions::Rope { first_frequency, .. } => Some(first_frequency * token as f32),
        _ => None,
    };
    let letter_at = fork + 24.0;
    let chart = letter_at + 7.0..pen.length - if rope.is_some() { 18.0 } else { 4.0 };
    let all = [
        (Projection::Query, Role::Query, query, "Q"),
        (Projection::Key, Role::Key, key, "K"),
        (Projection::Value, Role::Value, value, "V"),
    ];
    // In cross-attention, the keys and values are made from the encoder's tokens, which have no lanes here.
    for (projection, role, across, letter) in all.into_iter().take(if scene.is_cross() { 1 } else { 3 }) {
        pen.flow(Ink::Line(role), &[[fork, key], [letter_at - 7.0, across]]);
        pen.label(["letter", role.class()], [letter_at, across], letter.to_owned());
        pen.vector(role, chart.clone(), across, gap - 1.5, scene.head_vector(projection, token));
        pen.flow(Ink::Line(role), &[[chart.end, across], [pen.length, across]]);
        if let Some(angle) = rope.filter(|_| role != Role::Value) {
            pen.rotation([pen.length - 9.0, across], (0.45 * gap).min(6.0), angle);
        }
    }
}

fn projection(pen: &mut Pen, scene: &Scene, token: usize, tracks: Tracks) {
    let Tracks { key, gap, .. } = tracks;
    let linear = 16.0..23.0;
    pen.flow(Ink::Line(Role::Value), &[[pen.start(), key], [linear.start, key]]);
    if scene.attention().heads > 1 {
        for offset in [-1.0, -0.5, 0.5, 1.0] {
            pen.flow(Ink::OtherHeads, &[[0.0, key + 1.3 * offset * gap], [linear.start, key + 0.7 * offset * gap]]);
        }
    }
    pen.rectangle(Ink::Linear, linear.clone(), key - 0.9 * gap..key + 0.9 * gap, 2.0);
    let chart = linear.end + 5.0..pen.length - 38.0;
    pen.flow(BRANCH, &[[linear.end, key], [chart.start, key]]);
    pen.vector(Role::Plain, chart.clone(), key, gap + 2.0, scene.row(token, |block| &block.attn_out));
    join_residual(pen, scene, chart.end, tracks);
}

fn mlp(pen: &mut Pen, scene: &Scene, token: usize, tracks: Tracks) {
    let Tracks { key, gap, .. } = tracks;
    let layer = scene.layer_architecture();
    let from = if layer.mlp.is_parallel { bypass_track(tracks) } else { tracks.residual };
    let start = leave_residual(pen, from, layer.is_pre_norm, tracks);
    let end = pen.length - 30.0;
    let wide = 1.15 * gap;
    // A linear layer is drawn as a wedge from the width of its input to that of its output.
    let wedge = |pen: &mut Pen, narrow: f32, broad: f32, across: f32, half: f32| {
        let corners = [[narrow, across - 2.0], [broad, across - half], [broad, across + half], [narrow, across + 2.0]];
        pen.polygon(Ink::Linear, &corners);
    };
    let mut chart = start + 12.0..end - 12.0;
    if scene.layer_architecture().mlp.gate_proj.is_some() {
        let product = [start + 22.0, key];
        for across in [key - 0.65 * gap, key + 0.65 * gap] {
            pen.flow(BRANCH, &[[start, key], [start + 5.0, across], [start + 12.0, across], product]);
            wedge(pen, start + 5.0, start + 13.0, across, 0.5 * gap);
        }
        pen.multiply(product);
        chart.start = product[0] + 6.0;
    } else {
        wedge(pen, start, chart.start - 1.0, key, wide);
    }
    pen.vector(Role::Plain, chart.clone(), key, 2.0 * wide, scene.row(token, |block| &block.mlp_hidden));
    wedge(pen, end, chart.end + 1.0, key, wide);
    join_residual(pen, scene, end, tracks);
}

/// Only a lane that the prediction head reads goes on to the logits.
fn output(pen: &mut Pen, scene: &Scene, token: usize, Tracks { residual, .. }: Tracks) {
    let layout = pen.layout;
    let is_read = scene.output().is_some_and(|output| output.position == token || scene.architecture().pools_by_mean);
    let goes_on = scene.feeds_decoder() || scene.architecture().task.is_none();
    let end = if goes_on {
        OUTPUT_LENGTH
    } else if is_read {
        14.0
    } else {
        4.0
    };
    pen.flow(Ink::Residual, &[[pen.start(), residual], [end, residual]]);
    if scene.vision().is_some() || (scene.feeds_decoder() && scene.architecture().encoder_final_norm.is_some()) {
        pen.norm([8.0, residual]);
    }
    if is_read {
        if scene.layer_architecture().is_pre_norm {
            pen.norm([8.0, residual]);
        }
        let bars = if layout.is_vertical { 0.0..layout.breadth() } else { 24.0..220.0 };
        let middle = [OUTPUT_LENGTH, f32::midpoint(bars.start, bars.end)];
        pen.funnel(Ink::Card, [end, residual], 4.0, middle, bars.end - bars.start);
    }
}

/// A note in the margin above the lanes, which names what a stage's small marks are.
pub fn margin_note(scene: &Scene, stage: Stage) -> Option<String> {
    let layer = scene.layer_architecture();
    let attention = scene.attention();
    let mlp = &layer.mlp;
    Some(match stage {
        Stage::Tokens if scene.lanes.len() < scene.tokens.len() => {
            t!("model-window", first = scene.lanes.start, last = scene.lanes.end - 1, count = scene.tokens.len())
        }
        Stage::Embedding => match scene.stack().input {
            InputKind::Tokens { has_position_embeddings: true, .. } => t!("model-note-token-position"),
            InputKind::Patches { .. } => t!("model-note-patch-position"),
            _ => return None,
        },
        Stage::Qkv => {
            let mut notes = Vec::new();
            match attention.positions {
                AttentionPositions::Rope { .. } if attention.qk_norms.is_some() => notes.push(t!("model-note-qk-norm")),
                AttentionPositions::Rope { dimensions, .. } if dimensions < attention.d_head() => {
                    notes.push(t!("model-note-partial-rope", rotated = dimensions, d = attention.d_head()));
                }
                AttentionPositions::Rope { .. } => notes.push(t!("model-note-rope")),
                AttentionPositions::AddedToInput => notes.push(t!("model-note-added-positions")),
                AttentionPositions::None | AttentionPositions::RelativeBias => {}
            }
            if scene.is_cross() {
                notes.push(t!("model-note-cross"));
            } else if attention.kv_heads < attention.heads {
                let group = attention.heads / attention.kv_heads;
                let first = attention.kv_head_of(scene.head) * group;
                notes.push(t!("model-note-shared-kv", first = first, last = first + group - 1));
            }
            if notes.is_empty() { t!("model-note-qkv") } else { notes.join(" ") }
        }
        // In a long text's self-attention, the values from outside the window come in here.
        Stage::WeightedSum if scene.lanes.len() < scene.tokens.len() && !scene.is_cross() => return None,
        Stage::WeightedSum => t!("model-note-mix", attentions = 1 + usize::from(layer.cross_attention.is_some())),
        Stage::Projection => t!("model-note-heads", heads = attention.heads),
        Stage::Mlp if mlp.is_parallel => t!("model-note-parallel"),
        Stage::Mlp => format!("{} → {} → {}", attention.d_model(), mlp.d_mlp(), attention.d_model()),
        _ => return None,
    })
}
