//! What a figure can learn of the bar and the frame around it.

use yew::prelude::*;

use super::{BarDialog, DialogSlot};
use crate::state::Controls;

/// A Yew context: how the figure is being shown.
#[derive(Clone, Default, PartialEq)]
pub struct FrameContext {
    /// The element around the figure and its bar.
    pub shell: NodeRef,
    pub controls: Controls,
    pub is_presenting: bool,
    /// In a playlist, the clicker and the arrow keys change the slide, and not the figure's own step or head.
    pub is_in_playlist: bool,
    /// The place for the figure's own sections in the dialog that is open.
    pub slot: Option<DialogSlot>,
}

/// The slot in `dialog`, while that is open.
#[hook]
pub fn use_dialog_slot(dialog: BarDialog) -> Option<DialogSlot> {
    use_context::<FrameContext>()?.slot.filter(|slot| slot.dialog == dialog)
}
