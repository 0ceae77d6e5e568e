//! The flags that say what is judged and how strictly.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use asheron_builds::Launcher;
use asheron_engine::compare::Options;
use asheron_formats::{
    Contents, Error, Library, Offer, Provenance, Result, Source, find_inputs, open_input,
};
use asheron_physics::quirks::Quirks;
use asheron_report::text::printable;
use asheron_results::Tolerance;
use asheron_results::values::quirk_list;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::geometry::GeometryArgs;
use super::output::print_note;
use super::project::Project;
use super::quirks::{parse_quirks, union};

#[derive(clap::Args)]
pub(super) struct Judging {
    /// Judge this command, which gets a scenario's path for {} and prints a trace
    #[arg(long, value_name = "\"CMD {}\"")]
    build: Option<String>,
    /// Judge this command, which speaks the protocol on standard input and output
    #[arg(long, value_name = "CMD", conflicts_with = "build")]
    live: Option<String>,
    #[command(flatten)]
    supports: Supports,
    /// Look for a trace's scenario here first, then beside the trace and in the bundled corpus
    #[arg(long, value_name = "DIR")]
    scenarios: Vec<PathBuf>,
    #[command(flatten)]
    strictness: Strictness,
    #[command(flatten)]
    geometry: GeometryArgs,
}

#[derive(clap::Args)]
pub(super) struct Supports {
    /// What a --build command can play besides plain scenarios, since it has no `hello`
    #[arg(
        long = "supports",
        value_name = "keys,objects",
        value_delimiter = ',',
        requires = "build",
        conflicts_with = "live"
    )]
    #[arg(value_parser = PossibleValuesParser::new(["keys", "objects"]).try_map(|it| it.parse::<Offer>()))]
    pub offers: Vec<Offer>,
}

#[derive(clap::Args)]
pub(super) struct Strictness {
    /// Any difference diverges, down to the last bit
    #[arg(long)]
    exact: bool,
    /// Expect these known bugs, which your port keeps on purpose: names, or "ace-*,-ace-max-quantum"
    #[arg(long, value_name = "QUIRK,...", value_parser = parse_quirks)]
    allow: Vec<Quirks>,
    /// Blame without the catalogue of known bugs, as for a port that nobody has studied
    #[arg(long)]
    blind: bool,
    /// Pass even if some of what was asked could not be checked
    #[arg(long)]
    allow_skips: bool,
    /// What counts as close [default: position=5e-4,velocity=2e-4,direction=5e-4,time=1e-5,value=1e-4]
    #[arg(long, value_name = "KIND=AMOUNT,...", conflicts_with = "exact")]
    tolerance: Option<Tolerance>,
    /// The longest that a build may take over one frame, or to start
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub timeout: Duration,
}

impl Strictness {
    pub fn options(&self, project: &Project) -> Result<Options> {
        Ok(Options {
            accepted: project.accepted()?,
            exact: self.exact,
            blind: self.blind,
            allow_skips: self.allow_skips,
            allowed: union(&self.allow),
            tolerance: self.tolerance.unwrap_or_default(),
            ..Options::default()
        })
    }
}

/// Of a `--build` command if its offers are given, and else of a live one.
pub(super) fn launcher(
    line: &str,
    supports: Option<&Supports>,
    timeout: Duration,
    project: &Project,
) -> Result<Arc<Launcher>> {
    let launcher = match supports {
        None => Launcher::live(line, timeout)?,
        Some(supports) => Launcher::command(line, &supports.offers, timeout)?,
    };
    if let Some(folder) = project.folder_of_the_build()? {
        launcher.run_in(&folder);
    }
    Ok(launcher)
}

pub(super) fn threads(jobs: Option<NonZeroUsize>) -> Result<ThreadPool> {
    let threads = ThreadPoolBuilder::new().num_threads(jobs.map_or(0, NonZeroUsize::get));
    threads.build().map_err(Error::new)
}

pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or_else(|| "expected a number of seconds above 0".to_owned())
}

fn holds_a_builds_results(source: &Source) -> bool {
    let provenance = match source {
        // A pipe can be read only once.
        Source::Stdin => return true,
        Source::Disk(path) if path.exists() && !path.is_file() => return true,
        _ => match open_input(source) {
            Ok(Contents::Traces(mut it)) => it.next_trace().ok().flatten().map(|it| it.source),
            Ok(Contents::Vectors(it)) => Some(it.header.source),
            Ok(Contents::Motion(it)) => Some(it.source),
            Ok(Contents::Capture(_) | Contents::CellSearches(_)) => return true,
            Ok(Contents::Scenario | Contents::Recording(_)) | Err(_) => None,
        },
    };
    provenance == Some(Provenance::Build)
}

impl Judging {
    pub fn command(&self) -> Option<&String> {
        self.build.as_ref().or(self.live.as_ref())
    }

    /// Inputs that a build has already answered are judged as they are, though the project names a build.
    pub fn prefer_stored_results(&mut self, paths: &[PathBuf], project: &Project) {
        if paths.is_empty() || !(project.gave("live") || project.gave("build")) {
            return;
        }
        let mut inputs = find_inputs(paths, true).into_iter().flatten();
        if let Some(stored) = inputs.find(holds_a_builds_results) {
            (self.live, self.build) = (None, None);
            print_note(printable(&format!(
                "{stored} holds a build's results, so the project's build is not run; --live would play it"
            )));
        }
    }

    pub fn options(&self, project: &Project) -> Result<Options> {
        let supports = self.build.as_ref().map(|_| &self.supports);
        let launch = |line: &String| launcher(line, supports, self.strictness.timeout, project);
        Ok(Options {
            build: self.command().map(launch).transpose()?,
            ..self.strictness.options(project)?
        })
    }

    pub fn library(&self) -> Result<Library> {
        // A misspelt folder would otherwise fall back on the bundled scenarios of the same names.
        if let Some(folder) = self.scenarios.iter().find(|folder| !folder.is_dir()) {
            let cause = "--scenarios needs a folder that exists";
            return Err(Error::new(cause).in_file(folder.display()));
        }
        self.geometry.library(&self.scenarios)
    }

    /// Those that were given, as words of a command that reads the same project.
    pub fn words(&self, project: &Project) -> Vec<String> {
        let strictness = &self.strictness;
        let allowed = quirk_list(union(&strictness.allow));
        let offers = &self.supports.offers;
        let single = [
            ("--build", self.build.clone()),
            ("--live", self.live.clone()),
            (
                "--supports",
                offers
                    .iter()
                    .map(Offer::to_string)
                    .reduce(|all, it| all + "," + &it),
            ),
            ("--allow", (!allowed.is_empty()).then_some(allowed)),
            ("--tolerance", strictness.tolerance.map(|it| it.to_string())),
        ];
        let single = (single.into_iter()).filter_map(|(name, value)| Some((name, value?)));
        let folders = self.scenarios.iter().map(|path| ("--scenarios", path));
        let paths = folders.chain(self.geometry.given());
        let paths = paths.map(|(name, path)| (name, path.display().to_string()));
        let pairs = single.chain(paths).filter(|it| !project.gave(it.0));
        let switches = [("--exact", strictness.exact), ("--blind", strictness.blind)].into_iter();
        let switches = switches.filter(|&(name, is_on)| is_on && !project.gave(name));
        (pairs.flat_map(|(name, value)| [name.to_owned(), value]))
            .chain(switches.map(|it| it.0.to_owned()))
            .chain(project.choice().iter().cloned())
            .collect()
    }
}
