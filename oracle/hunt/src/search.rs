//! The hunt itself: rounds of cases on all cores, and triage between them.
//!
//! A round's plans are bred before it starts and its results are taken in order, so neither the
//! number of cores nor their timing changes what is found.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use asheron_formats::{Error, Result};
use asheron_results::hunt::{Effort, HuntResult};
use asheron_results::values::count;
use asheron_results::{CALLS, Gaps, Kind, Outcome, Scope};
use rayon::prelude::*;

use crate::inspect::unmet_need;
use crate::pool::Pool;
use crate::seed::{Seed, find_seeds};
use crate::setup::Hunt;
use crate::steer::{self, Steering};
use crate::tester::{Subject, Tester, Trial, Unplayed};
use crate::triage::Triage;

/// Rounds start short, so that an easy bug is reported at once.
const SHORTEST_ROUND: usize = 16;
const LONGEST_ROUND: usize = 512;
const SAVE_EVERY: Duration = Duration::from_secs(10);
/// With this many cases skipped and none played, the build will not play any.
const HOPELESS: usize = 100;

/// A trial, and what its study showed if it had one.
type Played = (Trial, Option<steer::Outcome>);

pub struct Search<'a> {
    hunt: &'a Hunt,
    /// Those that no thread is using.
    testers: Mutex<Vec<Tester>>,
    pool: Pool,
    triage: Triage<'a>,
    result: HuntResult,
    earlier: Effort,
    saved_at: Instant,
    gaps: Gaps,
    /// Why the first case that was not asked was not.
    why_not_asked: Option<String>,
}

impl<'a> Search<'a> {
    /// Takes up the findings that are in the folder already.
    pub fn resume(hunt: &'a Hunt, result: HuntResult) -> Result<Self> {
        let mut triage = Triage::new(hunt, result.subject().to_owned());
        let mut earlier = Effort::default();
        if let Some(last) = hunt.folder.earlier_result()? {
            earlier = last.total;
            triage.take_up(last)?;
        }
        Ok(Search {
            hunt,
            testers: Mutex::default(),
            pool: Pool::default(),
            triage,
            result,
            earlier,
            saved_at: Instant::now(),
            gaps: Gaps::default(),
            why_not_asked: None,
        })
    }

    /// Plays the folder's own plans and what is under `replay`, then new cases.
    pub fn run(
        mut self,
        replay: &[PathBuf],
        mut on_progress: impl FnMut(&HuntResult),
    ) -> Result<HuntResult> {
        let mut files = Vec::new();
        for path in replay.iter().chain([&self.hunt.folder.plans()]) {
            files.extend(find_seeds(path)?);
        }
        for files in files.chunks(LONGEST_ROUND) {
            let saved = files.iter().map(|path| Seed::load(path));
            self.result.run.replayed += self.round(saved.collect::<Result<_>>()?, true)?;
            on_progress(&self.result);
        }
        while let Some(length) = self.next_round() {
            let first = self.earlier.cases + self.result.run.cases;
            let breed = |case| Seed::Plan(self.pool.breed(self.result.seed, case as u64));
            let plans = (first..first + length).map(breed).collect();
            self.result.run.cases += self.round(plans, false)?;
            on_progress(&self.result);
        }
        self.save()?;
        self.triage.finish()?;
        self.save()?;
        let has_only_resumed =
            self.result.skipped + self.result.not_asked == 0 && self.result.new_findings() > 0;
        if self.result.run.frames == 0 && !has_only_resumed {
            let reason = self
                .result
                .skip_reason
                .as_deref()
                .or(self.why_not_asked.as_deref());
            let reason = reason.unwrap_or("there was no case to play");
            return Err(Error::new(format_args!("nothing was checked: {reason}")));
        }
        Ok(self.result)
    }

    fn next_round(&self) -> Option<usize> {
        let result = &self.result;
        let left = self.hunt.budget.cases.unwrap_or(usize::MAX) - result.run.cases;
        let is_hopeless = result.run.frames == 0 && result.skipped + result.not_asked >= HOPELESS;
        let length = (result.run.cases / 4).clamp(SHORTEST_ROUND, LONGEST_ROUND);
        (left > 0 && !is_hopeless && !self.triage.is_over()).then_some(length.min(left))
    }

