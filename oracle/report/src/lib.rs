//! Putting results into words and pictures: for the terminal, a page, a pull request or a CI.
//!
//! [`write_text`] shows an outcome as it is. Everything else is made from results as they are read
//! back, by way of one `Report`.

mod assemble;
mod brief;
mod builds;
mod cards;
mod causes;
mod divergence;
mod explanation;
mod findings;
mod folder;
mod gate;
mod html;
mod hunt_summary;
mod json;
mod junit;
mod markdown;
mod model;
mod render_all;
mod result;
mod rows;
mod saved;
mod symptoms;
mod text;

pub use brief::{write_brief, write_changes};
pub use builds::{Baselines, Given, Results, into_builds};
pub use explanation::write_explanation;
pub use folder::save_all;
pub use html::frame_page;
pub use hunt_summary::write_summary;
pub use json::write_json;
pub use junit::write_junit;
pub use markdown::markdown;
pub use model::Report;
pub use render_all::render_all;
pub use result::WrittenResult;
pub use rows::SOURCE_URL;
pub use saved::SavedDiff;
pub use text::write_text;
