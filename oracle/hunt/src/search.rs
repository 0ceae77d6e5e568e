//! The hunt itself: rounds of cases on all cores, and triage between them.
//!
//! A round's plans are bred before it starts and its results are taken in order, so neither the
//! number of cores nor their timing changes what is found.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use asheron_formats::{Error, Result};
use asheron_physics::quirks::Quirks;
use asheron_results::hunt::{Effort, Report};
use rayon::prelude::*;

use crate::baseline::Baseline;
use crate::folder::Folder;
use crate::generate::Generator;
use crate::pool::{Bytes, Pool};
use crate::saved::{Saved, find_saved};
use crate::tester::{Target, Tester, Trial, Watch, unmet_need};
use crate::triage::Triage;

/// Rounds start short, so that an easy bug is reported at once.
const SHORTEST_ROUND: u64 = 16;
const LONGEST_ROUND: u64 = 512;
/// Watching the branches makes a case some 50 times slower, and soon few cases reach a new one. So it
/// is done for one case in two at first, and in the end for one in this many.
const RAREST_WATCH: u64 = 2048;
const SAVE_EVERY: Duration = Duration::from_secs(10);
/// With this many cases skipped and none played, the build will not play any.
const HOPELESS: u64 = 100;

/// When to stop.
pub struct Budget<'a> {
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub until_first: bool,
    pub interrupted: &'a AtomicBool,
    pub started: Instant,
}

impl Budget<'_> {
    /// Whether the hunt was interrupted, or is more than `grace` past its time.
    pub fn is_over(&self, grace: Duration) -> bool {
        let is_past = |time: Duration| self.started.elapsed() >= time.saturating_add(grace);
        self.interrupted.load(Ordering::Relaxed) || self.time.is_some_and(is_past)
    }
}

pub struct Search<'a> {
    players: Players<'a>,
    folder: &'a Folder,
    budget: &'a Budget<'a>,
    pool: Pool,
    triage: Triage<'a>,
    report: Report,
    earlier: Effort,
    saved_at: Instant,
}

/// A case that was played, or why it was not.
struct Played {
    plan: Option<Bytes>,
    outcome: Result<Trial, String>,
}

/// What the threads share.
struct Players<'a> {
    target: &'a Target,
    generator: &'a Generator,
    idle: Mutex<Vec<Tester>>,
}

impl Players<'_> {
    fn play(&self, input: Saved, known: Quirks, watch: Watch) -> Played {
        let case = input.case(self.generator);
        let plan = match input {
            Saved::Plan(plan) => Some(plan),
            Saved::Scenario(_) => None,
        };
        let idle = self.idle.lock().unwrap().pop();
        let mut tester = idle.unwrap_or_else(|| Tester::new(self.target.clone()));
        let case = case.map_err(|error| error.to_string());
        let outcome = case.and_then(|case| tester.test(&case, known, watch));
        self.idle.lock().unwrap().push(tester);
        Played { plan, outcome }
    }
}

impl<'a> Search<'a> {
    /// Takes up the findings that are in the folder already.
    pub fn resume(
        target: &'a Target,
        generator: &'a Generator,
        folder: &'a Folder,
        baseline: &'a Baseline,
        budget: &'a Budget<'a>,
        report: Report,
    ) -> Result<Self> {
        let mut triage = Triage::new(target, folder, baseline, budget);
        let mut earlier = Effort::default();
        if let Some(last) = folder.earlier_report()? {
            earlier = last.total;
            triage.take_up(last.findings)?;
        }
        Ok(Search {
            players: Players {
                target,
                generator,
                idle: Mutex::default(),
            },
            folder,
            budget,
            pool: Pool::default(),
            triage,
            report,
            earlier,
            saved_at: Instant::now(),
        })
    }

