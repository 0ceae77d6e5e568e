//! Writing a report's files: all of them or none.

use std::io::Write;
use std::path::Path;
use std::{fs, io};

use asheron_engine::coverage;
use asheron_formats::{Error, Result};

use crate::html::report_page;
use crate::json::write_json;
use crate::markdown::markdown;
use crate::model::Report;

impl Report {
    /// Gives each row its evidence, which takes playing the bundled corpus.
    pub fn add_evidence(&mut self) -> Result<()> {
        for (row, evidence) in self.functions.iter_mut().zip(coverage::strongest()?) {
            row.evidence = evidence;
        }
        Ok(())
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write_json(out, self, 4)
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        let mut json = Vec::new();
        self.write_json(&mut json).map_err(Error::new)?;
        let (page, markdown) = (report_page(self), markdown(self));
        let files = [
            ("report.json", &json[..]),
            ("report.md", markdown.as_bytes()),
            ("index.html", page.as_bytes()),
        ];
        save_all(folder, &files.map(|(name, bytes)| (Path::new(name), bytes)))
    }
}

/// Everything is written under hidden names before any file gets its own.
pub fn save_all(folder: &Path, files: &[(&Path, &[u8])]) -> Result<()> {
    let unwritable = |path: &Path, error: io::Error| {
        Error::new(format_args!("cannot be written: {error}")).in_file(path.display())
    };
    fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
    let mut written = Vec::new();
    for (name, bytes) in files {
        let path = folder.join(name);
        if path.is_dir() {
            return Err(Error::new("cannot be written: it is a folder").in_file(path.display()));
        }
        // Made as any other file is, since a temporary one would be private to its owner.
        let file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path));
        let file = file.and_then(|mut file| file.write_all(bytes).map(|()| file));
        written.push((file.map_err(|error| unwritable(&path, error))?, path));
    }
    for (file, path) in written {
        let kept = file.persist(&path);
        kept.map_err(|refusal| unwritable(&path, refusal.error))?;
    }
    Ok(())
}
