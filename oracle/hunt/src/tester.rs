//! Playing one case in the thing under test.

use std::sync::Arc;

use asheron_builds::{Build, Failure, Launcher};
use asheron_engine::compare::{Options, Playback};
use asheron_engine::detect::{examine, parting};
use asheron_engine::{PhysicsBuild, case_for};
use asheron_formats::Case;
use asheron_physics::quirks::Quirks;
use asheron_physics::with_shortcuts;
use asheron_results::hunt::Goal;
use asheron_results::{Kind, Patch, Symptom};
use asheron_scenario::State;
use fixedbitset::FixedBitSet;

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
    /// Whether its divergence may yet be a tie.
    pub(crate) is_hasty: bool,
    /// The functions that retail runs in the frame that diverges, once it has been sifted.
    pub(crate) footprint: Option<FixedBitSet>,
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
    pub(crate) fn new(playback: Playback, expected: &[State]) -> Self {
        Trial {
            parting: parting(expected, &playback.states()),
            playback,
            hits: Vec::new(),
            diverges: None,
            near: None,
            is_explained: false,
            has_rounding: false,
            is_hasty: false,
            footprint: None,
            history: History::default(),
        }
    }

    /// The hits that neither retail nor an allowed quirk shares.
    pub fn faults(&self) -> impl Iterator<Item = &Hit> {
        self.hits.iter().filter(|it| it.symptom.is_a_fault())
    }

    pub(crate) fn has_crashed(&self) -> bool {
        self.faults().any(|it| it.symptom.kind == Kind::Crash)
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

    /// Does `work` with no search for ties.
    pub(crate) fn hastily<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let was = std::mem::replace(&mut self.target.options.hasty, true);
        let result = work(self);
        self.target.options.hasty = was;
        result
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
        if let Some(offer) = self.build.as_mut().and_then(|it| it.lacks_for(case)) {
            return Err(Unplayed::NotAsked(Failure::not_offered(offer).to_string()));
        }
        let case = &match &mut self.build {
            Some(build) => case_for(build.as_mut(), case),
            None => case.clone(),
        };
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
            None => self.target.inspect(&mut trial, &expected, known)?,
            Some(Failure::Unsupported(reason)) => {
                // What it got wrong before it declined is still wrong.
                trial.playback.case = case.truncated(played);
                let is_judged = played > 0
                    && self
                        .target
                        .inspect(&mut trial, &expected[..played], known)
                        .is_ok();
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

    /// Whether `physics` itself plays the case with no symptom.
    pub fn is_clean_in_retail(case: &Arc<Case>) -> bool {
        play(case, Quirks::NONE)
            .is_ok_and(|it| examine(case, &Patch::RETAIL, &it.states(), false).is_empty())
    }
}

impl Hit {
    pub fn is_like(&self, other: &Symptom) -> bool {
        let traits = |it: &Symptom| (it.kind, it.retail_shares, it.allowed);
        traits(&self.symptom) == traits(other)
    }
}

fn record_physics(case: &Arc<Case>, quirks: Quirks) -> (Playback, Option<(Failure, String)>) {
    Playback::record(&mut PhysicsBuild::new(quirks.into(), false), case.clone())
}

pub(crate) fn play(case: &Arc<Case>, quirks: Quirks) -> Result<Playback, String> {
    match record_physics(case, quirks) {
        (playback, None) => Ok(playback),
        (_, Some((failure, _))) => Err(failure.to_string()),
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
