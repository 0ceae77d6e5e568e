//! Playing one case in the thing under test, and saying what is wrong with it.

use std::sync::Arc;

use asheron_builds::{Build, Failure, Launcher};
use asheron_engine::PhysicsBuild;
use asheron_engine::compare::{Judged, Options, Playback};
use asheron_engine::detect::{examine, parting};
use asheron_formats::Case;
use asheron_physics::quirks::Quirks;
use asheron_physics::with_shortcuts;
use asheron_results::hunt::Goal;
use asheron_results::{Kind, Patch, Symptom};
use asheron_scenario::State;

use crate::history::History;
use crate::known::Known;
use crate::seed::Seed;

/// The thing under test.
#[derive(Clone)]
pub enum Subject {
    Physics(Quirks),
    Build(Arc<Launcher>),
}

/// What is hunted, and in what.
#[derive(Clone)]
pub struct Target {
    pub goal: Goal,
    pub subject: Subject,
    /// With no build of its own.
    pub options: Options,
}

/// Something wrong with a case.
#[derive(Clone, Debug)]
pub struct Hit {
    pub symptom: Symptom,
    /// Tells hits of one kind apart cheaply, before blame has been asked.
    pub mark: String,
}

/// What the subject made of a case.
#[derive(Clone)]
pub struct Trial {
    /// Cut short if it crashed, or declined a frame.
    pub playback: Playback,
    /// The first of each kind and status.
    pub hits: Vec<Hit>,
    /// The first frame in which the mover is visibly not where retail has it.
    pub parting: Option<usize>,
    /// The first frame that diverges, behind the known bugs if they leave one. A hunt for a wedge
    /// looks only where there is a wedge.
    pub(crate) diverges: Option<usize>,
    /// A known bug that acts in that frame, and whether the known bugs give all of the case.
    pub(crate) near: Option<usize>,
    pub(crate) is_explained: bool,
    pub(crate) has_rounding: bool,
    pub(crate) history: History,
}

/// Why a case gave no verdict.
pub enum Unplayed {
    Skipped(String),
    /// It needs a layer that the build lacks, or `physics` itself will not play it.
    NotAsked(String),
}

impl From<String> for Unplayed {
    fn from(reason: String) -> Self {
        Unplayed::Skipped(reason)
    }
}

impl Trial {
    fn new(playback: Playback, expected: &[State]) -> Self {
        Trial {
            parting: parting(expected, &playback.states()),
            playback,
            hits: Vec::new(),
            diverges: None,
            near: None,
            is_explained: false,
            has_rounding: false,
            history: History::default(),
        }
    }

    /// The hits that neither retail nor an allowed quirk shares.
    pub fn faults(&self) -> impl Iterator<Item = &Hit> {
        self.hits.iter().filter(|it| it.symptom.is_a_fault())
    }

    /// A build that has never played a frame does not have a bug: it does not run.
    pub fn or_dead(mut self, has_played: bool) -> Result<Self, Unplayed> {
        match self
            .hits
            .pop_if(|_| !has_played && self.playback.records.is_empty())
        {
            Some(crash) => Err(crash.symptom.what.into()),
            None => Ok(self),
        }
    }
}

/// One thread's means of testing.
pub struct Tester {
    pub target: Target,
    build: Option<Box<dyn Build>>,
    /// Of the build's present process.
    loads: usize,
    history: History,
}

impl Tester {
    pub fn new(target: Target) -> Self {
        let build = match &target.subject {
            Subject::Physics(_) => None,
            Subject::Build(launcher) => Some(launcher.build()),
        };
        Tester {
            target,
            build,
            loads: 0,
            history: History::default(),
        }
    }

    /// Goes on with a new process of the build.
    pub(crate) fn restart(&mut self) {
        if self.loads > 0 {
            *self = Tester::new(self.target.clone());
        }
    }

    pub(crate) fn loads(&self) -> usize {
        self.loads
    }

    /// Notes the case that is tested next, in case a later fault needs it.
    pub(crate) fn remember(&mut self, seed: &Seed) {
        if self.history.is_spoilt() {
            self.restart();
        }
        if self.build.is_some() {
            self.history.push(seed);
        }
    }

    /// Plays as much of a case as the subject will, and does not judge it.
    pub(crate) fn record(&mut self, case: &Arc<Case>) -> (Playback, Option<Failure>) {
        let (playback, failure) = match (&mut self.build, &self.target.subject) {
            (Some(build), _) => Playback::record(build.as_mut(), case.clone()),
            (None, Subject::Physics(quirks)) => record_physics(case, *quirks),
            (None, Subject::Build(_)) => unreachable!("`new` makes its build"),
        };
        self.loads += 1;
        (playback, failure.map(|it| it.0))
    }

