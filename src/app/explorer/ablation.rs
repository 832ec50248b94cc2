//! The controls that ablate heads, which sets their output to zero.

use yew::prelude::*;

use super::run_view::RunView;
use crate::data::analysis::grouping::{HeadChoice, HeadSelection};
use crate::data::head_id::HeadId;
use crate::data::model_info::{AttentionKind, Task};
use crate::state::{
    ENVIRONMENT_SETTINGS, ExplorerAction, ExplorerState, Link, Page, Settings, View, change, head_names, reset,
};
use crate::t;
use crate::ui::attention_panel::AttentionPanel;
use crate::ui::attention_panel::toolbar::setting_callback;
use crate::ui::hooks::focus_after_render;
use crate::ui::views::controls::{advanced, checkbox};

/// The heads that the checkbox acts on. The mean of a layer stands for all its heads.
fn chosen_heads(layer: usize, choice: HeadChoice, head_count: usize) -> Vec<HeadId> {
    let is_chosen = |head: &usize| choice.index().is_none_or(|chosen| chosen == *head);
    (0..head_count).filter(is_chosen).map(|head| HeadId { layer, head }).collect()
}

/// The value of the `ablate` setting once the `chosen` heads have been ablated or restored.
fn ablation_setting(ablated: &[HeadId], chosen: &[HeadId], ablates_chosen: bool) -> String {
    let mut heads: Vec<_> = ablated.iter().filter(|head| !chosen.contains(head)).copied().collect();
    if ablates_chosen {
        heads.extend_from_slice(chosen);
    }
    head_names(&heads, "_")
}

/// A link to the analysis page, on the same model and text.
fn analysis_link(state: &ExplorerState) -> Html {
    let is_carried = |name: &str| matches!(name, "model" | "revision" | "text") || ENVIRONMENT_SETTINGS.contains(&name);
    let mut settings = Settings::default();
    let carried = state.parameters().into_iter().filter(|(name, _)| is_carried(name));
    settings.apply(carried.map(|(name, value)| change(name, value)).collect());
    let href = Link::to_page(Page::Analysis, settings.into()).fragment();
    html! { <a class="button" {href}>{ t!("nav-analyse") }</a> }
}

/// A checkbox that ablates the chosen head, a button that starts a sweep, and one that restores all heads. The site
/// also links to its analysis page.
pub fn ablation_controls(panel: &AttentionPanel, run: &RunView, is_site: bool) -> Html {
    let HeadSelection { layer, head } = panel.chosen();
    let chosen = chosen_heads(layer, head, run.info.heads);
    let ablated = panel.state.ablated_heads.clone();
    let is_ablated = chosen.iter().all(|head| ablated.contains(head));
    let ablated_count = ablated.len();
    let ablated_names = head_names(&ablated, ", ");
    let label = if head == HeadChoice::Mean { t!("ablate-layer") } else { t!("ablate-head") };
    // A detector has no one prediction for a sweep to follow.
    let can_sweep = run.info.task.is_some_and(|task| task != Task::ObjectDetection);

    let dispatch = &panel.dispatch;
    let on_toggle =
        setting_callback(dispatch, "ablate").reform(move |ablates| ablation_setting(&ablated, &chosen, ablates));
    let on_sweep = dispatch.reform(|event: MouseEvent| {
        // On a narrow screen, the sweep is drawn far above this button.
        focus_after_render(&event, ".sweep");
        ExplorerAction::Set(vec![change("view", "sweep"), reset("kind")])
    });
    let on_restore = dispatch.reform(|_| ExplorerAction::Set(vec![reset("ablate")]));
    let switch = checkbox(label, String::new(), is_ablated, on_toggle);
    let sweep = html! { <button onclick={on_sweep}>{ t!("sweep") }</button> };
    let can_analyse =
        is_site && can_sweep && !run.info.takes_image() && run.info.decoder.is_none() && !panel.state.chat;
    let is_in_use = ablated_count > 0 || panel.state.view == Some(View::Sweep);
    html! {
        <div class="controls switches-off" part="panel ablate">
            if panel.maps.kind == AttentionKind::SelfAttention {
                { advanced(is_in_use, t!("ablate-hint"), switch) }
            }
            if can_sweep {
                { advanced(is_in_use, t!("sweep-hint"), sweep) }
            }
            if can_analyse {
                { advanced(is_in_use, t!("analyse-hint"), analysis_link(&panel.state)) }
            }
            if ablated_count > 0 {
                <button title={ablated_names} onclick={on_restore}>
                    { t!("ablate-restore", count = ablated_count) }
                </button>
            }
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn head(layer: usize, head: usize) -> HeadId {
        HeadId { layer, head }
    }

    #[test]
    fn the_mean_stands_for_every_head_of_its_layer() {
        assert_eq!(chosen_heads(4, HeadChoice::Mean, 3), [head(4, 0), head(4, 1), head(4, 2)]);
        assert_eq!(chosen_heads(4, HeadChoice::One(1), 3), [head(4, 1)]);
    }

    #[test]
    fn toggling_leaves_other_heads_alone_and_names_no_head_twice() {
        let ablated = [head(1, 0), head(0, 3)];
        let chosen = [head(1, 0), head(1, 1)];
        assert_eq!(ablation_setting(&ablated, &chosen, true), "0.3_1.0_1.1");
        assert_eq!(ablation_setting(&ablated, &chosen, false), "0.3");
    }
}
