//! Steps through the layers and the heads, by buttons or by a presenter's clicker.

use yew::prelude::*;

use super::AttentionPanel;
use crate::data::analysis::grouping::{HeadChoice, HeadSelection};
use crate::data::head_id::HeadId;
use crate::t;
use crate::ui::hooks::use_presenter_clicker;

/// The first of a recording's heads in the direction `by` that is past `from`, or else `from` itself.
/// `skips_layer` passes over the rest of the current layer.
fn next_recorded(heads: &[HeadId], from: HeadSelection, by: isize, skips_layer: bool) -> HeadSelection {
    let current = HeadId { layer: from.layer, head: from.head.index().unwrap_or(0) };
    let is_mean = from.head == HeadChoice::Mean;
    let mut others = heads.iter().filter(|id| id.layer != from.layer || !(skips_layer || is_mean));
    let next = if by < 0 { others.rfind(|&&id| id < current) } else { others.find(|&&id| id > current) };
    match next {
        Some(&HeadId { layer, .. }) if is_mean => HeadSelection { layer, ..from },
        Some(&HeadId { layer, head }) => HeadSelection::one(layer, head),
        None => from,
    }
}

/// Lets a presenter's clicker step through the heads.
#[hook]
pub fn use_head_clicker(panel: Option<&AttentionPanel>) {
    let on_click = match panel {
        Some(panel) => {
            let chosen = panel.chosen();
            let counts = panel.maps.counts;
            let recorded_heads = panel.maps.recorded_heads.clone();
            panel.on_head().reform(move |by| match &recorded_heads {
                Some(heads) => next_recorded(heads, chosen, by, false),
                None => chosen.step(by, counts),
            })
        }
        None => Callback::noop(),
    };
    use_presenter_clicker(on_click);
}

impl AttentionPanel {
    fn next_layer(&self, by: isize) -> HeadSelection {
        let chosen = self.chosen();
        let layer = chosen.layer.saturating_add_signed(by).min(self.maps.layer_count() - 1);
        match &self.maps.recorded_heads {
            Some(heads) if !self.maps.has(HeadSelection { layer, ..chosen }) => next_recorded(heads, chosen, by, true),
            _ => HeadSelection { layer, ..chosen },
        }
    }

    fn next_head(&self, by: isize) -> HeadSelection {
        let chosen = self.chosen();
        match &self.maps.recorded_heads {
            Some(heads) if !self.maps.has_whole_layers() => next_recorded(heads, chosen, by, false),
            _ => HeadSelection { head: chosen.head.step_within_layer(by, self.maps.head_count()), ..chosen },
        }
    }

    /// Buttons that step through the layers and the heads. On a narrow screen, thumbnails are too small to tap.
    pub fn steppers(&self) -> Html {
        let HeadSelection { layer, head } = self.chosen();
        let button = |sign: &'static str, label: String, target: HeadSelection| {
            let onclick = self.on_head().reform(move |_| target);
            let is_at_end = target == self.chosen();
            html! { <button aria-label={label} aria-disabled={is_at_end.to_string()} {onclick}>{ sign }</button> }
        };
        let head_label = match head {
            HeadChoice::One(head) => t!("stepper-head", head = head),
            HeadChoice::Mean => t!("mean"),
        };
        html! {
            if self.maps.counts != [1, 1] {
                <div class="steppers optional">
                    <div part="control layer" role="group" aria-label={t!("stepper-layers")}>
                        { button("‹", t!("previous-layer"), self.next_layer(-1)) }
                        <output>{ t!("stepper-layer", layer = layer) }</output>
                        { button("›", t!("next-layer"), self.next_layer(1)) }
                    </div>
                    <div part="control head" role="group" aria-label={t!("stepper-heads")}>
                        { button("‹", t!("previous-head"), self.next_head(-1)) }
                        <output>{ head_label }</output>
                        { button("›", t!("next-head"), self.next_head(1)) }
                    </div>
                </div>
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recording_is_stepped_through_the_heads_that_it_holds() {
        let heads = [[2, 1], [2, 7], [9, 0]].map(|[layer, head]| HeadId { layer, head });
        let first = HeadSelection::one(2, 1);
        assert_eq!(next_recorded(&heads, first, 1, false), HeadSelection::one(2, 7));
        assert_eq!(next_recorded(&heads, first, 1, true), HeadSelection::one(9, 0));
        assert_eq!(next_recorded(&heads, first, -1, false), first);
        assert_eq!(next_recorded(&heads, HeadSelection::one(9, 0), -1, false), HeadSelection::one(2, 7));
    }
}
