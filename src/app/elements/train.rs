//! The state and the view of `<attn-train>`.

use std::rc::Rc;

use yew::prelude::*;

use super::content::{ElementContent, ElementMessage, FigureHost};
use crate::app::playlist::PlaylistBuilder;
use crate::app::train_page::{CONTROLS, StepEvaluation, TrainPage};
use crate::base::strings::Message;
use crate::state::{Link, Page, Settings};
use crate::ui::hooks::js_object;

#[derive(Default)]
pub struct TrainElement {
    settings: Rc<Settings>,
}

impl ElementContent for TrainElement {
    fn link(&self) -> Link {
        Link::to_page(Page::Train, self.settings.clone())
    }

    fn control_names(&self) -> Option<String> {
        Some(CONTROLS.to_owned())
    }

    fn view(&self, notices: Vec<Message>, FigureHost { on_patch, on_status, on_result, .. }: FigureHost) -> Html {
        let on_result = on_result.reform(|StepEvaluation { step, evaluation }| {
            js_object([
                ("step", step.into()),
                ("loss", evaluation.loss.into()),
                ("accuracy", evaluation.accuracy.into()),
            ])
        });
        html! {
            <>
                <TrainPage settings={&self.settings} {notices} {on_patch} {on_status} {on_result} />
                <PlaylistBuilder />
            </>
        }
    }

    fn apply(&mut self, message: ElementMessage) {
        if let ElementMessage::Patch(patch) = message {
            Rc::make_mut(&mut self.settings).apply(patch);
        }
    }
}
