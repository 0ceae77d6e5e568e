//! Putting results into words and pictures: for the terminal, a page, a pull request or a CI.

use std::path::Path;

use asheron_formats::{Error, Result};

use crate::builds::{Baselines, Given, into_builds};
use crate::html;
use crate::junit::write_junit;
use crate::markdown::markdown;
use crate::model::Report;
use crate::rows::SOURCE_URL;

/// Reads a result, holds it against itself and renders it in every way, for the fuzz target.
pub fn render_all(path: &Path) -> Result<()> {
    let builds = into_builds(vec![Given::read(path)?])?;
    let itself = Baselines::read(&[path.to_owned()]).unwrap_or_default();
    let report = Report::new(&builds, &itself, SOURCE_URL)?;
    markdown(&report);
    html::report_page(&report);
    write_junit(&mut std::io::sink(), &report).map_err(Error::new)
}
