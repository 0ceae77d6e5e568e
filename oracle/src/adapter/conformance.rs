//! The oracle inside a port's own tests.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use asheron_analysis::diff;
use asheron_builds::{Launcher, Port};
use asheron_dat::Dat;
use asheron_engine::compare::Options;
use asheron_formats::{Library, WorldLoader, find_inputs, landblock_of};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_report::complete_score;
use asheron_report::terminal::write_diff;
use asheron_report::text::Text;
use asheron_results::values::quirk_list;
use asheron_results::{DiffResult, Outcome};
use asheron_scenario::Hex;
use serde_json::Value;

use super::cells::compare_cells;

/// `oracle diff --live`, on a [`Port`] in this process.
#[must_use]
pub struct Conformance {
    launcher: Arc<Launcher>,
    inputs: Vec<PathBuf>,
    allowed: Vec<Quirk>,
    allow_skips: bool,
}

impl Conformance {
    /// `make` is called once for each thread, and again after a failure.
    pub fn of<P: Port + Send + 'static>(make: impl Fn() -> P + Send + Sync + 'static) -> Self {
        Conformance {
            launcher: Launcher::in_process(make),
            inputs: Vec::new(),
            allowed: Vec::new(),
            allow_skips: false,
        }
    }

    /// Adds a scenario, a trace, a file of vectors or a folder of them. With none, the bundled
    /// corpus is played.
    pub fn input(mut self, path: impl Into<PathBuf>) -> Self {
        self.inputs.push(path.into());
        self
    }

    /// Expects known bugs that the port keeps on purpose, named as for `--allow`.
    ///
    /// # Panics
    /// If `oracle quirks` does not list a name.
    #[track_caller]
    pub fn allow(mut self, quirks: &str) -> Self {
        match quirks.parse::<Quirks>() {
            Ok(quirks) => self.allowed.extend(quirks.iter()),
            Err(error) => panic!("{error}"),
        }
        self
    }

    /// Passes even if some of what was asked could not be checked, as `--allow-skips` does.
    pub fn allow_skips(mut self) -> Self {
        self.allow_skips = true;
        self
    }

    /// The verdicts and their causes: the `result/1` that `oracle diff --format json` prints.
    pub fn run(&self) -> Value {
        serde_json::to_value(self.diff(true)).expect("every key of a result is text")
    }

    fn diff(&self, for_report: bool) -> DiffResult {
        let options = Options {
            build: Some(self.launcher.clone()),
            allowed: self.allowed.iter().copied().collect(),
            allow_skips: self.allow_skips,
            for_report,
            pictures: for_report,
            ..Options::default()
        };
        let (sources, library) = (find_inputs(&self.inputs, true), Library::default());
        let mut result = diff(sources.clone(), &library, &options, |_| ());
        result.note_left_out(library.left_out(&self.inputs, &sources));
        complete_score(&mut result);
        if result.allowed != Quirks::NONE {
            result.options = vec!["--allow".to_owned(), quirk_list(result.allowed)];
        }
        result
    }

    /// Prints what `oracle diff` would.
    ///
    /// # Panics
    /// With that text, if anything diverged, failed or was skipped, or if nothing was checked.
    #[track_caller]
    pub fn assert(&self) {
        let mut result = self.diff(false);
        // A printed command cannot reach into this process.
        (result.options).splice(..0, ["--live", "YOUR-ADAPTER"].map(String::from));
        let mut text = Text::of(|out| write_diff(out, &result, false)).plain();
        text.extend(result.errors.iter().map(|it| format!("error: {it}\n")));
        assert!(result.outcome == Outcome::Passed, "\n{text}");
        print!("{text}");
    }

    /// Holds [`Port::landblock`] to what retail registers from the game's files in the folder
    /// `dat`, as `oracle adapter cells` does.
    ///
    /// # Panics
    /// If they differ, or cannot be compared.
    #[track_caller]
    pub fn assert_cells(&self, dat: impl AsRef<Path>, landblock: Hex) {
        let loader = Dat::open(dat.as_ref())
            .map_err(Into::into)
            .and_then(|dat| WorldLoader::new(&[], Some(dat)));
        let (mut build, landblocks) = (self.launcher.build(), [landblock_of(landblock)]);
        match loader
            .and_then(|loader| compare_cells(&mut *build, &loader, &landblocks, self.allow_skips))
        {
            Ok(cells) if cells.outcome == Outcome::Passed => {}
            Ok(cells) => panic!("\n{}", Text::of(|out| cells.write(out)).plain()),
            Err(error) => panic!("{error}"),
        }
    }
}
