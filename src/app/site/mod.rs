//! The site and its pages.

mod address;
pub mod frame;
mod home;
mod learn;
mod speed;
