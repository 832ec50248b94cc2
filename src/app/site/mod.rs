//! The site: its root component, its address bar, and the pages that no custom element shows.

mod address;
mod benchmark;
mod home;
mod learn;
mod navigation;
mod on_demand;
mod root;
mod walkthrough_playlist;

pub use self::on_demand::include_on_demand_pages;
pub use self::root::{Site, SiteProps};
