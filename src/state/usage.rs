//! Which settings a figure uses, in the explorer and on the analysis page.
//!
//! The state keeps a reader's sentence while they look at a photo, so that it is there when they come back. A link must
//! not hold it, since they cannot see what they would be sharing.

use super::choices::View;
use super::explorer::{ExplorerState, SecondRun};
use super::settings::Settings;

/// The facts about a figure that are known only once its models have been opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SettingsUsage {
    /// Whether run A's model takes images.
    pub reads_images: bool,
    /// Run A's model reads an image beside its text.
    pub has_vision_encoder: bool,
    /// The text is sent as a message.
    pub is_chat: bool,
    /// Whether run B's model takes images, once that is known.
    pub second_reads_images: Option<bool>,
    pub second_has_vision_encoder: bool,
    /// The pair's second text is on screen.
    pub has_pair: bool,
    /// The box for a decoder's target is on screen.
    pub has_target: bool,
    /// The model can generate, so its probability bars follow the sampling settings.
    pub can_generate: bool,
    pub is_generating: bool,
    pub is_sweeping: bool,
}

/// Whether `name` holds prompts, or a part of them, for which the analysis page has no box on screen.
pub(super) fn is_hidden_prompt(settings: &Settings, name: &str) -> bool {
    let is = |name, value| settings.get(name).is_some_and(|given| given.trim().eq_ignore_ascii_case(value));
    let is_template = is("set", "template");
    let is_list = is("set", "list");
    let is_in_other_set = match name {
        "text" | "answer" | "rival" | "corrupted" => is_template || is_list,
        "template" | "template-answer" | "template-rival" | "template-corrupted" | "words" => !is_template,
        "prompts" => !is_list,
        _ => false,
    };
    is_in_other_set
        || (name.ends_with("corrupted") && !is("method", "patching"))
        || (name.ends_with("rival") && (is("method", "scores") || is("method", "text")))
}

impl ExplorerState {
    /// The names of the settings that a link would hold, though this figure does not use them.
    pub fn unused_by(&self, usage: SettingsUsage) -> Vec<&'static str> {
        // The ablation sweep is shown instead of a comparison.
        let is_comparing = self.second_run != SecondRun::default() && !usage.is_sweeping;
        // Run B has a text box until its model turns out to read images.
        let second_has_text = is_comparing && usage.second_reads_images != Some(true);
        let second_has_image =
            is_comparing && (usage.second_reads_images == Some(true) || usage.second_has_vision_encoder);
        let has_text = !usage.reads_images || second_has_text;
        let has_image = usage.reads_images || usage.has_vision_encoder || second_has_image;
        // A page's author may set a target or generation that only run B's model uses.
        let has_second_model = second_has_text && self.second_run.model.is_some();
        let generates = usage.is_generating || (has_second_model && self.max_new_tokens.is_some());
        let is_used = |name: &str| match name {
            "text" => !usage.reads_images || (second_has_text && self.second_run.text.is_none()),
            "image" => {
                usage.reads_images || usage.has_vision_encoder || (second_has_image && self.second_run.image.is_none())
            }
            "chat" | "messages" => usage.is_chat,
            "text-pair" => usage.has_pair,
            "target" => usage.has_target || has_second_model,
            "merge-words" | "hide-special" | "hide" => has_text,
            "image-size" | "smooth" | "opacity" | "clip" | "keep" | "threshold" => has_image,
            "generate" | "seed" => generates,
            "temperature" | "top-k" | "top-p" => generates || usage.can_generate,
            "span" | "pool" | "sink" => self.view == Some(View::Text),
            "prediction" => usage.is_sweeping,
            "versus-text" => second_has_text,
            "versus-image" => second_has_image || (is_comparing && usage.second_reads_images.is_none()),
            "versus-model" | "versus-revision" | "versus-layer" | "versus-head" => is_comparing,
            _ => true,
        };
        self.all_parameters().into_iter().map(|(name, _)| name).filter(|name| !is_used(name)).collect()
    }
}