    /// Returns how many cases it got through.
    fn round(&mut self, inputs: Vec<Seed>, are_saved: bool) -> Result<usize> {
        if self.triage.is_over() {
            return Ok(0);
        }
        let (hunt, first) = (self.hunt, self.earlier.cases + self.result.run.cases);
        let round = self.play_all(&inputs, first, are_saved);
        let count = round.len();
        for (number, (input, outcome)) in (first..).zip(round) {
            let has_played = self.result.run.frames > 0;
            let alive = |(trial, studied): (Trial, _)| Ok((trial.or_dead(has_played)?, studied));
            let (trial, studied) = match outcome.and_then(alive) {
                Ok(played) => played,
                // The interrupt may have reached the build too.
                Err(_) if hunt.budget.interrupted.load(Ordering::Relaxed) => continue,
                Err(Unplayed::NotAsked(reason)) => {
                    self.result.not_asked += 1;
                    self.why_not_asked.get_or_insert(reason);
                    continue;
                }
                Err(Unplayed::Skipped(reason)) => {
                    self.result.skipped += 1;
                    self.result.skip_reason.get_or_insert(reason);
                    continue;
                }
            };
            if self.result.unchecked.is_none() {
                let need = unmet_need(self.result.kind, &trial.playback.records);
                self.result.unchecked = need.map(str::to_owned);
            }
            if let Some(last) = trial.playback.records.last() {
                let lacking = self.gaps.see_state(&last.state, &last.state, "");
                if let Some(field) = lacking.iter().find(|&it| self.gaps.reported.contains(it)) {
                    let reason = format!("the build reports {field} in some cases only");
                    self.result.skipped += 1;
                    self.result.skip_reason.get_or_insert(reason);
                }
                last.calls.iter().for_each(|_| self.gaps.report(CALLS));
            }
            self.result.run.frames += trial.playback.records.len();
            if studied.is_some_and(|it| self.pool.offer(input.plan(), &it))
                && let Some(plan) = input.plan()
            {
                self.hunt.folder.save_plan(plan)?;
            }
            // The cases before it in this round have changed what is a repeat.
            let trial = self.triage.sieve().settle(trial);
            if self.triage.take(&trial, number)? {
                self.save()?;
            }
        }
        let has_reviewed = self.triage.review_if_due()?;
        self.update_result();
        if has_reviewed || self.saved_at.elapsed() > SAVE_EVERY {
            self.save()?;
        }
        Ok(count)
    }

    /// On all cores, for as long as there is time. The cases of one world go to one process.
    fn play_all<'s>(
        &self,
        inputs: &'s [Seed],
        first: usize,
        are_saved: bool,
    ) -> Vec<(&'s Seed, Result<Played, Unplayed>)> {
        let (hunt, testers) = (self.hunt, &self.testers);
        let (sieve, steering) = (self.triage.sieve(), &self.pool.steering);
        let play = |tester: &mut Tester, world: &mut Option<_>, number, input: &Seed| {
            let case = input.case_after(&hunt.generator, world.take());
            let case = case.map_err(|it| it.to_string())?;
            *world = Some(case.world.clone());
            tester.remember(input);
            let trial = sieve.settle(tester.test(&case, sieve.known)?);
            let study = || steering.study(&trial.playback, &hunt.target.options, number, are_saved);
            let studied = (are_saved || Steering::is_due(number)).then(study);
            Ok((trial, studied.flatten()))
        };
        let play_in_turn = |cases: &[(usize, &'s Seed)]| {
            let idle = testers.lock().unwrap().pop();
            let mut tester = idle.unwrap_or_else(|| Tester::new(hunt.target.hasty()));
            let mut world = None;
            let in_time = cases
                .iter()
                .filter(|_| !hunt.budget.is_over(Duration::ZERO));
            let played = in_time.map(|it| (it.1, play(&mut tester, &mut world, it.0, it.1)));
            let played: Vec<_> = played.collect();
            testers.lock().unwrap().push(tester);
            played
        };
        let cases: Vec<_> = (first..).zip(inputs).collect();
        let world = |it: &(usize, _)| Pool::first_in_its_world(it.0 as u64);
        let by_world: Vec<_> = cases.chunk_by(|a, b| world(a) == world(b)).collect();
        let by_world = by_world.into_par_iter().with_max_len(1);
        by_world.flat_map_iter(play_in_turn).collect()
    }

    fn update_result(&mut self) {
        let result = &mut self.result;
        result.run.seconds = self.hunt.budget.started.elapsed().as_secs_f64();
        result.total = self.earlier.plus(result.run);
        result.branches = self.pool.steering.branches();
        result.sites = (result.kind.wants(Kind::Divergence)).then(|| self.pool.steering.counts());
        result.interrupted = self.hunt.budget.interrupted.load(Ordering::Relaxed);
        result.rounding = self.triage.rounding;
        result.findings = self.triage.findings.clone();
        result.findings.sort_by_key(|it| (it.status, it.kind));
        result.has_known_skips = self.hunt.baseline.covers_skips(result);
        result.outcome = Outcome::of(result.new_findings() > 0, result.has_open_skips());

        let target = &self.hunt.target;
        let layers = match &target.subject {
            Subject::Build(launcher) => launcher.layers(),
            Subject::Physics(_) => None,
        };
        result.scope = match result.kind.wants(Kind::Divergence) {
            true => Scope::of_fields(|name| self.gaps.reported.contains(name)),
            false => Scope::default(),
        };
        (result.scope).narrow(target.options.allowed, target.options.tolerance, layers);
        let ways = [
            (result.unchecked.as_ref())
                .map(|_| "some kinds of wedge could not be looked for".to_owned()),
            (result.not_asked > 0)
                .then(|| format!("not asked: {}", count(result.not_asked, "case"))),
        ];
        result.scope.narrowed.extend(ways.into_iter().flatten());
    }

    fn save(&mut self) -> Result<()> {
        self.update_result();
        self.saved_at = Instant::now();
        self.hunt.folder.save_result(&self.result)
    }
}
