//! What the targets of movement call. They are set up by environment variables.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, process};

use asheron_builds::Launcher;
use asheron_engine::compare::Options;
use asheron_formats::{Error, Result, write_files};
use asheron_hunt::generate::Generator;
use asheron_hunt::{
    Confirmation, Hit, Known, Referee, Seed, Subject, Target, Tester, Unplayed, digest,
};
use asheron_physics::quirks::Quirks;
use asheron_results::hunt::Goal;

const TIMEOUT: Duration = Duration::from_secs(10);
/// Inputs kept by one process for each look of a hit.
const MOST_KEPT: usize = 2;
const HOPELESS: usize = 100;

struct Fuzzer {
    tester: Tester,
    referee: Referee,
    /// Where hits go, in place of a panic.
    keep_in: Option<PathBuf>,
    kept: HashMap<String, usize>,
    has_played: bool,
    skipped: usize,
}

thread_local! {
    static FUZZER: RefCell<Option<Fuzzer>> = const { RefCell::new(None) };
}

/// Plays the case that `bytes` stand for.
///
/// # Panics
/// On what a hunt would make a finding of, unless `ORACLE_KEEP` names a folder to save it in.
pub fn movement(goal: Goal, bytes: &[u8]) {
    FUZZER.with_borrow_mut(|fuzzer| {
        let fuzzer = fuzzer.get_or_insert_with(|| or_exit(Fuzzer::from_environment(goal)));
        or_exit(fuzzer.play(bytes));
    });
}

fn or_exit<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        process::exit(2)
    })
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.trim().is_empty())
}

fn quirks(name: &str) -> Result<Quirks> {
    let quirks = variable(name).unwrap_or_default().parse();
    quirks.map_err(|unknown| Error::new(format_args!("{name}: {unknown}")))
}

impl Fuzzer {
    fn from_environment(goal: Goal) -> Result<Self> {
        let subject = match (variable("ORACLE_LIVE"), quirks("ORACLE_QUIRKS")?) {
            (None, quirks) => Subject::Physics(quirks),
            (Some(line), Quirks::NONE) => Subject::Build(Launcher::live(&line, TIMEOUT)?),
            _ => return Err(Error::new("set ORACLE_LIVE or ORACLE_QUIRKS, and not both")),
        };
        let options = Options {
            allowed: quirks("ORACLE_ALLOW")?,
            ..Options::default()
        };
        let target = Target {
            goal,
            subject,
            options,
        };
        Ok(Fuzzer {
            referee: Referee::new(target.clone()),
            tester: Tester::new(target),
            keep_in: variable("ORACLE_KEEP").map(PathBuf::from),
            kept: HashMap::new(),
            has_played: false,
            skipped: 0,
        })
    }

    fn play(&mut self, bytes: &[u8]) -> Result<()> {
        let case = Seed::from_input(bytes)?.case(&Generator::default())?;
        let known = Known::default();
        let trial = self.tester.test(&case, &known);
        match trial.and_then(|trial| trial.or_dead(self.has_played)) {
            Ok(trial) => {
                self.has_played = true;
                if trial.faults().next().is_none() {
                    return Ok(());
                }
                match self.referee.confirm(&trial, &known) {
                    Confirmation::Steady => {
                        trial.faults().try_for_each(|it| self.report(it, bytes))
                    }
                    Confirmation::Rounding => Ok(()),
                    Confirmation::Unsteady(hit) => self.report(&hit, bytes),
                }
            }
            Err(Unplayed::Skipped(reason) | Unplayed::NotAsked(reason))
                if !self.has_played && self.skipped >= HOPELESS =>
            {
                Err(Error::new(format_args!("nothing was checked: {reason}")))
            }
            Err(Unplayed::Skipped(reason) | Unplayed::NotAsked(reason)) => {
                if self.skipped == 0 {
                    eprintln!("skipping a case: {reason}");
                }
                self.skipped += 1;
                Ok(())
            }
        }
    }

    fn report(&mut self, hit: &Hit, bytes: &[u8]) -> Result<()> {
        let symptom = &hit.symptom;
        let Some(folder) = &self.keep_in else {
            panic!("{}: {symptom}", symptom.kind);
        };
        let look = format!("{}-{}", symptom.kind, digest(hit.mark.as_bytes()));
        let kept = self.kept.entry(look.clone()).or_default();
        *kept += 1;
        if *kept > MOST_KEPT {
            return Ok(());
        }
        // Later processes overwrite these, which bounds the disk that a frequent bug takes.
        write_files(&[(folder.join(format!("{look}-{kept}")), bytes)])
    }
}
