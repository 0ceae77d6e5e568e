//! Asking blame about all the evidence at once.

use std::collections::{BTreeMap, BTreeSet};

use asheron_analysis::blame::blame;
use asheron_engine::compare::{Compared, Options, Playback};
use asheron_results::hunt::title;
use asheron_results::{Cause, Confidence, Patch};
use rayon::prelude::*;

use crate::known::{Home, Known, KnownBug, is_general};
use crate::lockstep::Lockstep;
use crate::sieve::Sieve;
use crate::tester::Subject;

/// A patch is hunted behind if it breaks at most one in so many of the cases that pass.
const PASSING_FOR_EACH_BROKEN: usize = 50;
/// An echo acts first this much less often than chance would have it, over at least so many cases.
const ECHO: f64 = 0.4;
const CASES_OF_AN_ECHO: usize = 6;

/// A cause, and where in the evidence it shows.
#[derive(Default)]
pub(super) struct Bug {
    /// `None` for what blame cannot account for.
    pub cause: Option<Cause>,
    /// By the places of the failing cases.
    pub frames: BTreeMap<usize, BTreeSet<usize>>,
    /// The one that blame chose as its example.
    pub example: Option<usize>,
    /// What it is in every case, if that is known, and whether `physics` can take that on.
    pub general: Option<(Patch, bool)>,
}

impl Bug {
    pub fn confidence(&self) -> Confidence {
        self.cause
            .as_ref()
            .map_or(Confidence::Guess, |it| it.confidence)
    }

    pub fn is_firm(&self) -> bool {
        self.confidence() > Confidence::Guess
    }

    pub fn is_applied(&self) -> bool {
        self.general.as_ref().is_some_and(|it| it.1)
    }

    pub fn cases(&self) -> impl Iterator<Item = &usize> {
        self.frames.keys()
    }

    pub fn has(&self, case: usize, frame: usize) -> bool {
        self.frames.get(&case).is_some_and(|it| it.contains(&frame))
    }

    fn absorb(&mut self, part: Bug) {
        for (case, frames) in part.frames {
            self.frames.entry(case).or_default().extend(frames);
        }
    }

    fn may_be_an_echo(&self) -> bool {
        let is_known = (self.general.iter()).any(|it| it.0.mutations.is_empty());
        self.confidence() < Confidence::Sure && !is_known && self.frames.len() >= CASES_OF_AN_ECHO
    }

    /// Two mistakes in one function are two bugs only if each is sure by itself.
    fn is_part_of(&self, earlier: &Bug) -> bool {
        let name = |it: &Bug| it.cause.as_ref().map(title);
        let headline = |it: &Bug| it.cause.as_ref().map(|it| it.headline.clone());
        name(self) == name(earlier)
            && match self.confidence().min(earlier.confidence()) {
                Confidence::Guess => true,
                Confidence::Likely => headline(self) == headline(earlier),
                Confidence::Sure => false,
            }
    }
}

pub(super) fn known<'a>(bugs: impl Iterator<Item = (&'a Bug, Home)>) -> Known {
    let known = |(bug, home): (&Bug, Home)| {
        let (patch, is_applied) = bug.general.clone()?;
        Some(KnownBug {
            home,
            patch,
            is_applied,
        })
    };
    bugs.filter_map(known).collect()
}

