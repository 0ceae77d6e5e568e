//! How well a hunt did on a build whose faulty functions are known.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use asheron_builds::Launcher;
use asheron_engine::compare::Options;
use asheron_hunt::generate::Generator;
use asheron_hunt::{Baseline, Budget, Folder, Hunt, Search, Subject, Target};
use asheron_results::hunt::{Finding, Goal, HuntResult};
use tempfile::TempDir;

use crate::Result;

pub struct Hunted {
    result: HuntResult,
    /// The addresses of the functions that hold a bug.
    faulty: BTreeSet<u32>,
}

impl Hunted {
    /// As `oracle hunt all --live`, in an empty folder.
    pub fn new(build: Arc<Launcher>, time: Duration, faulty: BTreeSet<u32>) -> Result<Self> {
        static NEVER: AtomicBool = AtomicBool::new(false);
        let folder = TempDir::with_prefix("faulty-hunt")?;
        let hunt = Hunt {
            target: Target {
                goal: Goal::All,
                subject: Subject::Build(build),
                options: Options::default(),
            },
            generator: Generator::default(),
            baseline: Baseline::default(),
            folder: Folder::open(folder.path()).map_err(|error| error.to_string())?,
            budget: Budget {
                cases: None,
                time: Some(time),
                until_first: false,
                interrupted: &NEVER,
                started: Instant::now(),
            },
        };
        let search = Search::resume(&hunt, HuntResult::default());
        let result = search.and_then(|it| it.run(&[], |_| ()));
        let result = result.map_err(|error| error.to_string())?;
        Ok(Hunted { result, faulty })
    }

    fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.result.findings.iter().filter(|it| it.is_new())
    }

    fn bug_of(&self, finding: &Finding) -> Option<u32> {
        let head = finding.suspects.first().map(|it| it.address.0);
        head.filter(|it| self.faulty.contains(it))
    }

    pub fn print(&self, verbose: bool) {
        let named: BTreeSet<_> = self.findings().filter_map(|it| self.bug_of(it)).collect();
        let (named, faulty, run) = (named.len(), self.faulty.len(), self.result.run);
        let findings = self.findings().count();
        println!(
            "{named} of {faulty} named in {findings} findings, {} cases, {:.0} s",
            run.cases, run.seconds
        );
        for finding in self.findings().filter(|_| verbose) {
            let verdict = self.bug_of(finding).map_or("FALSE", |_| "right");
            let (name, confidence) = (finding.name(), finding.cause().confidence);
            println!("  {verdict}, {confidence:?}, {} hits: {name}", finding.hits);
        }
    }
}
