//! A report's files.

use std::path::Path;

use asheron_formats::{Result, require_ours, write_files};
use serde_json::Value;

use crate::html::{is_a_page, report_page};
use crate::json::shallow_json;
use crate::markdown::{TITLE, markdown};
use crate::model::Report;

impl Report {
    pub fn json(&self) -> String {
        shallow_json(self, 4)
    }

    /// Fails if saving a report there would replace anything but an earlier one. No input is one.
    pub fn require_room(folder: &Path) -> Result<()> {
        let is_report = |it: Value| it["format"] == "report/1";
        let is_json = |bytes: &[u8]| serde_json::from_slice(bytes).is_ok_and(is_report);
        require_ours(&folder.join("report.json"), is_json)?;
        require_ours(&folder.join("report.md"), |it| {
            it.starts_with(TITLE.as_bytes())
        })?;
        require_ours(&folder.join("index.html"), is_a_page)
    }

    /// Writes all three files, or none.
    pub fn save(&self, folder: &Path) -> Result<()> {
        Report::require_room(folder)?;
        write_files(&[
            (folder.join("report.json"), self.json()),
            (folder.join("report.md"), markdown(self)),
            (folder.join("index.html"), report_page(self)),
        ])
    }
}
