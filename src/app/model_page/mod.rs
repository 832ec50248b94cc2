//! The model page.

use std::rc::Rc;

use yew::prelude::*;

use crate::base::strings::Message;
use crate::state::{Settings, SettingsPatch};
use crate::ui::hooks::{Status, use_report_status};
use crate::ui::views::worker_status;

/// The names of the page's controls and panels.
pub const CONTROLS: &str = "";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub settings: Rc<Settings>,
    /// What a link or an attribute got wrong.
    pub notices: Vec<Message>,
    pub on_patch: Callback<SettingsPatch>,
    pub on_status: Callback<Status>,
}

#[component]
pub fn ModelPage(Props { notices, on_status, .. }: &Props) -> Html {
    use_report_status(Status::Ready, on_status);
    html! { <div class="banners">{ worker_status::notices(notices) }</div> }
}
