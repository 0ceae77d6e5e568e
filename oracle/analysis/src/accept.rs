//! Differences that a port keeps on purpose.
//!
//! Where a cause's patch gives the build's states, `physics` takes it on, and the frames are judged
//! as strictly as ever. Where it does not, the cause is left to blame, and set aside afterwards.

use std::collections::{BTreeMap, BTreeSet};

use asheron_engine::compare::{Compared, Options, Segment};
use asheron_engine::replay::{Excuses, FrameVerdict, Verdict};
use asheron_formats::{Error, Result};
use asheron_results::{Acceptance, Accepted, Check, Patch, Subject};

use crate::blame::{Blame, Blamed, Place};
use crate::parallel::par_map;

/// In one segment, so many frames may be searched for rounding in vain.
const MAX_VAIN_NUDGING: usize = 4;

/// The frames of a run that come out otherwise under another patch.
#[derive(Default)]
struct Changed {
    mended: BTreeSet<Place>,
    broken: BTreeSet<Place>,
}

fn segments(inputs: &[Compared]) -> impl Iterator<Item = (Place, &Segment)> {
    inputs.iter().enumerate().flat_map(|(input, compared)| {
        let start = move |segment| Place {
            input,
            segment,
            frame: 0,
        };
        (compared.evidence.segments().enumerate()).map(move |(at, it)| (start(at), it))
    })
}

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

/// The frames in which `physics` ends otherwise under `new` than under `old`, with both verdicts.
fn altered<'a>(
    segments: impl Iterator<Item = (Place, &'a Segment)>,
    [old, new]: [&Patch; 2],
) -> Vec<(Place, [Verdict; 2])> {
    let of_segment = |(start, segment): (Place, &Segment)| {
        let pairs = verdicts(segment, old)
            .into_iter()
            .zip(verdicts(segment, new));
        let altered = pairs
            .enumerate()
            .filter(|(_, (old, new))| old.states != new.states);
        let placed = altered
            .map(|(frame, (old, new))| (Place { frame, ..start }, [old.verdict, new.verdict]));
        Vec::from_iter(placed)
    };
    par_map(segments, of_segment).concat()
}

impl Changed {
    fn between(inputs: &[Compared], patches: [&Patch; 2]) -> Self {
        let mut changed = Changed::default();
        for (place, verdicts) in altered(segments(inputs), patches) {
            match verdicts.map(|it| it == Verdict::Diverged) {
                [true, false] => changed.mended.insert(place),
                [false, true] => changed.broken.insert(place),
                _ => false,
            };
        }
        changed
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
        if entry.stand_in().is_some() {
            let changed = Changed::between(inputs, [&without(&[entry]).patch(), &options.patch()]);
            // Another bug may undo the difference by chance in a few frames.
            match changed.broken.len() > changed.mended.len() {
                true => gone.push(entry),
                false => frames = changed.mended.len(),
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
        entries
            .iter()
            .position(|entry| entry.covers(&it.cause.suspects[0]))
    };
    let aside = blame.set_aside(|it| entry_of(it).is_some());
    let others = blame.causes.iter().filter(|it| it.is_firm());
    let claimed: BTreeSet<_> = others.flat_map(|it| it.places.iter().copied()).collect();
    let mut excused = BTreeSet::new();
    for (at, Accepted { entry, frames }) in accepted.iter_mut().enumerate() {
        let own = Vec::from_iter(aside.iter().filter(|it| entry_of(it) == Some(at)));
        if own.is_empty() {
            continue;
        }
        let mut places = BTreeSet::from_iter(own.iter().flat_map(|it| it.places.iter().copied()));
        places.extend(strays(entry, inputs, options));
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

fn strays(entry: &Acceptance, inputs: &[Compared], options: &Options) -> Vec<Place> {
    let Some(patch) = &entry.patch else {
        return Vec::new();
    };
    let is_alike = |&place: &Place| {
        wrong_fields(place, inputs).is_some_and(|mut all| all.all(|it| entry.fields.contains(it)))
    };
    let (usual, diverging) = (
        options.patch(),
        segments(inputs).filter(|it| it.1.diverges()),
    );
    let altered = altered(diverging, [&usual, &usual.and(patch)]).into_iter();
    altered.map(|it| it.0).filter(is_alike).collect()
}

/// `None` if the frame does not count as diverged.
fn wrong_fields(place: Place, inputs: &[Compared]) -> Option<impl Iterator<Item = &String>> {
    let diverged = &place.check_in(inputs)?.frame_results().diverged;
    let at = diverged.binary_search_by_key(&place.number_in(inputs), |it| it.frame);
    Some(diverged[at.ok()?].errors.keys())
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

fn excuse(places: &BTreeSet<Place>, inputs: &mut [Compared], patch: &Patch) {
    let mut by_check: BTreeMap<_, BTreeSet<usize>> = BTreeMap::new();
    for place in places {
        if let Some(check) = place.check_in(inputs) {
            let key = (place.input, check.subject.name().to_owned());
            by_check
                .entry(key)
                .or_default()
                .insert(place.number_in(inputs));
        }
    }
    for ((input, name), frames) in by_check {
        let Compared { input, evidence } = &mut inputs[input];
        for check in input
            .checks
            .iter_mut()
            .filter(|it| it.subject.name() == name)
        {
            evidence.excuse(check, &frames, patch);
        }
    }
    inputs.iter_mut().for_each(|it| it.input.recount());
}

/// The entry that accepts the cause at this place.
pub(crate) fn entry_for(
    place: usize,
    reason: &str,
    blame: &Blame,
    inputs: &[Compared],
    options: &Options,
) -> Result<Acceptance> {
    let Blamed { cause, places, .. } = &blame.causes[place];
    let suspect = &cause.suspects[0];
    let others = blame
        .causes
        .iter()
        .enumerate()
        .filter(|(at, it)| *at != place && it.is_firm());
    let shared: BTreeSet<_> = others.flat_map(|it| &it.1.places).collect();
    let is_exact = |patch: &Patch| {
        let usual = options.patch();
        let changed = Changed::between(inputs, [&usual, &usual.and(patch)]);
        let mut own = places.iter().filter(|it| !shared.contains(it));
        changed.broken.is_empty() && own.all(|it| changed.mended.contains(it))
    };
    let exact = !places.is_empty() && suspect.patch.as_ref().is_some_and(is_exact);
    if !exact && places.iter().any(|it| it.check_in(inputs).is_none()) {
        return Err(Error::new(
            "no change to `physics` gives all of this cause's states, and then it can be accepted only in traces, one for each scenario; a --baseline can hold it",
        ));
    }
    let fields = places
        .iter()
        .filter_map(|&it| wrong_fields(it, inputs))
        .flatten();
    Ok(Acceptance {
        function: suspect.function.clone(),
        address: suspect.address,
        reason: reason.to_owned(),
        difference: (cause.headline.as_ref().unwrap_or(&suspect.evidence)).clone(),
        patch: suspect.patch.clone(),
        exact,
        fields: Vec::from_iter(BTreeSet::from_iter(fields.filter(|_| !exact).cloned())),
    })
}
