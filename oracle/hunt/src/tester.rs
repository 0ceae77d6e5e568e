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
pub struct Trial {
    /// Cut short if it crashed.
    pub playback: Playback,
    /// The first of each kind and status.
    pub hits: Vec<Hit>,
    /// The first frame in which the mover is visibly not where retail has it.
    pub parting: Option<usize>,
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
}

impl Tester {
    pub fn new(target: Target) -> Self {
        let build = match &target.subject {
            Subject::Physics(_) => None,
            Subject::Build(launcher) => Some(launcher.build()),
        };
        Tester { target, build }
    }

    /// Fails with the reason where the case cannot be played. A divergence is no hit if the `known`
    /// quirks account for all of it.
    pub fn test(&mut self, case: &Arc<Case>, known: Quirks) -> Result<Trial, Unplayed> {
        let allowed = self.target.options.allowed;
        let retail = match allowed {
            // They change no bit, and any frame that differs is played again without them.
            Quirks::NONE => with_shortcuts(|| play(case, allowed)),
            _ => play(case, allowed),
        };
        let retail = retail.map_err(Unplayed::NotAsked)?;
        let expected = retail.states();
        let (playback, failure) = match (&mut self.build, &self.target.subject) {
            (Some(build), _) => Playback::record(build.as_mut(), case.clone()),
            (None, &Subject::Physics(quirks)) if quirks != allowed => (play(case, quirks)?, None),
            (None, _) => (retail, None),
        };
        let parting = parting(&expected, &playback.states());
        let mut hits = match failure {
            None => self.inspect(&playback, &expected, known)?,
            Some((Failure::Unsupported(reason), _)) => {
                return Err(match &self.target.subject {
                    Subject::Build(it) if it.may_decline(case, playback.records.len()) => {
                        Unplayed::NotAsked(reason)
                    }
                    _ => Unplayed::Skipped(reason),
                });
            }
            Some((broken, _)) => vec![crash(playback.records.len(), broken.to_string())],
        };
        // Retail ends a hang by standing the mover where it is, which can look just the same.
        hits.retain(|hit| parting.is_some() || !hit.is_a_faulty_wedge());
        Ok(Trial {
            parting,
            playback,
            hits,
        })
    }

    fn inspect(
        &self,
        playback: &Playback,
        expected: &[State],
        known: Quirks,
    ) -> Result<Vec<Hit>, String> {
        let Target { goal, options, .. } = &self.target;
        let states = playback.states();
        let mut diverged = states != expected;
        let (mut hits, mut skips) = (Vec::new(), None);
        if !goal.wants(Kind::Divergence)
            && let Some(need) = unmet_need(*goal, &states)
        {
            return Err(need.to_owned());
        }
        // A build may differ in its calls alone, and `==` takes −0 for 0.
        let has_calls = playback.records.iter().any(|it| it.calls.is_some());
        let may_differ = self.build.is_some() && (has_calls || options.exact);
        if goal.wants(Kind::Divergence) && (diverged || may_differ) {
            let check = playback.check(options).map_err(|error| error.cause)?;
            skips = check.skip_reason.clone();
            let mut first = Judged::first_of(check);
            diverged = first.is_some();
            if diverged && known != Quirks::NONE {
                // A quirk that was named in error parts from the build where retail does not.
                let behind = self.divergence(playback, known)?;
                let agrees = |it: &Judged| {
                    let judged = playback.frame(it.frame, options);
                    judged.is_ok_and(|judged| judged.divergence.is_none())
                };
                if !behind.as_ref().is_some_and(agrees) {
                    first = behind;
                }
            }
            hits.extend(first.as_ref().map(of_divergence));
        }
        let may_lack_objects = diverged && goal.wants(Kind::LostObject);
        for symptom in examine(&playback.case, &options.patch(), &states, may_lack_objects) {
            let is_repeat = hits.iter().any(|hit| hit.is_like(&symptom));
            if goal.wants(symptom.kind) && symptom.retail_shares.is_some() && !is_repeat {
                let mark = String::new();
                hits.push(Hit { symptom, mark });
            }
        }
        skips
            .filter(|_| !diverged && hits.is_empty())
            .map_or(Ok(hits), Err)
    }

    /// The first, against `physics` with the allowed quirks and these besides.
    pub fn divergence(&self, playback: &Playback, also: Quirks) -> Result<Option<Judged>, String> {
        let judged = playback.first_divergence(&self.target.options.allowing(also));
        judged.map_err(|error| error.cause)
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

fn play(case: &Arc<Case>, quirks: Quirks) -> Result<Playback, String> {
    let mut physics = PhysicsBuild::new(quirks.into(), false);
    match Playback::record(&mut physics, case.clone()) {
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

fn fault(kind: Kind, frame: usize, what: String, mark: String) -> Hit {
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

fn of_divergence(judged: &Judged) -> Hit {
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
