//! What the last run found, so that the next can say what has changed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use asheron_formats::write_files;
use asheron_results::{DiffResult, Fingerprint, Input, LastRun, Score};
use serde::{Deserialize, Serialize};

use super::Project;
use crate::cli::output::print_note;

/// One for each question. Losing it loses nothing but the comparison.
pub struct Memory {
    path: PathBuf,
    kept: Kept,
}

/// Inputs are known by their whole paths, which are the same from any folder.
#[derive(Default, Serialize, Deserialize)]
struct Kept {
    /// Those that failed as they were checked. This is saved before blame, which may be cut short.
    failing: Option<BTreeSet<String>>,
    /// Those that had failed in the end, and the score.
    failed: BTreeSet<String>,
    score: Option<Score>,
}

impl Project {
    pub fn memory_folder(&self) -> Option<PathBuf> {
        Some(self.file.as_ref()?.with_file_name(".oracle"))
    }
}

impl Memory {
    /// `settings` are all that decides a verdict, but for the inputs.
    pub fn open(folder: &Path, paths: &[PathBuf], settings: &impl Serialize) -> Self {
        let mut question = Fingerprint::default();
        let paths = Vec::from_iter(paths.iter().map(|it| key(&it.to_string_lossy())));
        question.add(&(env!("CARGO_PKG_VERSION"), paths, settings));
        let path = folder.join(question.finish() + ".json");
        let kept = fs::read(&path)
            .ok()
            .and_then(|it| serde_json::from_slice(&it).ok());
        Memory {
            kept: kept.unwrap_or_default(),
            path,
        }
    }

    /// Whether the input of this name failed last time, as it was checked. `None` in a first run.
    pub fn was_failing(&self, name: &str) -> Option<bool> {
        Some(self.kept.failing.as_ref()?.contains(&key(name)))
    }

    pub fn save_failing(&mut self, names: &[String]) {
        self.kept.failing = Some(names.iter().map(|it| key(it)).collect());
        self.save();
    }

    /// Tells the result of the last run, and keeps it in that one's place. A run that went wrong is neither.
    pub fn exchange(&mut self, result: &mut DiffResult) {
        if result.score.is_none() || !result.errors.is_empty() {
            return;
        }
        let turned = |has_failed: bool| {
            let inputs = result
                .inputs
                .iter()
                .filter(|it| it.has_failed() == has_failed);
            let inputs =
                inputs.filter(|it| self.kept.failed.contains(&key(&it.name)) != has_failed);
            inputs
                .filter(|it| has_failed || it.summary.skipped == 0)
                .map(label)
                .collect()
        };
        let (fixed, broke) = (turned(false), turned(true));
        let failed = result.inputs.iter().filter(|it| it.has_failed());
        self.kept.failed = failed.map(|it| key(&it.name)).collect();
        let last = std::mem::replace(&mut self.kept.score, result.score.clone());
        result.last_run = last.map(|score| LastRun {
            score,
            fixed,
            broke,
        });
        self.save();
    }

    /// A project may be read-only, and its verdict stands all the same.
    fn save(&self) {
        let kept = serde_json::to_string(&self.kept).expect("it is plain data");
        let ignore = (self.path.with_file_name(".gitignore"), "*\n".to_owned());
        if let Err(error) = write_files(&[(self.path.clone(), kept), ignore]) {
            print_note(format_args!("this run is not remembered: {error}"));
        }
    }
}

fn key(name: &str) -> String {
    fs::canonicalize(name).map_or_else(|_| name.to_owned(), |it| it.display().to_string())
}

/// What an input is called in a list.
pub fn label(input: &Input) -> String {
    match &input.checks[..] {
        [only] => only.subject.name().to_owned(),
        _ => input.name.clone(),
    }
}
