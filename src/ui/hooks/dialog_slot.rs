//! Lets a figure add a section of its own to the Share or the Export dialog, which know nothing of any one figure.

use web_sys::Element;
use yew::prelude::*;

use super::FrameContext;
use crate::state::Link;

#[derive(Clone, Copy, PartialEq)]
pub enum BarDialog {
    Share,
    Export,
}

/// The place for further sections in the dialog that is open. The figure's bar provides an `Option` of it as a context.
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

/// The slot in `dialog`, while that is open. A playlist's dialogs are about the playlist, so its figures get none.
#[hook]
pub fn use_dialog_slot(dialog: BarDialog) -> Option<DialogSlot> {
    let is_in_playlist = use_context::<FrameContext>().is_some_and(|frame| frame.is_in_playlist);
    use_context::<Option<DialogSlot>>().flatten().filter(|slot| slot.dialog == dialog && !is_in_playlist)
}