/// In the order in which to fix them.
pub(super) fn find_bugs(sieve: Sieve<'_>, hasty: bool) -> Vec<Bug> {
    let (evidence, target) = (sieve.evidence, sieve.target);
    let judging = Options {
        hasty: sieve.is_plainly_faulty,
        ..target.options.clone()
    };
    let failing = evidence.failing.iter().map(|it| &it.playback);
    let playbacks: Vec<&Playback> = failing.chain(&evidence.passing).collect();
    let judge = |(place, playback): (usize, &&Playback)| {
        let first = Lockstep::of(playback, &target.options)
            .wrong
            .first()
            .copied();
        // A hunt for wedges has not looked at the frames of the cases that pass.
        if place >= evidence.failing.len() && first.is_some() {
            return None;
        }
        let mut compared = playback.as_input(first.unwrap_or(0), &judging).ok()?;
        compared.input.name = place.to_string();
        Some((place, compared))
    };
    let judged = playbacks.par_iter().enumerate().filter_map(judge);
    let (places, mut inputs): (Vec<usize>, Vec<Compared>) = judged.unzip();
    let options = Options {
        build: match &target.subject {
            Subject::Build(launcher) => Some(launcher.clone()),
            Subject::Physics(_) => None,
        },
        hasty,
        ..target.options.clone()
    };
    let blamed = blame(&mut inputs, &options, &|_, _| ()).causes;

    let failing = places.partition_point(|&it| it < evidence.failing.len());
    let passing: Vec<_> = places[failing..].iter().map(|&it| playbacks[it]).collect();
    let mut bugs: Vec<Bug> = Vec::new();
    for blamed in blamed {
        let mut bug = Bug::default();
        for (input, compared) in inputs[..failing].iter().enumerate() {
            let start = compared.evidence.segments().next().map_or(0, |it| it.start);
            let mut frames: BTreeSet<_> = blamed.frames_in(input, 0).map(|it| start + it).collect();
            // What the build's own calls show has no place among the frames.
            if frames.is_empty() && blamed.shows_in(input) {
                let checks = compared.input.checks.iter();
                frames.extend(checks.filter_map(|it| Some(it.divergence.as_ref()?.frame)));
            }
            if !frames.is_empty() {
                bug.frames.insert(places[input], frames);
            }
        }
        bug.example = blamed.cause.example.input.parse().ok();
        let patch = blamed
            .cause
            .suspects
            .first()
            .and_then(|it| it.patch.clone());
        bug.cause = Some(blamed.cause);
        bug.general = patch
            .filter(|it| bug.is_firm() && is_general(it))
            .map(|patch| {
                let is_harmless = is_harmless(&patch, &passing, &target.options);
                (patch, is_harmless)
            });
        match bugs.iter_mut().find(|it| bug.is_part_of(it)) {
            None => bugs.push(bug),
            Some(whole) => whole.absorb(bug),
        }
    }
    merge_echoes(&mut bugs, evidence.passing_share());
    bugs
}

/// A cause that seldom acts before some other has, only describes the state that the other leaves.
/// By chance it would act first in as large a share of its cases as `passing` is of all.
fn merge_echoes(bugs: &mut Vec<Bug>, passing: f64) {
    loop {
        let as_an_echo = |(place, bug): (usize, &Bug)| {
            let leads = |other: usize, case: usize| {
                let first = |it: &Bug| it.frames.get(&case)?.first().copied();
                other != place && first(&bugs[other]).is_some_and(|it| Some(it) <= first(bug))
            };
            let is_own = |&&case: &&usize| !(0..bugs.len()).any(|other| leads(other, case));
            let (own, all) = (bug.cases().filter(is_own).count(), bug.frames.len());
            let share = own as f64 / all as f64;
            let is_an_echo = bug.may_be_an_echo() && share < ECHO * passing;
            let led = |&other: &usize| bug.cases().filter(|&&case| leads(other, case)).count();
            let source = (0..bugs.len()).max_by_key(led).filter(|_| is_an_echo)?;
            Some((share, place, source))
        };
        let echoes = bugs.iter().enumerate().filter_map(as_an_echo);
        // Of two that act together, the one that blame puts later goes.
        let Some((_, place, source)) = echoes.rev().min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return;
        };
        let echo = std::mem::take(&mut bugs[place]);
        bugs[source].absorb(echo);
        bugs.remove(place);
    }
}

fn is_harmless(patch: &Patch, passing: &[&Playback], options: &Options) -> bool {
    let options = options.assuming(patch);
    let is_broken = |it: &&&Playback| !Lockstep::of(it, &options).is_right(it);
    passing.par_iter().filter(is_broken).count() * PASSING_FOR_EACH_BROKEN <= passing.len()
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    fn bug(cases: Range<usize>, frame: usize) -> Bug {
        Bug {
            frames: cases.map(|it| (it, BTreeSet::from([frame]))).collect(),
            ..Bug::default()
        }
    }

    fn merged(mut bugs: Vec<Bug>, passing: f64) -> Vec<usize> {
        merge_echoes(&mut bugs, passing);
        bugs.iter().map(|it| it.frames.len()).collect()
    }

    #[test]
    fn a_cause_that_only_follows_another_is_part_of_it() {
        assert_eq!(merged(vec![bug(11..21, 5), bug(0..20, 4)], 0.7), [21]);
        assert_eq!(merged(vec![bug(15..25, 5), bug(0..20, 4)], 0.7), [10, 20]);
    }

    #[test]
    fn any_cause_follows_one_that_spoils_every_case() {
        assert_eq!(merged(vec![bug(0..20, 0), bug(10..20, 5)], 0.0), [20, 10]);
    }
}
