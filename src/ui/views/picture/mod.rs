//! Attention over a photo: one head, all the heads of a layer, and how far each head looks.

mod answer;
mod boxes;
mod distance;
mod gallery;
mod legend;
mod overlay;
mod patched_photo;
mod placement;
mod single;

pub use self::answer::{LitPhoto, shares_by_layer, shares_plot};
pub use self::distance::DistancePlot;
pub use self::gallery::Gallery;
pub use self::overlay::PhotoOverlay;
pub use self::patched_photo::{PatchedPhoto, patch_weights};
pub use self::placement::{PhotoPlacement, rectangle};
pub use self::single::Picture;
