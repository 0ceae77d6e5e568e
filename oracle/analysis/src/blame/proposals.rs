//! The changes that are tried on one diverged frame, the seed.

use std::collections::{BTreeMap, BTreeSet};

use asheron_physics::probe::{
    Addition, Alteration, Domain, Hit, Probe, Site, SiteKind, Switch, functions,
};
use asheron_scenario::Stage;
use itertools::Itertools;

use super::fit::{EASED, REPRODUCED, WHOLLY};
use super::fitting::fit_factor;
use super::hypothesis::{Change, Hypothesis, Reach};
use super::samples::MAX_FUEL;
use super::study::{At, Study};
use crate::parallel::par_map;

/// The fuel that one scan of a frame may spend, about.
const SCAN_FUEL: u64 = 40_000_000;
/// What a trial costs beside its fuel.
const TRIAL_FUEL: u64 = 200;
/// The bits that retail's sets of flags use.
const BITS: u32 = 24;

/// Whether a mutation is still worth a trial.
type IsOpen<'a> = &'a (dyn Fn(Switch, Reach) -> bool + Sync);

pub(super) struct Seed<'s, 'a> {
    study: &'s Study<'a>,
    sample: usize,
    at: At,
    hits: Vec<Hit>,
}

/// The hooks that quirks hang on are no part of retail.
pub(super) fn is_retail(site: &Site) -> bool {
    !site.text.trim_start_matches('!').starts_with("quirk!")
}

/// A scalar is recorded as three equal parts.
fn is_vector([x, y, z]: [f64; 3]) -> bool {
    x != y || y != z
}

/// The usual alterations of a site that could change this run.
fn alterations(hit: &Hit) -> Vec<Alteration> {
    use Domain::{Flag, Optional, Outcome, State};
    let only_outcome = (hit.outcomes.is_power_of_two()).then(|| hit.outcomes.trailing_zeros());
    let is_discrete = hit.value.is_none()
        && (hit.site.is_decision()
            || matches!(
                hit.site.kind,
                SiteKind::Result(Flag | Outcome | State | Optional) | SiteKind::Value(Flag | State)
            ));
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
    if hit.site.kind == SiteKind::Condition && has_effects(hit.site) {
        all.push(Alteration::Skip);
        all.extend((hit.outcomes & 1 != 0).then_some(Alteration::Again));
    }
    if matches!(hit.site.kind, SiteKind::Comparison(_)) && hit.nearest_tie.is_none() {
        all.extend([Alteration::Offset(-1.0), Alteration::Offset(1.0)]);
    }
    // A slight change matters in about the frames that a wrong formula does.
    all.extend(hit.value.map(|_| Alteration::Scale(1.1)));
    all
}

/// Whether a condition is a call that may write to something.
fn has_effects(site: &Site) -> bool {
    site.text.ends_with(')') && !site.text.starts_with('!') && !site.text.contains(".contains(")
}

/// A return in place of a statement: the rest of the function is missing.
fn returns(hit: &Hit) -> Vec<Switch> {
    let answers = hit.site.function().sites()[0].alterations().into_iter();
    let answer = |it| match it {
        Alteration::Set(value) if matches!(hit.site.kind, SiteKind::Statement | SiteKind::Arm) => {
            Some(hit.site.always(Alteration::Return(value)))
        }
        _ => None,
    };
    answers.filter_map(answer).collect()
}

/// One for each site, in the order in which they first come, with the outcomes of all.
fn merged(hits: impl Iterator<Item = Hit>) -> Vec<Hit> {
    let (mut all, mut places) = (Vec::new(), BTreeMap::new());
    for hit in hits {
        let place = *places.entry(hit.site.index).or_insert(all.len());
        all.extend((place == all.len()).then_some(hit));
        all[place].outcomes |= hit.outcomes;
    }
    all
}

impl<'s, 'a> Seed<'s, 'a> {
    pub fn new(study: &'s Study<'a>, sample: usize) -> Self {
        let (at, mut hits) = (study.samples.all[sample].at, Vec::new());
        study.cover(&[at], |_, probe| hits = probe.coverage().to_vec());
        let trace = &study.traces[at.trace];
        if trace.is_animated {
            let mut earlier = study.set_up_hits(at.trace);
            let frames = study.frames_of(at.trace).take(at.frame).collect_vec();
            study.cover(&frames, |_, probe| earlier.extend(probe.coverage()));
            earlier.retain(|it| trace.remembers(it.site.function()));
            // The latest visit has the likeliest values.
            hits = merged(hits.into_iter().chain(earlier.into_iter().rev()));
        }
        hits.retain(|hit| is_retail(hit.site));
        Seed {
            study,
            sample,
            at,
            hits,
        }
    }

