//! The folders that tests read and write.

use std::fs;
use std::path::{Path, PathBuf};

use asheron_formats::Case;
use tempfile::TempDir;

pub fn workspace() -> &'static Path {
    let mut above = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    above.nth(3).unwrap()
}

/// Data that may not be copied into the project, and lies beside it.
///
/// # Panics
/// If it is not there.
#[track_caller]
pub fn shared(path: &str) -> PathBuf {
    let path = workspace().join("../shared").join(path);
    assert!(path.exists(), "this test needs {}", path.display());
    path
}

/// An empty folder to work in, with a space in its path. It is deleted when it is dropped.
pub struct Folder(TempDir);

impl Folder {
    #[expect(clippy::new_without_default, reason = "it makes a folder on disk")]
    pub fn new() -> Self {
        Folder(TempDir::with_prefix("oracle test ").unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    /// Writes a scenario with its world inside it, where a trace of it that lies here finds it.
    pub fn write_case(&self, case: &Case) -> &Self {
        self.write(
            &case.file_name(),
            serde_json::to_vec(&case.self_contained()).unwrap(),
        )
    }
}
