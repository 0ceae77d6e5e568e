//! Which results are of one build.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use asheron_formats::{Error, Provenance, Result, Source};
use asheron_results::Counts;
use asheron_results::hunt;

use crate::saved::{Saved, SavedCheck, SavedDiff};

/// A result as the command line gives it: `PATH`, or `NAME=PATH`.
pub struct Given {
    name: Option<String>,
    source: Source,
    saved: Saved,
}

impl Given {
    pub fn read(argument: &Path) -> Result<Self> {
        let named = argument.to_str().and_then(|text| text.split_once('='));
        let named = named.filter(|(name, _)| !name.is_empty() && !argument.exists());
        let path = named.map_or(argument, |(_, path)| Path::new(path));
        let source = match path.is_dir() {
            true => Source::Disk(path.join("hunt.json"))
                .existing()
                .ok_or_else(|| {
                    Error::new(
                        "is a folder, and not a hunt's: give what `diff --format json` printed",
                    )
                    .in_file(path.display())
                })?,
            false => Source::from_argument(path),
        };
        Ok(Given {
            name: named.map(|(name, _)| name.to_owned()),
            saved: Saved::read(&source)?,
            source,
        })
    }

    /// The command that was tested, if the result tells.
    fn command(&self) -> Option<&str> {
        match &self.saved {
            Saved::Diff(diff) => diff.build.as_deref(),
            Saved::Hunt(hunt) => {
                let (command, _) = hunt.tested.strip_prefix("the build `")?.rsplit_once('`')?;
                Some(command)
            }
        }
    }

    fn stem(&self) -> String {
        let name = self.source.file_name().unwrap_or("your build");
        let name = name.trim_end_matches(".gz").trim_end_matches(".json");
        name.trim_end_matches(".result").to_owned()
    }
}

/// All that is known of one build.
#[derive(Default)]
pub struct Results {
    pub name: String,
    /// Whether the user gave the name.
    is_named: bool,
    command: Option<String>,
    pub diffs: Vec<SavedDiff>,
    /// Each with the folder that it was read from.
    pub hunts: Vec<(PathBuf, hunt::Report)>,
}

impl Results {
    pub fn of_diff(diff: SavedDiff) -> Self {
        let is_ours = diff.checks().all(|(_, it)| it.actual != Provenance::Build);
        let unnamed = if is_ours { "physics" } else { "your build" };
        Results {
            name: diff.build.clone().unwrap_or(unnamed.to_owned()),
            diffs: vec![diff],
            ..Results::default()
        }
    }

    /// Each with its input's name.
    pub fn checks(&self) -> impl Iterator<Item = (&str, &SavedCheck)> {
        self.diffs.iter().flat_map(SavedDiff::checks)
    }

    pub fn summary(&self) -> Counts {
        self.checks().map(|(_, check)| check.summary).sum()
    }

    /// A check that both have, which would be counted twice.
    fn overlap<'a>(&self, given: &'a Given) -> Option<&'a str> {
        let Saved::Diff(diff) = &given.saved else {
            return None;
        };
        let known: BTreeSet<_> = self.checks().map(|(_, check)| check.key()).collect();
        let mut keys = diff.checks().map(|(_, check)| check.key());
        keys.find(|key| known.contains(key)).map(|key| key.name)
    }

    fn add(&mut self, given: Given) {
        let folder = match &given.source {
            Source::Disk(path) => path.parent().unwrap_or(path).to_owned(),
            _ => PathBuf::new(),
        };
        match given.saved {
            Saved::Diff(diff) => self.diffs.push(*diff),
            Saved::Hunt(hunt) => self.hunts.push((folder, *hunt)),
        }
    }
}

/// Results of one name are one build, and so are those of one command that check different things.
/// A hunt with neither goes with the only build, if there is just one.
pub fn into_builds(mut all: Vec<Given>) -> Result<Vec<Results>> {
    all.sort_by_key(|given| matches!(given.saved, Saved::Hunt(_)));
    let mut builds: Vec<Results> = Vec::new();
    for given in all {
        let command = given.command().map(str::to_owned);
        let is_alone = builds.len() == 1 && matches!(given.saved, Saved::Hunt(_));
        let is_its_build = |build: &Results| match (&given.name, &command, &build.command) {
            (Some(name), ..) => build.is_named && build.name == *name,
            (None, Some(command), Some(known)) => {
                command == known && build.overlap(&given).is_none()
            }
            _ => is_alone,
        };
        let place = builds.iter().position(is_its_build).unwrap_or_else(|| {
            let name = given.name.clone().unwrap_or_else(|| given.stem());
            let numbered = (2..).map(|number| format!("{name} ({number})"));
            let mut names = std::iter::once(name.clone()).chain(numbered);
            let free = names.find(|name| builds.iter().all(|build| build.name != *name));
            builds.push(Results {
                name: free.expect("some name is free"),
                is_named: given.name.is_some(),
                command: command.clone(),
                ..Results::default()
            });
            builds.len() - 1
        });
        if let Some(check) = builds[place].overlap(&given) {
            let cause = format!(
                "it cannot be merged into {:?}, which already has a result for {check:?}; give it another name",
                builds[place].name
            );
            return Err(Error::new(cause).in_file(&given.source));
        }
        builds[place].add(given);
    }
    Ok(builds)
}

/// What builds are held against: results for one name, or for every build.
#[derive(Default)]
pub struct Baselines(Vec<Results>);

impl Baselines {
    pub fn read(arguments: &[PathBuf]) -> Result<Self> {
        let mut all = Vec::new();
        for argument in arguments {
            let mut given = Given::read(argument)?;
            if let Saved::Diff(diff) = &given.saved
                && let Some(error) = diff.errors.first()
            {
                let cause = format!("a run that failed cannot be a baseline: {error}");
                return Err(Error::new(cause).in_file(&given.source));
            }
            given.name.get_or_insert_default();
            all.push(given);
        }
        into_builds(all).map(Baselines)
    }

    pub fn of(&self, build: &Results) -> Option<&Results> {
        let named = |name: &str| self.0.iter().find(|baseline| baseline.name == name);
        named(&build.name).or_else(|| named(""))
    }

    /// A misspelt name would otherwise turn the gate off.
    pub fn require_builds(&self, builds: &[Results]) -> Result<()> {
        let is_stray =
            |it: &&Results| !it.name.is_empty() && builds.iter().all(|build| build.name != it.name);
        match self.0.iter().find(is_stray) {
            Some(stray) => Err(Error::new(format_args!(
                "there is a baseline for {:?}, and no build of that name",
                stray.name
            ))),
            None => Ok(()),
        }
    }
}
