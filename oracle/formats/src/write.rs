//! Writing files, so that a failure or an interruption leaves none half-written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use tempfile::TempPath;

use crate::error::{Error, Result};
use crate::source::Source;

/// Waits for the files that are being written, and holds up any others while it is kept.
pub fn pause_writing() -> MutexGuard<'static, ()> {
    static WRITING: Mutex<()> = Mutex::new(());
    WRITING.lock().unwrap()
}

/// Fails if something is at `path`, unless its bytes show that the oracle wrote it.
pub fn require_ours(path: &Path, is_ours: impl FnOnce(&[u8]) -> bool) -> Result<()> {
    let is_free = path.symlink_metadata().is_err();
    if is_free || (path.is_file() && fs::read(path).is_ok_and(|bytes| is_ours(&bytes))) {
        return Ok(());
    }
    let cause = "is there already and is not what this command writes, so nothing was written: move it, or write elsewhere";
    Err(Error::new(cause).in_file(path.display()))
}

/// Fails if `path` is, by whatever name, one of these files or in one of these folders.
pub fn require_no_input<'a>(path: &Path, inputs: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
    let Ok(output) = path.canonicalize() else {
        return Ok(());
    };
    let is_output = |file| matches!(file, Ok(Source::Disk(it)) if it.canonicalize().is_ok_and(|it| it == output));
    if inputs.flat_map(|input| Source::walk(input)).any(is_output) {
        let cause = "is an input of this command, so nothing was written";
        return Err(Error::new(cause).in_file(path.display()));
    }
    Ok(())
}

/// Makes their folders too. Everything is written under hidden names before any file gets its own.
pub fn write_files(files: &[(PathBuf, impl AsRef<[u8]>)]) -> Result<()> {
    let _only_writer = pause_writing();
    let mut hidden = Vec::new();
    for (path, bytes) in files {
        hidden.push(write_beside(path, bytes.as_ref()).map_err(unwritable(path))?);
    }
    for (file, (path, _)) in hidden.into_iter().zip(files) {
        (file.persist(path)).map_err(|refusal| unwritable(path)(refusal.error))?;
    }
    Ok(())
}

fn write_beside(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    if path.is_dir() {
        return Err(io::Error::other("it is a folder"));
    }
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // Made as any other file is, since a temporary one would be private to its owner.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    Ok(file.into_temp_path())
}

pub fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::new(format_args!("cannot be written: {error}")).in_file(path.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_get_the_usual_permissions_and_one_failure_stops_all() {
        let folder = tempfile::tempdir().unwrap();
        let [ours, usual] = ["new/ours", "usual"].map(|name| folder.path().join(name));
        write_files(&[(ours.clone(), "first")]).unwrap();
        fs::write(&usual, "").unwrap();
        let permissions = |path| fs::metadata(path).unwrap().permissions();
        assert_eq!(permissions(&ours), permissions(&usual));

        write_files(&[(ours.clone(), "second"), (usual.join("inside"), "")]).unwrap_err();
        assert_eq!(fs::read_to_string(&ours).unwrap(), "first");
        assert_eq!(fs::read_dir(ours.parent().unwrap()).unwrap().count(), 1);
    }
}
