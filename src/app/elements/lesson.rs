//! The state and the view of `<attn-lesson>`.

use std::collections::BTreeSet;
use std::rc::Rc;

use yew::prelude::*;

use super::content::{ElementContent, ElementMessage, FigureHost};
use crate::app::lessons::{Lesson, LessonView};
use crate::app::playlist::PlaylistBuilder;
use crate::base::strings::Message;
use crate::data::reading::AcceptedFiles;
use crate::state::{Link, Page, Settings, SettingsPatch, reset};
use crate::ui::open_files::OpenFilesProvider;

#[derive(Default)]
pub struct LessonElement {
    settings: Rc<Settings>,
    /// The names of the settings that the reader has changed, as opposed to the page's attributes.
    set_by_reader: BTreeSet<String>,
}

impl LessonElement {
    fn lesson_name(&self) -> String {
        self.settings.get("name").unwrap_or_default().trim().to_lowercase()
    }

    /// The patch that undoes the reader's changes when the page sets `attribute`.
    ///
    /// A switch that the reader turned on in one step must not break another, which may have no way to turn it off.
    /// So a new step keeps only what its lesson carries between steps, and a new lesson keeps nothing.
    fn resets_for(&self, attribute: &str) -> SettingsPatch {
        let same_lesson = match attribute {
            "step" => Lesson::find(&self.lesson_name()),
            "name" => None,
            _ => return Vec::new(),
        };
        let is_carried = |setting: &str| {
            same_lesson.is_some_and(|lesson| lesson.carries(setting, self.settings.get(setting).unwrap_or_default()))
        };
        self.set_by_reader.iter().filter(|setting| !is_carried(setting)).map(|setting| reset(setting)).collect()
    }
}

impl ElementContent for LessonElement {
    fn link(&self) -> Link {
        let mut settings = (*self.settings).clone();
        settings.apply(vec![reset("name")]);
        Link::to_page(Page::Lesson(self.lesson_name()), settings.into())
    }

    fn control_names(&self) -> Option<String> {
        Lesson::find(&self.lesson_name()).map(Lesson::control_names)
    }

    fn view(&self, notices: Vec<Message>, FigureHost { on_patch, on_status, file_store, .. }: FigureHost) -> Html {
        let link = Rc::new(self.link());
        html! {
            <OpenFilesProvider accepts={AcceptedFiles::Image} {link} {file_store} on_opened={|_| false}>
                <LessonView
                    key={self.lesson_name()}
                    name={self.lesson_name()}
                    settings={&self.settings}
                    {notices}
                    is_embedded=true
                    {on_patch}
                    {on_status}
                />
                <PlaylistBuilder />
            </OpenFilesProvider>
        }
    }

    fn apply(&mut self, message: ElementMessage) {
        if let ElementMessage::Patch(patch) = message {
            self.set_by_reader.extend(patch.iter().map(|(name, _)| name.clone()));
            Rc::make_mut(&mut self.settings).apply(patch);
        }
    }

    fn set_attribute(&mut self, name: &str, value: Option<&str>) -> Result<(), Message> {
        let mut patch = self.resets_for(name);
        patch.push((name.to_owned(), value.map(str::to_owned)));
        self.set_by_reader.retain(|setting| patch.iter().all(|(patched, _)| patched != setting));
        Rc::make_mut(&mut self.settings).apply(patch);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::lessons::LESSONS;
    use crate::state::change;

    #[test]
    fn a_new_step_undoes_the_readers_changes_but_not_the_pages() {
        let mut element = LessonElement::default();
        element.set_attribute("name", Some(LESSONS[0].name)).unwrap();
        element.apply(ElementMessage::Patch(vec![change("by-reader", 1), change("by-both", 1)]));
        element.set_attribute("by-both", Some("2")).unwrap();
        assert_eq!(element.settings.get("by-reader"), Some("1"));

        element.set_attribute("step", Some("2")).unwrap();
        assert_eq!(element.settings.get("by-reader"), None);
        assert_eq!(element.settings.get("by-both"), Some("2"));
    }

    #[test]
    fn the_readers_backend_outlasts_a_step_but_not_a_lesson() {
        let mut element = LessonElement::default();
        element.set_attribute("name", Some(LESSONS[0].name)).unwrap();
        element.apply(ElementMessage::Patch(vec![change("backend", "cpu")]));
        element.set_attribute("step", Some("2")).unwrap();
        assert_eq!(element.settings.get("backend"), Some("cpu"));
        element.set_attribute("name", Some(LESSONS[1].name)).unwrap();
        assert_eq!(element.settings.get("backend"), None);
    }
}