    /// `None` if it does not matter in the seed.
    pub fn attempt(&self, change: Change, reach: Reach) -> Option<Hypothesis> {
        let mut hypothesis = Hypothesis::new(change, reach);
        self.study.test(&mut hypothesis, [self.sample]);
        (!hypothesis.effects.is_empty()).then_some(hypothesis)
    }

    fn affordable<T>(&self, mut items: Vec<T>, trials_each: u64) -> Vec<T> {
        let fuel = trials_each * (self.study.samples.all[self.sample].fuel + TRIAL_FUEL);
        items.truncate((SCAN_FUEL / fuel) as usize);
        items
    }

    /// The usual mutations at these sites that matter in the seed.
    fn scan(&self, hits: Vec<&Hit>, reach: Reach, is_open: IsOpen<'_>) -> Vec<Hypothesis> {
        let at_site = |hit: &Hit| {
            let mut found = Vec::new();
            for (place, alteration) in alterations(hit).into_iter().enumerate() {
                // A number that may be zeroed or negated is not used.
                if place == 3
                    && found.is_empty()
                    && !hit.site.is_decision()
                    && hit.site.kind != SiteKind::Repeat
                    && hit.value.is_some()
                {
                    break;
                }
                let switch = hit.site.always(alteration);
                if is_open(switch, reach) {
                    found.extend(self.attempt(Change::Mutation(switch), reach));
                }
            }
            // Where one outcome is wrong the other may be too, though the seed cannot show that.
            if hit.site.is_decision() && found.iter().any(|it| it.effects[0].likeness >= EASED) {
                let others = hit
                    .site
                    .alterations()
                    .into_iter()
                    .filter(|it| !alterations(hit).contains(it));
                found.extend(
                    others.filter_map(|it| {
                        self.attempt(Change::Mutation(hit.site.always(it)), reach)
                    }),
                );
            }
            found
        };
        par_map(self.affordable(hits, 3), at_site)
            .into_iter()
            .flatten()
            .collect()
    }

    /// At each site that the frame reaches, the rarest first.
    pub fn usual(&self, is_open: IsOpen<'_>) -> Vec<Hypothesis> {
        let commonness = |hit: &&Hit| self.study.samples.visiting(hit.site).count_ones(..);
        self.scan(
            self.hits.iter().sorted_by_cached_key(commonness).collect(),
            Reach::Frame,
            is_open,
        )
    }

    /// In the entry of the objects, and if asked, in the building of the geometry.
    pub fn in_set_up(&self, with_geometry: bool, is_open: IsOpen<'_>) -> Vec<Hypothesis> {
        let mut hits = self.study.set_up_hits(self.at.trace);
        if with_geometry {
            let world = &self.study.traces[self.at.trace].segment.case.world;
            let mut probe = Probe::new().covering(functions().iter().filter(|it| it.roles.loading));
            drop(probe.run(|| Stage::geometry(&world.file)));
            hits.extend(probe.coverage());
        }
        self.beyond_the_frame(&hits, Reach::SetUp, is_open)
    }

    /// In what keeps state that no trace carries: the object's own flags, and its managers.
    pub fn in_history(&self, is_open: IsOpen<'_>) -> Vec<Hypothesis> {
        let so_far = self
            .study
            .frames_of(self.at.trace)
            .take(self.at.frame + 1)
            .collect_vec();
        let mut hits = Vec::new();
        self.study.cover(&so_far, |_, probe| {
            hits.extend(probe.coverage().iter().filter(|it| keeps_state(it.site)));
        });
        let mut hits = merged(hits.into_iter());
        hits.sort_by_key(|it| it.site.index);
        let mut found = self.beyond_the_frame(&hits, Reach::History, is_open);
        // Whatever runs in every frame matters in every history.
        let runs_now = |site: &Site| self.hits.iter().any(|it| it.site.index == site.index);
        found.retain(|it| {
            it.effects[0].likeness >= EASED
                || !it.change.switch().is_some_and(|it| runs_now(it.site))
        });
        found
    }

