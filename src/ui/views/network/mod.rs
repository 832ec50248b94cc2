//! A graph as nodes and links. Arrows show the messages that arrive at one node.

mod arrows;
mod background;
pub mod editor;
mod geometry;
mod input;
mod labels;
pub mod legend;
mod marks;
mod placement;
mod props;
mod scene;
mod symbols;
mod view;

pub use self::geometry::Transform;
pub use self::marks::css_colour;
pub use self::props::{NetworkGesture, NodeFill, NodeStyle, Sender};
pub use self::view::Network;
