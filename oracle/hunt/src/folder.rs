//! A hunt's folder: its findings, the plans worth keeping, and `hunt.json`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

use asheron_formats::{Error, Result, Source};
use asheron_results::hunt::Report;

const REPORT: &str = "hunt.json";
const PLANS: &str = "plans";

pub struct Folder {
    path: PathBuf,
    /// Two hunts in one folder would overwrite each other's findings.
    _lock: fs::File,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let lock = fs::create_dir_all(path.join(PLANS))
            .and_then(|()| fs::File::create(path.join(".lock")))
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

    /// The last run's report, with its paths as they are from here.
    pub fn earlier_report(&self) -> Result<Option<Report>> {
        let Some(source) = Source::Disk(self.path.join(REPORT)).existing() else {
            return Ok(None);
        };
        let report = serde_json::from_str(&source.read_document()?);
        let mut report: Report = report.map_err(|error| Error::json(&error, 1).in_file(&source))?;
        for finding in &mut report.findings {
            let paths = [&mut finding.scenario, &mut finding.expected];
            for path in finding.trace.iter_mut().chain(paths) {
                let written = path.to_string_lossy().into_owned();
                *path = self
                    .path
                    .join(written.rsplit(['/', '\\']).next().unwrap_or_default());
            }
        }
        Ok(Some(report))
    }

    pub fn save_report(&self, report: &Report) -> Result<()> {
        let json = serde_json::to_vec_pretty(report).map_err(Error::new)?;
        write(&self.path.join(REPORT), &json)
    }

    pub fn save_plan(&self, plan: &[u8]) -> Result<()> {
        write(&self.plans().join(digest(plan)), plan)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

pub fn digest(bytes: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// All or nothing, so that a hunt that is killed leaves whole files.
fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let partial = path.with_file_name(".partial");
    let written = fs::write(&partial, bytes).and_then(|()| fs::rename(&partial, path));
    written.map_err(unwritable(path))
}

fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::new(format_args!("cannot be written: {error}")).in_file(path.display())
}
