//! How well a mutation accounts for the diverged frames, and how many agreeing ones it breaks.

use asheron_physics::probe::{Alteration, SiteKind};

use super::candidates::Candidate;
use super::fit::{Fit, PARTIAL};
use super::study::{At, Study};
use super::survey::{FrameDetail, Survey, Way, allowance};
use super::trial::Reach;
use crate::parallel::par_map;

/// The best so many mutations are each tried on up to so many agreeing frames, in turn.
const ROUNDS: [(usize, usize); 3] = [(400, 24), (100, 250), (30, 2500)];
/// So many broken frames show the rate well enough.
const ENOUGH_BROKEN: f64 = 6.0;
/// In the later rounds, no function has more mutations than this.
const FOR_EACH_FUNCTION: usize = 4;
const SET_UP_FUEL: u64 = 1_000_000;

/// A mutation and the evidence on it.
#[derive(Clone)]
pub(super) struct Weighed {
    pub candidate: Candidate,
    /// Its mean credit over the sample of diverged frames.
    pub recall: f64,
    /// Of that sample: how many it reproduces, and how many of those only at a single visit.
    pub reproduced: usize,
    pub singly: usize,
    /// The agreeing frames that reach it, how many it was tried on, and how many it broke.
    pub exposed: usize,
    pub tried: usize,
    pub broken: f64,
    /// How many diverged frames the sample stands for.
    diverged: usize,
}

impl Weighed {
    /// Whether it holds at every visit and breaks nothing.
    pub fn is_clean(&self) -> bool {
        self.reproduced > 0 && self.singly == 0 && self.broken == 0.0
    }

    /// From 0 to 1. A mutation that breaks frames may still be near the true one, which acts only on
    /// some visits: the more of its effects were seen, the nearer.
    pub fn score(&self) -> f64 {
        let explained = self.recall * self.diverged as f64;
        let broken = self.broken * self.exposed as f64 / self.tried.max(1) as f64;
        let precision = explained / (explained + broken).max(f64::MIN_POSITIVE);
        let purity = if self.is_clean() { 1.0 } else { 0.7 };
        self.recall.powi(2) * libm::pow(precision, 0.25) * purity * self.plausibility()
    }

    /// A changed result or input only stands in for a mutation inside some function.
    fn plausibility(&self) -> f64 {
        let switch = &self.candidate.switch;
        let of_kind = match (switch.site.kind, switch.alteration) {
            (SiteKind::Body(_), _) => 0.9,
            (SiteKind::Result(_), _) => 0.86,
            (_, Alteration::Like(_)) => 0.92,
            (SiteKind::Operand, _) => 0.88,
            (SiteKind::Arithmetic(_), Alteration::Operator(_)) => 0.97,
            _ => 1.0,
        };
        match self.candidate.reach {
            Reach::Frame => of_kind,
            _ => of_kind * 0.98,
        }
    }
}

/// The frames that mutations are held against.
pub(super) struct Scorer<'a> {
    pub study: &'a Study<'a>,
    pub survey: &'a Survey,
    /// A sample of the diverged frames.
    pub targets: &'a [FrameDetail],
    pub diverged: usize,
}

impl Scorer<'_> {
    /// Adds candidates to those that are weighed already, and sorts them all, the best first.
    pub fn weigh(&self, weighed: &mut Vec<Weighed>, candidates: Vec<Candidate>) {
        weighed.extend(par_map(candidates, |it| self.on_targets(it)));
        for (round, (entrants, passing)) in ROUNDS.into_iter().enumerate() {
            // One that falls back lets another in, which has yet to be tried as hard.
            for _ in 0..3 {
                sort(weighed);
                let mut functions = Vec::new();
                let has_room = |mutation: &&mut Weighed| {
                    let function = mutation.candidate.switch.site.function().index;
                    functions.push(function);
                    round == 0
                        || functions.iter().filter(|&&f| f == function).count() <= FOR_EACH_FUNCTION
                };
                let chosen: Vec<_> = weighed.iter_mut().filter(has_room).take(entrants).collect();
                par_map(chosen, |mutation| self.on_passing(mutation, passing));
            }
        }
        sort(weighed);
    }

    fn on_targets(&self, candidate: Candidate) -> Weighed {
        let ways = Way::changed_by(&candidate.switch);
        let mut weighed = Weighed {
            candidate,
            recall: 0.0,
            reproduced: 0,
            singly: 0,
            exposed: usize::MAX,
            tried: 0,
            broken: 0.0,
            diverged: self.diverged,
        };
        for target in self.targets {
            let (credit, is_single) = if candidate.reach != Reach::Frame {
                (self.credit(candidate, target.at), false)
            } else if target.footprint.has_any(&ways) {
                let (credit, switch, _) = target.best_of(self.study, candidate.switch);
                (credit, switch.visit.is_some())
            } else {
                continue;
            };
            weighed.recall += credit / self.targets.len() as f64;
            weighed.reproduced += usize::from(credit > PARTIAL);
            weighed.singly += usize::from(is_single);
        }
        weighed
    }

    /// How a frame comes out with a mutation at every visit.
    fn fit(&self, Candidate { switch, reach }: Candidate, at: At) -> Fit {
        let fuel = allowance(self.survey.footprint(at).fuel);
        let more = match reach {
            Reach::Frame => 0,
            _ => SET_UP_FUEL,
        };
        self.study.switched(at, reach, switch, fuel + more)
    }

    pub fn credit(&self, candidate: Candidate, at: At) -> f64 {
        self.fit(candidate, at).credit(&self.study.result(at).fit)
    }

    fn on_passing(&self, mutation: &mut Weighed, most: usize) {
        let Candidate { switch, reach } = mutation.candidate;
        let most = match reach {
            Reach::Frame => most,
            Reach::SetUp => most / 4,
            Reach::History | Reach::Geometry => most / 12,
        };
        if mutation.tried >= most.min(mutation.exposed) || mutation.broken >= ENOUGH_BROKEN {
            return;
        }
        let ways = Way::changed_by(&switch);
        let is_exposed = |&&at: &&At| {
            let footprint = self.survey.footprint(at);
            footprint.has_any(&ways) || reach != Reach::Frame && footprint.is_usable()
        };
        let passing = self.survey.passing.iter();
        let mut exposed: Vec<At> = passing.filter(is_exposed).copied().collect();
        mutation.exposed = exposed.len();
        if reach != Reach::Frame {
            // With so few trials, spend them where the mutation is known to act.
            exposed.sort_by_key(|at| !self.study.traces[at.trace].diverges());
        }
        for &at in exposed.iter().take(most).skip(mutation.tried) {
            let fit = self.fit(mutation.candidate, at);
            mutation.broken += fit.harm(&self.study.result(at).fit);
            mutation.tried += 1;
            if mutation.broken >= ENOUGH_BROKEN {
                break;
            }
        }
    }
}

fn sort(weighed: &mut [Weighed]) {
    weighed.sort_by(|a, b| b.score().total_cmp(&a.score()));
}