    /// Plays the folder's own plans and what is under `replay`, then new cases.
    pub fn run(
        mut self,
        replay: &[PathBuf],
        mut on_progress: impl FnMut(&Report),
    ) -> Result<Report> {
        let mut files = Vec::new();
        for path in replay.iter().chain([&self.folder.plans()]) {
            files.extend(find_saved(path)?);
        }
        for files in files.chunks(LONGEST_ROUND as usize) {
            let saved = files.iter().map(|path| Saved::load(path));
            self.report.run.replayed += self.round(saved.collect::<Result<_>>()?, 1)?;
            on_progress(&self.report);
        }
        while let Some(length) = self.next_round() {
            let first = self.earlier.cases + self.report.run.cases;
            let breed = |case| Saved::Plan(self.pool.breed(self.report.seed, case));
            let plans = (first..first + length).map(breed).collect();
            self.report.run.cases += self.round(plans, (first / 64).clamp(2, RAREST_WATCH))?;
            on_progress(&self.report);
        }
        self.update_report();
        self.folder.save_report(&self.report)?;
        let has_only_resumed = self.report.skipped == 0 && self.report.new_findings() > 0;
        if self.report.run.frames == 0 && !has_only_resumed {
            let reason = self.report.skip_reason.as_deref();
            let reason = reason.unwrap_or("there was no case to play");
            return Err(Error::new(format_args!("nothing was checked: {reason}")));
        }
        Ok(self.report)
    }

    fn next_round(&self) -> Option<u64> {
        let report = &self.report;
        let left = self.budget.cases.unwrap_or(u64::MAX) - report.run.cases;
        let is_hopeless = report.run.frames == 0 && report.skipped >= HOPELESS;
        let length = (report.run.cases / 4).clamp(SHORTEST_ROUND, LONGEST_ROUND);
        (left > 0 && !is_hopeless && !self.is_over()).then_some(length.min(left))
    }

    fn is_over(&self) -> bool {
        let has_enough = self.budget.until_first && self.triage.has_a_new_finding();
        has_enough || self.budget.is_over(Duration::ZERO)
    }

    /// Returns how many cases it got through.
    fn round(&mut self, inputs: Vec<Saved>, watch_every: u64) -> Result<u64> {
        if self.is_over() {
            return Ok(0);
        }
        let (players, budget, known) = (&self.players, self.budget, self.triage.known());
        let first = self.earlier.cases + self.report.run.cases;
        let play = |(index, input): (usize, Saved)| {
            let watch = match (first + index as u64) % watch_every {
                0 => Watch::Branches,
                _ => Watch::Nothing,
            };
            (!budget.is_over(Duration::ZERO)).then(|| players.play(input, known, watch))
        };
        let inputs = inputs.into_par_iter().enumerate();
        let results: Vec<_> = inputs.filter_map(play).collect();
        let count = results.len() as u64;
        for (number, played) in (first..).zip(results) {
            let has_played = self.report.run.frames > 0;
            let trial = match played.outcome.and_then(|trial| trial.or_dead(has_played)) {
                Ok(trial) => trial,
                Err(reason) => {
                    self.report.skipped += 1;
                    self.report.skip_reason.get_or_insert(reason);
                    continue;
                }
            };
            if self.report.unchecked.is_none() {
                let need = unmet_need(self.report.kind, &trial.playback.states());
                self.report.unchecked = need.map(str::to_owned);
            }
            self.report.run.frames += trial.playback.records.len() as u64;
            if let Some(plan) = played.plan
                && self.pool.offer(&plan, &trial.branches)
            {
                self.folder.save_plan(&plan)?;
            }
            for hit in &trial.hits {
                if self.triage.take(&trial, hit, number)? {
                    self.save()?;
                }
            }
        }
        self.update_report();
        if self.saved_at.elapsed() > SAVE_EVERY {
            self.save()?;
        }
        Ok(count)
    }

    fn update_report(&mut self) {
        let report = &mut self.report;
        report.run.seconds = self.budget.started.elapsed().as_secs_f64();
        report.total = self.earlier.plus(report.run);
        report.branches = self.pool.branches();
        report.interrupted = self.budget.interrupted.load(Ordering::Relaxed);
        report.findings = self.triage.findings().to_vec();
        report.findings.sort_by_key(|it| (it.standing, it.kind));
    }

    fn save(&mut self) -> Result<()> {
        self.update_report();
        self.saved_at = Instant::now();
        self.folder.save_report(&self.report)
    }
}
