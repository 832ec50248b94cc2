//! Lets a figure add a section of its own to the Share or the Export dialog, which know nothing of any one figure.

use web_sys::Element;
use yew::prelude::*;

use crate::state::Link;

#[derive(Clone, Copy, PartialEq)]
pub enum BarDialog {
    Share,
    Export,
}

/// The place for further sections in the dialog that is open.
#[derive(Clone, PartialEq)]
pub struct DialogSlot {
    pub dialog: BarDialog,
    pub element: Element,
    /// The link to the figure. In the Share dialog, it has the controls that the reader has ticked.
    pub link: Link,
}

impl DialogSlot {
    /// Shows `section` in the dialog, wherever the calling component itself is.
    pub fn fill(&self, section: Html) -> Html {
        create_portal(section, self.element.clone())
    }
}
