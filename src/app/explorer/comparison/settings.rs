//! The `versus-*` settings, which describe run B by how it differs from run A.

use crate::data::analysis::focus::Selection;
use crate::data::analysis::grouping::HeadChoice;
use crate::data::sampling::Sampling;
use crate::state::{ExplorerState, SecondRun, SettingsPatch, View, change, reset};

const VERSUS_SETTINGS: [&str; 6] =
    ["versus-model", "versus-revision", "versus-text", "versus-image", "versus-layer", "versus-head"];

/// Which of run A's optional controls are on screen.
#[derive(Clone, Copy, PartialEq)]
pub struct VisibleControls {
    pub generation: bool,
    /// The box for the second text of a pair.
    pub pair: bool,
}

/// The changes that end a comparison, or that start one with run A's own input.
pub fn toggle_comparison(state: &ExplorerState, reads_images: bool) -> SettingsPatch {
    if state.second_run != SecondRun::default() {
        return VERSUS_SETTINGS.map(reset).into();
    }
    if reads_images {
        return vec![change("versus-image", state.image_or_sample()), reset("view")];
    }
    let mut patch = vec![change("versus-text", &state.text)];
    // Neither a sweep nor the text view shows two runs.
    if matches!(state.view, Some(View::Sweep | View::Text)) {
        patch.push(reset("view"));
    }
    patch
}

/// What tells one set of weights from another: a model, and its revision.
pub fn weights_id(state: &ExplorerState) -> String {
    format!("{}@{}", state.model, state.revision.as_deref().unwrap_or("main"))
}

/// Run B's state. `agreed_model` is the `weights_id`, other than run A's, whose download the reader has agreed to.
///
/// Run B has no ablation and no swap, so a comparison also shows what those have changed. Nor does it take a second
/// text or sampling settings whose controls the reader cannot see.
pub fn second_state(first: &ExplorerState, controls: VisibleControls, agreed_model: Option<&String>) -> ExplorerState {
    let SecondRun { model, revision, text, image, layer, head } = first.second_run.clone();
    let model = model.unwrap_or(first.model.clone());
    let shares_model = model == first.model;
    let second = ExplorerState {
        revision: revision.or(first.revision.clone().filter(|_| shares_model)),
        text_pair: if controls.pair { first.text_pair.clone() } else { None },
        is_input_inherited: first.is_input_inherited || !shares_model,
        sampling: if controls.generation || first.max_new_tokens.is_some() {
            first.sampling
        } else {
            Sampling::default()
        },
        text: text.unwrap_or(first.text.clone()),
        image: image.or(first.image.clone()),
        layer: layer.unwrap_or(first.layer),
        head: head.map_or(first.head, HeadChoice::One),
        ablated_heads: Vec::new(),
        swaps: Vec::new(),
        // Run A's pin reaches run B through their paired tokens.
        pinned: Selection::default(),
        model,
        ..first.clone()
    };
    let weights = weights_id(&second);
    let autoload = if weights == weights_id(first) { first.autoload } else { agreed_model == Some(&weights) };
    ExplorerState { autoload, ..second }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::head_id::HeadId;

    const NO_CONTROLS: VisibleControls = VisibleControls { generation: false, pair: false };

    fn first_state(second_run: SecondRun) -> ExplorerState {
        ExplorerState {
            revision: Some("v2".to_owned()),
            autoload: true,
            text_pair: Some("second".to_owned()),
            layer: 3,
            ablated_heads: vec![HeadId { layer: 0, head: 1 }],
            second_run,
            ..ExplorerState::default()
        }
    }

    #[test]
    fn run_b_is_run_a_with_its_own_settings_and_no_ablation() {
        let first = first_state(SecondRun { text: Some("other".to_owned()), head: Some(2), ..SecondRun::default() });
        let second = second_state(&first, NO_CONTROLS, None);
        assert_eq!(second.text, "other");
        assert_eq!(second.head, HeadChoice::One(2));
        assert_eq!(second.layer, 3);
        assert_eq!(second.revision.as_deref(), Some("v2"));
        assert!(second.autoload);
        assert!(second.ablated_heads.is_empty());
    }

    #[test]
    fn another_model_takes_neither_the_revision_nor_the_agreement_to_download() {
        let model = "openai-community/gpt2".to_owned();
        let first = first_state(SecondRun { model: Some(model.clone()), ..SecondRun::default() });
        let second = second_state(&first, NO_CONTROLS, None);
        assert_eq!(second.revision, None);
        assert!(!second.autoload);
        assert!(second_state(&first, NO_CONTROLS, Some(&weights_id(&second))).autoload);
    }

    #[test]
    fn another_revision_of_the_same_model_is_a_download_of_its_own() {
        let first = first_state(SecondRun { revision: Some("step1000".to_owned()), ..SecondRun::default() });
        let second = second_state(&first, NO_CONTROLS, None);
        assert_eq!((second.revision.as_deref(), second.autoload), (Some("step1000"), false));
    }

    #[test]
    fn run_b_takes_a_second_text_only_while_its_box_is_shown() {
        let first = first_state(SecondRun::default());
        assert_eq!(second_state(&first, NO_CONTROLS, None).text_pair, None);
        let with_pair = VisibleControls { pair: true, ..NO_CONTROLS };
        assert_eq!(second_state(&first, with_pair, None).text_pair.as_deref(), Some("second"));
    }

    #[test]
    fn starting_a_comparison_of_texts_leaves_any_view_but_the_sweep() {
        let state = |view| ExplorerState { text: "hello".to_owned(), view: Some(view), ..ExplorerState::default() };
        assert_eq!(toggle_comparison(&state(View::Arcs), false), [change("versus-text", "hello")]);
        assert_eq!(toggle_comparison(&state(View::Sweep), false), [change("versus-text", "hello"), reset("view")]);
    }
}
