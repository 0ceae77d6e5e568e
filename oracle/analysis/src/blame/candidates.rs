//! Mutations that bring one diverged frame nearer to the other side's state.

use std::iter::zip;

use asheron_physics::probe::{Alteration, Domain, Hit, Site, SiteKind, Switch, Visit};
use asheron_results::Field;
use asheron_scenario::State;
use itertools::Itertools;

use super::fit::PARTIAL;
use super::study::Study;
use super::survey::{FrameDetail, is_decision};
use super::trial::Reach;
use crate::parallel::par_map;

/// Less credit than this is noise.
const LEAST_CREDIT: f64 = 0.04;
/// The most visits to one site in one frame that are altered singly.
const SINGLE_VISITS: usize = 10;
/// The fuel that one scan of a frame may spend, about.
const SCAN_FUEL: u64 = 12_000_000;
/// What a trial costs beside its fuel.
const TRIAL_FUEL: u64 = 200;
const TRIALS_BEYOND_THE_FRAME: usize = 2000;

/// A mutation worth weighing.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Candidate {
    /// At every visit.
    pub switch: Switch,
    pub reach: Reach,
}

/// What trying one mutation on one frame showed.
pub(super) struct Tried {
    pub candidate: Candidate,
    pub credit: f64,
    /// Whether the frame came out otherwise at all.
    pub matters: bool,
}

impl Tried {
    pub fn helps(&self) -> bool {
        self.credit >= LEAST_CREDIT
    }
}

/// A scalar is recorded as three equal parts.
fn is_vector([x, y, z]: [f64; 3]) -> bool {
    x != y || y != z
}

/// The alterations of a site that could change this run.
fn alterations(hit: &Hit) -> Vec<Alteration> {
    let only_outcome = (hit.outcomes.is_power_of_two()).then(|| hit.outcomes.trailing_zeros());
    let is_discrete = is_discrete(hit.site) && hit.value.is_none();
    let is_vector = hit.value.is_some_and(is_vector);
    let mut all = hit.site.alterations();
    all.retain(|&alteration| match (hit.site.kind, alteration) {
        (SiteKind::Comparison(_), Alteration::Operator(_)) => only_outcome.is_none(),
        (SiteKind::Logic, _) => true,
        (_, Alteration::Flip) => only_outcome.is_none(),
        (_, Alteration::Set(value)) if is_discrete => only_outcome != Some(value as u32),
        (SiteKind::Operand, Alteration::Set(1.0)) => !is_vector,
        (SiteKind::Operand, Alteration::Scale(_)) => hit.value.is_some(),
        (_, Alteration::Level) => is_vector,
        _ => true,
    });
    all
}

/// Whether its outcome is a choice among a few, so that one visit can be altered alone.
fn is_discrete(site: &Site) -> bool {
    use Domain::{Flag, Optional, State};
    is_decision(site)
        || matches!(
            site.kind,
            SiteKind::Result(Flag | State | Optional) | SiteKind::Value(Flag | State)
        )
}

impl FrameDetail {
    fn trials_allowed(&self) -> usize {
        let affordable = (SCAN_FUEL / (self.footprint.fuel + TRIAL_FUEL)) as usize;
        match self.reach {
            Reach::Frame => affordable,
            _ => affordable.min(TRIALS_BEYOND_THE_FRAME),
        }
    }

    /// The credit for a mutation at every visit, or failing that at a single one.
    pub fn best_of(&self, study: &Study<'_>, switch: Switch) -> (f64, Switch, bool) {
        let before = study.result(self.at).fit;
        let fit_of = |switch| study.switched(self.at, self.reach, switch, self.fuel());
        let fit = fit_of(switch);
        let (credit, matters) = (fit.credit(&before), fit != before);
        if credit > PARTIAL || !matters {
            return (credit, switch, matters);
        }
        let singly = self.single_visits(&switch).into_iter().map(|visit| {
            let visit = Some(visit);
            let switch = Switch { visit, ..switch };
            (fit_of(switch).credit(&before), switch, true)
        });
        let mut reproducing = singly.filter(|&(credit, ..)| credit > PARTIAL);
        reproducing.next().unwrap_or((credit, switch, matters))
    }

