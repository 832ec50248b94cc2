//! The kernel: a preset, or the reader's own numbers.

use yew::prelude::*;

use crate::base::tensor::Tensor;
use crate::state::{Named, change};
use crate::t;
use crate::ui::views::controls::select;
use crate::ui::views::number_box::NumberBox;
use crate::ui::views::params::{Params, field, join, numbers};

const LARGEST_TAP: f32 = 1000.0;

#[derive(Clone, Copy, PartialEq)]
enum Preset {
    Emboss,
    Edges,
    Blur,
    Sharpen,
    SelfAttention,
}

impl Named for Preset {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Emboss, "emboss"),
        (Self::Edges, "edges"),
        (Self::Blur, "blur"),
        (Self::Sharpen, "sharpen"),
        (Self::SelfAttention, "own"),
    ];
}

#[derive(Clone, Copy, PartialEq)]
struct Size(usize);

impl Named for Size {
    const NAMES: &'static [(Self, &'static str)] = &[(Self(3), "3"), (Self(5), "5")];
}

/// The tap at this offset from the centre.
fn tap(preset: Preset, own: &[f32], size: usize, [down, across]: [f32; 2]) -> f32 {
    let is_centre = f32::from(down == 0.0 && across == 0.0);
    let area = (size * size) as f32;
    let gain = if size == 3 { 1.0 } else { 0.25 };
    match preset {
        Preset::Emboss => gain * (down + across) + is_centre,
        Preset::Edges => gain * 2.0 * across / (down * down + across * across + is_centre),
        Preset::Blur => area.recip(),
        Preset::Sharpen => is_centre * (1.0 + 0.25 * gain * area) - 0.25 * gain,
        Preset::SelfAttention => {
            let reach = (own.len().isqrt() / 2) as f32;
            let index = (down + reach) * (2.0 * reach + 1.0) + across + reach;
            if down.abs().max(across.abs()) <= reach { own[index as usize] } else { 0.0 }
        }
    }
}

pub struct Kernel {
    /// `[size, size]`
    pub taps: Tensor,
    pub picker: Html,
    pub editor: Html,
}

impl Kernel {
    /// The `kernel` setting is a preset's name, or 9 or 25 numbers.
    pub fn read(params: &Params) -> Self {
        let is_kernel =
            |taps: &Vec<f32>| matches!(taps.len(), 9 | 25) && taps.iter().all(|tap| tap.abs() <= LARGEST_TAP);
        let parse = |text: &str| match Preset::named(text).filter(|&preset| preset != Preset::SelfAttention) {
            Some(preset) => Some((preset, Vec::new())),
            None => Some((Preset::SelfAttention, numbers(text).filter(is_kernel)?)),
        };
        let (preset, own) = params.optional("kernel", parse).unwrap_or((Preset::Emboss, Vec::new()));
        let size = params.choice("size", Size(own.len().isqrt().max(3)));
        let Size(side) = size.value;
        let taps = Tensor::from_fn(side, side, |row, column| {
            tap(preset, &own, side, [row, column].map(|at| at as f32 - (side / 2) as f32)) + 0.0
        });

        let mut presets = vec![
            (Preset::Emboss, t!("kernel-emboss")),
            (Preset::Edges, t!("kernel-edges")),
            (Preset::Blur, t!("kernel-blur")),
            (Preset::Sharpen, t!("kernel-sharpen")),
        ];
        presets.extend((preset == Preset::SelfAttention).then(|| (Preset::SelfAttention, t!("kernel-own"))));
        let on_preset =
            params.on_patch.reform(move |preset: Preset| vec![change("kernel", preset.name()), change("size", side)]);
        let sizes = Size::NAMES.iter().map(|&(size, name)| (size, format!("{name}×{name}"))).collect();
        let picker = html! { <>{ field(t!("kernel"), select(t!("kernel"), preset, presets, on_preset)) }{ size.buttons(t!("kernel-size"), sizes) }</> };

        let boxes = taps.data().iter().enumerate().map(|(index, &value)| {
            let before = taps.data().to_vec();
            let on_number = params.on_patch.reform(move |typed: f64| {
                let mut taps = before.clone();
                taps[index] = (typed as f32).clamp(-LARGEST_TAP, LARGEST_TAP);
                vec![change("kernel", join(&taps))]
            });
            html! { <NumberBox label={t!("kernel-tap", row = index / side, column = index % side)} value={f64::from(value)} {on_number} while_typing=true /> }
        });
        let editor = html! { <div class="square" data-size={side.to_string()}>{ for boxes }</div> };
        Self { taps, picker, editor }
    }
}
