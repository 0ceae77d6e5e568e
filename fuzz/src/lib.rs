//! What the parsers' targets share. Any error is a good answer: they look for panics and hangs.

use std::io::Write;

use asheron_oracle::compare::{self, Options};
use asheron_oracle::read::{Library, Source};
use tempfile::TempPath;

/// A file with this ending, which is deleted when it is dropped.
pub fn file(ending: &str, bytes: &[u8]) -> TempPath {
    let file = tempfile::Builder::new().suffix(ending).tempfile();
    let mut file = file.expect("the temporary folder is writable");
    file.write_all(bytes).expect("the disk has room");
    file.into_temp_path()
}

/// As `oracle diff FILE`.
pub fn diff(ending: &str, bytes: &[u8]) {
    let file = file(ending, bytes);
    let sources = vec![Ok(Source::Disk(file.to_path_buf()))];
    compare::diff(sources, &Library::default(), &Options::default(), || {});
}
