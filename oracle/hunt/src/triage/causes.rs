//! Asking blame about all the evidence at once.

use std::collections::{BTreeMap, BTreeSet};

use asheron_analysis::blame::blame;
use asheron_engine::compare::{Compared, Options, Playback};
use asheron_results::hunt::title;
use asheron_results::{Cause, Confidence, Patch};
use rayon::prelude::*;

use crate::evidence::Evidence;
use crate::known::is_general;
use crate::lockstep::Lockstep;
use crate::tester::{Subject, Target};

/// A patch is hunted behind if it breaks at most one in so many of the cases that pass.
const PASSING_FOR_EACH_BROKEN: usize = 50;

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

    pub fn has(&self, case: usize, frame: usize) -> bool {
        self.frames.get(&case).is_some_and(|it| it.contains(&frame))
    }

    /// Two slips in one function are two bugs only if each is sure by itself.
    fn is_part_of(&self, earlier: &Bug) -> bool {
        let name = |it: &Bug| it.cause.as_ref().map(|it| (title(it), it.headline.clone()));
        name(self) == name(earlier)
            && self.confidence().min(earlier.confidence()) < Confidence::Sure
    }
}

/// In the order in which to fix them.
pub(super) fn find_bugs(evidence: &Evidence, target: &Target) -> Vec<Bug> {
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
        let mut compared = playback
            .as_input(first.unwrap_or(0), &target.options)
            .ok()?;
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
            Some(whole) => {
                for (case, frames) in bug.frames {
                    whole.frames.entry(case).or_default().extend(frames);
                }
            }
        }
    }
    bugs
}

fn is_harmless(patch: &Patch, passing: &[&Playback], options: &Options) -> bool {
    let options = options.assuming(patch);
    let is_broken = |it: &&&Playback| !Lockstep::of(it, &options).is_right(it);
    passing.par_iter().filter(is_broken).count() * PASSING_FOR_EACH_BROKEN <= passing.len()
}
