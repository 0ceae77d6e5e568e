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
mod findings;
mod folder;
mod gate;
mod html;
mod json;
mod junit;
mod markdown;
mod model;
mod result;
mod rows;
mod saved;
mod symptoms;
mod text;

use std::path::Path;

pub(crate) use brief::{write_brief, write_changes};
pub(crate) use builds::{Baselines, Given, Results, into_builds};
pub(crate) use folder::save_all;
pub(crate) use gate::Changes;
pub(crate) use html::frame_page;
pub(crate) use json::write_json;
pub(crate) use junit::write_junit;
pub(crate) use markdown::markdown;
pub(crate) use model::Report;
pub(crate) use result::DiffResult;
pub(crate) use rows::SOURCE_URL;
pub(crate) use saved::SavedDiff;
pub use text::write_text;

/// Reads a result, holds it against itself and renders it in every way, for the fuzz target.
pub fn render_all(path: &Path) -> crate::Result<()> {
    let builds = into_builds(vec![Given::read(path)?])?;
    let itself = Baselines::read(&[path.to_owned()]).unwrap_or_default();
    let report = Report::new(&builds, &itself, SOURCE_URL)?;
    markdown(&report);
    html::report_page(&report);
    write_junit(&mut std::io::sink(), &report).map_err(crate::Error::new)
}