    /// Those that do no more than they do in the frame alone are there already.
    fn beyond_the_frame(&self, hits: &[Hit], reach: Reach, is_open: IsOpen<'_>) -> Vec<Hypothesis> {
        // What the trace remembers is among the seed's own sites, and is always played from the start.
        let trace = &self.study.traces[self.at.trace];
        let hits =
            (hits.iter()).filter(|it| is_retail(it.site) && !trace.remembers(it.site.function()));
        let mut found = self.scan(hits.clone().collect(), reach, is_open);
        // Geometry is too slow to build for these.
        let quick = hits.filter(|it| reach == Reach::SetUp && !it.site.function().roles.loading);
        let rare = quick.flat_map(returns).filter(|&it| is_open(it, reach));
        found.extend(
            par_map(rare, |it| self.attempt(Change::Mutation(it), reach))
                .into_iter()
                .flatten(),
        );
        let is_new = |it: &Hypothesis| {
            let fit = |reach| Some(self.study.outcome(&it.change, reach, self.sample)?.fit);
            // What a manager gets wrong in this frame it keeps for later ones.
            let is_kept = it.change.function().layer == "motion" && it.effects[0].likeness >= EASED;
            is_kept || fit(reach).is_some_and(|wide| fit(Reach::Frame) != Some(wide))
        };
        let mut are_new = par_map(&found, is_new).into_iter();
        found.retain(|_| are_new.next() == Some(true));
        found
    }

    /// Mistakes that are too many to weigh unless they help: wrong constants, variables and flags,
    /// added statements, and decisions that go wrong now and then.
    pub fn unusual(&self) -> Vec<Hypothesis> {
        let crudest = |hit: &'_ Hit| {
            let mut switches = alterations(hit)
                .into_iter()
                .take(2)
                .map(|it| hit.site.always(it));
            let is_of_use = hit.value.is_some() || hit.visits > 1;
            switches
                .find(|&it| is_of_use && self.attempt(Change::Mutation(it), Reach::Frame).is_some())
        };
        let hits = self.affordable(self.hits.iter().collect(), 8);
        let usual = par_map(hits, |hit| Some((hit, crudest(hit)?)));
        let mattering = usual.into_iter().flatten().map(|it| it.0).collect_vec();
        let fitted = par_map(&mattering, |hit| self.fitted(hit));
        let mut switches = fitted.concat();
        switches.extend(mattering.iter().flat_map(|hit| self.other_values(hit)));
        switches.extend(self.hits.iter().flat_map(other_flags));
        switches.extend(self.hits.iter().flat_map(returns));
        switches.extend(self.additions());
        // If there is no time for all, the rarest code is the likeliest.
        switches.sort_by_cached_key(|it| self.study.samples.visiting(it.site).count_ones(..));
        let mut changes = switches.into_iter().map(Change::Mutation).collect_vec();
        let sometimes = mattering
            .iter()
            .filter(|it| it.visits > 1)
            .flat_map(|hit| forcings(hit));
        changes.splice(..0, sometimes.map(Change::Sometimes));
        let helps = |it: &Hypothesis| match it.change {
            Change::Sometimes(_) => it.effects[0].likeness == WHOLLY,
            _ => it.effects[0].likeness >= EASED,
        };
        let tried = par_map(self.affordable(changes, 1), |it| {
            self.attempt(it, Reach::Frame).filter(helps)
        });
        tried.into_iter().flatten().collect()
    }

    /// The same mutations, under each of the functions that call theirs.
    pub fn by_caller(&self, switches: Vec<(Switch, Reach)>) -> Vec<Hypothesis> {
        let (study, trace) = (self.study, &self.study.traces[self.at.trace]);
        let recording = || Probe::new().recording(functions());
        let mut set_up = recording();
        drop(set_up.run(|| study.patch.quirks.run(|| trace.segment.case.stage())));
        let in_frame =
            study.with_a_replay(self.at.trace, &study.patch_of(self.at.trace), |replay| {
                replay.watch(Some(recording()));
                replay.set_fuel(MAX_FUEL);
                replay.restore(&study.result(self.at).before);
                replay.play(trace.segment.input(self.at.frame)).ok()?;
                Some(replay.probe()?.calls().to_vec())
            });
        let (mut open, mut calls) = (Vec::new(), BTreeSet::new());
        for call in set_up.calls().iter().chain(in_frame.iter().flatten()) {
            open.truncate(call.depth as usize);
            calls.extend(open.last().map(|&caller| (call.function.index, caller)));
            open.push(call.function.index);
        }
        let under_each = |(switch, reach): (Switch, Reach)| {
            let own = switch.function().index;
            let callers = calls
                .range((own, 0)..(own + 1, 0))
                .map(|it| &functions()[it.1]);
            callers.map(move |caller| {
                (
                    Switch {
                        within: Some(caller),
                        ..switch
                    },
                    reach,
                )
            })
        };
        let attempt = |(switch, reach)| self.attempt(Change::Mutation(switch), reach);
        let tried = par_map(
            self.affordable(switches.into_iter().flat_map(under_each).collect(), 4),
            attempt,
        );
        tried
            .into_iter()
            .flatten()
            .filter(|it| it.effects[0].likeness >= REPRODUCED)
            .collect()
    }

    fn fitted(&self, hit: &Hit) -> Vec<Switch> {
        let Some(value) = hit.value else {
            return Vec::new();
        };
        let Some(factor) = fit_factor(self.study, self.sample, hit.site) else {
            return Vec::new();
        };
        let rounded =
            |number: f64, digits: usize| format!("{number:.digits$e}").parse().unwrap_or(number);
        let mut alterations = vec![Alteration::Scale(rounded(factor, 4))];
        let size = if is_vector(value) {
            value.iter().map(|it| it * it).sum::<f64>().sqrt()
        } else {
            value[0]
        };
        let limit = rounded(size * factor, 3);
        alterations.push(if limit < size {
            Alteration::AtMost(limit)
        } else {
            Alteration::AtLeast(limit)
        });
        if !is_vector(value) {
            alterations.push(Alteration::Set(rounded(value[0] * factor, 3)));
            alterations.push(Alteration::Offset(rounded(value[0] * (factor - 1.0), 3)));
        }
        alterations
            .into_iter()
            .map(|it| hit.site.always(it))
            .collect()
    }

    /// Another of the function's values in the place of this one, or a near relation of its own.
    fn other_values(&self, hit: &Hit) -> Vec<Switch> {
        let Some(value) = hit.value else {
            return Vec::new();
        };
        let mut alterations = match is_vector(value) {
            true => vec![
                Alteration::Unit,
                Alteration::Up,
                Alteration::YUp,
                Alteration::Transposed,
            ],
            false => vec![Alteration::Magnitude],
        };
        if !is_vector(value) && hit.site.kind == SiteKind::Operand {
            alterations.extend([Alteration::AtMost(0.0), Alteration::AtLeast(0.0)]);
        }
        if hit.site.kind == SiteKind::Value(Domain::Real) {
            alterations.extend([0.1, 0.9, 10.0].map(Alteration::Scale));
        }
        let suits = |other: &&Hit| {
            other.site.function() == hit.site.function()
                && other.site.text != hit.site.text
                && other.value.is_some_and(|theirs| {
                    is_vector(theirs) == is_vector(value) || value == [0.0; 3]
                })
        };
        if hit.site.kind == SiteKind::Operand {
            let others = self.hits.iter().filter(suits).unique_by(|it| it.site.text);
            alterations.extend(others.map(|other| Alteration::Like(other.site)));
        }
        alterations
            .into_iter()
            .map(|it| hit.site.always(it))
            .collect()
    }

    /// Each addition, once in each branch of each function that could hold it.
    fn additions(&self) -> Vec<Switch> {
        let is_a_place = |hit: &&Hit| {
            use SiteKind::{Arm, Body, Statement, Value};
            hit.site.function().writes_state
                && matches!(
                    hit.site.kind,
                    Body(_) | Statement | Arm | Value(Domain::State | Domain::Flag)
                )
        };
        let branch = |hit: &&Hit| {
            (
                hit.site.function().index,
                self.study.samples.visiting(hit.site),
            )
        };
        // The last of a branch, so that what is added follows the rest.
        let places = self.hits.iter().rev().filter(is_a_place).unique_by(branch);
        let each = |hit: &Hit| {
            Addition::ALL
                .iter()
                .map(|it| hit.site.always(Alteration::Add(it)))
                .collect_vec()
        };
        places.flat_map(each).collect()
    }
}

