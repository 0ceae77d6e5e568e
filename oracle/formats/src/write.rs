//! Writing files, so that a failure or an interruption leaves none half-written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::error::{Error, Result};

/// Makes their folders too. Everything is written under hidden names before any file gets its own.
pub fn write_files(files: &[(PathBuf, impl AsRef<[u8]>)]) -> Result<()> {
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
