//! What an earlier run left: a scenario, or an input of libFuzzer's.
//!
//! Such an input is a plan. If it begins with a self-contained scenario, the plan that follows varies
//! that scenario's movement, and with no plan the scenario is played as it is.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use asheron_formats::{Case, Error, Library, Result, Source, World};
use asheron_scenario::{Scenario, WorldSource};
use serde::de::IgnoredAny;
use walkdir::WalkDir;

use crate::generate::{Generator, Plan};
use crate::pool::Bytes;

const SCENARIO_ENDING: &str = ".scenario.json";
/// libFuzzer's own limit.
const LONGEST_INPUT: u64 = 1 << 20;

#[derive(Clone)]
pub enum Seed {
    Plan(Bytes),
    Scenario(Arc<Case>),
}

impl Seed {
    pub fn load(path: &Path) -> Result<Self> {
        if is_scenario(path) {
            let case = Library::default().load(&Source::Disk(path.to_owned()))?;
            return Ok(Seed::Scenario(Arc::new(case)));
        }
        let mut input = Vec::new();
        File::open(path)
            .and_then(|file| file.take(LONGEST_INPUT).read_to_end(&mut input))
            .map_err(|error| Error::new(format_args!("cannot be read: {error}")))
            .and_then(|_| Seed::from_input(&input))
            .map_err(|error| error.in_file(path.display()))
    }

    pub fn from_input(input: &[u8]) -> Result<Self> {
        let (json, plan) = input.split_at(plan_offset(input));
        if json.is_empty() {
            return Ok(Seed::Plan(plan[..plan.len().min(Plan::BYTES)].to_vec()));
        }
        let scenario = asheron_formats::parse_json(str::from_utf8(json).map_err(Error::new)?);
        let mut scenario: Scenario = scenario.map_err(|error| Error::json(&error, 1))?;
        let Some(WorldSource::Inline(world)) = scenario.world.take() else {
            return Err(Error::new("a seed needs its world written inside it"));
        };
        let base = Case::new(scenario, World::new(world)?);
        Ok(Seed::Scenario(match plan.trim_ascii() {
            [] => Arc::new(base),
            _ => Generator::varying(vec![base]).case(&Plan::from_bytes(plan))?,
        }))
    }

    pub fn plan(&self) -> Option<&[u8]> {
        match self {
            Seed::Plan(plan) => Some(plan),
            Seed::Scenario(_) => None,
        }
    }

    pub fn case(&self, generator: &Generator) -> Result<Arc<Case>> {
        self.case_after(generator, None)
    }

    pub(crate) fn case_after(
        &self,
        generator: &Generator,
        last: Option<Arc<World>>,
    ) -> Result<Arc<Case>> {
        match self {
            Seed::Plan(plan) => generator.case_after(&Plan::from_bytes(plan), last),
            Seed::Scenario(case) => Ok(case.clone()),
        }
    }
}

/// Where the plan begins in an input: after its scenario, if it has one.
pub fn plan_offset(input: &[u8]) -> usize {
    let mut values = serde_json::Deserializer::from_slice(input).into_iter::<IgnoredAny>();
    match values.next() {
        // A plan's bytes may happen to be JSON too, but no scenario is that short.
        Some(Ok(_)) if values.byte_offset() > Plan::BYTES => values.byte_offset(),
        _ => 0,
    }
}

/// The scenarios and inputs under a path. An input is a file with no extension, as libFuzzer's are.
pub fn find_seeds(path: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name() {
        let entry = entry.map_err(Error::new)?;
        let is_input = !entry.file_name().to_string_lossy().contains('.');
        let is_wanted = entry.depth() == 0 || is_input || is_scenario(entry.path());
        if is_wanted && !entry.path().is_dir() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

fn is_scenario(path: &Path) -> bool {
    let name = path.to_string_lossy().to_ascii_lowercase();
    name.ends_with(SCENARIO_ENDING)
}