/// The mutations of a site that make sense at one visit.
fn forcings(hit: &Hit) -> Vec<Switch> {
    let is_a_choice = hit.site.is_decision()
        || matches!(
            hit.site.kind,
            SiteKind::Result(Domain::Flag | Domain::Outcome | Domain::State)
        );
    let suits = |it: &Alteration| match it {
        Alteration::Set(_) => is_a_choice,
        _ => *it == Alteration::Skip && hit.site.kind == SiteKind::Statement,
    };
    alterations(hit)
        .into_iter()
        .filter(suits)
        .map(|it| hit.site.always(it))
        .collect()
}

fn other_flags(hit: &Hit) -> Vec<Switch> {
    let bits = (0..BITS).filter(|_| hit.site.kind == SiteKind::Value(Domain::Bit));
    bits.map(|bit| hit.site.always(Alteration::Set(f64::from(1 << bit))))
        .collect()
}

pub(super) fn keeps_state(site: &Site) -> bool {
    let function = site.function();
    match function.layer.as_str() {
        "motion" => function.name.contains("Manager"),
        "object" => {
            !function.roles.bookkeeping && site.is_decision()
                || site.kind == SiteKind::Statement
                || site.kind == SiteKind::Value(Domain::Bit)
        }
        _ => false,
    }
}
