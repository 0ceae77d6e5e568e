//! What each bug does to the core traces, alone and computing exactly.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use asheron_engine::compare::Options;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::bugs::{Bug, Half};
use crate::faulty::{Faults, Program, files_in};
use crate::{Result, judge};

#[derive(Serialize, Deserialize)]
pub struct Survey {
    /// Of all core traces.
    frames: usize,
    /// For each bug, the frames that diverge; `None` if it panics or spins.
    diverged: Vec<Option<usize>>,
}

impl Survey {
    /// It is kept for as long as the program and its sound traces stay the same.
    pub fn of(program: &Program, bugs: &[Bug]) -> Result<Self> {
        let sound = program.traces(&Faults::default())?;
        let sound = sound.ok_or("the program fails with no bug planted")?;
        let mut hasher = DefaultHasher::new();
        for file in [vec![program.path.clone()], files_in(sound.path())?].concat() {
            fs::read(file)?.hash(&mut hasher);
        }
        let kept = (program.folder).join(format!("survey-{:016x}.json", hasher.finish()));
        if let Some(survey) = (fs::read(&kept).ok()).and_then(|it| serde_json::from_slice(&it).ok())
        {
            return Ok(survey);
        }

        eprintln!("Trying each of {} bugs alone, once", bugs.len());
        let options = Options {
            exact: true,
            ..verdicts_only()
        };
        let summary = judge(&[sound.path().to_owned()], &options).summary;
        if summary.exact == 0 || summary.exact != summary.total() {
            return Err(format!("with no bug planted the copy is not exact: {summary:?}").into());
        }
        let diverged = bugs
            .par_iter()
            .map(|bug| try_alone(program, bug, sound.path()));
        let survey = Survey {
            frames: summary.total(),
            diverged: diverged.collect::<Result<_>>()?,
        };
        fs::write(kept, serde_json::to_vec(&survey)?)?;
        Ok(survey)
    }

    pub fn diverged(&self, bug: &Bug) -> Option<usize> {
        self.diverged[bug.number - 1]
    }

    pub fn counts(&self, bug: &Bug) -> bool {
        self.diverged(bug).is_some_and(|frames| frames > 0)
    }

    /// Whether it would bury any other bugs beside it.
    pub fn is_broad(&self, bug: &Bug) -> bool {
        self.diverged(bug).is_some_and(|it| it * 4 > self.frames)
    }

    /// How many bugs of each kind count in each half. It names none.
    pub fn print(&self, bugs: &[Bug]) {
        let mut kinds: Vec<_> = bugs.iter().map(|bug| bug.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        println!("half   kind     bugs  count  of them broad  panic or spin");
        for (name, half) in [("tune", Half::Tune), ("score", Half::Score)] {
            for &kind in &kinds {
                let these = || {
                    bugs.iter()
                        .filter(|it| it.kind == kind && it.half() == half)
                };
                let all = these().count();
                let count = these().filter(|bug| self.counts(bug)).count();
                let broad = these().filter(|bug| self.is_broad(bug)).count();
                let broken = these().filter(|bug| self.diverged(bug).is_none()).count();
                println!("{name:6} {kind:8} {all:4} {count:6} {broad:14} {broken:14}");
            }
        }
    }

    /// Plays the bugs that do not count on the whole corpus, where every bit has to agree.
    pub fn print_holes(&self, program: &Program, bugs: &[&Bug]) -> Result<()> {
        for bug in bugs.iter().filter(|bug| self.diverged(bug) == Some(0)) {
            let options = Options {
                exact: true,
                build: Some(program.launcher(&Faults::only(bug))?),
                ..verdicts_only()
            };
            let result = judge(&[], &options);
            let verdict = match (result.summary.diverged, result.errors.first()) {
                (0, Some(error)) => format!("fails, {error}"),
                (0, None) => "A HOLE".to_owned(),
                _ => "changes a state of the corpus".to_owned(),
            };
            let (number, address) = (bug.number, bug.address);
            println!("{number:3} {address:#010X} {verdict}: {}", bug.change);
        }
        Ok(())
    }
}

fn verdicts_only() -> Options {
    Options {
        no_blame: true,
        ..Options::default()
    }
}

fn try_alone(program: &Program, bug: &Bug, sound: &Path) -> Result<Option<usize>> {
    let Some(traces) = program.traces(&Faults::only(bug))? else {
        return Ok(None);
    };
    let mut changed = Vec::new();
    for (faulty, sound) in files_in(traces.path())?.into_iter().zip(files_in(sound)?) {
        if fs::read(&faulty)? != fs::read(sound)? {
            changed.push(faulty);
        }
    }
    if changed.is_empty() {
        return Ok(Some(0));
    }
    let result = judge(&changed, &verdicts_only());
    match result.errors.first() {
        Some(error) => Err(format!("bug {}: {error}", bug.number).into()),
        None => Ok(Some(result.summary.diverged)),
    }
}
