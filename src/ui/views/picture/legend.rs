//! The legend of the weights that are laid over a photo.

use yew::prelude::*;

use super::placement::PhotoPlacement;
use crate::data::analysis::patches::Overlay;
use crate::data::analysis::scale::{ColourScale, ScaleKind};
use crate::t;
use crate::ui::views::legend::{colour_bar, ticks};

/// The overlay's legend. `scale` is `None` where several heads are shown, each on a scale of its own.
pub fn overlay_legend(overlay: Overlay, scale: Option<ColourScale>, placement: PhotoPlacement) -> Html {
    let opacity = usize::from(overlay.opacity);
    let clip = usize::from(overlay.clip);
    let crop_note = html! {
        if placement.is_cropped() {
            <span>
                <i class="masked" />
                { t!("legend-cropped") }
            </span>
        }
    };
    if let Some(share) = overlay.keep {
        return html! {
            <div class="legend colour-bar overlay-key" part="legend">
                <span>{ t!("legend-kept", share = usize::from(share), opacity = opacity) }</span>
                { crop_note }
            </div>
        };
    }

    let kind = if clip < 100 { ScaleKind::Clipped } else { ScaleKind::Linear };
    let ticks = match scale {
        Some(scale) => ticks(ColourScale { kind, ..scale }),
        None => ["0".to_owned(), String::new(), t!("legend-own-top")],
    };
    let title = html! {
        <>
            <span>{ t!("legend-overlay", clip = clip, opacity = opacity) }</span>
            { crop_note }
        </>
    };
    let scale = scale.unwrap_or(ColourScale { kind, low: 0.0, high: 1.0 });
    html! { <div class="overlay-key" part="legend">{ colour_bar(title, scale, ticks) }</div> }
}
