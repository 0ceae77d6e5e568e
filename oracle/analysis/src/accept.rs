//! Differences that a port keeps on purpose.
//!
//! Where a cause's patch gives the build's states, `physics` takes it on, and the frames are judged
//! as strictly as ever. Where it does not, the cause is left to blame, and set aside afterwards.

use std::collections::BTreeSet;
use std::iter::zip;

use asheron_engine::compare::{Compared, Options, Segment};
use asheron_engine::replay::{Excuses, FrameVerdict, Verdict};
use asheron_formats::{Error, Result};
use asheron_results::{Acceptance, Accepted, Check, Example, Patch, Subject};

use crate::blame::{Blame, Blamed};
use crate::parallel::par_map;
use crate::place::{Place, excuse, segments};

/// In one segment, so many frames may be searched for rounding in vain.
const MAX_VAIN_NUDGING: usize = 4;

/// As far as the segment can be followed.
fn verdicts(segment: &Segment, patch: &Patch) -> Vec<FrameVerdict> {
    let Some(mut replay) = segment.replay(patch, segment.rules) else {
        return Vec::new();
    };
    let (mut all, mut diverged) = (Vec::<FrameVerdict>::new(), 0);
    for frame in 0..segment.frames.len() {
        let excuses = match diverged {
            ..MAX_VAIN_NUDGING => Excuses::ALL,
            _ => Excuses::Leftovers,
        };
        let theirs = segment.observed(frame).without_calls();
        let is_over = all.last().is_some_and(|it| it.dead_end.is_some());
        match replay.step_with(segment.input(frame), theirs, |_| excuses) {
            Ok(judged) if !is_over => {
                diverged += usize::from(judged.verdict == Verdict::Diverged);
                all.push(judged);
            }
            _ => break,
        }
    }
    all
}

/// What one more patch does to the frames of a run.
#[derive(Default)]
struct Effects {
    /// Those that `physics` ends otherwise.
    altered: BTreeSet<Place>,
    /// Of those, the ones that come to agree, and how many no longer do.
    fixed: BTreeSet<Place>,
    broken: usize,
}

impl Effects {
    fn of(more: &Patch, usual: &Patch, inputs: &[Compared]) -> Self {
        let patched = usual.and(more);
        let of_segment = |(start, segment): (Place, &Segment)| {
            let pairs = zip(verdicts(segment, usual), verdicts(segment, &patched)).enumerate();
            let altered = pairs.filter(|(_, (old, new))| old.states != new.states);
            let outcome = |(frame, (old, new)): (usize, (FrameVerdict, FrameVerdict))| {
                (
                    Place { frame, ..start },
                    [old, new].map(|it| it.verdict == Verdict::Diverged),
                )
            };
            Vec::from_iter(altered.map(outcome))
        };
        let mut effects = Effects::default();
        for (place, diverges) in par_map(segments(inputs), of_segment).concat() {
            effects.altered.insert(place);
            effects
                .fixed
                .extend((diverges == [true, false]).then_some(place));
            effects.broken += usize::from(diverges == [false, true]);
        }
        effects
    }

    /// Whether the build has the patch's difference. Another bug may undo it in a few frames.
    fn shows_it(&self) -> bool {
        self.fixed.len() > self.broken
    }
}

/// What each entry that `physics` has taken on does in a run, and the options without those that
/// only do harm, if there are any: the build has been put right there.
pub(crate) fn review(inputs: &[Compared], options: &Options) -> (Vec<Accepted>, Option<Options>) {
    let without = |unwanted: &[&Acceptance]| Options {
        accepted: (options
            .accepted
            .iter()
            .filter(|it| !unwanted.contains(it))
            .cloned())
        .collect(),
        ..options.clone()
    };
    let (mut all, mut gone) = (Vec::new(), Vec::new());
    for entry in options.accepted.iter() {
        let mut frames = 0;
        if let Some(patch) = entry.stand_in() {
            match Effects::of(patch, &without(&[entry]).patch(), inputs) {
                effects if effects.shows_it() => frames = effects.fixed.len(),
                effects => gone.extend((effects.broken > 0).then_some(entry)),
            }
        }
        let entry = entry.clone();
        all.push(Accepted { entry, frames });
    }
    (all, (!gone.is_empty()).then(|| without(&gone)))
}

