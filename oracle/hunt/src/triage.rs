//! From hits to findings: shrink, blame, and merge with what has the same cause.

use std::collections::HashMap;
use std::fs;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use asheron_analysis::blame::{Blame, blame};
use asheron_analysis::shrink::{Shrinker, Sighting, save};
use asheron_engine::compare::Playback;
use asheron_formats::{Case, Error, Library, Result, Source};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::Kind;
use asheron_results::hunt::{Finding, Goal, Status};

use crate::baseline::cause_name;
use crate::setup::Hunt;
use crate::tester::{Hit, Tester, Trial};

/// Bounds the shrinking of a case that makes a build hang, and how long a hunt outlasts its time.
const PATIENCE: Duration = Duration::from_secs(20);
/// Bounds the disk that a night takes.
const MOST_FINDINGS: usize = 200;

/// Hits that look alike. A few of them are triaged, ever more rarely, in case they differ in cause
/// or shrink further.
#[derive(Default)]
struct Lookalikes {
    hits: usize,
    finding: Option<usize>,
}

/// A case, and what the subject does wrong in it.
struct Reproduction {
    playback: Playback,
    hit: Hit,
    parting: Option<usize>,
}

pub struct Triage<'a> {
    hunt: &'a Hunt,
    tester: Tester,
    lookalikes: HashMap<(Kind, Status, String), Lookalikes>,
    pub findings: Vec<Finding>,
    /// The quirks that the subject has been shown to have. Other bugs are sought behind them.
    pub known: Quirks,
}

impl<'a> Triage<'a> {
    pub fn new(hunt: &'a Hunt) -> Self {
        Triage {
            hunt,
            tester: Tester::new(hunt.target.clone()),
            lookalikes: HashMap::new(),
            findings: Vec::new(),
            known: Quirks::NONE,
        }
    }

    /// Whether the hunt has had its time, or has the one finding that it was after.
    pub fn is_over(&self) -> bool {
        let budget = &self.hunt.budget;
        let has_enough = budget.until_first && self.findings.iter().any(Finding::is_new);
        has_enough || budget.is_over(Duration::ZERO)
    }

    /// Plays an earlier run's findings again, since the build may have changed.
    pub fn take_up(&mut self, earlier: Vec<Finding>) -> Result<()> {
        let goal = std::mem::replace(&mut self.tester.target.goal, Goal::All);
        // A finding whose scenario was deleted has been dismissed.
        for mut finding in earlier.into_iter().filter(|it| it.scenario.exists()) {
            let source = Source::Disk(finding.scenario.clone());
            let case = Arc::new(Library::default().load(&source)?);
            // One that cannot be played now is not thereby fixed.
            if let Ok(trial) = self.tester.test(&case, Quirks::NONE)
                && !self.hunt.budget.interrupted.load(Ordering::Relaxed)
            {
                let symptoms = trial.hits.iter().map(|hit| &hit.symptom);
                let alike = symptoms.filter(|it| it.kind == finding.kind);
                let absent = match trial.hits.iter().any(|it| it.symptom.kind == Kind::Crash) {
                    true => finding.status,
                    false => Status::Fixed,
                };
                finding.status = alike.map(Status::of).min().unwrap_or(absent);
                finding.retail_shares = finding.status == Status::Known;
                self.settle(&mut finding, &trial.playback);
            }
            self.findings.push(finding);
        }
        self.tester.target.goal = goal;
        Ok(())
    }