    /// Fails with the reason where the case cannot be played.
    pub fn test(&mut self, case: &Arc<Case>, known: &Known) -> Result<Trial, Unplayed> {
        let allowed = self.target.options.allowed;
        let retail = match allowed {
            // They change no bit, and any frame that differs is played again without them.
            Quirks::NONE => with_shortcuts(|| play(case, allowed)),
            _ => play(case, allowed),
        };
        let retail = retail.map_err(Unplayed::NotAsked)?;
        let expected = retail.states();
        let (playback, failure) = match self.target.subject {
            Subject::Physics(quirks) if quirks == allowed => (retail, None),
            _ => self.record(case),
        };
        let mut trial = Trial::new(playback, &expected);
        trial.history = self.history.clone();
        let played = trial.playback.records.len();
        match failure {
            None => self.inspect(&mut trial, &expected, known)?,
            Some(Failure::Unsupported(reason)) => {
                // What it got wrong before it declined is still wrong.
                trial.playback.case = case.truncated(played);
                let is_judged =
                    played > 0 && self.inspect(&mut trial, &expected[..played], known).is_ok();
                if !is_judged || trial.faults().next().is_none() {
                    return Err(match &self.target.subject {
                        Subject::Build(it) if it.may_decline(case, played) => {
                            Unplayed::NotAsked(reason)
                        }
                        _ => Unplayed::Skipped(reason),
                    });
                }
            }
            Some(broken) if self.build.is_none() => return Err(broken.to_string().into()),
            Some(broken) => {
                trial.hits.push(crash(played, broken.to_string()));
                (self.loads, self.history) = Default::default();
            }
        }
        Ok(trial)
    }

    /// The trial of a case that has been played already.
    pub(crate) fn judge(&self, playback: &Playback, known: &Known) -> Option<Trial> {
        let expected = play(&playback.case, self.target.options.allowed)
            .ok()?
            .states();
        let mut trial = Trial::new(playback.clone(), &expected);
        self.inspect(&mut trial, &expected, known).ok()?;
        Some(trial)
    }

    fn inspect(&self, trial: &mut Trial, expected: &[State], known: &Known) -> Result<(), String> {
        let Target { goal, options, .. } = &self.target;
        let (states, is_compared) = (trial.playback.states(), goal.wants(Kind::Divergence));
        if !is_compared && let Some(need) = unmet_need(*goal, &states) {
            return Err(need.to_owned());
        }
        let (mut diverged, mut skips) = (states != expected, None);
        // A build may differ in its calls alone.
        if is_compared && (diverged || self.build.is_some()) {
            skips = self.compare(trial, known)?;
            diverged = trial.diverges.is_some();
        }
        let may_lack_objects = diverged && goal.wants(Kind::LostObject);
        for symptom in examine(
            &trial.playback.case,
            &options.patch(),
            &states,
            may_lack_objects,
        ) {
            let is_repeat = trial.hits.iter().any(|hit| hit.is_like(&symptom));
            if goal.wants(symptom.kind) && symptom.retail_shares.is_some() && !is_repeat {
                let mark = String::new();
                trial.hits.push(Hit { symptom, mark });
            }
        }
        // Retail ends a hang by standing the mover where it is, which can look just the same.
        let has_parted = trial.parting.is_some();
        (trial.hits).retain(|hit| has_parted || !hit.is_a_faulty_wedge());
        let has_a_fault = trial.faults().next().is_some();
        if !is_compared && has_a_fault {
            skips = self.compare(trial, known)?;
        }
        // If retail takes each step as the build does, only rounding has led the build into it.
        if trial.diverges.is_none() && skips.is_none() {
            trial.has_rounding |= has_a_fault;
            trial.hits.retain(|hit| !hit.symptom.is_a_fault());
        }
        skips
            .filter(|_| trial.diverges.is_none())
            .map_or(Ok(()), Err)
    }

