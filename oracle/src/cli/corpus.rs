use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use asheron_formats::{Error, Result};
use clap::Subcommand;

use super::output::{Format, Status, print, print_json};

/// Work with the bundled corpus
#[derive(clap::Args)]
#[command(after_help = "Example:
  oracle corpus export scenarios")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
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

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let Action::Export {
            dir,
            expected,
            force,
            format,
        } = self.action;
        let is_result = |path: &Path| path.to_string_lossy().contains(".jsonl");
        let files = asheron_corpus::files()
            .into_iter()
            .filter(|(path, _)| expected || !is_result(path));
        let files: Vec<_> = files
            .map(|(path, bytes)| (destination(&dir, path), bytes))
            .collect();

        write_files(&files, force)?;

        let scenarios = files
            .iter()
            .filter(|(path, _)| path.to_string_lossy().ends_with(".scenario.json"))
            .count();
        match format {
            Format::Text => {
                print(|out| writeln!(out, "wrote {scenarios} scenarios to {}", dir.display()))?
            }
            Format::Json => {
                print_json(&serde_json::json!({ "scenarios": scenarios, "files": files.len() }))?
            }
        }
        Ok(Status::Clean)
    }
}

/// All scenarios go in one folder, so that it can be a build's input and `--scenarios` alike.
fn destination(dir: &Path, bundled: &Path) -> PathBuf {
    let top_folders = if bundled.starts_with("vectors") { 0 } else { 1 };
    dir.join(bundled.iter().skip(top_folders).collect::<PathBuf>())
}

/// Without `force`, writes none of them if one would replace a file that differs.
pub(super) fn write_files(files: &[(PathBuf, &[u8])], force: bool) -> Result<()> {
    let is_changed =
        |(path, bytes): &&(PathBuf, &[u8])| fs::read(path).is_ok_and(|there| there != *bytes);
    if let Some((path, _)) = files.iter().find(is_changed).filter(|_| !force) {
        let cause = "is there already and differs, so nothing was written; --force replaces it";
        return Err(Error::new(cause).in_file(path.display()));
    }
    for (path, bytes) in files {
        let failure = |error| Error::new(format_args!("cannot be written: {error}"));
        write_whole(path, bytes).map_err(|error| failure(error).in_file(path.display()))?;
    }
    Ok(())
}

/// Leaves either the old file or the whole new one.
fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Made as any other file is, since a temporary one would be private to its owner.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
