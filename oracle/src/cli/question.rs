//! What `diff` and `accept` ask of a build.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use asheron_engine::compare::Options;
use asheron_formats::{Error, Result, Source, find_inputs};
use asheron_results::find_functions;

use super::judging::Judging;
use super::project::{Memory, Project};

#[derive(clap::Args)]
pub(super) struct Question {
    /// Traces, vectors, captures, logs or folders of them, - for standard input, or for a build a bundled scenario's name [default: the bundled corpus]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Only the frames that call this function, and its vectors
    #[arg(long, value_name = "NAME|ADDRESS")]
    function: Vec<String>,
    /// Never restart retail from the build's state, to show how far the error grows
    #[arg(long)]
    free_run: bool,
    /// Fail only what a player would notice: a mover that strays, sticks, falls or passes through
    #[arg(long, conflicts_with_all = ["exact", "free_run"])]
    feel: bool,
    /// How many inputs, and so builds, run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub judging: Judging,
}

impl Question {
    pub fn prefer_stored_results(&mut self, project: &Project) {
        self.judging.prefer_stored_results(&self.paths, project);
    }

    pub fn options(&self, project: &Project) -> Result<Options> {
        let mut functions = Vec::new();
        for name in &self.function {
            functions.extend(find_functions(name)?);
        }
        let options = self.judging.options(project)?;
        Ok(Options {
            free_run: self.free_run,
            feel: self.feel,
            functions,
            // The oracle's check of itself gets no score.
            for_report: options.build.is_some() || !self.paths.is_empty() || self.feel,
            ..options
        })
    }

    pub fn sources(&self) -> Vec<Result<Source>> {
        find_inputs(&self.paths, self.judging.command().is_some())
    }

    /// For what reads the inputs more than once.
    pub fn require_files(&self, what: &str) -> Result<()> {
        match self
            .paths
            .iter()
            .any(|it| Source::from_argument(it) == Source::Stdin)
        {
            true => Err(Error::new(format_args!(
                "{what} cannot read standard input twice: give a file"
            ))),
            false => Ok(()),
        }
    }

    /// That of the runs which asked the same.
    pub fn memory(&self, folder: &Path, options: &Options) -> Memory {
        let patch = options.patch().spelling();
        let accepted = Vec::from_iter(options.accepted.iter().map(|it| it.address));
        let strictness = (options.exact, options.tolerance, patch, accepted);
        let asked = (
            self.judging.command(),
            &self.function,
            self.free_run,
            self.feel,
        );
        Memory::open(folder, &self.paths, &(asked, strictness))
    }
}
