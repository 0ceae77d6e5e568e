//! A porter's project: `oracle.toml`, and what is kept beside it.

mod accepted;
mod file;
mod flags;
mod keys;
mod last_run;
mod settings;

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use asheron_formats::{Error, Result, Source};

pub(super) use accepted::AcceptedFile;
pub(super) use flags::parse;
pub(super) use keys::{schema, with_flags};
pub(super) use last_run::{Memory, label};

const FILE_NAME: &str = "oracle.toml";

/// The default is none at all.
#[derive(Default)]
pub(super) struct Project {
    /// Its `oracle.toml`, by a path from the current folder.
    file: Option<PathBuf>,
    /// The folder of that, or else of the accepted differences.
    folder: Option<PathBuf>,
    /// The keys that this command took from the file.
    keys: BTreeSet<String>,
    /// The words with which the user chose the folder and the file, or did without one.
    choice: Vec<String>,
}

impl Project {
    fn at(file: PathBuf) -> Self {
        Project {
            folder: file.parent().map(Path::to_owned),
            file: Some(file),
            ..Project::default()
        }
    }

    /// The nearest, from the current folder upward.
    fn find() -> Result<Self> {
        let levels = env::current_dir().map_or(1, |it| it.ancestors().count());
        let mut accepted: Option<PathBuf> = None;
        for folder in (0..levels).map(|up| PathBuf::from_iter(vec![".."; up])) {
            if let Some(file) = file_in(&folder, FILE_NAME) {
                require_a_trusted_owner(&file)?;
                if let Some(stray) = accepted {
                    let cause = format!("belongs beside {}: move it there", file.display());
                    return Err(Error::new(cause).in_file(stray.display()));
                }
                return Ok(Project::at(file));
            }
            if let Some(file) = file_in(&folder, &format!("{FILE_NAME}.txt")) {
                let cause =
                    format!("an editor has added .txt to its name: rename it to {FILE_NAME}");
                return Err(Error::new(cause).in_file(file.display()));
            }
            accepted = accepted.or(file_in(&folder, accepted::FILE_NAME));
        }
        accepted
            .as_deref()
            .map_or(Ok(()), require_a_trusted_owner)?;
        Ok(Project {
            folder: accepted.and_then(|it| it.parent().map(Path::to_owned)),
            ..Project::default()
        })
    }

    /// Whether this flag, such as `--live`, is the file's.
    pub fn gave(&self, flag: &str) -> bool {
        self.keys.contains(flag.trim_start_matches('-'))
    }

    /// Whether another command would act otherwise outside it.
    pub fn is_in_use(&self) -> bool {
        self.folder.is_some()
    }

    /// What another command needs to read the same file.
    pub fn choice(&self) -> &[String] {
        &self.choice
    }

    /// The whole path of the folder that the build runs in, if its command is the file's.
    pub fn folder_of_the_build(&self) -> Result<Option<PathBuf>> {
        let folder = self
            .folder
            .as_ref()
            .filter(|_| self.gave("live") || self.gave("build"));
        let whole = |it: &PathBuf| std::path::absolute(Path::new(".").join(it)).map_err(Error::new);
        folder.map(whole).transpose()
    }
}

fn file_in(folder: &Path, name: &str) -> Option<PathBuf> {
    match Source::Disk(folder.join(name)).existing()? {
        Source::Disk(path) => Some(path),
        _ => None,
    }
}

/// The file names a command to run, so one that a stranger left in a folder such as /tmp is not taken.
fn require_a_trusted_owner(file: &Path) -> Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        const ANYONE_MAY_WRITE: u32 = 0o002;
        let folder = Path::new(".").join(file).with_file_name(".").metadata();
        let is_open = folder.is_ok_and(|it| it.mode() & ANYONE_MAY_WRITE != 0);
        let trusted = [0, rustix::process::geteuid().as_raw()];
        if is_open
            && file
                .symlink_metadata()
                .is_ok_and(|it| !trusted.contains(&it.uid()))
        {
            let cause = "is another user's, in a folder that anyone may write to: name it with --config if you trust it, or give --no-config";
            return Err(Error::new(cause).in_file(file.display()));
        }
    }
    #[cfg(not(unix))]
    let _ = file;
    Ok(())
}
