//! A report's files.

use std::path::Path;

use asheron_formats::{Result, write_files};

use crate::html::report_page;
use crate::json::shallow_json;
use crate::markdown::markdown;
use crate::model::Report;

impl Report {
    pub fn json(&self) -> String {
        shallow_json(self, 4)
    }

    /// Writes all three files, or none.
    pub fn save(&self, folder: &Path) -> Result<()> {
        write_files(&[
            (folder.join("report.json"), self.json()),
            (folder.join("report.md"), markdown(self)),
            (folder.join("index.html"), report_page(self)),
        ])
    }
}
