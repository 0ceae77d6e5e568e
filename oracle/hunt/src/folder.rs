//! A hunt's folder: its findings, the plans worth keeping, and `hunt.json`.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use asheron_engine::compare::Playback;
use asheron_formats::{Error, Library, Result, Source, unwritable, write_files};
use asheron_results::AnyResult;
use asheron_results::hunt::{HUNT_FILE, HuntResult};

const PLANS: &str = "plans";

pub struct Folder {
    pub(crate) path: PathBuf,
    /// Two hunts in one folder would overwrite each other's findings.
    _lock: fs::File,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        // Windows cannot lock a file that is open only for appending.
        let mut options = fs::File::options();
        options.create(true).read(true).append(true);
        let lock = fs::create_dir_all(path.join(PLANS))
            .and_then(|()| options.open(path.join(".lock")))
            .map_err(unwritable(path))?;
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            let cause = "another hunt is running in this folder";
            return Err(Error::new(cause).in_file(path.display()));
        }
        Ok(Folder {
            path: path.to_owned(),
            _lock: lock,
        })
    }

    pub fn plans(&self) -> PathBuf {
        self.path.join(PLANS)
    }

    /// The last run's result, with its paths as they are from here.
    pub fn earlier_result(&self) -> Result<Option<HuntResult>> {
        let Some(source) = Source::Disk(self.path.join(HUNT_FILE)).existing() else {
            return Ok(None);
        };
        let AnyResult::Hunt(mut hunt) = AnyResult::read(&source)? else {
            return Err(Error::new("is a result of `diff`, and no hunt's").in_file(&source));
        };
        for finding in &mut hunt.findings {
            let paths = [&mut finding.scenario, &mut finding.expected];
            let requests = finding.earlier_loads.iter_mut().map(|it| &mut it.requests);
            for path in finding.trace.iter_mut().chain(paths).chain(requests) {
                *path = moved_to(&self.path, path);
            }
        }
        Ok(Some(*hunt))
    }

    pub fn save_result(&self, hunt: &HuntResult) -> Result<()> {
        let json = serde_json::to_vec_pretty(hunt).map_err(Error::new)?;
        write_files(&[(self.path.join(HUNT_FILE), json)])
    }

    pub fn save_plan(&self, plan: &[u8]) -> Result<()> {
        write_files(&[(self.plans().join(digest(plan)), plan)])
    }
}

/// A short name for some bytes.
pub fn digest(bytes: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// A finding's trace, if it is still there.
pub(crate) fn read_trace(path: &Path) -> Option<Playback> {
    let source = Source::Disk(path.to_owned());
    Playback::find(&source, &Library::default(), |it| Ok(Some(it))).ok()?
}

/// The file of the same name in `folder`, on whichever system its path was written.
pub(crate) fn moved_to(folder: &Path, written: &Path) -> PathBuf {
    let written = written.to_string_lossy();
    folder.join(written.rsplit(['/', '\\']).next().unwrap_or_default())
}
