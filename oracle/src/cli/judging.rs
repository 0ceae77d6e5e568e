//! The flags that say what is judged and how strictly, which `diff`, `explain` and `shrink` share.

use std::path::PathBuf;
use std::time::Duration;

use asheron_builds::Launcher;
use asheron_engine::compare::Options;
use asheron_formats::{Error, Library, Result};
use asheron_physics::quirks::Quirk;
use asheron_results::Tolerance;

use super::geometry::GeometryArgs;
use super::output::end_builds_on_interrupt;
use super::quirks::AllowFlag;

#[derive(clap::Args)]
pub(super) struct Judging {
    /// Judge this command, which gets a scenario's path for {} and prints a trace
    #[arg(long, value_name = "'CMD {}'")]
    build: Option<String>,
    /// Judge this command, which speaks the protocol on standard input and output
    #[arg(long, value_name = "CMD", conflicts_with = "build")]
    live: Option<String>,
    /// Seek a trace's scenario here, before beside the trace and in the bundled corpus
    #[arg(long, value_name = "DIR")]
    scenarios: Vec<PathBuf>,
    /// Any difference diverges, down to the last bit
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    allow: AllowFlag,
    /// What counts as close [default: position=5e-4,velocity=2e-4,direction=5e-4,time=1e-5,value=1e-4]
    #[arg(long, value_name = "KIND=AMOUNT,...", conflicts_with = "exact")]
    tolerance: Option<Tolerance>,
    /// The longest that a build may take over one frame, or to start
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    #[command(flatten)]
    geometry: GeometryArgs,
}

pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or_else(|| "expected a number of seconds above 0".to_owned())
}

impl Judging {
    pub fn command(&self) -> Option<&String> {
        self.build.as_ref().or(self.live.as_ref())
    }

    pub fn options(&self) -> Result<Options> {
        let build = match (&self.build, &self.live) {
            (Some(line), _) => Some(Launcher::command(line, self.timeout)?),
            (_, Some(line)) => Some(Launcher::live(line, self.timeout)?),
            _ => None,
        };
        if build.is_some() {
            end_builds_on_interrupt()?;
        }
        Ok(Options {
            exact: self.exact,
            allowed: self.allow.set(),
            tolerance: self.tolerance.unwrap_or_default(),
            build,
            ..Options::default()
        })
    }

    pub fn library(&self) -> Result<Library> {
        // A misspelt folder would otherwise fall back on the bundled scenarios of the same names.
        if let Some(folder) = self.scenarios.iter().find(|folder| !folder.is_dir()) {
            let cause = "--scenarios needs a folder that exists";
            return Err(Error::new(cause).in_file(folder.display()));
        }
        Ok(Library::new(self.scenarios.clone()).with_atlas(self.geometry.atlas()?))
    }

    /// Those that were given, as words of a command.
    pub fn words(&self) -> Vec<String> {
        let allowed: Vec<_> = self.allow.set().iter().map(Quirk::name).collect();
        let single = [
            ("--build", self.build.clone()),
            ("--live", self.live.clone()),
            ("--allow", (!allowed.is_empty()).then(|| allowed.join(","))),
            ("--tolerance", self.tolerance.map(|it| it.to_string())),
        ];
        let single = (single.into_iter()).filter_map(|(name, value)| Some((name, value?)));
        let folders = self.scenarios.iter().map(|path| ("--scenarios", path));
        let paths = folders.chain(self.geometry.given());
        let paths = paths.map(|(name, path)| (name, path.display().to_string()));
        let words = (single.chain(paths)).flat_map(|(name, value)| [name.to_owned(), value]);
        words.chain(self.exact.then(|| "--exact".into())).collect()
    }
}
