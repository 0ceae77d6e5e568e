//! From hits to findings: shrink, blame, and merge with what has the same cause.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use asheron_analysis::diff;
use asheron_analysis::shrink::{Files, Shrinker, Sighting, save};
use asheron_engine::compare::Playback;
use asheron_formats::{Case, Error, Library, Result, Source};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::Kind;
use asheron_results::hunt::{Finding, Goal, Standing};
use serde_json::Value;

use crate::baseline::{Baseline, cause_of};
use crate::folder::Folder;
use crate::search::Budget;
use crate::tester::{Hit, Target, Tester, Trial, Watch};

/// Bounds the shrinking of a case that makes a build hang, and how long a hunt outlasts its time.
const PATIENCE: Duration = Duration::from_secs(20);
/// Bounds the disk that a night takes.
const MOST_FINDINGS: usize = 200;

/// Hits that look alike. A few of them are triaged, ever more rarely, in case they differ in cause
/// or shrink further.
#[derive(Default)]
struct Lookalikes {
    hits: u64,
    finding: Option<usize>,
}

/// A case, and what the subject does wrong in it.
struct Reproduction {
    playback: Playback,
    hit: Hit,
    parting: Option<usize>,
}

pub struct Triage<'a> {
    tester: Tester,
    folder: &'a Folder,
    baseline: &'a Baseline,
    budget: &'a Budget<'a>,
    lookalikes: HashMap<(Kind, Standing, String), Lookalikes>,
    findings: Vec<Finding>,
    known: Quirks,
}

impl<'a> Triage<'a> {
    pub fn new(
        target: &Target,
        folder: &'a Folder,
        baseline: &'a Baseline,
        budget: &'a Budget<'a>,
    ) -> Self {
        Triage {
            tester: Tester::new(target.clone()),
            folder,
            baseline,
            budget,
            lookalikes: HashMap::new(),
            findings: Vec::new(),
            known: Quirks::NONE,
        }
    }

    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    pub fn has_a_new_finding(&self) -> bool {
        self.findings.iter().any(|it| it.standing == Standing::New)
    }

    /// The quirks that the subject has been shown to have. Other bugs are sought behind them.
    pub fn known(&self) -> Quirks {
        self.known
    }

    /// Plays an earlier run's findings again, since the build may have changed.
    pub fn take_up(&mut self, earlier: Vec<Finding>) -> Result<()> {
        let goal = std::mem::replace(&mut self.tester.target.goal, Goal::All);
        // A finding whose scenario was deleted has been dismissed.
        for mut finding in earlier.into_iter().filter(|it| it.scenario.exists()) {
            let source = Source::Disk(finding.scenario.clone());
            let case = Arc::new(Library::default().load(&source)?);
            // One that cannot be played now is not thereby fixed.
            if let Ok(trial) = self.tester.test(&case, Quirks::NONE, Watch::Nothing) {
                let symptoms = trial.hits.iter().map(|hit| &hit.symptom);
                let alike = symptoms.filter(|it| it.kind == finding.kind);
                let has_crashed = trial.hits.iter().any(|it| it.symptom.kind == Kind::Crash);
                let absent = if has_crashed {
                    finding.standing
                } else {
                    Standing::Fixed
                };
                finding.standing = alike.map(Standing::of).min().unwrap_or(absent);
                finding.retail_shares = finding.standing == Standing::Known;
                self.settle(&mut finding, &trial.playback);
            }
            self.findings.push(finding);
        }
        self.tester.target.goal = goal;
        Ok(())
    }

    /// Says whether the findings changed.
    pub fn take(&mut self, trial: &Trial, hit: &Hit, number: u64) -> Result<bool> {
        let standing = Standing::of(&hit.symptom);
        let key = (hit.symptom.kind, standing, hit.mark.clone());
        let alike = self.lookalikes.entry(key.clone()).or_default();
        alike.hits += 1;
        let (hits, mut finding) = (alike.hits, alike.finding);

        let is_due = hits.is_power_of_two() && (standing == Standing::New || hits == 1);
        let is_first = hits == 1 && self.findings.iter().all(|it| it.kind != key.0);
        let is_over = self.budget.is_over(Duration::ZERO)
            || (self.budget.until_first && self.has_a_new_finding());
        let mut changed = false;
        if (is_first || (is_due && !is_over))
            && let Some(shown) = self.shrink(trial, hit)
        {
            finding = self.file(shown, number)?;
            self.lookalikes.entry(key).or_default().finding = finding;
            changed = true;
        }
        if let Some(index) = finding {
            self.findings[index].hits += 1;
        }
        Ok(changed)
    }

