//! The convolution's kernel, which is a preset or the reader's own numbers, with its controls.

use yew::prelude::*;

use crate::base::tensor::Tensor;
use crate::state::{Named, change};
use crate::t;
use crate::ui::views::controls::{named, select};
use crate::ui::views::number_box::NumberBox;
use crate::ui::views::params::{Param, Params, field, join_numbers, parse_numbers};

const MAX_TAP_MAGNITUDE: f32 = 1000.0;

#[derive(Clone, Copy, PartialEq)]
enum KernelPreset {
    Emboss,
    Edges,
    Blur,
    Sharpen,
    /// The reader's own numbers.
    Custom,
}

impl Named for KernelPreset {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Emboss, "emboss"),
        (Self::Edges, "edges"),
        (Self::Blur, "blur"),
        (Self::Sharpen, "sharpen"),
        (Self::Custom, "own"),
    ];
}

#[derive(Clone, Copy, PartialEq)]
struct KernelSize(usize);

impl Named for KernelSize {
    const NAMES: &'static [(Self, &'static str)] = &[(Self(3), "3"), (Self(5), "5")];
}

/// The value of the setting `kernel`.
struct KernelChoice {
    preset: KernelPreset,
    /// Row by row. It is empty unless the preset is `Custom`.
    custom_taps: Vec<f32>,
}

impl KernelChoice {
    const DEFAULT: Self = Self { preset: KernelPreset::Emboss, custom_taps: Vec::new() };

    /// Parses a preset's name, or 9 or 25 numbers.
    fn parse(text: &str) -> Option<Self> {
        if let Some(preset) = KernelPreset::from_name(text).filter(|&preset| preset != KernelPreset::Custom) {
            return Some(Self { preset, custom_taps: Vec::new() });
        }
        let taps: Vec<f32> = parse_numbers(text)?;
        let is_valid = matches!(taps.len(), 9 | 25) && taps.iter().all(|tap| tap.abs() <= MAX_TAP_MAGNITUDE);
        is_valid.then_some(Self { preset: KernelPreset::Custom, custom_taps: taps })
    }

    /// The tap at this offset from the centre. Custom taps are cropped, or padded with zeros, to fit `size`.
    fn tap(&self, size: usize, [down, across]: [f32; 2]) -> f32 {
        let identity = f32::from(down == 0.0 && across == 0.0);
        let area = (size * size) as f32;
        let gain = if size == 3 { 1.0 } else { 0.25 };
        match self.preset {
            KernelPreset::Emboss => gain * (down + across) + identity,
            KernelPreset::Edges => gain * 2.0 * across / (down * down + across * across + identity),
            KernelPreset::Blur => area.recip(),
            KernelPreset::Sharpen => identity * (1.0 + 0.25 * gain * area) - 0.25 * gain,
            KernelPreset::Custom => {
                let radius = (self.custom_taps.len().isqrt() / 2) as f32;
                let index = (down + radius) * (2.0 * radius + 1.0) + across + radius;
                if down.abs().max(across.abs()) <= radius { self.custom_taps[index as usize] } else { 0.0 }
            }
        }
    }

    /// `[size, size]`
    fn taps(&self, size: usize) -> Tensor {
        Tensor::from_fn(size, size, |row, column| {
            let offset = [row, column].map(|index| index as f32 - (size / 2) as f32);
            // Adding zero turns −0 into 0, which the editor would otherwise show with its sign.
            self.tap(size, offset) + 0.0
        })
    }
}

/// The settings `kernel` and `size`.
pub struct KernelInput {
    /// `[size, size]`
    pub taps: Tensor,
    /// The controls that choose a preset and a size.
    pub picker: Html,
    /// A number box for each tap.
    pub editor: Html,
}

impl KernelInput {
    pub fn read(params: &Params) -> Self {
        let choice = params.optional("kernel", KernelChoice::parse).unwrap_or(KernelChoice::DEFAULT);
        let size = params.choice("size", KernelSize(choice.custom_taps.len().isqrt().max(3)));
        let KernelSize(side) = size.value;
        let taps = choice.taps(side);
        Self { picker: picker(choice.preset, &size, params), editor: editor(&taps, params), taps }
    }
}

fn picker(preset: KernelPreset, size: &Param<KernelSize>, params: &Params) -> Html {
    let mut presets = vec![
        (KernelPreset::Emboss, t!("kernel-emboss")),
        (KernelPreset::Edges, t!("kernel-edges")),
        (KernelPreset::Blur, t!("kernel-blur")),
        (KernelPreset::Sharpen, t!("kernel-sharpen")),
    ];
    if preset == KernelPreset::Custom {
        presets.push((KernelPreset::Custom, t!("kernel-own")));
    }
    // Custom taps may have implied the size, so it is set explicitly when a preset replaces them.
    let KernelSize(side) = size.value;
    let on_preset =
        params.on_patch.reform(move |preset: KernelPreset| vec![change("kernel", preset.name()), change("size", side)]);
    let sizes = KernelSize::NAMES.iter().map(|&(size, name)| (size, format!("{name}×{name}"))).collect();
    html! {
        <>
            { named("kernel", field(t!("kernel"), select(t!("kernel"), preset, presets, on_preset))) }
            { size.buttons(t!("kernel-size"), sizes) }
        </>
    }
}

fn editor(taps: &Tensor, params: &Params) -> Html {
    let side = taps.rows();
    let boxes = taps.data().iter().enumerate().map(|(index, &value)| {
        let current = taps.data().to_vec();
        let on_number = params.on_patch.reform(move |typed: f64| {
            let mut edited = current.clone();
            edited[index] = (typed as f32).clamp(-MAX_TAP_MAGNITUDE, MAX_TAP_MAGNITUDE);
            vec![change("kernel", join_numbers(&edited))]
        });
        let label = t!("kernel-tap", row = index / side, column = index % side);
        html! { <NumberBox {label} value={f64::from(value)} {on_number} while_typing=true /> }
    });
    html! { <div class="square" data-size={side.to_string()}>{ for boxes }</div> }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn taps(setting: &str, size: usize) -> Tensor {
        KernelChoice::parse(setting).unwrap().taps(size)
    }

    #[test]
    fn the_edge_preset_is_the_sobel_filter() {
        assert_eq!(taps("edges", 3).data(), [-1.0, 0.0, 1.0, -2.0, 0.0, 2.0, -1.0, 0.0, 1.0]);
    }

    #[test]
    fn custom_taps_are_padded_with_zeros() {
        let padded = taps("1_2_3_4_5_6_7_8_9", 5);
        assert_eq!(padded.slice(0), [0.0; 5]);
        assert_eq!(padded.slice(2), [0.0, 4.0, 5.0, 6.0, 0.0]);
    }

    #[test]
    fn a_custom_kernel_needs_a_square_of_moderate_numbers() {
        for invalid in ["own", "1_2_3_4", "1_2_3_4_5_6_7_8_1001"] {
            assert!(KernelChoice::parse(invalid).is_none(), "{invalid}");
        }
    }
}