    /// Says whether the findings changed.
    pub fn take(&mut self, trial: &Trial, hit: &Hit, number: usize) -> Result<bool> {
        let status = Status::of(&hit.symptom);
        let key = (hit.symptom.kind, status, hit.mark.clone());
        let alike = self.lookalikes.entry(key.clone()).or_default();
        alike.hits += 1;
        let (hits, mut finding) = (alike.hits, alike.finding);

        let is_due = hits.is_power_of_two() && (status == Status::New || hits == 1);
        let is_first = hits == 1 && self.findings.iter().all(|it| it.kind != key.0);
        let mut changed = false;
        if (is_first || (is_due && !self.is_over()))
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
        let (tester, known, budget) = (&mut self.tester, self.known, &self.hunt.budget);
        let shrinker = Shrinker::new(tester.target.options.allowed);
        let must_be_clean = Tester::is_clean_in_retail(&playback.case);
        // A frame of run-up shows a reader how the mover got there.
        let must_lead_in = hit.symptom.frame > 0 && hit.symptom.kind != Kind::Divergence;
        let mut show = |case: &Arc<Case>| {
            let trial = tester.test(case, known).ok()?;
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
    fn file(&mut self, shown: Reproduction, number: usize) -> Result<Option<usize>> {
        // The interrupt may be what ended the build.
        let is_interrupted = self.hunt.budget.interrupted.load(Ordering::Relaxed);
        if is_interrupted && shown.hit.symptom.kind == Kind::Crash {
            return Ok(None);
        }
        let mut finding = self.describe(&shown, number)?;
        self.settle(&mut finding, &shown.playback);
        let identity = |it: &Finding| (it.kind, it.status, it.cause_name.clone());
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

        self.save(&mut finding, &shown)?;
        match twin {
            Some(index) => self.findings[index] = finding,
            None => self.findings.push(finding),
        }
        Ok(twin.or(Some(self.findings.len() - 1)))
    }

    fn save(&self, finding: &mut Finding, shown: &Reproduction) -> Result<()> {
        let about = format!("Found by `oracle hunt`: {}.", shown.hit.symptom);
        let (allowed, folder) = (self.hunt.target.options.patch(), &self.hunt.folder.path);
        let mut files = save(folder, &finding.name(), &about, &shown.playback, &allowed)?;
        if let Some(cut_off) = files.actual.take_if(|_| finding.kind == Kind::Crash) {
            fs::remove_file(cut_off).map_err(Error::new)?;
        }
        (finding.scenario, finding.expected) = (files.scenario, files.expected);
        finding.trace = files.actual;
        // Blame saw the case before it had a name.
        let trace = finding.trace.as_ref().unwrap_or(&finding.expected);
        let name = finding.scenario.file_prefix().unwrap_or_default().display();
        for cause in &mut finding.causes {
            cause.scenarios = vec![name.to_string()];
            cause.example.scenario = Some(name.to_string());
            cause.example.input = trace.display().to_string();
        }
        Ok(())
    }

    fn describe(&self, shown: &Reproduction, number: usize) -> Result<Finding> {
        let (case, hit) = (&shown.playback.case, &shown.hit);
        let status = Status::of(&hit.symptom);
        let blame = match status {
            Status::New if hit.symptom.kind != Kind::Crash => self.blame(shown)?,
            _ => Blame::default(),
        };
        let mut causes = blame.suspects.iter().map(cause_name);
        let is_known = |cause: &String| cause.parse().is_ok_and(|it| self.known.contains(it));
        let cause_name = match hit.symptom.kind {
            Kind::Crash => Some(hit.mark.clone()),
            Kind::Divergence => causes.find(|cause| !is_known(cause)),
            _ => causes.next(),
        };
        Ok(Finding {
            kind: hit.symptom.kind,
            status,
            retail_shares: status == Status::Known,
            scenario: Default::default(),
            expected: Default::default(),
            trace: None,
            frame: hit.symptom.frame,
            what: hit.symptom.what.clone(),
            lost_objects: hit.symptom.objects.clone(),
            cause_name,
            causes: blame.causes.into_iter().map(|it| it.cause).collect(),
            suspects: blame.suspects,
            moves: shown.parting.is_some(),
            objects: case.world.file.objects.len() + case.scenario.objects.len(),
            frames: case.scenario.frames.len(),
            hits: 0,
            first_case: number,
            picture: None,
        })
    }

    /// What `oracle diff` would say of its trace.
    fn blame(&self, shown: &Reproduction) -> Result<Blame> {
        let (options, frame) = (&self.hunt.target.options, shown.hit.symptom.frame);
        let compared = shown.playback.as_input(frame, options)?;
        Ok(match compared.input.summary.diverged {
            0 => Blame::default(),
            _ => blame(&mut [compared], options, &|_, _| ()),
        })
    }

    /// Applies the baseline, and learns the finding's quirk if that accounts for the whole case.
    fn settle(&mut self, finding: &mut Finding, playback: &Playback) {
        if !finding.is_new() {
            return;
        }
        if self.hunt.baseline.covers(finding) {
            finding.status = Status::Baseline;
        }
        let quirk = (finding.cause_name.as_ref()).and_then(|it| it.parse::<Quirk>().ok());
        let Some(quirk) = quirk.filter(|_| finding.kind == Kind::Divergence) else {
            return;
        };
        let known = self.known.with(quirk);
        if matches!(self.tester.divergence(playback, known), Ok(None)) {
            self.known = known;
        }
    }
}
