//! Attention over a photo: one head, all the heads of a layer, and how far each head looks.

mod backdrop;
mod boxes;
mod distance;
mod gallery;
mod legend;
mod overlay;
mod placement;
mod single;

pub use self::backdrop::{PatchedPhoto, patch_weights};
pub use self::distance::DistancePlot;
pub use self::gallery::Gallery;
pub use self::overlay::PhotoOverlay;
pub use self::placement::{PhotoPlacement, rectangle};
pub use self::single::Picture;
