//! Which results are of one build.

use std::collections::BTreeSet;
use std::path::Path;

use asheron_formats::{Error, Provenance, Result, Source};
use asheron_results::hunt::{Finding, HUNT_FILE, HuntResult};
use asheron_results::{AnyResult, Check, Counts, DiffResult, Scope};

/// A result as the command line gives it: `PATH`, or `NAME=PATH`.
pub struct NamedResult {
    name: Option<String>,
    pub source: Source,
    pub result: AnyResult,
}

impl NamedResult {
    pub fn read(argument: &Path) -> Result<Self> {
        let named = argument.to_str().and_then(|text| text.split_once('='));
        let named = named.filter(|(name, _)| !name.is_empty() && !argument.exists());
        let path = named.map_or(argument, |(_, path)| Path::new(path));
        let source = match path.is_dir() {
            true => Source::Disk(path.join(HUNT_FILE)).existing(),
            false => Some(Source::from_argument(path)),
        };
        let cause = "is a folder, and not a hunt's: give what `diff --format json` printed";
        let source = source.ok_or_else(|| Error::new(cause).in_file(path.display()))?;
        let mut result = AnyResult::read(&source)?;
        // It may have been made on another machine.
        if let AnyResult::Diff(diff) = &mut result {
            diff.folder.take_if(|it| !Path::new(it).is_dir());
        }
        Ok(NamedResult {
            name: named.map(|(name, _)| name.to_owned()),
            result,
            source,
        })
    }

    /// One that has no name gets the empty one, which stands for every build.
    pub fn read_baseline(argument: &Path) -> Result<Self> {
        let mut given = NamedResult::read(argument)?;
        if let Some(error) = given.diff().and_then(|diff| diff.errors.first()) {
            let cause = format!("a run that failed cannot be a baseline: {error}");
            return Err(Error::new(cause).in_file(&given.source));
        }
        given.name.get_or_insert_default();
        Ok(given)
    }

    fn diff(&self) -> Option<&DiffResult> {
        match &self.result {
            AnyResult::Diff(diff) => Some(diff),
            AnyResult::Hunt(_) => None,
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
pub struct BuildResults<'a> {
    pub(crate) name: String,
    /// Whether the user gave the name.
    is_named: bool,
    command: Option<&'a str>,
    pub(crate) diffs: Vec<&'a DiffResult>,
    pub(crate) hunts: Vec<&'a HuntResult>,
}

impl<'a> BuildResults<'a> {
    pub fn of_diff(diff: &'a DiffResult) -> Self {
        let is_ours = diff.checks().all(|it| it.actual != Provenance::Build);
        let unnamed = if is_ours { "physics" } else { "your build" };
        BuildResults {
            name: diff.build.clone().unwrap_or(unnamed.to_owned()),
            diffs: vec![diff],
            ..BuildResults::default()
        }
    }

    /// Each with its input's name.
    pub(crate) fn checks_by_input(&self) -> impl Iterator<Item = (&'a str, &'a Check)> {
        self.diffs.iter().flat_map(|diff| diff.checks_by_input())
    }

    pub(crate) fn checks(&self) -> impl Iterator<Item = &'a Check> {
        self.diffs.iter().flat_map(|diff| diff.checks())
    }

    pub(crate) fn findings(&self) -> impl Iterator<Item = &'a Finding> {
        self.hunts.iter().flat_map(|hunt| &hunt.findings)
    }

    pub(crate) fn scopes(&self) -> impl Iterator<Item = &'a Scope> {
        let of_hunts = self.hunts.iter().map(|hunt| &hunt.scope);
        self.diffs.iter().map(|diff| &diff.scope).chain(of_hunts)
    }

    pub(crate) fn summary(&self) -> Counts {
        self.checks().map(|check| check.summary).sum()
    }

    /// A check that both have, which would be counted twice.
    fn overlap(&self, given: &'a NamedResult) -> Option<&'a str> {
        let known: BTreeSet<_> = self.checks().map(Check::key).collect();
        let mut keys = given.diff()?.checks().map(Check::key);
        keys.find(|key| known.contains(key)).map(|key| key.name)
    }
}

/// Results of one name are one build, and so are those of one command that check different things.
/// A hunt with neither goes with the only build, if there is just one.
pub fn into_builds(all: &[NamedResult]) -> Result<Vec<BuildResults<'_>>> {
    let (diffs, hunts): (Vec<_>, Vec<_>) = all.iter().partition(|given| given.diff().is_some());
    let mut builds: Vec<BuildResults<'_>> = Vec::new();
    for given in diffs.into_iter().chain(hunts) {
        let command = given.result.build();
        let is_alone = builds.len() == 1 && given.diff().is_none();
        let is_its_build = |build: &BuildResults<'_>| match (&given.name, command, build.command) {
            (Some(name), ..) => build.is_named && build.name == *name,
            (None, Some(ours), Some(its)) => ours == its && build.overlap(given).is_none(),
            _ => is_alone,
        };
        let place = builds.iter().position(is_its_build).unwrap_or_else(|| {
            let name = given.name.clone().unwrap_or_else(|| given.stem());
            let numbered = (2..).map(|number| format!("{name} ({number})"));
            let mut names = std::iter::once(name.clone()).chain(numbered);
            let free = names.find(|name| builds.iter().all(|build| build.name != *name));
            builds.push(BuildResults {
                name: free.expect("some name is free"),
                is_named: given.name.is_some(),
                command,
                ..BuildResults::default()
            });
            builds.len() - 1
        });
        let build = &mut builds[place];
        if let Some(check) = build.overlap(given) {
            let cause = format!(
                "it cannot be merged into {:?}, which already has a result for {check:?}; give it another name",
                build.name
            );
            return Err(Error::new(cause).in_file(&given.source));
        }
        match &given.result {
            AnyResult::Diff(diff) => build.diffs.push(diff),
            AnyResult::Hunt(hunt) => build.hunts.push(hunt),
        }
    }
    Ok(builds)
}
