//! The faulty program: building it, and running it with some of its faults on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use asheron_builds::Launcher;
use tempfile::TempDir;

use crate::bugs::Bug;
use crate::{Result, copy};

/// A build that takes longer over the core scenarios, or over one reply, is taken to spin.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone, Default)]
pub struct Faults<'a> {
    /// Each in a function of its own.
    pub bugs: Vec<&'a Bug>,
    pub in_32_bits: bool,
}

impl<'a> Faults<'a> {
    pub fn only(bug: &'a Bug) -> Self {
        Faults {
            bugs: vec![bug],
            in_32_bits: false,
        }
    }

    /// The addresses of those that hold a bug.
    pub fn functions(&self) -> BTreeSet<u32> {
        self.bugs.iter().map(|bug| bug.address).collect()
    }

    pub fn arithmetic(&self) -> &'static str {
        if self.in_32_bits { "32-bit" } else { "exact" }
    }

    fn environment(&self) -> [(&'static str, String); 2] {
        let numbers: Vec<_> = self.bugs.iter().map(|it| it.number.to_string()).collect();
        let bits = if self.in_32_bits { "32" } else { "64" };
        [("BUGS", numbers.join(",")), ("BITS", bits.to_owned())]
    }
}

pub struct Program {
    /// Holds the copy of the sources, its build, and what is kept between runs.
    pub folder: PathBuf,
    pub path: PathBuf,
    corpus: PathBuf,
}

impl Program {
    pub fn build(workspace: &Path, bugs: &[Bug]) -> Result<Self> {
        let folder = workspace.join("target/faulty");
        copy::write(workspace, &folder, bugs)?;
        let output = Command::new(env!("CARGO"))
            .args(["build", "--release", "--target-dir", "target"])
            .args(["--message-format", "short"])
            .current_dir(&folder)
            .output()?;
        if !output.status.success() {
            let log = String::from_utf8_lossy(&output.stderr);
            let errors: Vec<_> = log.lines().filter(|it| !it.contains("warning")).collect();
            let (folder, errors) = (folder.display(), errors.join("\n"));
            return Err(format!("the copy in {folder} does not compile:\n{errors}").into());
        }
        Ok(Program {
            path: folder.join(format!("target/release/faulty{}", env::consts::EXE_SUFFIX)),
            corpus: workspace.join("corpus"),
            folder,
        })
    }

    /// A folder with the traces of the core scenarios, unless the build panics or spins.
    pub fn traces(&self, faults: &Faults) -> Result<Option<TempDir>> {
        let folder = TempDir::with_prefix("faulty-traces")?;
        let mut child = Command::new(&self.path)
            .arg("traces")
            .args([&self.corpus, folder.path()])
            .envs(faults.environment())
            .stderr(Stdio::null())
            .spawn()?;
        let started = Instant::now();
        while started.elapsed() < PATIENCE {
            if let Some(status) = child.try_wait()? {
                return Ok(status.success().then_some(folder));
            }
            thread::sleep(Duration::from_millis(10));
        }
        child.kill()?;
        child.wait()?;
        Ok(None)
    }

    pub fn launcher(&self, faults: &Faults) -> Result<Arc<Launcher>> {
        let line = format!("{} serve", self.command(faults));
        Ok(Launcher::live(&line, PATIENCE).map_err(|error| error.to_string())?)
    }

    /// The command lines that serve this build and write its traces.
    pub fn by_hand(&self, faults: &Faults) -> [String; 2] {
        let (command, corpus) = (self.command(faults), self.corpus.to_string_lossy());
        let traces = format!("{command} traces {} FOLDER", shell_words::quote(&corpus));
        [format!("{command} serve"), traces]
    }

    fn command(&self, faults: &Faults) -> String {
        let [bugs, bits] = (faults.environment()).map(|(name, value)| format!("{name}={value}"));
        let path = self.path.to_string_lossy();
        format!("env {bugs} {bits} {}", shell_words::quote(&path))
    }
}

/// The paths of a folder's files, in order.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