    /// Finds the first divergence, and says why some frames could not be checked.
    fn compare(&self, trial: &mut Trial, known: &Known) -> Result<Option<String>, String> {
        let (playback, options) = (&trial.playback, &self.target.options);
        let is_wanted = self.target.goal.wants(Kind::Divergence);
        if let Some((frame, bug)) = known.explain(playback, options) {
            (trial.diverges, trial.near, trial.is_explained) = (Some(frame), Some(bug), true);
            let what = "a known bug acts".to_owned();
            let hit = is_wanted.then(|| fault(Kind::Divergence, frame, what, String::new()));
            trial.hits.extend(hit);
            return Ok(None);
        }
        let check = playback.check(options).map_err(|error| error.cause)?;
        trial.has_rounding = check.summary.rounding > 0;
        let skips = check.skip_reason.clone();
        let Some(mut first) = Judged::first_of(check) else {
            return Ok(skips);
        };
        let patch = known.patch();
        if patch != Patch::RETAIL {
            // A patch that was named in error parts from the build where retail does not.
            let is_wrong = |it: &Judged| {
                let judged = playback.frame(it.frame, options);
                !judged.is_ok_and(|judged| judged.divergence.is_none())
            };
            match playback.first_divergence(&options.assuming(&patch)) {
                Ok(None) => trial.is_explained = true,
                Ok(Some(behind)) if is_wrong(&behind) => first = behind,
                _ => {}
            }
        }
        trial.near = known.acting_in(playback, first.frame, options);
        trial.is_explained &= trial.near.is_some();
        trial.diverges = Some(first.frame);
        trial.hits.extend(is_wanted.then(|| of_divergence(&first)));
        Ok(skips)
    }

    /// Whether `physics` itself plays the case with no symptom.
    pub fn is_clean_in_retail(case: &Arc<Case>) -> bool {
        play(case, Quirks::NONE)
            .is_ok_and(|it| examine(case, &Patch::RETAIL, &it.states(), false).is_empty())
    }
}

impl Hit {
    fn is_a_faulty_wedge(&self) -> bool {
        let wedges = [Kind::Fsf, Kind::SteepSlope, Kind::SlidingNormal];
        wedges.contains(&self.symptom.kind) && self.symptom.is_a_fault()
    }

    pub fn is_like(&self, other: &Symptom) -> bool {
        let traits = |it: &Symptom| (it.kind, it.retail_shares, it.allowed);
        traits(&self.symptom) == traits(other)
    }
}

fn record_physics(case: &Arc<Case>, quirks: Quirks) -> (Playback, Option<(Failure, String)>) {
    Playback::record(&mut PhysicsBuild::new(quirks.into(), false), case.clone())
}

fn play(case: &Arc<Case>, quirks: Quirks) -> Result<Playback, String> {
    match record_physics(case, quirks) {
        (playback, None) => Ok(playback),
        (_, Some((failure, _))) => Err(failure.to_string()),
    }
}

/// Why some of the goal's detectors cannot run on these states.
pub fn unmet_need(goal: Goal, states: &[State]) -> Option<&'static str> {
    let lacks_basics = |it: &State| it.position.origin.is_none() || it.transient_state.is_none();
    let lacks_more = |it: &State| {
        it.sliding_normal.is_none()
            || it.position.quat.is_none()
            || it.position.objcell_id.is_none()
    };
    if goal == Goal::Divergence {
        None
    } else if states.iter().any(lacks_basics) {
        Some("the detectors need origin and transient_state in every state")
    } else {
        let is_blind = goal.wants(Kind::SlidingNormal) && states.iter().any(lacks_more);
        is_blind.then_some(
            "the sliding-normal detector needs objcell_id, quat and sliding_normal in every state",
        )
    }
}

pub(crate) fn fault(kind: Kind, frame: usize, what: String, mark: String) -> Hit {
    let mut symptom = Symptom::new(kind, frame..frame + 1, what);
    symptom.retail_shares = Some(false);
    Hit { symptom, mark }
}

fn crash(frame: usize, how: String) -> Hit {
    // Numbers in a message differ from case to case.
    let mark = how.chars().filter(|it| !it.is_ascii_digit()).take(200);
    let mark = mark.collect();
    fault(Kind::Crash, frame, how, mark)
}

pub(crate) fn of_divergence(judged: &Judged) -> Hit {
    let differences = judged.divergence.iter().flat_map(|it| &it.differences);
    let fields = differences.filter(|difference| !difference.within_tolerance);
    let fields: Vec<_> = fields.map(|it| it.field.to_string()).collect();
    let fields = match fields.is_empty() {
        true => "its calls".to_owned(),
        false => fields.join(", "),
    };
    let what = match judged.leans.first() {
        Some(lean) => lean.to_string(),
        None => format!("the build differs in {fields}"),
    };
    let mut hit = fault(Kind::Divergence, judged.frame, what, fields);
    hit.symptom.shown_by = judged.shown_by;
    hit
}
