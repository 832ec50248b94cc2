//! The root of every figure. It settles light or dark, and reads the colour ramps that canvases need from CSS.

use std::rc::Rc;

use gloo_events::EventListener;
use web_sys::Element;
use yew::prelude::*;

use super::maths::power;
use crate::base::strings::Language;
use crate::data::analysis::scale::ColourScale;
use crate::state::Theme;
use crate::ui::hooks::{PtrEq, new_canvas, use_double_click_guard, window};

/// The number of colours in a ramp.
const RAMP_STEPS: u32 = 256;
/// The number of CSS variables that define a ramp, such as `--ramp-0` to `--ramp-4`.
const RAMP_STOPS: u32 = 5;

/// A colour map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ramp {
    Weight,
    /// A diverging ramp, with zero in the middle.
    Signed,
}

impl Ramp {
    pub fn of(scale: ColourScale) -> Self {
        if scale.is_signed() { Self::Signed } else { Self::Weight }
    }
}

/// The current theme's colour ramps, as tables that a canvas can be painted from.
pub struct Palette {
    /// For each `Ramp`, the RGBA bytes of its `RAMP_STEPS` colours.
    ramps: [Vec<u8>; 2],
}

impl Palette {
    fn read(root: &Element) -> Option<Self> {
        let style = window().get_computed_style(root).ok()??;
        let context = new_canvas(RAMP_STEPS, 2)?;
        // The browser blends the stops, so a page may theme them with any CSS colour.
        let gradients = ["ramp", "signed"].map(|name| {
            let gradient = context.create_linear_gradient(0.5, 0.0, f64::from(RAMP_STEPS) - 0.5, 0.0);
            for stop in 0..RAMP_STOPS {
                let colour = style.get_property_value(&format!("--{name}-{stop}")).unwrap_or_default();
                _ = gradient.add_color_stop(stop as f32 / (RAMP_STOPS - 1) as f32, colour.trim());
            }
            gradient
        });
        for (row, gradient) in (0..).zip(&gradients) {
            context.set_fill_style_canvas_gradient(gradient);
            context.fill_rect(0.0, f64::from(row), RAMP_STEPS.into(), 1.0);
        }
        let pixels = context.get_image_data(0.0, 0.0, RAMP_STEPS.into(), 2.0).ok()?.data().0;
        let (weight, signed) = pixels.split_at(pixels.len() / 2);
        Some(Self { ramps: [weight.to_vec(), signed.to_vec()] })
    }

    /// The RGBA colour at a `position` from 0 to 1.
    pub fn colour(&self, ramp: Ramp, position: f32) -> [u8; 4] {
        let step = (position.clamp(0.0, 1.0) * (RAMP_STEPS - 1) as f32 + 0.5) as usize;
        self.ramps[ramp as usize].as_chunks().0[step]
    }

    /// Whether white text reads better than black on the colour at this position.
    pub fn is_dark_at(&self, ramp: Ramp, position: f32) -> bool {
        let to_linear = |level: u8| power(f32::from(level) / 255.0, 2.2);
        let [red, green, blue, _] = self.colour(ramp, position).map(to_linear);
        let luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
        luminance < 0.18
    }
}

/// The palette of the enclosing `Themed`, which is `None` until that has been rendered once.
#[hook]
pub fn use_palette() -> Option<PtrEq<Palette>> {
    use_context::<Option<PtrEq<Palette>>>().flatten()
}

/// Whether to draw in dark colours. It renders the component again when the browser's preference changes.
#[hook]
pub fn use_dark(theme: Theme) -> bool {
    let redraw = use_force_update();
    let preference = use_memo((), move |()| {
        let query = window().match_media("(prefers-color-scheme: dark)").ok().flatten()?;
        Some((EventListener::new(&query, "change", move |_| redraw.force_update()), query))
    });
    match theme {
        Theme::Auto => preference.as_ref().as_ref().is_some_and(|(_, query)| query.matches()),
        chosen => chosen == Theme::Dark,
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub dark: bool,
    pub children: Html,
}

/// The root element of a figure, which provides the palette to everything inside it.
#[component]
pub fn Themed(Props { dark, children }: &Props) -> Html {
    let root = use_node_ref();
    let palette = use_state(|| None);
    use_double_click_guard(&root);
    let node = root.clone();
    let setter = palette.setter();
    use_effect_with(*dark, move |_| {
        setter.set(node.cast().and_then(|root| Palette::read(&root)).map(|palette| Rc::new(palette).into()));
    });
    let theme = if *dark { "dark" } else { "light" };
    html! {
        <div ref={root} class="atlas" lang={Language::current().tag()} data-theme={theme}>
            <ContextProvider<Option<PtrEq<Palette>>> context={(*palette).clone()}>
                { children.clone() }
            </ContextProvider<Option<PtrEq<Palette>>>>
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its weight ramp runs from white to black, and its signed ramp from black to red.
    fn palette() -> Palette {
        let greys = (0..=255).rev().flat_map(|level| [level, level, level, 255]).collect();
        let reds = (0..=255).flat_map(|level| [level, 0, 0, 255]).collect();
        Palette { ramps: [greys, reds] }
    }

    #[test]
    fn a_position_takes_the_nearest_colour_of_its_ramp() {
        let reds = [-1.0, 0.0, 0.5, 1.0, 2.0].map(|position| palette().colour(Ramp::Signed, position)[0]);
        assert_eq!(reds, [0, 0, 128, 255, 255]);
    }

    #[test]
    fn text_turns_white_a_little_past_mid_grey() {
        assert!(!palette().is_dark_at(Ramp::Weight, 0.5));
        assert!(palette().is_dark_at(Ramp::Weight, 0.6));
    }
}
