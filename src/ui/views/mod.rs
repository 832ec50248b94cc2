//! Components that draw maps, graphs, plots and a selection. They know nothing of models.

mod arcs;
pub mod arithmetic;
mod bipartite;
pub mod cells;
pub mod chips;
pub mod controls;
pub mod figure;
pub mod handles;
pub mod head_grid;
mod heatmap;
mod legend;
mod link_marks;
pub mod map_view;
pub mod network;
pub mod number_box;
pub mod params;
pub mod picture;
pub mod player;
pub mod plot;
mod pointer;
pub mod raster;
mod ring;
mod scrolling;
pub mod text;
pub mod theme;
pub mod tiles;
pub mod worker_status;
