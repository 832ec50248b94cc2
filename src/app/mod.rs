//! What a reader opens: the pages of the site, and the custom elements that show them elsewhere.

mod analysis_page;
mod chat_page;
pub mod elements;
pub mod explorer;
mod figures;
pub mod graph_page;
pub mod heatmap;
pub mod lessons;
mod model_page;
mod page_props;
mod playlist;
pub mod site;
mod train_page;
mod worksheet;

pub use self::site::include_on_demand_pages;