    /// `None` if a quirk that has become known since accounts for the hit.
    fn shrink(&mut self, found: &Trial, hit: &Hit) -> Option<Reproduction> {
        let playback = &found.playback;
        let must_part = found.parting.is_some() && hit.symptom.is_a_fault();
        let (tester, known, budget) = (&mut self.tester, self.known, self.budget);
        let shrinker = Shrinker::new(tester.target.options.allowed);
        let must_be_clean = Tester::is_clean_in_retail(&playback.case);
        // A frame of run-up shows a reader how the mover got there.
        let must_lead_in = hit.symptom.frame > 0 && hit.symptom.kind != Kind::Divergence;
        let mut show = |case: &Arc<Case>| {
            let trial = tester.test(case, known, Watch::Nothing).ok()?;
            let hit = trial.hits.into_iter().find(|it| it.is_like(&hit.symptom))?;
            let is_as_plain = (hit.symptom.frame > 0 || !must_lead_in)
                && (!must_part || trial.parting.is_some())
                && (!must_be_clean || Tester::is_clean_in_retail(case));
            is_as_plain.then_some(Reproduction {
                playback: trial.playback,
                hit,
                parting: trial.parting,
            })
        };
        let started = Instant::now();
        let smallest = shrinker.shrink(&playback.case, |case| {
            let is_late = started.elapsed() > PATIENCE || budget.is_over(PATIENCE);
            let shown = if is_late { None } else { show(case) }?;
            let parting = shown.parting.filter(|_| must_part);
            let last = shown.hit.symptom.shown_by.max(parting.unwrap_or(0));
            // The build's states lead into a lost object, where no case should start.
            Some(match shown.hit.symptom.objects.is_empty() {
                true => Sighting::at(last).following(shown.playback.states()),
                false => Sighting::at(last),
            })
        });
        let as_found = || Reproduction {
            playback: playback.clone(),
            hit: hit.clone(),
            parting: found.parting,
        };
        // A crash counts even if it needs what the build played before.
        let stands = hit.symptom.kind == Kind::Crash || budget.is_over(PATIENCE);
        match smallest {
            Some(smallest) => show(&smallest.case).or_else(|| Some(as_found())),
            None => stands.then(as_found),
        }
    }

    /// Returns the index of its finding.
    fn file(&mut self, shown: Reproduction, number: u64) -> Result<Option<usize>> {
        let mut finding = self.describe(&shown, number)?;
        self.settle(&mut finding, &shown.playback);
        let identity = |it: &Finding| (it.kind, it.standing, it.cause.clone());
        let twin = self
            .findings
            .iter()
            .position(|it| identity(it) == identity(&finding));
        match twin.map(|index| &self.findings[index]) {
            Some(old) if old.bulk() > finding.bulk() => {
                (finding.hits, finding.first_case) = (old.hits, old.first_case);
                for path in old.trace.iter().chain([&old.scenario, &old.expected]) {
                    // A file that stays only makes the new one take another name.
                    let _ = fs::remove_file(path);
                }
            }
            None if self.findings.len() < MOST_FINDINGS => {}
            _ => return Ok(twin),
        }

        let files = self.save(self.folder.path(), &finding.name(), &shown)?;
        (finding.scenario, finding.expected) = (files.scenario, files.expected);
        finding.trace = files.actual;
        match twin {
            Some(index) => self.findings[index] = finding,
            None => self.findings.push(finding),
        }
        Ok(twin.or(Some(self.findings.len() - 1)))
    }

    fn save(&self, folder: &Path, name: &str, shown: &Reproduction) -> Result<Files> {
        let about = format!("Found by `oracle hunt`: {}.", shown.hit.symptom);
        let allowed = self.tester.target.options.patch();
        let mut files = save(folder, name, &about, &shown.playback, &allowed)?;
        if let Some(cut_off) = files
            .actual
            .take_if(|_| shown.hit.symptom.kind == Kind::Crash)
        {
            fs::remove_file(cut_off).map_err(Error::new)?;
        }
        Ok(files)
    }

    fn describe(&self, shown: &Reproduction, number: u64) -> Result<Finding> {
        let (case, hit) = (&shown.playback.case, &shown.hit);
        let standing = Standing::of(&hit.symptom);
        let suspects = match standing {
            Standing::New => self.blame(shown)?,
            _ => Vec::new(),
        };
        let mut causes = suspects.iter().filter_map(cause_of);
        let is_known = |cause: &String| cause.parse().is_ok_and(|it| self.known.contains(it));
        let cause = match hit.symptom.kind {
            Kind::Crash => Some(hit.mark.clone()),
            Kind::Divergence => causes.find(|cause| !is_known(cause)),
            _ => causes.next(),
        };
        Ok(Finding {
            kind: hit.symptom.kind,
            standing,
            retail_shares: standing == Standing::Known,
            scenario: Default::default(),
            expected: Default::default(),
            trace: None,
            frame: hit.symptom.frame,
            what: hit.symptom.what.clone(),
            lost_objects: hit.symptom.objects.clone(),
            cause,
            suspects,
            moves: shown.parting.is_some(),
            objects: case.world.file.objects.len() + case.scenario.objects.len(),
            frames: case.scenario.frames.len(),
            hits: 0,
            first_case: number,
        })
    }

    /// What `oracle diff` says of the shown's trace.
    fn blame(&self, shown: &Reproduction) -> Result<Vec<Value>> {
        let scratch = tempfile::tempdir().map_err(Error::new)?;
        let Some(trace) = self.save(scratch.path(), "the-finding", shown)?.actual else {
            return Ok(Vec::new());
        };
        let sources = vec![Ok(Source::Disk(trace))];
        let outcome = diff(
            sources,
            &Library::default(),
            &self.tester.target.options,
            || {},
        );
        let suspects = outcome.suspects.iter().map(serde_json::to_value);
        suspects.collect::<Result<_, _>>().map_err(Error::new)
    }

    /// Applies the baseline, and learns the finding's quirk if that accounts for the whole case.
    fn settle(&mut self, finding: &mut Finding, playback: &Playback) {
        if finding.standing != Standing::New {
            return;
        }
        if self.baseline.covers(finding) {
            finding.standing = Standing::Baseline;
        }
        let quirk = finding
            .cause
            .as_ref()
            .and_then(|it| it.parse::<Quirk>().ok());
        let Some(quirk) = quirk.filter(|_| finding.kind == Kind::Divergence) else {
            return;
        };
        let known = self.known.with(quirk);
        if matches!(self.tester.divergence(playback, known), Ok(None)) {
            self.known = known;
        }
    }
}
