//! What is particular to a recorded figure: the view that it opens on, its label, and its offer to run live.

use std::rc::Rc;

use js_sys::Array;
use web_sys::File;
use yew::prelude::*;

use crate::data::analysis::given::GivenMaps;
use crate::data::recording::Recording;
use crate::state::{ExplorerAction, ExplorerState, FILE_PREFIX, Link, Settings, SettingsPatch};
use crate::t;
use crate::ui::export::blob;
use crate::ui::hooks::{PtrEq, focus_after_render, site_url};
use crate::ui::open_files::OpenFiles;

/// A view setting's value: as the page or the reader has set it, or else as it was recorded.
pub fn view_setting<'a>(name: &str, settings: &'a Settings, recording: Option<&'a Recording>) -> Option<&'a str> {
    settings.get(name).or_else(|| recording?.setting(name))
}

/// Makes each reset in `patch` explicit where the recorded value would otherwise come back.
pub fn overrule_recording(patch: &mut SettingsPatch, recording: &Recording) {
    for (name, value) in patch {
        if let Some(recorded) = recording.setting(name) {
            // A blank switch is on, and any other blank setting has its default.
            value.get_or_insert_with(|| if recorded == "true" { "false" } else { "" }.to_owned());
        }
    }
}

/// The explorer that computes the recorded figure, in the view that the reader now has.
fn live_state(recording: &Recording, settings: &Settings) -> ExplorerState {
    let view = ExplorerState::VIEW_SETTINGS
        .map(|name| (name.to_owned(), view_setting(name, settings, Some(recording)).map(str::to_owned)));
    let mut state = ExplorerState::default();
    state.apply(ExplorerAction::Set([&recording.settings[..], &view].concat()));
    state
}

/// If the model read the teacher's own photo, gives the explorer the recording's copy under the same name.
fn hand_over_photo(recording: &Recording, open_files: &OpenFiles) -> Option<()> {
    let name = recording.setting("image")?;
    let photo = blob([&recording.photo.as_ref()?[..]], "image/jpeg");
    let file = File::new_with_blob_sequence(&Array::of1(&photo), name.strip_prefix(FILE_PREFIX)?).ok()?;
    open_files.store.insert(name, &file);
    Some(())
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub maps: PtrEq<GivenMaps>,
    pub settings: Rc<Settings>,
    /// Runs the model in the figure's place. Without it, the offer is a link to the site's explorer.
    pub on_run_live: Option<Callback<ExplorerState>>,
}

/// Says that the figure is a recording, if it is one, and offers to run its model.
#[component]
pub fn RecordingLabel(Props { maps, settings, on_run_live }: &Props) -> Html {
    let open_files = use_context::<OpenFiles>();
    let Some(recording) = &maps.recording else { return Html::default() };
    let is_site = open_files.as_ref().is_some_and(|open_files| open_files.is_site);
    let state = live_state(recording, settings);
    let fragment = Link::to_explorer(state.clone()).fragment();
    let href = if is_site { Some(fragment) } else { site_url().map(|site| format!("{site}index.html{fragment}")) };
    let onclick = {
        let maps = maps.clone();
        on_run_live.clone().unwrap_or_default().reform(move |event: MouseEvent| {
            focus_after_render(&event, "[part~=text], .photo-input button");
            maps.recording.as_ref().zip(open_files.as_ref()).and_then(|(recording, to)| hand_over_photo(recording, to));
            state.clone()
        })
    };
    html! {
        <div class="provenance" part="recording" data-state="recorded">
            <p>
                { t!("recording-label", model = recording.setting("model").unwrap_or_default()) }
                if let Some(heads) = recording.setting("ablate") {
                    { " " }{ t!("recording-ablated", heads = heads.replace('_', ", ")) }
                }
                if let Some(swaps) = recording.setting("swaps") {
                    { " " }{ t!("recording-swapped", swaps = swaps) }
                }
            </p>
            if on_run_live.is_some() {
                <button {onclick}>{ t!("recording-run") }</button>
            } else if let Some(href) = href {
                <a class="button" {href} target={(!is_site).then_some("_blank")} {onclick}>{ t!("recording-run") }</a>
            }
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::{View, change, reset};

    fn recording() -> Recording {
        let settings = vec![change("model", "a/b"), change("query", 3), change("smooth", true), change("view", "arcs")];
        Recording { settings, heads: Vec::new(), photo: None, detections: Vec::new() }
    }

    #[test]
    fn a_setting_that_the_reader_clears_does_not_fall_back_to_the_recording() {
        let mut patch = vec![reset("query"), reset("smooth"), reset("key"), change("layer", 2)];
        overrule_recording(&mut patch, &recording());
        let mut settings = Settings::default();
        settings.apply(patch);
        let state = live_state(&recording(), &settings);
        assert_eq!((state.pinned.query, state.overlay.smooth), (None, false));
        assert_eq!((&*state.model, state.layer, state.view), ("a/b", 2, Some(View::Arcs)));
    }
}