/// Takes out the causes that are accepted by their function. Their frames pass, unless another cause
/// has them too. So do those without a cause in which the entry's patch acts on the same fields.
pub(crate) fn set_aside(
    accepted: &mut [Accepted],
    blame: &mut Blame,
    inputs: &mut [Compared],
    options: &Options,
) {
    let entries = Vec::from_iter(accepted.iter().map(|it| it.entry.clone()));
    let entry_of = |it: &Blamed| {
        entries.iter().position(|entry| {
            entry.covers(&it.cause.suspects[0]) && entry.admits(it.cause.largest_error)
        })
    };
    let aside = blame.set_aside(|it| entry_of(it).is_some());
    let others = blame.causes.iter().filter(|it| it.is_firm());
    let claimed: BTreeSet<_> = others.flat_map(|it| it.places.iter().copied()).collect();
    let mut excused = BTreeSet::new();
    for (at, Accepted { entry, frames }) in accepted.iter_mut().enumerate() {
        let own = Vec::from_iter(aside.iter().filter(|it| entry_of(it) == Some(at)));
        let patch = entry.patch.as_ref().filter(|_| !entry.exact);
        let effects = patch.map(|it| Effects::of(it, &options.patch(), inputs));
        let effects = effects.unwrap_or_default();
        if own.is_empty() && !effects.shows_it() {
            continue;
        }
        let is_alike = |place: &Place| {
            let fields = place.wrong_fields(inputs);
            fields.is_some_and(|mut all| all.all(|it| entry.fields.contains(it)))
                && entry.admits(place.error_in_position(inputs))
        };
        let mut places = BTreeSet::from_iter(own.iter().flat_map(|it| it.places.iter().copied()));
        places.extend(effects.altered.into_iter().filter(is_alike));
        *frames = places.len() + excuse_vectors(entry, inputs);
        excused.extend(places.difference(&claimed));
    }
    excuse(&excused, inputs, &options.patch());
    for guess in blame.causes.iter_mut().filter(|it| !it.is_firm()) {
        guess.narrow(inputs, |it| !excused.contains(it));
    }
    blame.set_aside(|it| it.cause.frames == 0);
    blame.sum_up(inputs);
}

fn excuse_vectors(entry: &Acceptance, inputs: &mut [Compared]) -> usize {
    let checks = inputs.iter_mut().flat_map(|it| &mut it.input.checks);
    let is_its = |it: &&mut Check| {
        matches!(it.subject, Subject::Vectors { .. })
            && it.suspect().is_some_and(|it| entry.covers(&it))
    };
    (checks.filter(is_its))
        .map(|it| it.excuse(&it.diverged_frames().collect()))
        .sum()
}

/// The entry that accepts the cause at this place. `check_with` compares the inputs again.
pub(crate) fn entry_for(
    place: usize,
    reason: &str,
    blame: &Blame,
    inputs: &[Compared],
    options: &Options,
    check_with: impl Fn(&Options) -> Vec<Compared>,
) -> Result<Acceptance> {
    let Blamed { cause, places, .. } = &blame.causes[place];
    if !blame.causes[place].is_firm() {
        return Err(Error::new(
            "that cause is only a guess, so other bugs would pass with it; a --baseline can hold its frames",
        ));
    }
    let (suspect, usual) = (&cause.suspects[0], options.patch());
    let others = blame
        .causes
        .iter()
        .enumerate()
        .filter(|(at, it)| *at != place && it.is_firm());
    let others = Vec::from_iter(others.map(|it| it.1));
    let shared = BTreeSet::from_iter(others.iter().flat_map(|it| &it.places).copied());
    let mut reach = BTreeSet::from_iter(places.iter().copied());
    reach.extend(
        suspect
            .patch
            .iter()
            .flat_map(|it| Effects::of(it, &usual, inputs).altered),
    );
    reach.retain(|it| !shared.contains(it));

    // Only a whole run shows the small errors that add up.
    let leaves_nothing = |patch: &Patch| {
        let again = check_with(&options.assuming(patch));
        let rest = others
            .iter()
            .filter_map(|it| it.cause.suspects[0].patch.as_ref());
        let rest = rest.fold(Patch::RETAIL, |all, it| all.and(it));
        let of_others = Effects::of(&rest, &usual.and(patch), &again).fixed;
        let reach: BTreeSet<Example> = reach.iter().map(|it| it.example(inputs)).collect();
        let mut diverged = segments(&again).flat_map(|(start, segment)| {
            let frames = segment.frames.iter().enumerate().filter(|it| it.1.diverged);
            frames.map(move |(frame, _)| Place { frame, ..start })
        });
        diverged.all(|it| of_others.contains(&it) || !reach.contains(&it.example(&again)))
    };
    let exact = !places.is_empty() && suspect.patch.as_ref().is_some_and(leaves_nothing);
    if !exact && places.iter().any(|it| it.check_in(inputs).is_none()) {
        return Err(Error::new(
            "no change to `physics` gives all of this cause's states, and then it can be accepted only in traces, one for each scenario; a --baseline can hold it",
        ));
    }
    let fields = reach
        .iter()
        .filter_map(|it| it.wrong_fields(inputs))
        .flatten();
    Ok(Acceptance {
        function: suspect.function.clone(),
        address: suspect.address,
        reason: reason.to_owned(),
        difference: (cause.headline.as_ref().unwrap_or(&suspect.evidence)).clone(),
        patch: suspect.patch.clone(),
        exact,
        largest_error: (!exact).then(|| {
            let errors = reach.iter().filter_map(|it| it.error_in_position(inputs));
            errors.fold(cause.largest_error.unwrap_or(0.0), f64::max)
        }),
        fields: Vec::from_iter(BTreeSet::from_iter(fields.filter(|_| !exact).cloned())),
    })
}
