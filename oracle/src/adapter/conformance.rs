//! The oracle inside a port's own tests.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anstream::StripStream;
use asheron_analysis::diff;
use asheron_builds::{Launcher, Port};
use asheron_dat::Dat;
use asheron_engine::compare::Options;
use asheron_formats::{Atlas, Library, find_inputs, landblock_of};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_report::{WrittenResult, write_text};
use asheron_results::DiffResult;
use asheron_scenario::Hex;
use serde_json::Value;

use super::cells::compare_cells;

/// `oracle diff --live`, on a [`Port`] in this process.
#[must_use]
pub struct Conformance {
    launcher: Arc<Launcher>,
    inputs: Vec<PathBuf>,
    allowed: Vec<Quirk>,
}

impl Conformance {
    /// `make` is called once for each thread, and again after a failure.
    pub fn of<P: Port + Send + 'static>(make: impl Fn() -> P + Send + Sync + 'static) -> Self {
        Conformance {
            launcher: Launcher::in_process(make),
            inputs: Vec::new(),
            allowed: Vec::new(),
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

    /// The verdicts and their causes: the `result/1` that `oracle diff --format json` prints.
    pub fn run(&self) -> Value {
        let options = Options {
            for_report: true,
            pictures: true,
            ..self.options()
        };
        let outcome = self.outcome(&options);
        let allowed: Vec<_> = self.allowed.iter().map(|quirk| quirk.name()).collect();
        let allow = (!allowed.is_empty()).then(|| ["--allow".to_owned(), allowed.join(",")]);
        let result = WrittenResult {
            outcome,
            build: None,
            options: allow.into_iter().flatten().collect(),
            baseline: None,
        };
        serde_json::to_value(result).expect("every key of a result is text")
    }

    fn options(&self) -> Options {
        Options {
            build: Some(self.launcher.clone()),
            allowed: self.allowed.iter().copied().collect(),
            ..Options::default()
        }
    }

    fn outcome(&self, options: &Options) -> DiffResult {
        diff(
            find_inputs(&self.inputs, true),
            &Library::default(),
            options,
            || (),
        )
    }

    /// Prints what `oracle diff` would, which also says what was skipped.
    ///
    /// # Panics
    /// With that text, if anything diverged or failed, or if nothing was checked.
    #[track_caller]
    pub fn assert(&self) {
        let outcome = self.outcome(&self.options());
        let mut text = plain(|mut out| write_text(&mut out, &outcome, false));
        text.extend(outcome.errors.iter().map(|it| format!("error: {it}\n")));
        let conforms = outcome.errors.is_empty() && outcome.summary.diverged == 0;
        assert!(conforms, "\n{text}");
        print!("{text}");
    }

    /// Holds [`Port::landblock`] to what retail registers from the game's files in the folder
    /// `dat`, as `oracle adapter cells` does.
    ///
    /// # Panics
    /// If they differ, or cannot be compared.
    #[track_caller]
    pub fn assert_cells(&self, dat: impl AsRef<Path>, landblock: Hex) {
        let atlas = Dat::open(dat.as_ref())
            .map_err(Into::into)
            .and_then(|dat| Atlas::new(&[], Some(dat)));
        let (mut build, landblocks) = (self.launcher.build(), [landblock_of(landblock)]);
        match atlas.and_then(|atlas| compare_cells(&mut *build, &atlas, &landblocks)) {
            Ok(cells) => assert!(cells.agree(), "\n{}", plain(|out| cells.write_text(out))),
            Err(error) => panic!("{error}"),
        }
    }
}

fn plain(write: impl FnOnce(&mut dyn std::io::Write) -> std::io::Result<()>) -> String {
    let mut stream = StripStream::new(Vec::new());
    write(&mut stream).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&stream.into_inner()).into_owned()
}