    /// The visits that a switch would change, the nearest to a tie first.
    fn single_visits(&self, switch: &Switch) -> Vec<u32> {
        let visits = self.visits_to(switch.site);
        let changes = |outcome: u8| match switch.alteration {
            Alteration::Set(value) => is_discrete(switch.site) && f64::from(outcome) != value,
            alteration => alteration == Alteration::Skip,
        };
        let gap = |visit: &Visit| visit.operands.map_or(0.0, |sides| sides.gap());
        let changed = (visits.iter()).filter(|it| visits.len() > 1 && changes(it.outcome));
        let nearest = changed.sorted_by(|a, b| gap(a).total_cmp(&gap(b)));
        nearest.take(SINGLE_VISITS).map(|it| it.number).collect()
    }

    fn try_all(&self, study: &Study<'_>, mut switches: Vec<Switch>) -> Vec<Tried> {
        switches.truncate(self.trials_allowed());
        let reach = self.reach;
        let try_one = |switch: Switch| {
            let (credit, _, matters) = self.best_of(study, switch);
            Tried {
                candidate: Candidate { switch, reach },
                credit,
                matters,
            }
        };
        par_map(switches, try_one)
    }

    /// Tries the usual mutations at these sites, in order, for as long as the fuel lasts.
    pub fn scan(&self, study: &Study<'_>, hits: &[&Hit]) -> Vec<Tried> {
        let switches = hits.iter().flat_map(|hit| {
            let always = |alteration| hit.site.always(alteration);
            alterations(hit).into_iter().map(always)
        });
        self.try_all(study, switches.collect())
    }

    /// Tries each of a function's other values in the place of these: the wrong variable.
    pub fn scan_mix_ups(&self, study: &Study<'_>, hits: &[&Hit]) -> Vec<Tried> {
        let mut switches = Vec::new();
        for hit in hits {
            let Some(value) = hit.value else { continue };
            let mut seen = vec![hit.site.text];
            for other in &self.hits {
                let suits = other.value.is_some_and(|theirs| {
                    theirs != value && (is_vector(theirs) == is_vector(value) || value == [0.0; 3])
                });
                if suits
                    && other.site.function() == hit.site.function()
                    && !seen.contains(&other.site.text)
                {
                    seen.push(other.site.text);
                    switches.push(hit.site.always(Alteration::Like(other.site)));
                }
            }
        }
        self.try_all(study, switches)
    }

    /// Seeks a factor for each of these values that gives the other side's state: the wrong constant.
    pub fn scan_factors(&self, study: &Study<'_>, hits: &[&Hit]) -> Vec<Tried> {
        let fit = |hit: &&Hit| self.fit_factor(study, hit);
        let switches = par_map(hits, |hit| fit(hit).unwrap_or_default());
        self.try_all(study, switches.concat())
    }

    fn fit_factor(&self, study: &Study<'_>, hit: &Hit) -> Option<Vec<Switch>> {
        const STEPS: usize = 4;
        let (site, value) = (hit.site, hit.value?[0]);
        let theirs = &study.frame(self.at).theirs;
        let residual = |factor: f64| {
            let switch = site.always(Alteration::Scale(factor));
            let result = study.trial_of(self.at, self.reach, switch, self.fuel())?;
            Some(residual(&result.state, theirs))
        };
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let (start, mut factor) = (residual(1.0)?, 1.01);
        let mut left = start.clone();
        for _ in 0..STEPS {
            left = residual(factor)?;
            let change: Vec<f64> = zip(&left, &start).map(|(now, then)| now - then).collect();
            let (along, length) = (dot(&start, &change), dot(&change, &change));
            // Only a value that moves the state along the line of the error can account for it.
            if along * along <= 0.8 * length * dot(&start, &start) {
                return None;
            }
            factor = 1.0 - (factor - 1.0) * along / length;
        }
        if !factor.is_finite() || dot(&left, &left) > 0.01 * dot(&start, &start) {
            return None;
        }
        let rounded = |number: f64, digits: usize| format!("{number:.digits$e}").parse().ok();
        let mut switches = vec![site.always(Alteration::Scale(rounded(factor, 5)?))];
        if site.kind == SiteKind::Value(Domain::Real) {
            switches.push(site.always(Alteration::Set(rounded(value * factor, 2)?)));
        }
        Some(switches)
    }
}

/// Our floats less theirs.
fn residual(ours: &State, theirs: &State) -> Vec<f64> {
    let mut residual = Vec::new();
    for field in Field::ALL.into_iter().filter(|field| !field.is_pooled()) {
        if let Some((ours, theirs)) = field.read(ours).zip(field.read(theirs)) {
            let pairs = ours.floats().iter().zip(theirs.floats());
            residual.extend(pairs.map(|(&ours, &theirs)| f64::from(ours) - f64::from(theirs)));
        }
    }
    residual
}
