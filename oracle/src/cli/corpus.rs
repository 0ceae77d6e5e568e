use std::path::{Path, PathBuf};

use asheron_formats::{Error, Result, require_ours, write_files};
use serde_json::json;

use super::output::{Format, Status};

/// Work with the bundled corpus
#[derive(clap::Subcommand)]
#[command(after_help = "Example:
  oracle corpus export scenarios")]
pub enum Action {
    /// Write the bundled scenarios and their worlds out, for a build to read
    Export {
        dir: PathBuf,
        /// Also write the expected traces and the function vectors
        #[arg(long)]
        expected: bool,
        /// Replace files that are there and differ
        #[arg(long)]
        force: bool,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
}

impl Action {
    pub(super) fn run(self) -> Result<Status> {
        let Action::Export {
            dir,
            expected,
            force,
            format,
        } = self;
        let is_result = |path: &Path| path.to_string_lossy().contains(".jsonl");
        let mut files = Vec::new();
        for (path, bytes) in asheron_corpus::files() {
            files.extend((expected || !is_result(path)).then(|| (destination(&dir, path), bytes)));
        }
        let motion = asheron_corpus::motion_files("").filter(|_| expected);
        files.extend(motion.map(|(path, bytes)| (dir.join(path), bytes)));
        write_new_files(&files, force)?;

        let names = files.iter().map(|(path, _)| path.to_string_lossy());
        let scenarios = names.filter(|it| it.ends_with(".scenario.json")).count();
        let json = json!({ "scenarios": scenarios, "files": files.len() });
        format.print(&json, |out| {
            out.line(format!("wrote {scenarios} scenarios to {}", dir.display()));
        })?;
        Ok(Status::Clean)
    }
}

/// The plain scenarios go in one folder, so that it can be a build's input and `--scenarios` alike.
/// Those that not every build can play stay apart.
fn destination(dir: &Path, bundled: &Path) -> PathBuf {
    let stays_apart = ["vectors", "keys", "objects"]
        .iter()
        .any(|it| bundled.starts_with(it));
    let top_folders = usize::from(!stays_apart);
    dir.join(bundled.iter().skip(top_folders).collect::<PathBuf>())
}

/// Without `force`, writes none of them if one would replace a file that differs.
pub(super) fn write_new_files(files: &[(PathBuf, impl AsRef<[u8]>)], force: bool) -> Result<()> {
    for (path, bytes) in files.iter().filter(|_| !force) {
        if require_ours(path, |there| there == bytes.as_ref()).is_err() {
            let cause = "is there already and differs, so nothing was written; --force replaces it";
            return Err(Error::new(cause).in_file(path.display()));
        }
    }
    write_files(files)
}
